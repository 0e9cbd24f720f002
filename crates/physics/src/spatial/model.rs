//! A robot as links, in `f32`. A link's frame is on its hinge, and has that hinge as its z axis.

use super::kinematics::normalize_quaternion;
use crate::constraint::{ContactModel, Softness};
use crate::geometry::{Rotation, Vec3, add, sub, unrotate};
use crate::model::Actuator;
use crate::multipliers::Param;
use crate::rigid::{Frame, splat};
use evotab_math::bounds::Bounds;
use evotab_math::lanes::Lanes;
use std::ops::Range;

/// A bit for each link.
pub(super) type Links = u64;

#[derive(Debug)]
pub struct Model {
    pub(super) timestep: f32,
    pub(super) gravity: Vec3<f32>,
    /// The height of the floor.
    pub(super) floor: f32,
    /// Parents come before their children. Link i is moved by joint i.
    pub(super) links: Vec<Link>,
    /// The world is left out.
    pub(super) bodies: Vec<Body>,
    pub(super) actuators: Vec<Actuator>,
    pub(super) capsules: Vec<Capsule>,
    /// The spheres that can touch the floor, link by link. A capsule has one at each end.
    pub(super) spheres: Vec<Sphere>,
    pub(super) pairs: Vec<Pair>,
}

/// The bodies that are welded together, as one rigid body.
#[derive(Debug)]
pub(super) struct Link {
    pub parent: usize,
    pub children: Vec<usize>,
    /// It and its ancestors.
    pub chain: Links,
    /// Its x and y axes at `qpos0`, in its parent's frame.
    pub axes: [Vec3<f32>; 2],
    /// Where its hinge is in its parent's frame. It is none if both have the same origin.
    pub anchor: Option<Vec3<f32>>,
    /// Its axes at `qpos0`, in the world's.
    pub rotation0: Rotation,
    /// It is none for a link between two hinges of one body.
    pub mass: Option<Mass>,
    pub spheres: Range<usize>,
    pub qpos0: f32,
    pub armature: f32,
    pub damping: f32,
    pub stiffness: f32,
    pub springref: f32,
    pub limit: Option<(Bounds, Softness)>,
}

/// A mass in a link's frame. About its centre, its inertia is `largest_moment` times the identity,
/// less the outer product of each of `thin_axes` with itself. A capsule needs only one such axis.
#[derive(Debug)]
pub(super) struct Mass {
    pub mass: f32,
    pub multiplier: Param,
    pub centre: Vec3<f32>,
    pub largest_moment: f32,
    pub thin_axes: (Vec3<f32>, Option<Vec3<f32>>),
}

#[derive(Debug)]
pub(super) struct Body {
    pub link: usize,
    pub pos: Vec3<f32>,
    pub mass: Mass,
}

/// A sphere is a capsule without length.
#[derive(Debug)]
pub(super) struct Capsule {
    pub link: usize,
    pub body: usize,
    pub centre: Vec3<f32>,
    /// The vector from the centre to one end.
    pub half: Vec3<f32>,
    pub radius: f32,
}

#[derive(Debug)]
pub(super) struct Sphere {
    pub body: usize,
    pub centre: Vec3<f32>,
    pub radius: f32,
    /// The axis of the capsule that it is an end of.
    pub axis: Option<Vec3<f32>>,
    pub contact: ContactModel,
}

/// Two capsules that can touch each other, without friction.
#[derive(Debug)]
pub(super) struct Pair {
    pub capsules: [usize; 2],
    pub contact: ContactModel,
}

/// A capsule in the world, for a picture.
pub struct PlacedCapsule {
    pub link: usize,
    pub ends: [Vec3<f32>; 2],
    pub radius: f32,
}

impl Model {
    pub(crate) fn step_cost(&self) -> u64 {
        4 * (130 * self.links.len() + 10 * self.spheres.len() + 5 * self.pairs.len()) as u64
    }

    /// Each link's frame, measured from the world's origin.
    fn frames<L: Lanes>(&self, qpos: &[L]) -> Vec<Frame<L>> {
        let mut root = qpos[..7].to_vec();
        normalize_quaternion(&mut root);
        let mut frames = vec![Frame { pos: [qpos[0], qpos[1], qpos[2]], ..Frame::of_root(&root) }];
        for (link, &angle) in self.links[1..].iter().zip(&qpos[7..]) {
            frames.push(frames[link.parent].of_child(link, angle));
        }
        frames
    }

    pub fn site_xpos<L: Lanes>(&self, qpos: &[L], link: usize, offset: Vec3) -> Vec3<L> {
        let local = unrotate(&self.links[link].rotation0, offset).map(|part| part as f32);
        self.frames(qpos)[link].transform(splat(local))
    }

    pub fn placed_capsules(&self, qpos: &[f32]) -> Vec<PlacedCapsule> {
        let frames = self.frames(qpos);
        let placed = |&Capsule { link, centre, half, radius, .. }: &Capsule| {
            let ends = [add(centre, half), sub(centre, half)].map(|it| frames[link].transform(it));
            PlacedCapsule { link, ends, radius }
        };
        self.capsules.iter().map(placed).collect()
    }
}
