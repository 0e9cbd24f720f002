//! The articulated-body algorithm (Featherstone, 1983), which minimises a sum of link costs and
//! hinge costs in linear time.
//!
//! A link's acceleration is its parent's plus S qacc, where S is its hinge's axis. The inward pass
//! takes a link's cost with all that the link carries, and minimises it over the hinge's `qacc`:
//!
//! ```text
//! U = inertia S      d = Sᵀ U + armature      u = Sᵀ force + qfrc
//! qacc = u / d − (U / d)ᵀ a                   where a is the parent's acceleration
//! ```
//!
//! That leaves a cost for the parent, with the inertia less U Uᵀ / d and the force less U u / d.
//! At the root, a 6×6 system remains. The outward pass then fills in each `qacc`.

use super::data::Data;
use super::model::{Links, Model};
use crate::algebra::{LinkCost, Spatial, entry};
use crate::multipliers::Param;
use evotab_math::lanes::Lanes;

#[derive(Clone, Copy)]
pub(super) struct HingeFactor<L> {
    /// These are 1 / d, u / d and U / d.
    pub inverse: L,
    pub free: L,
    pub column: Spatial<L>,
}

/// The root's cost after Gaussian elimination. The diagonal holds the inverses of the pivots, and
/// the rest of each row is divided by its pivot. The force is [`Self::reduced`].
pub(super) struct RootFactor<L>(pub LinkCost<L>);

impl<L: Lanes> RootFactor<L> {
    #[inline(always)]
    fn new(LinkCost { mut inertia, force }: LinkCost<L>) -> Self {
        each_of_six!(|pivot| {
            let inverse = L::splat(1.0) / inertia[entry(pivot, pivot)];
            inertia[entry(pivot, pivot)] = inverse;
            each_of_six!(|row| if row > pivot {
                let share = inertia[entry(pivot, row)] * inverse;
                each_of_six!(|column| if column >= row {
                    let at = entry(row, column);
                    inertia[at] = inertia[at] - share * inertia[entry(pivot, column)];
                });
                inertia[entry(pivot, row)] = share;
            });
        });
        let mut factor = Self(LinkCost { inertia, force });
        factor.0.force = factor.reduced(force);
        factor
    }

    /// A force on the root, after the same elimination.
    #[inline(always)]
    pub(super) fn reduced(&self, mut force: Spatial<L>) -> Spatial<L> {
        each_of_six!(|pivot| each_of_six!(|row| if row > pivot {
            force.0[row] = force.0[row] - self.0.inertia[entry(pivot, row)] * force.0[pivot];
        }));
        force
    }

    #[inline(always)]
    pub(super) fn over_pivots(&self, mut reduced: Spatial<L>) -> Spatial<L> {
        each_of_six!(|at| reduced.0[at] = reduced.0[at] * self.0.inertia[entry(at, at)]);
        reduced
    }

    /// The acceleration that a reduced force gives.
    #[inline(always)]
    fn solve(&self, reduced: Spatial<L>) -> Spatial<L> {
        let mut acc = self.over_pivots(reduced);
        each_of_six!(|from_end| each_of_six!(|row| if row < 5 - from_end {
            let known = 5 - from_end;
            acc.0[row] = acc.0[row] - self.0.inertia[entry(row, known)] * acc.0[known];
        }));
        acc
    }
}

/// Puts in `sum` a link's own cost with its contacts and all that it carries.
#[inline(always)]
fn gather<L: Lanes>(model: &Model, data: &Data<L>, link: usize, sum: &mut LinkCost<L>) {
    *sum = data.rigid[link];
    for &(_, sphere) in data.floor.of_link(link) {
        data.floor.all[sphere].add_to(sum);
    }
    for &child in &model.links[link].children {
        sum.add(&data.carried[child]);
    }
}

/// Redoes these links, which must include all their ancestors. The others are as they were.
#[inline(always)]
pub(super) fn inward<L: Lanes>(model: &Model, data: &mut Data<L>, changed: Links) {
    let mut sum = LinkCost::zero();
    for (index, link) in model.links.iter().enumerate().skip(1).rev() {
        if changed >> index & 1 == 0 {
            continue;
        }
        let (qpos, qvel) = (data.state.angles[index], data.state.qvel.hinges[index]);
        let damper = data.multipliers[Param::Damping] * link.damping * qvel;
        let mut qfrc =
            data.qfrc_actuator[index] - ((qpos - link.springref) * link.stiffness + damper);
        let mut armature = L::splat(link.armature);
        if data.limited >> index & 1 == 1 {
            let (inertia, force) = data.limits[index].cost();
            (armature, qfrc) = (armature + inertia, qfrc + force);
        }
        // Between two hinges of one body there is nothing to add, so the child's cost is not copied.
        let is_bare =
            link.mass.is_none() && link.spheres.is_empty() && link.children == [index + 1];
        if !is_bare {
            gather(model, data, index, &mut sum);
        }
        let (parents, children) = data.carried.split_at_mut(index + 1);
        let (cost, left) = (if is_bare { &children[0] } else { &sum }, &mut parents[index]);

        let axis = &data.links[index].axis;
        let momentum = cost.inertia_times(axis);
        let inverse = L::splat(1.0) / (axis.dot(&momentum) + armature);
        let (column, force) = (momentum.times(inverse), axis.dot(&cost.force) + qfrc);
        each_of_six!(|row| each_of_six!(|other| if other >= row {
            let at = entry(row, other);
            left.inertia[at] = cost.inertia[at] - column.0[row] * momentum.0[other];
        }));
        left.force = cost.force.minus(&column.times(force));
        data.factors[index] = HingeFactor { inverse, free: force * inverse, column };
    }
    if changed != 0 {
        gather(model, data, 0, &mut sum);
        data.root_factor = RootFactor::new(sum);
    }
}

/// Starts `qacc` from the forces of the inward pass. Its root holds a reduced force until [`outward`].
#[inline(always)]
pub(super) fn load_forces<L: Lanes>(model: &Model, data: &mut Data<L>) {
    data.qacc.root = data.root_factor.0.force;
    for (qacc, factor) in data.qacc.hinges.iter_mut().zip(&data.factors[..model.links.len()]) {
        *qacc = factor.free;
    }
}

#[inline(always)]
pub(super) fn outward<L: Lanes>(model: &Model, data: &mut Data<L>) {
    let Data { qacc, link_acc, factors, links, root_factor, .. } = data;
    link_acc[0] = root_factor.solve(qacc.root);
    let angular = crate::geometry::unrotate(&links[0].frame.axes, link_acc[0].angular());
    qacc.root = Spatial::new(angular, link_acc[0].linear());
    for (index, link) in model.links.iter().enumerate().skip(1) {
        let parent = link_acc[link.parent];
        let own = qacc.hinges[index] - factors[index].column.dot(&parent);
        (qacc.hinges[index], link_acc[index]) = (own, parent.plus(&links[index].axis.times(own)));
    }
}
