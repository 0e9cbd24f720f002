//! Which row of a class list is its header, and which columns hold its names and its links.

use super::cells::ListRow;
use super::links;
use crate::error::{Error, Result, quoted};
use crate::words::listed;
use std::collections::BTreeSet;

const MOST_COLUMNS: usize = 500;

#[rustfmt::skip]
const NAME_WORDS: &[&str] = &[
    "name", "names", "student", "students", "pupil", "surname", "forename", "firstname", "lastname",
    "fullname", "nom", "prénom", "élève", "vorname", "nachname", "nombre", "apellido", "apellidos",
    "nome", "cognome", "naam", "voornaam", "achternaam", "имя", "фамилия", "姓名", "氏名",
];
/// Beside these, a word for a name means something else.
#[rustfmt::skip]
const OTHER_WORDS: &[&str] = &[
    "id", "number", "no", "email", "mail", "user", "login", "file", "assignment", "course", "group",
    "section", "link", "comment", "comments",
];
/// Beside these, it is someone else's name.
#[rustfmt::skip]
const OTHERS: &[&str] = &[
    "partner", "partners", "teammate", "team", "teacher", "tutor", "instructor", "grader", "marker",
    "parent", "school", "class", "project", "task", "quiz", "policy", "run", "points", "feedback",
];
#[rustfmt::skip]
const LINK_HEADINGS: &[&str] = &[
    "link", "links", "url", "run", "submission", "answer", "response", "online text", "abgabe",
    "lien", "enlace", "ссылка", "链接", "リンク",
];

pub(super) struct Columns {
    pub link: usize,
    pub names: Vec<usize>,
    /// For a row whose `names` are blank, as Microsoft Forms leaves its own column.
    pub spare_names: Vec<usize>,
    /// Those whose links are not what was handed in, such as the assignment's in every row.
    pub ignored: Vec<usize>,
    /// Empty if there is none.
    pub header: ListRow,
    pub cautions: Vec<String>,
}

pub(super) fn cell(row: &ListRow, column: usize) -> &str {
    row.get(column).map_or("", String::as_str)
}

pub(super) fn has_link(cell: &str) -> bool {
    links::span(cell).is_some()
}

fn words(cell: &str) -> Vec<String> {
    let words = cell.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.map(str::to_lowercase).collect()
}

fn heads_names(cell: &str) -> bool {
    let words = words(cell);
    let has = |any: &[&str]| words.iter().any(|word| any.contains(&word.as_str()));
    let is_part = matches!(&words[..], [only] if only == "first" || only == "last");
    let means_more = has(OTHER_WORDS) && words[0] != "name";
    (is_part || has(NAME_WORDS)) && !means_more && !has(OTHERS) && !cell.contains(char::is_numeric)
}

/// Such as `Name2`, which a form makes of a second question of that name.
fn heads_names_again(cell: &str) -> bool {
    let stem = cell.trim_end_matches(|c: char| c.is_numeric() || " _.".contains(c));
    stem != cell && is_surely_a_heading(stem)
}

fn heads_links(cell: &str) -> bool {
    LINK_HEADINGS.contains(&words(cell).join(" ").as_str())
}

/// Nobody is called this, as someone might be "Student A".
fn is_surely_a_heading(cell: &str) -> bool {
    let is_known =
        |word: &String| NAME_WORDS.iter().chain(&["first", "last", "full"]).any(|it| it == word);
    heads_names(cell) && words(cell).iter().all(is_known)
}

fn looks_like_a_name(cell: &str) -> bool {
    let count = |is: fn(char) -> bool| cell.chars().filter(|c| is(*c)).count();
    count(char::is_alphabetic) > count(char::is_numeric) && !cell.contains(['@', ':'])
}

fn count(rows: &[ListRow], column: usize, is: impl Fn(&str) -> bool) -> usize {
    rows.iter().filter(|row| is(cell(row, column))).count()
}

fn different(rows: &[ListRow], column: usize, is: impl Fn(&str) -> bool) -> usize {
    let cells = rows.iter().map(|row| cell(row, column)).filter(|cell| is(cell));
    cells.collect::<BTreeSet<_>>().len()
}

/// `rows` are those from the first link on.
fn is_header(row: &ListRow, link: usize, rows: &[ListRow]) -> bool {
    let heading = words(cell(row, link)).join(" ");
    let both =
        heading.split_once(' ').is_some_and(|(a, b)| heads_names(a) && LINK_HEADINGS.contains(&b));
    // In any language, a heading over times, numbers or addresses is not one itself.
    let is_datum = |cell: &str| cell.contains(|c: char| c.is_numeric() || c == '@');
    let stands_out = |at, text: &str| {
        !text.is_empty()
            && !row.iter().any(|it| is_datum(it))
            && count(rows, at, is_datum) == rows.len()
    };
    let mut others = row.iter().enumerate().take(MOST_COLUMNS).filter(|(at, _)| *at != link);
    let is_known = both || heads_links(&heading);
    !heading.is_empty()
        && (is_known || others.any(|(at, text)| heads_names(text) || stands_out(at, text)))
}

/// The first column of names, and the next if it has names too. Or else whatever tells people apart.
fn guessed_names(rows: &[ListRow], link: usize, width: usize) -> Vec<usize> {
    let mostly =
        |column, is: fn(&str) -> bool| column != link && 2 * count(rows, column, is) > rows.len();
    // A status or a section has only a few values.
    let varies =
        |column| different(rows, column, looks_like_a_name) >= rows.len().div_ceil(2).min(4);
    let has_names = |&column: &usize| mostly(column, looks_like_a_name) && varies(column);
    if let Some(first) = (0..width).find(has_names) {
        return [first].into_iter().chain(Some(first + 1).filter(has_names)).collect();
    }
    let kinds: [fn(&str) -> bool; 3] =
        [|it| it.contains('@'), |it| !it.is_empty() && !it.contains(':'), |it| !it.is_empty()];
    kinds
        .into_iter()
        .find_map(|is| (0..width).find(|&column| mostly(column, is)))
        .into_iter()
        .collect()
}

fn title(header: &ListRow, column: usize) -> String {
    match cell(header, column) {
        "" => format!("column {}", column + 1),
        heading => format!("the column {}", quoted(heading)),
    }
}

impl Columns {
    /// Takes the header, and all above it, out of the rows. None if no row has a link.
    pub(super) fn find(rows: &mut Vec<ListRow>) -> Option<Result<Self>> {
        let first = rows.iter().position(|row| row.iter().any(|cell| has_link(cell)))?;
        let width = rows.iter().map(Vec::len).max()?.min(MOST_COLUMNS);
        let is_headed = |at| rows[..first].iter().any(|row| heads_links(cell(row, at)));
        let link = (0..width).max_by_key(|&at| (different(rows, at, has_link), is_headed(at)))?;
        let header = rows[..first].iter().position(|row| is_header(row, link, &rows[first..]));
        // A quiz's heading is its question, which may hold the assignment's link.
        let header =
            header.or(Some(first).filter(|&at| rows[at].iter().any(|it| is_surely_a_heading(it))));
        let header = header.and_then(|at| rows.drain(..=at).next_back()).unwrap_or_default();
        rows.retain(|row| *row != header && !cell(row, 0).starts_with("sep="));
        let is_repeated = |&at: &usize| {
            at != link && count(rows, at, has_link) > 1 && different(rows, at, has_link) == 1
        };
        let ignored = (0..width).filter(is_repeated).collect();
        let (names, spare_names, cautions) = Default::default();
        let mut columns = Self { link, names, spare_names, ignored, header, cautions };
        let settled = columns.settle_links(rows, width);
        columns.find_names(rows, width);
        (!rows.is_empty()).then(|| settled.map(|()| columns))
    }

    /// Where most rows have two links, only a heading can say which was handed in.
    fn settle_links(&mut self, rows: &[ListRow], width: usize) -> Result<()> {
        let clashes = |at: usize| {
            let has_two = |row: &&ListRow| {
                let both = [at, self.link].map(|at| cell(row, at));
                both.iter().all(|it| has_link(it)) && links::count(&both.join(", ")) > 1
            };
            2 * rows.iter().filter(has_two).count() > count(rows, self.link, has_link)
        };
        let is_rival = |at: &usize| *at == self.link || !self.ignored.contains(at) && clashes(*at);
        let rivals: Vec<usize> = (0..width).filter(is_rival).collect();
        if rivals.len() == 1 {
            return Ok(());
        }
        let titles = listed(rivals.iter().map(|&at| title(&self.header, at)));
        let headed = rivals.iter().filter(|&&at| heads_links(cell(&self.header, at)));
        let [&link] = headed.collect::<Vec<_>>()[..] else {
            return Err(Error::new(format!(
                "The list is ambiguous: there are links in {titles}. Keep one student on each row, \
                 and only the column of links to mark."
            )));
        };
        self.link = link;
        self.ignored.extend(rivals.into_iter().filter(|at| *at != link));
        self.cautions.push(format!("Only the links in {} are marked.", title(&self.header, link)));
        Ok(())
    }

    fn find_names(&mut self, rows: &[ListRow], width: usize) {
        let (header, link) = (&self.header, self.link);
        let headed = |is: fn(&str) -> bool| -> Vec<usize> {
            let is_used = |at| at != link && count(rows, at, |it| !it.is_empty()) > 0;
            (0..header.len()).filter(|&at| is(&header[at]) && is_used(at)).collect()
        };
        (self.names, self.spare_names) = (headed(heads_names), headed(heads_names_again));
        let is_whole = |at: &&usize| {
            let heading = words(&header[**at]);
            heading[0].starts_with("full") || heading == ["name"] && **at > 0 && is_form(header)
        };
        if let Some(&whole) = self.names.iter().find(is_whole) {
            self.spare_names.extend(self.names.iter().filter(|at| **at != whole));
            self.names = vec![whole];
        }
        if self.names.is_empty() {
            self.names = std::mem::take(&mut self.spare_names);
        }
        if self.names.is_empty() {
            self.names = guessed_names(rows, link, width);
            let is_filled = |&at: &usize| 2 * count(rows, at, |it| !it.is_empty()) > rows.len();
            if !self.names.is_empty() && (0..width).filter(is_filled).count() > 2 {
                let titles = listed(self.names.iter().map(|&at| title(header, at)));
                self.cautions.push(format!(
                    "No heading says where the names are, so they are taken from {titles}. If that \
                     is wrong, head the right column \"Name\"."
                ));
            }
        }
    }
}

/// Microsoft Forms' sheet, whose own `Name` is whole or blank.
fn is_form(header: &ListRow) -> bool {
    header.iter().any(|heading| heading.eq_ignore_ascii_case("completion time"))
}
