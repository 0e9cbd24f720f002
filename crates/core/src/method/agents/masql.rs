//! Multi-agent soft Q-learning: Wei, Wicke, Freelan and Luke (2018). Its policy is joint: it
//! draws its own action and the others', and plays the first.

use super::critic::Critic;
use super::ddpg::{DDPG, unless_several_agents};
use super::minibatch::{Minibatch, Samples};
use super::svgd::{Density, PARTICLES, Svgd};
use super::{Agent, AgentMethod, AgentShape, CriticStats, Pool, Reads, Tuning};
use crate::method::paper::{Paper, Venue};
use crate::method::{Learning, MethodEntry};
use crate::policy::Architecture;
use evotab_math::Block;
use evotab_math::lanes::Lanes;
use evotab_math::random::{Draw, Stream};
use serde::{Deserialize, Serialize};

pub(crate) const MASQL: MethodEntry = MethodEntry {
    id: "masql",
    title: "Soft Q-learning (MASQL)",
    summary: "Each agent draws a whole joint action, the better ones more often, and plays its own part of it.",
    rule: &[
        (
            "Q(s, a, b) → r + `discount` · soft max Q′(s′, ·, ·)",
            "b is the others' actions. The critic learns from `batch` replayed steps, at the rate `critic-lr`.",
        ),
        (
            "π(a, b | s) → exp(Q / `temperature`), scaled",
            "The policy learns to draw joint actions, and plays a.",
        ),
    ],
    papers: &[Paper {
        authors: "Wei, Ermo and Wicke, Drew and Freelan, David and Luke, Sean",
        year: 2018,
        title: "Multiagent Soft Q-Learning",
        venue: Venue::Arxiv("1804.09817"),
        doi: "10.48550/arXiv.1804.09817",
    }],
    learning: Learning::Agents(&AgentMethod {
        build: |shape| Box::new(Masql::new(shape)),
        pool: Pool::Joint,
        passes: 4 * PARTICLES,
        reads: &[Reads::Replay, Reads::Temperature],
        why_unsuited: unless_several_agents,
    }),
    ..DDPG
};

#[derive(Serialize, Deserialize)]
pub(super) struct Masql {
    pub sampler: Svgd,
    pub critic: Critic,
    /// The widths of the policy that is left without the noise and the others' actions.
    policy: Vec<usize>,
}

impl Masql {
    pub(super) fn new(sizes: &AgentShape) -> Self {
        let (widths, last) = (&sizes.policy, sizes.policy.len() - 1);
        let outputs = widths[last] + sizes.others;
        let hidden = (&widths[1..last], sizes.activation);
        let sampler = Svgd::new(widths[0], hidden, outputs, sizes.space, sizes.key);
        Self { sampler, critic: Critic::new(sizes), policy: widths.clone() }
    }

    fn own(&self) -> usize {
        self.policy[self.policy.len() - 1]
    }

    pub(super) fn targets(&self, minibatch: &Minibatch) -> Vec<Block> {
        Critic::targets(minibatch, &|Samples { step, .. }, _, _| {
            self.critic.soft_value([step.next_obs, &[]], &self.sampler, minibatch)
        })
    }

    pub(super) fn with_density<R>(&self, work: impl FnOnce(&Density) -> R) -> R {
        work(&Density {
            given: &|chunk| chunk.step.obs.to_vec(),
            grads: &|chunk, joint| {
                self.critic.grads(&self.critic.judge(chunk.step.obs, joint, &[]), 0..joint.len())
            },
        })
    }
}

impl Agent for Masql {
    fn policy(&self) -> Vec<f32> {
        let whole = self.sampler.net.architecture();
        let part = Architecture::plain(&self.policy, whole.activation);
        let mut indices = Vec::new();
        for (whole, part) in whole.layers.iter().zip(&part.layers) {
            let row = |output| (0..part.inputs).map(move |input| whole.weight_index(output, input));
            indices.extend((0..part.outputs).flat_map(row));
            indices.extend((0..part.outputs).filter_map(|output| whole.bias_index(output)));
        }
        indices.into_iter().map(|index| self.sampler.net.weights()[index]).collect()
    }

    fn act(&mut self, obs: &[f32], _: bool, _: &Tuning, draws: &mut Stream) -> Vec<f32> {
        let noise = (0..self.sampler.net.outputs()).map(|_| draws.normal());
        let inputs: Vec<f32> = obs.iter().copied().chain(noise).collect();
        self.sampler.space.squashed(&self.sampler.net.answer(&inputs)[..self.own()])
    }

    fn target_action(&self, obs: &[Block]) -> Vec<Block> {
        let quiet = vec![Block::splat(0.0); self.sampler.net.outputs()];
        let pass = self.sampler.net.forward_target(&[obs, &quiet]);
        self.sampler.space.squashed(&pass.outputs()[..self.own()])
    }

    fn update(&mut self, minibatch: &Minibatch) -> Option<CriticStats> {
        let readings = self.critic.fit(minibatch, &self.targets(minibatch));
        let gradient = self.with_density(|density| self.sampler.gradient(minibatch, density));
        self.sampler.net.climb(gradient, minibatch.tuning.replay().lr, minibatch.tuning);
        Some(readings)
    }
}
