//! The minimum by a whole matrix over the joints, for lanes whose links touch each other.

use super::frames::each_mover;
use super::group::Group;
use super::model::Model;
use super::xy::Xy;
use evotab_math::lanes::{Bits, Lanes};

/// The lower triangle of a symmetric matrix, row after row, and a right-hand side.
struct System<L: Lanes> {
    matrix: Vec<L>,
    forces: Vec<L>,
}

#[inline(always)]
fn start_of(row: usize) -> usize {
    row * (row + 1) / 2
}

#[inline(always)]
fn is_anywhere<L: Lanes>(value: L) -> bool {
    (!value.magnitude().not_above(L::splat(0.0))).any()
}

impl<L: Lanes> System<L> {
    #[inline(always)]
    fn row(&mut self, row: usize) -> &mut [L] {
        &mut self.matrix[start_of(row)..][..=row]
    }

    /// By Gauss's elimination, from the last joint to the first.
    #[inline(always)]
    fn solve(self) -> Vec<L> {
        let Self { mut matrix, mut forces } = self;
        for pivot in (0..forces.len()).rev() {
            let (earlier, own) = matrix.split_at_mut(start_of(pivot));
            for index in 0..pivot {
                let share = own[index] / own[pivot];
                for (entry, &term) in earlier[start_of(index)..][..=index].iter_mut().zip(&*own) {
                    *entry = *entry - share * term;
                }
                forces[index] = forces[index] - share * forces[pivot];
            }
        }
        for index in 0..forces.len() {
            let (row, mut left) = (&matrix[start_of(index)..], forces[index]);
            for (&entry, &known) in row.iter().zip(&forces[..index]) {
                left = left - entry * known;
            }
            forces[index] = left / row[index];
        }
        forces
    }
}

/// Each joint's acceleration.
#[inline(always)]
pub(super) fn solve<L: Lanes>(model: &Model, group: &Group<L>) -> Vec<L> {
    let (blocks, costs) = (&group.blocks[..model.links.len()], &group.costs[..model.joints.len()]);
    let mut system = System {
        matrix: vec![L::splat(0.0); start_of(costs.len())],
        forces: costs.iter().map(|cost| cost.force).collect(),
    };
    for (joint, cost) in costs.iter().enumerate() {
        system.row(joint)[joint] = cost.inertia;
    }
    let mut movers: Vec<(usize, Xy<L>, L)> = Vec::with_capacity(costs.len());
    for (frame, block) in blocks.iter().enumerate() {
        movers.clear();
        each_mover(
            model,
            &group.frames,
            (frame, group.frames[frame].at),
            #[inline(always)]
            |joint, speed, spin| movers.push((joint, speed, L::splat(spin))),
        );
        // The hinges come from the frame up, and so all are then in the joints' order.
        movers[model.slides.len()..].reverse();
        for (index, &(joint, speed, spin)) in movers.iter().enumerate() {
            let force = block.resisting(speed) + block.coupling.times(spin);
            let (torque, row) = (block.coupling.dot(speed) + block.ww * spin, system.row(joint));
            for &(other, speed, spin) in &movers[..=index] {
                row[other] = row[other] + (force.dot(speed) + torque * spin);
            }
            system.forces[joint] =
                system.forces[joint] + block.force.dot(speed) + block.torque * spin;
        }
    }
    for row in &group.pairs.rows {
        for (joint, &part) in row.jacobian.iter().enumerate() {
            let weighted = (row.weight * part).masked(row.live);
            // Only the joints between the two links have a part.
            if is_anywhere(weighted) {
                for (entry, &second) in system.row(joint).iter_mut().zip(&row.jacobian) {
                    *entry = *entry + weighted * second;
                }
            }
            system.forces[joint] = system.forces[joint] + weighted * row.target;
        }
    }
    system.solve()
}
