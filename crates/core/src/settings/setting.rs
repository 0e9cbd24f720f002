//! What a setting is.

use super::value::{Value, Values};
use crate::method::MethodEntry;
use crate::space::Actions;
use serde::Serialize;

/// The values that a setting accepts.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
#[serde(tag = "type", rename_all = "kebab-case")]
pub enum Kind {
    Whole {
        min: u32,
        max: u32,
    },
    Even {
        min: u32,
        max: u32,
    },
    Real {
        min: f64,
        max: f64,
    },
    Choice {
        options: &'static [&'static str],
    },
    /// Whole numbers joined by `x`: from `fewest` to `most` groups of `group`.
    List {
        min: u32,
        max: u32,
        group: usize,
        fewest: usize,
        most: usize,
    },
    /// A square table, with a pair of numbers in each cell, joined by `x` row by row.
    Payoffs {
        largest: f64,
        most_rows: usize,
    },
    /// Small letters, digits, `-`, `_` and `.`, which the task gives a meaning.
    Word {
        longest: usize,
    },
    /// Free text, which is only shown and so is never among the values.
    Text {
        longest: usize,
    },
}

/// What a setting means to code that serves every environment or method, and so knows no keys.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// The standard deviation of a search's changes to the weights.
    Sigma,
    /// A distance between weights.
    StepLength,
    WeightDecay,
    /// A return below all useful ones. A preset's follows the horizon and the physics.
    ReturnOffset,
    /// Its good values depend on the length of an episode.
    TunedToHorizon,
    Horizon,
    /// A task's setting that changes how candidates are ranked, and no return.
    Ranking,
    /// A physical parameter, which Hands on has a slider for.
    Physical,
    /// One of the two physical parameters that robustness is tried on.
    Varied,
    /// What the user has drawn or filled in, which a reset keeps.
    Drawn,
    /// A user's file, which a reset keeps too. It is too long for a field.
    Source,
}

/// What may leave a setting without effect.
pub struct Circumstances<'a> {
    pub values: &'a Values,
    pub method: &'static MethodEntry,
    pub actions: &'a Actions,
    pub agents: usize,
    pub has_teammates: bool,
    /// Whether the task is a Gymnasium file, or is wrapped in one.
    pub has_file: bool,
    /// Whether an episode is a single play.
    pub one_shot: bool,
}

/// Why a setting has no effect, if it has none. It completes "does not apply".
type WhyIdle = fn(&Circumstances) -> Option<&'static str>;

#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Setting {
    pub key: &'static str,
    pub label: &'static str,
    pub kind: Kind,
    /// What a shared link that lacks the key means, so it must never change once released.
    /// Presets are the place for tuning.
    pub default: &'static str,
    pub help: &'static str,
    /// An earlier setting, and the choices of it under which this one has any effect.
    #[serde(skip)]
    pub only_when: Option<(&'static str, &'static [&'static str])>,
    #[serde(skip)]
    pub why_idle: Option<WhyIdle>,
    #[serde(skip)]
    pub role: Option<Role>,
}

impl Setting {
    /// Its key is its field's name in [`config!`](super::config!), or is [`Self::named`].
    pub const fn new(label: &'static str, kind: Kind) -> Self {
        Self {
            key: "",
            label,
            kind,
            default: "",
            help: "",
            only_when: None,
            why_idle: None,
            role: None,
        }
    }

    pub const fn whole(label: &'static str, min: u32, max: u32) -> Self {
        Self::new(label, Kind::Whole { min, max })
    }

    pub const fn real(label: &'static str, min: f64, max: f64) -> Self {
        Self::new(label, Kind::Real { min, max })
    }

    /// Its options are those of its field's [`choice!`](super::choice!), and the first is the default.
    pub const fn choice(label: &'static str) -> Self {
        Self::new(label, Kind::Choice { options: &[] })
    }

    /// For a `bool`.
    pub const fn switch(label: &'static str, on: bool) -> Self {
        let options: &[&str] = if on { &["on", "off"] } else { &["off", "on"] };
        Self::new(label, Kind::Choice { options }).default(options[0])
    }

    pub const fn named(self, key: &'static str) -> Self {
        Self { key, ..self }
    }

    pub const fn role(self, role: Role) -> Self {
        Self { role: Some(role), ..self }
    }

    pub const fn idle(self, why_idle: WhyIdle) -> Self {
        Self { why_idle: Some(why_idle), ..self }
    }

    pub const fn default(self, default: &'static str) -> Self {
        Self { default, ..self }
    }

    pub const fn help(self, help: &'static str) -> Self {
        Self { help, ..self }
    }

    pub const fn only_when(self, key: &'static str, is: &'static [&'static str]) -> Self {
        Self { only_when: Some((key, is)), ..self }
    }

    pub(super) const fn is_conditional(&self) -> bool {
        self.only_when.is_some() || self.why_idle.is_some()
    }

    pub(crate) fn why_idle(&self, run: &Circumstances) -> Option<&'static str> {
        self.why_idle.and_then(|why| why(run))
    }
}

impl Kind {
    /// The accepted values in words, to follow "must be".
    pub fn describe(&self) -> String {
        match *self {
            Self::Whole { min, max } => format!("a whole number from {min} to {max}"),
            Self::Even { min, max } => format!("an even number from {min} to {max}"),
            Self::Real { min, max } => {
                format!("a number from {} to {}", Value::Real(min), Value::Real(max))
            }
            Self::Payoffs { largest, most_rows } => format!(
                "a square table of 2 to {most_rows} rows with two numbers in each cell, each from \
                 -{largest} to {largest}, joined by x row by row"
            ),
            Self::Word { longest } => format!("at most {longest} letters, digits, dashes and dots"),
            Self::Text { longest } => format!("a text of at most {longest} characters"),
            Self::Choice { options } => format!("one of {}", options.join(", ")),
            Self::List { min, max, group, fewest, most } => {
                let count = match (group, fewest) {
                    (1, _) => format!("{fewest} to {most}"),
                    _ if fewest == most => (group * most).to_string(),
                    (_, 0) => format!("none, or up to {most} groups of {group}"),
                    _ => format!("{fewest} to {most} groups of {group}"),
                };
                format!("{count} whole numbers from {min} to {max}, joined by x")
            }
        }
    }
}
