//! A Gymnasium file, joined with the modules and the data that it takes from its project's folder.

use super::robot::{Files, robots_file};
use super::{bytes_of, text_of};
use crate::native::blame;
use base64::Engine;
use evotab_core::env::EnvEntry;
use evotab_core::env::compiled::project::{notebook, wanted};
use evotab_core::env::compiled::{PYTHON, compiler::ask};
use evotab_core::settings::pairs::{ARGUMENT, Pairs};
use evotab_core::settings::source::cleaned;
use evotab_tape::program::{LONGEST_CODE, LONGEST_SOURCE, Request};
use evotab_tape::project::{
    ARGUMENTS, UNREAD, files as files_of, has_ending, is_asset, is_binary, is_data, is_model,
    joined, normalised,
};
use evotab_text::error::Result;
use std::path::Path;

/// A folder that holds one of these is a project's own.
const LANDMARKS: [&str; 5] =
    [".git", "pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"];
/// Such a folder is looked for up to this many levels above the file's package.
const HIGHEST: usize = 3;
const MOST_FILES: usize = 1000;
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
        _ if is_word || is_data(value) || is_model(value) || value.contains(['/', '\\']) => {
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

/// The folder that holds the file, or its topmost package.
fn own_folder(file: &Path) -> &Path {
    file.ancestors().skip(1).find(|it| !it.join("__init__.py").is_file()).unwrap_or(file)
}

/// Whether it is the user's home, or holds that.
fn is_home(folder: &Path) -> bool {
    std::env::home_dir().is_some_and(|it| it.starts_with(folder))
}

/// The nearest folder with a landmark, or else the file's own.
fn project_folder(own: &Path) -> &Path {
    let is_marked = |folder: &&Path| LANDMARKS.iter().any(|it| folder.join(it).exists());
    let mut above = own.ancestors().take(1 + HIGHEST).take_while(|it| !is_home(it));
    above.find(is_marked).unwrap_or(own)
}

/// A task of Gymnasium's own may be named by its file, but of its neighbours only a model is part of it.
fn is_gymnasiums(file: &Path) -> bool {
    let is_named = |folder: &&Path| folder.ends_with("gymnasium") || folder.ends_with("gym");
    file.ancestors().filter(is_named).any(|it| it.join("envs/registration.py").is_file())
}

pub(super) fn slashed(path: &Path) -> String {
    path.iter().map(|it| it.to_string_lossy()).collect::<Vec<_>>().join("/")
}

struct Folders<'a> {
    /// Paths start here. It is the project's folder, or the one that the command runs in.
    root: &'a Path,
    /// Only a robot's files may be outside this folder.
    widest: &'a Path,
    /// Only this far may `..` lead to any other file.
    project: &'a Path,
}

struct Gathered {
    count: usize,
    source: String,
    /// Whether it wants one of a robot's files from above its root.
    reaches_out: bool,
}

impl Folders<'_> {
    /// Gives the file's path in the project and its text, if it is there and may be read.
    fn read(&self, wanted: &str) -> Result<Option<(String, String)>> {
        let Some(path) = normalised(wanted) else { return Ok(None) };
        let is_robots = is_model(&path) || is_asset(&path);
        let bound = if wanted.contains("..") { self.project } else { self.widest };
        // A symbolic link may lead anywhere.
        let file = self.root.join(&path).canonicalize().unwrap_or_default();
        let is_inside = file.starts_with(self.root) && (is_robots || file.starts_with(bound));
        if !file.is_file() || !is_inside || is_gymnasiums(&file) && !is_model(&path) {
            return Ok(None);
        }
        if is_robots {
            return Ok(Some((path.clone(), robots_file(&file, &path))));
        }
        if !is_data(&path) {
            return Ok(Some((path, cleaned(&text_of(&file, LONGEST_CODE)?))));
        }
        let text = match bytes_of(
            &file,
            if is_binary(&path) { LONGEST_SOURCE / 4 * 3 } else { LONGEST_SOURCE },
        ) {
            Ok(bytes) if is_binary(&path) => base64::prelude::BASE64_STANDARD.encode(bytes),
            Ok(bytes) => encoding_rs::UTF_8.decode(&bytes).0.into_owned(),
            Err(error) => {
                format!("{UNREAD}{}", error.to_string().replace(&*file.to_string_lossy(), &path))
            }
        };
        Ok(Some((path, cleaned(&text))))
    }

    /// The first of the `files` is the environment's own, at `file`.
    fn gather(
        &self,
        file: &Path,
        mut files: Vec<(String, String)>,
        (entry, settings): (&EnvEntry, &Pairs),
    ) -> Result<Gathered> {
        files[0].0 = slashed(file.strip_prefix(self.root).unwrap_or(file));
        loop {
            let (count, mut reaches_out) = (files.len(), false);
            for path in wanted(entry, &files, settings).map_err(|error| blame(file, error))? {
                reaches_out |= normalised(&path).is_none() && (is_model(&path) || is_asset(&path));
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
                let source = joined(files.iter().map(|it| (&*it.0, &*it.1)));
                return Ok(Gathered { count, source, reaches_out });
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
    let folder = typed.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."));
    let folder = folder.canonicalize().map_err(|error| blame(typed, error))?;
    let file = folder.join(typed.file_name().unwrap_or_default());
    let (own, here) = (own_folder(&file), Path::new(".").canonicalize().unwrap_or_default());
    let project = project_folder(own);

    let (mut plain, mut written) = (Pairs::default(), Pairs::default());
    for (key, value) in settings.iter() {
        let table =
            Path::new(value).canonicalize().ok().filter(|_| is_data(value) || is_model(value));
        let inside = table.as_deref().and_then(|it| it.strip_prefix(project).ok()).map(slashed);
        let to = if is_written_argument(key, value) { &mut written } else { &mut plain };
        to.set(key, inside.as_deref().unwrap_or(value));
    }
    let mut files = vec![(String::new(), cleaned(&code))];
    files.extend(modules);
    files.extend(arguments_file(&written).map(|it| (ARGUMENTS.to_owned(), it)));

    // Python also finds files from the folder that it runs in.
    let widest = if typed.is_relative() && project.starts_with(&here) { &here } else { project };
    let gather =
        |root| Folders { root, widest, project }.gather(&file, files.clone(), (entry, &plain));
    let (mut found, mut root) = (gather(widest)?, widest);
    let mut reaches_out = found.reaches_out;
    // A robot's model is often in a folder beside the code's.
    for above in widest.ancestors().skip(1).take(HIGHEST).take_while(|it| !is_home(it)) {
        if reaches_out {
            let wider = gather(above)?;
            reaches_out = wider.reaches_out;
            (found, root) = if wider.count > found.count { (wider, above) } else { (found, root) };
        }
    }
    // The names of the outer folders stay out of the project, unless it needs them.
    for root in
        [own, project].into_iter().filter(|it| *it != widest && root == widest && found.count > 1)
    {
        let narrower = gather(root)?;
        if narrower.count == found.count {
            return Ok(narrower.source);
        }
    }
    Ok(found.source)
}

/// The project of a model alone.
pub(super) fn with_a_task(task: String, robot: Files, settings: &Pairs) -> String {
    let arguments = arguments_file(settings).map(|it| (ARGUMENTS.to_owned(), it));
    let all: Files =
        [("robot_task.py".into(), task)].into_iter().chain(arguments).chain(robot).collect();
    joined(all.iter().map(|it| (&*it.0, &*it.1)))
}

/// The project of a wrapper that goes round a model's task, and the wrapper's key, unless the settings
/// choose a class.
pub(super) fn round_a_robot(
    wrapper: &Path,
    task: String,
    robot: Files,
    settings: &Pairs,
) -> Result<(String, Option<String>)> {
    let source = whole_project(wrapper, &PYTHON, settings)?;
    let classes =
        ask(Request { source: source.as_str().into(), ..Request::default() })?.classes.clone();
    let class = match &classes.iter().filter(|it| it.is_wrapper).collect::<Vec<_>>()[..] {
        _ if settings.get("class").is_some() => None,
        [only] => Some(only.key.clone()),
        [] => {
            return Err(blame(
                wrapper,
                "base is the task that a wrapper goes round, but this file has no wrapper.",
            ));
        }
        _ => {
            return Err(blame(
                wrapper,
                "The file has several wrappers. Choose one with the setting class.",
            ));
        }
    };
    let mut all: Files =
        files_of(&source).iter().map(|it| (it.path.into(), it.text.into())).collect();
    if all[0].0.is_empty() {
        all[0].0 = wrapper.file_name().unwrap_or_default().to_string_lossy().into_owned();
    }
    all[0].1 += "\n\nfrom evotab_robot import RobotTask\n";
    all.extend([("evotab_robot.py".into(), task)].into_iter().chain(robot));
    Ok((joined(all.iter().map(|it| (&*it.0, &*it.1))), class))
}
