//! Gathering a project. A front end that has the user's folder asks which files the code wants,
//! adds those that are there, and asks again until it wants no more.

use super::compiler::ask;
use super::file::request;
use super::settings::{CLASS, ID, MAKER, PRESET, check_size};
use crate::env::EnvEntry;
use crate::settings::pairs::{ARGUMENT, Pairs};
use crate::settings::read_values;
use crate::settings::source::cleaned;
use evotab_tape::program::Request;
use evotab_tape::project::{ARGUMENTS, joined};
use evotab_text::error::{Error, Result};
use serde::Deserialize;

/// This comes before the command that ends a refusal of the compiler's.
pub const THROUGH_PYTHON: &str =
    "If the file runs in CPython, evotab's Python package trains it as it is:";

/// The paths at which the code looks in vain for a module or for data. They start at the project's
/// folder, and may hold `..`. The `settings` choose the class and give its arguments.
pub fn wanted(
    entry: &EnvEntry,
    files: &[(String, String)],
    settings: &Pairs,
) -> Result<Vec<String>> {
    // A single file's text has no path, and so would not show which folders are above it.
    let empty = (files.len() == 1).then_some((ARGUMENTS, ""));
    let source = &joined(files.iter().map(|it| (&*it.0, &*it.1)).chain(empty));
    check_size(source)?;
    let settings = Pairs::written(&settings.to_string())?;
    let table = entry.settings.iter().chain([&CLASS, &MAKER, &ID]);
    let values = read_values(table, &settings, &[PRESET, entry.preset])?;
    let argument = |(key, value): (&str, &str)| {
        Some((key.strip_prefix(ARGUMENT)?.to_owned(), value.replace('_', "-")))
    };
    let arguments = Some(settings.iter().filter_map(argument).collect());
    let (own, _) = request(entry, &cleaned(source).into(), &values)?;
    Ok(ask(Request { arguments, is_survey: true, is_double: true, ..own })?.wanted.clone())
}

/// The Python of a first task for the model that is the first of these files. The task's file belongs
/// at the top of the project. With a `base`, the task has the rules of that robot of Gymnasium's.
pub fn first_task(files: &[(String, String)], base: Option<&str>) -> Result<String> {
    let source = joined([("", "")].into_iter().chain(files.iter().map(|it| (&*it.0, &*it.1))));
    check_size(&source)?;
    let (template, class) = (files.first().map(|it| it.0.clone()), base.map(str::to_owned));
    Ok(ask(Request { source: source.into(), template, class, ..Request::default() })?
        .template
        .clone())
}

#[derive(Deserialize)]
struct Notebook {
    cells: Vec<Cell>,
}

#[derive(Deserialize)]
struct Cell {
    cell_type: String,
    #[serde(default)]
    source: serde_json::Value,
}

/// A notebook's cells of code as one file, each under a comment with its number. After it come
/// the names and the texts of the modules that its cells write with `%%writefile`.
pub fn notebook(text: &str) -> Result<(String, Vec<(String, String)>)> {
    let read: Notebook = serde_json::from_str(&cleaned(text)).map_err(|error| {
        Error::new(format!("This is no notebook that Jupyter or Colab has saved: {error}."))
    })?;
    let (mut code, mut modules) = (String::new(), Vec::new());
    for (cell, number) in read.cells.iter().filter(|it| it.cell_type == "code").zip(1..) {
        let lines =
            cell.source.as_array().map_or(std::slice::from_ref(&cell.source), Vec::as_slice);
        let mut text = cleaned(&lines.iter().filter_map(|it| it.as_str()).collect::<String>());
        if let Some(magic) = text.trim_start().strip_prefix("%%") {
            let (first, rest) = magic.split_once('\n').unwrap_or((magic, ""));
            text = match first.split_whitespace().collect::<Vec<_>>()[..] {
                ["time" | "capture", ..] => format!("\n{rest}"),
                ["writefile", path] if path.ends_with(".py") => {
                    modules.push((path.to_owned(), rest.to_owned()));
                    continue;
                }
                _ => continue,
            };
        }
        code += &format!("# %% Code cell {number}\n{text}\n\n");
    }
    Ok((code, modules))
}
