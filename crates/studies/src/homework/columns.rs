//! Where a class list's students start, and which columns hold their names and their links.
//! The teacher is shown each of these, and can choose otherwise.

use super::cells::Row;
use super::links::{self, has_link};
use evotab_text::error::{Error, Result, quoted};
use evotab_text::words::listed;
use std::collections::BTreeSet;

/// What the teacher has chosen. A column is given by its heading, or by its number from 1.
#[derive(Default, serde::Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(default, rename_all = "camelCase")]
pub struct ColumnChoice {
    pub names: Vec<String>,
    pub link: Option<String>,
    pub header_rows: Option<usize>,
}

/// One table of a class list, with its columns counted from 0.
pub struct Sheet {
    pub rows: Vec<Row>,
    /// How many of the rows are titles and headings.
    pub header_rows: usize,
    pub names: Vec<usize>,
    pub link: usize,
    pub is_link_chosen: bool,
}

pub(super) fn cell(row: &[String], column: usize) -> &str {
    row.get(column).map_or("", String::as_str)
}

/// How many of a column's cells pass a test, and how many different ones do.
fn counts(rows: &[Row], column: usize, is: impl Fn(&str) -> bool) -> (usize, usize) {
    let cells: Vec<&str> = rows.iter().map(|row| cell(row, column)).filter(|it| is(it)).collect();
    (cells.len(), BTreeSet::from_iter(cells).len())
}

/// Whether a column only repeats one link, as a quiz's question repeats the assignment's.
pub(super) fn repeats_a_link(rows: &[Row], column: usize) -> bool {
    matches!(counts(rows, column, has_link), (2.., 1))
}

fn is_name_heading(text: &str) -> bool {
    text.eq_ignore_ascii_case("name") || text.eq_ignore_ascii_case("full name")
}

fn mentions_name(text: &str) -> bool {
    text.split(|c: char| !c.is_alphabetic()).any(|word| word.eq_ignore_ascii_case("name"))
}

/// Whether a row above the first link is headings. In doubt it is a student, since a row too many
/// harms nobody.
fn is_headings(row: &Row, link: usize, below: &[Row]) -> bool {
    let is_capital = |text: &str| text.starts_with(char::is_uppercase);
    // An address, a number or a full name, over others of its kind, is no heading.
    let kind = |text: &str| {
        let capitals = text.split(' ').filter(|word| is_capital(word)).count();
        [text.contains('@'), text.contains(char::is_numeric), capitals > 1]
    };
    let is_datum = |&(at, text): &(usize, &String)| {
        kind(text).contains(&true) && counts(below, at, |it| kind(it) == kind(text)).0 > 0
    };
    let others = || row.iter().enumerate().filter(|(at, text)| *at != link && !text.is_empty());
    let heading = cell(row, link);
    if row.iter().any(|text| mentions_name(text)) {
        return !heading.is_empty() || row.len() == 1;
    }
    // Headings are written alike, unlike a name and a remark such as "absent".
    heading.starts_with(char::is_alphabetic)
        && others().next().is_some_and(|(_, text)| is_capital(text) == is_capital(heading))
        && !others().any(|it| is_datum(&it))
        && counts(below, link, |it| it == heading).0 == 0
}

fn header_rows(rows: &[Row], link: usize) -> usize {
    let has_address = |row: &Row| links::first(cell(row, link)).is_some();
    let Some(first) = rows.iter().position(has_address) else { return 0 };
    // A quiz's heading is its question, which may hold the assignment's link.
    let named = rows[..=first].iter().position(|row| row.iter().any(|it| is_name_heading(it)));
    let found =
        named.or_else(|| (0..first).find(|&at| is_headings(&rows[at], link, &rows[first..])));
    found.map_or(0, |at| at + 1)
}

impl Sheet {
    pub(super) fn new(rows: Vec<Row>, choice: &ColumnChoice) -> Result<Self> {
        let is_link_chosen = choice.link.is_some();
        let mut sheet = Self { rows, header_rows: 0, names: Vec::new(), link: 0, is_link_chosen };
        let links = |&at: &usize| match counts(&sheet.rows, at, has_link).1 {
            0 => (false, 0),
            different => (!repeats_a_link(&sheet.rows, at), different),
        };
        sheet.link = match &choice.link {
            Some(chosen) => sheet.column(chosen)?,
            None => (0..sheet.width()).rev().max_by_key(links).unwrap_or_default(),
        };
        let above = choice.header_rows.unwrap_or_else(|| header_rows(&sheet.rows, sheet.link));
        sheet.header_rows = above.min(sheet.rows.len());
        sheet.names = match &choice.names[..] {
            [] => sheet.usual_names(),
            chosen => chosen.iter().map(|it| sheet.column(it)).collect::<Result<_>>()?,
        };
        Ok(sheet)
    }

    pub fn width(&self) -> usize {
        self.rows.iter().map(Vec::len).max().unwrap_or_default()
    }

    /// Empty if the sheet has no headings.
    pub(super) fn header(&self) -> &[String] {
        self.rows[..self.header_rows].last().map_or(&[], Vec::as_slice)
    }

    pub(super) fn body(&self) -> &[Row] {
        &self.rows[self.header_rows..]
    }

    /// A column's number, with its heading or else its first cell.
    pub fn title(&self, column: usize) -> String {
        let cells = self.rows[self.header_rows.saturating_sub(1)..].iter();
        let text = cells.map(|row| cell(row, column)).find(|it| !it.is_empty());
        format!("{} ({})", column + 1, quoted(text.unwrap_or_default()))
    }

    pub(super) fn titles(&self, columns: &[usize]) -> String {
        let titles = listed(columns.iter().map(|&at| self.title(at)));
        format!("column{} {titles}", if columns.len() > 1 { "s" } else { "" })
    }

    fn column(&self, chosen: &str) -> Result<usize> {
        let (width, wanted) = (self.width(), chosen.trim().to_lowercase());
        let headed = |row: &Row| row.iter().position(|it| it.to_lowercase() == wanted);
        let numbered = wanted.parse::<usize>().ok().map(|number| number.wrapping_sub(1));
        numbered.or_else(|| self.rows.iter().find_map(headed)).filter(|at| *at < width).ok_or_else(|| {
            Error::new(format!(
                "The list has no column {}. Give a column's heading, or its number from 1 to {width}.",
                quoted(chosen)
            ))
        })
    }

    /// The column headed Name, or else the first with different names, or else with addresses or
    /// numbers. Where it holds single words, the rest of each name may be in the column beside it.
    fn usual_names(&self) -> Vec<usize> {
        let (rows, header) = (self.body(), self.header());
        let kinds: [fn(&str) -> bool; 4] = [
            |it| !it.is_empty() && !it.contains(|c: char| c.is_numeric() || "@:=".contains(c)),
            |it| it.contains(char::is_alphabetic) && !it.contains([':', '=']),
            |it| !it.is_empty() && !it.contains([':', '=']),
            |it| !it.is_empty() && !has_link(it),
        ];
        let mostly = |at, is: fn(&str) -> bool| 2 * counts(rows, at, is).0 > rows.len();
        // A status or a section has only a few values, so it tells nobody apart.
        let holds = |at, is: fn(&str) -> bool| {
            mostly(at, is) && counts(rows, at, is).1 > (rows.len() / 2).min(4)
        };
        let others = || (0..self.width()).filter(|at| *at != self.link);
        let first = others()
            .find(|&at| is_name_heading(cell(header, at)) && mostly(at, kinds[3]))
            .or_else(|| kinds.iter().find_map(|is| others().find(|&at| holds(at, *is))))
            .or_else(|| others().max_by_key(|&at| counts(rows, at, kinds[3]).1));
        let Some(first) = first else { return Vec::new() };
        let says_name = |at| cell(header, at).to_lowercase().contains("name");
        let is_part = |&at: &usize| {
            let has_names = if says_name(at) { mostly(at, kinds[0]) } else { holds(at, kinds[0]) };
            at.abs_diff(first) == 1 && has_names && says_name(at) == says_name(first)
        };
        let is_whole = !mostly(first, kinds[0]) || mostly(first, |it| it.contains(' '));
        let part = others().find(is_part).filter(|_| !is_whole);
        others().filter(|&at| at == first || Some(at) == part).collect()
    }
}
