//! A policy in each lane: to act, to explore, and to be attacked.

use super::action::Head;
use super::network::{Arrivals, Network};
use super::{Architecture, Distribution, Scaling};
use evotab_math::lanes::Lanes;
use evotab_math::random::EpisodeRng;
use evotab_math::{Mask, Vector, Wide};

pub struct BatchedPolicy {
    /// Each with the number of agents in a row that share it.
    networks: Vec<(Network, usize)>,
    log_std: Option<Network>,
    pub head: Head,
    distribution: Distribution,
    /// The vectors of lanes that are worked out, from the first.
    active: usize,
    pub mean: Vec<Wide>,
    pub scale: Vec<Wide>,
    /// The last observation, behind the filter.
    pub inputs: Vec<Wide>,
    /// The parameters of the distribution, and the adversary's gradient for each.
    outputs: Vec<Wide>,
    grads: Vec<Wide>,
    /// What was last drawn from the distribution, before any limit.
    pub drawn: Vec<Wide>,
    pub action: Vec<Wide>,
}

/// What surrounds a single agent's network.
#[derive(Clone, Copy)]
pub struct Solo<'a> {
    pub mean: &'a [Wide],
    pub scale: &'a [Wide],
    pub head: &'a Head,
    pub active: usize,
}

impl BatchedPolicy {
    /// For the first so many lanes.
    pub fn new(architecture: &Architecture, lanes: usize) -> Self {
        let sharers = architecture.agents().chunk_by(|a, b| a.span() == b.span());
        let zeros = |count| vec![Wide::splat(0.0); count];
        let (inputs, actions) = (architecture.inputs(), architecture.outputs());
        let outputs = actions * architecture.networks().count();
        Self {
            networks: sharers.map(|all| (Network::new(&all[0], lanes), all.len())).collect(),
            log_std: architecture.log_std.as_ref().map(|own| Network::new(own, lanes)),
            head: architecture.head.clone(),
            distribution: architecture.distribution(),
            active: lanes.div_ceil(Vector::WIDTH),
            mean: zeros(inputs),
            scale: zeros(inputs),
            inputs: zeros(inputs),
            outputs: zeros(outputs),
            grads: zeros(outputs),
            drawn: zeros(architecture.distribution().draw_size()),
            action: zeros(actions),
        }
    }

    pub(crate) fn load_weights(&mut self, arrivals: &Arrivals) {
        let networks = self.networks.iter_mut().map(|(network, _)| network);
        networks.chain(&mut self.log_std).for_each(|network| network.load(arrivals));
    }

    pub(crate) fn load_filter(&mut self, lane: usize, filter: &Scaling) {
        self.mean.iter_mut().zip(&filter.mean).for_each(|(own, &it)| own.set_lane(lane, it));
        self.scale.iter_mut().zip(&filter.scale).for_each(|(own, &it)| own.set_lane(lane, it));
    }

    /// Saves the work for the lanes after the last of these.
    pub(crate) fn attend_to(&mut self, lanes: Mask) {
        self.active = lanes.set_lanes().last().map_or(0, |last| last / Vector::WIDTH + 1);
    }

    /// None unless there is one agent.
    pub(crate) fn solo(&mut self) -> Option<(&mut Network, Solo<'_>)> {
        let Self { networks, mean, scale, head, active, .. } = self;
        let [(network, 1)] = &mut networks[..] else { return None };
        Some((network, Solo { mean, scale, head, active: *active }))
    }

    pub fn filter(&mut self, observation: &[Wide]) {
        let terms = observation.iter().zip(&self.mean).zip(&self.scale);
        for (input, ((&value, &mean), &scale)) in self.inputs.iter_mut().zip(terms) {
            *input = (value - mean) * scale;
        }
    }

    /// From the inputs, to the networks' outputs in `action`.
    #[inline(always)]
    pub fn forward(&mut self) {
        let (mut inputs, mut outputs) = (&self.inputs[..], &mut self.action[..]);
        for (network, sharers) in &mut self.networks {
            for _ in 0..*sharers {
                let (given, own);
                (given, inputs) = inputs.split_at(network.inputs());
                (own, outputs) = outputs.split_at_mut(network.outputs());
                network.forward(given, own, self.active);
            }
        }
    }

    fn find_distribution(&mut self) {
        self.forward();
        let (means, log_stds) = self.outputs.split_at_mut(self.action.len());
        means.copy_from_slice(&self.action);
        if let Some(network) = &mut self.log_std {
            network.forward(&self.inputs[..network.inputs()], log_stds, self.active);
        }
    }

    /// From the inputs to the likeliest action.
    #[inline(always)]
    pub fn act(&mut self) {
        self.forward();
        self.head.act(&mut self.action);
    }

    /// From the inputs to an action that is drawn from its distribution.
    #[inline(never)]
    pub(crate) fn explore(&mut self, rng: EpisodeRng) {
        self.find_distribution();
        self.distribution.draw(&self.outputs, rng, &mut self.drawn);
        self.action[..self.drawn.len()].copy_from_slice(&self.drawn);
        if !self.head.actions.is_discrete() {
            self.head.act(&mut self.action);
        }
    }

    /// For a single agent: the gradient, with respect to the observation, of what an adversary raises.
    pub(crate) fn weakness(&mut self, observation: &[Wide], found: &mut [Wide]) {
        self.filter(observation);
        self.find_distribution();
        self.distribution.adversarys_grads(&self.outputs, &mut self.grads);
        found.fill(Wide::splat(0.0));
        let networks = [&mut self.networks[0].0].into_iter().chain(&mut self.log_std);
        for (network, grads) in networks.zip(self.grads.chunks(self.action.len())) {
            network.add_input_grads(grads, found, self.active);
        }
        found.iter_mut().zip(&self.scale).for_each(|(grad, &scale)| *grad = *grad * scale);
    }
}
