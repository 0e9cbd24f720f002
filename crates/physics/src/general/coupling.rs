//! The forces of the rows that act on two links at once. `spatial/pair_forces.rs` states the method:
//! each row goes once up its chains through the tree's factors, which leaves a small dense system.
//!
//! That system has an unknown for each row. A lane with many rows solves for the joints instead, so
//! that its contacts cost time in proportion to their count, and not to its cube.

use super::articulated::{Tree, along, passed_up};
use super::data::LinkState;
use super::plan::{Links, Plan};
use super::rows::{Line, Place, Pool};
use crate::algebra::Spatial;
use crate::mj_model::MOST_TENDON_JOINTS;
use evotab_math::lanes::{Bits, Lanes};

/// Up to this many rows are solved for their forces in any model. A long chain makes the other
/// way slow, so it raises the count.
const FEW_ROWS: u32 = 8;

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

#[inline(always)]
fn make_room<T: Copy>(all: &mut Vec<T>, count: usize, blank: T) {
    if all.len() < count {
        all.resize(count, blank);
    }
}

impl<L: Lanes> Couplings<L> {
    /// Adds the rows' forces to those that the outward pass starts from. A lane's way depends on its
    /// own rows alone, and each way adds zeros in the lanes that take the other.
    #[inline(always)]
    pub(super) fn solve(&mut self, plan: &Plan, states: &[LinkState<L>], tree: &mut Tree<L>) {
        let (zero, mut count) = (L::splat(0.0), L::splat(0.0));
        for own in self.all.iter() {
            count = count + L::splat(1.0).masked(own.weight.above(zero));
        }
        let are_crowded = count.above(L::splat(FEW_ROWS.max(plan.longest_chain / 3) as f32));
        if are_crowded.any() {
            out_of_line!(self.solve_for_joints(plan, states, tree, are_crowded));
            let rows = self.all.len();
            let mut kept = 0;
            for at in 0..rows {
                let weight = self.all[at].weight.masked(!are_crowded);
                self.all[kept] = Coupling { weight, ..self.all[at] };
                kept += usize::from(weight.above(zero).any());
            }
            self.all.truncate(kept);
        }
        self.solve_for_forces(plan, states, tree);
    }

    /// With a row's entries a at the joints, the factors' u / d change by the x for which
    ///
    /// ```text
    /// (diag(d) + Σ D a aᵀ) x = Σ D a (aref − aᵀ u / d)
    /// ```
    #[inline(always)]
    fn solve_for_joints(
        &mut self,
        plan: &Plan,
        states: &[LinkState<L>],
        tree: &mut Tree<L>,
        lanes: L::Bits,
    ) {
        let Self { all, at_joints, matrix, forces, .. } = self;
        let (links, zero, one) = (plan.links.len(), L::splat(0.0), L::splat(1.0));
        make_room(at_joints, links, zero);
        make_room(matrix, links * links, zero);
        make_room(forces, links, zero);
        // Only the half below the diagonal is kept, and only for the links that feel a row.
        let (mut felt, mut neighbours): (Links, _) = (0, [0; Links::BITS as usize]);
        for own in all.iter() {
            let own = Coupling { weight: own.weight.masked(lanes), ..*own };
            if !own.weight.above(zero).any() {
                continue;
            }
            let (chains, mut error) =
                (send_inward(plan, (tree, states), &own, at_joints), own.line.aref);
            for link in each_link(chains) {
                error = error - at_joints[link] * tree.factors[link].free;
            }
            for link in each_link(chains & !felt) {
                matrix[link * links..][..=link].fill(zero);
                forces[link] = zero;
            }
            let error = error.masked(own.weight.above(zero));
            for link in each_link(chains) {
                let (weighted, row) = (at_joints[link] * own.weight, &mut matrix[link * links..]);
                forces[link] = forces[link] + weighted * error;
                neighbours[link] |= chains & ((1 << link) - 1);
                for other in each_link(chains & ((2 << link) - 1)) {
                    row[other] = row[other] + weighted * at_joints[other];
                }
            }
            felt |= chains;
        }
        // From the leaves inwards, few of the zeros are filled in.
        for pivot in (1..links).rev().filter(|it| felt >> it & 1 == 1) {
            let (rest, own) = matrix.split_at_mut(pivot * links);
            own[pivot] = one / (one / tree.factors[pivot].inverse + own[pivot].at_least(zero));
            for link in each_link(neighbours[pivot]) {
                let (share, row) = (own[link] * own[pivot], &mut rest[link * links..]);
                forces[link] = forces[link] - share * forces[pivot];
                neighbours[link] |= neighbours[pivot] & ((1 << link) - 1);
                for other in each_link(neighbours[pivot] & ((2 << link) - 1)) {
                    row[other] = row[other] - share * own[other];
                }
            }
        }
        for pivot in each_link(felt) {
            let (own, mut force) = (&matrix[pivot * links..], forces[pivot]);
            for link in each_link(neighbours[pivot]) {
                force = force - own[link] * forces[link];
            }
            forces[pivot] = force * own[pivot];
            tree.factors[pivot].free = tree.factors[pivot].free + forces[pivot].masked(lanes);
        }
    }

    #[inline(always)]
    fn solve_for_forces(&mut self, plan: &Plan, states: &[LinkState<L>], tree: &mut Tree<L>) {
        let Self { all, chains, at_joints, matrix, forces } = self;
        let (count, links, zero, one) = (all.len(), plan.links.len(), L::splat(0.0), L::splat(1.0));
        make_room(chains, count, 0);
        make_room(at_joints, count * links, zero);
        make_room(matrix, count * count, zero);
        make_room(forces, count, zero);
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
