//! Thompson sampling between two arms: reward alone, or reward and diversity.

use crate::method::persist::changing;
use evotab_math::random::{Draw, Stream};
use evotab_math::stats::larger;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// When the arm just played counts as a success.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) enum BanditRule {
    /// The members' mean return rose. Every trial counts.
    Paper,
    /// It beat the five before it, a tie counting a half. Only the last 50 trials count.
    Release,
}

const WINDOW: usize = 5;
const MEMORY: usize = 50;

#[derive(Serialize, Deserialize)]
pub(super) struct Bandit {
    rule: BanditRule,
    /// Each arm's Beta distribution: one more than its successes, and than its failures.
    pub posteriors: [[f64; 2]; 2],
    #[serde(serialize_with = "changing")]
    recent_returns: VecDeque<f64>,
    #[serde(serialize_with = "changing")]
    recent_trials: VecDeque<(usize, f64)>,
    #[serde(serialize_with = "changing")]
    played: Option<usize>,
}

impl Bandit {
    pub(super) fn new(rule: BanditRule) -> Self {
        let (recent_returns, recent_trials) = (VecDeque::new(), VecDeque::new());
        Self { rule, posteriors: [[1.0; 2]; 2], recent_returns, recent_trials, played: None }
    }

    /// Whether its arms exist, and its posteriors stay ones that can be drawn from.
    pub(super) fn is_sound(&self) -> bool {
        let mut forgotten = Self { posteriors: self.posteriors, ..Self::new(self.rule) };
        for &(arm, success) in &self.recent_trials {
            if arm > 1 || !(0.0..=1.0).contains(&success) {
                return false;
            }
            forgotten.count((arm, success), -1.0);
        }
        self.played.is_none_or(|arm| arm <= 1)
            && forgotten.posteriors.as_flattened().iter().all(|count| (1.0..1e9).contains(count))
    }

    fn count(&mut self, (arm, success): (usize, f64), times: f64) {
        self.posteriors[arm][0] += times * success;
        self.posteriors[arm][1] += times * (1.0 - success);
    }

    /// Judges the arm last played by the mean return that followed it.
    pub(super) fn observe(&mut self, mean_return: f64) {
        let window = if self.rule == BanditRule::Paper { 1 } else { WINDOW };
        if let Some(arm) = self.played.filter(|_| self.recent_returns.len() == window) {
            let bar = self.recent_returns.iter().copied().fold(f64::NEG_INFINITY, larger);
            let tie = self.rule == BanditRule::Release && mean_return == bar;
            let trial = (arm, if tie { 0.5 } else { f64::from(u8::from(mean_return > bar)) });
            self.count(trial, 1.0);
            if self.rule == BanditRule::Release {
                self.recent_trials.push_back(trial);
            }
            if self.recent_trials.len() > MEMORY {
                let oldest = self.recent_trials.pop_front();
                oldest.into_iter().for_each(|trial| self.count(trial, -1.0));
            }
        }
        self.recent_returns.push_back(mean_return);
        if self.recent_returns.len() > window {
            self.recent_returns.pop_front();
        }
    }

    /// Whether to seek diversity in this iteration.
    pub(super) fn choose(&mut self, stream: &mut Stream) -> bool {
        let [reward, diversity] = self.posteriors.map(|[a, b]| beta(stream, a, b));
        let opening = self.rule == BanditRule::Release && self.played.is_none();
        let seek = diversity > reward && !opening;
        self.played = Some(seek.into());
        seek
    }
}

fn beta(stream: &mut Stream, a: f64, b: f64) -> f64 {
    let first = gamma(stream, a);
    first / (first + gamma(stream, b))
}

/// Marsaglia and Tsang's method (2000), for a shape of at least 1.
fn gamma(stream: &mut Stream, shape: f64) -> f64 {
    let d = shape - 1.0 / 3.0;
    loop {
        let x = f64::from(stream.normal());
        let root = 1.0 + x / (9.0 * d).sqrt();
        let v = root * root * root;
        if v > 0.0 && libm::log(1.0 - stream.uniform()) < 0.5 * x * x + d - d * v + d * libm::log(v)
        {
            return d * v;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::method::diversity::tests::reference;
    use evotab_math::random::{Key, Purpose};

    fn played(rule: BanditRule, turns: impl IntoIterator<Item = (f64, usize)>) -> [[f64; 2]; 2] {
        let mut bandit = Bandit::new(rule);
        for (mean_return, next_arm) in turns {
            bandit.observe(mean_return);
            bandit.played = Some(next_arm);
        }
        bandit.posteriors
    }

    #[test]
    fn the_papers_rule_credits_a_rise_to_the_arm_just_played() {
        let turns = [(1.0, 0), (2.0, 1), (2.0, 1), (0.0, 1), (3.0, 0)];
        assert_eq!(played(BanditRule::Paper, turns), [[2.0, 1.0], [2.0, 3.0]]);
    }

    #[test]
    fn the_releases_rule_looks_five_back_halves_ties_and_forgets() {
        let turns = [9.0, 1.0, 2.0, 3.0, 4.0, 5.0, 5.0, 6.0].map(|value| (value, 1));
        assert_eq!(played(BanditRule::Release, turns), [[1.0, 1.0], [2.5, 2.5]]);
        let rising = (0..200).map(|turn| (f64::from(turn), usize::from(turn >= 179)));
        assert_eq!(played(BanditRule::Release, rising), [[31.0, 1.0], [21.0, 1.0]]);
    }

    #[test]
    fn each_arm_is_chosen_as_often_as_scipy_says_that_it_is_best() {
        for case in reference().thompson {
            let mut bandit =
                Bandit { posteriors: case.posteriors, ..Bandit::new(BanditRule::Paper) };
            let mut stream = Key::new(1, Purpose::Bandit).stream(0);
            let share =
                (0..40_000).filter(|_| bandit.choose(&mut stream)).count() as f64 / 40_000.0;
            assert!((share - case.second_wins).abs() < 0.008, "{share} for {:?}", case.posteriors);
        }
    }
}
