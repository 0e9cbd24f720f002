//! Moving a state on in time.

use evotab_math::lanes::Lanes;

#[inline(always)]
fn moved<L: Lanes>(from: &[L; 4], rate: &[L; 4], by: f32) -> [L; 4] {
    [from[0] + rate[0] * by, from[1] + rate[1] * by, from[2] + rate[2] * by, from[3] + rate[3] * by]
}

/// One step of the classic Runge-Kutta method.
#[inline(always)]
pub(super) fn runge_kutta<L: Lanes>(
    state: &[L; 4],
    dt: f32,
    rates: impl Fn(&[L; 4]) -> [L; 4],
) -> [L; 4] {
    let (mut trial, mut next) = (*state, *state);
    // Each stage's weight, and how far the next looks ahead.
    for (weight, ahead) in [(1.0, 0.5), (2.0, 0.5), (2.0, 1.0), (1.0, 0.0)] {
        let rate = rates(&trial);
        next = moved(&next, &rate, weight * (dt / 6.0));
        trial = moved(state, &rate, ahead * dt);
    }
    next
}
