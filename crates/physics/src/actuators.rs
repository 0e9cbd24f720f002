//! The force of a motor or a servo.

use super::model::Actuator;
use super::scales::{Scale, Scales};
use evotab_math::bounds::Bounds;
use evotab_math::lanes::Lanes;

#[inline(always)]
fn clamped<L: Lanes>(value: L, Bounds { low, high }: Bounds) -> L {
    value.at_least(L::splat(low)).at_most(L::splat(high))
}

impl Actuator {
    #[inline(always)]
    pub(super) fn is_servo(&self) -> bool {
        self.kp != 0.0 || self.kv != 0.0
    }

    /// What does not change while the control is held: all of a motor's force on its joint, or a
    /// servo's before it looks at its joint.
    #[inline(always)]
    pub(super) fn asked<L: Lanes>(&self, control: L, scales: &Scales<L>) -> L {
        let force = clamped(control, self.clamp) * self.gain;
        if self.is_servo() { force } else { self.exerted(force, scales) }
    }

    /// From its own force, to that on its joint.
    #[inline(always)]
    pub(super) fn exerted<L: Lanes>(&self, force: L, scales: &Scales<L>) -> L {
        clamped(force, self.force) * self.gear * scales[Scale::Motor]
    }
}
