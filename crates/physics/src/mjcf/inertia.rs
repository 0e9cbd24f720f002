//! A body's mass, and how it is spread.

use super::element::Element;
use super::options::Options;
use super::pose;
use crate::geometry::{
    IDENTITY, Pose, Rotation, Vec3, add_scaled, axis_angle, dot, is_along_an_axis, norm, rotate,
    sub,
};
use crate::model::Inertia;
use crate::refusal::Result;
use std::array::from_fn;
use std::f64::consts::PI;

/// The eigenvectors and eigenvalues of a symmetric matrix, by Jacobi's rotations.
fn principal(tensor: Rotation) -> (Rotation, Vec3) {
    let entry = |axes: &Rotation, a: usize, b: usize| dot(axes[a], rotate(&tensor, axes[b]));
    let (mut axes, scale) = (IDENTITY, tensor[0][0] + tensor[1][1] + tensor[2][2]);
    for fixed in (0..3).cycle().take(30) {
        let (a, b) = ((fixed + 1) % 3, (fixed + 2) % 3);
        if entry(&axes, a, b).abs() > 1e-13 * scale {
            let angle = 0.5
                * libm::atan2(2.0 * entry(&axes, a, b), entry(&axes, a, a) - entry(&axes, b, b));
            let rotation = axis_angle(axes[fixed], angle);
            axes = axes.map(|axis| rotate(&rotation, axis));
        }
    }
    (axes, from_fn(|axis| entry(&axes, axis, axis)))
}

impl Inertia {
    pub(super) fn capsule_volume(radius: f64, half_length: f64) -> f64 {
        PI * radius * radius * (2.0 * half_length + 4.0 / 3.0 * radius)
    }

    /// A cylinder along z between two half spheres.
    pub(super) fn of_capsule(mass: f64, pose: Pose, radius: f64, half_length: f64) -> Self {
        let (square, length) = (radius * radius, 2.0 * half_length);
        let caps = mass * 4.0 * radius / (4.0 * radius + 3.0 * length);
        let (cylinder, of_caps) = (mass - caps, 0.4 * caps * square);
        let across = cylinder * (3.0 * square + length * length) / 12.0
            + of_caps
            + caps * length * (3.0 * radius + 2.0 * length) / 8.0;
        let moments = [across, across, cylinder * square / 2.0 + of_caps];
        Self { mass, pose, moments, is_derived: false }
    }

    /// Reads the element `inertial` of a body with this pose.
    pub(super) fn read(element: &Element, body: &Pose, options: &Options) -> Result<Self> {
        let mut local = pose::read(element, options)?;
        let mut moments = element.all("diaginertia", [0.0; 3])?;
        let is_derived = element.text("fullinertia").is_some();
        if is_derived {
            let [xx, yy, zz, xy, xz, yz] = element.all("fullinertia", [0.0; 6])?;
            (local.rotation, moments) = principal([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]]);
        }
        let total: f64 = moments.iter().sum();
        if moments.iter().any(|&moment| moment < 0.0 || 2.0 * moment > total * (1.0 + 1e-9)) {
            return Err(element.refusal("has moments that no body can have: none may be negative, or exceed the other two together"));
        }
        let mass = element.amount("mass", 0.0)?;
        Ok(Self { mass, pose: body.compose(&local), moments, is_derived })
    }

    /// The centre of parts with this total mass, and their inertia tensor about it.
    pub(super) fn joined(parts: &[Self], mass: f64) -> (Vec3, Rotation) {
        let pos = parts
            .iter()
            .fold([0.0; 3], |sum, part| add_scaled(sum, part.mass / mass, part.pose.pos));
        let entry = |a: usize, b: usize, part: &Self| {
            let (arm, axes) = (sub(part.pose.pos, pos), part.pose.rotation);
            let own: f64 =
                (0..3).map(|axis| part.moments[axis] * axes[axis][a] * axes[axis][b]).sum();
            own + part.mass * (IDENTITY[a][b] * dot(arm, arm) - arm[a] * arm[b])
        };
        (pos, from_fn(|a| from_fn(|b| parts.iter().map(|part| entry(a, b, part)).sum())))
    }

    /// The sum of one or more parts, for a body with this orientation.
    pub(crate) fn of_parts(parts: &[Self], body: &Rotation) -> Self {
        let mass: f64 = parts.iter().map(|part| part.mass).sum();
        if let [only] = parts {
            return *only;
        }
        let (pos, tensor) = Self::joined(parts, mass);
        let (rotation, moments) = principal(tensor);
        let found = Self { mass, pose: Pose { pos, rotation }, moments, is_derived: true };
        // Equal moments leave the axes open. MuJoCo keeps the body's, and drag acts along them.
        let is_aligned = |axis: &Vec3| is_along_an_axis(body.map(|own| dot(own, *axis)));
        if found.has_principal_axes(body) && !rotation.iter().all(is_aligned) {
            let moments = body.map(|axis| found.about(axis));
            return Self { pose: Pose { pos, rotation: *body }, moments, ..found };
        }
        found
    }

    fn has_principal_axes(&self, axes: &Rotation) -> bool {
        let along = axes.map(|axis| self.pose.rotation.map(|own| dot(own, axis)));
        let product =
            |a: usize, b: usize| dot(self.moments, from_fn(|at| along[a][at] * along[b][at]));
        (0..3).all(|a| product(a, (a + 1) % 3).abs() <= 1e-9 * norm(self.moments))
    }

    /// Whether MuJoCo's inertial frame is the body's own frame, which has this pose.
    pub(super) fn has_frame(&self, body: &Pose) -> bool {
        let is_near = |a: Vec3, b: Vec3| norm(sub(a, b)) < 1e-6;
        let has_axes = if self.is_derived {
            let [x, y, z] = body.rotation.map(|axis| self.about(axis));
            self.has_principal_axes(&body.rotation) && x + 1e-12 >= y && y + 1e-12 >= z
        } else {
            self.pose
                .rotation
                .into_iter()
                .zip(body.rotation)
                .all(|(own, other)| is_near(own, other))
        };
        has_axes && is_near(self.pose.pos, body.pos)
    }
}
