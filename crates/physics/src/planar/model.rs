//! A robot in its plane, in `f32`. A point of a link is measured from the link's hinge, at `qpos0`.

use super::plane::Plane;
use super::vec2::Vec2;
use crate::constraint::{ContactModel, Softness};
use crate::model::{Actuator, Integrator};
use evotab_math::bounds::Bounds;

#[derive(Debug)]
pub struct Model {
    pub(super) timestep: f32,
    pub(super) integrator: Integrator,
    pub(super) gravity: Vec2<f32>,
    pub(super) plane: Plane,
    /// The world's axes as x, y and depth. They fix the directions of a friction pyramid.
    pub(super) world_axes: [[f32; 3]; 3],
    /// Where the root is at `qpos0`, with the floor at a height of zero.
    pub(super) root_pos: Vec2<f32>,
    pub has_floor: bool,
    /// The axis of each slide.
    pub slides: Vec<Vec2<f32>>,
    /// Parents come before their children.
    pub links: Vec<Link>,
    /// The slides come first, and then the hinges. Each has one number in `qpos` and one in `qvel`.
    pub(super) joints: Vec<Joint>,
    pub(super) actuators: Vec<Actuator>,
    pub(super) fluid_boxes: Vec<FluidBox>,
    pub capsules: Vec<Capsule>,
    /// The spheres that can touch the floor. A capsule has one at each end.
    pub spheres: Vec<Sphere>,
    pub(super) pairs: Vec<Pair>,
}

/// The bodies that are welded together, as one rigid body.
#[derive(Debug)]
pub struct Link {
    pub parent: usize,
    /// Where its hinge is in its parent.
    pub anchor: Vec2<f32>,
    /// 1 if its hinge counts anticlockwise, or else -1.
    pub(super) sign: f32,
    pub mass: f32,
    pub centre_of_mass: Vec2<f32>,
    /// The moment of inertia about its hinge.
    pub(super) inertia: f32,
}

#[derive(Debug)]
pub(super) struct Joint {
    pub qpos0: f32,
    pub armature: f32,
    pub damping: f32,
    pub stiffness: f32,
    pub springref: f32,
    pub limit: Option<(Bounds, Softness)>,
}

/// A fluid acts on a body as on the box that has the body's inertia.
#[derive(Debug)]
pub(super) struct FluidBox {
    pub link: usize,
    pub centre: Vec2<f32>,
    pub viscous: f32,
    /// The normals of the box's faces as far as they lie in the plane, each with its quadratic drag.
    pub faces: Vec<(Vec2<f32>, f32)>,
    pub angular_viscous: f32,
    pub angular_quadratic: f32,
}

/// A sphere is a capsule without length.
#[derive(Debug)]
pub struct Capsule {
    pub link: usize,
    pub centre: Vec2<f32>,
    /// The vector from the centre to one end.
    pub half: Vec2<f32>,
    /// The parts of `centre` and of `half` that point out of the plane, towards the viewer.
    pub depths: [f32; 2],
    pub radius: f32,
}

#[derive(Debug)]
pub struct Sphere {
    pub link: usize,
    pub centre: Vec2<f32>,
    pub radius: f32,
    pub(super) contact: ContactModel,
}

/// Two capsules that can touch each other.
#[derive(Debug)]
pub(super) struct Pair {
    pub capsules: [usize; 2],
    /// They cannot touch while the squared distance between their centres is larger.
    pub reach_squared: f32,
    pub contact: ContactModel,
}

/// A copy of what the passes along the tree ask of a link, so that their inner loops need not read it.
#[derive(Clone, Copy)]
pub(super) struct Hinge {
    pub link: usize,
    pub parent: usize,
    pub joint: usize,
    pub anchor: Vec2<f32>,
    pub sign: f32,
}

impl Model {
    /// Parents come before their children.
    #[inline(always)]
    pub(super) fn hinges(&self) -> impl DoubleEndedIterator<Item = Hinge> {
        let first = self.joint_of(1);
        self.links[1..].iter().enumerate().map(move |(at, &Link { parent, anchor, sign, .. })| {
            Hinge { link: at + 1, parent, joint: first + at, anchor, sign }
        })
    }

    /// The joint that rotates a link other than the root.
    #[inline(always)]
    pub fn joint_of(&self, link: usize) -> usize {
        self.slides.len() + link - 1
    }

    /// The first link with any mass.
    #[inline(always)]
    pub fn torso(&self) -> usize {
        self.links.iter().position(|link| link.mass > 0.0).unwrap_or(0)
    }

    /// A link and its ancestors, without the root.
    #[inline]
    pub fn chain(&self, link: usize) -> impl Iterator<Item = usize> + Clone {
        let parent = |&link: &usize| Some(self.links[link].parent);
        std::iter::successors(Some(link), parent).take_while(|&link| link > 0)
    }

    pub(crate) fn step_cost(&self) -> u64 {
        let solves = if self.integrator == Integrator::Rk4 { 4 } else { 2 };
        let size = self.joints.len() + self.fluid_boxes.len() / 2 + self.spheres.len() / 4;
        (solves * (60 * size + 10 * self.pairs.len())) as u64
    }
}
