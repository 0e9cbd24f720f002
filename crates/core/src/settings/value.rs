//! Settings' values, and their one canonical spelling.

use super::config::Field;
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
    pub fn number(&self) -> Option<f64> {
        match self {
            Self::Whole(number) => Some(f64::from(*number)),
            Self::Real(number) => Some(*number),
            Self::Choice(_) | Self::List(_) | Self::Reals(_) | Self::Word(_) => None,
        }
    }
}

fn misread(key: &str, found: Option<&Value>) -> ! {
    match found {
        Some(value) => panic!("the setting {key} is {value}, and was read as another type"),
        None => panic!("the setting {key} has no value in this run, and was read"),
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

    /// It panics if the value is of another kind, or is missing and `T` is no `Option`. The tables
    /// decide both, so either is a mistake in evotab's code and never in a user's text.
    pub fn typed<T: Field>(&self, key: &str) -> T {
        match self.get(key) {
            Some(value) => T::of(value).unwrap_or_else(|| misread(key, Some(value))),
            None => T::ABSENT.unwrap_or_else(|| misread(key, None)),
        }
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
