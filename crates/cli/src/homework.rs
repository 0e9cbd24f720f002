//! `verify` with a class list.

use super::options::RunOptions;
use super::reporting::{CliResult, fail, note, print_json, warn, warn_if_edited};
use super::{files, progress};
use clap::Args;
use evotab_class_list::{LARGEST_FILE, unpacked};
use evotab_session::native::blame;
use evotab_studies::homework::{
    Assignment, ColumnChoice, Marking, Roster, Sheet, marks_csv, marks_table, tally,
};
use std::io::{Read, Write};
use std::path::Path;

#[derive(Args)]
pub(super) struct ListOptions {
    /// The list's column of names, by its heading or its number from 1; repeat it to join columns
    #[arg(long, value_name = "COLUMN", requires = "list")]
    name_column: Vec<String>,
    /// The list's column of links, by its heading or its number from 1
    #[arg(long, value_name = "COLUMN", requires = "list")]
    link_column: Option<String>,
    /// How many rows of titles and headings stand above the first student, not counting empty ones
    #[arg(long, value_name = "N", requires = "list")]
    header_rows: Option<usize>,
}

/// The students, and a line for each sheet that says how it was read.
fn read_list(path: &Path, columns: ListOptions) -> CliResult<(Roster, String)> {
    let ListOptions { name_column: names, link_column: link, header_rows } = columns;
    let source: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(std::io::stdin()),
        _ => Box::new(std::fs::File::open(path).map_err(|error| blame(path, error))?),
    };
    let mut bytes = Vec::new();
    let read = source.take(LARGEST_FILE + 1).read_to_end(&mut bytes);
    read.map_err(|error| blame(path, error))?;
    let list = unpacked(&bytes).map_err(|error| blame(path, error))?;
    let sheets = Sheet::all(&list.text, &ColumnChoice { names, link, header_rows });
    let sheets = sheets.map_err(|error| blame(path, error))?;
    let roster = Roster::of(&sheets).map_err(|error| blame(path, error))?;
    list.cautions.iter().chain(&roster.cautions).for_each(warn);
    Ok((roster, sheets.iter().map(Sheet::summary).collect::<Vec<_>>().join("\n")))
}

pub(super) fn preview_list(list: &Path, columns: ListOptions, out: &mut dyn Write) -> CliResult {
    let (roster, reading) = read_list(list, columns)?;
    let advice = "To change that, give --name-column, --link-column or --header-rows.";
    Ok(writeln!(out, "{}\n{reading}\n{advice}", roster.preview().aligned())?)
}

pub(super) fn mark_list(
    link: &str,
    list: &Path,
    columns: ListOptions,
    csv: Option<&Path>,
    options: &RunOptions,
    out: &mut dyn Write,
) -> CliResult {
    let assignment = Assignment::new(link)?;
    warn_if_edited(assignment.claim());
    let real = |path: &Path| path.canonicalize().ok();
    if csv.and_then(real).is_some_and(|csv| Some(csv) == real(list)) {
        return Err(blame(list, "--out would replace the list itself.").into());
    }
    let (roster, reading) = read_list(list, columns)?;
    let mut marking = Marking::new(assignment, roster, options.threads());
    let bar = progress::bar(marking.progress().1 as u64, "rows");
    while !marking.advance() {
        bar.set_position(marking.progress().0 as u64);
    }
    bar.finish_and_clear();
    let (assignment, mut marks) = (&marking.assignment, marking.marks());
    let site = options.base_url.as_deref();
    // The marks are still printed if their file cannot be written.
    let saved = csv.map(|path| files::write(path, marks_csv(assignment, &marks, site).as_bytes()));
    for link in marks.iter_mut().flat_map(|mark| &mut mark.link) {
        *link = options.whole_link(link);
    }
    if options.json {
        marks.iter().try_for_each(|mark| print_json(mark, out))?;
        note(format_args!("{reading}\n{}", tally(&marks)));
    } else {
        writeln!(out, "{}\n{}\n{reading}\n", assignment.summary(), assignment.fixed_settings())?;
        writeln!(out, "{}\n{}", marks_table(assignment, &marks).aligned(), tally(&marks))?;
    }
    saved.transpose()?;
    match marks.iter().filter(|mark| !mark.reproduced || !mark.rules_broken.is_empty()).count() {
        0 => Ok(()),
        rows => {
            fail(format!("{rows} of {} rows were not reproduced, or broke a rule.", marks.len()))
        }
    }
}
