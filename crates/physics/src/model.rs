//! A robot in three dimensions, after MuJoCo's `mjModel`. It knows neither XML nor an engine.
//!
//! Unlike MuJoCo's, its positions and directions are all in the world's axes, at `qpos0`.

use crate::constraint::SolverParams;
use crate::geometry::{Pose, Vec3, dot};
use crate::refusal::Source;
use evotab_math::bounds::Bounds;

#[derive(Clone, Debug)]
pub struct Model {
    pub opt: Opt,
    /// The world comes first, and parents come before their children.
    pub bodies: Vec<Body>,
    /// They are in the order of their bodies, which is also the order of `qpos` and `qvel`.
    pub joints: Vec<Joint>,
    pub actuators: Vec<Actuator>,
    /// The spheres and capsules that move.
    pub geoms: Vec<Geom>,
    /// The height of the floor, if any geom can touch it.
    pub floor: Option<f64>,
    /// The geoms that can touch the floor.
    pub floor_contacts: Vec<(usize, ContactParams)>,
    /// The geoms that can touch each other.
    pub(crate) pairs: Vec<([usize; 2], ContactParams)>,
    /// The body of a model that only slides, if MuJoCo takes a short cut to its `invweight0`.
    pub(crate) simple_slider: Option<usize>,
}

/// MuJoCo's `mjOption`. The density and the viscosity are those of the surrounding fluid.
#[derive(Clone, Copy, Debug)]
pub struct Opt {
    pub timestep: f64,
    pub(crate) integrator: Integrator,
    pub(crate) gravity: Vec3,
    pub(crate) density: f64,
    pub(crate) viscosity: f64,
    pub(crate) impratio: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Integrator {
    /// It takes the joints' damping implicitly.
    Euler,
    /// It takes the servos' damping implicitly too.
    ImplicitFast,
    /// It takes the Coriolis forces implicitly too. Only the general engine has it.
    Implicit,
    Rk4,
}

#[derive(Clone, Debug, Default)]
pub struct Body {
    pub name: Option<String>,
    pub parent: usize,
    /// The nearest body with a joint, from itself upwards. It is 0 for what is fixed to the world.
    pub weld: usize,
    /// Where its own frame is, which MuJoCo calls `xpos`.
    pub(crate) pos: Vec3,
    pub(crate) inertia: Inertia,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Inertia {
    pub mass: f64,
    /// The centre of mass and the principal axes.
    pub pose: Pose,
    /// The moments of inertia about those axes.
    pub moments: Vec3,
    /// Whether the axes were worked out. MuJoCo then orders them by their moments, largest first.
    pub is_derived: bool,
}

#[derive(Clone, Debug)]
pub struct Joint {
    pub name: String,
    pub(crate) source: Source,
    pub body: usize,
    pub kind: JointKind,
    pub axis: Vec3,
    pub(crate) anchor: Vec3,
    pub qpos0: f32,
    pub(crate) armature: f64,
    pub(crate) damping: f32,
    pub(crate) stiffness: f32,
    pub(crate) springref: f32,
    pub limit: Option<(Bounds, SolverParams)>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum JointKind {
    Slide,
    Hinge,
    /// It has a position and a quaternion in `qpos`. In `qvel` it has a velocity in the world's axes,
    /// and then an angular velocity in its body's.
    Free,
}

/// A motor, or a position servo if it has a `kp` or a `kv`.
#[derive(Clone, Debug)]
pub struct Actuator {
    pub name: String,
    pub joint: usize,
    pub(crate) gear: f32,
    pub(crate) gain: f32,
    pub(crate) kp: f32,
    pub(crate) kv: f32,
    pub ctrlrange: Bounds,
    /// It is `ctrlrange`, or unbounded if `ctrllimited` is false.
    pub(crate) ctrl_clamp: Bounds,
    pub(crate) forcerange: Bounds,
}

/// A capsule along the z of its pose. A sphere is one without length.
#[derive(Clone, Debug)]
pub struct Geom {
    pub(crate) source: Source,
    pub body: usize,
    pub(crate) pose: Pose,
    pub(crate) radius: f64,
    pub(crate) half_length: f64,
}

#[derive(Clone, Copy, Debug)]
pub struct ContactParams {
    /// 1 has no friction, 3 has sliding friction, 4 adds torsional, and 6 adds rolling.
    pub(crate) condim: u8,
    /// The sliding, torsional and rolling coefficients.
    pub(crate) friction: [f64; 3],
    pub(crate) solver: SolverParams,
}

impl Opt {
    pub(crate) fn has_fluid(&self) -> bool {
        self.density > 0.0 || self.viscosity > 0.0
    }
}

impl Inertia {
    /// The moment of inertia about an axis through the centre of mass.
    pub(crate) fn about(&self, axis: Vec3) -> f64 {
        let along = self.pose.rotation.map(|own| dot(own, axis));
        dot(self.moments, along.map(|cosine| cosine * cosine))
    }

    /// aᵀ I b, where I is its rotational inertia about the centre of mass.
    pub(crate) fn product(&self, a: Vec3, b: Vec3) -> f64 {
        dot(self.moments, self.pose.rotation.map(|own| dot(own, a) * dot(own, b)))
    }
}

impl Geom {
    /// The heights of its lowest and its highest point.
    pub fn z_range(&self) -> [f64; 2] {
        let reach = self.pose.rotation[2][2].abs() * self.half_length + self.radius;
        [self.pose.pos[2] - reach, self.pose.pos[2] + reach]
    }
}

impl Model {
    /// Whether its first joint is a free one. No other joint may be.
    #[inline]
    pub fn is_free(&self) -> bool {
        self.joints[0].kind == JointKind::Free
    }

    /// The length of `qpos`.
    #[inline]
    pub fn nq(&self) -> usize {
        self.joints.len() + if self.is_free() { 6 } else { 0 }
    }

    /// The length of `qvel`.
    #[inline]
    pub fn nv(&self) -> usize {
        self.joints.len() + if self.is_free() { 5 } else { 0 }
    }

    pub fn qpos0(&self) -> impl Iterator<Item = f32> {
        self.joints.iter().flat_map(|joint| {
            let [x, y, z] = joint.anchor.map(|part| part as f32);
            let is_free = joint.kind == JointKind::Free;
            let first = if is_free { x } else { joint.qpos0 };
            [first, y, z, 1.0, 0.0, 0.0, 0.0].into_iter().take(if is_free { 7 } else { 1 })
        })
    }

    /// The link that a body is part of. Hinge i turns link i + 1. Link 0 is the root, which also
    /// stands for what is fixed to the world.
    pub fn link_of(&self, body: usize) -> usize {
        let hinges = self.joints.iter().filter(|joint| joint.kind == JointKind::Hinge);
        let own = hinges.zip(1..).filter(|(joint, _)| joint.body == self.bodies[body].weld);
        own.last().map_or(0, |(_, link)| link)
    }

    /// Where the first joint that can turn is, or else the centre of mass of the body that slides.
    pub fn root_pos(&self) -> Vec3 {
        let hinge = self.joints.iter().find(|joint| joint.kind != JointKind::Slide);
        hinge.map_or(self.bodies[self.joints[0].body].inertia.pose.pos, |joint| joint.anchor)
    }

    /// The names of the bodies that move as one with this body.
    pub fn welded_names(&self, body: usize) -> impl Iterator<Item = &str> {
        let weld = self.bodies[body].weld;
        self.bodies.iter().filter(move |it| it.weld == weld).filter_map(|it| it.name.as_deref())
    }

    /// The product is taken in `f32`, because its bits are part of released fingerprints.
    pub fn scale_gravity(&mut self, factor: f32) {
        self.opt.gravity = self.opt.gravity.map(|part| f64::from(part as f32 * factor));
    }

    /// Holds an actuator's joint at `qpos0`, and turns the actuator off. Ant's ankles start outside
    /// their ranges, so a robot with a free joint has its joint held at the nearest angle within.
    pub fn lock(&mut self, actuator: usize) {
        self.actuators[actuator].gear = 0.0;
        let is_free = self.is_free();
        let joint = &mut self.joints[self.actuators[actuator].joint];
        let within = joint.limit.filter(|_| is_free);
        let held =
            within.map_or(joint.qpos0, |(range, _)| joint.qpos0.clamp(range.low, range.high));
        let range = Bounds { low: held, high: held };
        joint.limit = Some((range, SolverParams::NEARLY_RIGID));
    }

    /// Leaves an actuator this share of its force.
    pub fn weaken(&mut self, actuator: usize, share: f32) {
        let Actuator { gain, kp, kv, forcerange: Bounds { low, high }, .. } =
            &mut self.actuators[actuator];
        [gain, kp, kv, low, high].into_iter().for_each(|it| *it *= share);
    }
}
