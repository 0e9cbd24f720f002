//! What an agent believes its actions are worth, given the others' if its pool has them.

use super::minibatch::{Minibatch, Samples};
use super::net::{ForwardPass, Net};
use super::svgd::Svgd;
use super::{AgentShape, CriticStats};
use crate::policy::LEAST_LOGIT;
use crate::policy::mlp::Activation;
use evotab_math::Block;
use evotab_math::elementary::{exp, ln};
use evotab_math::lanes::Lanes;
use evotab_math::stats::{larger, sum};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// The draws that a soft value is taken over.
pub(super) const DRAWS: usize = 16;

#[derive(Serialize, Deserialize)]
pub(super) struct Critic {
    /// From the situation, the agent's action and the others' actions.
    pub net: Net,
    situation: usize,
}

/// What follows a chunk's steps, given what the agent and the others do next.
pub(super) type Future<'a> = &'a dyn Fn(&Samples, &[Block], &[Block]) -> Block;

/// `temperature` times the logarithm of the mean of `exp(value / temperature)`.
pub(super) fn soft_mean(values: &[Block], temperature: f32) -> Block {
    let largest = values.iter().copied().fold(values[0], Block::at_least);
    let gap =
        |&value: &Block| ((value - largest) / temperature).at_least(Block::splat(LEAST_LOGIT));
    largest + ln(sum(values.iter().map(gap).map(exp)) / values.len() as f32) * temperature
}

impl Critic {
    pub(super) fn new(sizes: &AgentShape) -> Self {
        let inputs = sizes.situation + sizes.policy[sizes.policy.len() - 1] + sizes.others;
        let hidden = sizes.critic.expect("a learner with a critic reads the replay");
        let widths = [&[inputs], hidden, &[1]].concat();
        let net = Net::new(widths, Activation::Relu, sizes.key.member(1));
        Self { net, situation: sizes.situation }
    }

    pub(super) fn judge(
        &self,
        situation: &[Block],
        action: &[Block],
        others: &[Block],
    ) -> ForwardPass {
        self.net.forward(&[situation, action, others])
    }

    /// The value's gradient for these numbers of the joint action, in which its own come first.
    pub(super) fn grads(&self, judged: &ForwardPass, of: Range<usize>) -> Vec<Block> {
        self.net.input_grads(judged, self.situation + of.start..self.situation + of.end)
    }

    pub(super) fn target_value(
        &self,
        situation: &[Block],
        action: &[Block],
        others: &[Block],
    ) -> Block {
        self.net.forward_target(&[situation, action, others]).outputs()[0]
    }

    /// The target's soft value over the part of the joint action that this sampler draws.
    pub(super) fn soft_value(
        &self,
        [situation, fixed]: [&[Block]; 2],
        sampler: &Svgd,
        minibatch: &Minibatch,
    ) -> Block {
        let (space, free) = (sampler.space, sampler.net.outputs());
        let (temperature, draws) = (minibatch.tuning.temperature(), &minibatch.draws);
        let value = |_| self.target_value(situation, fixed, &space.uniform(draws.uniform(free)));
        let values: Vec<Block> = (0..DRAWS).map(value).collect();
        soft_mean(&values, temperature) + temperature * space.log_volume(free)
    }

    /// The temporal-difference target of each step.
    pub(super) fn targets(minibatch: &Minibatch, future: Future) -> Vec<Block> {
        let target = |chunk: &Samples| {
            let reward = chunk.step.reward * minibatch.tuning.replay().reward_scale;
            let next = chunk.next.as_ref().zip(minibatch.tuning.discount());
            let Some(((own, others), discount)) = next else { return reward };
            reward + (-chunk.step.done + 1.0) * discount * future(chunk, own, others)
        };
        minibatch.batch.iter().map(target).collect()
    }

    /// Gives the loss with its statistics, and the gradient of minus the loss.
    pub(super) fn loss(&self, batch: &[Samples], targets: &[Block]) -> (CriticStats, Vec<f32>) {
        let (mut sums, mut found, mut square) = (self.net.sums(), CriticStats::default(), 0.0);
        for (chunk, &target) in batch.iter().zip(targets) {
            let judged = self.judge(chunk.step.situation, chunk.step.action, &chunk.step.others);
            let value = judged.outputs()[0];
            self.net.backward(&judged, &[(target - value) * chunk.weight], &mut sums);
            found.loss += chunk.mean((target - value) * (target - value)) / 2.0;
            found.mean += chunk.mean(value);
            square += chunk.mean(value * value);
        }
        found.std_dev = larger(0.0, square - found.mean * found.mean).sqrt();
        (found, self.net.gradient(sums))
    }

    pub(super) fn fit(&mut self, minibatch: &Minibatch, targets: &[Block]) -> CriticStats {
        let (readings, gradient) = self.loss(&minibatch.batch, targets);
        self.net.climb(gradient, minibatch.tuning.replay().critic_lr, minibatch.tuning);
        readings
    }
}
