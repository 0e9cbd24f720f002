//! What a link stands for, which its key `kind` says.

use crate::settings::pairs::Pairs;
use evotab_text::error::{Error, Result, unknown};

#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(rename_all = "kebab-case")]
pub enum LinkKind {
    Run,
    Comparison,
    Robustness,
    /// One of the page's own lessons, or their list.
    Lesson,
    /// The page's view for marking homework.
    Check,
}

impl LinkKind {
    const ALL: [Self; 5] =
        [Self::Run, Self::Comparison, Self::Robustness, Self::Lesson, Self::Check];

    pub const fn id(self) -> &'static str {
        match self {
            Self::Run => "run",
            Self::Comparison => "comparison",
            Self::Robustness => "robustness",
            Self::Lesson => "lesson",
            Self::Check => "check",
        }
    }

    pub fn is_study(self) -> bool {
        matches!(self, Self::Comparison | Self::Robustness)
    }

    /// Text that cannot be read counts as a run, whose reader then says what is wrong.
    pub fn of(text: &str) -> Self {
        Pairs::read(text).and_then(|pairs| Self::named_in(&pairs)).unwrap_or(Self::Run)
    }

    pub fn named_in(pairs: &Pairs) -> Result<Self> {
        let id = pairs.get("kind").unwrap_or(Self::Run.id());
        let known = Self::ALL.into_iter().find(|kind| kind.id() == id);
        known.ok_or_else(|| unknown("kind", id, Self::ALL.map(Self::id).to_vec()))
    }

    /// The command that trains it.
    pub fn command(self) -> &'static str {
        match self {
            Self::Run | Self::Lesson => "train",
            Self::Comparison => "compare",
            Self::Robustness => "robustness",
            Self::Check => "verify",
        }
    }

    /// For when it is given where another kind is wanted.
    pub fn misplaced(self) -> Error {
        let name = match self {
            Self::Run => "a single run",
            Self::Comparison => "a comparison",
            Self::Robustness => "a robustness study",
            Self::Check => "the view for marking homework",
            Self::Lesson => {
                return Error::new(
                    "This is a lesson, which the page opens. Share, on the whole page, gives a run's link.",
                );
            }
        };
        Error::new(format!("This is {name}, which the page or `evotab {}` opens.", self.command()))
    }
}
