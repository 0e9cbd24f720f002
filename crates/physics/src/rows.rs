//! What all constraints share. A row costs ½ weight × (acceleration − target)² while it is live,
//! which it is while its acceleration is below its target.

use super::model::{Contact, Softness};
use evotab_math::elementary::{exp, ln};
use evotab_math::lanes::{Bits, Lanes};

impl Softness {
    #[inline(always)]
    fn impedance<L: Lanes>(&self, gap: L) -> L {
        let one = L::splat(1.0);
        let share = (gap.magnitude() * self.per_width).at_most(one);
        let is_early = share.not_above(L::splat(self.midpoint));
        let base = L::select(is_early, share, one - share);
        let raised = if self.power == 2.0 {
            base * base
        } else {
            exp(ln(base.at_least(L::splat(1e-30))) * self.power)
        };
        let curve = L::select(is_early, raised * self.halves[0], one - raised * self.halves[1]);
        curve * self.gain + self.least
    }

    /// For a gap that is negative within the margin: a row's weight, which is divided by `spread`,
    /// and its target at rest.
    #[inline(always)]
    pub(super) fn at<L: Lanes>(&self, gap: L, spread: L) -> (L, L) {
        let impedance = self.impedance(gap);
        let weight = impedance * self.mass / ((L::splat(1.0) - impedance) * spread);
        (weight, impedance * gap * -self.stiffness)
    }
}

impl Contact {
    /// What the weight of each edge of a friction pyramid is divided by.
    #[inline(always)]
    pub(super) fn spread<L: Lanes>(&self, friction: L) -> L {
        let square = friction * friction;
        if self.condim == 1 { L::splat(1.0) } else { (square + square) * (square + 1.0) }
    }
}

/// One round of choosing the live rows.
pub(super) struct Pivoting<L: Lanes> {
    /// The lanes in which a row has changed.
    pub moved: L::Bits,
    /// Changing only the first wrong row (Murty, 1974) is slower, but cannot go round in circles.
    one_at_a_time: bool,
}

impl<L: Lanes> Pivoting<L> {
    #[inline(always)]
    pub(super) fn new(one_at_a_time: bool) -> Self {
        Self { moved: L::Bits::splat(0), one_at_a_time }
    }

    #[inline(always)]
    pub(super) fn choose(&mut self, live: &mut L::Bits, wanted: L::Bits) {
        let wrong = *live ^ wanted;
        let changed = if self.one_at_a_time { wrong & !self.moved } else { wrong };
        (*live, self.moved) = (*live ^ changed, self.moved | changed);
    }
}
