//! The gradient of any function of a network's outputs, summed over samples.

use crate::math::Block;
use crate::math::lanes::Lanes;
use crate::policy::Architecture;
use crate::policy::dense::{BLOCKS, Dense, Quad, Strip, add_gradient, strip_of};

/// A number for each of these samples, with zeros after the last.
pub(super) fn strip<T>(samples: &[T], value: impl Fn(&T) -> f32) -> Strip {
    let padded = |at: usize| samples.get(at).map_or(0.0, &value);
    std::array::from_fn(|block| Block::from_fn(|lane| padded(Block::WIDTH * block + lane)))
}

/// A strip for each column of these samples' rows.
pub(super) fn strips<'a, T>(samples: &[T], row: impl Fn(&T) -> &'a [f32]) -> Vec<Strip> {
    (0..row(&samples[0]).len()).map(|column| strip(samples, |it| row(it)[column])).collect()
}

struct Tape {
    dense: Dense,
    outputs: usize,
    units: Vec<Strip>,
    gradients: Vec<Strip>,
    sums: Vec<Quad>,
}

/// The outputs are those of a policy's network and then of its spread's.
pub(super) struct Backprop<'a> {
    architecture: &'a Architecture,
    networks: Vec<Tape>,
}

impl<'a> Backprop<'a> {
    pub(super) fn new(architecture: &'a Architecture, weights: &[f32]) -> Self {
        let network = |own: &Architecture| {
            let dense = Dense::new(own, weights);
            let units = vec![strip_of(0.0); dense.units()];
            let sums = vec![Quad::splat(0.0); own.connections()];
            Tape { dense, outputs: own.outputs(), gradients: units.clone(), units, sums }
        };
        Self { architecture, networks: architecture.networks().map(network).collect() }
    }

    /// The outputs, for each block of the samples.
    pub(super) fn forward(&mut self, inputs: &[Strip]) -> [Vec<Block>; BLOCKS] {
        self.networks.iter_mut().for_each(|it| it.dense.forward(inputs, &mut it.units));
        let outputs =
            || self.networks.iter().flat_map(|it| &it.units[it.units.len() - it.outputs..]);
        std::array::from_fn(|block| outputs().map(|strip| strip[block]).collect())
    }

    /// Takes the gradient with respect to each output that the last `forward` gave.
    pub(super) fn backward(&mut self, inputs: &[Strip], gradients: &[Vec<Block>; BLOCKS]) {
        let mut given = (0..).map(|output| gradients.each_ref().map(|block| block[output]));
        for Tape { dense, outputs, units, gradients, sums } in &mut self.networks {
            for own in &mut gradients[units.len() - *outputs..] {
                *own = given.next().unwrap_or(*own);
            }
            dense.backward(inputs, units, gradients, sums);
        }
    }

    pub(super) fn gradient(self) -> Vec<f32> {
        let mut gradient = vec![0.0; self.architecture.parameters()];
        for (own, network) in self.architecture.networks().zip(&self.networks) {
            add_gradient(own, &network.sums, &mut gradient);
        }
        gradient
    }
}
