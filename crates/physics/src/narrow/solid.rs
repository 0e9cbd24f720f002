//! A convex geom, known by its furthest point in each direction.

use crate::geometry::{IDENTITY, Pose, Vec3, dot, normalized, unrotate};
use crate::mesh::Hull;

pub(crate) enum Shape<'a> {
    /// A sphere is one without length.
    Capsule {
        radius: f64,
        half: f64,
    },
    Ellipsoid(Vec3),
    Cylinder {
        radius: f64,
        half: f64,
    },
    Box(Vec3),
    Mesh(&'a Hull),
    /// A triangle of a height field, and all below it down to this height.
    Prism([Vec3; 3], f64),
}

pub(crate) struct Solid<'a> {
    pub shape: Shape<'a>,
    pub pose: Pose,
}

pub(super) fn signed(size: f64, sign: f64) -> f64 {
    if sign >= 0.0 { size } else { -size }
}

impl Solid<'_> {
    /// A capsule is treated as its axis, which is its *core*, and this radius round that.
    pub(super) fn rounding(&self) -> f64 {
        if let Shape::Capsule { radius, .. } = self.shape { radius } else { 0.0 }
    }

    pub(super) fn local_support(&self, [x, y, z]: Vec3) -> Vec3 {
        match self.shape {
            Shape::Capsule { half, .. } => [0.0, 0.0, signed(half, z)],
            Shape::Ellipsoid([a, b, c]) => {
                let [x, y, z] = normalized([a * x, b * y, c * z]).unwrap_or(IDENTITY[0]);
                [a * x, b * y, c * z]
            }
            Shape::Cylinder { radius, half } => {
                let [x, y, _] = normalized([x, y, 0.0]).unwrap_or_default();
                [radius * x, radius * y, signed(half, z)]
            }
            Shape::Box([a, b, c]) => [signed(a, x), signed(b, y), signed(c, z)],
            Shape::Mesh(hull) => hull.vertices[hull.support([x, y, z])],
            Shape::Prism(top, base) => {
                let corners = top.map(|it| if z < 0.0 { [it[0], it[1], base] } else { it });
                let further =
                    |best, own| if dot(own, [x, y, z]) > dot(best, [x, y, z]) { own } else { best };
                corners.into_iter().fold(corners[0], further)
            }
        }
    }

    /// The point of its core that is furthest along this unit vector.
    pub(super) fn support(&self, direction: Vec3) -> Vec3 {
        self.pose.transform(self.local_support(unrotate(&self.pose.rotation, direction)))
    }
}
