//! `env=robot.xml` and `env=task.py`: the one place where a spec names a file. A shared link never does.

mod includes;

use super::blame;
use evotab_core::env::compiled::{self, PYTHON, SOURCE};
use evotab_core::env::robot::{USUAL_BASE, check_base, source};
use evotab_core::registry;
use evotab_core::settings::pairs::Pairs;
use evotab_tape::program::LONGEST_SOURCE;
use evotab_text::error::Result;
use includes::whole_model;
use std::fs::File;
use std::io::Read;
use std::path::Path;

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

/// The pairs that stand for a file, with `arm` before their keys.
fn pairs_for(arm: &str, path: &str, base: Option<&str>, notes: &mut Vec<String>) -> Result<String> {
    let (file, in_file) = (Path::new(path), |error| blame(Path::new(path), error));
    if !ends_with(path, &ENDINGS) {
        return Err(blame(file, way_on(file)));
    }
    if ends_with(path, &[".py"]) {
        let env = base.map_or(Ok(&PYTHON), |base| registry::task("base", base))?.id;
        let source = compiled::packed(&text_of(file, LONGEST_SOURCE)?).map_err(in_file)?;
        return Ok(format!("{arm}env={env}&{arm}{}={source}", SOURCE.key));
    }
    let env = check_base(base.unwrap_or(USUAL_BASE))?;
    let model = source::packed(&whole_model(file)?).map_err(in_file)?;
    if base.is_none() {
        notes.push(format!(
            "{path} gets the observation and the reward of {USUAL_BASE}, and never counts as \
             fallen. For other rules, add base=Hopper-v5, Walker2d-v5 or Swimmer-v5."
        ));
    }
    Ok(format!("{arm}env={env}&{arm}model={model}"))
}

/// The spec with this file as its task. Unlike a path in a spec, this one may hold an `&`.
pub fn with_file(path: &str, settings: &str, notes: &mut Vec<String>) -> Result<String> {
    let mut rest = Pairs::read(settings)?;
    let task = pairs_for("", path, rest.take("base").as_deref(), notes)?;
    Ok(format!("{task}&{rest}"))
}

/// What comes before `name` in this key: an arm's letter with its dot, or nothing for all arms.
fn arm_of<'a>(key: &'a str, name: &str) -> Option<&'a str> {
    key.strip_suffix(name).filter(|arm| arm.is_empty() || arm.ends_with('.'))
}

/// The spec with each file's contents in place of its name. `notes` gets what the user should know.
pub fn with_files(spec: &str, notes: &mut Vec<String>) -> Result<String> {
    // Whoever reads the spec next says what is wrong with one that cannot be split.
    let typed = Pairs::verbatim(spec).unwrap_or_default();
    let under = |name| typed.iter().filter_map(move |(key, it)| Some((arm_of(key, name)?, it)));
    let files: Vec<_> = under("env").filter(|(_, value)| is_path(value)).collect();
    let is_shared = spec.contains("://") || typed.get("fp").or(typed.get("v")).is_some();
    if is_shared || files.is_empty() {
        return Ok(spec.to_owned());
    }
    let (mut rest, mut tasks) = (typed.clone(), Vec::new());
    for (arm, path) in files {
        rest.take(&format!("{arm}env"));
        let base = typed.get(&format!("{arm}base")).or(typed.get("base"));
        tasks.push(pairs_for(arm, path, base, notes)?);
    }
    for (arm, base) in under("base") {
        rest.take(&format!("{arm}base"));
        // An arm without a file of its own has the file of all arms round its own task.
        if !arm.is_empty() && typed.get(&format!("{arm}env")).is_none() {
            rest.set(&format!("{arm}env"), base);
        }
    }
    Ok(format!("{}&{rest}", tasks.join("&")))
}

/// It refuses a file of over `longest` bytes without reading it all.
fn text_of(path: &Path, longest: usize) -> Result<String> {
    let (mut bytes, unreadable) = (Vec::new(), |error| blame(path, error));
    let file = File::open(path).map_err(unreadable)?;
    (&file).take(longest as u64 + 1).read_to_end(&mut bytes).map_err(unreadable)?;
    // Neither Python nor XML may hold a zero byte, and in UTF-16 every second byte of them is one.
    if bytes.contains(&0) {
        return Err(blame(
            path,
            "The file is not UTF-8 text. It is probably UTF-16, which Windows also calls Unicode. \
             Save it again as UTF-8.",
        ));
    }
    if bytes.len() > longest {
        // A pipe has no size.
        let size =
            Some(file.metadata().map_err(unreadable)?.len()).filter(|it| *it > longest as u64);
        let size = size.map_or(format!("over {longest}"), |size| size.to_string());
        return Err(blame(path, format!("The file has {size} bytes; the limit is {longest}.")));
    }
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
