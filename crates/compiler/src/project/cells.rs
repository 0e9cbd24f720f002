//! Reads a table's columns: numbers in any of the usual spellings, truth values, or texts.

use super::sheet::{Form, Sheet};
use crate::heap::Kind;
use crate::trim::{LEFT_OUT, WHY_LEFT_OUT};
use evotab_text::error::quoted;

/// These are the spellings of a missing number that pandas knows.
const MISSING: [&str; 15] = [
    "", "NA", "N/A", "n/a", "NaN", "nan", "-NaN", "-nan", "NULL", "null", "None", "<NA>", "#N/A",
    "#NA", "#N/A N/A",
];
/// These stand between thousands, and never mean anything else.
const SPACERS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

pub enum Contents {
    Numbers(Kind),
    /// The numbers are indices into these texts, which are sorted.
    Texts(Vec<String>),
    /// The column cannot be used, for this reason. Its numbers only show where it has gaps.
    Fault(String),
}

/// A missing cell is NaN.
pub struct Column {
    pub numbers: Vec<f64>,
    pub contents: Contents,
}

pub fn is_missing(cell: &str) -> bool {
    MISSING.contains(&cell)
}

/// Reads a number whose decimal mark is this one. The other mark may stand between its thousands.
fn number(cell: &str, decimal: char) -> Option<f64> {
    if let Ok(plain) = cell.parse()
        && (decimal == '.' || !cell.contains('.'))
    {
        return Some(plain);
    }
    let cell = cell.replace('−', "-");
    let (whole, fraction) = cell.split_once(decimal).unwrap_or((&cell, ""));
    let is_gap = |it: char| SPACERS.contains(&it) || ".,".contains(it);
    let groups: Vec<&str> = whole.split(is_gap).collect();
    let first = groups[0].trim_start_matches(['-', '+']);
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups[1..].iter().all(|it| it.len() == 3 && it.bytes().all(|own| own.is_ascii_digit()));
    let point = if fraction.is_empty() { "" } else { "." };
    let plain = format!("{}{point}{fraction}", groups.concat());
    plain.parse().ok().filter(|_| groups.len() == 1 || is_grouped)
}

pub fn is_number(cell: &str) -> bool {
    ['.', ','].into_iter().any(|decimal| number(cell, decimal).is_some())
}

/// Finds the decimal mark from the cells that only one of the two explains.
fn decimal_mark(sheet: &Sheet) -> Option<char> {
    let cells = || sheet.rows.iter().flat_map(|&it| sheet.cells(it));
    let needs = |own, other| {
        cells()
            .any(|it| it.contains(own) && number(it, own).is_some() && number(it, other).is_none())
    };
    let has_comma = cells().any(|it| it.contains(',') && is_number(it));
    match has_comma.then(|| (needs('.', ','), needs(',', '.'))) {
        None | Some((true, false)) => Some('.'),
        Some((false, true)) => Some(','),
        _ => None,
    }
}

/// `name` says which column of which file it is. The first of the decimal `marks` that explains all
/// its cells is taken, and else the last. With `None` as the mark, a number must be plain.
fn column(sheet: &Sheet, index: usize, name: &str, marks: &[Option<char>]) -> Column {
    let cells = || sheet.rows.iter().map(|&it| (it.line, sheet.cell(it, index)));
    let present = || cells().filter(|it| !is_missing(it.1));
    let of = |contents, read: &dyn Fn(&str) -> f64| {
        let numbers = cells().map(|it| if is_missing(it.1) { f64::NAN } else { read(it.1) });
        Column { numbers: numbers.collect(), contents }
    };
    let with = |mark: Option<char>, cell: &str| {
        mark.map_or_else(|| cell.parse().ok(), |it| number(cell, it))
    };
    let explains = |mark: &&Option<char>| present().all(|it| with(**mark, it.1).is_some());
    let decimal = marks.iter().find(explains).or(marks.last()).copied().flatten();
    let read = |cell: &str| with(decimal, cell);
    let Some((line, odd)) = present().find(|it| read(it.1).is_none()) else {
        let mut column = of(Contents::Numbers(Kind::Float), &|it| read(it).unwrap_or_default());
        let marks = [decimal.unwrap_or('.'), 'e', 'E'];
        if column.numbers.iter().all(|it| it.abs() < 9e15)
            && !present().any(|it| it.1.contains(marks))
        {
            column.contents = Contents::Numbers(Kind::Int);
        }
        return column;
    };
    let is_true = |cell: &str| cell.eq_ignore_ascii_case("true");
    if cells().all(|it| is_true(it.1) || it.1.eq_ignore_ascii_case("false")) {
        return of(Contents::Numbers(Kind::Bool), &|it| u8::from(is_true(it)).into());
    }
    let why = if odd == LEFT_OUT {
        WHY_LEFT_OUT.to_owned()
    } else if is_number(odd) {
        format!(
            "{name} has {} in line {line}, and the file does not show whether a comma is its \
             decimal mark. Save it with decimal points, or give read_csv decimal or thousands.",
            quoted(odd)
        )
    } else if 2 * present().filter(|it| is_number(it.1)).count() >= present().count() {
        format!(
            "{name} has the text {} in line {line}, among its numbers. Correct that cell in the file.",
            quoted(odd)
        )
    } else if present().all(|it| is_number(it.1.trim_matches(|own: char| !own.is_ascii_digit())))
        && !odd.starts_with(char::is_alphabetic)
    {
        format!(
            "{name} has units beside its numbers, as in {} in line {line}. Save it without them.",
            quoted(odd)
        )
    } else {
        let mut texts: Vec<&str> = present().map(|it| it.1).collect();
        texts.sort_unstable();
        texts.dedup();
        let contents = Contents::Texts(texts.iter().map(|&it| it.to_owned()).collect());
        return of(contents, &|it| texts.partition_point(|&other| other < it) as f64);
    };
    of(Contents::Fault(why), &|_| 0.0)
}

pub fn columns(sheet: &Sheet, path: &str, form: &Form) -> Vec<Column> {
    // A file that has the code's own separator is first read just as the code says.
    let is_as_written = sheet.separator == form.separator || form.decimal.is_some();
    let marks = [form.decimal, decimal_mark(sheet).or(form.decimal)];
    let of = |index: usize| {
        let own = sheet.names.map(|it| sheet.cell(it, index)).filter(|it| !it.is_empty());
        let own = own.map_or((index + 1).to_string(), quoted);
        column(
            sheet,
            index,
            &format!("The column {own} of {path}"),
            &marks[usize::from(!is_as_written)..],
        )
    };
    (0..sheet.width).map(of).collect()
}
