//! One student's result, and the table of them all.

use super::Assignment;
use evotab_text::digits::told_apart;
use evotab_text::words::{Table, listed, listed_up_to};
use serde::Serialize;

/// What became of a link.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    #[default]
    Waiting,
    Reproduced,
    /// Its checksum is right, and its fingerprint is not.
    Differs,
    /// It is from an earlier release, and a correction since then keeps it from being verified.
    Outdated,
    Edited,
    /// It has no fingerprint.
    Typed,
    Cut,
    Unreadable,
    Missing,
    /// It was too large, or far over the budget.
    Unchecked,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Mark {
    /// Counted from 1, without the header and blank rows.
    pub row: usize,
    pub name: String,
    /// Reproduced, on target and within the rules. A duplicate is for the teacher to judge.
    pub passed: bool,
    pub status: Status,
    pub reproduced: bool,
    pub score: Option<f64>,
    /// In the budget's unit.
    pub used: Option<u64>,
    pub target_met: Option<bool>,
    pub rules_broken: Vec<String>,
    /// The other rows with the same run.
    pub duplicates: Vec<usize>,
    pub note: String,
    /// The part after the #, if it could be read.
    pub link: Option<String>,
    /// The link as it stood in the list, whole or not.
    #[serde(skip)]
    pub handed_in: String,
}

impl Status {
    fn answer(self) -> &'static str {
        match self {
            Self::Waiting => "",
            Self::Reproduced => "yes",
            Self::Differs => "no: differs",
            Self::Outdated => "no: earlier release",
            Self::Edited => "no: edited",
            Self::Typed => "no: no fingerprint",
            Self::Cut => "no: cut",
            Self::Unreadable => "no: unreadable",
            Self::Missing => "no: no link",
            Self::Unchecked => "not checked",
        }
    }
}

fn same_as(rows: &[usize]) -> String {
    let named = listed_up_to(4, rows);
    match rows.len() {
        0 => String::new(),
        1 => format!("same as row {named}"),
        _ => format!("same as rows {named}"),
    }
}

pub fn marks_table(assignment: &Assignment, marks: &[Mark]) -> Table {
    let used = format!("Used {}", assignment.unit());
    let header = [
        "Row",
        "Name",
        "Mark",
        "Reproduced",
        "Score",
        &used,
        "Target met",
        "Rules broken",
        "Duplicates",
        "Note",
    ];
    let written = |score| {
        let [score, _] = told_apart([score, assignment.target().unwrap_or(score)]);
        score
    };
    let row = |mark: &Mark| {
        let verdict = match (mark.status, mark.passed) {
            (Status::Waiting, _) => "",
            (_, true) => "pass",
            (Status::Unchecked | Status::Outdated, _) if mark.rules_broken.is_empty() => "open",
            _ => "fail",
        };
        vec![
            mark.row.to_string(),
            mark.name.clone(),
            verdict.to_owned(),
            mark.status.answer().to_owned(),
            mark.score.map(written).unwrap_or_default(),
            mark.used.map(|used| used.to_string()).unwrap_or_default(),
            mark.target_met.map_or("", |met| if met { "yes" } else { "no" }).to_owned(),
            mark.rules_broken.join("; "),
            same_as(&mark.duplicates),
            mark.note.clone(),
        ]
    };
    Table::new(header, marks.iter().map(row))
}

/// A link that opens at the published `site`, or else where the student's or the teacher's does.
fn exported_link(assignment: &Assignment, mark: &Mark, site: Option<&str>) -> String {
    let handed_in = &mark.handed_in;
    match (&mark.link, site, &assignment.address) {
        (Some(link), Some(site), _) => format!("{site}#{link}"),
        (Some(link), None, Some(site)) if !handed_in.contains("://") => format!("{site}#{link}"),
        _ => handed_in.clone(),
    }
}

/// With a byte-order mark, without which Excel garbles accents.
pub fn marks_csv(assignment: &Assignment, marks: &[Mark], site: Option<&str>) -> String {
    let mut table = marks_table(assignment, marks);
    table.header.push("Link".to_owned());
    for (row, mark) in table.rows.iter_mut().zip(marks) {
        row.push(exported_link(assignment, mark, site).into());
    }
    format!("\u{feff}{}", table.csv())
}

/// The marks in a sentence.
pub fn tally(marks: &[Mark]) -> String {
    let count = |is: fn(&Mark) -> bool| marks.iter().filter(|mark| is(mark)).count();
    let remarks = [
        (count(|mark| !mark.reproduced), "not reproduced"),
        (count(|mark| mark.target_met == Some(false)), "short of the target"),
        (count(|mark| !mark.rules_broken.is_empty()), "against the rules"),
        (count(|mark| !mark.duplicates.is_empty()), "the same as another"),
    ];
    let remarks =
        remarks.iter().filter(|it| it.0 > 0).map(|(count, what)| format!("{count} {what}"));
    let remarks = Some(listed(remarks)).filter(|text| !text.is_empty());
    let remarks = remarks.map(|text| format!(" Of all rows: {text}.")).unwrap_or_default();
    format!("{} of {} passed.{remarks}", count(|mark| mark.passed), marks.len())
}
