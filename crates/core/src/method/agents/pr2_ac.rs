//! PR2-AC: Wen, Yang, Luo, Wang and Pan, "Probabilistic recursive reasoning for multi-agent
//! reinforcement learning" (2019). It imagines the others' answers at the action that it would
//! now take, where the released code uses the replayed one. That code's second critic moves no
//! gradient, and is left out.

use super::critic::{Critic, DRAWS, soft_mean};
use super::ddpg::{DDPG, unless_several_agents};
use super::minibatch::{Minibatch, Samples};
use super::net::ForwardPass;
use super::noisy_actor::NoisyActor;
use super::svgd::{Density, PARTICLES, Svgd};
use super::{Agent, AgentMethod, AgentShape, CriticStats, Pool, Reads, Tuning};
use crate::method::paper::{ICLR, Paper};
use crate::method::{Learning, MethodEntry};
use crate::policy::mlp::Activation;
use crate::policy::softmax;
use evotab_math::Block;
use evotab_math::lanes::Lanes;
use evotab_math::random::Stream;
use serde::{Deserialize, Serialize};

pub(super) const PR2_PAPERS: &[Paper] = &[Paper {
    authors: "Wen, Ying and Yang, Yaodong and Luo, Rui and Wang, Jun and Pan, Wei",
    year: 2019,
    title: "Probabilistic Recursive Reasoning for Multi-Agent Reinforcement Learning",
    venue: ICLR,
    doi: "10.48550/arXiv.1901.09207",
}];

pub(crate) const PR2_AC: MethodEntry = MethodEntry {
    id: "pr2-ac",
    title: "Recursive reasoning (PR2-AC)",
    summary: "Each agent imagines how the others would answer its action, and chooses it with that in mind.",
    rule: &[
        (
            "Q(s, a, b) → r + `discount` · soft max Q′(s′, a′, ·)",
            "b is the others' actions. The critic learns from `batch` replayed steps, at the rate `critic-lr`.",
        ),
        (
            "ρ(b | s, a) → exp(Q / `temperature`), scaled",
            "A model learns how the others would best answer a.",
        ),
        (
            "θ ← θ + `lr` · ∇ soft mean of Q(s, μ(s), b), b ∼ ρ",
            "The policy climbs with those answers in mind.",
        ),
    ],
    papers: PR2_PAPERS,
    learning: Learning::Agents(&AgentMethod {
        build: |shape| Box::new(Pr2Ac::new(shape)),
        pool: Pool::Joint,
        passes: 4 * PARTICLES + 2 * DRAWS,
        reads: &[Reads::Replay, Reads::Actor, Reads::Temperature],
        why_unsuited: unless_several_agents,
    }),
    ..DDPG
};

#[derive(Serialize, Deserialize)]
pub(super) struct Pr2Ac {
    pub actor: NoisyActor,
    pub critic: Critic,
    /// From what it sees and does, to what the others would do if they meant it well.
    pub model: Svgd,
}

/// For each chunk, some of the others' actions.
pub(super) type Answers = Vec<Vec<Vec<Block>>>;

impl Pr2Ac {
    pub(super) fn new(sizes: &AgentShape) -> Self {
        let (widths, last) = (&sizes.policy, sizes.policy.len() - 1);
        let given = widths[0] + widths[last];
        let hidden = (&widths[1..last], Activation::Tanh);
        let model = Svgd::new(given, hidden, sizes.others, sizes.space, sizes.key.member(2));
        Self { actor: NoisyActor::new(sizes), critic: Critic::new(sizes), model }
    }

    pub(super) fn targets(&self, minibatch: &Minibatch) -> Vec<Block> {
        Critic::targets(minibatch, &|Samples { step, .. }, own, _| {
            self.critic.soft_value([step.next_obs, own], &self.model, minibatch)
        })
    }

    pub(super) fn with_density<R>(&self, work: impl FnOnce(&Density) -> R) -> R {
        work(&Density {
            given: &|chunk| [chunk.step.obs, chunk.step.action].concat(),
            grads: &|Samples { step, .. }, others| {
                let own = step.action.len();
                let judged = self.critic.judge(step.obs, step.action, others);
                self.critic.grads(&judged, own..own + others.len())
            },
        })
    }

    pub(super) fn imagined(&self, minibatch: &Minibatch) -> Answers {
        let answers = |Samples { step, .. }: &Samples| {
            let given = [step.obs, &self.actor.action(step.obs)].concat();
            let particles = self.model.particles(&given, DRAWS, &minibatch.draws);
            particles.iter().map(|pass| self.model.space.squashed(pass.outputs())).collect()
        };
        minibatch.batch.iter().map(answers).collect()
    }

    /// An action is worth the soft mean of its values beside these answers.
    pub(super) fn actors_gain(&self, minibatch: &Minibatch, answers: &Answers) -> (f64, Vec<f32>) {
        let temperature = minibatch.tuning.temperature();
        self.actor.gain(minibatch, &|index, chunk, action| {
            let judge = |others: &Vec<Block>| self.critic.judge(chunk.step.obs, action, others);
            let judged: Vec<ForwardPass> = answers[index].iter().map(judge).collect();
            let values: Vec<Block> = judged.iter().map(|pass| pass.outputs()[0]).collect();
            let mut shares: Vec<Block> = values.iter().map(|&value| value / temperature).collect();
            softmax(&mut shares);
            let mut total = vec![Block::splat(0.0); action.len()];
            for (pass, share) in judged.iter().zip(shares) {
                let grads = self.critic.grads(pass, 0..action.len());
                for (total, grad) in total.iter_mut().zip(grads) {
                    *total = *total + grad * share;
                }
            }
            (soft_mean(&values, temperature), total)
        })
    }
}

impl Agent for Pr2Ac {
    fn policy(&self) -> Vec<f32> {
        self.actor.net.weights().to_vec()
    }

    fn act(&mut self, obs: &[f32], fresh: bool, tuning: &Tuning, draws: &mut Stream) -> Vec<f32> {
        self.actor.act(obs, fresh, tuning, draws)
    }

    fn target_action(&self, obs: &[Block]) -> Vec<Block> {
        self.actor.target_action(obs)
    }

    fn update(&mut self, minibatch: &Minibatch) -> Option<CriticStats> {
        let tuning = minibatch.tuning;
        let readings = self.critic.fit(minibatch, &self.targets(minibatch));
        let gradient = self.with_density(|density| self.model.gradient(minibatch, density));
        self.model.net.climb(gradient, tuning.replay().critic_lr, tuning);
        let (_, gradient) = self.actors_gain(minibatch, &self.imagined(minibatch));
        self.actor.net.climb(gradient, tuning.replay().lr, tuning);
        Some(readings)
    }
}
