//! Who handed in what. Each row of a class list is one student, whose name and link both come from
//! that row alone.

use super::cells::{self, Row};
use super::columns::{ColumnChoice, Sheet, cell, repeats_a_link};
use super::links::{self, has_link};
use evotab_text::error::{Error, Result, quoted};
use evotab_text::words::{Table, listed};

const LARGEST_LIST: usize = 8 << 20;
const MOST_STUDENTS: usize = 2000;
/// Titles and headings take rows too.
const MOST_ROWS: usize = MOST_STUDENTS + 100;
const LONGEST_NAME: usize = 120;
/// Between the sheets of a workbook, each of which has its own columns.
const SHEET_BREAK: char = '\x0c';

pub(super) struct Entry {
    pub name: String,
    /// The whole cell that the link was looked for in.
    pub answer: String,
    /// None if nothing was handed in.
    pub link: Option<Result<String>>,
}

pub struct Roster {
    pub(super) entries: Vec<Entry>,
    /// What the teacher should put right, though the list can be marked.
    pub cautions: Vec<String>,
}

/// On one line, and with nothing that a terminal would act on.
fn tidy(name: &str) -> String {
    let words = name.split(|c: char| c.is_whitespace() || c.is_control());
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    name.chars().take(LONGEST_NAME).collect()
}

fn joined(row: &Row, columns: impl Iterator<Item = usize>) -> String {
    columns.map(|at| cell(row, at)).collect::<Vec<_>>().join(" ")
}

fn too_many() -> Error {
    Error::new(format!("The list has over {MOST_STUDENTS} students. Check it in parts."))
}

impl Entry {
    fn new(name: &str, answer: &str) -> Self {
        Self { name: tidy(name), answer: answer.to_owned(), link: links::only_link(answer) }
    }
}

impl Sheet {
    /// The sheets of a list that have links. Pasted text is one sheet.
    pub fn all(text: &str, choice: &ColumnChoice) -> Result<Vec<Self>> {
        if text.len() > LARGEST_LIST {
            return Err(Error::new(format!("The list is over {} MiB.", LARGEST_LIST >> 20)));
        }
        let text = text.replace('\u{feff}', "").replace("\r\n", "\n").replace('\r', "\n");
        let (mut sheets, mut left) = (Vec::new(), MOST_ROWS);
        // The semicolon of an escaped ampersand separates no cells.
        for text in text.replace("&amp;", "&").split(SHEET_BREAK).filter(|it| has_link(it)) {
            let rows = cells::rows(text, left + 1)?;
            left = left.checked_sub(rows.len()).ok_or_else(too_many)?;
            sheets.push(Self::new(rows, choice)?);
        }
        if sheets.is_empty() {
            return Err(Error::new(
                "The list has no evotab link. Each row needs a student's name and link.",
            ));
        }
        Ok(sheets)
    }

    /// Which columns are read, and which rows are not students.
    pub fn summary(&self) -> String {
        let above = self.rows[..self.header_rows].iter().map(|row| quoted(&tidy(&row.join(" "))));
        let above = match listed(above) {
            rows if rows.is_empty() => "Every row is a student.".to_owned(),
            rows => format!("The students start below {rows}."),
        };
        let (names, link) = (self.titles(&self.names), self.titles(&[self.link]));
        format!("Names are from {names}, and links from {link}. {above}")
    }

    fn entries(&self) -> Result<Vec<Entry>> {
        if self.names.contains(&self.link) {
            return Err(Error::new("Choose different columns for the name and the link."));
        }
        let (rows, header) = (self.body(), self.header());
        let model = rows.iter().find(|row| has_link(cell(row, self.link))).ok_or_else(|| {
            Error::new(format!(
                "No student has a link in {}. Choose another column, or fewer rows of headings.",
                self.titles(&[self.link])
            ))
        })?;
        let width = header.len().max(model.len());
        let is_own = |at: &usize| *at == self.link || !repeats_a_link(rows, *at);
        let own: Vec<usize> = (0..self.width()).filter(is_own).collect();
        let entry = |row: &Row| {
            let answer = cell(row, self.link);
            let others = || own.iter().copied().filter(|at| *at != self.link);
            let stray = others().find(|&at| !self.is_link_chosen && has_link(cell(row, at)));
            // A separator too many or too few moves a link out of its column.
            let is_shifted =
                row.len() != width && row.get(self.link).is_none_or(|it| !it.is_empty());
            match stray {
                Some(_) if is_shifted && !has_link(answer) => {
                    let line = cells::split_at_link(&joined(row, own.iter().copied()));
                    Ok(Entry::new(cell(&line, 0), cell(&line, 1)))
                }
                Some(other) => Err(Error::new(format!(
                    "There are links in {}. Keep one student on each row, and choose the column of \
                     links to mark (--link-column on the command line).",
                    self.titles(&[self.link.min(other), self.link.max(other)])
                ))),
                None => Ok(match tidy(&joined(row, self.names.iter().copied())) {
                    // Whatever else the row holds is the best clue to whose it is.
                    name if name.is_empty() => Entry::new(&joined(row, others()), answer),
                    name => Entry::new(&name, answer),
                }),
            }
        };
        rows.iter().filter(|row| *row != header).map(entry).collect()
    }
}

/// Refuses a link that stands apart from the names, since it could be anyone's.
fn check_names(entries: &[Entry]) -> Result<()> {
    let is_named = |entry: &Entry| !entry.name.is_empty();
    let Some(at) = entries.iter().position(|it| it.link.is_some() && !is_named(it)) else {
        return Ok(());
    };
    let near = |side, entry: &Entry| format!("{side} {}", quoted(&entry.name));
    let place = entries[..at].iter().rfind(|it| is_named(it)).map(|it| near("below", it));
    let place =
        place.or_else(|| entries.iter().find(|it| is_named(it)).map(|it| near("above", it)));
    let Some(place) = place else { return Ok(()) };
    Err(Error::new(format!(
        "The link {place} has no name on its row. Put each student on one row, with the name and \
         the whole link."
    )))
}

impl Roster {
    pub fn read(text: &str, choice: &ColumnChoice) -> Result<Self> {
        Self::of(&Sheet::all(text, choice)?)
    }

    pub fn of(sheets: &[Sheet]) -> Result<Self> {
        let (mut entries, mut cautions) = (Vec::new(), Vec::new());
        for sheet in sheets {
            entries.extend(sheet.entries()?);
        }
        if entries.len() > MOST_STUDENTS {
            return Err(too_many());
        }
        check_names(&entries)?;
        if let count @ 2.. = sheets.len() {
            cautions.push(format!("{count} sheets have links, and all are marked, in order."));
        }
        // A spreadsheet writes a question mark for a letter that its code page lacks.
        if let Some(entry) = entries.iter().find(|it| it.name.contains(['?', '\u{fffd}'])) {
            cautions.push(format!(
                "{} has lost letters. Save the list as \"CSV UTF-8\", or give the .xlsx.",
                quoted(&entry.name)
            ));
        }
        Ok(Self { entries, cautions })
    }

    /// Each name against the end of its link, to be looked over before anything is marked.
    pub fn preview(&self) -> Table {
        const SHOWN: usize = 28;
        let line = |(row, Entry { name, link, .. }): (usize, &Entry)| {
            let link = match link {
                None => "no link".to_owned(),
                Some(Err(why)) => why.to_string(),
                Some(Ok(link)) => {
                    let end: String =
                        link.chars().skip(link.chars().count().saturating_sub(SHOWN)).collect();
                    format!("…{}", tidy(&end))
                }
            };
            vec![row.to_string(), name.clone(), link]
        };
        Table::new(["Row", "Name", "Link"], (1..).zip(&self.entries).map(line))
    }
}
