//! The one error type.

use serde::{Deserialize, Serialize};
use std::fmt;

/// One thing that is wrong or doubtful, with the facts that an editor needs to point at it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Diagnostic {
    /// The path of the file at fault, if the project has several.
    pub file: String,
    /// The line of the user's Python, counted from 1. It is 0 if no line is at fault.
    pub line: u32,
    pub message: String,
    /// The key of the setting whose value is at fault.
    pub setting: Option<String>,
    /// Keys and values, any one of which would get round it.
    pub remedies: Vec<(String, String)>,
}

impl Diagnostic {
    pub fn at(line: u32, message: impl Into<String>) -> Self {
        Self { line, message: message.into(), ..Self::default() }
    }

    pub fn about(self, key: &str) -> Self {
        Self { setting: Some(key.to_owned()), ..self }
    }
}

impl<T: Into<String>> From<T> for Diagnostic {
    fn from(message: T) -> Self {
        Self::at(0, message)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, &*self.file) {
            (0, _) => {}
            (line, "") => write!(formatter, "Line {line}: ")?,
            (line, file) => write!(formatter, "{file}, line {line}: ")?,
        }
        formatter.write_str(&self.message)
    }
}

/// Why a spec, link or file was refused. It displays as a line for each diagnostic, fit to show.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    pub diagnostics: Vec<Diagnostic>,
    pub cause: Cause,
}

/// What callers tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A shared link has lost its start or its end.
    CutLink,
    /// The task is valid Python, which the compiler does not take.
    Uncompiled,
    /// The task can be built, but not trained as it is written.
    Objection,
    /// An earlier release made the link, and this one refuses its task.
    Outdated,
    Other,
}

impl Error {
    pub fn new(why: impl Into<Diagnostic>) -> Self {
        Self::of(Cause::Other, why)
    }

    pub fn of(cause: Cause, why: impl Into<Diagnostic>) -> Self {
        Self { diagnostics: vec![why.into()], cause }
    }

    pub fn listing(diagnostics: Vec<Diagnostic>) -> Self {
        Self { diagnostics, cause: Cause::Other }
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
        let lines: Vec<String> = self.diagnostics.iter().map(Diagnostic::to_string).collect();
        formatter.write_str(&lines.join("\n"))
    }
}

impl std::error::Error for Error {}

/// JavaScript gets a plain string, because a thrown `Error` can get lost in Firefox's workers.
#[cfg(target_arch = "wasm32")]
impl From<Error> for wasm_bindgen::JsValue {
    fn from(error: Error) -> Self {
        error.to_string().into()
    }
}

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
