//! Quaternions in MuJoCo's order, w first.

use crate::geometry::{Real, Rotation, Vec3, add_scaled, cross, dot, scaled};
use evotab_math::elementary::sin_cos;
use evotab_math::lanes::Lanes;

pub(crate) type Quat<T = f64> = [T; 4];

pub(crate) const UNTURNED: Quat = [1.0, 0.0, 0.0, 0.0];

/// The rotation by `inner` and then by `outer`.
#[inline(always)]
pub(crate) fn product<T: Real>([w, x, y, z]: Quat<T>, [a, b, c, d]: Quat<T>) -> Quat<T> {
    [
        (w * a - x * b) - (y * c + z * d),
        (w * b + x * a) + (y * d - z * c),
        (w * c + y * a) + (z * b - x * d),
        (w * d + z * a) + (x * c - y * b),
    ]
}

#[inline(always)]
pub(crate) fn inverse<T: std::ops::Neg<Output = T>>([w, x, y, z]: Quat<T>) -> Quat<T> {
    [w, -x, -y, -z]
}

/// Where a quaternion of unit length takes the x, y and z axes.
#[inline(always)]
pub(crate) fn axes<T: Real>([w, x, y, z]: Quat<T>, one: T) -> [Vec3<T>; 3] {
    let [x2, y2, z2] = [x + x, y + y, z + z];
    [
        [one - (y * y2 + z * z2), x * y2 + w * z2, x * z2 - w * y2],
        [x * y2 - w * z2, one - (x * x2 + z * z2), y * z2 + w * x2],
        [x * z2 + w * y2, y * z2 - w * x2, one - (x * x2 + y * y2)],
    ]
}

/// Gives it unit length. Four zeros give no rotation, as in MuJoCo.
#[inline(always)]
pub(crate) fn unit<L: Lanes>([w, x, y, z]: Quat<L>) -> Quat<L> {
    let (square, one) = ((w * w + x * x) + (y * y + z * z), L::splat(1.0));
    let scale = one / square.at_least(L::splat(1e-30)).sqrt();
    [L::select(square.below(L::splat(1e-30)), one, w * scale), x * scale, y * scale, z * scale]
}

/// The rotation about a unit axis.
#[inline(always)]
pub(crate) fn about<L: Lanes>(axis: Vec3<L>, angle: L) -> Quat<L> {
    let (sin, cos) = sin_cos(angle * 0.5);
    [cos, axis[0] * sin, axis[1] * sin, axis[2] * sin]
}

/// A vector's direction and its length. The direction of zero is zero.
#[inline(always)]
pub(crate) fn split<L: Lanes>(vector: Vec3<L>) -> (Vec3<L>, L) {
    let length = dot(vector, vector).sqrt();
    (scaled(vector, L::splat(1.0) / length.at_least(L::splat(1e-18))), length)
}

/// The axis of a rotation times its angle, which is at most half a turn.
#[inline(always)]
pub(crate) fn rotation_vector<L: Lanes>([w, x, y, z]: Quat<L>) -> Vec3<L> {
    let (axis, sin) = split([x, y, z]);
    let half = L::gather(&|lane| libm::atan2f(sin.lane(lane), w.lane(lane).abs()));
    scaled(axis, L::select(w.below(L::splat(0.0)), -half, half) * 2.0)
}

/// How fast a rotation vector changes, once a body has `turned` so far in this time step. Rotations do
/// not commute, so it is not quite the angular velocity. MuJoCo's RK4 makes the same correction
/// (Munthe-Kaas, 1999).
#[inline(always)]
pub(crate) fn rate_of_turn<L: Lanes>(angvel: Vec3<L>, turned: Vec3<L>) -> Vec3<L> {
    let first = cross(turned, angvel);
    let angular = add_scaled(angvel, L::splat(0.5), first);
    add_scaled(angular, L::splat(1.0 / 12.0), cross(turned, first))
}

/// [`about`], while a model is read.
pub(crate) fn exactly_about(axis: Vec3, angle: f64) -> Quat {
    let (sin, cos) = libm::sincos(angle / 2.0);
    [cos, axis[0] * sin, axis[1] * sin, axis[2] * sin]
}

/// Of its two signs, it has the one that MuJoCo chooses.
pub(crate) fn of_rotation([x, y, z]: Rotation) -> Quat {
    let unscaled = if x[0] + y[1] + z[2] > 0.0 {
        [1.0 + x[0] + y[1] + z[2], y[2] - z[1], z[0] - x[2], x[1] - y[0]]
    } else if x[0] > y[1] && x[0] > z[2] {
        [y[2] - z[1], 1.0 + x[0] - y[1] - z[2], y[0] + x[1], z[0] + x[2]]
    } else if y[1] > z[2] {
        [z[0] - x[2], y[0] + x[1], 1.0 - x[0] + y[1] - z[2], z[1] + y[2]]
    } else {
        [x[1] - y[0], z[0] + x[2], z[1] + y[2], 1.0 - x[0] - y[1] + z[2]]
    };
    exactly_unit(unscaled)
}

pub(crate) fn exactly_unit(quat: Quat) -> Quat {
    let length = quat.iter().map(|it| it * it).sum::<f64>().sqrt();
    quat.map(|part| part / length)
}
