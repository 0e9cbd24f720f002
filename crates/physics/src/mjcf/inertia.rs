//! A body's mass, and how it is spread.

use super::element::Element;
use super::options::Options;
use super::refusal::Result;
use super::space::{
    Pose, Turn, UNTURNED, Vector, about, dot, is_along_an_axis, length, plus, turned,
};
use std::array::from_fn;
use std::f64::consts::PI;

#[derive(Clone, Copy)]
pub(super) struct Inertia {
    pub mass: f64,
    /// The centre of mass and the principal axes.
    pub pose: Pose,
    /// About those axes.
    pub moments: Vector,
    /// Whether the axes were worked out. MuJoCo then orders them by their moments, largest first.
    is_derived: bool,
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
    pub(super) const NONE: Self = Self::massless(Pose::WORLD);

    pub(super) const fn massless(pose: Pose) -> Self {
        Self { mass: 0.0, pose, moments: [0.0; 3], is_derived: false }
    }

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
        Self {
            mass,
            pose,
            moments: [across, across, cylinder * square / 2.0 + of_caps],
            is_derived: false,
        }
    }

    /// From an element `inertial` of a body with this pose.
    pub(super) fn read(element: &Element, body: &Pose, options: &Options) -> Result<Self> {
        let mut local = Pose::read(element, options)?;
        let mut moments = element.all("diaginertia", [0.0; 3])?;
        let is_derived = element.text("fullinertia").is_some();
        if is_derived {
            let [xx, yy, zz, xy, xz, yz] = element.all("fullinertia", [0.0; 6])?;
            (local.turn, moments) = principal([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]]);
        }
        let total: f64 = moments.iter().sum();
        if moments.iter().any(|&moment| moment < 0.0 || 2.0 * moment > total * (1.0 + 1e-9)) {
            return Err(element.refusal("has moments that no body can have: none may be negative, or exceed the other two together"));
        }
        Ok(Self {
            mass: element.amount("mass", 0.0)?,
            pose: body.carrying(&local),
            moments,
            is_derived,
        })
    }

    /// Of a body that is turned so.
    pub(super) fn of_parts(parts: &[Self], body: &Turn) -> Self {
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
        let found = Self { mass, pose: Pose { at, turn }, moments, is_derived: true };
        // Equal moments leave the axes open. MuJoCo keeps the body's, and drag acts along them.
        let is_aligned = |axis: &Vector| is_along_an_axis(body.map(|own| dot(own, *axis)));
        if found.has_principal_axes(body) && !turn.iter().all(is_aligned) {
            let moments = body.map(|axis| found.about(axis));
            return Self { pose: Pose { at, turn: *body }, moments, ..found };
        }
        found
    }

    fn has_principal_axes(&self, axes: &Turn) -> bool {
        let along = axes.map(|axis| self.pose.turn.map(|own| dot(own, axis)));
        let product =
            |a: usize, b: usize| dot(self.moments, from_fn(|at| along[a][at] * along[b][at]));
        (0..3).all(|a| product(a, (a + 1) % 3).abs() <= 1e-9 * length(self.moments))
    }

    /// Whether MuJoCo's inertial frame is the body's own frame, which has this pose.
    pub(super) fn has_frame(&self, body: &Pose) -> bool {
        let is_near = |a: Vector, b: Vector| length(plus(a, -1.0, b)) < 1e-6;
        let has_axes = if self.is_derived {
            let [x, y, z] = body.turn.map(|axis| self.about(axis));
            self.has_principal_axes(&body.turn) && x + 1e-12 >= y && y + 1e-12 >= z
        } else {
            self.pose.turn.into_iter().zip(body.turn).all(|(own, other)| is_near(own, other))
        };
        has_axes && is_near(self.pose.at, body.at)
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
