//! A Gymnasium file, joined with the modules and the data that it takes from its project's folder.

use super::{bytes_of, text_of};
use crate::native::blame;
use base64::Engine;
use evotab_core::env::EnvEntry;
use evotab_core::env::compiled::project::{notebook, wanted};
use evotab_core::settings::pairs::{ARGUMENT, Pairs};
use evotab_core::settings::source::cleaned;
use evotab_tape::program::{LONGEST_CODE, LONGEST_SOURCE};
use evotab_tape::project::{ARGUMENTS, has_ending, is_binary, is_data, joined, normalised};
use evotab_text::error::Result;
use std::path::{Path, PathBuf};

/// A folder that holds one of these is a project's own.
const LANDMARKS: [&str; 5] =
    [".git", "pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"];
/// Such a folder is looked for up to this many levels above the file's package.
const HIGHEST: usize = 3;
const MOST_FILES: usize = 300;
/// A setting's value may have this many characters.
const LONGEST_WORD: usize = 400;

/// Gives the Python for an argument's value, if a setting could not hold it.
fn as_python(key: &str, value: &str) -> Option<String> {
    let has_code = value.contains(['[', '(', '{', '"', '\'']);
    let is_long_list =
        value.len() > LONGEST_WORD && value.split('x').all(|it| it.parse::<f64>().is_ok());
    let is_word = key.replace('-', "") == "argrendermode" && !value.eq_ignore_ascii_case("none");
    match value {
        _ if has_code => Some(value.to_owned()),
        _ if is_long_list => Some(format!("[{}]", value.replace('x', ", "))),
        _ if is_word || is_data(value) || value.contains(['/', '\\']) => {
            serde_json::to_string(value).ok()
        }
        _ => None,
    }
}

pub(super) fn is_written_argument(key: &str, value: &str) -> bool {
    key.starts_with(ARGUMENT) && as_python(key, value).is_some()
}

/// The text of the project's file of arguments, if any argument needs it.
fn arguments_file(settings: &Pairs) -> Option<String> {
    let line = |(key, value): (&str, &str)| {
        Some(format!(
            "{} = {}\n",
            key.strip_prefix(ARGUMENT)?.replace('-', "_"),
            as_python(key, value)?
        ))
    };
    let lines: String = settings.iter().filter_map(line).collect();
    (!lines.is_empty()).then(|| format!("import numpy as np\nimport pandas as pd\n\n{lines}"))
}

/// The nearest folder with a landmark, or else the one that holds the file or its topmost package.
fn project_folder(file: &Path) -> PathBuf {
    let is_package = |folder: &&Path| folder.join("__init__.py").is_file();
    let own = file.ancestors().skip(1).find(|it| !is_package(it)).unwrap_or(file);
    let is_home = |folder: &Path| std::env::home_dir().is_some_and(|it| it.starts_with(folder));
    let is_marked = |folder: &&Path| LANDMARKS.iter().any(|it| folder.join(it).exists());
    let mut above = own.ancestors().take(1 + HIGHEST).take_while(|it| !is_home(it));
    above.find(is_marked).unwrap_or(own).to_owned()
}

struct Folders<'a> {
    /// Paths start here. It is the project's folder, or the one that the command runs in.
    root: &'a Path,
    /// Only this far may `..` lead.
    project: &'a Path,
}

impl Folders<'_> {
    /// Gives the file's path in the project and its text, if it is there and may be read.
    fn read(&self, wanted: &str) -> Result<Option<(String, String)>> {
        let Some(path) = normalised(wanted) else { return Ok(None) };
        let bound = if wanted.contains("..") { self.project } else { self.root };
        // A symbolic link may lead anywhere.
        let file = self.root.join(&path).canonicalize().unwrap_or_default();
        if !file.is_file() || !file.starts_with(bound) {
            return Ok(None);
        }
        let text = if is_binary(&path) {
            base64::prelude::BASE64_STANDARD.encode(bytes_of(&file, LONGEST_SOURCE / 4 * 3)?)
        } else if is_data(&path) {
            encoding_rs::UTF_8.decode(&bytes_of(&file, LONGEST_SOURCE)?).0.into_owned()
        } else {
            text_of(&file, LONGEST_CODE)?
        };
        Ok(Some((path, cleaned(&text))))
    }

    /// The first of the `files` is the environment's own, at `file`.
    fn gather(
        &self,
        file: &Path,
        mut files: Vec<(String, String)>,
        (entry, settings): (&EnvEntry, &Pairs),
    ) -> Result<(usize, String)> {
        let parts = file.strip_prefix(self.root).unwrap_or(file).iter();
        files[0].0 = parts.map(|it| it.to_string_lossy()).collect::<Vec<_>>().join("/");
        loop {
            let (count, source) = (files.len(), joined(files.iter().map(|it| (&*it.0, &*it.1))));
            // A single file has no path, so the compiler could not tell which folders are above it.
            let asked = if count > 1 {
                source.clone()
            } else {
                joined([(&*files[0].0, &*files[0].1), (ARGUMENTS, "")])
            };
            for path in wanted(entry, &asked, settings).map_err(|error| blame(file, error))? {
                let is_new =
                    normalised(&path).is_some_and(|own| files.iter().all(|it| it.0 != own));
                files.extend(if is_new { self.read(&path)? } else { None });
            }
            if files.len() > MOST_FILES {
                return Err(blame(
                    file,
                    format!("The project needs over {MOST_FILES} files, which is the limit."),
                ));
            }
            if files.len() == count {
                return Ok((count, source));
            }
        }
    }
}

/// The project's text. The `settings` choose its class, and may hold arguments that go into the text.
pub(super) fn whole_project(typed: &Path, entry: &EnvEntry, settings: &Pairs) -> Result<String> {
    let (code, modules) = if has_ending(&typed.to_string_lossy(), &["ipynb"]) {
        notebook(&text_of(typed, LONGEST_SOURCE)?).map_err(|error| blame(typed, error))?
    } else {
        (text_of(typed, LONGEST_CODE)?, Vec::new())
    };
    let mut files = vec![(String::new(), cleaned(&code))];
    files.extend(
        modules.into_iter().chain(arguments_file(settings).map(|it| (ARGUMENTS.to_owned(), it))),
    );
    let mut plain = Pairs::default();
    settings
        .iter()
        .filter(|it| !is_written_argument(it.0, it.1))
        .for_each(|(key, value)| plain.set(key, value));

    let folder = typed.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
    let folder = folder.canonicalize().map_err(|error| blame(typed, error))?;
    let file = folder.join(typed.file_name().unwrap_or_default());
    let project = &project_folder(&file);
    let gather = |root| Folders { root, project }.gather(&file, files.clone(), (entry, &plain));
    let own = gather(project)?;
    // Python also finds files from the folder that it runs in. Its name stays out unless it is needed.
    let here = Path::new(".").canonicalize().unwrap_or_default();
    let is_above = typed.is_relative() && project.starts_with(&here) && *project != here;
    let wider = is_above.then(|| gather(&here)).transpose()?;
    Ok(wider.filter(|it| it.0 > own.0).unwrap_or(own).1)
}
