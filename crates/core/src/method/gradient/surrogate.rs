//! Passes over a batch of steps, for the surrogate gain: the mean of each step's advantage times
//! the ratio of its action's new probability to its old.

use super::backprop::{column, columns, networks};
use crate::policy::Architecture;
use crate::policy::dense::{Dense, across_lanes, across_vectors, add_gradient};
use crate::rollout::{Budget, Trajectory};
use evotab_math::Vector;
use evotab_math::cholesky::add_scaled;
use evotab_math::elementary::exp;
use evotab_math::lanes::Lanes;
use evotab_math::{Block, parallel};
use std::ops::Range;

/// Chunks whose sums are taken in `f32`. The shares' sums are then added in `f64`, in order.
const SHARE: usize = 8;

/// What a pass finds, as means over the steps.
pub(super) enum Pass {
    /// The gain's gradient, then the gain, then the entropy. It comes before any other pass.
    Gradient,
    /// The Fisher matrix times this direction.
    Fisher(Vec<Dense>),
    /// The gain and the KL divergence of these weights.
    Trial(Vec<Dense>),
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

struct Share {
    chunks: Vec<Chunk>,
    found: Vec<f32>,
}

/// The old policy, and where each of its networks has its units and its connections.
struct Old {
    architecture: Architecture,
    networks: Vec<(Dense, Range<usize>, Range<usize>)>,
    /// The units that are the distribution's parameters.
    outputs: Vec<usize>,
}

pub(super) struct Surrogate {
    old: Old,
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
        let (mut units, mut connections, mut outputs) = (0..0, 0..0, Vec::new());
        let placed =
            architecture.networks().zip(networks(architecture, weights)).map(|(network, dense)| {
                units = units.end..units.end + dense.units();
                connections = connections.end..connections.end + network.connections();
                outputs.extend(units.end - network.outputs()..units.end);
                (dense, units.clone(), connections.clone())
            });
        let networks = placed.collect();
        let steps: Vec<_> = trajectories
            .iter()
            .flat_map(|&trajectory| (0..trajectory.rewards.len()).map(move |t| (trajectory, t)))
            .collect();
        let mut shares: Vec<Share> = steps
            .chunks(SHARE * Block::WIDTH)
            .map(|_| Share { chunks: Vec::new(), found: Vec::new() })
            .collect();
        let sizes = [architecture.inputs(), architecture.distribution().draw_size(), units.end];
        // Released runs pad to pairs of blocks, and padding that overflows shortens a step.
        let padded = steps.len().next_multiple_of(2 * Block::WIDTH);
        parallel::fill(&mut shares, 1, |index, share| {
            let firsts = (0..padded).step_by(Block::WIDTH).skip(index * SHARE).take(SHARE);
            let own =
                firsts.map(|first| first.min(steps.len())..steps.len().min(first + Block::WIDTH));
            share[0].chunks =
                own.map(|own| chunk(&steps[own.clone()], &advantages[own], sizes)).collect();
        });
        let old = Old { architecture: architecture.clone(), networks, outputs };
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
            || Scratch::new(old),
            |scratch, _, share| old.measure(pass, &mut share[0], scratch),
        );
        for Share { found, .. } in group {
            total.resize(found.len(), 0.0);
            add_scaled(
                total,
                1.0,
                &std::mem::take(found).into_iter().map(f64::from).collect::<Vec<_>>(),
            );
        }
        budget.spend(count as u64 * cost);
        *done = (*done + count) % shares.len();
        (count == left).then(|| total.drain(..).map(|sum| sum / self.steps as f64).collect())
    }
}

struct Scratch {
    /// Other units, their changes or their gradients.
    other_units: Vec<Block>,
    sums: Vec<Vector>,
    /// The old distribution's parameters, and others in their shape.
    old: Vec<Block>,
    other: Vec<Block>,
}

impl Scratch {
    fn new(old: &Old) -> Self {
        let zeros = |count| vec![Block::splat(0.0); count];
        Self {
            other_units: zeros(old.outputs[old.outputs.len() - 1] + 1),
            sums: vec![Vector::splat(0.0); old.connections()],
            old: zeros(old.outputs.len()),
            other: zeros(old.outputs.len()),
        }
    }
}

impl Old {
    fn connections(&self) -> usize {
        self.networks[self.networks.len() - 1].2.end
    }

    fn measure(&self, pass: &Pass, share: &mut Share, scratch: &mut Scratch) {
        let mut totals = [Block::splat(0.0); 2];
        scratch.sums.fill(Vector::splat(0.0));
        for chunk in &mut share.chunks {
            self.forward(pass, chunk, &mut scratch.other_units);
            let found = self.at_outputs(pass, chunk, scratch);
            totals = [0, 1].map(|index| totals[index] + found[index] * chunk.live);
            for (network, units, sums) in
                self.networks.iter().filter(|_| !matches!(pass, Pass::Trial(_)))
            {
                let (grads, sums) =
                    (&mut scratch.other_units[units.clone()], &mut scratch.sums[sums.clone()]);
                network.backward(&chunk.inputs, &chunk.units[units.clone()], grads, sums);
            }
        }
        if !matches!(pass, Pass::Trial(_)) {
            share.found.resize(self.architecture.parameters(), 0.0);
            for (network, (_, _, sums)) in self.architecture.networks().zip(&self.networks) {
                add_gradient(network, &scratch.sums[sums.clone()], &mut share.found);
            }
        }
        if !matches!(pass, Pass::Fisher(_)) {
            share.found.extend(totals.map(across_vectors).map(across_lanes));
        }
    }

    fn forward(&self, pass: &Pass, chunk: &mut Chunk, other_units: &mut [Block]) {
        for (index, (network, units, _)) in self.networks.iter().enumerate() {
            let (own, other) = (&mut chunk.units[units.clone()], &mut other_units[units.clone()]);
            match pass {
                Pass::Gradient => network.forward(&chunk.inputs, own),
                Pass::Fisher(direction) => {
                    network.tangent(&direction[index], &chunk.inputs, own, other)
                }
                Pass::Trial(new) => new[index].forward(&chunk.inputs, other),
            }
        }
    }

    /// Leaves the outputs' gradients among the scratch units, and gives the pass's two other figures.
    fn at_outputs(&self, pass: &Pass, chunk: &Chunk, scratch: &mut Scratch) -> [Block; 2] {
        let Scratch { other_units, old, other, .. } = scratch;
        for (index, &unit) in self.outputs.iter().enumerate() {
            (old[index], other[index]) = (chunk.units[unit], other_units[unit]);
        }
        let drawn = &chunk.drawn;
        let (distribution, advantage) = (self.architecture.distribution(), chunk.advantage);
        let (weight, figures) = match pass {
            Pass::Gradient => {
                distribution.score(old, drawn, other);
                (advantage, [advantage, distribution.entropy(old)])
            }
            Pass::Fisher(_) => {
                distribution.fisher(old, other);
                (chunk.live, [Block::splat(0.0); 2])
            }
            Pass::Trial(_) => {
                let [before, after] =
                    [&*old, &*other].map(|it| distribution.log_probability(it, drawn));
                return [advantage * exp(after - before), distribution.divergence(old, other)];
            }
        };
        self.outputs.iter().zip(other).for_each(|(&unit, grad)| other_units[unit] = *grad * weight);
        figures
    }
}
