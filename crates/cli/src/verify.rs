//! `verify`: a run, a study, or the runs of a class list.

use super::options::RunOptions;
use super::reporting::{CliResult, fail, note, print_json, warn, warn_if_edited};
use super::{files, progress, study, train};
use clap::Args;
use evotab_class_list::{LARGEST_FILE, unpacked};
use evotab_core::spec::LinkKind;
use evotab_session::native::blame;
use evotab_session::native::overwrite::Contents;
use evotab_studies::homework::{
    Assignment, ColumnChoice, Marking, Roster, Sheet, marks_csv, marks_table, tally,
};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

#[derive(Args)]
pub(super) struct Verify {
    /// A link from the page's Share or from another command, or a saved run; with LIST, the assignment's
    link: String,
    /// A class list of names and links, as text, CSV, .xlsx or a course site's zip; - reads standard input
    list: Option<PathBuf>,
    /// Also write the marks to this CSV file
    #[arg(long, value_name = "FILE", requires = "list")]
    out: Option<PathBuf>,
    /// Let --out replace a file that holds no earlier marks
    #[arg(long, requires = "out")]
    force: bool,
    /// Mark nothing, and show which link goes with which name
    #[arg(long, requires = "list", conflicts_with_all = ["out", "json"])]
    preview: bool,
    /// The list's column of names, by its heading or its number from 1; repeat it to join columns
    #[arg(long, value_name = "COLUMN", requires = "list")]
    name_column: Vec<String>,
    /// The list's column of links, by its heading or its number from 1
    #[arg(long, value_name = "COLUMN", requires = "list")]
    link_column: Option<String>,
    /// How many rows of titles and headings stand above the first student, not counting empty ones
    #[arg(long, value_name = "N", requires = "list")]
    header_rows: Option<usize>,
    #[command(flatten)]
    options: RunOptions,
}

pub(super) fn verify(command: &Verify, out: &mut dyn Write) -> CliResult {
    let Verify { link, options, .. } = command;
    match &command.list {
        Some(list) if command.preview => preview_list(list, command, out),
        Some(list) => mark_list(list, command, out),
        None if LinkKind::of(link).is_study() => study::verify(link, options, out),
        None => train::verify(link, options, out),
    }
}

/// The students, and a line for each sheet that says how it was read.
fn read_list(path: &Path, command: &Verify) -> CliResult<(Roster, String)> {
    let (names, link) = (command.name_column.clone(), command.link_column.clone());
    let source: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(std::io::stdin()),
        _ => Box::new(std::fs::File::open(path).map_err(|error| blame(path, error))?),
    };
    let mut bytes = Vec::new();
    let read = source.take(LARGEST_FILE + 1).read_to_end(&mut bytes);
    read.map_err(|error| blame(path, error))?;
    let list = unpacked(&bytes).map_err(|error| blame(path, error))?;
    let sheets =
        Sheet::all(&list.text, &ColumnChoice { names, link, header_rows: command.header_rows });
    let sheets = sheets.map_err(|error| blame(path, error))?;
    let roster = Roster::of(&sheets).map_err(|error| blame(path, error))?;
    list.cautions.iter().chain(&roster.cautions).for_each(warn);
    Ok((roster, sheets.iter().map(Sheet::summary).collect::<Vec<_>>().join("\n")))
}

fn preview_list(list: &Path, command: &Verify, out: &mut dyn Write) -> CliResult {
    let (roster, reading) = read_list(list, command)?;
    let advice = "To change that, give --name-column, --link-column or --header-rows.";
    Ok(writeln!(out, "{}\n{reading}\n{advice}", roster.preview().aligned())?)
}

fn mark_list(list: &Path, command: &Verify, out: &mut dyn Write) -> CliResult {
    let (csv, options) = (command.out.as_deref(), &command.options);
    files::require_free(csv, Some(Contents::Marks), command.force)?;
    let assignment = Assignment::new(&command.link)?;
    warn_if_edited(assignment.claim());
    let real = |path: &Path| path.canonicalize().ok();
    if csv.and_then(real).is_some_and(|csv| Some(csv) == real(list)) {
        return Err(blame(list, "--out would replace the list itself.").into());
    }
    let (roster, reading) = read_list(list, command)?;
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
