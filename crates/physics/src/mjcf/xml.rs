//! XML as MuJoCo takes it. Its parser lets pass much that the standard forbids, and ours does not.

use super::limits::{LONGEST, MOST_NODES};
use crate::refusal::{Refusal, Result};
use roxmltree::{Document, ParsingOptions};

/// A model's text in standard XML, with everything on the line that it was on.
pub struct Xml(String);

/// How each kind of markup that means nothing to MuJoCo opens and closes.
const MEANINGLESS: [(&str, &str); 3] = [("<![CDATA[", "]]>"), ("<?", "?>"), ("<!", ">")];
const REFERENCES: [&str; 6] = ["amp;", "lt;", "gt;", "quot;", "apos;", "#"];

fn blanked(text: &str) -> String {
    text.replace(|it| it != '\n' && it != '\t', " ")
}

fn comment(inside: &str) -> String {
    let inside = inside.replace(|it: char| it.is_control() && it != '\n', " ").replace("--", "- ");
    format!("<!--{inside}{}-->", if inside.ends_with('-') { " " } else { "" })
}

fn escaped(value: &str) -> String {
    // A value that runs on into a tag on another line lacks its quote, which the parser then says.
    let has_run_on = value.contains('\n');
    let mut escaped = String::new();
    for (at, letter) in value.char_indices() {
        match letter {
            '&' if !REFERENCES.iter().any(|it| value[at + 1..].starts_with(it)) => {
                escaped.push_str("&amp;");
            }
            '<' if !has_run_on => escaped.push_str("&lt;"),
            _ => escaped.push(letter),
        }
    }
    escaped
}

/// The tag that `text` starts with, mended, and the text after it.
fn tag(text: &str) -> Option<(String, &str)> {
    let (mut tag, mut rest) = ("<".to_owned(), &text[1..]);
    loop {
        let (plain, marked) = rest.split_at(rest.find(['"', '\'', '>'])?);
        let (mark, after) = marked.split_at(1);
        tag.extend([plain, mark]);
        if mark == ">" {
            return Some((tag, after));
        }
        let (value, after) = after.split_once(mark)?;
        let gap = if after.starts_with(char::is_alphabetic) { " " } else { "" };
        tag.extend([&escaped(value), mark, gap]);
        rest = after;
    }
}

/// The markup that `text` starts with, mended, and the text after it. None if it never closes.
fn markup(text: &str) -> Option<(String, &str)> {
    if let Some(opened) = text.strip_prefix("<!--") {
        return opened.split_once("-->").map(|(inside, rest)| (comment(inside), rest));
    }
    let Some((open, close)) = MEANINGLESS.iter().find(|it| text.starts_with(it.0)) else {
        return tag(text);
    };
    let (_, rest) = text[open.len()..].split_once(close)?;
    Some((blanked(&text[..text.len() - rest.len()]), rest))
}

impl Xml {
    pub fn mended(text: &str) -> Result<Self> {
        if text.len() > LONGEST {
            let why = format!("The model has {} bytes; the limit is {LONGEST}.", text.len());
            return Err(Refusal { line: None, why });
        }
        let (mut mended, mut rest) = (String::new(), text);
        while let Some(start) = rest.find('<') {
            let (between, opened) = rest.split_at(start);
            let (markup, after) = markup(opened).unwrap_or_else(|| (opened.to_owned(), ""));
            mended.extend([blanked(between), markup]);
            rest = after;
        }
        Ok(Self(mended))
    }

    pub fn document(&self) -> Result<Document<'_>> {
        let options = ParsingOptions { nodes_limit: MOST_NODES, ..ParsingOptions::default() };
        Document::parse_with_options(&self.0, options).map_err(|error| {
            let line = Some(error.pos().row).filter(|it| *it > 1);
            let why = match error {
                roxmltree::Error::NodesLimitReached => {
                    format!("The model has over {MOST_NODES} tags, comments and gaps.")
                }
                error => format!("The model is not well-formed XML: {error}."),
            };
            Refusal { line, why }
        })
    }
}
