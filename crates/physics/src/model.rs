//! A robot as the engine takes it.
//!
//! Up to two slides move a carriage, which is frame 0 and carries a tree of hinges. Each hinge
//! turns a further frame. Places in a frame are measured from its hinge, as the model stands at rest.

use super::xy::Xy;
use evotab_math::bounds::Bounds;

#[derive(Clone, Debug)]
pub struct Model {
    pub timestep: f32,
    pub integrator: Integrator,
    pub gravity: Xy<f32>,
    /// Where the carriage is at rest, with the floor at a height of zero.
    pub origin: Xy<f32>,
    pub has_floor: bool,
    /// The direction of each.
    pub slides: Vec<Xy<f32>>,
    /// One for each frame, parents first.
    pub links: Vec<Link>,
    /// In the order of `qpos`: the slides, and then the hinges.
    pub joints: Vec<Joint>,
    pub actuators: Vec<Actuator>,
    pub drags: Vec<Drag>,
    pub capsules: Vec<Capsule>,
    /// Those that can touch the floor. A capsule has one at each end.
    pub spheres: Vec<Sphere>,
    /// The capsules that can touch each other.
    pub pairs: Vec<Pair>,
    /// The world's axes, as x, y and depth. They fix the directions of a friction pyramid.
    pub world_axes: [[f32; 3]; 3],
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Integrator {
    /// With the joints' damping taken implicitly.
    Euler,
    /// The servos' damping too.
    ImplicitFast,
    RungeKutta,
}

#[derive(Clone, Debug, Default)]
pub struct Link {
    /// Of the bodies that are welded into it.
    pub names: Vec<String>,
    pub parent: usize,
    /// Its hinge, in its parent's frame.
    pub anchor: Xy<f32>,
    /// 1 if its joint counts anticlockwise, or else -1.
    pub sign: f32,
    pub mass: f32,
    /// Of mass.
    pub centre: Xy<f32>,
    /// About its hinge.
    pub inertia: f32,
}

#[derive(Clone, Debug)]
pub struct Joint {
    pub name: String,
    /// Its position as the model stands, `qpos0`.
    pub rest: f32,
    pub armature: f32,
    pub damping: f32,
    pub stiffness: f32,
    pub spring_rest: f32,
    pub limit: Option<Limit>,
    /// Of the limit that holds it if it is locked.
    pub lock: Softness,
}

#[derive(Clone, Debug)]
pub struct Limit {
    pub range: Bounds,
    pub softness: Softness,
}

/// Its force is `gain` × control − `kp` × length − `kv` × speed, where length is `gear` × position.
#[derive(Clone, Debug)]
pub struct Actuator {
    pub name: String,
    pub joint: usize,
    pub gear: f32,
    pub gain: f32,
    pub kp: f32,
    pub kv: f32,
    /// The range of its action.
    pub control: Bounds,
    /// What a control is clamped to: that range, or nothing if `ctrllimited` is false.
    pub clamp: Bounds,
    pub force: Bounds,
}

/// A body in a fluid, as the box with its inertia.
#[derive(Clone, Debug)]
pub struct Drag {
    pub frame: usize,
    pub centre: Xy<f32>,
    pub viscous: f32,
    /// The normals of the box's faces as far as they lie in the plane, each with its quadratic drag.
    pub faces: Vec<(Xy<f32>, f32)>,
    pub viscous_spin: f32,
    pub quadratic_spin: f32,
}

/// A sphere is one without length.
#[derive(Clone, Debug)]
pub struct Capsule {
    pub frame: usize,
    pub centre: Xy<f32>,
    /// From the centre to one end.
    pub half: Xy<f32>,
    /// Of those two, towards the viewer.
    pub depths: [f32; 2],
    pub radius: f32,
}

#[derive(Clone, Debug)]
pub struct Sphere {
    pub frame: usize,
    pub centre: Xy<f32>,
    pub radius: f32,
    pub contact: Contact,
}

#[derive(Clone, Debug)]
pub struct Pair {
    pub capsules: [usize; 2],
    /// The squared distance between their centres beyond which they cannot touch.
    pub reach: f32,
    pub contact: Contact,
}

#[derive(Clone, Debug)]
pub struct Contact {
    /// 1 has no friction, 3 has sliding friction, 4 adds torsional, and 6 rolling.
    pub condim: u8,
    /// Sliding, torsional and rolling.
    pub friction: [f32; 3],
    pub softness: Softness,
}

/// How a constraint gives way, from MuJoCo's `solref` and `solimp`.
#[derive(Clone, Debug)]
pub struct Softness {
    pub margin: f32,
    pub stiffness: f32,
    pub damping: f32,
    /// The impedance at first touch, and what it gains by the full width.
    pub least: f32,
    pub gain: f32,
    pub per_width: f32,
    pub midpoint: f32,
    pub power: f32,
    /// The factors of the curve's two halves.
    pub halves: [f32; 2],
    /// The mass that it acts on, as MuJoCo estimates it at rest.
    pub mass: f32,
}

/// A copy of what the passes along the tree ask of a link, so that their inner loops need not read it.
#[derive(Clone, Copy)]
pub struct Hinge {
    pub frame: usize,
    pub parent: usize,
    pub joint: usize,
    pub anchor: Xy<f32>,
    pub sign: f32,
}

impl Model {
    /// Parents first.
    #[inline(always)]
    pub fn hinges(&self) -> impl DoubleEndedIterator<Item = Hinge> {
        let first = self.hinge_of(1);
        self.links[1..].iter().enumerate().map(
            move |(index, &Link { parent, anchor, sign, .. })| Hinge {
                frame: index + 1,
                parent,
                joint: first + index,
                anchor,
                sign,
            },
        )
    }

    /// The joint that turns a frame other than the carriage.
    #[inline(always)]
    pub fn hinge_of(&self, frame: usize) -> usize {
        self.slides.len() + frame - 1
    }

    /// The first frame with any mass.
    #[inline(always)]
    pub fn torso(&self) -> usize {
        self.links.iter().position(|link| link.mass > 0.0).unwrap_or(0)
    }

    /// A frame and those that carry it, without the carriage.
    pub fn chain(&self, frame: usize) -> impl Iterator<Item = usize> + Clone {
        let parent = |&frame: &usize| Some(self.links[frame].parent);
        std::iter::successors(Some(frame), parent).take_while(|&frame| frame > 0)
    }

    /// Holds a motor's joint where the model stands, and turns the motor off.
    pub fn lock(&mut self, motor: usize) {
        self.actuators[motor].gear = 0.0;
        let joint = &mut self.joints[self.actuators[motor].joint];
        let range = Bounds { low: joint.rest, high: joint.rest };
        joint.limit = Some(Limit { range, softness: joint.lock.clone() });
    }

    /// Leaves a motor this share of its force.
    pub fn weaken(&mut self, motor: usize, share: f32) {
        let Actuator { gain, kp, kv, force, .. } = &mut self.actuators[motor];
        [gain, kp, kv, &mut force.low, &mut force.high].into_iter().for_each(|it| *it *= share);
    }

    /// Roughly the multiplications in one time step.
    pub fn cost(&self) -> u64 {
        let solves = if self.integrator == Integrator::RungeKutta { 4 } else { 2 };
        let size = self.joints.len() + self.drags.len() / 2 + self.spheres.len() / 4;
        (solves * (60 * size + 10 * self.pairs.len())) as u64
    }
}
