//! The minimum by a whole matrix over the joints, for lanes whose links touch each other.

use super::frames::each_mover;
use super::group::Group;
use super::model::Model;
use crate::math::lanes::Lanes;

/// The lower triangle of a symmetric matrix, and a right-hand side.
struct System<L: Lanes> {
    matrix: Vec<Vec<L>>,
    forces: Vec<L>,
}

impl<L: Lanes> System<L> {
    #[inline(always)]
    fn add(&mut self, row: usize, column: usize, term: L) {
        if column <= row {
            self.matrix[row][column] = self.matrix[row][column] + term;
        }
    }

    /// By Gauss's elimination, from the last joint to the first.
    #[inline(always)]
    fn solve(self) -> Vec<L> {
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
#[inline(always)]
pub(super) fn solve<L: Lanes>(model: &Model, group: &Group<L>) -> Vec<L> {
    let (blocks, costs) = (&group.blocks[..model.links.len()], &group.costs[..model.joints.len()]);
    let frames = &group.frames;
    let mut system = System {
        matrix: (1..=costs.len()).map(|size| vec![L::splat(0.0); size]).collect(),
        forces: costs.iter().map(|cost| cost.force).collect(),
    };
    costs.iter().enumerate().for_each(|(joint, cost)| system.add(joint, joint, cost.inertia));
    for (frame, block) in blocks.iter().enumerate() {
        let hinge = (frame, frames[frame].at);
        each_mover(
            model,
            frames,
            hinge,
            #[inline(always)]
            |joint, speed, spin| {
                let force = block.resisting(speed) + block.coupling.times(L::splat(spin));
                let torque = block.coupling.dot(speed) + block.ww * spin;
                each_mover(
                    model,
                    frames,
                    hinge,
                    #[inline(always)]
                    |other, speed, spin| {
                        system.add(joint, other, force.dot(speed) + torque * spin);
                    },
                );
                system.forces[joint] =
                    system.forces[joint] + block.force.dot(speed) + block.torque * spin;
            },
        );
    }
    for row in &group.pairs.rows {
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
