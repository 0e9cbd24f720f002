//! The range of one action or control.

use crate::lanes::Lanes;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    pub low: f32,
    pub high: f32,
}

impl Bounds {
    #[inline]
    pub fn middle(self) -> f32 {
        self.high * 0.5 + self.low * 0.5
    }

    #[inline]
    pub fn radius(self) -> f32 {
        self.high * 0.5 - self.low * 0.5
    }

    #[inline(always)]
    pub fn rescale<L: Lanes>(self, unit: L) -> L {
        if self.low == -self.high {
            return unit * self.high;
        }
        // Rounding could otherwise carry an action just past its bound.
        let action = unit * self.radius() + self.middle();
        action.at_least(L::splat(self.low)).at_most(L::splat(self.high))
    }
}
