//! `env=robot.xml` and `env=task.py`: the one place where a spec names a file. A shared link never does.

mod includes;
mod text;

use super::files;
use super::reporting::{CliResult, note};
use evotab_core::env::compiled::{self, PYTHON, SOURCE};
use evotab_core::env::robot::{USUAL_BASE, check_base, source};
use evotab_core::registry;
use evotab_tape::program::LONGEST_SOURCE;
use includes::whole_model;
use std::path::Path;
use text::text_of;

const ENDINGS: [&str; 3] = [".py", ".xml", ".mjcf"];

fn ends_with(name: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| name.to_lowercase().ends_with(ending))
}

/// Whether it is meant as a file, and is not the misspelt name of a built-in task.
fn is_path(value: &str) -> bool {
    ends_with(value, &ENDINGS)
        || ends_with(value, &[".ipynb", ".txt"])
        || value.contains('.') && Path::new(value).is_file()
}

/// What to do about a file that has none of our endings.
fn way_on(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    if ends_with(&path.to_string_lossy(), &[".ipynb"]) {
        format!(
            "This is a notebook, which evotab does not read. Copy the environment's class and its \
             imports into {stem}.py, or call evotab.train with the class inside the notebook."
        )
    } else if ends_with(&stem, &ENDINGS) {
        let extra = path.extension().unwrap_or_default().display();
        format!("The name ends in .{extra}, which an editor may have added. Rename it to {stem}.")
    } else {
        "This is neither a built-in task nor a file that evotab reads. A Gymnasium file must end \
         in .py, and a robot's MJCF in .xml or .mjcf. `evotab list` names the built-in tasks."
            .to_owned()
    }
}

/// The pairs that stand for a file.
pub(super) fn contents(path: &str, base: Option<&str>) -> CliResult<[(&'static str, String); 2]> {
    let (file, blame) = (Path::new(path), |error| files::blame(Path::new(path), error));
    if !ends_with(path, &ENDINGS) {
        return Err(files::blame(file, way_on(file)));
    }
    if ends_with(path, &[".py"]) {
        let env = base.map_or(Ok(&PYTHON), |base| registry::task("base", base))?.id;
        let source = compiled::packed(&text_of(file, LONGEST_SOURCE)?).map_err(blame)?;
        return Ok([("env", env.to_owned()), (SOURCE.key, source)]);
    }
    let env = check_base(base.unwrap_or(USUAL_BASE))?;
    Ok([("env", env.to_owned()), ("model", source::packed(&whole_model(file)?).map_err(blame)?)])
}

/// Puts each file's contents in place of its name. An arm's keys keep their letter.
pub(super) fn read_into(spec: &mut String) -> CliResult {
    let pairs = spec.split('&').map(|part| (part, part.split_once('=').unwrap_or((part, ""))));
    let pairs: Vec<_> =
        pairs.map(|(part, (key, value))| (part, key.trim().to_lowercase(), value.trim())).collect();
    let value_of = |wanted: &str| pairs.iter().find(|it| it.1 == wanted).map(|it| it.2);
    let arm_of = |key: &str, own: &str| {
        key.strip_suffix(own).filter(|it| it.is_empty() || it.ends_with('.')).map(str::to_owned)
    };
    let names_a_file = |key: &str, value: &str| arm_of(key, "env").filter(|_| is_path(value));
    let is_shared = spec.contains("://") || value_of("fp").or(value_of("v")).is_some();
    if is_shared || pairs.iter().all(|it| names_a_file(&it.1, it.2).is_none()) {
        return Ok(());
    }
    let mut parts = Vec::new();
    for (part, key, value) in &pairs {
        if let Some(arm) = names_a_file(key, value) {
            let base = value_of(&format!("{arm}base")).or(value_of("base"));
            parts.extend(contents(value, base)?.map(|(key, value)| format!("{arm}{key}={value}")));
            if base.is_none() && !ends_with(value, &[".py"]) {
                note(format_args!(
                    "note: {value} gets the observation and the reward of {USUAL_BASE}, and never \
                     counts as fallen. For other rules, add base=Hopper-v5, Walker2d-v5 or \
                     Swimmer-v5."
                ));
            }
        } else if let Some(arm) = arm_of(key, "base")
            .filter(|arm| value_of(&format!("{arm}env")).is_none() && !arm.is_empty())
        {
            // An arm's own task, round which the file of all arms goes.
            parts.push(format!("{arm}env={value}"));
        } else if arm_of(key, "base").is_none() {
            parts.push((*part).to_owned());
        }
    }
    *spec = parts.join("&");
    Ok(())
}
