//! A robot's model that comes without a task, with the files that it names.

use super::{bytes_of, text_of};
use crate::native::blame;
use evotab_core::env::compiled::project::first_task;
use evotab_core::env::robot::{USUAL_BASE, check_base, source};
use evotab_core::registry;
use evotab_core::settings::source::cleaned;
use evotab_physics::mesh::digested;
use evotab_physics::mjcf::includes::{Absence, Joined};
use evotab_physics::mjcf::{LONGEST, compiled};
use evotab_tape::program::LONGEST_SOURCE;
use evotab_tape::project::{UNREAD, is_asset, is_model};
use evotab_text::error::{Result, unknown};
use std::path::{Path, PathBuf};

/// The robots of Gymnasium's whose rules a model can borrow, beside those that `check_base` knows.
const BASES_IN_3D: [&str; 2] = ["Ant-v5", "Humanoid-v5"];

/// Paths in a project, each with its text.
pub type Files = Vec<(String, String)>;

/// The text that stands in a project for a model, a mesh or a height field.
pub(super) fn robots_file(file: &Path, name: &str) -> String {
    let read = match is_asset(name) {
        true => bytes_of(file, LONGEST_SOURCE)
            .map_err(|it| it.to_string())
            .and_then(|it| digested(name, &it)),
        false => text_of(file, LONGEST).map(|it| cleaned(&it)).map_err(|it| it.to_string()),
    };
    read.unwrap_or_else(|why| format!("{UNREAD}{}", why.replace(&*file.to_string_lossy(), name)))
}

/// The model's own file comes first. It has this `text`, if one is given. Paths start at the lowest
/// folder that holds all the files. Whatever is missing is refused later, when a task loads the model.
pub fn model_files(path: &Path, text: Option<&str>) -> Result<Files> {
    let text = text.map_or_else(|| text_of(path, LONGEST), |it| Ok(it.to_owned()))?;
    let own = std::path::absolute(path).map_err(|error| blame(path, error))?;
    let mut found = vec![(plain(&own), cleaned(&text))];
    let (main, text) = (found[0].0.to_string_lossy().into_owned(), found[0].1.clone());
    compiled::outline(&main, &text, &mut |asked| {
        let file = plain(Path::new(asked));
        if !file.is_file() || !is_model(asked) && !is_asset(asked) {
            return Err(Absence::Missing);
        }
        // A model may name one mesh many times, and its hull is slow to find.
        let index = found.iter().position(|it| it.0 == file).unwrap_or_else(|| {
            let text = robots_file(&file, &file.file_name().unwrap_or_default().to_string_lossy());
            found.push((file.clone(), text));
            found.len() - 1
        });
        Ok((file.to_string_lossy().into_owned(), found[index].1.clone()))
    });
    let holds_all = |folder: &&Path| found.iter().all(|it| it.0.starts_with(folder));
    let root = found[0].0.ancestors().skip(1).find(holds_all).unwrap_or(Path::new(""));
    let inside = |file: &Path| super::project::slashed(file.strip_prefix(root).unwrap_or(file));
    Ok(found.iter().map(|(file, text)| (inside(file), text.clone())).collect())
}

/// Works out `..` as the compiler will, without following links.
fn plain(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    path.iter().for_each(|part| if part == ".." { _ = plain.pop() } else { plain.push(part) });
    plain
}

pub(super) enum Robot {
    /// The id of a built-in task, and the value of its setting `model`.
    Planar(&'static str, String),
    /// The Python of its task, and its files.
    Scripted(String, Files),
}

/// The model's text, with each `include` replaced by that file's contents.
fn whole_model(files: &Files) -> Option<String> {
    let mut open = |asked: &str| {
        let path = evotab_tape::project::normalised(asked);
        files.iter().find(|it| Some(&it.0) == path.as_ref()).cloned().ok_or(Absence::Missing)
    };
    Some(Joined::of(&files[0].0, &files[0].1, &mut open).ok()?.text)
}

fn base_named(name: &str) -> Result<&'static str> {
    let in_3d =
        registry::task("base", name).ok().map(|it| it.id).filter(|it| BASES_IN_3D.contains(it));
    let all = || {
        ["HalfCheetah-v5", "Hopper-v5", "Walker2d-v5", "Swimmer-v5"]
            .into_iter()
            .chain(BASES_IN_3D)
            .collect::<Vec<_>>()
    };
    in_3d.or(check_base(name).ok()).ok_or_else(|| unknown("base", name, all()))
}

/// A built-in task takes the model if it can. `notes` gets what the user should know.
pub(super) fn robot_at(path: &Path, base: Option<&str>, notes: &mut Vec<String>) -> Result<Robot> {
    let (files, base, name) =
        (model_files(path, None)?, base.map(base_named).transpose()?, path.display());
    let whole = whole_model(&files).unwrap_or_default();
    let planar = match base {
        Some(base) => check_base(base).ok(),
        None => source::is_runner(&whole).then_some(USUAL_BASE),
    };
    match planar.map(|env| (env, source::packed(&whole))) {
        Some((env, Ok(model))) => {
            notes.extend(base.is_none().then(|| {
                format!(
                    "{name} gets the observation and the reward of {USUAL_BASE}, and never counts as \
                     fallen. For other rules, add base=Hopper-v5, Walker2d-v5 or Swimmer-v5."
                )
            }));
            return Ok(Robot::Planar(env, model));
        }
        Some((_, Err(why))) if !whole.is_empty() => notes.push(format!(
            "{name} gets those rules as a task in Python, whose settings begin with arg-, since the \
             built-in task does not take it. {why}"
        )),
        _ => {}
    }
    let task = first_task(&files, base)?;
    let summary = task.lines().next().unwrap_or_default().trim_matches('"').replacen('A', "a", 1);
    notes.extend(base.is_none().then(|| format!(
        "{name} has no task, so it gets {summary} `evotab task {name}` prints that task's Python, for you to change."
    )));
    Ok(Robot::Scripted(task, files))
}

/// The Python of the task that a model gets, for a file beside the model.
pub fn task_beside(path: &Path, base: Option<&str>) -> Result<String> {
    let (files, base) = (model_files(path, None)?, base.map(base_named).transpose()?);
    let is_runner = whole_model(&files).is_some_and(|it| source::is_runner(&it));
    let folder = &files[0].0[..files[0].0.rfind('/').map_or(0, |it| it + 1)];
    let task = first_task(&files, base.or(is_runner.then_some(USUAL_BASE)))?;
    Ok(task.replace(&format!("/ \"{folder}"), "/ \""))
}
