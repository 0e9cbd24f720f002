//! Who handed in what, from a list as it was pasted or exported.

use super::cells::{ListRow, rows};
use super::columns::{Columns, cell, has_link};
use super::entry::Entry;
use super::lines::{self, ListLine};
use super::links;
use crate::error::{Error, Result, quoted};
use crate::settings::pairs::without_entities;
use crate::words::Table;

const LARGEST_LIST: usize = 8 << 20;
const MOST_STUDENTS: usize = 2000;
/// A student may take several lines.
const MOST_ROWS: usize = 4 * MOST_STUDENTS;
const LONGEST_NAME: usize = 120;
/// Between the sheets of a workbook, each of which has its own columns.
const SHEET_BREAK: char = '\x0c';

#[derive(Default)]
pub(crate) struct Roster {
    pub(super) entries: Vec<Entry>,
    /// What may have been misread, and what to do then.
    pub cautions: Vec<String>,
}

/// On one line, and with nothing that a terminal would act on.
fn tidy(name: &str) -> String {
    let words = name.split(|c: char| c.is_whitespace() || c.is_control());
    let name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    name.chars().take(LONGEST_NAME).collect()
}

impl Columns {
    fn name_in(&self, row: &ListRow, link: usize) -> String {
        let joined = |columns: &[usize]| {
            tidy(&columns.iter().map(|&at| cell(row, at)).collect::<Vec<_>>().join(" "))
        };
        // A comma in a name, without quotes, moves the link along.
        if link != self.link && row.len() != self.header.len() {
            return tidy(&row[..link].join(" "));
        }
        Some(joined(&self.names))
            .filter(|it| !it.is_empty())
            .unwrap_or_else(|| joined(&self.spare_names))
    }

    fn line(&self, row: &ListRow) -> ListLine {
        let is_theirs = |at: &usize| has_link(cell(row, *at)) && !self.ignored.contains(at);
        let theirs: Vec<usize> = (0..row.len()).filter(is_theirs).collect();
        let place =
            Some(self.link).filter(is_theirs).or(theirs.first().copied()).unwrap_or(self.link);
        let filled: Vec<usize> = (0..row.len()).filter(|&at| !row[at].is_empty()).collect();
        let alone_in = if let [only] = filled[..] { Some(only) } else { None };
        let text = cell(row, alone_in.filter(|_| self.names.is_empty()).unwrap_or(place));
        let (mut name, mut name_follows_link) = (self.name_in(row, place), false);
        if has_link(&name) || name.is_empty() && (self.names.is_empty() || row.len() == 1) {
            let span = links::span(text).or_else(|| Some(text.find("http")?..text.len()));
            let beside = span.map_or([text, ""], |span| [&text[..span.start], &text[span.end..]]);
            let [before, after] = beside.map(|part| {
                tidy(part.trim_matches(|c| " \t,;:|–—<>()\"".contains(c)).trim_end_matches(" -"))
            });
            name_follows_link = before.is_empty();
            name =
                if name_follows_link { after.trim_start_matches("- ").to_owned() } else { before };
        }
        if name.is_empty() && self.names.is_empty() && self.header.is_empty() {
            let others = filled.iter().map(|&at| cell(row, at)).filter(|it| !has_link(it));
            name = tidy(&others.collect::<Vec<_>>().join(" "));
        }
        let all: Vec<&str> = theirs.iter().map(|&at| cell(row, at)).collect();
        let link = links::only_link(&all.join(", "))
            .filter(Result::is_err)
            .or_else(|| links::only_link(text));
        ListLine { entry: Entry { name, link }, alone_in, name_follows_link }
    }
}

/// The line above or below a Markdown code block, which comes along when a list is copied from a chat.
fn is_fence(line: &str) -> bool {
    let language = ["```", "~~~"].iter().find_map(|fence| line.trim().strip_prefix(fence));
    language
        .is_some_and(|word| word.trim_start_matches(['`', '~']).chars().all(char::is_alphanumeric))
}

fn too_many() -> Error {
    Error::new(format!("The list has over {MOST_STUDENTS} students. Check it in parts."))
}

impl Roster {
    pub(crate) fn read(text: &str) -> Result<Self> {
        if text.len() > LARGEST_LIST {
            return Err(Error::new(format!("The list is over {} MiB.", LARGEST_LIST >> 20)));
        }
        let text = without_entities(
            &text.replace('\u{feff}', "").replace("\r\n", "\n").replace('\r', "\n"),
        );
        let text: String = text.split_inclusive('\n').filter(|line| !is_fence(line)).collect();
        let (mut roster, mut sheets) = (Self::default(), 0);
        for sheet in text.split(SHEET_BREAK).filter(|sheet| has_link(sheet)) {
            sheets += usize::from(roster.add(&links::mended(sheet))?);
        }
        if sheets == 0 {
            return Err(Error::new(
                "The list has no evotab link. Each row needs a name and a link.",
            ));
        }
        if sheets > 1 {
            roster
                .cautions
                .push(format!("{sheets} sheets have links, and all are marked, in order."));
        }
        roster.doubt_names();
        Ok(roster)
    }

    /// Says whether the sheet had any link.
    fn add(&mut self, sheet: &str) -> Result<bool> {
        let mut rows: Vec<ListRow> = rows(sheet).take(MOST_ROWS + 1).collect();
        if rows.len() > MOST_ROWS {
            return Err(too_many());
        }
        let Some(mut columns) = Columns::find(&mut rows).transpose()? else { return Ok(false) };
        self.cautions.append(&mut columns.cautions);
        let lines = rows.iter().map(|row| columns.line(row));
        if columns.header.len() > 1 && !columns.names.is_empty() {
            self.entries.extend(lines.map(|line| line.entry));
        } else {
            lines::check_paragraphs(sheet)?;
            self.entries.extend(lines::paired(lines.collect(), &mut self.cautions)?);
        }
        if self.entries.len() > MOST_STUDENTS { Err(too_many()) } else { Ok(true) }
    }

    fn doubt_names(&mut self) {
        if let Some(at) = self.entries.iter().position(|entry| entry.name.is_empty()) {
            let count = self.entries.iter().filter(|entry| entry.name.is_empty()).count();
            let more =
                if count > 1 { format!(", nor have {} more", count - 1) } else { String::new() };
            self.cautions.push(format!("Row {} has no name{more}.", at + 1));
        }
        // A spreadsheet writes a question mark for a letter that its code page lacks.
        if let Some(entry) =
            self.entries.iter().find(|entry| entry.name.contains(['?', '\u{fffd}']))
        {
            self.cautions.push(format!(
                "{} has lost letters. Save the list as \"CSV UTF-8\", or give the .xlsx.",
                quoted(&entry.name)
            ));
        }
    }

    /// Each name against the end of its link, to be looked over before anything is marked.
    pub(crate) fn preview(&self) -> Table {
        const SHOWN: usize = 28;
        let line = |(row, Entry { name, link }): (usize, &Entry)| {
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
