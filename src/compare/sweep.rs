//! An arm for each value of one setting.

use super::link::NOT_AN_ARMS;
use super::{Arm, Comparison, LETTERS};
use crate::error::{Error, Result, quoted};
use crate::settings::pairs::Pairs;

/// Commas, semicolons or spaces separate them. Where others do, a comma may be a decimal one.
fn separated(text: &str) -> Result<Vec<&str>> {
    let words: Vec<&str> = text.split([' ', '\t', ';']).filter(|word| !word.is_empty()).collect();
    let is_decimal = |word: &str| {
        words.len() > 1 && word.contains(',') && word.replace(',', ".").parse::<f64>().is_ok()
    };
    let separates = |word: &&str| word.ends_with(',') || word.contains(',') && !is_decimal(word);
    let mut values = Vec::new();
    for word in words.iter().map(|word| word.trim_matches(',')) {
        if !is_decimal(word) {
            values.extend(word.split(',').filter(|value| !value.is_empty()));
        } else if words.iter().any(separates) && !word.trim_start_matches('-').starts_with("0,") {
            return Err(Error::new(format!(
                "Is {} one value or two? Write {} for one, or {} for two.",
                quoted(word),
                word.replace(',', "."),
                word.replace(',', ", ")
            )));
        } else {
            values.push(word);
        }
    }
    Ok(values)
}

impl Comparison {
    /// The first arm with each of these values.
    pub(crate) fn swept(&self, key: &str, values: &str) -> Result<Self> {
        let key = key.trim().to_lowercase().replace('_', "-");
        if NOT_AN_ARMS.contains(&key.as_str()) {
            return Err(Error::new(format!("{key} cannot be swept: the comparison sets it.")));
        }
        let first = &self.arms[0];
        let arm = |value: &str| {
            let mut pairs = Pairs::default();
            pairs.set(&key, value);
            let spec = first.with(&key, value)?.using_all(&pairs)?;
            Ok(Arm { spec, label: None, ..first.clone() })
        };
        let values = separated(values)?.into_iter().take(LETTERS.len() + 1);
        let arms: Vec<Arm> = values.map(arm).collect::<Result<_>>()?;
        if !(2..=LETTERS.len()).contains(&arms.len()) {
            let most = LETTERS.len();
            return Err(Error::new(format!("A sweep takes 2 to {most} values, such as 0.1, 0.2.")));
        }
        let swept = self.with_arms(arms)?;
        if self.plan().is_some() { Ok(swept) } else { swept.changed("rescore", "on") }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comma_is_never_guessed_at() {
        for (text, values) in [
            ("1,2,3", "1|2|3"),
            ("1, 2 , 3,", "1|2|3"),
            ("1,5; 2,5", "1,5|2,5"),
            ("0,1, 0,2", "0,1|0,2"),
            ("0.1,0.2, 0.3", "0.1|0.2|0.3"),
            ("es,ars, ga", "es|ars|ga"),
        ] {
            assert_eq!(separated(text).unwrap().join("|"), values);
        }
        for text in ["1,2, 3", "1, 2,3", "1,2,3 4,5"] {
            assert!(
                separated(text).unwrap_err().to_string().contains("one value or two"),
                "{text}"
            );
        }
    }
}
