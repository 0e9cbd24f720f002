//! The articulated-body algorithm (Featherstone, 1983), which minimises a sum of link costs and joint
//! costs in linear time. `spatial/articulated.rs` has its equations. Here a joint's axis S has only an
//! angular or only a linear part, and a cost is shifted to its parent's origin on its way in.

use super::data::{LinkState, Motion, filled};
use super::kinematics::shifted;
use super::plan::{Link, Links, Plan};
use crate::algebra::{LinkCost, Spatial, entry};
use crate::geometry::{Vec3, add, add_scaled, cross, dot};
use evotab_math::lanes::Lanes;

#[derive(Clone, Copy)]
pub(super) struct Factor<L> {
    /// These are 1 / d, u / d and U / d.
    pub inverse: L,
    pub free: L,
    pub column: Spatial<L>,
}

/// The caller fills in the joints and adds its rows, which [`Self::inward`] uses up.
pub(super) struct Tree<L> {
    /// The links' rigid costs with what has been added to them. They are large, so one is not copied
    /// here until something is added, and `is_filled` says which have been.
    costs: Box<[LinkCost<L>]>,
    is_filled: Box<[bool]>,
    /// For each link, the inertia and the force at its joint.
    pub joints: Box<[[L; 2]]>,
    pub factors: Box<[Factor<L>]>,
}

/// A force about a link's origin, as its parent feels it.
#[inline(always)]
pub(super) fn passed_up<L: Lanes>(
    link: &Link,
    state: &LinkState<L>,
    force: Spatial<L>,
) -> Spatial<L> {
    match link.is_shifted {
        true => {
            Spatial::new(add(force.angular(), cross(state.offset, force.linear())), force.linear())
        }
        false => force,
    }
}

/// What a joint bears of a force.
#[inline(always)]
pub(super) fn along<L: Lanes>(link: &Link, state: &LinkState<L>, force: &Spatial<L>) -> L {
    dot(state.axis, if link.turns { force.angular() } else { force.linear() })
}

/// Three entries of a row of the inertia.
#[inline(always)]
fn block_row<L: Lanes>(inertia: &[L; 21], row: usize, first: usize) -> Vec3<L> {
    [inertia[entry(row, first)], inertia[entry(row, first + 1)], inertia[entry(row, first + 2)]]
}

/// The inertia is [[A, B], [Bᵀ, C]]. About an origin that is r behind, B becomes B′ = B + r × C, and A
/// becomes A + r × Bᵀ + (r × B′ᵀ)ᵀ.
#[inline(always)]
fn shift<L: Lanes>(inertia: &mut [L; 21], offset: Vec3<L>) {
    let [mut before, mut after] = [[offset; 3]; 2];
    each_of_six!(|row| if row < 3 {
        before[row] = cross(offset, block_row(inertia, row, 3));
    });
    each_of_six!(|column| if column >= 3 {
        let added = cross(offset, block_row(inertia, column, 3));
        each_of_six!(|row| if row < 3 {
            inertia[entry(row, column)] = inertia[entry(row, column)] + added[row];
        });
    });
    each_of_six!(|row| if row < 3 {
        after[row] = cross(offset, block_row(inertia, row, 3));
    });
    each_of_six!(|row| each_of_six!(|column| if row <= column && column < 3 {
        inertia[entry(row, column)] = inertia[entry(row, column)]
            + (before[column % 3][row % 3] + after[row % 3][column % 3]);
    }));
}

/// Repeats a statement for each entry in the upper half of an inertia, with its row and its column.
macro_rules! each_entry {
    (|$at:ident, $row:ident, $column:ident| $body:expr) => {
        each_of_six!(|$row| each_of_six!(|$column| if $column >= $row {
            let $at = entry($row, $column);
            $body;
        }))
    };
}

impl<L: Lanes> Tree<L> {
    pub(super) fn new(links: usize) -> Self {
        let zero = L::splat(0.0);
        let factor = Factor { inverse: zero, free: zero, column: Spatial::zero() };
        Self {
            costs: filled(links, LinkCost::zero()),
            is_filled: filled(links, false),
            joints: filled(links, [zero; 2]),
            factors: filled(links, factor),
        }
    }

    #[inline(always)]
    fn add(&mut self, rigid: &[LinkCost<L>], link: usize, added: &LinkCost<L>) {
        let (own, rigid) = (&mut self.costs[link], &rigid[link]);
        if std::mem::replace(&mut self.is_filled[link], true) {
            own.add(added);
        } else {
            each_entry!(|at, row, column| own.inertia[at] = rigid.inertia[at] + added.inertia[at]);
            own.force = rigid.force.plus(&added.force);
        }
    }

    /// Adds ½ weight (wrenchᵀ a)² − push wrenchᵀ a to a link's cost.
    #[inline(always)]
    pub(super) fn add_row(
        &mut self,
        (rigid, link): (&[LinkCost<L>], usize),
        wrench: &Spatial<L>,
        [weight, push]: [L; 2],
    ) {
        let (own, rigid, weighted) = (&mut self.costs[link], &rigid[link], wrench.times(weight));
        if std::mem::replace(&mut self.is_filled[link], true) {
            each_entry!(|at, row, column| own.inertia[at] =
                own.inertia[at] + weighted.0[row] * wrench.0[column]);
            own.force = own.force.plus(&wrench.times(push));
        } else {
            each_entry!(|at, row, column| own.inertia[at] =
                rigid.inertia[at] + weighted.0[row] * wrench.0[column]);
            own.force = rigid.force.plus(&wrench.times(push));
        }
    }

    /// Factors `only` these links, which must be whole trees. A bare link's rigid cost is zero.
    #[inline(always)]
    pub(super) fn inward(
        &mut self,
        plan: &Plan,
        (states, rigid): (&[LinkState<L>], &[LinkCost<L>]),
        only: Links,
    ) {
        out_of_line!(for index in (1..plan.links.len()).rev() {
            if only >> index & 1 == 0 {
                continue;
            }
            let (link, state) = (&plan.links[index], &states[index]);
            let is_filled = std::mem::take(&mut self.is_filled[index]);
            let cost = if is_filled { &self.costs[index] } else { &rigid[index] };
            let ([armature, qfrc], mut momentum) = (self.joints[index], Spatial::zero());
            if link.turns {
                each_of_six!(
                    |row| momentum.0[row] = dot(block_row(&cost.inertia, row, 0), state.axis)
                );
            } else {
                each_of_six!(
                    |row| momentum.0[row] = dot(block_row(&cost.inertia, row, 3), state.axis)
                );
            }
            let inverse = L::splat(1.0) / (along(link, state, &momentum) + armature);
            let (column, force) = (momentum.times(inverse), along(link, state, &cost.force) + qfrc);
            self.factors[index] = Factor { inverse, free: force * inverse, column };
            if link.parent == 0 {
                continue;
            }
            let mut left = LinkCost::zero();
            left.force = passed_up(link, state, cost.force.minus(&column.times(force)));
            each_entry!(|at, row, other| left.inertia[at] =
                cost.inertia[at] - column.0[row] * momentum.0[other]);
            if link.is_shifted {
                shift(&mut left.inertia, state.offset);
            }
            if plan.links[link.parent].is_bare && !self.is_filled[link.parent] {
                let parent = &mut self.costs[link.parent];
                each_entry!(|at, row, other| parent.inertia[at] = left.inertia[at]);
                (parent.force, self.is_filled[link.parent]) = (left.force, true);
            } else {
                self.add(rigid, link.parent, &left);
            }
        });
    }

    #[inline(always)]
    pub(super) fn outward(&self, plan: &Plan, states: &[LinkState<L>], motion: &mut Motion<L>) {
        out_of_line!(motion.spread(
            plan,
            states,
            #[inline(always)]
            |index, _, parent| self.factors[index].free - self.factors[index].column.dot(parent),
        ));
    }
}

impl<L: Lanes> Motion<L> {
    /// Goes out along the tree. `qacc_of` takes a link, its present `qacc`, and its parent's acceleration.
    #[inline(always)]
    pub(super) fn spread(
        &mut self,
        plan: &Plan,
        states: &[LinkState<L>],
        qacc_of: impl Fn(usize, L, &Spatial<L>) -> L,
    ) {
        for (index, link) in (1..).zip(&plan.links[1..]) {
            let (state, mut parent) = (&states[index], self.links[link.parent]);
            if link.is_shifted {
                parent = shifted(&parent, state.offset);
            }
            let own = qacc_of(index, self.qacc[index], &parent);
            self.qacc[index] = own;
            self.links[index] = match link.turns {
                true => {
                    Spatial::new(add_scaled(parent.angular(), own, state.axis), parent.linear())
                }
                false => {
                    Spatial::new(parent.angular(), add_scaled(parent.linear(), own, state.axis))
                }
            };
        }
    }
}
