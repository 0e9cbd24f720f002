//! One network on many samples at once, with the derivatives that gradient methods need.
//!
//! Samples lie across the lanes. Sums over samples are taken four lanes at a time, in the order
//! written here, so the sizes below are part of every fingerprint.

use super::Architecture;
use super::layer::activate;
use crate::math::Block;
use crate::math::lanes::Lanes;
use serde::{Deserialize, Serialize};

/// Four samples.
pub(crate) type Quad = <Block as Lanes>::Register;
pub(crate) const BLOCKS: usize = 2;
pub(crate) const SAMPLES: usize = BLOCKS * Block::WIDTH;
/// One unit's value in each of [`SAMPLES`] samples.
pub(crate) type Strip = [Block; BLOCKS];

pub(crate) fn strip_of(value: f32) -> Strip {
    [Block::splat(value); BLOCKS]
}

#[inline(always)]
pub(crate) fn across_quads(block: Block) -> Quad {
    let q = block.registers();
    ((q[0] + q[1]) + (q[2] + q[3])) + ((q[4] + q[5]) + (q[6] + q[7]))
}

pub(crate) fn across_lanes(quad: Quad) -> f32 {
    (quad.lane(0) + quad.lane(1)) + (quad.lane(2) + quad.lane(3))
}

struct DenseLayer {
    inputs: usize,
    /// A row for each output.
    matrix: Vec<f32>,
    /// A row for each input.
    transposed: Vec<f32>,
    biases: Vec<f32>,
    /// Where its outputs start among the units.
    first: usize,
}

/// A network's weights, or a direction in which they may change.
pub(crate) struct Dense {
    layers: Vec<DenseLayer>,
    activation: Activation,
}

/// Adds a matrix times `from` to `to`.
#[inline(never)]
fn add_product<const N: usize>(matrix: &[f32], from: &[[Block; N]], to: &mut [[Block; N]]) {
    for (row, to) in matrix.chunks_exact(from.len().max(1)).zip(to) {
        for (block, to) in to.iter_mut().enumerate() {
            *to = row.iter().zip(from).fold(*to, |sum, (&weight, from)| sum + from[block] * weight);
        }
    }
}

/// For each output, adds its slopes to its first sum, and their products with each input to the next.
#[inline(never)]
fn add_outer<const N: usize>(grads: &[[Block; N]], inputs: &[[Block; N]], sums: &mut [Quad]) {
    for (grads, sums) in grads.iter().zip(sums.chunks_exact_mut(inputs.len() + 1)) {
        for (block, &grads) in grads.iter().enumerate() {
            sums[0] = sums[0] + across_quads(grads);
            for (sum, input) in sums[1..].iter_mut().zip(inputs) {
                *sum = *sum + across_quads(input[block] * grads);
            }
        }
    }
}

/// What follows each hidden layer. A policy's is always tanh.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Activation {
    Tanh,
    Relu,
}

impl Activation {
    fn apply(self, units: &mut [Block]) {
        for block in units {
            match self {
                Self::Tanh => activate(block.registers_mut()),
                Self::Relu => *block = block.at_least(Block::splat(0.0)),
            }
        }
    }

    /// Multiplies by its slope, given its values.
    fn pass(self, changes: &mut [Block], values: &[Block]) {
        for (change, &value) in changes.iter_mut().zip(values) {
            *change = match self {
                Self::Tanh => *change * (Block::splat(1.0) - value * value),
                Self::Relu => change.masked(value.above(Block::splat(0.0))),
            };
        }
    }
}

impl DenseLayer {
    fn outputs(&self) -> std::ops::Range<usize> {
        self.first..self.first + self.biases.len()
    }

    fn source<'a, T>(&self, inputs: &'a [T], units: &'a [T]) -> &'a [T] {
        if self.first == 0 {
            &inputs[..self.inputs]
        } else {
            &units[self.first - self.inputs..self.first]
        }
    }

    fn apply<const N: usize>(&self, from: &[[Block; N]], to: &mut [[Block; N]]) {
        to.iter_mut().zip(&self.biases).for_each(|(to, &bias)| *to = [Block::splat(bias); N]);
        add_product(&self.matrix, from, to);
    }
}

impl Dense {
    /// `weights` is a whole flat vector, of which the architecture says which are its own.
    pub(crate) fn new(architecture: &Architecture, weights: &[f32]) -> Self {
        let mut units = 0;
        let layers = architecture.layers.iter().map(|layer| {
            let (inputs, outputs) = (layer.inputs, layer.outputs);
            let bias = |output| layer.bias_index(output).map_or(0.0, |index| weights[index]);
            let mut matrix = Vec::with_capacity(inputs * outputs);
            let mut transposed = Vec::with_capacity(inputs * outputs);
            for output in 0..outputs {
                matrix.extend((0..inputs).map(|input| weights[layer.weight_index(output, input)]));
            }
            for input in 0..inputs {
                transposed.extend(matrix.chunks_exact(inputs).map(|row| row[input]));
            }
            units += outputs;
            DenseLayer {
                inputs,
                matrix,
                transposed,
                biases: (0..outputs).map(bias).collect(),
                first: units - outputs,
            }
        });
        Self { layers: layers.collect(), activation: Activation::Tanh }
    }

    pub(crate) fn with(self, activation: Activation) -> Self {
        Self { activation, ..self }
    }

    /// The hidden units and then the outputs.
    pub(crate) fn units(&self) -> usize {
        self.layers.iter().map(|layer| layer.biases.len()).sum()
    }

    fn is_hidden(&self, layer: &DenseLayer) -> bool {
        layer.outputs().end < self.units()
    }

    /// To the same bits as a [`Network`](super::Network).
    pub(crate) fn forward<const N: usize>(&self, inputs: &[[Block; N]], units: &mut [[Block; N]]) {
        for layer in &self.layers {
            let (earlier, own) = units[..layer.outputs().end].split_at_mut(layer.first);
            layer.apply(layer.source(inputs, earlier), own);
            if self.is_hidden(layer) {
                self.activation.apply(own.as_flattened_mut());
            }
        }
    }

    /// How fast each unit changes as the weights move in this direction.
    pub(crate) fn tangent(
        &self,
        direction: &Self,
        inputs: &[Strip],
        units: &[Strip],
        changes: &mut [Strip],
    ) {
        for (layer, moved) in self.layers.iter().zip(&direction.layers) {
            let (earlier, own) = changes[..layer.outputs().end].split_at_mut(layer.first);
            moved.apply(layer.source(inputs, units), own);
            if layer.first > 0 {
                add_product(&layer.matrix, layer.source(inputs, earlier), own);
            }
            if self.is_hidden(layer) {
                self.activation.pass(own.as_flattened_mut(), units[layer.outputs()].as_flattened());
            }
        }
    }

    /// Given the outputs' `grads`, fills in the hidden units', and adds each connection's to
    /// `sums` unless that is empty.
    pub(crate) fn backward<const N: usize>(
        &self,
        inputs: &[[Block; N]],
        units: &[[Block; N]],
        grads: &mut [[Block; N]],
        mut sums: &mut [Quad],
    ) {
        for layer in self.layers.iter().rev() {
            let (earlier, own) = grads[..layer.outputs().end].split_at_mut(layer.first);
            let source = layer.source(inputs, units);
            if let Some(start) = sums.len().checked_sub(layer.matrix.len() + own.len()) {
                let own_sums;
                (sums, own_sums) = sums.split_at_mut(start);
                add_outer(own, source, own_sums);
            }
            if layer.first > 0 {
                let below = &mut earlier[layer.first - layer.inputs..];
                below.fill([Block::splat(0.0); N]);
                add_product(&layer.transposed, own, below);
                self.activation.pass(below.as_flattened_mut(), source.as_flattened());
            }
        }
    }

    /// After [`Self::backward`]: adds to `found` the slopes of the inputs from the `first` on.
    pub(crate) fn add_input_grads<const N: usize>(
        &self,
        grads: &[[Block; N]],
        first: usize,
        found: &mut [[Block; N]],
    ) {
        let layer = &self.layers[0];
        let rows = &layer.transposed[first * layer.biases.len()..];
        add_product(rows, &grads[layer.outputs()], found);
    }

    /// The outputs for a single sample of a tanh network, to the same bits.
    pub(crate) fn answer(&self, inputs: &[f32]) -> Vec<f32> {
        self.layers.iter().fold(inputs.to_vec(), |from, layer| {
            let mut sums = layer.biases.clone();
            for (row, input) in layer.transposed.chunks_exact(sums.len()).zip(from) {
                sums.iter_mut().zip(row).for_each(|(sum, weight)| *sum += input * weight);
            }
            if self.is_hidden(layer) {
                activate(&mut sums);
            }
            sums
        })
    }
}

/// Adds the sums of [`Dense::backward`] to a flat gradient. Tied weights get all of theirs.
pub(crate) fn add_gradient(architecture: &Architecture, sums: &[Quad], gradient: &mut [f32]) {
    let places = architecture.layers.iter().flat_map(|layer| {
        (0..layer.outputs).flat_map(move |output| {
            let weights =
                (0..layer.inputs).map(move |input| Some(layer.weight_index(output, input)));
            [layer.bias_index(output)].into_iter().chain(weights)
        })
    });
    for (place, &sum) in places.zip(sums) {
        if let Some(place) = place {
            gradient[place] += across_lanes(sum);
        }
    }
}
