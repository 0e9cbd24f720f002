//! Reading settings' values from text.

use super::config::Field;
use super::pairs::Pairs;
use super::setting::{Kind, Setting};
use super::value::{Value, Values};
use evotab_text::error::{Diagnostic, Error, Result, quoted, suggestion};

/// Takes `2.5e6` too, but not `1.000` or `1,000`, which people read in two ways.
fn whole(text: &str, min: u32, max: u32) -> Option<u32> {
    let number: f64 = text.parse().ok().filter(|_| !text.contains('.') || text.contains('e'))?;
    let fits = number.fract() == 0.0 && (f64::from(min)..=f64::from(max)).contains(&number);
    fits.then_some(number as u32)
}

/// Such as `1,000`, which is a thousand to some people and one to others.
fn may_be_thousands(text: &str) -> bool {
    let digits = |part: &str| part.bytes().all(|byte| byte.is_ascii_digit());
    text.trim_start_matches(['-', '−']).split_once(',').is_some_and(|(before, after)| {
        (1..=3).contains(&before.len())
            && !before.starts_with('0')
            && after.len() == 3
            && digits(before)
            && digits(after)
    })
}

impl Kind {
    fn read(&self, text: &str) -> Option<Value> {
        match *self {
            Self::Whole { min, max } => whole(text, min, max).map(Value::Whole),
            Self::Even { min, max } => {
                whole(text, min, max).filter(|n| n % 2 == 0).map(Value::Whole)
            }
            Self::Real { .. } if may_be_thousands(text) => None,
            Self::Real { min, max } => {
                let number: f64 = text.replace(',', ".").replace('−', "-").parse().ok()?;
                // Adding zero turns -0 into 0, so that it has one spelling.
                (min..=max).contains(&number).then_some(Value::Real(number + 0.0))
            }
            Self::Choice { options } => {
                // A switch may stand for one of Python's truth values.
                let is_switch = options.contains(&"on") && options.len() == 2;
                let text = match text {
                    "true" if is_switch => "on",
                    "false" if is_switch => "off",
                    _ => text,
                };
                options.iter().find(|option| **option == text).map(|option| Value::Choice(option))
            }
            Self::Payoffs { largest, most_rows } => {
                let each = Self::Real { min: -largest, max: largest };
                let parts = text.split(['x', '×']).map(|part| each.read(part.trim())?.number());
                let items: Vec<f64> = parts.collect::<Option<_>>()?;
                (2..=most_rows)
                    .any(|rows| items.len() == 2 * rows * rows)
                    .then_some(Value::Reals(items))
            }
            Self::Word { longest } => {
                let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"-._".contains(&byte);
                let fits = (1..=longest).contains(&text.len()) && text.bytes().all(is_plain);
                fits.then(|| Value::Word(text.replace('_', "-").into()))
            }
            Self::Text { .. } => None,
            Self::List { min, max, group, fewest, most } => {
                let parts = text.split(['x', '×']).filter(|_| text != "none");
                let items: Vec<u32> =
                    parts.map(|part| whole(part.trim(), min, max)).collect::<Option<_>>()?;
                let fits = items.len().is_multiple_of(group)
                    && (fewest..=most).contains(&(items.len() / group));
                fits.then_some(Value::List(items))
            }
        }
    }
}

impl Setting {
    /// Like [`Self::parse`], for a setting that belongs to no table. `T` must suit its kind.
    pub fn parse_as<T: Field>(&self, text: &str) -> Result<T> {
        Ok(T::of(&self.parse(text)?).expect("the type suits the setting"))
    }

    /// Reads a value from lower-case text.
    pub fn parse(&self, text: &str) -> Result<Value> {
        self.kind.read(text).ok_or_else(|| {
            let hint = match self.kind {
                Kind::Choice { options } => suggestion(text, options.iter().copied()),
                _ if may_be_thousands(text) => " Write it without a comma.".to_owned(),
                _ => String::new(),
            };
            let (key, allowed) = (self.key, self.kind.describe());
            let message = format!("{key} must be {allowed}, not {}.{hint}", quoted(text));
            Error::new(Diagnostic::from(message).about(key))
        })
    }
}

/// The last value that these presets give to a key.
pub(crate) fn preset_of<'a>(presets: &[&'a str], key: &str) -> Option<&'a str> {
    let mut parts = presets.iter().flat_map(|spec| spec.split('&')).rev();
    parts.find_map(|part| part.strip_prefix(key)?.strip_prefix('='))
}

/// Gives each setting that applies its value: from the pairs, else the presets, else its default.
pub fn read_values<'a>(
    settings: impl IntoIterator<Item = &'a Setting>,
    pairs: &Pairs,
    presets: &[&str],
) -> Result<Values> {
    let mut values = Values::default();
    for setting in settings {
        let applies = setting.only_when.is_none_or(|(key, any)| {
            matches!(values.get(key), Some(Value::Choice(chosen)) if any.contains(chosen))
        });
        if applies {
            let text = pairs.get(setting.key).or_else(|| preset_of(presets, setting.key));
            values.set(setting.key, setting.parse(text.unwrap_or(setting.default))?);
        }
    }
    Ok(values)
}

/// `others` are further keys that may have been meant.
pub(crate) fn not_a_setting(key: &str, of: &str, keys: &[&str], others: &[&str]) -> Error {
    let hint = suggestion(key, keys.iter().chain(others).copied());
    let (key, keys) = (quoted(key), keys.join(", "));
    Error::new(format!("{key} is not a setting of {of}.{hint} The settings are: {keys}."))
}

#[cfg(test)]
impl Values {
    /// The table's defaults, changed by a trusted `key=value&…` text.
    pub fn of(settings: &[Setting], changes: &str) -> Self {
        read_values(settings, &Pairs::default(), &[changes]).unwrap()
    }
}
