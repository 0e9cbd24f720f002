//! A policy in each lane, as the general loop uses it: to act, to explore, and to be attacked.

use super::PolicyBatch;
use crate::math::Narrow;
use crate::math::lanes::Lanes;
use crate::math::random::EpisodeRng;
use crate::policy::{Actions, Architecture, Brain, Distribution, Head, Joint};

pub(super) struct Player {
    /// For the action, and for its spread if the policy has one. Each with its number of inputs.
    networks: Vec<(Joint<Narrow>, usize)>,
    head: Head,
    distribution: Distribution,
    pub mean: Vec<Narrow>,
    scale: Vec<Narrow>,
    /// The last observation, behind the filter.
    pub inputs: Vec<Narrow>,
    /// The networks' outputs, and the adversary's slope for each.
    outputs: Vec<Narrow>,
    grads: Vec<Narrow>,
    /// What was last drawn from the distribution, before any limit.
    pub drawn: Vec<Narrow>,
    pub action: Vec<Narrow>,
}

impl Player {
    /// Each lane has the lineup's policy with that index.
    pub(super) fn new(
        architecture: &Architecture,
        lineup: &PolicyBatch,
        policies: &[usize],
    ) -> Self {
        let weights: Vec<_> = policies.iter().map(|&policy| lineup.weights.row(policy)).collect();
        let loaded = |architecture: &Architecture| {
            let mut network = Joint::new(architecture);
            network.load(architecture, &weights);
            (network, architecture.inputs())
        };
        let networks: Vec<_> = architecture.networks().map(loaded).collect();
        let scaling = |lane: usize| lineup.scaling(policies[lane.min(policies.len() - 1)]);
        let (inputs, actions) = (0..networks[0].1, architecture.outputs());
        let zeros = |count| vec![Narrow::splat(0.0); count];
        Self {
            head: architecture.head,
            distribution: architecture.distribution(),
            mean: inputs.clone().map(|i| Narrow::gather(&|lane| scaling(lane).mean[i])).collect(),
            scale: inputs.clone().map(|i| Narrow::gather(&|lane| scaling(lane).scale[i])).collect(),
            inputs: zeros(inputs.len()),
            outputs: zeros(actions * networks.len()),
            grads: zeros(actions * networks.len()),
            drawn: zeros(architecture.distribution().draw_size()),
            action: zeros(actions),
            networks,
        }
    }

    pub(super) fn filtered(&self, index: usize, observation: Narrow) -> Narrow {
        (observation - self.mean[index]) * self.scale[index]
    }

    /// Runs the first so many networks.
    fn think(&mut self, obs: &[Narrow], networks: usize) {
        for (index, &observation) in obs.iter().enumerate().take(self.inputs.len()) {
            self.inputs[index] = self.filtered(index, observation);
        }
        let outputs = self.outputs.chunks_mut(self.action.len());
        for ((network, inputs), outputs) in self.networks.iter_mut().zip(outputs).take(networks) {
            network.forward(&self.inputs[..*inputs], outputs);
        }
    }

    /// With luck, it draws the action from its distribution.
    pub(super) fn act(&mut self, obs: &[Narrow], rng: Option<EpisodeRng<Narrow>>) {
        self.think(obs, if rng.is_some() { 2 } else { 1 });
        let Some(rng) = rng else {
            let actions = self.action.len();
            self.action.copy_from_slice(&self.outputs[..actions]);
            return self.head.act(&mut self.action);
        };
        self.distribution.draw(&self.outputs, rng, &mut self.drawn);
        self.action[..self.drawn.len()].copy_from_slice(&self.drawn);
        if self.head.actions != Actions::Discrete {
            self.head.act(&mut self.action);
        }
    }

    /// The gradient, with respect to what is seen, of what an adversary raises.
    pub(super) fn weakness(&mut self, obs: &[Narrow], found: &mut [Narrow]) {
        self.think(obs, 2);
        self.distribution.adversarys_grads(&self.outputs, &mut self.grads);
        found.fill(Narrow::splat(0.0));
        for ((network, _), grads) in
            self.networks.iter_mut().zip(self.grads.chunks(self.action.len()))
        {
            network.add_input_grads(grads, found);
        }
        found.iter_mut().zip(&self.scale).for_each(|(grad, &scale)| *grad = *grad * scale);
    }
}
