//! Joints at their limits: one row each.

use super::blocks::JointCost;
use super::model::Model;
use super::rows::Pivoting;
use super::{Flags, Group};
use crate::math::lanes::{Bits, Lanes};

struct Row {
    joint: usize,
    /// 1 at the lower limit, and -1 at the upper.
    side: Group,
    weight: Group,
    target: Group,
    near: Flags,
    live: Flags,
}

/// Those that any lane is near.
#[derive(Default)]
pub(super) struct Limits(Vec<Row>);

impl Limits {
    #[inline(always)]
    pub(super) fn find(
        &mut self,
        model: &Model,
        positions: &[Group],
        speeds: &[Group],
        lanes: Flags,
    ) {
        self.0.clear();
        for (index, (joint, &position)) in model.joints.iter().zip(positions).enumerate() {
            let Some(limit) = &joint.limit else { continue };
            let (low, high) =
                (position - limit.range.low, Group::splat(limit.range.high) - position);
            let gap = low.at_most(high) - limit.softness.margin;
            let near = gap.below(Group::splat(0.0)) & lanes;
            if near.any() {
                let side = Group::select(low.below(high), Group::splat(1.0), Group::splat(-1.0));
                let (weight, resting) = limit.softness.at(gap, Group::splat(1.0));
                let target = (resting - side * speeds[index] * limit.softness.damping).masked(near);
                self.0.push(Row {
                    joint: index,
                    side,
                    weight,
                    target,
                    near,
                    live: Flags::splat(0),
                });
            }
        }
    }

    #[inline(always)]
    pub(super) fn choose(&mut self, accelerations: &[Group], pivoting: &mut Pivoting) {
        for row in &mut self.0 {
            let wanted = (row.side * accelerations[row.joint]).below(row.target) & row.near;
            pivoting.choose(&mut row.live, wanted);
        }
    }

    #[inline(always)]
    pub(super) fn add_to(&self, costs: &mut [JointCost]) {
        for row in &self.0 {
            let (cost, weight) = (&mut costs[row.joint], row.weight.masked(row.live));
            cost.inertia = cost.inertia + weight;
            cost.force = cost.force + weight * row.side * row.target;
        }
    }

    pub(super) fn force_on(&self, joint: usize, acceleration: Group) -> Group {
        let force =
            |row: &Row| ((row.side * row.target - acceleration) * row.weight).masked(row.live);
        // Adding zero gives one spelling of none, whether or not another lane is near.
        self.0.iter().find(|row| row.joint == joint).map_or(Group::splat(0.0), force) + 0.0
    }
}
