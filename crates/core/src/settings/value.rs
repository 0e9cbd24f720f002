//! Settings' values, and their one canonical spelling.

use super::pairs::is_same_key;
use std::fmt;

#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    Whole(u32),
    Real(f64),
    Choice(&'static str),
    List(Vec<u32>),
    Reals(Vec<f64>),
    Word(std::sync::Arc<str>),
}

impl fmt::Display for Value {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole(number) => write!(out, "{number}"),
            Self::Real(number) if *number != 0.0 && number.abs() < 1e-6 => {
                write!(out, "{number:e}")
            }
            Self::Real(number) => write!(out, "{number}"),
            Self::Choice(choice) => out.write_str(choice),
            Self::Word(word) => out.write_str(word),
            Self::List(items) if items.is_empty() => out.write_str("none"),
            Self::List(items) => {
                out.write_str(&items.iter().map(u32::to_string).collect::<Vec<_>>().join("x"))
            }
            Self::Reals(items) => {
                let spelled = items.iter().map(|&item| Self::Real(item).to_string());
                out.write_str(&spelled.collect::<Vec<_>>().join("x"))
            }
        }
    }
}

impl Value {
    /// Zero for what is no number.
    pub fn number(&self) -> f64 {
        match self {
            Self::Whole(number) => f64::from(*number),
            Self::Real(number) => *number,
            Self::Choice(_) | Self::List(_) | Self::Reals(_) | Self::Word(_) => 0.0,
        }
    }
}

/// Checked values, in the order of their tables.
/// Code reads them through a [`config!`](super::config!).
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Values(Vec<(&'static str, Value)>);

impl Values {
    pub fn set(&mut self, key: &'static str, value: Value) {
        match self.0.iter_mut().find(|(name, _)| *name == key) {
            Some(entry) => entry.1 = value,
            None => self.0.push((key, value)),
        }
    }

    pub fn remove(&mut self, key: &str) {
        self.0.retain(|(name, _)| *name != key);
    }

    pub fn get(&self, key: &str) -> Option<&Value> {
        self.0.iter().find(|(name, _)| is_same_key(name, key)).map(|(_, value)| value)
    }

    pub fn joined(&self, others: &Self) -> Self {
        Self([&self.0[..], &others.0].concat())
    }

    pub fn only(&self, is_kept: impl Fn(&str) -> bool) -> Self {
        Self(self.0.iter().filter(|(key, _)| is_kept(key)).cloned().collect())
    }

    pub fn iter(&self) -> impl Iterator<Item = &(&'static str, Value)> {
        self.0.iter()
    }
}
