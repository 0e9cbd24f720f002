//! Why a model is not read.

use evotab_text::error::Error;
use std::fmt;

/// The line is kept apart, so that whoever joined several files can say which one it is in.
#[derive(Clone, Debug, PartialEq)]
pub struct Refusal {
    pub line: Option<u32>,
    /// Whole sentences.
    pub why: String,
}

pub(super) type Result<T> = std::result::Result<T, Refusal>;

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
