//! A class list as rows of cells. The `csv` crate splits a table, and a pasted line is split at its
//! link.

use super::links::{self, has_link};
use evotab_core::settings::pasted::without_entities;
use evotab_text::error::{Error, Result, quoted};

const SEPARATORS: [u8; 4] = *b"\t;,|";
const MOST_COLUMNS: usize = 500;

pub(super) type Row = Vec<String>;

/// An empty row, or a rule or a fence that was drawn around the list.
fn is_blank(text: &str) -> bool {
    text.chars().all(|c| c.is_whitespace() || ",;|\"-=_:~`".contains(c))
}

/// Each record that is not blank, with the text that it was read from.
fn records(text: &str, separator: u8) -> impl Iterator<Item = (Row, &str)> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(separator);
    let (mut reader, mut record) = (builder.from_reader(text.as_bytes()), csv::StringRecord::new());
    std::iter::from_fn(move || {
        loop {
            let start = reader.position().byte() as usize;
            reader.read_record(&mut record).ok().filter(|is_read| *is_read)?;
            let raw = text[start..reader.position().byte() as usize].trim_matches('\n');
            if !is_blank(raw) {
                return Some((record.iter().take(MOST_COLUMNS).map(str::to_owned).collect(), raw));
            }
        }
    })
}

/// Without the spaces around it, nor the quotes that a space kept from the CSV reader.
fn cleaned(cell: &str) -> String {
    let inner = cell.strip_prefix(" \"").and_then(|rest| rest.trim_end().strip_suffix('"'));
    without_entities(inner.unwrap_or(cell)).trim().to_owned()
}

/// A name, and the rest of the line from its link on, if it has a link.
pub(super) fn split_at_link(line: &str) -> Row {
    let bare = |text: &str| text.trim_matches(|c| " \t,;:|-–—<>()[]\"".contains(c)).to_owned();
    let Some((link, (before, after))) =
        links::first(line).and_then(|link| Some((link, line.split_once(link)?)))
    else {
        return vec![line.trim_matches(|c| " \t,;:|-–—\"".contains(c)).to_owned()];
    };
    let name = [before, after].map(bare).into_iter().find(|it| !it.is_empty() && !has_link(it));
    vec![name.unwrap_or_default(), format!("{link}{after}")]
}

/// How well a separator sets the links apart from the names. None unless it does so in most rows.
fn fit(text: &str, separator: u8, most: usize) -> Option<usize> {
    let points = |(row, _): (Row, &str)| {
        let (at, cell) = row.iter().enumerate().find(|(_, cell)| has_link(&cleaned(cell)))?;
        // A comma before a space and more words belongs to a name or to a remark.
        let is_prose = separator == b',' && cell.starts_with(' ');
        let cell = cleaned(cell);
        let is_alone = row.len() > 1 && links::first(&cell) == Some(&cell);
        Some(if is_alone { 2 } else { usize::from(at > 0 && !is_prose) })
    };
    let points: Vec<usize> = records(text, separator).take(most).filter_map(points).collect();
    let apart = points.iter().filter(|it| **it > 0).count();
    (2 * apart > points.len()).then(|| points.iter().sum())
}

/// Whether a quoted cell has taken in other rows, as it does after a stray quotation mark.
fn swallows_rows(cell: &str, raw: &str, separator: char) -> bool {
    let is_closed = || {
        let spelled = format!("\"{}\"", cell.replace('"', "\"\""));
        raw.ends_with(&spelled) || raw.contains(&format!("{spelled}{separator}"))
    };
    let is_row = |line: &str| {
        let cells = || line.split(separator);
        cells().count() > 1
            && cells().all(|it| !it.starts_with(' '))
            && cells().any(|it| links::first(it) == Some(it))
    };
    cell.contains('\n') && (!is_closed() || cell.lines().any(is_row))
}

/// At most this many rows that are not blank. `text` ends its lines with line feeds.
pub(super) fn rows(text: &str, most: usize) -> Result<Vec<Row>> {
    let fits = SEPARATORS.into_iter().rev().filter_map(|it| Some((fit(text, it, most)?, it)));
    let Some((_, separator)) = fits.max_by_key(|(fit, _)| *fit) else {
        let lines = text.lines().filter(|line| !is_blank(line)).take(most);
        return Ok(lines.map(|line| split_at_link(&cleaned(line))).collect());
    };
    let checked = |(row, raw): (Row, &str)| {
        if row.iter().any(|cell| swallows_rows(cell, raw, separator.into())) {
            return Err(Error::new(format!(
                "A quotation mark in the row that starts with {} runs on into the rows below it. \
                 Remove that mark.",
                quoted(raw.lines().next().unwrap_or_default())
            )));
        }
        Ok(row.iter().map(|cell| cleaned(cell)).collect())
    };
    records(text, separator).take(most).map(checked).collect()
}
