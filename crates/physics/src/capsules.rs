//! Where two capsules come nearest to each other.

use crate::geometry::{Vec3, add_scaled, cross, dot};
use evotab_math::lanes::Lanes;

/// Within this angle, MuJoCo gives two capsules two contacts.
const PARALLEL: f32 = 1e-4;

#[inline(always)]
fn clamped_ratio<L: Lanes>(part: L, whole: L) -> L {
    (part / whole.at_least(L::splat(1e-30))).within(L::splat(1.0))
}

/// The nearest points of two segments, each given by its centre and half its length. It also gives
/// the lanes where they are parallel, which have a pair of points at each end of their overlap.
#[inline(always)]
pub(crate) fn nearest<L: Lanes>(
    [(a, half_a), (b, half_b)]: [(Vec3<L>, Vec3<L>); 2],
) -> ([[Vec3<L>; 2]; 2], L::Bits) {
    let one = L::splat(1.0);
    let (apart, across) = (add_scaled(b, -one, a), cross(half_a, half_b));
    let (aa, ab, bb) = (dot(half_a, half_a), dot(half_a, half_b), dot(half_b, half_b));
    let (ahead_a, ahead_b) = (dot(half_a, apart), dot(half_b, apart));
    let are_parallel = dot(across, across).below(aa * bb * (PARALLEL * PARALLEL));
    let on_a = clamped_ratio(dot(cross(apart, half_b), across), dot(across, across));
    let mut points = [[a, b]; 2];
    for (points, on_a) in points.iter_mut().zip([L::select(are_parallel, one, on_a), -one]) {
        let on_b = clamped_ratio(ab * on_a - ahead_b, bb);
        let on_a = clamped_ratio(ab * on_b + ahead_a, aa);
        *points = [add_scaled(a, on_a, half_a), add_scaled(b, on_b, half_b)];
    }
    (points, are_parallel)
}

/// The nearest points of two segments that are not parallel, in `f64`.
pub(crate) fn nearest_on_segments([(a, half_a), (b, half_b)]: [(Vec3, Vec3); 2]) -> [Vec3; 2] {
    let (apart, across) = (add_scaled(b, -1.0, a), cross(half_a, half_b));
    let onto = |half: Vec3, point| (dot(half, point) / dot(half, half)).clamp(-1.0, 1.0);
    let on_a = (dot(cross(apart, half_b), across) / dot(across, across)).clamp(-1.0, 1.0);
    let on_b = onto(half_b, add_scaled(apart.map(|it| -it), on_a, half_a));
    [
        add_scaled(a, onto(half_a, add_scaled(apart, on_b, half_b)), half_a),
        add_scaled(b, on_b, half_b),
    ]
}
