//! A project's files as one text, so that a link, a draft or a saved run holds them as it would one file.
//!
//! Each file follows a line with `MARK` and its path. The environment's own file comes first, the
//! other Python files next, and the data last, so all the code can be parsed at once. A text that
//! does not begin with `MARK` is a single file, whose path is empty.

/// ASCII's file separator. No Python file can begin with it.
pub const MARK: char = '\u{1c}';
/// A file of data that could not be read has this as its text, and then the cause. So it is an
/// error only if training needs it.
pub const UNREAD: char = '\u{15}';
/// This file gives values to the arguments of the environment's `__init__`.
pub const ARGUMENTS: &str = "evotab_arguments.py";

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct File<'a> {
    /// It starts at the project's folder, and has `/` between its parts.
    pub path: &'a str,
    /// A binary file is in base 64.
    pub text: &'a str,
    /// The offset of `text` in the project's text.
    pub start: usize,
}

pub fn has_ending(path: &str, endings: &[&str]) -> bool {
    let ending = path.rsplit_once('.').map_or("", |it| it.1);
    endings.iter().any(|it| it.eq_ignore_ascii_case(ending))
}

/// The endings of the files of data that a project may read.
pub const DATA: [&str; 7] = ["csv", "tsv", "txt", "dat", "data", "npy", "npz"];

pub fn is_data(path: &str) -> bool {
    has_ending(path, &DATA)
}

/// Whether it is a robot's MJCF.
pub fn is_model(path: &str) -> bool {
    has_ending(path, &["xml", "mjcf"])
}

/// Whether it is a robot's mesh or height field. A project holds only a digest of such a file.
pub fn is_asset(path: &str) -> bool {
    has_ending(path, &["stl", "obj", "png"])
}

pub fn is_binary(path: &str) -> bool {
    has_ending(path, &["npy", "npz"])
}

/// The file's own line break and the one that ends it in the project are both left out of `text`.
fn each_file(source: &str) -> impl Iterator<Item = File<'_>> {
    let parts = source.strip_prefix(MARK).map(|all| all.split(MARK));
    let single = parts.is_none().then_some(File { path: "", text: source, start: 0 });
    let several = parts.into_iter().flatten().scan(0, |end, part| {
        let (path, text) = part.split_once('\n').unwrap_or((part, ""));
        *end += MARK.len_utf8() + part.len();
        Some(File { path, text: text.strip_suffix('\n').unwrap_or(text), start: *end - text.len() })
    });
    single.into_iter().chain(several)
}

pub fn files(source: &str) -> Vec<File<'_>> {
    each_file(source).collect()
}

pub fn code_files(source: &str) -> Vec<File<'_>> {
    let is_code = |(index, file): &(usize, File)| *index == 0 || has_ending(file.path, &["py"]);
    each_file(source).enumerate().take_while(is_code).map(|it| it.1).collect()
}

/// The start of the text, up to its data.
pub fn code_of(source: &str) -> &str {
    &source[..code_files(source).last().map_or(0, |it| it.start + it.text.len())]
}

/// Takes paths and texts, of which the first is the environment's own file.
pub fn joined<'a>(files: impl IntoIterator<Item = (&'a str, &'a str)>) -> String {
    let mut files: Vec<_> = files.into_iter().collect();
    if let [(_, only)] = files[..] {
        return only.to_owned();
    }
    if let Some(others) = files.get_mut(1..) {
        others.sort_by_key(|it| (!has_ending(it.0, &["py"]), it.0));
    }
    let section = |(path, text): (&str, &str)| {
        let path = path.replace(char::is_control, " ");
        format!("{MARK}{path}\n{}", text.replace(MARK, " "))
    };
    files.into_iter().map(section).collect::<Vec<_>>().join("\n")
}

/// Works out `.` and `..`. It gives `None` for a path that leads out of the project's folder.
pub fn normalised(path: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    let is_absolute = path.starts_with(['/', '\\', '~']) || path.contains(':');
    (!is_absolute).then(|| parts.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_come_back_as_they_were_joined_with_the_code_first() {
        let source = joined([("a/env.py", "x = 1\n"), ("b.csv", "1,2"), ("c.py", "")]);
        let found = files(&source);
        let pairs: Vec<_> = found.iter().map(|it| (it.path, it.text)).collect();
        assert_eq!(pairs, [("a/env.py", "x = 1\n"), ("c.py", ""), ("b.csv", "1,2")]);
        assert!(found.iter().all(|it| source[it.start..].starts_with(it.text)));
        assert_eq!(code_of(&source), "\u{1c}a/env.py\nx = 1\n\n\u{1c}c.py\n");
        assert_eq!(joined([("env.py", "x = 1")]), "x = 1");
    }

    #[test]
    fn a_path_cannot_leave_the_folder() {
        assert_eq!(normalised("a/./b\\..\\c.csv").as_deref(), Some("a/c.csv"));
        for outside in ["../a", "a/../../b", "/etc/a", "~/a", "C:\\a", "https://a/b", "\\\\a"] {
            assert_eq!(normalised(outside), None, "{outside}");
        }
    }
}
