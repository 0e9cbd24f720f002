//! What all constraints share. A row costs ½ weight × (acceleration − target)² while it is live,
//! which it is while its acceleration is below its target.

use super::model::{Contact, Softness};
use super::{Flags, Group};
use crate::math::elementary::{exp, ln};
use crate::math::lanes::{Bits, Lanes};

impl Softness {
    #[inline(always)]
    fn impedance(&self, gap: Group) -> Group {
        let one = Group::splat(1.0);
        let share = (gap.magnitude() * self.per_width).at_most(one);
        let is_early = share.not_above(Group::splat(self.midpoint));
        let base = Group::select(is_early, share, one - share);
        let raised = if self.power == 2.0 { base * base } else { self.raised(base) };
        let curve = Group::select(is_early, raised * self.halves[0], one - raised * self.halves[1]);
        curve * self.gain + self.least
    }

    #[cold]
    fn raised(&self, base: Group) -> Group {
        exp(ln(base.at_least(Group::splat(1e-30))) * self.power)
    }

    /// For a gap that is negative within the margin: a row's weight, which is divided by `spread`,
    /// and its target at rest.
    #[inline(always)]
    pub(super) fn at(&self, gap: Group, spread: Group) -> (Group, Group) {
        let impedance = self.impedance(gap);
        let weight = impedance * self.mass / ((Group::splat(1.0) - impedance) * spread);
        (weight, impedance * gap * -self.stiffness)
    }
}

impl Contact {
    /// What the weight of each edge of a friction pyramid is divided by.
    #[inline(always)]
    pub(super) fn spread(&self, friction: Group) -> Group {
        let square = friction * friction;
        if self.condim == 1 { Group::splat(1.0) } else { (square + square) * (square + 1.0) }
    }
}

/// One round of choosing the live rows.
pub(super) struct Pivoting {
    /// The lanes in which a row has changed.
    pub moved: Flags,
    /// Changing only the first wrong row (Murty, 1974) is slower, but cannot go round in circles.
    one_at_a_time: bool,
}

impl Pivoting {
    pub(super) fn new(one_at_a_time: bool) -> Self {
        Self { moved: Flags::splat(0), one_at_a_time }
    }

    #[inline(always)]
    pub(super) fn choose(&mut self, live: &mut Flags, wanted: Flags) {
        let wrong = *live ^ wanted;
        let changed = if self.one_at_a_time { wrong & !self.moved } else { wrong };
        (*live, self.moved) = (*live ^ changed, self.moved | changed);
    }
}
