//! `env=robot.xml` and `env=task.py`: the one place where a spec names a file. A shared link never does.

mod project;
mod robot;
mod start;

use super::blame;
use evotab_core::env::compiled::project::THROUGH_PYTHON;
use evotab_core::env::compiled::{self, PYTHON, SOURCE};
use evotab_core::registry;
use evotab_core::settings::pairs::Pairs;
use evotab_tape::project::is_model;
use evotab_text::error::Result;
use evotab_text::words::shell_word;
use project::{is_written_argument, round_a_robot, whole_project, with_a_task};
use robot::{Robot, robot_at};
pub use robot::{model_files, task_beside};
pub use start::{policy_at, with_starts};
use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::Path;

const ENDINGS: [&str; 4] = [".py", ".ipynb", ".xml", ".mjcf"];

fn ends_with(name: &str, endings: &[&str]) -> bool {
    endings.iter().any(|ending| name.to_lowercase().ends_with(ending))
}

/// Whether it is meant as a file, and is not the misspelt name of a built-in task.
fn is_path(value: &str) -> bool {
    ends_with(value, &ENDINGS)
        || ends_with(value, &[".txt"])
        || value.contains('.') && Path::new(value).is_file()
}

/// What to do about a file that has none of our endings.
fn way_on(path: &Path) -> String {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    if ends_with(&stem, &ENDINGS) {
        let extra = path.extension().unwrap_or_default().display();
        format!("The name ends in .{extra}, which an editor may have added. Rename it to {stem}.")
    } else if ends_with(&path.to_string_lossy(), &[".urdf"]) {
        "A robot must be MJCF, in .xml or .mjcf. Load this URDF file in MuJoCo, and save it as MJCF.".to_owned()
    } else {
        "This is neither a built-in task nor a file that evotab reads. A Gymnasium file must end \
         in .py or .ipynb, and a robot's MJCF in .xml or .mjcf. `evotab list` names the built-in tasks."
            .to_owned()
    }
}

/// The pairs that stand for a file, with `arm` before their keys.
fn pairs_for(arm: &str, path: &str, settings: &Pairs, notes: &mut Vec<String>) -> Result<String> {
    let base = settings.get("base");
    let (file, in_file) = (Path::new(path), |error| blame(Path::new(path), error));
    if !ends_with(path, &ENDINGS) {
        return Err(blame(file, way_on(file)));
    }
    let pairs = |env: &str, source: &str| -> Result<String> {
        Ok(format!(
            "{arm}env={env}&{arm}{}={}",
            SOURCE.key,
            compiled::packed(source).map_err(in_file)?
        ))
    };
    if is_model(path) {
        return match robot_at(file, base, notes)? {
            Robot::Planar(env, model) => Ok(format!("{arm}env={env}&{arm}model={model}")),
            Robot::Scripted(task, files) => pairs(PYTHON.id, &with_a_task(task, files, settings)),
        };
    }
    match base
        .filter(|it| is_model(it))
        .map(|it| robot_at(Path::new(it), None, notes))
        .transpose()?
    {
        Some(Robot::Planar(env, model)) => {
            let mut settings = settings.clone();
            settings.set("model", &model);
            let source = whole_project(file, registry::task("base", env)?, &settings)?;
            Ok(format!("{}&{arm}model={model}", pairs(env, &source)?))
        }
        Some(Robot::Scripted(task, files)) => {
            let (source, class) = round_a_robot(file, task, files, settings)?;
            Ok(pairs(PYTHON.id, &source)?
                + &class.map(|it| format!("&{arm}class={it}")).unwrap_or_default())
        }
        None => {
            let env = base.map_or(Ok(&PYTHON), |base| registry::task("base", base))?;
            pairs(env.id, &whole_project(file, env, settings)?)
        }
    }
}

/// The spec with this file as its task. Unlike a path in a spec, this one may hold an `&`.
pub fn with_file(path: &str, settings: &str, notes: &mut Vec<String>) -> Result<String> {
    let mut rest = Pairs::verbatim(&with_starts(settings)?)?;
    let task = pairs_for("", path, &rest, notes)?;
    rest.take("base");
    Ok(format!("{task}&{}", without_written_arguments(&rest)))
}

/// Splits a key into an arm's letter with its dot, or nothing, and the rest.
fn split_key(key: &str) -> (&str, &str) {
    key.split_at(key.find('.').map_or(0, |dot| dot + 1))
}

/// Such arguments have gone into the project's text.
fn without_written_arguments(pairs: &Pairs) -> Pairs {
    let (mut rest, all) = (pairs.clone(), pairs.iter());
    all.filter(|it| is_written_argument(split_key(it.0).1, it.1))
        .for_each(|it| _ = rest.take(it.0));
    rest
}

/// The settings that hold for this arm, without its letter.
fn of_arm(arm: &str, typed: &Pairs) -> Pairs {
    let mut own = Pairs::default();
    for wanted in ["", arm] {
        let pairs = typed.iter().filter(|it| split_key(it.0).0 == wanted);
        pairs.for_each(|(key, value)| own.set(split_key(key).1, value));
    }
    own
}

/// What comes before `name` in this key: an arm's letter with its dot, or nothing for all arms.
fn arm_of<'a>(key: &'a str, name: &str) -> Option<&'a str> {
    key.strip_suffix(name).filter(|arm| arm.is_empty() || arm.ends_with('.'))
}

/// The spec with each file's contents in place of its name. `notes` gets what the user should know.
pub fn with_files(spec: &str, notes: &mut Vec<String>) -> Result<String> {
    let spec = &with_starts(spec)?;
    // Whoever reads the spec next says what is wrong with one that cannot be split.
    let typed = Pairs::verbatim(spec).unwrap_or_default();
    let under = |name| typed.iter().filter_map(move |(key, it)| Some((arm_of(key, name)?, it)));
    let mut files: Vec<_> = under("env").filter(|(_, value)| is_path(value)).collect();
    let is_shared = without_written_arguments(&typed).to_string().contains("://")
        || typed.get("fp").or(typed.get("v")).is_some();
    if is_shared || files.is_empty() {
        return Ok(spec.clone());
    }
    // An arm whose arguments go into the project's text needs a text of its own.
    for (key, value) in typed.iter() {
        let (arm, name) = split_key(key);
        let shared = files.iter().find(|it| it.0.is_empty()).map(|it| it.1);
        if is_written_argument(name, value)
            && under("env").chain(files.clone()).all(|it| it.0 != arm)
        {
            files.extend(shared.map(|path| (arm, path)));
        }
    }
    let (mut rest, mut tasks) = (without_written_arguments(&typed), Vec::new());
    let has_file =
        |arm: &str| files.iter().any(|it| it.0 == arm) || typed.get(&format!("{arm}env")).is_some();
    for &(arm, path) in &files {
        rest.take(&format!("{arm}env"));
        tasks.push(pairs_for(arm, path, &of_arm(arm, &typed), notes)?);
    }
    for (arm, base) in under("base") {
        rest.take(&format!("{arm}base"));
        // An arm without a file of its own has the file of all arms round its own task.
        if !arm.is_empty() && !has_file(arm) {
            rest.set(&format!("{arm}env"), base);
        }
    }
    Ok(format!("{}&{rest}", tasks.join("&")))
}

/// The lines that end a refusal of the compiler's, if one of the specs names a file.
/// `words` are those that the user gave to the command.
pub fn way_through_python(specs: &[String], words: impl Iterator<Item = OsString>) -> String {
    let names_a_file = |spec: &String| {
        let typed = Pairs::verbatim(spec).unwrap_or_default();
        typed.iter().any(|(key, it)| arm_of(key, "env").is_some() && ends_with(it, &ENDINGS))
    };
    if !specs.iter().any(names_a_file) {
        return String::new();
    }
    let words: Vec<String> = words.map(|it| shell_word(&it.to_string_lossy())).collect();
    format!("\n{THROUGH_PYTHON}\npython -m evotab {}", words.join(" "))
}

/// It refuses a file of over `longest` bytes without reading it all.
fn bytes_of(path: &Path, longest: usize) -> Result<Vec<u8>> {
    let (mut bytes, unreadable) = (Vec::new(), |error| blame(path, error));
    let file = File::open(path).map_err(unreadable)?;
    (&file).take(longest as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    if bytes.len() > longest {
        // A pipe has no size.
        let size =
            Some(file.metadata().map_err(unreadable)?.len()).filter(|it| *it > longest as u64);
        let size = size.map_or(format!("over {longest}"), |size| size.to_string());
        return Err(blame(path, format!("The file has {size} bytes; the limit is {longest}.")));
    }
    Ok(bytes)
}

fn text_of(path: &Path, longest: usize) -> Result<String> {
    let bytes = bytes_of(path, longest)?;
    // Neither Python nor XML may hold a zero byte, and in UTF-16 every second byte of them is one.
    if bytes.contains(&0) {
        return Err(blame(
            path,
            "The file is not UTF-8 text. It is probably UTF-16, which Windows also calls Unicode. \
             Save it again as UTF-8.",
        ));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
