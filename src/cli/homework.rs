//! `verify` with a class list.

use super::options::RunOptions;
use super::reporting::{CliResult, Failure, note, print_json, warn_if_edited};
use super::{files, progress};
use crate::homework::unpack::{LARGEST_FILE, unpacked};
use crate::homework::{Assignment, Marking, Roster, marks_csv, marks_table, tally};
use std::io::{Read, Write};
use std::path::Path;

fn read_list(path: &Path) -> CliResult<Roster> {
    let source: Box<dyn Read> = match path.to_str() {
        Some("-") => Box::new(std::io::stdin()),
        _ => Box::new(std::fs::File::open(path).map_err(|error| files::blame(path, error))?),
    };
    let mut bytes = Vec::new();
    let read = source.take(LARGEST_FILE + 1).read_to_end(&mut bytes);
    read.map_err(|error| files::blame(path, error))?;
    let list = unpacked(&bytes).map_err(|error| files::blame(path, error))?;
    let roster = Roster::read(&list.text).map_err(|error| files::blame(path, error))?;
    for caution in list.cautions.iter().chain(&roster.cautions) {
        note(format_args!("warning: {caution}"));
    }
    Ok(roster)
}

pub(super) fn preview(list: &Path, out: &mut dyn Write) -> CliResult {
    Ok(write!(out, "{}", read_list(list)?.preview().aligned())?)
}

pub(super) fn mark(
    link: &str,
    list: &Path,
    csv: Option<&Path>,
    options: &RunOptions,
    out: &mut dyn Write,
) -> CliResult {
    let assignment = Assignment::new(link)?;
    warn_if_edited(assignment.claim());
    if csv.is_some_and(|csv| {
        csv.canonicalize().is_ok_and(|it| list.canonicalize().is_ok_and(|list| it == list))
    }) {
        return Err(files::blame(list, "--out would replace the list itself."));
    }
    let mut marking = Marking::new(assignment, read_list(list)?, options.threads());
    let bar = progress::bar(marking.progress().1 as u64, "rows");
    while !marking.advance() {
        bar.set_position(marking.progress().0 as u64);
    }
    bar.finish_and_clear();
    let (assignment, mut marks) = (&marking.assignment, marking.marks());
    marks
        .iter_mut()
        .flat_map(|mark| &mut mark.link)
        .for_each(|link| *link = options.whole_link(link));
    // The marks are still printed if their file cannot be written.
    let saved = csv.map(|path| files::write(path, marks_csv(assignment, &marks).as_bytes()));
    if options.json {
        marks.iter().try_for_each(|mark| print_json(mark, out))?;
        note(tally(&marks));
    } else {
        writeln!(out, "{}\n{}\n", assignment.summary(), assignment.fixed_settings())?;
        writeln!(out, "{}\n{}", marks_table(assignment, &marks).aligned(), tally(&marks))?;
    }
    saved.transpose()?;
    match marks.iter().filter(|mark| !mark.reproduced || !mark.rules_broken.is_empty()).count() {
        0 => Ok(()),
        rows => Err(Failure::Failed(format!(
            "{rows} of {} rows were not reproduced, or broke a rule.",
            marks.len()
        ))),
    }
}
