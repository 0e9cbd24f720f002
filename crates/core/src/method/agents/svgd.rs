//! A network that turns noise into draws from a density, trained by amortised Stein variational
//! gradient descent (Wang and Liu, 2016; Haarnoja et al., 2017). Particles are taken before they
//! are squashed into actions.

use super::minibatch::{Draws, Minibatch, Samples};
use super::net::{ForwardPass, Net};
use super::space::UnitSpace;
use crate::policy::LEAST_LOGIT;
use crate::policy::mlp::Activation;
use evotab_math::Block;
use evotab_math::elementary::exp;
use evotab_math::lanes::Lanes;
use evotab_math::random::Key;
use evotab_math::stats::sum;
use serde::{Deserialize, Serialize};

/// This many are held fixed, and as many again are moved.
pub(super) const PARTICLES: usize = 16;

#[derive(Serialize, Deserialize)]
pub(super) struct Svgd {
    /// From what is given and as much noise as it has outputs.
    pub net: Net,
    pub space: UnitSpace,
}

/// What a sampler is fitted to: actions as likely as `exp(value / temperature)`.
pub(super) struct Density<'a> {
    pub given: &'a dyn Fn(&Samples) -> Vec<Block>,
    /// The value's gradient at these actions.
    pub grads: &'a dyn Fn(&Samples, &[Block]) -> Vec<Block>,
}

/// Each lane's upper median.
fn median(squares: &[Block]) -> Block {
    Block::gather(&|lane| {
        // Numbers without a sign are in the order of their bits.
        let mut bits: Vec<u32> = squares.iter().map(|it| it.lane(lane).to_bits()).collect();
        f32::from_bits(*bits.select_nth_unstable(squares.len() / 2).1)
    })
}

/// Where each moved particle should go: uphill as its fixed neighbours see it, and away from them.
pub(super) fn directions(
    fixed: &[(Vec<Block>, Vec<Block>)],
    moved: &[&[Block]],
) -> Vec<Vec<Block>> {
    let squared = |a: &[Block], b: &[Block]| sum(a.iter().zip(b).map(|(&a, &b)| (a - b) * (a - b)));
    let pairs =
        moved.iter().flat_map(|own| fixed.iter().map(move |(other, _)| squared(own, other)));
    let squares: Vec<Block> = pairs.map(Block::magnitude).collect();
    let bandwidth =
        (median(&squares) / libm::logf(fixed.len() as f32)).at_least(Block::splat(1e-3));
    let sharpness = Block::splat(1.0) / bandwidth;
    let direction = |(own, squares): (&&[Block], &[Block])| {
        let mut total = vec![Block::splat(0.0); own.len()];
        for ((other, score), &square) in fixed.iter().zip(squares) {
            let kernel =
                exp((-square * sharpness).at_least(Block::splat(LEAST_LOGIT))) / fixed.len() as f32;
            for (axis, total) in total.iter_mut().enumerate() {
                *total =
                    *total + kernel * (score[axis] + (own[axis] - other[axis]) * sharpness * 2.0);
            }
        }
        total
    };
    moved.iter().zip(squares.chunks(fixed.len())).map(direction).collect()
}

impl Svgd {
    pub(super) fn new(
        given: usize,
        (hidden, activation): (&[usize], Activation),
        outputs: usize,
        space: UnitSpace,
        key: Key,
    ) -> Self {
        let widths = [&[given + outputs], hidden, &[outputs]].concat();
        Self { net: Net::new(widths, activation, key), space }
    }

    pub(super) fn particles(
        &self,
        given: &[Block],
        count: usize,
        draws: &Draws,
    ) -> Vec<ForwardPass> {
        let noise = draws.normal(count * self.net.outputs());
        noise.chunks(self.net.outputs()).map(|noise| self.net.forward(&[given, noise])).collect()
    }

    /// The gradient of the log-density at a particle.
    pub(super) fn score(
        &self,
        at: &[Block],
        chunk: &Samples,
        density: &Density,
        temperature: f32,
    ) -> Vec<Block> {
        let actions = self.space.squashed(at);
        let mut grads = (density.grads)(chunk, &actions);
        grads.iter_mut().for_each(|grad| *grad = *grad / temperature);
        self.space.pull_back(&actions, &mut grads);
        self.space.add_uniform_grads(at, &actions, &mut grads);
        grads
    }

    /// The gradient that moves the particles in their directions.
    pub(super) fn gradient(&self, minibatch: &Minibatch, density: &Density) -> Vec<f32> {
        let mut sums = self.net.sums();
        for chunk in &minibatch.batch {
            let passes = self.particles(&(density.given)(chunk), 2 * PARTICLES, &minibatch.draws);
            let (fixed, moved) = passes.split_at(PARTICLES);
            let scored = |pass: &ForwardPass| {
                let score =
                    self.score(pass.outputs(), chunk, density, minibatch.tuning.temperature());
                (pass.outputs().to_vec(), score)
            };
            let fixed: Vec<_> = fixed.iter().map(scored).collect();
            let places: Vec<_> = moved.iter().map(ForwardPass::outputs).collect();
            let weight = chunk.weight / PARTICLES as f32;
            for (pass, mut grads) in moved.iter().zip(directions(&fixed, &places)) {
                grads.iter_mut().for_each(|grad| *grad = *grad * weight);
                self.net.backward(pass, &grads, &mut sums);
            }
        }
        self.net.gradient(sums)
    }
}
