//! A class list as rows of cells, whatever separates them.

use super::links;

const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b'|'];
/// For a list whose lines are just a name and a link.
const NO_SEPARATOR: u8 = 0x1f;
/// Enough lines to tell the separator by.
const SAMPLE: usize = 200;
/// A quoted cell that is longer than this was never closed.
const LONGEST_ROW: usize = 1 << 16;

pub(super) type ListRow = Vec<String>;

struct Reader {
    quoting: csv::Reader<std::io::Cursor<Vec<u8>>>,
    separator: u8,
}

impl Reader {
    fn new(text: &str, separator: u8) -> Self {
        let mut builder = csv::ReaderBuilder::new();
        builder.has_headers(false).flexible(true).delimiter(separator);
        Self { quoting: builder.from_reader(std::io::Cursor::new(text.into())), separator }
    }

    /// The row that starts at this byte, and its length.
    fn row_at(&mut self, text: &str, start: usize) -> (ListRow, usize) {
        let (mut record, mut position) = (csv::StringRecord::new(), csv::Position::new());
        position.set_byte(start as u64);
        let sought = self.quoting.seek_raw(std::io::SeekFrom::Start(start as u64), position);
        let read = sought.and_then(|()| self.quoting.read_record(&mut record)).unwrap_or(false);
        let raw = text.get(start..self.quoting.position().byte() as usize).unwrap_or_default();
        // A stray quote must not swallow the rows after it.
        let is_closed = raw.len() < LONGEST_ROW && raw.matches('"').count().is_multiple_of(2);
        if read
            && !raw.is_empty()
            && is_closed
            && (!raw.trim_end().contains('\n') || links::count(raw) < 2)
        {
            return (record.iter().map(unquoted).collect(), raw.len());
        }
        let line = text[start..].split('\n').next().unwrap_or_default();
        let cells = line.split(char::from(self.separator));
        (cells.map(|cell| cell.trim().trim_matches('"').to_owned()).collect(), line.len())
    }
}

/// Quotes that follow a space are not the CSV reader's to remove.
fn unquoted(cell: &str) -> String {
    let inner = cell.strip_prefix(" \"").and_then(|rest| rest.trim_end().strip_suffix('"'));
    inner.unwrap_or(cell).trim().to_owned()
}

fn split(text: &str, separator: u8) -> impl Iterator<Item = ListRow> {
    let (mut reader, mut start) = (Reader::new(text, separator), 0);
    let rows = std::iter::from_fn(move || {
        start = text.len() - text[start..].trim_start_matches('\n').len();
        let (row, length) = (start < text.len()).then(|| reader.row_at(text, start))?;
        start += length;
        Some(row)
    });
    rows.filter(|row| row.iter().any(|cell| !cell.is_empty()))
}

/// Whether a link has a cell to itself, but for markup. A comma after words is a name's or a remark's.
fn sets_a_link_apart(row: &ListRow, separator: u8) -> bool {
    let is_apart = |cell: &String| {
        let span = links::span(cell)?;
        let (before, after) = (&cell[..span.start], &cell[span.end..]);
        let ends = separator != b',' || after.is_empty() || row.last() == Some(cell);
        (before.is_empty() && ends || before.starts_with(['<', '=', '['])).then_some(())
    };
    row.len() > 1 && row.iter().find_map(is_apart).is_some()
}

/// The rows that are not blank. `text` has only line feeds.
pub(super) fn rows(text: &str) -> impl Iterator<Item = ListRow> {
    let merit = |separator| {
        let sample: Vec<ListRow> = split(text, separator).take(SAMPLE).collect();
        // Where every link follows a remark, only a header shows that a comma is not a name's own.
        let is_header =
            |row: &ListRow| row.len() > 1 && row.iter().all(|it| links::span(it).is_none());
        let is_regular = sample.iter().all(|row| row.len() > 1)
            && (separator != b',' || sample.first().is_some_and(is_header));
        2 * sample.iter().filter(|row| sets_a_link_apart(row, separator)).count()
            + usize::from(is_regular)
    };
    let best = SEPARATORS.into_iter().rev().map(|it| (merit(it), it)).max_by_key(|it| it.0);
    split(text, best.filter(|it| it.0 > 0).map_or(NO_SEPARATOR, |it| it.1))
}
