//! From whatever was pasted or typed to `key=value` pairs, and the spelling of free text.

use evotab_text::error::{Error, Result, quoted};
use percent_encoding::percent_decode_str;

pub const LONGEST: usize = 8000;
/// The page's address comes before it.
pub const LONGEST_SPEC: usize = LONGEST - 500;

/// A file or a job line may hold models and sources that no address could.
const LONGEST_WITH_FILES: usize = 4_000_000;
/// What the keys of a Gymnasium file's arguments begin with.
pub const ARGUMENT: &str = "arg-";

pub fn size_without_files(text: &str) -> usize {
    let text = text.to_ascii_lowercase();
    let word = |rest: &str| rest.bytes().take_while(u8::is_ascii_alphanumeric).count();
    let files =
        ["model=", "source=", "weights="].into_iter().flat_map(|key| text.split(key).skip(1));
    text.len().saturating_sub(files.map(word).sum())
}

/// An argument's name may be typed with its underscores or without.
#[inline]
pub fn is_same_key(a: &str, b: &str) -> bool {
    let letters = |key: &str| key.replace('-', "");
    let are_arguments = || a.contains(ARGUMENT) && b.contains(ARGUMENT);
    // Each iteration looks up dozens of keys, and nearly all differ in their first two bytes.
    a.as_bytes().first_chunk::<2>() == b.as_bytes().first_chunk()
        && (a == b || are_arguments() && letters(a) == letters(b))
}

/// What mail, chat and analytics tools add to links.
const TRACKING: &[&str] = &[
    "fbclid", "gclid", "gbraid", "wbraid", "dclid", "msclkid", "yclid", "twclid", "ttclid",
    "igshid", "igsh", "si", "mc-cid", "mc-eid", "mkt-tok", "-ga", "-gl", "-hsenc", "-hsmi", "ref",
    "ref-src",
];

/// Lower-case pairs, in the order given.
#[derive(Clone, Debug, Default)]
pub struct Pairs {
    pairs: Vec<(String, String)>,
    /// The first part that has no `=`.
    stray: Option<String>,
}

/// Undoes what an HTML sanitiser makes of a link. HTML reads `&para` and `&cent` as entities even
/// without a semicolon, and two of our keys start so.
pub fn without_entities(text: &str) -> String {
    // An ampersand is often escaped once more than the rest.
    let decoded =
        html_escape::decode_html_entities(&text.replace("&amp;", "&")).replace('\u{a0}', " ");
    decoded.replace("¶meters", "&parameters").replace("¢re-", "&centre-")
}

/// The spec within a whole link, with the wear of being passed around undone.
fn unwrapped(text: &str) -> String {
    let mut text = text.to_owned();
    // Redirecting services encode a link again, and so do some editors.
    for _ in 0..3 {
        text = without_entities(&percent_decode_str(&text).decode_utf8_lossy().to_lowercase());
    }
    text.retain(|c| !matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}'));
    let spec = match (text.rsplit_once('#'), text.split_once('?')) {
        (Some((_, fragment)), _) => fragment,
        (None, Some((address, query))) if !address.contains('=') => query,
        _ => &text,
    };
    let wrapping = |c: char| c.is_whitespace() || "<>()[]{}\"'`“”‘’«»*_.,;:!?/。".contains(c);
    spec.trim_matches(wrapping).to_owned()
}

impl Pairs {
    pub fn read(text: &str) -> Result<Self> {
        if size_without_files(text) > LONGEST || text.len() > LONGEST_WITH_FILES {
            let size = text.len();
            return Err(Error::new(format!(
                "The link has {size} characters; the limit is {LONGEST}."
            )));
        }
        let spec = unwrapped(text);
        // A shared link's checksum makes it safe to close up the gaps that wrapping left in it.
        // In a typed spec, that would silently turn `hidden=8 8` into 88.
        let closed: String = spec.split_whitespace().collect();
        let shared = closed.split('&').any(|part| part.starts_with("v="));
        let mut read = Self::default();
        for part in if shared { &closed } else { &spec }.split(['&', '?']).map(str::trim) {
            match part.split_once('=') {
                Some((key, value)) => read.add(key.trim().replace('_', "-"), value.trim())?,
                None if part.is_empty() => {}
                None => _ = read.stray.get_or_insert_with(|| part.to_owned()),
            }
        }
        Ok(read)
    }

    fn add(&mut self, key: String, value: &str) -> Result<()> {
        match self.get(&key) {
            _ if key.starts_with("utm-") || TRACKING.contains(&key.as_str()) => {}
            Some(earlier) if earlier != value => {
                let (key, first, second) = (quoted(&key), quoted(earlier), quoted(value));
                return Err(Error::new(format!(
                    "{key} is given twice, as {first} and as {second}."
                )));
            }
            _ => self.set(&key, value),
        }
        Ok(())
    }

    /// Not part of reading, because a cut link must be reported as cut and not as malformed.
    pub fn check_form(&self) -> Result<()> {
        let form = "Write settings as key=value joined by &, such as env=CartPole-v1&seed=7.";
        self.stray.as_ref().map_or(Ok(()), |stray| {
            Err(Error::new(format!("{} is not a setting. {form}", quoted(stray))))
        })
    }

    pub fn set(&mut self, key: &str, value: &str) {
        self.take(key);
        self.pairs.push((key.to_owned(), value.to_owned()));
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.pairs.iter().find(|pair| is_same_key(&pair.0, key)).map(|pair| pair.1.as_str())
    }

    pub fn take(&mut self, key: &str) -> Option<String> {
        let place = self.pairs.iter().position(|pair| is_same_key(&pair.0, key))?;
        Some(self.pairs.remove(place).1)
    }

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.pairs.iter().map(|pair| pair.0.as_str())
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &str)> {
        self.pairs.iter().map(|(key, value)| (key.as_str(), value.as_str()))
    }

    /// A title or a label, on one line. None if it is empty.
    pub fn free_text(&self, key: &str, longest: usize) -> Result<Option<String>> {
        Ok(self.paragraphs(key, longest)?.map(|text| text.replace('\n', " ")))
    }

    /// Free text that keeps its line breaks.
    pub fn paragraphs(&self, key: &str, longest: usize) -> Result<Option<String>> {
        // XML has no place for these, so they would spoil an SVG.
        let unprintable =
            |c: char| c.is_control() && c != '\n' || matches!(c, '\u{fffe}' | '\u{ffff}');
        let text = decode_free_text(self.get(key).unwrap_or_default()).replace(unprintable, " ");
        if text.chars().count() > longest {
            return Err(Error::new(format!("{key} must have at most {longest} characters.")));
        }
        Ok(Some(text).filter(|text| !text.is_empty()))
    }
}

/// Free text in characters that survive chat apps and a change of case. Small letters, digits
/// and dots stand for themselves, `-` for a space, and `-.` and two hex digits for any byte.
pub fn encode_free_text(text: &str) -> String {
    let bytes = text.as_bytes();
    let encode = |(index, &byte): (usize, &u8)| match (byte, bytes.get(index + 1)) {
        (b'a'..=b'z' | b'0'..=b'9', _) | (b'.', Some(_)) => char::from(byte).to_string(),
        (b' ', Some(next)) if *next != b'.' => "-".to_owned(),
        _ => format!("-.{byte:02x}"),
    };
    bytes.iter().enumerate().map(encode).collect()
}

/// Whatever is not in that form stands for itself, so that a title can simply be typed.
pub(crate) fn decode_free_text(encoded: &str) -> String {
    let escaped = encoded.split("-.").enumerate().map(|(index, part)| {
        let is_byte = part.len() >= 2 && part.bytes().take(2).all(|byte| byte.is_ascii_hexdigit());
        let lead = match (index, is_byte) {
            (0, _) => "",
            (_, true) => "%",
            (_, false) => " .",
        };
        format!("{lead}{}", part.replace('-', " "))
    });
    percent_decode_str(&escaped.collect::<String>()).decode_utf8_lossy().into_owned()
}
