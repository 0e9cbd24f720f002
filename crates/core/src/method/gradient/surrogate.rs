//! Passes over a batch of steps, for the surrogate gain: the mean of each step's advantage times
//! the ratio of its action's new probability to its old.

use crate::method::backprop::{Backprop, column, columns};
use crate::policy::Architecture;
use crate::policy::dense::{across_lanes, across_vectors};
use crate::rollout::{Budget, Trajectory};
use evotab_math::elementary::exp;
use evotab_math::lanes::Lanes;
use evotab_math::{Block, Vector, parallel};

/// Chunks whose sums are taken in `f32`. The shares' sums are then added in `f64`, in order.
const SHARE: usize = 8;

/// What a pass finds, as means over the steps.
pub(super) enum Pass {
    /// The gain's gradient, then the gain, then the entropy. It comes before any other pass.
    Gradient,
    /// The Fisher matrix times this direction.
    Fisher(Backprop),
    /// The gain and the KL divergence of these weights.
    Trial(Backprop),
}

/// A block of steps, one in each lane.
struct Chunk {
    inputs: Vec<Block>,
    drawn: Vec<Block>,
    advantage: Block,
    /// 1 for a step, and 0 for the padding after the last.
    live: Block,
    /// The old networks' units.
    units: Vec<Block>,
}

#[derive(Default)]
struct Share {
    chunks: Vec<Chunk>,
    found: Vec<f32>,
}

pub(super) struct Surrogate {
    /// The policy that played the steps.
    old: Backprop,
    shares: Vec<Share>,
    steps: usize,
    /// Of the pass under way: the shares that are done, and their sum.
    done: usize,
    total: Vec<f64>,
}

/// `steps` are a trajectory and a step in it, each with its advantage.
fn chunk(steps: &[(&Trajectory, usize)], advantages: &[f64], sizes: [usize; 3]) -> Chunk {
    let [inputs, drawn, units] = sizes;
    let rows_of = |part: fn(&Trajectory) -> &[f32], width: usize| {
        let mut all = columns(steps, |&(trajectory, t)| &part(trajectory)[t * width..][..width]);
        all.resize(width, Block::splat(0.0));
        all
    };
    Chunk {
        inputs: rows_of(|trajectory| &trajectory.inputs, inputs),
        drawn: rows_of(|trajectory| &trajectory.drawn, drawn),
        advantage: column(advantages, |&advantage| advantage as f32),
        live: column(steps, |_| 1.0),
        units: vec![Block::splat(0.0); units],
    }
}

impl Surrogate {
    /// `advantages` run through the trajectories' steps, of which there is at least one.
    pub(super) fn new(
        architecture: &Architecture,
        weights: &[f32],
        trajectories: &[&Trajectory],
        advantages: &[f64],
    ) -> Self {
        let old = Backprop::new(architecture, weights);
        let steps: Vec<_> = trajectories
            .iter()
            .flat_map(|&trajectory| (0..trajectory.rewards.len()).map(move |t| (trajectory, t)))
            .collect();
        let mut shares: Vec<_> =
            steps.chunks(SHARE * Block::WIDTH).map(|_| Share::default()).collect();
        let sizes =
            [architecture.inputs(), architecture.distribution().draw_size(), old.new_units().len()];
        // Released runs pad to pairs of blocks, and padding that overflows shortens a step.
        let padded = steps.len().next_multiple_of(2 * Block::WIDTH);
        parallel::fill(&mut shares, 1, |index, share| {
            let firsts = (0..padded).step_by(Block::WIDTH).skip(index * SHARE).take(SHARE);
            let own =
                firsts.map(|first| first.min(steps.len())..steps.len().min(first + Block::WIDTH));
            share[0].chunks =
                own.map(|own| chunk(&steps[own.clone()], &advantages[own], sizes)).collect();
        });

        Self { old, shares, steps: steps.len(), done: 0, total: Vec::new() }
    }

    pub(super) fn architecture(&self) -> &Architecture {
        &self.old.architecture
    }

    /// Works on a pass, and gives its means once it is complete.
    pub(super) fn sweep(&mut self, pass: &Pass, budget: &mut Budget) -> Option<Vec<f64>> {
        let Self { old, shares, done, total, .. } = self;
        let cost = (4 * SHARE * Block::WIDTH * old.connections()) as u64;
        let left = shares.len() - *done;
        let count =
            budget.affordable(cost, left).next_multiple_of(parallel::thread_count()).min(left);
        let group = &mut shares[*done..*done + count];
        parallel::fill_with(
            group,
            1,
            || Scratch { other_units: old.new_units(), sums: old.new_sums() },
            |scratch, _, share| measure(old, pass, &mut share[0], scratch),
        );
        for Share { found, .. } in group {
            total.resize(found.len(), 0.0);
            total.iter_mut().zip(std::mem::take(found)).for_each(|(sum, it)| *sum += f64::from(it));
        }
        budget.spend(count as u64 * cost);
        *done = (*done + count) % shares.len();
        (count == left).then(|| total.drain(..).map(|sum| sum / self.steps as f64).collect())
    }
}

struct Scratch {
    /// Another policy's units, the old one's changes, or their gradients.
    other_units: Vec<Block>,
    sums: Vec<Vector>,
}

/// Leaves the sums of a pass over the share's steps in its `found`.
fn measure(network: &Backprop, pass: &Pass, share: &mut Share, scratch: &mut Scratch) {
    let Scratch { other_units, sums } = scratch;
    let (distribution, mut totals) = (network.architecture.distribution(), [Block::splat(0.0); 2]);
    sums.fill(Vector::splat(0.0));
    for Chunk { inputs, drawn, advantage, live, units } in &mut share.chunks {
        match pass {
            Pass::Gradient => network.forward(inputs, units),
            Pass::Fisher(direction) => network.tangent(direction, inputs, units, other_units),
            Pass::Trial(new) => new.forward(inputs, other_units),
        }
        // These are the parameters of the old distribution, and others in their shape.
        let (old, mut other) = (network.outputs(units), network.outputs(other_units));
        let (weight, figures) = match pass {
            Pass::Gradient => {
                distribution.score(&old, drawn, &mut other);
                (Some(*advantage), [*advantage, distribution.entropy(&old)])
            }
            Pass::Fisher(_) => {
                distribution.fisher(&old, &mut other);
                (Some(*live), [Block::splat(0.0); 2])
            }
            Pass::Trial(_) => {
                let [before, after] =
                    [&old, &other].map(|it| distribution.log_probability(it, drawn));
                (None, [*advantage * exp(after - before), distribution.divergence(&old, &other)])
            }
        };
        totals = [0, 1].map(|index| totals[index] + figures[index] * *live);
        if let Some(weight) = weight {
            other.iter_mut().for_each(|grad| *grad = *grad * weight);
            network.backward(inputs, units, &other, other_units, sums);
        }
    }
    if !matches!(pass, Pass::Trial(_)) {
        share.found = network.gradient(sums);
    }
    if !matches!(pass, Pass::Fisher(_)) {
        share.found.extend(totals.map(across_vectors).map(across_lanes));
    }
}
