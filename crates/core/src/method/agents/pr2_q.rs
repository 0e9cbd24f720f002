//! Tabular PR2-Q, as in the code of Wen et al. (2019). Against a player of mixes, each of the
//! other's actions counts by its share.

use super::mixer::{MixUpdate, Mixer};
use super::{AgentShape, Tuning};
use crate::policy::softmax;
use evotab_math::random::Draw;
use serde::{Deserialize, Serialize};

/// The rounds after which the values move half way to each reward.
const SETTLING: f64 = 10_000.0;

/// Both tables have a row for each of its own actions, and a column for each of the other's.
#[derive(Serialize, Deserialize)]
pub(super) struct Pr2Q {
    values: Vec<f64>,
    counts: Vec<f64>,
    rounds: f64,
}

impl Pr2Q {
    pub(super) fn agent(sizes: &AgentShape, actions: usize) -> Mixer<Self> {
        let mut draws = sizes.key.stream(0);
        let values = (0..actions * actions).map(|_| draws.uniform()).collect();
        let rule = Self { values, counts: vec![0.0; actions * actions], rounds: 0.0 };
        Mixer::new(sizes, vec![1.0 / actions as f32; actions], rule)
    }
}

impl MixUpdate for Pr2Q {
    const DRAWS: bool = true;

    fn revise(&mut self, mix: &mut [f32], [own, other]: [&[f32]; 2], reward: f32, tuning: &Tuning) {
        let rate = SETTLING / (SETTLING + self.rounds);
        self.rounds += 1.0;
        let rows = self.values.chunks_mut(other.len()).zip(self.counts.chunks_mut(other.len()));
        for ((logit, &played), (values, counts)) in mix.iter_mut().zip(own).zip(rows) {
            for ((value, count), &answered) in values.iter_mut().zip(&mut *counts).zip(other) {
                let share = f64::from(played * answered);
                *value += rate * share * (f64::from(reward) - *value);
                *count += share;
            }
            let earned: f64 = values.iter().zip(&*counts).map(|(value, count)| value * count).sum();
            *logit = (earned / (counts.iter().sum::<f64>() + 0.01)) as f32 / tuning.temperature;
        }
        softmax(mix);
    }
}
