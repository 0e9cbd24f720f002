//! The one error type.

use std::fmt;

/// Why a spec, link or file was refused. The message names the cause and is fit to show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    message: String,
    pub cause: Cause,
}

/// What callers tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A shared link has lost its start or its end.
    CutLink,
    /// The task can be built, but not trained as it is written.
    Objection,
    /// An earlier release made the link, and this one refuses its task.
    Outdated,
    Other,
}

impl Error {
    pub fn new(message: impl Into<String>) -> Self {
        Self::of(Cause::Other, message)
    }

    pub fn of(cause: Cause, message: impl Into<String>) -> Self {
        Self { message: message.into(), cause }
    }

    pub fn newer(thing: &str, version: u32, known: u32) -> Self {
        Self::new(format!(
            "This {thing} comes from a newer release of evotab: it has version {version}, and \
             this release reads up to version {known}."
        ))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

pub type Result<T> = std::result::Result<T, Error>;

/// A user's text in quotes, cut short and with control characters made visible.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 40;
    let visible = |c: char| if c.is_control() { char::REPLACEMENT_CHARACTER } else { c };
    let start: String = text.chars().take(SHOWN).map(visible).collect();
    format!("\"{start}{}\"", if text.chars().nth(SHOWN).is_some() { "…" } else { "" })
}

/// " Did you mean x?" if one of the names is close to what was typed, or else nothing.
pub fn suggestion<'a>(typed: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let typed: String = typed.to_lowercase().chars().take(64).collect();
    let closeness = |name: &str| {
        let name = name.to_lowercase();
        let edits = strsim::normalized_damerau_levenshtein(&typed, &name);
        edits + strsim::jaro_winkler(&typed, &name)
    };
    let nearest = names.into_iter().map(|name| (closeness(name), name));
    match nearest.reduce(|best, other| if other.0 > best.0 { other } else { best }) {
        Some((closeness, name)) if closeness > 1.1 => format!(" Did you mean {name}?"),
        _ => String::new(),
    }
}

/// That a name is none of these.
pub fn unknown(key: &str, name: &str, known: Vec<&str>) -> Error {
    let (list, hint) = (known.join(", "), suggestion(name, known.iter().copied()));
    Error::new(format!("{key} must be one of {list}, not {}.{hint}", quoted(name)))
}
