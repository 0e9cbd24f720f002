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

/// The caller fills in the costs, which [`Self::inward`] uses up.
pub(super) struct Tree<L> {
    pub costs: Box<[LinkCost<L>]>,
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

impl<L: Lanes> LinkCost<L> {
    /// Adds ½ weight (wrenchᵀ a)² − push wrenchᵀ a.
    #[inline(always)]
    pub(super) fn add_row(&mut self, wrench: &Spatial<L>, weight: L, push: L) {
        let weighted = wrench.times(weight);
        each_of_six!(|row| each_of_six!(|column| if column >= row {
            let at = entry(row, column);
            self.inertia[at] = self.inertia[at] + weighted.0[row] * wrench.0[column];
        }));
        self.force = self.force.plus(&wrench.times(push));
    }
}

impl<L: Lanes> Tree<L> {
    pub(super) fn new(links: usize) -> Self {
        let zero = L::splat(0.0);
        let factor = Factor { inverse: zero, free: zero, column: Spatial::zero() };
        Self {
            costs: filled(links, LinkCost::zero()),
            joints: filled(links, [zero; 2]),
            factors: filled(links, factor),
        }
    }

    /// Factors `only` these links, which must be whole trees. A bare link's cost is not read.
    #[inline(always)]
    pub(super) fn inward(&mut self, plan: &Plan, states: &[LinkState<L>], only: Links) {
        out_of_line!(for (index, link) in plan.links.iter().enumerate().skip(1).rev() {
            if only >> index & 1 == 0 {
                continue;
            }
            let (state, [armature, qfrc]) = (&states[index], self.joints[index]);
            let (parents, own) = self.costs.split_at_mut(index);
            let (cost, mut momentum) = (&own[0], Spatial::zero());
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
            let mut left = LinkCost {
                force: passed_up(link, state, cost.force.minus(&column.times(force))),
                ..*cost
            };
            each_of_six!(|row| each_of_six!(|other| if other >= row {
                let at = entry(row, other);
                left.inertia[at] = left.inertia[at] - column.0[row] * momentum.0[other];
            }));
            if link.is_shifted {
                shift(&mut left.inertia, state.offset);
            }
            if plan.links[link.parent].is_bare {
                parents[link.parent] = left;
            } else {
                parents[link.parent].add(&left);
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
        for (index, link) in plan.links.iter().enumerate().skip(1) {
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
