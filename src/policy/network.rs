//! Passes with another policy in each lane.

use super::Architecture;
use super::layer::{Sums, activate, blocks};
use crate::math::lanes::{Lanes, Register, Row};

pub(crate) trait Brain<L> {
    /// Puts a flat weight vector in each of the first lanes. The others' outputs mean nothing.
    fn load(&mut self, architecture: &Architecture, policies: &[&[f32]]);
    fn forward(&mut self, inputs: &[L], outputs: &mut [L]);
}

/// A single layer of a size known at compile time, which the rollout loop can absorb.
pub(crate) struct Linear<Inputs, Rows, Outputs> {
    rows: Rows,
    biases: Outputs,
    inputs: std::marker::PhantomData<Inputs>,
}

impl<Inputs, Rows: Row<Inputs>, Outputs> Linear<Inputs, Rows, Outputs> {
    pub(crate) fn new<L: Lanes>() -> Self
    where
        Inputs: Row<L>,
        Outputs: Row<L>,
    {
        Self {
            rows: Rows::from_fn(|_| Inputs::from_fn(|_| L::splat(0.0))),
            biases: Outputs::from_fn(|_| L::splat(0.0)),
            inputs: std::marker::PhantomData,
        }
    }
}

impl<L: Lanes, Inputs: Row<L>, Rows: Row<Inputs>, Outputs: Row<L>> Brain<L>
    for Linear<Inputs, Rows, Outputs>
{
    fn load(&mut self, architecture: &Architecture, policies: &[&[f32]]) {
        let layer = &architecture.layers[0];
        let gather = |index: usize| {
            L::gather(&|lane| policies.get(lane).map_or(0.0, |weights| weights[index]))
        };
        self.rows = Rows::from_fn(|row| Inputs::from_fn(|i| gather(layer.weight_index(row, i))));
        self.biases = Outputs::from_fn(|row| layer.bias_index(row).map_or(L::splat(0.0), gather));
    }

    #[inline(always)]
    fn forward(&mut self, inputs: &[L], outputs: &mut [L]) {
        for (index, row) in self.rows.as_ref().iter().enumerate() {
            let mut sum = self.biases.as_ref()[index];
            for (&weight, &input) in row.as_ref().iter().zip(inputs) {
                sum = sum + weight * input;
            }
            outputs[index] = sum;
        }
    }
}

/// Unused registers at both ends of the units, which are written at every step. The wasm
/// allocator gives threads neighbouring blocks, and a shared cache line would stall them.
const PADDING: usize = 8;

/// Any architecture, with its weights laid out in the order in which they are read.
pub(crate) struct Network<L: Lanes> {
    /// The inputs and outputs of each layer.
    layers: Vec<(usize, usize)>,
    /// For each weight of a policy, in that order, its index in a flat vector; past the end for zero.
    sources: Vec<usize>,
    /// Layer by layer, and within a layer register by register.
    weights: Vec<L::Register>,
    /// The inputs and then each layer's outputs, likewise.
    units: Vec<L::Register>,
    /// The registers that hold any policy.
    registers: usize,
    /// Room for the flat vectors of one register's policies, side by side.
    flat: Vec<L::Register>,
    /// Room for the slopes of a layer's outputs and of its inputs.
    grads: [Vec<L::Register>; 2],
}

impl<L: Lanes> Network<L> {
    pub(crate) fn new(architecture: &Architecture) -> Self {
        let mut sources = Vec::with_capacity(architecture.connections());
        for layer in &architecture.layers {
            for (first, size) in blocks(layer.outputs) {
                let block = first..first + size;
                sources
                    .extend(block.clone().map(|unit| layer.bias_index(unit).unwrap_or(usize::MAX)));
                for input in 0..layer.inputs {
                    sources.extend(block.clone().map(|unit| layer.weight_index(unit, input)));
                }
            }
        }
        let layers: Vec<_> = architecture.layers.iter().map(|l| (l.inputs, l.outputs)).collect();
        let units = layers[0].0 + layers.iter().map(|(_, outputs)| outputs).sum::<usize>();
        let zero = L::Register::splat(0.0);
        Self {
            weights: Vec::with_capacity(sources.len() * L::REGISTERS),
            units: vec![zero; units * L::REGISTERS + 2 * PADDING],
            layers,
            sources,
            registers: 0,
            flat: Vec::new(),
            grads: Default::default(),
        }
    }

    /// After a forward pass: given a slope for each output, adds each input's slope to `found`.
    pub(crate) fn add_input_grads(&mut self, outputs: &[L], found: &mut [L]) {
        let Self { layers, weights, units, registers, grads: [upper, lower], .. } = self;
        for register in 0..*registers {
            upper.clear();
            upper.extend(outputs.iter().map(|grad| grad.registers()[register]));
            let (mut weights_end, mut units_end) =
                (weights.len(), units.len() - PADDING - outputs.len() * L::REGISTERS);
            for (depth, &(inputs, outputs)) in layers.iter().enumerate().rev() {
                let size = (inputs + 1) * outputs;
                weights_end -= size * *registers;
                units_end -= inputs * L::REGISTERS;
                lower.clear();
                lower.resize(inputs, L::Register::splat(0.0));
                let own = &weights[weights_end + register * size..];
                for (first, block) in blocks(outputs) {
                    let rows = own[(inputs + 1) * first + block..].chunks_exact(block);
                    for (grad, row) in lower.iter_mut().zip(rows) {
                        let terms = row.iter().zip(&upper[first..]);
                        *grad = terms.fold(*grad, |sum, (&weight, &above)| sum + weight * above);
                    }
                }
                let hidden = units[units_end + register * inputs..].iter().filter(|_| depth > 0);
                for (grad, &unit) in lower.iter_mut().zip(hidden) {
                    *grad = *grad * (L::Register::splat(1.0) - unit * unit);
                }
                std::mem::swap(upper, lower);
            }
            for (found, &grad) in found.iter_mut().zip(&*upper) {
                found.registers_mut()[register] = found.registers()[register] + grad;
            }
        }
    }

    #[inline(never)]
    fn run_layers(&mut self) {
        let (mut weights, mut units) = (self.weights.as_slice(), &mut self.units[PADDING..]);
        for (depth, &(inputs, outputs)) in self.layers.iter().enumerate() {
            let (from, rest) = units.split_at_mut(inputs * L::REGISTERS);
            let to = &mut rest[..outputs * self.registers];
            let own;
            (own, weights) = weights.split_at((inputs + 1) * to.len());
            Sums { weights: own, from, to, inputs, outputs }.compute();
            if depth + 1 < self.layers.len() {
                activate(to);
            }
            units = rest;
        }
    }
}

/// Puts each policy in a lane of `flat`. Spare lanes repeat the last.
#[inline(never)]
fn side_by_side<R: Register>(policies: &[&[f32]], flat: &mut Vec<R>) {
    let policy = |lane: usize| policies[lane.min(policies.len() - 1)];
    let [a, b, c, d] = [0, 1, 2, 3].map(|lane| policy(lane).as_chunks::<4>().0);
    flat.resize(policies[0].len(), R::splat(0.0));
    let (fours, rest) = flat.as_chunks_mut::<4>();
    for ((((four, a), b), c), d) in fours.iter_mut().zip(a).zip(b).zip(c).zip(d) {
        *four = R::from_rows([*a, *b, *c, *d]);
    }
    for (index, weights) in (4 * a.len()..).zip(rest) {
        *weights = R::from_fn(|lane| policy(lane)[index]);
    }
}

impl<L: Lanes> Brain<L> for Network<L> {
    fn load(&mut self, _: &Architecture, policies: &[&[f32]]) {
        let width = L::Register::WIDTH;
        self.registers = policies.len().div_ceil(width);
        let zero = L::Register::splat(0.0);
        self.weights.resize(self.sources.len() * self.registers, zero);
        for (register, group) in policies.chunks(width).enumerate() {
            side_by_side(group, &mut self.flat);
            let mut start = 0;
            for size in self.layers.iter().map(|(inputs, outputs)| (inputs + 1) * outputs) {
                let own = &mut self.weights[start * self.registers + register * size..][..size];
                for (weight, &source) in own.iter_mut().zip(&self.sources[start..]) {
                    *weight = self.flat.get(source).copied().unwrap_or(zero);
                }
                start += size;
            }
        }
    }

    #[inline(always)]
    fn forward(&mut self, inputs: &[L], outputs: &mut [L]) {
        let units = &mut self.units[PADDING..][..inputs.len() * L::REGISTERS];
        for register in 0..L::REGISTERS {
            for (index, input) in inputs.iter().enumerate() {
                units[register * inputs.len() + index] = input.registers()[register];
            }
        }
        self.run_layers();
        let (count, size) = (outputs.len(), outputs.len() * L::REGISTERS);
        let units = &self.units[self.units.len() - PADDING - size..][..size];
        for register in 0..L::REGISTERS {
            for (index, output) in outputs.iter_mut().enumerate() {
                output.registers_mut()[register] = units[register * count + index];
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::math::Wide;
    use crate::math::elementary::tanh;
    use crate::math::random::{Key, Purpose};
    use crate::policy::{Actions, SETTINGS};
    use crate::settings::Values;

    fn by_the_definition(architecture: &Architecture, weights: &[f32], inputs: &[f32]) -> Vec<f32> {
        let mut values = inputs.to_vec();
        for (depth, layer) in architecture.layers.iter().enumerate() {
            let unit = |output| {
                let bias = layer.bias_index(output).map_or(0.0, |index| weights[index]);
                let product = |i: usize| weights[layer.weight_index(output, i)] * values[i];
                let sum = (0..layer.inputs).fold(bias, |sum, i| sum + product(i));
                if depth + 1 < architecture.layers.len() { tanh(sum) } else { sum }
            };
            values = (0..layer.outputs).map(unit).collect();
        }
        values
    }

    #[test]
    fn every_lane_follows_the_definition_to_the_bit() {
        for spec in ["policy=mlp&hidden=15x3x16", "policy=toeplitz&hidden=9&bias=hidden"] {
            let architecture =
                Architecture::new(&Values::of(SETTINGS, spec), 5, 3, Actions::Discrete);
            let key = Key::new(1, Purpose::Test);
            let weights = key.normal_rows(Wide::WIDTH, architecture.parameters());
            let inputs = key.member(1).normal_rows(Wide::WIDTH, 5);
            let mut network = Network::<Wide>::new(&architecture);
            network.load(&architecture, &weights.rows().collect::<Vec<_>>());
            let packed: [Wide; 5] =
                std::array::from_fn(|i| Wide::from_fn(|lane| inputs.row(lane)[i]));
            let mut outputs = [Wide::splat(0.0); 3];
            network.forward(&packed, &mut outputs);
            for lane in 0..Wide::WIDTH {
                let expected =
                    by_the_definition(&architecture, weights.row(lane), inputs.row(lane));
                assert_eq!(outputs.map(|output| output.lane(lane)).as_slice(), expected, "{spec}");
            }
        }
    }
}
