//! Joints at their limits: one row each.

use super::blocks::JointCost;
use super::few::Few;
use super::model::{Limit, Model};
use super::rows::Pivoting;
use evotab_math::lanes::{Bits, Lanes};

#[derive(Clone)]
#[repr(align(64))]
struct Row<L: Lanes> {
    joint: usize,
    /// 1 at the lower limit, and -1 at the upper.
    side: L,
    weight: L,
    target: L,
    near: L::Bits,
    live: L::Bits,
}

/// Those that any lane is near.
pub(super) struct Limits<L: Lanes>(Few<Row<L>>);

impl<L: Lanes> Limits<L> {
    pub(super) fn new(model: &Model) -> Self {
        let (zero, none) = (L::splat(0.0), L::Bits::splat(0));
        let blank =
            Row { joint: 0, side: zero, weight: zero, target: zero, near: none, live: none };
        Self(Few::at_most(model.joints.len(), blank))
    }

    #[inline(always)]
    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds a row if any of these lanes is near the limit.
    #[inline(always)]
    pub(super) fn consider(
        &mut self,
        joint: usize,
        limit: &Limit,
        [position, speed]: [L; 2],
        lanes: L::Bits,
    ) {
        let Limit { range, softness } = limit;
        let (low, high) = (position - range.low, L::splat(range.high) - position);
        let gap = low.at_most(high) - softness.margin;
        let near = gap.below(L::splat(0.0)) & lanes;
        if near.any() {
            let side = L::select(low.below(high), L::splat(1.0), L::splat(-1.0));
            let (weight, resting) = softness.at(gap, L::splat(1.0));
            let target = (resting - side * speed * softness.damping).masked(near);
            *self.0.next() = Row { joint, side, weight, target, near, live: L::Bits::splat(0) };
        }
    }

    #[inline(always)]
    pub(super) fn choose(&mut self, accelerations: &[L], pivoting: &mut Pivoting<L>) {
        for row in &mut *self.0 {
            let wanted = (row.side * accelerations[row.joint]).below(row.target) & row.near;
            pivoting.choose(&mut row.live, wanted);
        }
    }

    #[inline(always)]
    pub(super) fn add_to(&self, costs: &mut [JointCost<L>]) {
        for row in &*self.0 {
            let (cost, weight) = (&mut costs[row.joint], row.weight.masked(row.live));
            cost.inertia = cost.inertia + weight;
            cost.force = cost.force + weight * row.side * row.target;
        }
    }

    #[inline(always)]
    pub(super) fn force_on(&self, joint: usize, acceleration: L) -> L {
        let Some(row) = self.0.iter().find(|row| row.joint == joint) else { return L::splat(0.0) };
        // Adding zero gives one spelling of none, whether or not another lane is near.
        ((row.side * row.target - acceleration) * row.weight).masked(row.live) + 0.0
    }
}
