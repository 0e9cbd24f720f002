//! An arm for each value of one setting, or for each pair of values of two.

use super::contrast::{Difference, differences_in};
use super::link::NOT_AN_ARMS;
use super::{Arm, Comparison, MOST_ARMS, THRESHOLD};
use evotab_core::settings::pairs::Pairs;
use evotab_core::spec::Spec;
use evotab_math::stats::ascending;
use evotab_text::error::{Error, Result, quoted};
use evotab_text::words::distinct;

/// A longer value is a file or a table, and cannot label an axis.
const LONGEST_LEVEL: usize = 30;
/// These say what an arm is, and have no preset to go back to.
const NAMING: [&str; 2] = ["algo", "env"];

/// A setting that the arms sweep.
pub struct Swept {
    pub key: String,
    /// Numbers rise; other values come in the order of the arms.
    pub levels: Vec<String>,
    pub is_numeric: bool,
    /// Each arm's place among the levels.
    pub places: Vec<usize>,
}

impl Swept {
    fn new(key: String, values: &[String]) -> Self {
        let (mut levels, number) = (distinct(values.to_vec()), |text: &String| text.parse().ok());
        let is_numeric = levels.iter().all(|level| number(level).is_some());
        if is_numeric {
            levels.sort_by(|a, b| ascending(&number(a).unwrap_or(0.0), &number(b).unwrap_or(0.0)));
        }
        let places = values.iter().filter_map(|value| levels.iter().position(|it| it == value));
        Self { key, is_numeric, places: places.collect(), levels }
    }
}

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

/// Two ways to write one value, such as 0.1 and 0.10, would train the same runs twice.
fn refuse_twins(arms: &[Arm], changes: &[Pairs]) -> Result<()> {
    let parts: Vec<_> = arms.iter().map(Arm::parts).collect();
    let twin_of = |later| Some([parts[..later].iter().position(|it| *it == parts[later])?, later]);
    let Some(twins) = (0..arms.len()).find_map(twin_of) else { return Ok(()) };
    let [first, second] = twins.map(|arm| {
        let words = changes[arm].iter().map(|(key, value)| format!("{key}={value}"));
        quoted(&words.collect::<Vec<_>>().join(" "))
    });
    Err(Error::new(format!(
        "{first} and {second} are the same, so two arms would be alike. Give each value once."
    )))
}

impl Arm {
    /// With the preset's values for these settings.
    fn without(&self, keys: &[String]) -> Result<Self> {
        let mut pairs = Pairs::written(&self.typed())?;
        keys.iter().for_each(|key| _ = pairs.take(key));
        Ok(Self { spec: Spec::resolve(&pairs, true)?, ..self.clone() })
    }
}

impl Comparison {
    /// The first arm with every combination of the values. Each of the `sweeps` is `key=values`.
    /// What an earlier sweep varied goes back to its preset.
    pub(crate) fn swept(&self, sweeps: &[&str]) -> Result<Self> {
        let read = |sweep: &&str| {
            let form = "A sweep is a setting and at least two values, such as sigma=0.1, 0.2.";
            let (key, values) = sweep.split_once('=').ok_or_else(|| Error::new(form))?;
            let (key, values) = (key.trim().to_lowercase().replace('_', "-"), separated(values)?);
            if NOT_AN_ARMS.contains(&key.as_str()) {
                return Err(Error::new(format!("{key} cannot be swept: the comparison sets it.")));
            }
            if values.len() < 2 {
                return Err(Error::new(form));
            }
            Ok((key, values.iter().map(|value| value.to_lowercase()).collect::<Vec<_>>()))
        };
        let sweeps: Vec<_> = sweeps.iter().map(read).collect::<Result<_>>()?;
        if sweeps.len() > 2 || sweeps.len() == 2 && sweeps[0].0 == sweeps[1].0 {
            return Err(Error::new("A sweep takes one setting, or two different ones."));
        }
        let count = sweeps.iter().fold(1_usize, |count, it| count.saturating_mul(it.1.len()));
        if count > MOST_ARMS {
            return Err(Error::new(format!(
                "That sweep has {count} arms; the limit is {MOST_ARMS}. Use fewer values."
            )));
        }
        let first = self.arms[0].without(&self.earlier_sweep())?;
        let changes_of = |mut index: usize| {
            let mut changes = Pairs::default();
            for (key, values) in sweeps.iter().rev() {
                changes.set(key, &values[index % values.len()]);
                index /= values.len();
            }
            changes
        };
        let changes: Vec<Pairs> = (0..count).map(changes_of).collect();
        let arm = |changes: &Pairs| {
            let spec = first.with_all(changes)?.using_all(changes)?;
            Ok(Arm { spec, label: None, ..first.clone() })
        };
        let arms: Vec<Arm> = changes.iter().map(arm).collect::<Result<_>>()?;
        refuse_twins(&arms, &changes)?;
        let swept = self.with_arms(arms)?;
        if self.plan().is_some() { Ok(swept) } else { swept.changed("rescore", "on") }
    }

    /// The settings that the arms vary, if a sweep made them. A sweep leaves its arms without
    /// labels, and has a comparison score its winner again.
    fn earlier_sweep(&self) -> Vec<String> {
        let is_made_so = self.arms.iter().all(|arm| arm.label.is_none())
            && (self.plan().is_some() || !self.fresh_seeds().is_empty());
        let keys = self.sweep().into_iter().map(|swept| swept.key);
        keys.filter(|key| is_made_so && !NAMING.contains(&key.as_str())).collect()
    }

    /// In sentences, what a sweep did with the settings that set the first arm apart before it.
    pub(super) fn settled_by_sweep(&self, after: &Self) -> Vec<String> {
        let (chosen, varied) = (self.arms[0].typed_parts(), after.differences());
        let (earlier, parts) = (self.earlier_sweep(), after.arms[0].parts());
        let sentence = |Difference { key, .. }: Difference| {
            let (_, value) = parts.iter().find(|part| part.0 == key)?;
            if NAMING.contains(&key.as_str()) || varied.iter().any(|it| it.key == key) {
                None
            } else if earlier.contains(&key) {
                Some(format!("The earlier sweep has ended, so every arm has {key}={value} again."))
            } else if chosen.iter().all(|part| part.0 != key) {
                None
            } else if value.len() > LONGEST_LEVEL {
                Some(format!("Every arm keeps arm A's {key}."))
            } else {
                Some(format!("Every arm keeps arm A's {key}={value}."))
            }
        };
        self.differences().into_iter().filter_map(sentence).collect()
    }

    /// The one or two settings that were chosen to set the arms apart; empty if there are more, if
    /// an arm lacks one, or if two arms are alike.
    pub fn sweep(&self) -> Vec<Swept> {
        let chosen = differences_in(&self.arms.iter().map(Arm::typed_parts).collect::<Vec<_>>());
        let mut differences = self.differences();
        differences
            .retain(|it| it.key != THRESHOLD.key && chosen.iter().any(|own| own.key == it.key));
        let swept = differences.into_iter().map(|difference| {
            let values: Option<Vec<String>> = difference.values.into_iter().collect();
            Some(Swept::new(difference.key, &values?))
        });
        let swept: Vec<Swept> = swept.collect::<Option<_>>().unwrap_or_default();
        let cell = |arm: usize| swept.iter().map(|it| it.places[arm]).collect::<Vec<_>>();
        let is_sweep = swept.len() <= 2
            && distinct((0..self.arms.len()).map(cell)).len() == self.arms.len()
            && swept.iter().flat_map(|it| &it.levels).all(|level| level.len() <= LONGEST_LEVEL)
            // The arms' own labels already name the methods, or the tasks.
            && swept.iter().any(|it| !NAMING.contains(&it.key.as_str()));
        if is_sweep { swept } else { Vec::new() }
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

    fn study(kind: &str, arms: &str) -> Comparison {
        format!("kind={kind}&env=Pendulum&algo=es&{arms}").parse().unwrap()
    }

    fn settings(study: &Comparison) -> Vec<String> {
        study.arms.iter().map(Arm::own_settings).collect()
    }

    #[test]
    fn a_value_that_is_given_twice_is_refused() {
        for (sweeps, twin) in [
            (&["sigma=0.1, 0.2, 0.10"][..], "sigma=0.10"),
            (&["sigma=1e-1; 0,1"], "sigma=0,1"),
            (&["env=Pendulum, Pendulum-v1"], "env=pendulum-v1"),
            (&["sigma=0.1, 0.2", "lr=1, 1.0"], "lr=1.0"),
        ] {
            let message = study("comparison", "seeds=2").swept(sweeps).unwrap_err().to_string();
            assert!(message.contains(twin) && message.contains("each value once"), "{message}");
        }
    }

    #[test]
    fn a_second_sweep_starts_from_the_preset_of_what_the_first_one_varied() {
        for kind in ["comparison", "robustness"] {
            let plain = study(kind, "test=3");
            let expected = settings(&plain.swept(&["lr=1, 2"]).unwrap());
            for first in [&["gravity=2, 20"][..], &["gravity=2, 20", "lr=3, 4"]] {
                let before = plain.swept(first).unwrap();
                let after = before.swept(&["lr=1, 2"]).unwrap();
                assert_eq!(settings(&after), expected);
                assert_eq!(
                    before.side_effects("sweep", &after),
                    "The earlier sweep has ended, so every arm has gravity=10 again."
                );
            }
        }
    }

    #[test]
    fn a_sweep_keeps_what_was_typed_for_the_first_arm_and_says_so() {
        let before = study("comparison", "a.gravity=2&b.gravity=20");
        let after = before.swept(&["lr=1, 2"]).unwrap();
        assert!(settings(&after).iter().all(|own| own.contains("gravity=2")));
        assert_eq!(before.side_effects("sweep", &after), "Every arm keeps arm A's gravity=2.");
    }
}
