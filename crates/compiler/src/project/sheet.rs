//! Splits a text into a table's cells, however a spreadsheet or a person has saved it.
//!
//! The separator that the code names is only the first to be tried, since the same table comes with
//! semicolons or tabs from another computer. Empty rows and a title above the table are passed over.

use super::cells::is_number;
use csv::StringRecord;

/// This stands for any run of spaces and tabs.
pub const BLANKS: u8 = b' ';
const SEPARATORS: [u8; 5] = [b',', b';', b'\t', b'|', BLANKS];
/// The separator is chosen by this many lines.
const SAMPLE: usize = 60;

/// What the code says of the file.
#[derive(Clone, PartialEq)]
pub struct Form {
    pub separator: u8,
    pub skipped_lines: usize,
    /// The row of names, counted among the rows that are not empty. Those above it are skipped.
    pub header: Option<usize>,
    pub comment: Option<char>,
}

pub struct Row {
    pub line: usize,
    pub cells: StringRecord,
}

pub struct Sheet {
    pub separator: u8,
    pub names: Option<StringRecord>,
    pub rows: Vec<Row>,
    pub width: usize,
}

/// Counts the cells up to the last that is not empty.
fn filled(cells: &StringRecord) -> usize {
    cells.len() - cells.iter().rev().take_while(|it| it.is_empty()).count()
}

/// Gives the rows that are not empty. `first` is the number of the text's first line.
fn rows_of(text: &str, separator: u8, first: usize) -> Vec<Row> {
    let mut rows: Vec<Row> = if separator == BLANKS {
        let row =
            |(own, line): (&str, usize)| Row { line, cells: own.split_whitespace().collect() };
        text.lines().zip(first..).map(row).collect()
    } else {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(separator).has_headers(false).flexible(true).trim(csv::Trim::All);
        let records = builder.from_reader(text.as_bytes()).into_records().map_while(Result::ok);
        let row = |cells: StringRecord| {
            // The reader gives the position before any blank lines.
            let (line, byte) = cells.position().map_or((1, 0), |it| (it.line(), it.byte()));
            let blank = text.bytes().skip(byte as usize).take_while(|it| *it == b'\n').count();
            Row { line: first + line as usize - 1 + blank, cells }
        };
        records.map(row).collect()
    };
    rows.retain(|it| filled(&it.cells) > 0);
    rows
}

/// A separator fits if it splits the most rows alike, and then if it gives the most numbers.
fn fit(sample: &str, separator: u8) -> (usize, usize) {
    let rows = rows_of(sample, separator, 1);
    let width = rows.get(rows.len() / 2).map_or(0, |it| it.cells.len());
    let alike = || rows.iter().filter(|it| width > 1 && it.cells.len() == width);
    let numbers = alike().flat_map(|it| &it.cells).filter(|it| is_number(it)).count();
    // Blanks also split words and dates, so they separate only a table of numbers.
    let is_plausible = separator != BLANKS || 4 * numbers >= 3 * width * alike().count();
    if is_plausible { (alike().count(), 100 * numbers / width.max(1)) } else { (0, 0) }
}

fn separator_of(text: &str, given: u8) -> u8 {
    let lines = text.split_inclusive('\n').take(SAMPLE);
    let sample = &text[..lines.map(str::len).sum()];
    let rows = rows_of(sample, given, 1);
    // Where the code's own separator splits every row alike, another could only misread the file.
    let is_even = rows.iter().all(|it| it.cells.len() == rows[0].cells.len() && it.cells.len() > 1);
    let has_other = |other: &u8| sample.lines().take(3).all(|it| it.contains(char::from(*other)));
    if is_even && !(given != b';' && has_other(&b';') || given != b'\t' && has_other(&b'\t')) {
        return given;
    }
    // Of equal fits, the last is taken.
    let all = SEPARATORS.into_iter().rev().chain([given]);
    all.max_by_key(|&it| fit(sample, it)).unwrap_or(given)
}

/// Counts the rows above a table that have one cell of text.
fn titles(rows: &[Row], has_header: bool) -> usize {
    let is_title = |it: &&Row| filled(&it.cells) == 1 && !is_number(&it.cells[0]);
    let count = rows.iter().take_while(is_title).count();
    match rows.get(count) {
        None => 0,
        // In a single column, the last such row is its name.
        Some(next) if filled(&next.cells) == 1 => count.saturating_sub(1) * usize::from(has_header),
        Some(next) if has_header && next.cells.iter().any(is_number) => 0,
        Some(_) => count,
    }
}

impl Sheet {
    pub fn read(text: &str, form: &Form) -> Result<Self, String> {
        let skipped: usize =
            text.split_inclusive('\n').take(form.skipped_lines).map(str::len).sum();
        let mut text = std::borrow::Cow::from(&text[skipped..]);
        if let Some(mark) = form.comment.filter(|&it| text.contains(it)) {
            let lines = text.lines().map(|it| it.split(mark).next().unwrap_or_default());
            text = lines.collect::<Vec<_>>().join("\n").into();
        }
        let separator = separator_of(&text, form.separator);
        let mut rows = rows_of(&text, separator, form.skipped_lines + 1);
        let above = match form.header {
            Some(row @ 1..) => row,
            header => titles(&rows, header.is_some()),
        };
        let mut top = rows.drain(..rows.len().min(above + usize::from(form.header.is_some())));
        let names = top.next_back().filter(|_| form.header.is_some()).map(|it| it.cells);
        drop(top);
        let Some(first) = rows.first() else {
            return Err(
                if names.is_some() { "has no rows below its names" } else { "is empty" }.into()
            );
        };
        let width = names.as_ref().unwrap_or(&first.cells).len();
        if let Some(long) = rows.iter().find(|it| filled(&it.cells) > width) {
            return Err(format!(
                "has {} cells in line {}, but only {width} in its first row. If its numbers have \
                 decimal commas, save it with semicolons between the cells",
                filled(&long.cells),
                long.line
            ));
        }
        Ok(Self { separator, names, rows, width })
    }

    /// Gives the text with `instead` in the cells of all columns but the `kept`. Empty cells stay so.
    pub fn with_only(&self, text: &str, kept: &[usize], instead: &str) -> String {
        let head = text.split_inclusive('\n').take(self.rows[0].line - 1);
        let mut builder = csv::WriterBuilder::new();
        builder.delimiter(self.separator).flexible(true);
        let mut writer = builder.from_writer(head.collect::<String>().into_bytes());
        for row in &self.rows {
            let cells = row.cells.iter().enumerate().map(|(column, cell)| {
                if kept.contains(&column) || super::cells::is_missing(cell) {
                    cell
                } else {
                    instead
                }
            });
            writer.write_record(cells).expect("writing to memory cannot fail");
        }
        String::from_utf8_lossy(&writer.into_inner().unwrap_or_default()).trim_end().to_owned()
    }
}
