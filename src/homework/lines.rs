//! The rule for pasted lines: a link without a name belongs to the name alone on the line above.
//! Where a list may mean something else, it is refused.

use super::entry::Entry;
use super::links;
use crate::error::{Error, Result, quoted};

/// Nobody is called these.
#[rustfmt::skip]
const REMARK_WORDS: &[&str] = &[
    "links", "url", "sorry", "thanks", "please", "attached", "hello", "homework", "assignment",
    "submission", "submissions", "regards",
];
/// These mark a remark too, but for a full name such as Thomas Link or Mine Yılmaz.
#[rustfmt::skip]
const COMMON_WORDS: &[&str] = &[
    "link", "run", "here", "mine", "is", "this", "that", "was", "for", "thank", "late", "done",
    "dear", "week", "class",
];
/// Small words that are part of many names.
#[rustfmt::skip]
const PARTICLES: &[&str] = &[
    "van", "von", "der", "den", "de", "del", "della", "da", "di", "do", "dos", "du", "la", "le",
    "ter", "ten", "bin", "binti", "ibn", "al", "el", "y", "e", "zu",
];

/// A row, before it is known whose its link is.
pub(super) struct ListLine {
    pub entry: Entry,
    /// The column of its only cell, if it has just one.
    pub alone_in: Option<usize>,
    pub name_follows_link: bool,
}

impl ListLine {
    fn is_text(&self) -> bool {
        self.entry.link.is_none() && self.alone_in.is_some()
    }

    /// Whether it has a link, and at most a remark beside it.
    fn is_bare(&self) -> bool {
        let name = &self.entry.name;
        self.entry.link.is_some() && self.alone_in.is_some() && (name.is_empty() || is_remark(name))
    }
}

fn is_remark(text: &str) -> bool {
    let lower = text.to_lowercase();
    let words = || lower.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let has = |any: &[&str]| words().any(|word| any.contains(&word));
    let is_own = |word| !COMMON_WORDS.contains(&word) && !["my", "you"].contains(&word);
    let is_cased = !has_small_words(text) || words().count() == 2;
    let is_full_name = words().any(is_own) && is_cased && !has_digits(text);
    text.ends_with('!') || has(REMARK_WORDS) || has(COMMON_WORDS) && !is_full_name
}

fn has_small_words(text: &str) -> bool {
    let is_small = |word: &str| {
        word.chars().all(|c| c.is_lowercase() || "-'’".contains(c)) && !PARTICLES.contains(&word)
    };
    text.split([' ', ',', '.']).any(|word| !word.is_empty() && is_small(word))
}

/// As a title has them. One word with digits is a student's number.
fn has_digits(text: &str) -> bool {
    text.contains(char::is_numeric) && text.contains(' ')
}

/// How most of a list's names are written.
struct Custom {
    small_words: bool,
    digits: bool,
}

impl Custom {
    fn of(lines: &[ListLine]) -> Self {
        let names = || lines.iter().map(|line| &*line.entry.name).filter(|it| !is_remark(it));
        let count = |is: fn(&str) -> bool| names().filter(|name| is(name)).count();
        let capitalised = count(|name| name.contains(char::is_uppercase) && !has_small_words(name));
        Self {
            small_words: count(has_small_words) > capitalised,
            digits: 2 * count(has_digits) > count(|name| !name.is_empty()),
        }
    }

    fn is_odd(&self, text: &str) -> bool {
        has_small_words(text) && !self.small_words || has_digits(text) && !self.digits
    }
}

fn ambiguous(why: &str) -> Error {
    Error::new(format!(
        "The list is ambiguous: {why}. Put each name on the same line as its link, before it."
    ))
}

const NAMES_BELOW: &str = "its names seem to stand below their links";

/// Refuses a list whose blank lines set each link above a name.
pub(super) fn check_paragraphs(text: &str) -> Result<()> {
    let lines: Vec<&str> = text.lines().map(str::trim).collect();
    let is_link = |line: &str| links::span(line) == Some(0..line.len());
    let paragraphs = lines.split(|line| line.is_empty());
    let linked: Vec<_> = paragraphs.filter(|lines| lines.iter().any(|it| is_link(it))).collect();
    let is_reversed =
        |lines: &&[&str]| matches!(lines, [link, name, ..] if is_link(link) && !is_link(name));
    let has_names = |lines: &&[&str]| !is_remark(lines[1]) && links::span(lines[1]).is_none();
    let is_below = linked.len() > 1 && linked.iter().all(|it| is_reversed(it) && has_names(it));
    if is_below { Err(ambiguous(NAMES_BELOW)) } else { Ok(()) }
}

struct Reading<'a> {
    lines: &'a [ListLine],
    custom: Custom,
    bare: Vec<usize>,
    /// Whether the list sets names and links on lines of their own.
    has_pairs: bool,
}

impl Reading<'_> {
    /// The text alone on the line next to this one, in the same column.
    fn text_beside(&self, at: usize, step: isize) -> Option<&str> {
        let line = self.lines.get(at.checked_add_signed(step)?)?;
        (line.is_text() && line.alone_in == self.lines[at].alone_in).then_some(&*line.entry.name)
    }

    fn check_order(&self) -> Result<()> {
        let (Some(&first), Some(&last)) = (self.bare.first(), self.bare.last()) else {
            return Ok(());
        };
        let name = |at, step| self.text_beside(at, step).filter(|text| !is_remark(text));
        let is_headless = name(first, -1).is_none_or(|text| self.custom.is_odd(text));
        let all_below = self.bare.iter().all(|&at| name(at, 1).is_some());
        let links = self.lines.iter().filter(|line| line.entry.link.is_some()).count();
        // Among rows that have both, a few such links set no pattern.
        let is_rare = 2 * self.bare.len() < links;
        if is_headless && name(first, 1).is_some() && name(last, 1).is_some() {
            return Err(ambiguous(NAMES_BELOW));
        }
        match name(first, -1).zip(name(first, 1)).filter(|_| all_below && is_rare) {
            Some((above, below)) => Err(ambiguous(&format!(
                "a link stands between {} and {}",
                quoted(above),
                quoted(below)
            ))),
            None => Ok(()),
        }
    }

    /// Whether the link on this line is that of the name above.
    fn belongs_above(&self, at: usize) -> Result<bool> {
        let line = &self.lines[at];
        let Some(above) = self.text_beside(at, -1).filter(|_| line.entry.link.is_some()) else {
            return Ok(false);
        };
        let (own, has_spare) = (&line.entry.name, self.text_beside(at - 1, -1).is_some());
        if line.is_bare() && self.has_pairs {
            let is_doubtful = is_remark(above) || has_spare && self.custom.is_odd(above);
            let why = || format!("{} stands above a link, and may not be a name", quoted(above));
            return if is_doubtful { Err(ambiguous(&why())) } else { Ok(true) };
        }
        if self.bare.is_empty() || is_remark(above) {
            return Ok(false);
        }
        match (line.name_follows_link, self.custom.is_odd(own)) {
            (false, false) if !line.is_bare() => Ok(false),
            (true, true) if self.has_pairs => Ok(true),
            _ => Err(ambiguous(&format!(
                "the link beside {} may be that of {} above it",
                quoted(own),
                quoted(above)
            ))),
        }
    }

    /// A title, or a remark after a link.
    fn is_aside(&self, at: usize) -> bool {
        let text = &self.lines[at].entry.name;
        let first = text.split(' ').next().unwrap_or_default();
        let is_sentence = is_remark(first) || !self.bare.is_empty();
        let is_title = at == 0 && (is_remark(text) || has_digits(text) && !self.custom.digits);
        self.lines[at].is_text() && (is_title || is_remark(text) && is_sentence)
    }
}

pub(super) fn paired(lines: Vec<ListLine>, cautions: &mut Vec<String>) -> Result<Vec<Entry>> {
    let bare: Vec<usize> = (0..lines.len()).filter(|&at| lines[at].is_bare()).collect();
    let has_pairs = bare.iter().any(|&at| lines[at].entry.name.is_empty())
        || lines.iter().all(|line| line.is_bare() || line.is_text());
    let reading = Reading { lines: &lines, custom: Custom::of(&lines), bare, has_pairs };
    reading.check_order()?;
    let joins: Vec<bool> =
        (0..lines.len()).map(|at| reading.belongs_above(at)).collect::<Result<_>>()?;
    let asides: Vec<bool> = (0..lines.len()).map(|at| reading.is_aside(at)).collect();
    let is_doubtful = |&at: &usize| {
        let Entry { name, link } = &lines[at].entry;
        link.is_some()
            && !joins[at]
            && reading.custom.is_odd(name)
            && reading.text_beside(at, -1).is_some()
    };
    cautions.extend((0..lines.len()).filter(is_doubtful).map(|at| {
        let name = quoted(&lines[at].entry.name);
        format!("{name} is taken for a name. If it is a remark by the one above, remove it.")
    }));
    let mut entries: Vec<Entry> = Vec::new();
    for (at, ListLine { entry, .. }) in lines.into_iter().enumerate() {
        match entries.last_mut() {
            Some(above) if joins[at] => above.link = entry.link,
            _ if asides[at] => {
                cautions.push(format!("{} is not taken for a name.", quoted(&entry.name)))
            }
            _ => entries.push(entry),
        }
    }
    if joins.contains(&true) && entries.iter().any(|entry| entry.link.is_none()) {
        let rule = "A link alone on its line goes to the name just above it, and some names have \
                    none. Check that each link has the right name.";
        cautions.push(rule.to_owned());
    }
    Ok(entries)
}
