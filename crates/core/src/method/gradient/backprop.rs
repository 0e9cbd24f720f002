//! The gradient of any function of a network's outputs, summed over samples.

use crate::policy::Architecture;
use crate::policy::dense::{Dense, add_gradient};
use evotab_math::lanes::Lanes;
use evotab_math::{Block, Vector};

/// A number for each of these samples, with zeros after the last.
pub(super) fn column<T>(samples: &[T], value: impl Fn(&T) -> f32) -> Block {
    Block::gather(&|lane| samples.get(lane).map_or(0.0, &value))
}

/// Each column of these samples' rows.
pub(super) fn columns<'a, T>(samples: &[T], row: impl Fn(&T) -> &'a [f32]) -> Vec<Block> {
    let mut columns = vec![Block::splat(0.0); samples.first().map_or(0, |it| row(it).len())];
    for (lane, sample) in samples.iter().enumerate() {
        columns.iter_mut().zip(row(sample)).for_each(|(column, &it)| column.set_lane(lane, it));
    }
    columns
}

/// A policy's network, and then that of its standard deviation.
pub(super) fn networks(architecture: &Architecture, weights: &[f32]) -> Vec<Dense> {
    architecture.networks().map(|own| Dense::new(own, weights)).collect()
}

struct Tape {
    dense: Dense,
    outputs: usize,
    units: Vec<Block>,
    grads: Vec<Block>,
    sums: Vec<Vector>,
}

/// The outputs are those of all [`networks`].
pub(super) struct Backprop<'a> {
    architecture: &'a Architecture,
    tapes: Vec<Tape>,
}

impl<'a> Backprop<'a> {
    pub(super) fn new(architecture: &'a Architecture, weights: &[f32]) -> Self {
        let tape = |(own, dense): (&Architecture, Dense)| {
            let units = vec![Block::splat(0.0); dense.units()];
            let sums = vec![Vector::splat(0.0); own.connections()];
            Tape { dense, outputs: own.outputs(), grads: units.clone(), units, sums }
        };
        let tapes =
            architecture.networks().zip(networks(architecture, weights)).map(tape).collect();
        Self { architecture, tapes }
    }

    pub(super) fn forward(&mut self, inputs: &[Block]) -> Vec<Block> {
        self.tapes.iter_mut().for_each(|it| it.dense.forward(inputs, &mut it.units));
        self.tapes.iter().flat_map(|it| &it.units[it.units.len() - it.outputs..]).copied().collect()
    }

    /// Takes the gradient with respect to each output that the last `forward` gave.
    pub(super) fn backward(&mut self, inputs: &[Block], mut given: &[Block]) {
        for Tape { dense, outputs, units, grads, sums } in &mut self.tapes {
            let own;
            (own, given) = given.split_at(*outputs);
            grads[units.len() - *outputs..].copy_from_slice(own);
            dense.backward(inputs, units, grads, sums);
        }
    }

    pub(super) fn gradient(self) -> Vec<f32> {
        let mut gradient = vec![0.0; self.architecture.parameters()];
        for (own, tape) in self.architecture.networks().zip(&self.tapes) {
            add_gradient(own, &tape.sums, &mut gradient);
        }
        gradient
    }
}
