//! The plane that a model moves in.

use super::refusal::Result;
use super::space::{Turn, UNTURNED, Vector, cross, dot, length};
use super::tree::{Joint, Tree};
use crate::xy::Xy;

/// Files round their quaternions, which tilts an axis by about this much.
const TOLERANCE: f64 = 1e-6;

#[derive(Clone, Copy)]
pub(super) struct Plane {
    /// Its x, its y, and the direction towards the viewer.
    pub axes: Turn,
}

impl Plane {
    /// The first of the world's three planes that holds the motion.
    pub(super) fn of(tree: &Tree) -> Result<Self> {
        let [x, y, z] = UNTURNED;
        let planes = [(x, z), (x, y), (y, z)].map(|(x, y)| Self { axes: [x, y, cross(x, y)] });
        let held = |plane: &Self| tree.joints.iter().take_while(|joint| plane.holds(joint)).count();
        let best = planes.into_iter().rev().max_by_key(held).unwrap_or(planes[0]);
        match tree.joints.get(held(&best)) {
            Some(joint) => Err(joint.element.refusal("moves out of the plane. All joints must keep to the plane of x and z, x and y, or y and z")),
            None => Ok(best),
        }
    }

    fn holds(&self, joint: &Joint) -> bool {
        match joint.hinge {
            Some(_) => length(cross(joint.axis, self.normal())) < TOLERANCE,
            None => dot(joint.axis, self.normal()).abs() < TOLERANCE,
        }
    }

    pub(super) fn normal(&self) -> Vector {
        self.axes[2]
    }

    /// Whether it is seen from above.
    pub(super) fn is_level(&self) -> bool {
        self.normal() == UNTURNED[2]
    }

    pub(super) fn flat(&self, vector: Vector) -> Xy<f32> {
        Xy { x: dot(vector, self.axes[0]) as f32, y: dot(vector, self.axes[1]) as f32 }
    }
}
