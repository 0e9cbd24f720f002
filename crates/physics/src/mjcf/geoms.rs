//! The shapes of bodies.

use super::element::Element;
use super::inertia::Inertia;
use super::options::Options;
use super::refusal::{Refusal, Result};
use super::space::{Pose, length, plus, towards, unit};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// Along its z. A sphere is one without length.
    Capsule {
        radius: f64,
        half_length: f64,
    },
    Plane,
    /// It may be there for its looks, but must neither weigh nor touch.
    Other,
}

pub(super) struct Geom<'a> {
    pub element: Element<'a>,
    pub body: usize,
    pub pose: Pose,
    pub form: Form,
    /// `contype` and `conaffinity`.
    kinds: [u32; 2],
}

impl<'a> Geom<'a> {
    pub(super) fn read(
        element: Element<'a>,
        body: usize,
        frame: &Pose,
        options: &Options,
    ) -> Result<Self> {
        let mut local = Pose::read(&element, options)?;
        let [radius, mut half_length, _] = element.numbers("size", [0.0; 3])?;
        if element.text("fromto").is_some() {
            let [a, b, c, d, e, f] = element.all("fromto", [0.0; 6])?;
            let along = plus([a, b, c], -1.0, [d, e, f]);
            let z = unit(along).ok_or_else(|| element.bad("fromto", "whose ends are the same"))?;
            (local, half_length) =
                (Pose { at: plus([d, e, f], 0.5, along), turn: towards(z) }, length(along) / 2.0);
        }
        let form = match element.text("type").map_or("sphere", str::trim) {
            _ if element.text("mesh").is_some() => Form::Other,
            "plane" => Form::Plane,
            "sphere" if radius >= 1e-6 => Form::Capsule { radius, half_length: 0.0 },
            "capsule" if radius >= 1e-6 && half_length > 0.0 => {
                Form::Capsule { radius, half_length }
            }
            "sphere" | "capsule" => {
                return Err(element.bad("size", "but its sizes must be above zero"));
            }
            _ => Form::Other,
        };
        let kinds =
            [element.amount("contype", 1.0)? as u32, element.amount("conaffinity", 1.0)? as u32];
        Ok(Self { element, body, pose: frame.carrying(&local), form, kinds })
    }

    pub(super) fn wrong_form(&self) -> Refusal {
        let key = if self.element.text("mesh").is_some() { "mesh" } else { "type" };
        self.element
            .bad(key, "but only spheres and capsules may weigh or touch, beside one level floor")
    }

    /// None if it weighs nothing.
    pub(super) fn inertia(&self, options: &Options) -> Result<Option<Inertia>> {
        let density = self.element.amount("density", 1000.0)?;
        let is_weighed = options.weighed_groups.contains(&self.element.number("group", 0.0)?);
        if self.element.amount("mass", density)? == 0.0 || !is_weighed {
            return Ok(None);
        }
        let Form::Capsule { radius, half_length } = self.form else {
            return Err(self.wrong_form());
        };
        let mass =
            self.element.amount("mass", density * Inertia::capsule_volume(radius, half_length))?;
        Ok((mass > 1e-14).then(|| Inertia::of_capsule(mass, self.pose, radius, half_length)))
    }

    pub(super) fn has_affinity_for(&self, other: &Self) -> bool {
        self.kinds[0] & other.kinds[1] != 0 || self.kinds[1] & other.kinds[0] != 0
    }
}
