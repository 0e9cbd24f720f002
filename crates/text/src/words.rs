//! Numbers, lists and tables as text.

use serde::Serialize;
use std::fmt;

/// Rounded to a whole number, with commas between its thousands.
pub fn grouped(count: f64) -> String {
    let mut text = format!("{count:.0}");
    for place in (1..text.len()).rev().skip(2).step_by(3) {
        text.insert(place, ',');
    }
    text
}

/// Each item once, in the order in which it first comes.
pub fn distinct<T: PartialEq>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut found = Vec::new();
    for item in items {
        if !found.contains(&item) {
            found.push(item);
        }
    }
    found
}

/// With semicolons if the items have commas of their own.
fn joined_by(word: &str, mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    let between = if items.iter().any(|item| item.contains(", ")) { "; " } else { ", " };
    if items.is_empty() { last } else { format!("{} {word} {last}", items.join(between)) }
}

/// "a, b and c".
pub fn listed(items: impl Iterator<Item = String>) -> String {
    joined_by("and", items.collect())
}

/// "a, b and 3 more", naming at most this many.
pub fn listed_up_to(most: usize, items: &[impl ToString]) -> String {
    let more = (items.len() > most).then(|| format!("{} more", items.len() - most));
    listed(items.iter().take(most).map(ToString::to_string).chain(more))
}

/// "a, b or c", each once.
pub fn either(items: impl Iterator<Item = String>) -> String {
    joined_by("or", distinct(items))
}

/// A user's text with nothing in it that Markdown would act on.
pub fn plain_markdown(text: &str) -> String {
    let escape = |c: char| "\\`*_[]<>|&#!~$".contains(c).then_some('\\').into_iter().chain([c]);
    text.chars().flat_map(escape).collect()
}

/// One word for a POSIX shell.
pub fn shell_word(text: &str) -> String {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-./".contains(c);
    if !text.is_empty() && text.chars().all(is_plain) {
        text.to_owned()
    } else {
        format!("'{}'", text.replace('\'', r"'\''"))
    }
}

/// A spreadsheet would run text that starts like a formula, so that gets an apostrophe first.
fn csv_cell(text: &str) -> String {
    let disarmed = |part: &str| {
        let is_formula =
            part.trim_start_matches([' ', '"']).starts_with(['=', '+', '-', '@', '\t', '\r'])
                && !part.parse().is_ok_and(f64::is_finite);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    // Where semicolons separate, a spreadsheet starts a cell after each, whatever the quotes.
    text.split(';').map(disarmed).collect::<Vec<_>>().join(";")
}

pub fn csv(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    // Naming the semicolon has it quoted, for spreadsheets that take both separators.
    let mut writer =
        csv::WriterBuilder::new().flexible(true).comment(Some(b';')).from_writer(Vec::new());
    for row in rows {
        writer
            .write_record(row.iter().map(|cell| csv_cell(cell)))
            .expect("writing to memory cannot fail");
    }
    String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).into_owned()
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(untagged)]
pub enum TableCell {
    Plain(String),
    /// A figure and what follows it in brackets, such as its interval, which the page sets smaller.
    WithAside(String, String),
}

impl<T: Into<String>> From<T> for TableCell {
    fn from(text: T) -> Self {
        Self::Plain(text.into())
    }
}

impl fmt::Display for TableCell {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(text) => formatter.write_str(text),
            Self::WithAside(figure, aside) => write!(formatter, "{figure} ({aside})"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Table {
    pub header: Vec<String>,
    pub rows: Vec<Vec<TableCell>>,
}

impl Table {
    pub fn new(
        header: impl IntoIterator<Item = impl Into<String>>,
        rows: impl Iterator<Item = Vec<impl Into<TableCell>>>,
    ) -> Self {
        let rows = rows.map(|row| row.into_iter().map(Into::into).collect()).collect();
        Self { header: header.into_iter().map(Into::into).collect(), rows }
    }

    /// The header and the rows, as text.
    pub fn lines(&self) -> Vec<Vec<String>> {
        let rows = self.rows.iter().map(|row| row.iter().map(TableCell::to_string).collect());
        [self.header.clone()].into_iter().chain(rows).collect()
    }

    /// With its first column as the header, under this `corner`.
    pub fn transposed(&self, corner: &str) -> Self {
        let lines = self.lines();
        let column = |at: usize| lines.iter().map(|row| row[at].clone()).collect::<Vec<_>>();
        let header = [corner.to_owned()].into_iter().chain(column(0).into_iter().skip(1));
        Self::new(header, (1..self.header.len()).map(column))
    }

    pub fn csv(&self) -> String {
        csv(self.lines())
    }

    pub fn markdown(&self) -> String {
        let line = |row: &Vec<String>| {
            let cells = row.iter().map(|cell| format!("| {} ", plain_markdown(cell)));
            cells.collect::<String>() + "|\n"
        };
        let mut lines: Vec<String> = self.lines().iter().map(line).collect();
        lines.insert(1, "|---".repeat(self.header.len()) + "|\n");
        lines.concat()
    }

    /// In columns, for a terminal.
    pub fn aligned(&self) -> String {
        let lines = self.lines();
        let width = |column: usize| lines.iter().map(|row| row[column].chars().count()).max();
        let widths: Vec<usize> = (0..self.header.len()).filter_map(width).collect();
        let line = |row: &Vec<String>| {
            let cells = row.iter().zip(&widths).map(|(cell, width)| format!("{cell:width$}  "));
            cells.collect::<String>().trim_end().to_owned() + "\n"
        };
        lines.iter().map(line).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn thousands_are_grouped() {
        let numbers = [0.0, 999.4, 1000.0, 25_000.0, 123_456.0, 2.5e6].map(grouped);
        assert_eq!(numbers, ["0", "999", "1,000", "25,000", "123,456", "2,500,000"]);
    }

    #[test]
    fn a_users_text_stays_text() {
        let cells = ["=1+1", "-3.5", " @x", "a,\"b\"", "<i>|*"].map(str::to_owned).to_vec();
        let table = Table::new(["a"; 5], [cells].into_iter());
        assert_eq!(table.csv(), "a,a,a,a,a\n'=1+1,-3.5,' @x,\"a,\"\"b\"\"\",<i>|*\n");
        assert_eq!(["-inf", "a;=1"].map(csv_cell), ["'-inf", "a;'=1"]);
        assert!(table.markdown().ends_with("| \\<i\\>\\|\\* |\n"));
        assert_eq!(["a/b-1", "it's &", ""].map(shell_word), ["a/b-1", r"'it'\''s &'", "''"]);
    }
}
