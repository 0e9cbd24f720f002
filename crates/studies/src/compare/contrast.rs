//! What sets a comparison's arms apart: the settings that differ, and labels made from them.

use super::link::Parts;
use super::{Arm, Comparison, letter};
use evotab_core::rollout::conditions::{Perturb, RobustnessConfig};
use evotab_core::settings::config::Choice;
use evotab_core::settings::{Value, setting};
use evotab_text::words::distinct;
use serde::Serialize;
use xxhash_rust::xxh64::xxh64;

/// A long value, such as a model, would make up most of a table, and stands as its hash.
pub(crate) fn in_a_table(value: &str) -> String {
    const LONGEST: usize = 100;
    if value.len() <= LONGEST {
        return value.to_owned();
    }
    format!("hash-{:016x}", xxh64(value.as_bytes(), 0))
}

/// A setting, and its value in each arm that has it.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    pub key: String,
    pub values: Vec<Option<String>>,
}

pub(super) fn differences_in(arms: &[Parts]) -> Vec<Difference> {
    let difference = |key: &String| {
        let value = |arm: &Parts| arm.iter().find(|part| part.0 == *key).map(|part| part.1.clone());
        let values: Vec<_> = arms.iter().map(value).collect();
        let differs = values.iter().any(|value| *value != values[0]);
        differs.then(|| Difference { key: key.clone(), values })
    };
    distinct(arms.iter().flatten().map(|part| &part.0)).into_iter().filter_map(difference).collect()
}

impl Arm {
    fn is_like(&self, other: &Self) -> bool {
        (self.spec.entry.id, self.spec.method.id) == (other.spec.entry.id, other.spec.method.id)
    }
}

impl Comparison {
    pub(crate) fn differences(&self) -> Vec<Difference> {
        differences_in(&self.arms.iter().map(Arm::parts).collect::<Vec<_>>())
    }

    /// Whether a setting was chosen for this arm, or for another of its method that differs in it.
    fn sets_apart(&self, index: usize, difference: &Difference, chosen: &[Parts]) -> bool {
        let Difference { key, values } = difference;
        let has_chosen = |at: usize| chosen[at].iter().any(|part| part.0 == *key);
        let is_rival = |at: usize| {
            self.arms[at].is_like(&self.arms[index])
                && values[at] != values[index]
                && has_chosen(at)
        };
        has_chosen(index) || (0..self.arms.len()).any(is_rival)
    }

    fn made_label(&self, index: usize, differences: &[Difference], chosen: &[Parts]) -> String {
        const LONGEST_NUMBERS: usize = 16;
        const MOST_WORDS: usize = 4;
        let word = |Difference { key, values }: &Difference| {
            values[index].as_ref().map(|value| match key.as_str() {
                "env" | "source" | "class" | "model" => self.arms[index].spec.task_name(),
                "algo" => value.clone(),
                _ if value.len() > LONGEST_NUMBERS && value.contains(char::is_numeric) => {
                    format!("own {key}")
                }
                _ => format!("{key}={value}"),
            })
        };
        let telling = differences.iter().filter(|it| self.sets_apart(index, it, chosen));
        let words: Vec<String> = distinct(telling.filter_map(word));
        match words.len() {
            0 => self.arms[index].spec.method.id.to_owned(),
            1..=MOST_WORDS => words.join(" "),
            all => format!("{} +{} more", words[..MOST_WORDS - 1].join(" "), all + 1 - MOST_WORDS),
        }
    }

    /// The arm that this one is measured against: the nearest of its own method that trained
    /// unperturbed, or else an earlier one. The only arm of a method is set against the first.
    pub(super) fn baseline(&self, index: usize) -> Option<usize> {
        let (own, parts) = (&self.arms[index], self.arms[index].run_parts());
        let is_plain = |arm: &Arm| {
            arm.spec.values.get(setting!(RobustnessConfig::perturb).key)
                == Some(&Value::Choice(Perturb::None.id()))
        };
        let kin = (0..self.arms.len()).filter(|&at| at != index && self.arms[at].is_like(own));
        if kin.clone().next().is_none() {
            return (index > 0).then_some(0);
        }
        let suits = |&at: &usize| match (is_plain(own), is_plain(&self.arms[at])) {
            (false, true) => true,
            (true, false) => false,
            _ => at < index,
        };
        kin.filter(suits).min_by_key(|&at| {
            let gaps = self.arms[at].run_parts().into_iter().filter(|part| !parts.contains(part));
            (!is_plain(&self.arms[at]), gaps.count())
        })
    }

    /// The arms' own labels, or else what was chosen for each and not merely left to its preset.
    pub fn labels(&self) -> Vec<String> {
        let differences = self.differences();
        let chosen: Vec<_> = self.arms.iter().map(Arm::typed_parts).collect();
        let made = |(index, arm): (usize, &Arm)| {
            arm.label.clone().unwrap_or_else(|| self.made_label(index, &differences, &chosen))
        };
        let labels: Vec<String> = self.arms.iter().enumerate().map(made).collect();
        let told_apart = |(index, label): (usize, &String)| {
            let is_alone = labels.iter().filter(|other| *other == label).count() == 1;
            if is_alone { label.clone() } else { format!("{label} ({})", letter(index)) }
        };
        labels.iter().enumerate().map(told_apart).collect()
    }
}
