//! Finds an evotab link among other text, such as a remark or a course site's HTML.

use crate::error::{Error, Result};
use crate::settings::pairs::LONGEST;
use std::ops::Range;

/// Whatever is left of a link has one of these.
const SIGNS: [&str; 7] = ["#v=", "v=1&", "env=", "kind=", "fp=", "env%3d", "fp%3d"];
const SEAL_LENGTH: usize = 25;

fn is_edge(c: char) -> bool {
    c.is_whitespace() || "\"'<>()[],;|“”".contains(c)
}

fn first_word(text: &str) -> &str {
    &text[..text.find(is_edge).unwrap_or(text.len())]
}

fn is_of_seal(c: char) -> bool {
    c.is_ascii_hexdigit() || c == '-'
}

/// Whether this text starts with the rest of an `fp`, and not with a name such as Abe.
fn continues_seal(seal: &str, text: &str) -> bool {
    let (word, lacking) = (first_word(text), SEAL_LENGTH.saturating_sub(seal.len()));
    let after = text[word.len()..].trim_start_matches(' ');
    let has_digit = word.contains(char::is_numeric);
    let is_word = !has_digit
        && (word.contains(char::is_uppercase) && !seal.contains(char::is_uppercase)
            || after.starts_with(|c: char| c.is_alphabetic() || ",;\t|".contains(c)));
    let fits = word.len() == lacking || word.len() < lacking && word.len() > 8 && has_digit;
    lacking > 0 && word.chars().all(is_of_seal) && fits && !is_word
}

/// The `fp` at the start of this text, which a mail program may have wrapped, and where it ends.
fn seal(text: &str) -> (String, usize) {
    let mut seal: String = text.chars().take_while(|c| is_of_seal(*c)).take(SEAL_LENGTH).collect();
    let mut end = seal.len();
    while let rest = text[end..].trim_start()
        && continues_seal(&seal, rest)
    {
        seal += first_word(rest);
        end = text.len() - rest.len() + first_word(rest).len();
    }
    (seal, end)
}

/// Whether a line starts with the rest of the link that the text before it ends in.
fn continues(link: &str, line: &str) -> bool {
    /// No name is this long, and a maze's walls are.
    const UNBROKEN: usize = 30;
    if let Some(at) = link.to_ascii_lowercase().find("fp=") {
        return continues_seal(&link[at + 3..], line);
    }
    let (link, word) = (link.to_ascii_lowercase(), first_word(line).to_ascii_lowercase());
    let starts_another = word.contains(['#', ':', '/'])
        || word.starts_with("v=1&")
        || word.contains("env=") && link.contains("env=");
    !starts_another && word.is_ascii() && (word.contains(['=', '&']) || word.len() >= UNBROKEN)
}

/// With each link that a mail program wrapped on one line again.
pub(super) fn mended(text: &str) -> String {
    let mut whole = String::with_capacity(text.len());
    for line in text.split('\n') {
        let (above, rest) = (whole.trim_end_matches(' '), line.trim_start_matches([' ', '>']));
        let start = above.chars().rev().take(LONGEST).take_while(|c| !is_edge(*c));
        let last = &above[above.len() - start.map(char::len_utf8).sum::<usize>()..];
        if last.len() < LONGEST && span(last).is_some() && continues(last, rest) {
            whole.truncate(above.len());
            whole += rest;
        } else {
            whole.extend(["\n", line]);
        }
    }
    whole
}

/// Where the first link is.
pub(super) fn span(text: &str) -> Option<Range<usize>> {
    let (cased, text) = (text, text.to_ascii_lowercase());
    let sign = SIGNS.iter().filter_map(|sign| text.find(sign)).min()?;
    let word = sign - text[..sign].rsplit(is_edge).next()?.len();
    let start = word + text[word..sign].find("http").unwrap_or(0);
    let after = |from: usize, stop: &dyn Fn(char) -> bool| {
        text[from..].find(stop).map_or(text.len(), |length| from + length)
    };
    let end = if let Some(value) = text[start..].find("fp=").map(|at| start + at + 3) {
        after(value + seal(&cased[value..]).1, &is_edge)
    } else if let Some(at) = text[start..].find("fp%3d") {
        // It is inside a redirecting service's address, whose own keys come after it.
        after(start + at, &|c| c == '&' || is_edge(c))
    } else {
        after(sign, &is_edge)
    };
    Some(start..end)
}

/// How many different whole links there are.
pub(super) fn count(text: &str) -> usize {
    let lower = text.to_ascii_lowercase();
    let seals = lower.match_indices("fp=").map(|(at, _)| seal(&text[at + 3..]).0.to_lowercase());
    let mut seals: Vec<String> = seals.filter(|seal| seal.len() == SEAL_LENGTH).collect();
    seals.sort_unstable();
    seals.dedup();
    seals.len()
}

/// None if the text holds nothing like a link.
pub(super) fn only_link(text: &str) -> Option<Result<String>> {
    match span(text) {
        Some(_) if count(text) > 1 => {
            Some(Err(Error::new("Several different links were handed in.")))
        }
        Some(span) => Some(Ok(text[span].to_owned())),
        None => text
            .contains("://")
            .then(|| Err(Error::new("It is another site's link, or was cut before its settings."))),
    }
}
