//! A deterministic policy that explores by adding noise.

use super::AgentShape;
use super::minibatch::{Minibatch, Samples, open_uniform};
use super::net::Net;
use super::settings::Tuning;
use super::space::UnitSpace;
use evotab_math::Block;
use evotab_math::elementary::ln;
use evotab_math::lanes::Lanes;
use evotab_math::random::{Draw, Stream};
use evotab_math::stats::sum;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct NoisyActor {
    pub net: Net,
    pub space: UnitSpace,
    /// The Ornstein-Uhlenbeck noise on each action.
    drift: Vec<f32>,
}

/// What an action is worth in a chunk's steps, and its gradient.
pub(super) type Worth<'a> = &'a dyn Fn(usize, &Samples, &[Block]) -> (Block, Vec<Block>);

impl NoisyActor {
    pub(super) fn new(sizes: &AgentShape) -> Self {
        let net = Net::new(sizes.policy.clone(), sizes.activation, sizes.key);
        Self { drift: vec![0.0; net.outputs()], net, space: sizes.space }
    }

    pub(super) fn act(
        &mut self,
        obs: &[f32],
        fresh: bool,
        tuning: &Tuning,
        draws: &mut Stream,
    ) -> Vec<f32> {
        let mut outputs = self.net.answer(obs);
        if self.space != UnitSpace::Cube {
            outputs.iter_mut().for_each(|logit| *logit -= ln(-ln(open_uniform(draws))));
            return self.space.squashed(&outputs);
        }
        let mut actions = self.space.squashed(&outputs);
        for (action, drift) in actions.iter_mut().zip(&mut self.drift) {
            *drift = if fresh { 0.0 } else { 0.85 * *drift } + 0.3 * draws.normal();
            *action = (*action + tuning.noise() * *drift).within(1.0);
        }
        actions
    }

    pub(super) fn action(&self, obs: &[Block]) -> Vec<Block> {
        self.space.squashed(self.net.forward(&[obs]).outputs())
    }

    pub(super) fn target_action(&self, obs: &[Block]) -> Vec<Block> {
        self.space.squashed(self.net.forward_target(&[obs]).outputs())
    }

    /// The mean worth of its actions less the cost of its outputs, and the gradient of that.
    pub(super) fn gain(&self, minibatch: &Minibatch, worth: Worth) -> (f64, Vec<f32>) {
        let (mut sums, mut gain) = (self.net.sums(), 0.0);
        let cost = minibatch.tuning.output_cost() / self.drift.len() as f32;
        for (index, chunk) in minibatch.batch.iter().enumerate() {
            let pass = self.net.forward(&[chunk.step.obs]);
            let action = self.space.squashed(pass.outputs());
            let (value, mut grads) = worth(index, chunk, &action);
            self.space.pull_back(&action, &mut grads);
            for (grad, &output) in grads.iter_mut().zip(pass.outputs()) {
                *grad = (*grad - output * (2.0 * cost)) * chunk.weight;
            }
            self.net.backward(&pass, &grads, &mut sums);
            gain += chunk
                .mean(value - sum(pass.outputs().iter().map(|&output| output * output)) * cost);
        }
        (gain, self.net.gradient(sums))
    }
}
