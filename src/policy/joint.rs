//! The networks of all agents, side by side. A single agent is the simplest case.

use super::{Architecture, Brain, Network};
use crate::math::lanes::Lanes;

/// Agents that follow each other and have the same weights.
struct Sharers<L: Lanes> {
    network: Network<L>,
    first: usize,
    count: usize,
    inputs: usize,
    outputs: usize,
}

pub(crate) struct Joint<L: Lanes>(Vec<Sharers<L>>);

impl<L: Lanes> Joint<L> {
    pub(crate) fn new(architecture: &Architecture) -> Self {
        let mut first = 0;
        let groups = architecture.agents().chunk_by(|a, b| a.span() == b.span()).map(|group| {
            let (own, count) = (&group[0], group.len());
            first += count;
            let (inputs, outputs) = (own.inputs(), own.outputs());
            Sharers { network: Network::new(own), first: first - count, count, inputs, outputs }
        });
        Self(groups.collect())
    }

    /// As [`Network::add_input_grads`], for a single agent.
    pub(crate) fn add_input_grads(&mut self, outputs: &[L], found: &mut [L]) {
        self.0[0].network.add_input_grads(outputs, found);
    }
}

impl<L: Lanes> Brain<L> for Joint<L> {
    fn load(&mut self, architecture: &Architecture, policies: &[&[f32]]) {
        for group in &mut self.0 {
            group.network.load(&architecture.agents()[group.first], policies);
        }
    }

    fn forward(&mut self, mut inputs: &[L], mut outputs: &mut [L]) {
        for group in &mut self.0 {
            for _ in 0..group.count {
                let (obs, own);
                (obs, inputs) = inputs.split_at(group.inputs);
                (own, outputs) = outputs.split_at_mut(group.outputs);
                group.network.forward(obs, own);
            }
        }
    }
}
