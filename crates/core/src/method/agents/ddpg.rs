//! DDPG (Lillicrap et al., 2016), and two kinds of it for games: MADDPG (Lowe et al., 2017), and
//! DDPG with a model of the others. They differ only in what the critic is given.

use super::critic::Critic;
use super::minibatch::{Minibatch, Samples};
use super::net::Net;
use super::noisy_actor::NoisyActor;
use super::pr2_ac::PR2_PAPERS;
use super::settings::LearnersConfig;
use super::{Agent, AgentMethod, AgentShape, CriticStats, Pool, Reads, Tuning};
use crate::method::paper::{ICLR, NEURIPS, Paper};
use crate::method::{Learning, MethodEntry, Size};
use crate::policy::mlp::Activation;
use crate::rollout::Task;
use evotab_math::Block;
use evotab_math::random::Stream;
use evotab_math::stats::sum;
use serde::{Deserialize, Serialize};

pub(crate) const DDPG: MethodEntry = MethodEntry {
    id: "ddpg",
    title: "DDPG",
    summary: "Not evolution: each agent learns what its actions are worth, and moves them uphill. It ignores any others.",
    rule: &[
        (
            "Q(s, a) → r + `discount` · Q′(s′, μ′(s′))",
            "The critic learns from `batch` replayed steps, at the rate `critic-lr`.",
        ),
        ("θ ← θ + `lr` · ∇ Q(s, μ(s))", "The policy μ moves its action uphill."),
        ("Q′, μ′ follow by `target-rate`", "Slow copies keep the TD target steady."),
    ],
    papers: &[Paper {
        authors: "Lillicrap, Timothy P. and Hunt, Jonathan J. and Pritzel, Alexander and Heess, Nicolas and Erez, Tom and Tassa, Yuval and Silver, David and Wierstra, Daan",
        year: 2016,
        title: "Continuous Control with Deep Reinforcement Learning",
        venue: ICLR,
        doi: "10.48550/arXiv.1509.02971",
    }],
    learning: Learning::Agents(&AgentMethod {
        build: |shape| Box::new(Ddpg::new(shape, false)),
        pool: Pool::Own,
        passes: PASSES,
        reads: &[Reads::Replay, Reads::Actor],
        why_unsuited: |task| {
            let has_no_range = task.game().is_none() && task.env.actions.bounds().is_empty();
            has_no_range.then_some("it needs continuous actions with a range")
        },
    }),
    settings: LearnersConfig::SETTINGS,
    presets: &[],
    control: None,
    size: |_, _| Size::ONE_POLICY,
};

pub(crate) const MADDPG: MethodEntry = MethodEntry {
    id: "maddpg",
    title: "MADDPG",
    summary: "Like DDPG, but in training each agent's critic is told what everyone saw and did.",
    rule: &[
        (
            "Q(S, a, b) → r + `discount` · Q′(S′, a′, b′)",
            "S is all that anyone sees, and b the others' actions. The critic learns from `batch` replayed steps, at the rate `critic-lr`.",
        ),
        ("θ ← θ + `lr` · ∇ Q(S, μ(s), b)", "The policy μ moves its action uphill."),
    ],
    papers: &[Paper {
        authors: "Lowe, Ryan and Wu, Yi and Tamar, Aviv and Harb, Jean and Abbeel, Pieter and Mordatch, Igor",
        year: 2017,
        title: "Multi-Agent Actor-Critic for Mixed Cooperative-Competitive Environments",
        venue: NEURIPS,
        doi: "10.48550/arXiv.1706.02275",
    }],
    learning: Learning::Agents(&AgentMethod {
        build: |shape| Box::new(Ddpg::new(shape, false)),
        pool: Pool::Central,
        passes: PASSES,
        reads: &[Reads::Replay, Reads::Actor],
        why_unsuited: unless_several_agents,
    }),
    ..DDPG
};

pub(crate) const DDPG_OM: MethodEntry = MethodEntry {
    id: "ddpg-om",
    title: "DDPG with opponent model",
    summary: "Like DDPG, but each agent values the joint action, and learns to predict the others' part.",
    rule: &[
        ("m(s) → b", "A model learns to predict the others' actions b."),
        (
            "Q(s, a, b) → r + `discount` · Q′(s′, μ′(s′), m(s′))",
            "The critic learns from `batch` replayed steps, at the rate `critic-lr`.",
        ),
        ("θ ← θ + `lr` · ∇ Q(s, μ(s), b)", "The policy μ moves its action uphill."),
    ],
    papers: PR2_PAPERS,
    learning: Learning::Agents(&AgentMethod {
        build: |shape| Box::new(Ddpg::new(shape, true)),
        pool: Pool::Joint,
        passes: PASSES,
        reads: &[Reads::Replay, Reads::Actor, Reads::LatestSteps],
        why_unsuited: unless_several_agents,
    }),
    ..DDPG
};

const PASSES: usize = 6;

pub(super) fn unless_several_agents(task: &Task) -> Option<&'static str> {
    task.game().is_none().then_some("it needs several agents")
}

#[derive(Serialize, Deserialize)]
pub(super) struct Ddpg {
    pub actor: NoisyActor,
    pub critic: Critic,
    /// From what it sees to what the others do.
    pub model: Option<Net>,
}

impl Ddpg {
    pub(super) fn new(sizes: &AgentShape, models: bool) -> Self {
        let widths = [&sizes.policy[..sizes.policy.len() - 1], &[sizes.others]].concat();
        let model = models.then(|| Net::new(widths, Activation::Tanh, sizes.key.member(2)));
        Self { actor: NoisyActor::new(sizes), critic: Critic::new(sizes), model }
    }

    pub(super) fn targets(&self, minibatch: &Minibatch) -> Vec<Block> {
        Critic::targets(minibatch, &|Samples { step, .. }, own, others| {
            let predict =
                |model: &Net| self.actor.space.squashed(model.forward(&[step.next_obs]).outputs());
            let predicted = self.model.as_ref().map(predict);
            let others = predicted.as_deref().unwrap_or(others);
            self.critic.target_value(step.next_situation, own, others)
        })
    }

    pub(super) fn actors_gain(&self, minibatch: &Minibatch) -> (f64, Vec<f32>) {
        self.actor.gain(minibatch, &|_, Samples { step, .. }, action| {
            let judged = self.critic.judge(step.situation, action, &step.others);
            (judged.outputs()[0], self.critic.grads(&judged, 0..action.len()))
        })
    }

    /// Minus half the squared error on the latest steps, and the gradient of that.
    pub(super) fn models_gain(&self, minibatch: &Minibatch) -> Option<(f64, Vec<f32>)> {
        let (model, space) = (self.model.as_ref()?, self.actor.space);
        let (mut sums, mut gain) = (model.sums(), 0.0);
        for chunk in &minibatch.latest {
            let pass = model.forward(&[chunk.step.obs]);
            let predicted = space.squashed(pass.outputs());
            let errors =
                || chunk.step.others.iter().zip(&predicted).map(|(&real, &guess)| real - guess);
            let count = predicted.len() as f32;
            gain -= chunk.mean(sum(errors().map(|error| error * error)) / (2.0 * count));
            let mut grads: Vec<Block> =
                errors().map(|error| error * chunk.weight / count).collect();
            space.pull_back(&predicted, &mut grads);
            model.backward(&pass, &grads, &mut sums);
        }
        Some((gain, model.gradient(sums)))
    }
}

impl Agent for Ddpg {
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
        if let (Some((_, gradient)), Some(model)) = (self.models_gain(minibatch), &mut self.model) {
            model.climb(gradient, tuning.replay().critic_lr, tuning);
        }
        let readings = self.critic.fit(minibatch, &self.targets(minibatch));
        self.actor.net.climb(self.actors_gain(minibatch).1, tuning.replay().lr, tuning);
        Some(readings)
    }
}
