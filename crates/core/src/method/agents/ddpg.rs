//! DDPG (Lillicrap et al., 2016), and two kinds of it for games: MADDPG (Lowe et al., 2017), and
//! DDPG with a model of the others. They differ only in what the critic is given.

use super::critic::Critic;
use super::minibatch::{Minibatch, Samples};
use super::net::Net;
use super::noisy_actor::NoisyActor;
use super::{Agent, AgentShape, CriticStats, Tuning};
use crate::policy::mlp::Activation;
use evotab_math::Block;
use evotab_math::random::Stream;
use evotab_math::stats::sum;
use serde::{Deserialize, Serialize};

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
            self.critic.target_value(
                step.next_situation,
                own,
                predicted.as_deref().unwrap_or(others),
            )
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
            model.add_grads(&pass, &grads, &mut sums);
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
            model.climb(gradient, tuning.critic_rate, tuning);
        }
        let readings = self.critic.fit(minibatch, &self.targets(minibatch));
        self.actor.net.climb(self.actors_gain(minibatch).1, tuning.rate, tuning);
        Some(readings)
    }
}
