//! The mass of each shape, and of a body.

use super::Reader;
use super::frames::Placement;
use crate::fields::Field;
use crate::geometry::{IDENTITY, Rotation, Vec3, dot, rotate};
use crate::mj_model::GeomType;
use crate::mjcf::element::Element;
use crate::model::Inertia;
use crate::quaternion::{self, Quat, UNTURNED, exactly_about, product};
use crate::refusal::Result;
use evotab_math::stats::larger;
use std::f64::consts::{FRAC_PI_2, PI};

/// A mass in its body's frame.
#[derive(Clone, Copy)]
pub(super) struct Mass {
    pub mass: f64,
    pub frame: Placement,
    pub moments: Vec3,
}

/// The principal axes and moments, largest first. A task can read those axes, so they come from the
/// same sequence of Jacobi's rotations as in MuJoCo: the largest entry first, by the smaller angle.
pub(super) fn principal(tensor: Rotation) -> (Quat, Vec3) {
    let entry = |quat, a: usize, b: usize| {
        let axes = quaternion::axes(quat, 1.0);
        dot(axes[a], rotate(&tensor, axes[b]))
    };
    let (mut quat, scale) = (UNTURNED, tensor[0][0] + tensor[1][1] + tensor[2][2]);
    for _ in 0..100 {
        let across = |axis: usize| entry(quat, (axis + 1) % 3, (axis + 2) % 3);
        let larger =
            |best: usize, own| if across(own).abs() > across(best).abs() { own } else { best };
        let axis = [1, 2].into_iter().fold(0, larger);
        if across(axis).abs() <= 1e-12 * scale {
            break;
        }
        let [a, b] = [1, 2].map(|it| (axis + it) % 3);
        let angle = 0.5 * libm::atan(2.0 * across(axis) / (entry(quat, a, a) - entry(quat, b, b)));
        quat = quaternion::exactly_unit(product(quat, exactly_about(IDENTITY[axis], angle)));
    }
    for first in [0, 1, 0] {
        if entry(quat, first, first) + 1e-12 * scale < entry(quat, first + 1, first + 1) {
            quat = product(quat, exactly_about(IDENTITY[(first + 2) % 3], FRAC_PI_2));
        }
    }
    (quat, [0, 1, 2].map(|axis| entry(quat, axis, axis)))
}

/// Half the sides of the box that has these moments for each kilogram.
pub(super) fn equivalent_box([x, y, z]: Vec3) -> Vec3 {
    [y + z - x, x + z - y, x + y - z].map(|it| (1.5 * larger(it, 0.0)).sqrt())
}

/// A primitive's volume, and its moments for each kilogram.
pub(super) fn of_primitive(kind: GeomType, [a, b, c]: Vec3) -> (f64, Vec3) {
    let of_sides = |share: f64| [b * b + c * c, a * a + c * c, a * a + b * b].map(|it| it * share);
    match kind {
        GeomType::Sphere | GeomType::Capsule => {
            let half = if kind == GeomType::Sphere { 0.0 } else { b };
            let moments = Inertia::of_capsule(1.0, Placement::NONE.pose(), a, half).moments;
            (Inertia::capsule_volume(a, half), moments)
        }
        GeomType::Cylinder => {
            let across = a * a / 4.0 + b * b / 3.0;
            (2.0 * PI * a * a * b, [across, across, a * a / 2.0])
        }
        GeomType::Ellipsoid => (4.0 / 3.0 * PI * a * b * c, of_sides(0.2)),
        GeomType::Box => (8.0 * a * b * c, of_sides(1.0 / 3.0)),
        _ => (0.0, [0.0; 3]),
    }
}

impl Mass {
    fn of_parts(parts: &[Self]) -> Self {
        if let [only] = parts {
            return *only;
        }
        let mass = parts.iter().map(|it| it.mass).sum();
        let parts: Vec<_> = parts.iter().map(|it| it.within(&Placement::NONE)).collect();
        let (pos, tensor) = Inertia::joined(&parts, mass);
        let (quat, moments) = principal(tensor);
        Self { mass, frame: Placement { pos, quat }, moments }
    }

    pub fn within(&self, body: &Placement) -> Inertia {
        let pose = body.compose(&self.frame).pose();
        Inertia { mass: self.mass, pose, moments: self.moments, is_derived: false }
    }
}

impl Reader<'_> {
    fn inertial(&self, element: &Element) -> Result<Mass> {
        let mut frame = Placement::read(element, &self.options)?;
        let mut moments = element.all("diaginertia", [0.0; 3])?;
        if element.text("fullinertia").is_some() {
            let [xx, yy, zz, xy, xz, yz] = element.all("fullinertia", [0.0; 6])?;
            (frame.quat, moments) = principal([[xx, xy, xz], [xy, yy, yz], [xz, yz, zz]]);
        }
        Ok(Mass { mass: element.amount("mass", 0.0)?, frame, moments })
    }

    /// Whether a body takes its mass from its geoms.
    pub(super) fn weighs_geoms(&self, body: &Element) -> bool {
        match self.options.inertia_from_geoms {
            "auto" => body.children_named("inertial").next().is_none(),
            other => other == "true",
        }
    }

    /// Adds the mass of a body that is at `local` in its parent, and has these geoms that weigh.
    pub(super) fn add_mass(
        &mut self,
        body: &Element,
        local: Placement,
        parts: &[Mass],
    ) -> Result<()> {
        let inertial = body.children_named("inertial").last();
        let given = inertial.as_ref().map(|it| self.inertial(it)).transpose()?;
        // MuJoCo gives a body without mass its own `pos` as the centre, so that offset counts twice.
        let massless = Mass { mass: 0.0, frame: local, moments: [0.0; 3] };
        let mut own =
            if parts.is_empty() { given.unwrap_or(massless) } else { Mass::of_parts(parts) };
        if !self.model[Field::BodyMass].is_empty() {
            own.mass = larger(own.mass, self.compiler.amount("boundmass", 0.0)?);
            let least = self.compiler.amount("boundinertia", 0.0)?;
            own.moments = own
                .moments
                .map(|it| if it < -1e-12 && least == 0.0 { it } else { larger(it, least) });
        }
        let total: f64 = own.moments.iter().sum();
        if own.moments.iter().any(|&it| it < 0.0 || 2.0 * it > total * (1.0 + 1e-9)) {
            if !self.compiler.switch("balanceinertia")? {
                let why = "has moments that no body can have: none may be negative, or exceed the other two together";
                return Err(inertial.as_ref().unwrap_or(body).refusal(why));
            }
            own.moments = [total / 3.0; 3];
        }
        self.model.push(Field::BodyMass, &[own.mass]);
        self.model.push(Field::BodyIpos, &own.frame.pos);
        self.model.push(Field::BodyIquat, &own.frame.quat);
        self.model.push(Field::BodyInertia, &own.moments);
        Ok(())
    }

    pub(super) fn mass_of(&self, body: usize) -> Mass {
        let model = &self.model;
        let frame = Placement {
            pos: model.row(Field::BodyIpos, body),
            quat: model.row(Field::BodyIquat, body),
        };
        Mass {
            mass: model[Field::BodyMass][body],
            frame,
            moments: model.row(Field::BodyInertia, body),
        }
    }
}
