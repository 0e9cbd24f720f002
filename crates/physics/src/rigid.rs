//! Frames and masses on lanes, for the engines in three dimensions.

use crate::algebra::{LinkCost, Spatial, Symmetric};
use crate::geometry::{Vec3, add, add_scaled, cross, scaled, sub};
use crate::quaternion::{self, Quat};
use evotab_math::lanes::Lanes;

#[inline(always)]
pub(crate) fn splat<L: Lanes>([x, y, z]: Vec3<f32>) -> Vec3<L> {
    [L::splat(x), L::splat(y), L::splat(z)]
}

#[derive(Clone, Copy)]
pub(crate) struct Frame<L> {
    pub axes: [Vec3<L>; 3],
    pub pos: Vec3<L>,
}

impl<L: Lanes> Frame<L> {
    /// The quaternion must have unit length.
    #[inline(always)]
    pub(crate) fn turned(quat: Quat<L>, pos: Vec3<L>) -> Self {
        Self { axes: quaternion::axes(quat, L::splat(1.0)), pos }
    }

    #[inline(always)]
    pub(crate) fn rotate(&self, [x, y, z]: Vec3<L>) -> Vec3<L> {
        add_scaled(add_scaled(scaled(self.axes[0], x), y, self.axes[1]), z, self.axes[2])
    }

    #[inline(always)]
    pub(crate) fn transform(&self, local: Vec3<L>) -> Vec3<L> {
        add(self.pos, self.rotate(local))
    }
}

/// A mass in the world's axes.
pub(crate) struct PlacedMass<L> {
    pub mass: L,
    pub centre: Vec3<L>,
    /// The rotational inertia about the centre.
    pub inertia: Symmetric<L>,
}

#[inline(always)]
pub(crate) fn outer<L: Lanes>([x, y, z]: Vec3<L>) -> Spatial<L> {
    Spatial([x * x, y * y, z * z, x * y, x * z, y * z])
}

impl<L: Lanes> PlacedMass<L> {
    /// Its rotational inertia about the origin and its first moment, by the parallel axis theorem.
    #[inline(always)]
    pub(crate) fn about_origin(&self) -> (Symmetric<L>, Vec3<L>) {
        let ([x, y, z], moment) = (self.centre, scaled(self.centre, self.mass));
        let ([xx, yy, zz, xy, xz, yz], [a, b, c]) = (self.inertia.0, moment);
        let [ax, by, cz] = [a * x, b * y, c * z];
        let inertia =
            [xx + (by + cz), yy + (ax + cz), zz + (ax + by), xy - a * y, xz - a * z, yz - b * z];
        (Symmetric(inertia), moment)
    }

    /// The force is that of gravity and of the link's own motion, by Newton's and Euler's equations.
    #[inline(always)]
    pub(crate) fn cost(&self, vel: &Spatial<L>, bias: &Spatial<L>) -> LinkCost<L> {
        let (&Self { mass, centre, inertia }, angvel) = (self, vel.angular());
        let force = scaled(add(bias.at(centre), cross(angvel, vel.at(centre))), -mass);
        let spin = add(inertia.times(bias.angular()), cross(angvel, inertia.times(angvel)));
        let (Symmetric([xx, yy, zz, xy, xz, yz]), [x, y, z]) = self.about_origin();
        let o = L::splat(0.0);
        #[rustfmt::skip]
        let inertia = [
            xx, xy, xz,    o,   -z,    y,
                yy, yz,    z,    o,   -x,
                    zz,   -y,    x,    o,
                        mass,    o,    o,
                              mass,    o,
                                    mass,
        ];
        LinkCost { inertia, force: Spatial::new(sub(cross(centre, force), spin), force) }
    }
}
