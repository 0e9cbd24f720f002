//! Positions with quaternions. A task can read a quaternion's sign, so that must be MuJoCo's too.

use crate::geometry::{IDENTITY, Pose, Vec3, add_scaled, norm, normalized, rotate, sub, z_to};
use crate::mjcf::element::Element;
use crate::mjcf::options::Options;
use crate::mjcf::pose::{self, ORIENTATIONS};
use crate::quaternion::{self, Quat, UNTURNED, exactly_about, exactly_unit, product};
use crate::refusal::Result;

#[derive(Clone, Copy)]
pub(super) struct Placement {
    pub pos: Vec3,
    pub quat: Quat,
}

impl Placement {
    pub const NONE: Self = Self { pos: [0.0; 3], quat: UNTURNED };

    pub fn read(element: &Element, options: &Options) -> Result<Self> {
        let Pose { pos, rotation } = pose::read(element, options)?;
        let quat = match element.nearest(&ORIENTATIONS.split(' ').collect::<Vec<_>>()) {
            Some(key @ "quat") => exactly_unit(element.all(key, UNTURNED)?),
            Some(key @ "axisangle") => {
                let [x, y, z, angle] = element.all(key, [0.0; 4])?;
                exactly_about(normalized([x, y, z]).unwrap_or_default(), angle * options.radians)
            }
            Some(key @ "euler") => {
                let steps = options.euler_order.into_iter().zip(element.all(key, [0.0; 3])?);
                steps.fold(UNTURNED, |quat, (letter, angle)| {
                    let axis = IDENTITY[usize::from(letter.to_ascii_lowercase() - b'x')];
                    let step = exactly_about(axis, angle * options.radians);
                    if letter.is_ascii_lowercase() {
                        product(quat, step)
                    } else {
                        product(step, quat)
                    }
                })
            }
            Some("zaxis") => return Ok(Self { pos, quat: turning_z_to(rotation[2]) }),
            _ => quaternion::of_rotation(rotation),
        };
        Ok(Self { pos, quat })
    }

    /// A geom's or a site's placement and size, which `fromto` may give in part.
    pub fn with_size(
        element: &Element,
        options: &Options,
        size: Vec3,
        is_round: bool,
    ) -> Result<(Self, Vec3)> {
        let size = element.numbers("size", size)?;
        if element.text("fromto").is_none() {
            return Ok((Self::read(element, options)?, size));
        }
        let [a, b, c, d, e, f] = element.all("fromto", [0.0; 6])?;
        let along = sub([a, b, c], [d, e, f]);
        let z =
            normalized(along).ok_or_else(|| element.bad("fromto", "whose ends are the same"))?;
        let half = norm(along) / 2.0;
        let size = if is_round { [size[0], half, 0.0] } else { [size[0], size[0], half] };
        Ok((Self { pos: add_scaled([d, e, f], 0.5, along), quat: turning_z_to(z) }, size))
    }

    pub fn pose(&self) -> Pose {
        Pose { pos: self.pos, rotation: quaternion::axes(self.quat, 1.0) }
    }

    pub fn compose(&self, local: &Self) -> Self {
        Self { pos: self.pose().transform(local.pos), quat: product(self.quat, local.quat) }
    }

    pub fn inverse(&self) -> Self {
        let quat = quaternion::inverse(self.quat);
        Self { pos: sub([0.0; 3], rotate(&quaternion::axes(quat, 1.0), self.pos)), quat }
    }

    pub fn is_none(&self) -> bool {
        let [_, x, y, z] = self.quat;
        norm(self.pos) < 1e-6 && norm([x, y, z]) < 1e-6
    }
}

/// The least rotation has no negative w.
fn turning_z_to(z: Vec3) -> Quat {
    let quat = quaternion::of_rotation(z_to(z));
    if quat[0] < -1e-12 { quat.map(|it| -it) } else { quat }
}
