//! Places and turns in three dimensions, as a model's file has them.

use super::element::Element;
use super::options::Options;
use super::refusal::Result;
use std::array::from_fn;

pub(super) type Vector = [f64; 3];
/// Where it takes the x, y and z axes.
pub(super) type Turn = [Vector; 3];

pub(super) const UNTURNED: Turn = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
pub(super) const ORIENTATIONS: &str = "quat axisangle euler xyaxes zaxis";

pub(super) fn dot(a: Vector, b: Vector) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

pub(super) fn cross(a: Vector, b: Vector) -> Vector {
    from_fn(|axis| a[(axis + 1) % 3] * b[(axis + 2) % 3] - a[(axis + 2) % 3] * b[(axis + 1) % 3])
}

pub(super) fn plus(base: Vector, factor: f64, step: Vector) -> Vector {
    from_fn(|axis| base[axis] + factor * step[axis])
}

pub(super) fn length(vector: Vector) -> f64 {
    dot(vector, vector).sqrt()
}

pub(super) fn unit(vector: Vector) -> Option<Vector> {
    let length = length(vector);
    (length > 1e-12).then(|| vector.map(|part| part / length))
}

pub(super) fn is_along_an_axis(direction: Vector) -> bool {
    direction.iter().filter(|part| part.abs() > 1e-9).count() == 1
}

pub(super) fn turned(turn: &Turn, vector: Vector) -> Vector {
    (0..3).fold([0.0; 3], |sum, axis| plus(sum, vector[axis], turn[axis]))
}

/// `inner` first, and then `outer`.
fn composed(outer: &Turn, inner: &Turn) -> Turn {
    inner.map(|axis| turned(outer, axis))
}

/// By Rodrigues's formula.
pub(super) fn about(axis: Vector, angle: f64) -> Turn {
    let (sin, cos) = libm::sincos(angle);
    UNTURNED.map(|it| {
        plus(
            plus(it.map(|part| part * cos), sin, cross(axis, it)),
            (1.0 - cos) * dot(axis, it),
            axis,
        )
    })
}

/// The least turn that takes z to this unit vector.
pub(super) fn towards(z: Vector) -> Turn {
    let axis = cross(UNTURNED[2], z);
    about(unit(axis).unwrap_or(UNTURNED[0]), libm::atan2(length(axis), z[2]))
}

#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub at: Vector,
    pub turn: Turn,
}

impl Pose {
    pub(super) const WORLD: Self = Self { at: [0.0; 3], turn: UNTURNED };

    pub(super) fn place_of(&self, local: Vector) -> Vector {
        plus(self.at, 1.0, turned(&self.turn, local))
    }

    pub(super) fn carrying(&self, local: &Self) -> Self {
        Self { at: self.place_of(local.at), turn: composed(&self.turn, &local.turn) }
    }

    pub(super) fn read(element: &Element, options: &Options) -> Result<Self> {
        let at = element.all("pos", [0.0; 3])?;
        let Some(key) = element.nearest(&ORIENTATIONS.split(' ').collect::<Vec<_>>()) else {
            return Ok(Self { at, turn: UNTURNED });
        };
        let direction =
            |vector| unit(vector).ok_or_else(|| element.bad(key, "which gives no direction"));
        let turn = match key {
            "quat" => {
                let [w, x, y, z] = element.all(key, [0.0; 4])?;
                direction([w, length([x, y, z]), 0.0])?;
                about(
                    unit([x, y, z]).unwrap_or(UNTURNED[0]),
                    2.0 * libm::atan2(length([x, y, z]), w),
                )
            }
            "axisangle" => {
                let [x, y, z, angle] = element.all(key, [0.0; 4])?;
                about(direction([x, y, z])?, angle * options.radians)
            }
            "euler" => {
                let steps = options.euler_order.into_iter().zip(element.all(key, [0.0; 3])?);
                steps.fold(UNTURNED, |turn, (letter, angle)| {
                    let axis = UNTURNED[usize::from(letter.to_ascii_lowercase() - b'x')];
                    let step = about(axis, angle * options.radians);
                    // A small letter's axis has turned with the steps before it.
                    if letter.is_ascii_lowercase() {
                        composed(&turn, &step)
                    } else {
                        composed(&step, &turn)
                    }
                })
            }
            "xyaxes" => {
                let [a, b, c, d, e, f] = element.all(key, [0.0; 6])?;
                let x = direction([a, b, c])?;
                let z = direction(cross(x, [d, e, f]))?;
                [x, cross(z, x), z]
            }
            _ => towards(direction(element.all(key, [0.0; 3])?)?),
        };
        Ok(Self { at, turn })
    }
}
