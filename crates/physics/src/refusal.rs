//! Why a model is refused.

use evotab_text::error::{Error, quoted};
use std::fmt;

/// The line is kept apart, so that whoever joined several files can say which one it is in.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub line: Option<u32>,
    pub why: String,
}

pub(crate) type Result<T> = std::result::Result<T, Refusal>;

/// The element of the file that a part of a model came from, so that an engine can refuse it by name.
#[derive(Clone, Debug)]
pub(crate) struct Source {
    pub line: u32,
    pub tag: String,
    pub name: Option<String>,
}

impl Source {
    /// `why` completes a sentence about the element.
    pub fn refusal(&self, why: &str) -> Refusal {
        let name = self.name.as_ref().map(|it| format!(" {}", quoted(it))).unwrap_or_default();
        Refusal { line: Some(self.line), why: format!("<{}>{name} {why}.", self.tag) }
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(formatter, "Line {line} of the model: {}", self.why),
            None => formatter.write_str(&self.why),
        }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        Self::new(refusal.to_string())
    }
}
