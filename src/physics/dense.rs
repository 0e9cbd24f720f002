//! The minimum by a whole matrix over the joints, for lanes whose links touch each other.

use super::Group;
use super::blocks::{Block, JointCost};
use super::frames::{Frame, each_mover};
use super::model::Model;
use super::pairs::Row;
use crate::math::lanes::Lanes;

/// The lower triangle of a symmetric matrix, and a right-hand side.
struct System {
    matrix: Vec<Vec<Group>>,
    forces: Vec<Group>,
}

impl System {
    fn add(&mut self, row: usize, column: usize, term: Group) {
        if column <= row {
            self.matrix[row][column] = self.matrix[row][column] + term;
        }
    }

    /// By Gauss's elimination, from the last joint to the first.
    fn solve(self) -> Vec<Group> {
        let Self { mut matrix, mut forces } = self;
        for pivot in (0..forces.len()).rev() {
            let (earlier, later) = matrix.split_at_mut(pivot);
            let own = &later[0];
            for (index, row) in earlier.iter_mut().enumerate() {
                let share = own[index] / own[pivot];
                row.iter_mut().zip(own).for_each(|(entry, &term)| *entry = *entry - share * term);
                forces[index] = forces[index] - share * forces[pivot];
            }
        }
        for (index, row) in matrix.iter().enumerate() {
            let known = row.iter().zip(&forces[..index]);
            forces[index] = known.fold(forces[index], |left, (&a, &b)| left - a * b) / row[index];
        }
        forces
    }
}

/// Each joint's acceleration.
#[inline(never)]
pub(super) fn solve(
    model: &Model,
    frames: &[Frame<Group>],
    (blocks, costs): (&[Block], &[JointCost]),
    rows: &[Row],
) -> Vec<Group> {
    let mut system = System {
        matrix: (1..=costs.len()).map(|size| vec![Group::splat(0.0); size]).collect(),
        forces: costs.iter().map(|cost| cost.force).collect(),
    };
    costs.iter().enumerate().for_each(|(joint, cost)| system.add(joint, joint, cost.inertia));
    for (frame, block) in blocks.iter().enumerate() {
        let hinge = (frame, frames[frame].at);
        each_mover(model, frames, hinge, |joint, speed, spin| {
            let force = block.resisting(speed) + block.coupling.times(Group::splat(spin));
            let torque = block.coupling.dot(speed) + block.ww * spin;
            each_mover(model, frames, hinge, |other, speed, spin| {
                system.add(joint, other, force.dot(speed) + torque * spin);
            });
            system.forces[joint] =
                system.forces[joint] + block.force.dot(speed) + block.torque * spin;
        });
    }
    for row in rows {
        for (joint, &part) in row.jacobian.iter().enumerate() {
            let weighted = (row.weight * part).masked(row.live);
            for (other, &second) in row.jacobian[..=joint].iter().enumerate() {
                system.add(joint, other, weighted * second);
            }
            system.forces[joint] = system.forces[joint] + weighted * row.target;
        }
    }
    system.solve()
}
