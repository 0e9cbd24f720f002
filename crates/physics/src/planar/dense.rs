//! Minimises the cost with a dense matrix, for lanes whose links touch each other. It solves
//! H qacc = g, in time cubic in the joints:
//!
//! ```text
//! H = diag(joint.inertia) + Σ over the links of Jᵀ K J + Σ over the active pair rows of D Jᵀ J
//! g = joint.force         + Σ over the links of Jᵀ f   + Σ over the active pair rows of D Jᵀ aref
//! ```
//!
//! J is the Jacobian of the link or the row. K and f are a link's cost, and like the joints' costs
//! they already hold the active limits and contacts with the floor.

use super::data::Data;
use super::model::Model;
use super::vec2::Vec2;
use evotab_math::lanes::{Bits, Lanes};

/// The lower triangle of H, row after row, and g.
struct System<L: Lanes> {
    hessian: Vec<L>,
    rhs: Vec<L>,
}

#[inline(always)]
fn start_of(row: usize) -> usize {
    row * (row + 1) / 2
}

#[inline(always)]
fn is_nonzero_in_any_lane<L: Lanes>(value: L) -> bool {
    (!value.magnitude().not_above(L::splat(0.0))).any()
}

impl<L: Lanes> System<L> {
    #[inline(always)]
    fn row(&mut self, row: usize) -> &mut [L] {
        &mut self.hessian[start_of(row)..][..=row]
    }

    /// Gaussian elimination, from the last joint to the first.
    #[inline(always)]
    fn solve(self) -> Vec<L> {
        let Self { mut hessian, mut rhs } = self;
        for pivot in (0..rhs.len()).rev() {
            let (earlier, own) = hessian.split_at_mut(start_of(pivot));
            for index in 0..pivot {
                let factor = own[index] / own[pivot];
                for (entry, &term) in earlier[start_of(index)..][..=index].iter_mut().zip(&*own) {
                    *entry = *entry - factor * term;
                }
                rhs[index] = rhs[index] - factor * rhs[pivot];
            }
        }
        for index in 0..rhs.len() {
            let (row, mut remainder) = (&hessian[start_of(index)..], rhs[index]);
            for (&entry, &known) in row.iter().zip(&rhs[..index]) {
                remainder = remainder - entry * known;
            }
            rhs[index] = remainder / row[index];
        }
        rhs
    }
}

/// Gives `qacc`.
#[inline(always)]
pub(super) fn solve<L: Lanes>(model: &Model, data: &Data<L>) -> Vec<L> {
    let joint_costs = &data.joint_costs[..model.joints.len()];
    let mut system = System {
        hessian: vec![L::splat(0.0); start_of(joint_costs.len())],
        rhs: joint_costs.iter().map(|cost| cost.force).collect(),
    };
    for (joint, cost) in joint_costs.iter().enumerate() {
        system.row(joint)[joint] = cost.inertia;
    }
    let mut columns: Vec<(usize, Vec2<L>, L)> = Vec::with_capacity(joint_costs.len());
    for (link, cost) in data.link_costs[..model.links.len()].iter().enumerate() {
        columns.clear();
        model.jacobian(
            &data.links,
            (link, data.links[link].pos),
            #[inline(always)]
            |joint, vel, angvel| columns.push((joint, vel, L::splat(angvel))),
        );
        // The hinges come from the link up, and so all are then in the joints' order.
        columns[model.slides.len()..].reverse();
        for (index, &(joint, vel, angvel)) in columns.iter().enumerate() {
            let force = cost.times_linear(vel) + cost.coupling.times(angvel);
            let (torque, row) = (cost.coupling.dot(vel) + cost.ww * angvel, system.row(joint));
            for &(other, vel, angvel) in &columns[..=index] {
                row[other] = row[other] + (force.dot(vel) + torque * angvel);
            }
            system.rhs[joint] = system.rhs[joint] + cost.force.dot(vel) + cost.torque * angvel;
        }
    }
    for row in &data.pairs.rows {
        for (joint, &entry) in row.efc_j.iter().enumerate() {
            let weighted = (row.efc_d * entry).masked(row.active);
            // Only the joints between the two links have an entry.
            if is_nonzero_in_any_lane(weighted) {
                for (sum, &other) in system.row(joint).iter_mut().zip(&row.efc_j) {
                    *sum = *sum + weighted * other;
                }
            }
            system.rhs[joint] = system.rhs[joint] + weighted * row.efc_aref;
        }
    }
    system.solve()
}
