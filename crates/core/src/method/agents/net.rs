//! A network that learns by Adam, with a target copy that follows it.

use super::settings::{ReplayConfig, Tuning};
use crate::method::backprop::Backprop;
use crate::method::evolution::adam::{Adam, TRICKLE};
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
    laid_out: [OnceLock<Backprop>; 2],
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

impl Net {
    pub(super) fn new(widths: Vec<usize>, activation: Activation, key: Key) -> Self {
        let weights =
            init::independent(&Architecture::plain(&widths, activation), Init::Glorot, key);
        let target = weights.clone();
        Self { widths, activation, adam: Adam::new(weights), target, laid_out: Default::default() }
    }

    pub(super) fn architecture(&self) -> Architecture {
        Architecture::plain(&self.widths, self.activation)
    }

    pub(super) fn weights(&self) -> &[f32] {
        &self.adam.weights
    }

    #[cfg(test)]
    pub(super) fn weights_mut(&mut self) -> &mut [f32] {
        self.laid_out[0].take();
        &mut self.adam.weights
    }

    pub(super) fn outputs(&self) -> usize {
        self.widths[self.widths.len() - 1]
    }

    fn network(&self, target: bool) -> &Backprop {
        let weights = if target { &self.target } else { &self.adam.weights };
        self.laid_out[usize::from(target)]
            .get_or_init(|| Backprop::new(&self.architecture(), weights))
    }

    fn pass(&self, target: bool, inputs: &[&[Block]]) -> ForwardPass {
        let (network, inputs) = (self.network(target), inputs.concat());
        let mut units = network.new_units();
        network.forward(&inputs, &mut units);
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
        self.network(false).dense().outputs_for(inputs)
    }

    pub(super) fn sums(&self) -> Vec<Vector> {
        self.network(false).new_sums()
    }

    /// Takes the outputs' gradients, adds the connections' to `sums`, and gives every unit's.
    pub(super) fn backward(
        &self,
        pass: &ForwardPass,
        output_grads: &[Block],
        sums: &mut [Vector],
    ) -> Vec<Block> {
        let network = self.network(false);
        let mut grads = network.new_units();
        network.backward(&pass.inputs, &pass.units, output_grads, &mut grads, sums);
        grads
    }

    /// The gradient of a single output, for each of these inputs.
    pub(super) fn input_grads(&self, pass: &ForwardPass, inputs: Range<usize>) -> Vec<Block> {
        let grads = self.backward(pass, &[Block::splat(1.0)], &mut []);
        let mut found = vec![Block::splat(0.0); inputs.len()];
        self.network(false).dense().add_input_grads(&grads, inputs.start, &mut found);
        found
    }

    pub(super) fn gradient(&self, sums: Vec<Vector>) -> Vec<f32> {
        self.network(false).gradient(&sums)
    }

    /// Steps up the gradient, unless it is not finite, and lets the target follow.
    pub(super) fn climb(&mut self, mut gradient: Vec<f32>, rate: f64, tuning: &Tuning) {
        let &ReplayConfig { gradient_clip: clip, target_rate, .. } = tuning.replay();
        for tensor in self.architecture().layers.iter().flat_map(|layer| layer.tensors()) {
            let grads = &mut gradient[tensor];
            let norm = squared_length(grads).sqrt();
            if !norm.is_finite() {
                return;
            }
            let kept = if clip > 0.0 && norm > clip { clip / norm } else { 1.0 };
            grads.iter_mut().for_each(|grad| *grad = *grad * kept + TRICKLE);
        }
        self.adam.climb(&gradient, rate, 0.0);
        if let Some(rate) = target_rate {
            for (target, weight) in self.target.iter_mut().zip(&self.adam.weights) {
                *target += rate * (weight - *target);
            }
        }
        self.laid_out = Default::default();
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
