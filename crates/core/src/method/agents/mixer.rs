//! An agent of a matrix game that keeps one mix of its actions, whatever it sees.

use super::replay::Experience;
use super::{Agent, AgentShape, Tuning};
use crate::env::game::matrix::Payoffs;
use crate::policy::Architecture;
use crate::rollout::Task;
use evotab_math::Block;
use evotab_math::lanes::Lanes;
use evotab_math::random::{Draw, Stream};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

pub(super) fn unless_payoff_table(task: &Task) -> Option<&'static str> {
    task.game().and_then(|game| game.table.as_ref()).is_none().then_some("it needs a payoff table")
}

/// How a mix is learned.
pub(super) trait MixUpdate: Send + Sync + Serialize + DeserializeOwned {
    /// Whether it plays one action drawn from the mix, and not the mix itself.
    const DRAWS: bool;
    /// `played` are its own mix and the other's, in the round that paid `reward`.
    fn revise(&mut self, mix: &mut [f32], played: [&[f32]; 2], reward: f32, tuning: &Tuning);
}

#[derive(Serialize, Deserialize)]
pub(super) struct Mixer<R> {
    mix: Vec<f32>,
    rule: R,
    policy: Vec<usize>,
}

impl<R> Mixer<R> {
    pub(super) fn new(sizes: &AgentShape, mix: Vec<f32>, rule: R) -> Self {
        Self { mix, rule, policy: sizes.policy.clone() }
    }
}

impl<R: MixUpdate> Agent for Mixer<R> {
    /// All weights are zero, and the last biases give the mix.
    fn policy(&self) -> Vec<f32> {
        let logits: Vec<f32> =
            self.mix.iter().map(|chance| libm::logf(chance.at_least(1e-9))).collect();
        let biases =
            if let [first, second] = logits[..] { vec![(first - second) / 2.0] } else { logits };
        [vec![0.0; Architecture::plain_size(&self.policy) - biases.len()], biases].concat()
    }

    fn act(&mut self, _: &[f32], _: bool, _: &Tuning, draws: &mut Stream) -> Vec<f32> {
        if !R::DRAWS {
            return Payoffs::action_of(&self.mix);
        }
        let mut left = draws.uniform() as f32;
        let passed = self.mix[..self.mix.len() - 1].iter().take_while(|&&chance| {
            left -= chance;
            left >= 0.0
        });
        let mut pure = vec![0.0; self.mix.len()];
        pure[passed.count()] = 1.0;
        Payoffs::action_of(&pure)
    }

    fn target_action(&self, _: &[Block]) -> Vec<Block> {
        Payoffs::action_of(&self.mix).into_iter().map(Block::splat).collect()
    }

    fn notice(&mut self, step: &Experience<f32>, tuning: &Tuning) {
        let [own, other] = [step.action, &step.others].map(Payoffs::mix_of);
        self.rule.revise(&mut self.mix, [&own, &other], step.reward, tuning);
    }
}
