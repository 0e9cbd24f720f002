//! Splits a text into a table's cells, however a spreadsheet or a person has saved it.
//!
//! The separator that the code names is only the first to be tried, since the same table comes with
//! semicolons or tabs from another computer. Empty rows and a title above the table are passed over.

use super::cells::{is_missing, is_number};
use crate::trim::LEFT_OUT;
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
    /// The row of names, counted among the lines that are not blank. Those above it are skipped.
    pub header: Option<usize>,
    pub comment: Option<char>,
    pub decimal: Option<char>,
}

/// Its cells are so many of the sheet's, from the `first` on.
#[derive(Clone, Copy)]
pub struct Row {
    pub line: u32,
    first: u32,
    count: u32,
}

#[derive(Default)]
pub struct Sheet {
    pub separator: u8,
    /// All rows share one record, which takes a tenth of the memory that a record for each would.
    cells: StringRecord,
    pub names: Option<Row>,
    pub rows: Vec<Row>,
    pub width: usize,
    /// The line of the first row amid the table that has only separators.
    pub empty_row: Option<u32>,
}

/// A link's table must be split as the whole one was, so a cell that it left out counts too.
fn is_value(cell: &str) -> bool {
    cell == LEFT_OUT || is_number(cell)
}

fn separator_of(text: &str, given: u8) -> u8 {
    let lines = text.split_inclusive('\n').take(SAMPLE);
    let sample = &text[..lines.map(str::len).sum()];
    let rows = Sheet::split(sample, given, 1).rows;
    // Where the code's own separator splits every row alike, another could only misread the file.
    let is_even = rows.iter().all(|it| it.count == rows[0].count && it.count > 1);
    let has = |other: u8| {
        other != given && sample.lines().take(3).all(|it| it.contains(char::from(other)))
    };
    if is_even && !has(b';') && !has(b'\t') {
        return given;
    }
    // Of equal fits, the last is taken.
    let all = SEPARATORS.into_iter().rev().chain([given]);
    all.max_by_key(|&it| Sheet::split(sample, it, 1).fit()).unwrap_or(given)
}

impl Sheet {
    /// Takes every line that is not blank. `first` is the number of the text's first line.
    fn split(text: &str, separator: u8, first: usize) -> Self {
        let mut sheet = Self { separator, ..Self::default() };
        let mut add = |line: usize, cells: &mut dyn Iterator<Item = &str>| {
            let start = sheet.cells.len();
            cells.for_each(|it| sheet.cells.push_field(it.trim()));
            let [line, first, count] = [line, start, sheet.cells.len() - start].map(|it| it as u32);
            sheet.rows.extend((count > 0).then_some(Row { line, first, count }));
        };
        if separator == BLANKS {
            text.lines()
                .zip(first..)
                .for_each(|(own, line)| add(line, &mut own.split_whitespace()));
            return sheet;
        }
        let (mut builder, mut record) = (csv::ReaderBuilder::new(), StringRecord::new());
        let mut reader = builder
            .delimiter(separator)
            .has_headers(false)
            .flexible(true)
            .from_reader(text.as_bytes());
        while reader.read_record(&mut record).unwrap_or(false) {
            // The reader gives the position before any blank lines.
            let (line, byte) = record.position().map_or((1, 0), |it| (it.line(), it.byte()));
            let blank =
                text.as_bytes()[byte as usize..].iter().take_while(|it| **it == b'\n').count();
            if record.len() > 1 || record[0].is_empty() || !record[0].trim().is_empty() {
                add(first + line as usize - 1 + blank, &mut record.iter());
            }
        }
        sheet
    }

    /// A row that ends early has empty cells after that.
    pub fn cell(&self, row: Row, column: usize) -> &str {
        if column < row.count as usize { &self.cells[row.first as usize + column] } else { "" }
    }

    pub fn cells(&self, row: Row) -> impl DoubleEndedIterator<Item = &str> {
        (0..row.count as usize).map(move |column| self.cell(row, column))
    }

    /// Whether the first row has more cells than there are names, if only empty ones.
    pub fn is_overhanging(&self) -> bool {
        self.rows.first().is_some_and(|it| it.count as usize > self.width)
    }

    /// Counts the cells up to the last that is not empty.
    fn filled(&self, row: Row) -> usize {
        row.count as usize - self.cells(row).rev().take_while(|it| it.is_empty()).count()
    }

    /// A separator fits if it splits the most rows alike, and then if it gives the most numbers.
    fn fit(&self) -> (usize, usize) {
        let width = self.rows.get(self.rows.len() / 2).map_or(0, |it| it.count as usize);
        let alike = || self.rows.iter().filter(|it| width > 1 && it.count as usize == width);
        let numbers = alike().flat_map(|&it| self.cells(it)).filter(|it| is_value(it)).count();
        // Blanks also split words and dates, so they separate only a table of numbers.
        let is_plausible = self.separator != BLANKS
            || 4 * numbers >= 3 * width * alike().count().saturating_sub(1) && numbers > 0;
        if is_plausible { (alike().count(), 100 * numbers / width.max(1)) } else { (0, 0) }
    }

    /// Counts the rows above the table that have one cell of text.
    fn titles(&self, has_header: bool) -> usize {
        let is_text = |row: Row| !is_value(self.cell(row, 0)) && !is_missing(self.cell(row, 0));
        let count = self.rows.iter().take_while(|&&it| self.filled(it) == 1 && is_text(it)).count();
        match self.rows.get(count).copied() {
            None => 0,
            // In a single column, the last such row is its name.
            Some(next) if next.count == 1 => count.saturating_sub(1) * usize::from(has_header),
            Some(next) if has_header && self.cells(next).any(is_value) => 0,
            // Where each row begins with a date or a name, such a row only lacks its numbers.
            Some(next)
                if !has_header
                    && !is_number(self.cell(next, 0))
                    && self.cells(next).any(is_value) =>
            {
                0
            }
            Some(_) => count,
        }
    }

    /// An error follows the file's name in a sentence.
    pub fn read(text: &str, form: &Form) -> Result<Self, String> {
        let skipped: usize =
            text.split_inclusive('\n').take(form.skipped_lines).map(str::len).sum();
        let mut text = std::borrow::Cow::from(&text[skipped..]);
        if let Some(mark) = form.comment.filter(|&it| text.contains(it)) {
            let lines = text.lines().map(|it| it.split(mark).next().unwrap_or_default());
            text = lines.collect::<Vec<_>>().join("\n").into();
        }
        let mut sheet =
            Self::split(&text, separator_of(&text, form.separator), form.skipped_lines + 1);
        let rows = sheet.rows.iter().copied().skip(form.header.unwrap_or(0));
        let (rows, empty): (Vec<Row>, Vec<Row>) = rows.partition(|&it| sheet.filled(it) > 0);
        sheet.rows = rows;
        let titles =
            if let Some(1..) = form.header { 0 } else { sheet.titles(form.header.is_some()) };
        sheet.names = sheet.rows.get(titles).copied().filter(|_| form.header.is_some());
        sheet.rows.drain(..titles + usize::from(sheet.names.is_some()));
        let (Some(&first), Some(last)) = (sheet.rows.first(), sheet.rows.last()) else {
            return Err(if sheet.names.is_some() {
                "has no rows below its names"
            } else {
                "is empty"
            }
            .into());
        };
        let top = sheet.names.unwrap_or(first);
        sheet.empty_row =
            empty.iter().map(|it| it.line).find(|it| (top.line..last.line).contains(it));
        sheet.width = top.count as usize;
        match sheet.rows.iter().find(|&&it| sheet.filled(it) > sheet.width) {
            Some(&long) => Err(format!(
                "has {} cells in line {}, but only {} in its first row. If its numbers have \
                 decimal commas, save it with semicolons between the cells",
                sheet.filled(long),
                long.line,
                sheet.width
            )),
            None => Ok(sheet),
        }
    }
}
