//! A robot in each of 16 lanes, whichever engine moves it, and what a step finds.

use crate::geometry::Vec3;
use crate::multipliers::Multipliers;
use crate::{planar, spatial};
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::{Mask, Vector, Wide};

/// A robot with a position or a velocity beyond this has blown up.
pub(crate) const MAX_VALUE: f32 = 1e6;

/// What [`Simulation::step`] found beside the new `qpos` and `qvel`.
pub struct StepOutputs {
    /// How far `qpos[0]` moved. Far from the start, the difference of two positions has fewer digits.
    pub displacement: Wide,
    /// For each foot, 1 where it was on the floor in the last forward pass, and 0 elsewhere.
    pub on_floor: Vec<Wide>,
    /// The lanes in which the robot has blown up.
    pub diverged: Mask,
    /// The force of the first joint's limit, for a planar robot.
    pub limit_force: Wide,
    /// A planar robot's `qpos` in the last forward pass. MuJoCo's `xpos` belongs to it, and not to
    /// the new `qpos`.
    pub forward_qpos: Vec<Wide>,
    /// How far `qpos[1]` moved, for a robot with a free joint.
    pub sideways: Wide,
    /// It is empty for a planar robot.
    pub bodies: BodyOutputs,
}

/// MuJoCo's arrays of these names, as the last forward pass left them. They leave out the world.
#[derive(Default)]
pub struct BodyOutputs {
    /// Each body's `xpos`, and then the whole robot's centre of mass. All are measured from the
    /// position in the new `qpos`, so that they keep their digits far from the start.
    pub xpos: Vec<Vec3<Wide>>,
    pub cinert: Vec<[Wide; 10]>,
    pub cvel: Vec<[Wide; 6]>,
    /// It has a number for each hinge.
    pub qfrc_actuator: Vec<Wide>,
    pub cfrc_ext: Vec<[Wide; 6]>,
}

impl StepOutputs {
    pub(crate) fn new(forward_qpos: usize, feet: usize) -> Self {
        let zero = Wide::splat(0.0);
        Self {
            displacement: zero,
            on_floor: vec![zero; feet],
            diverged: Mask::splat(0),
            limit_force: zero,
            forward_qpos: vec![zero; forward_qpos],
            sideways: zero,
            bodies: BodyOutputs::default(),
        }
    }

    #[inline(always)]
    pub(crate) fn check(&mut self, qpos: &[Wide], qvel: &[Wide]) {
        let is_sane = |all: Mask, it: &Wide| all & it.magnitude().below(Wide::splat(MAX_VALUE));
        self.diverged = !qpos.iter().chain(qvel).fold(Mask::splat(u32::MAX), is_sane);
    }
}

/// Lanes that are a part of a [`Wide`].
pub(crate) trait Part: Lanes<Register = Vector> {
    const REGISTERS: usize = Self::WIDTH / Vector::WIDTH;

    #[inline(always)]
    fn load(all: &Wide, index: usize) -> Self {
        let mut own = Self::splat(0.0);
        let part = &all.registers()[index * Self::REGISTERS..][..Self::REGISTERS];
        own.registers_mut().copy_from_slice(part);
        own
    }

    #[inline(always)]
    fn store(self, all: &mut Wide, index: usize) {
        all.registers_mut()[index * Self::REGISTERS..][..Self::REGISTERS]
            .copy_from_slice(self.registers());
    }
}

impl<L: Lanes<Register = Vector>> Part for L {}

pub struct Simulation(pub(crate) Kind);

pub(crate) enum Kind {
    Planar(planar::Simulation),
    Spatial(spatial::Simulation),
}

impl Simulation {
    #[inline]
    pub fn multipliers(&mut self) -> &mut Multipliers<Wide> {
        match &mut self.0 {
            Kind::Planar(own) => own.multipliers(),
            Kind::Spatial(own) => own.multipliers(),
        }
    }

    /// Visits all that it keeps of a lane from one step to the next.
    #[inline]
    pub fn visit_memory(&mut self, visit: &mut dyn FnMut(&mut Wide)) {
        match &mut self.0 {
            Kind::Planar(own) => own.memory().for_each(visit),
            Kind::Spatial(own) => own.multipliers().0.iter_mut().for_each(visit),
        }
    }

    /// Clears the warm start in these lanes, so that an episode does not depend on the one before.
    #[inline]
    pub fn reset(&mut self, lanes: Mask) {
        if let Kind::Planar(own) = &mut self.0 {
            own.reset(lanes);
        }
    }

    /// The bodies' positions and velocities at this `[qpos, qvel]`, in these lanes, without their
    /// forces. It is none for a planar robot.
    pub fn kinematics(&mut self, state: [&[Wide]; 2], lanes: Mask) -> Option<&BodyOutputs> {
        if let Kind::Spatial(own) = &mut self.0 { Some(own.kinematics(state, lanes)) } else { None }
    }

    /// Advances `[qpos, qvel]` by `nstep` time steps in the live lanes. The others are left with anything.
    #[inline]
    pub fn step(
        &mut self,
        state: [&mut [Wide]; 2],
        ctrl: &[Wide],
        nstep: u32,
        live: Mask,
    ) -> &StepOutputs {
        match &mut self.0 {
            Kind::Planar(own) => own.step(state, ctrl, nstep, live),
            Kind::Spatial(own) => own.step(state, ctrl, nstep, live),
        }
    }
}
