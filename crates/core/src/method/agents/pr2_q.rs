//! Tabular PR2-Q, as in the code of Wen et al. (2019). Against a player of mixes, each of the
//! other's actions counts by its share.

use super::ddpg::DDPG;
use super::mixer::{MixUpdate, Mixer, unless_payoff_table};
use super::pr2_ac::PR2_PAPERS;
use super::{AgentMethod, AgentShape, Pool, Reads, Tuning};
use crate::method::{Learning, MethodEntry};
use crate::policy::softmax;
use evotab_math::random::Draw;
use serde::{Deserialize, Serialize};

pub(crate) const PR2_Q: MethodEntry = MethodEntry {
    id: "pr2-q",
    title: "Recursive reasoning (PR2-Q)",
    summary: "Each agent counts how the other has answered each of its actions, and leans to those that paid.",
    rule: &[
        (
            "Q(a, b) → r,  ρ(b | a) = count(a, b) / count(a)",
            "Remember what each pair paid, and how the other answered.",
        ),
        (
            "π(a) ∝ exp(Σ ρ(b | a) · Q(a, b) / `temperature`)",
            "Lean to the actions whose usual answer pays.",
        ),
    ],
    papers: PR2_PAPERS,
    learning: Learning::Agents(&AgentMethod {
        build: |shape| Box::new(Pr2Q::agent(shape)),
        pool: Pool::Joint,
        passes: 0,
        reads: &[Reads::Temperature],
        why_unsuited: unless_payoff_table,
    }),
    ..DDPG
};

/// The rounds after which the values move half way to each reward.
const SETTLING: f64 = 10_000.0;

/// Both tables have a row for each of its own actions, and a column for each of the other's.
#[derive(Serialize, Deserialize)]
struct Pr2Q {
    values: Vec<f64>,
    counts: Vec<f64>,
    rounds: f64,
}

impl Pr2Q {
    fn agent(sizes: &AgentShape) -> Mixer<Self> {
        let (mut draws, actions) = (sizes.key.stream(0), sizes.payoffs().size);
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
            *logit = (earned / (counts.iter().sum::<f64>() + 0.01)) as f32 / tuning.temperature();
        }
        softmax(mix);
    }
}
