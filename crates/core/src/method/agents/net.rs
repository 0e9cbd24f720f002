//! A network that learns by Adam, with a target copy that follows it.

use super::settings::Tuning;
use crate::method::evolution::adam::{Adam, TRICKLE};
use crate::policy::dense::{Dense, add_gradient};
use crate::policy::mlp::Activation;
use crate::policy::{Architecture, Init, init};
use evotab_math::lanes::Lanes;
use evotab_math::random::Key;
use evotab_math::{Block, Vector};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use std::sync::OnceLock;

#[derive(Serialize, Deserialize)]
pub(super) struct Net {
    widths: Vec<usize>,
    activation: Activation,
    adam: Adam,
    target: Vec<f32>,
    /// The weights and the target's, laid out for passes once they are needed.
    #[serde(skip)]
    dense: [OnceLock<Dense>; 2],
}

/// A forward pass, with a sample in each lane.
pub(super) struct ForwardPass {
    inputs: Vec<Block>,
    units: Vec<Block>,
    outputs: usize,
}

impl ForwardPass {
    pub(super) fn outputs(&self) -> &[Block] {
        &self.units[self.units.len() - self.outputs..]
    }
}

/// Each connection's gradient, summed over passes.
pub(super) struct GradientSums(Vec<Vector>);

impl Net {
    pub(super) fn new(widths: Vec<usize>, activation: Activation, key: Key) -> Self {
        let weights =
            init::independent(&Architecture::plain(&widths, activation), Init::Glorot, key);
        let target = weights.clone();
        Self { widths, activation, adam: Adam::new(weights), target, dense: Default::default() }
    }

    pub(super) fn architecture(&self) -> Architecture {
        Architecture::plain(&self.widths, self.activation)
    }

    pub(super) fn weights(&self) -> &[f32] {
        &self.adam.weights
    }

    #[cfg(test)]
    pub(super) fn weights_mut(&mut self) -> &mut [f32] {
        self.dense[0].take();
        &mut self.adam.weights
    }

    pub(super) fn outputs(&self) -> usize {
        self.widths[self.widths.len() - 1]
    }

    fn dense(&self, target: bool) -> &Dense {
        let weights = if target { &self.target } else { &self.adam.weights };
        let build = || Dense::new(&self.architecture(), weights);
        self.dense[usize::from(target)].get_or_init(build)
    }

    fn pass(&self, target: bool, inputs: &[&[Block]]) -> ForwardPass {
        let (dense, inputs) = (self.dense(target), inputs.concat());
        let mut units = vec![Block::splat(0.0); dense.units()];
        dense.forward(&inputs, &mut units);
        ForwardPass { inputs, units, outputs: self.outputs() }
    }

    /// The inputs come in parts, one after another.
    pub(super) fn forward(&self, inputs: &[&[Block]]) -> ForwardPass {
        self.pass(false, inputs)
    }

    pub(super) fn forward_target(&self, inputs: &[&[Block]]) -> ForwardPass {
        self.pass(true, inputs)
    }

    pub(super) fn answer(&self, inputs: &[f32]) -> Vec<f32> {
        self.dense(false).outputs_for(inputs)
    }

    fn backward(&self, pass: &ForwardPass, outputs: &[Block], sums: &mut [Vector]) -> Vec<Block> {
        let mut grads = vec![Block::splat(0.0); pass.units.len() - outputs.len()];
        grads.extend(outputs);
        let (inputs, units) = (&pass.inputs, &pass.units);
        self.dense(false).backward(inputs, units, &mut grads, sums);
        grads
    }

    pub(super) fn sums(&self) -> GradientSums {
        GradientSums(vec![Vector::splat(0.0); self.target.len()])
    }

    /// `grads` are the outputs'.
    pub(super) fn add_grads(&self, pass: &ForwardPass, grads: &[Block], sums: &mut GradientSums) {
        self.backward(pass, grads, &mut sums.0);
    }

    /// The gradient of a single output, for each of these inputs.
    pub(super) fn input_grads(&self, pass: &ForwardPass, inputs: Range<usize>) -> Vec<Block> {
        let grads = self.backward(pass, &[Block::splat(1.0)], &mut []);
        let mut found = vec![Block::splat(0.0); inputs.len()];
        self.dense(false).add_input_grads(&grads, inputs.start, &mut found);
        found
    }

    pub(super) fn gradient(&self, sums: GradientSums) -> Vec<f32> {
        let mut gradient = vec![0.0; self.target.len()];
        add_gradient(&self.architecture(), &sums.0, &mut gradient);
        gradient
    }

    /// Steps up the gradient, unless it is not finite, and lets the target follow.
    pub(super) fn climb(&mut self, mut gradient: Vec<f32>, rate: f64, tuning: &Tuning) {
        for tensor in self.architecture().layers.iter().flat_map(|layer| layer.tensors()) {
            let grads = &mut gradient[tensor];
            let norm = squared_length(grads).sqrt();
            if !norm.is_finite() {
                return;
            }
            let kept =
                if tuning.clip > 0.0 && norm > tuning.clip { tuning.clip / norm } else { 1.0 };
            grads.iter_mut().for_each(|grad| *grad = *grad * kept + TRICKLE);
        }
        self.adam.climb(&gradient, rate, 0.0);
        for (target, weight) in self.target.iter_mut().zip(&self.adam.weights) {
            *target += tuning.target_rate * (weight - *target);
        }
        self.dense = Default::default();
    }
}

/// In eight running sums, which the compiler can put side by side.
fn squared_length(values: &[f32]) -> f32 {
    let mut sums = [0.0_f32; 8];
    for part in values.chunks(sums.len()) {
        sums.iter_mut().zip(part).for_each(|(sum, value)| *sum += value * value);
    }
    sums.iter().sum()
}
