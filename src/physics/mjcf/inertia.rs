//! A body's mass, and how it is spread.

use super::element::Element;
use super::options::Options;
use super::space::{ORIENTATIONS, Pose, Turn, UNTURNED, Vector, about, dot, plus, turned};
use crate::error::Result;
use std::array::from_fn;
use std::f64::consts::PI;

#[derive(Clone, Copy)]
pub(super) struct Inertia {
    pub mass: f64,
    /// The centre of mass and the principal axes.
    pub pose: Pose,
    /// About those axes.
    pub moments: Vector,
}

/// The eigenvectors and eigenvalues of a symmetric matrix, by Jacobi's rotations.
fn principal(tensor: Turn) -> (Turn, Vector) {
    let entry = |axes: &Turn, a: usize, b: usize| dot(axes[a], turned(&tensor, axes[b]));
    let (mut axes, scale) = (UNTURNED, tensor[0][0] + tensor[1][1] + tensor[2][2]);
    for fixed in (0..3).cycle().take(30) {
        let (a, b) = ((fixed + 1) % 3, (fixed + 2) % 3);
        if entry(&axes, a, b).abs() > 1e-13 * scale {
            let angle = 0.5
                * libm::atan2(2.0 * entry(&axes, a, b), entry(&axes, a, a) - entry(&axes, b, b));
            let turn = about(axes[fixed], angle);
            axes = axes.map(|axis| turned(&turn, axis));
        }
    }
    (axes, from_fn(|axis| entry(&axes, axis, axis)))
}

impl Inertia {
    pub(super) const NONE: Self = Self { mass: 0.0, pose: Pose::WORLD, moments: [0.0; 3] };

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
        Self { mass, pose, moments: [across, across, cylinder * square / 2.0 + of_caps] }
    }

    /// From an element `inertial` of a body with this pose.
    pub(super) fn read(element: &Element, body: &Pose, options: &Options) -> Result<Self> {
        element.allow(&["pos mass diaginertia fullinertia", ORIENTATIONS], &[])?;
        let mut local = Pose::read(element, options)?;
        let mut moments = element.all("diaginertia", [0.0; 3])?;
        if element.text("fullinertia").is_some() {
            let [xx, yy, zz, xy, xz, yz] = element.all("fullinertia", [0.0; 6])?;
            (local.turn, moments) = principal([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]]);
        }
        let total: f64 = moments.iter().sum();
        if moments.iter().any(|&moment| moment < 0.0 || 2.0 * moment > total * (1.0 + 1e-9)) {
            return Err(element.refusal("has moments that no body can have: none may be negative, or exceed the other two together"));
        }
        Ok(Self { mass: element.amount("mass", 0.0)?, pose: body.carrying(&local), moments })
    }

    pub(super) fn of_parts(parts: &[Self]) -> Self {
        let mass: f64 = parts.iter().map(|part| part.mass).sum();
        match parts {
            [] => return Self::NONE,
            [only] => return *only,
            _ => {}
        }
        let at = parts.iter().fold([0.0; 3], |sum, part| plus(sum, part.mass / mass, part.pose.at));
        let entry = |a: usize, b: usize, part: &Self| {
            let (arm, axes) = (plus(part.pose.at, -1.0, at), part.pose.turn);
            let own: f64 =
                (0..3).map(|axis| part.moments[axis] * axes[axis][a] * axes[axis][b]).sum();
            own + part.mass * (UNTURNED[a][b] * dot(arm, arm) - arm[a] * arm[b])
        };
        let (turn, moments) =
            principal(from_fn(|a| from_fn(|b| parts.iter().map(|part| entry(a, b, part)).sum())));
        Self { mass, pose: Pose { at, turn }, moments }
    }

    /// Round an axis through the centre of mass.
    pub(super) fn about(&self, axis: Vector) -> f64 {
        let along = self.pose.turn.map(|own| dot(own, axis));
        dot(self.moments, along.map(|cosine| cosine * cosine))
    }

    /// The sides of the box that has it.
    pub(super) fn box_sides(&self) -> Vector {
        let total: f64 = self.moments.iter().sum();
        self.moments.map(|moment| (6.0 * (total - 2.0 * moment).abs() / self.mass).sqrt())
    }
}
