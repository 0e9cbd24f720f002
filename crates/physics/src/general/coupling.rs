//! The forces of the rows that act on two links at once. `spatial/pair_forces.rs` states the method:
//! each row goes once up its chains through the tree's factors, which leaves a small dense system.

use super::articulated::{Tree, along, passed_up};
use super::data::LinkState;
use super::plan::{Links, Plan};
use super::rows::{Line, Place, Pool};
use crate::algebra::Spatial;
use crate::mj_model::MOST_TENDON_JOINTS;
use evotab_math::lanes::Lanes;

#[derive(Clone, Copy)]
pub(super) struct Coupling<L> {
    pub place: Place,
    pub line: Line<L>,
    /// It is zero in the lanes where the row does not push.
    pub weight: L,
}

pub(super) struct Couplings<L> {
    pub all: Pool<Coupling<L>>,
    /// For each row, the joints that feel it, and what the inward pass leaves of it at each link.
    chains: Vec<Links>,
    at_joints: Vec<L>,
    matrix: Vec<L>,
    forces: Vec<L>,
}

impl<L> Default for Couplings<L> {
    fn default() -> Self {
        let (all, chains, at_joints, matrix, forces) = Default::default();
        Self { all, chains, at_joints, matrix, forces }
    }
}

#[inline(always)]
fn each_link(mut links: Links) -> impl Iterator<Item = usize> {
    std::iter::from_fn(
        #[inline(always)]
        move || {
            let link = (links != 0).then_some(links.trailing_zeros() as usize)?;
            links &= links - 1;
            Some(link)
        },
    )
}

/// Takes a row through the inward pass, as if it were the only force, and gives its chains.
#[inline(always)]
fn send_inward<L: Lanes>(
    plan: &Plan,
    (tree, states): (&Tree<L>, &[LinkState<L>]),
    own: &Coupling<L>,
    at_joints: &mut [L],
) -> Links {
    let (zero, none, Line { wrench, .. }) = (L::splat(0.0), Spatial::zero(), own.line);
    let mut seeds = [(0, zero); MOST_TENDON_JOINTS];
    let mut forces = [none; 2];
    match own.place {
        Place::Joints(links) => {
            for (at, link) in Place::joints(links) {
                seeds[at] = (link, wrench.0[at]);
            }
        }
        Place::Links([a, b]) => {
            (seeds[0].0, seeds[1].0, forces) = (a, b, [none.minus(&own.line.on_other()), wrench]);
        }
        Place::Joint(_) | Place::Link(_) => return 0,
    }
    let (mut chains, pushes) = (0, own.weight.above(zero));
    for seed in &seeds {
        chains |= plan.links[seed.0].chain;
    }
    for link in each_link(chains) {
        at_joints[link] = zero;
    }
    for (at, seed) in seeds.iter().enumerate().take_while(|it| it.1.0 > 0) {
        let (mut link, mut force, mut torque) =
            (seed.0, forces[at % 2].masked(pushes), seed.1.masked(pushes));
        while link > 0 {
            let (joint, state) = (&plan.links[link], &states[link]);
            torque = torque + along(joint, state, &force);
            at_joints[link] = at_joints[link] + torque;
            force = passed_up(joint, state, force.minus(&tree.factors[link].column.times(torque)));
            (link, torque) = (joint.parent, zero);
        }
    }
    chains
}

impl<L: Lanes> Couplings<L> {
    /// Adds the rows' forces to those that the outward pass starts from.
    #[inline(always)]
    pub(super) fn solve(&mut self, plan: &Plan, states: &[LinkState<L>], tree: &mut Tree<L>) {
        let Self { all, chains, at_joints, matrix, forces } = self;
        let (count, links, zero, one) = (all.len(), plan.links.len(), L::splat(0.0), L::splat(1.0));
        if chains.len() < count {
            chains.resize(count, 0);
            at_joints.resize(count * links, zero);
            matrix.resize(count * count, zero);
            forces.resize(count, zero);
        }
        for (column, own) in all.iter().enumerate() {
            let (earlier, row) = at_joints.split_at_mut(column * links);
            chains[column] = send_inward(plan, (tree, states), own, row);
            let (mut unforced, mut diagonal) = (zero, zero);
            for link in each_link(chains[column]) {
                unforced = unforced + row[link] * tree.factors[link].free;
                diagonal = diagonal + row[link] * tree.factors[link].inverse * row[link];
            }
            for (above, other) in earlier.chunks_exact(links).enumerate() {
                let mut sum = zero;
                for link in each_link(chains[column] & chains[above]) {
                    sum = sum + row[link] * tree.factors[link].inverse * other[link];
                }
                matrix[above * count + column] = sum;
            }
            // Rows that repeat each other are told apart only by 1 / D, which must outlast the rounding.
            let pushes = own.weight.above(zero);
            let softness = (one / L::select(pushes, own.weight, one))
                .at_least(diagonal * 2e-6)
                .at_most(L::splat(1e30));
            matrix[column * count + column] = diagonal + softness;
            forces[column] = (own.line.aref - unforced).masked(pushes);
        }
        for pivot in 0..count {
            let (done, rest) = matrix[..count * count].split_at_mut((pivot + 1) * count);
            let own = &mut done[pivot * count..];
            own[pivot] = one / own[pivot];
            for (below, row) in (pivot + 1..).zip(rest.chunks_exact_mut(count)) {
                let share = own[below] * own[pivot];
                forces[below] = forces[below] - share * forces[pivot];
                for (entry, &above) in row[below..].iter_mut().zip(&own[below..]) {
                    *entry = *entry - share * above;
                }
            }
        }
        for pivot in (0..count).rev() {
            let (own, mut force) = (&matrix[pivot * count..][..count], forces[pivot]);
            for column in pivot + 1..count {
                force = force - own[column] * forces[column];
            }
            forces[pivot] = force * own[pivot];
            for link in each_link(chains[pivot]) {
                let factor = &mut tree.factors[link];
                factor.free =
                    factor.free + at_joints[pivot * links + link] * factor.inverse * forces[pivot];
            }
        }
    }
}
