//! A convex geom, known by its furthest point in each direction.

use crate::geometry::{
    IDENTITY, Pose, Vec3, add_scaled, dot, norm, normalized, rotate, scaled, unrotate,
};
use crate::mesh::Hull;
use std::f64::consts::TAU;

/// A face or an edge lies flat if it is within this angle of doing so. It is MuJoCo's figure.
const FLAT: f64 = 0.0016;
/// MuJoCo takes the end of a cylinder as a polygon with this many corners.
const RIM: u8 = 16;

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

    fn local_support(&self, [x, y, z]: Vec3) -> Vec3 {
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

    /// All of its core that is furthest along this unit vector: a point, the ends of an edge, or the
    /// corners of a face in their order round it.
    pub(super) fn feature(&self, direction: Vec3) -> Vec<Vec3> {
        let local = unrotate(&self.pose.rotation, direction);
        let ([x, y, z], is_flat) = (self.local_support(local), local.map(|it| it.abs() < FLAT));
        let points = match self.shape {
            Shape::Capsule { half, .. } | Shape::Cylinder { half, .. }
                if is_flat[2] && half > 0.0 =>
            {
                vec![[x, y, -half], [x, y, half]]
            }
            Shape::Cylinder { radius, .. } if norm([local[0], local[1], 0.0]) < FLAT => {
                let turns = (0..RIM).map(|at| libm::sincos(TAU * f64::from(at) / f64::from(RIM)));
                turns.map(|(sin, cos)| [radius * cos, radius * sin, z]).collect()
            }
            Shape::Box(_) => {
                let mut points = vec![[x, y, z]];
                for axis in (0..3).filter(|&it| is_flat[it]) {
                    let mirrored = |it: &Vec3| add_scaled(*it, -2.0 * it[axis], IDENTITY[axis]);
                    points.extend(points.iter().rev().map(mirrored).collect::<Vec<_>>());
                }
                points
            }
            Shape::Mesh(hull) => flat_part(hull.face_at(hull.support(local), local), local),
            Shape::Prism(top, _)
                if super::terrain::normal_of(top).is_some_and(|it| is_along(it, local)) =>
            {
                top.into()
            }
            _ => vec![[x, y, z]],
        };
        points
            .into_iter()
            .map(|it| add_scaled(self.pose.pos, 1.0, rotate(&self.pose.rotation, it)))
            .collect()
    }
}

fn is_along(normal: Vec3, direction: Vec3) -> bool {
    dot(normal, direction) > 1.0 - 0.5 * FLAT * FLAT
}

/// Takes a face whose first corner is the furthest, and gives as much of it as lies flat.
fn flat_part((normal, corners): (Vec3, Vec<Vec3>), direction: Vec3) -> Vec<Vec3> {
    if is_along(normal, direction) || corners.len() < 3 {
        return corners;
    }
    let is_level = |other: &Vec3| {
        let edge = add_scaled(*other, 1.0, scaled(corners[0], -1.0));
        dot(edge, direction).abs() < FLAT * norm(edge)
    };
    let neighbour = [corners[1], corners[corners.len() - 1]].into_iter().find(is_level);
    [corners[0]].into_iter().chain(neighbour).collect()
}
