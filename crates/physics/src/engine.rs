//! What a task may ask of the physics, whichever engine simulates its model.

use crate::model::Model;
use crate::multipliers::Multipliers;
use crate::planar::{self, Simulation};
use crate::refusal::Result;
use crate::spatial::Vec3;
use evotab_math::lanes::Lanes;
use evotab_math::{Mask, Wide};
use std::sync::Arc;

/// What [`Simulation::step`] found beside the new `qpos` and `qvel`.
pub struct StepOutputs {
    /// How far `qpos[0]` moved. Far from the start, the difference of two positions has fewer digits.
    pub displacement: Wide,
    /// The force of the first joint's limit.
    pub limit_force: Wide,
    /// The `qpos` of the last forward pass. MuJoCo's `xpos` belongs to it, and not to the new `qpos`.
    pub forward_qpos: Vec<Wide>,
    /// For each foot, 1 where it was on the floor in that pass, and 0 elsewhere.
    pub on_floor: Vec<Wide>,
    /// The lanes in which the robot has blown up.
    pub diverged: Mask,
}

/// A model that is ready to be simulated.
pub struct Engine {
    pub model: Model,
    planar: Arc<planar::Model>,
}

impl Engine {
    pub fn new(model: Model) -> Result<Self> {
        Ok(Self { planar: Arc::new(planar::Model::new(&model)?), model })
    }

    /// The model in its plane, for a picture. A task's rules have no use for it.
    pub fn planar(&self) -> &planar::Model {
        &self.planar
    }

    /// `feet` are the bodies whose contact with the floor is reported.
    pub fn simulation(&self, feet: &[usize], multipliers: Multipliers<f32>) -> Simulation {
        let feet = feet.iter().map(|&body| planar::link_of(&self.model, body)).collect();
        Simulation::new(self.planar.clone(), feet, multipliers)
    }

    /// A robot that moves level with its floor never touches it.
    pub fn can_touch_floor(&self) -> bool {
        self.planar.has_floor
    }

    /// Roughly the multiplications in one time step.
    pub fn step_cost(&self) -> u64 {
        self.planar.step_cost()
    }

    /// Adds a change to each number of `qpos`, and leaves a valid position. Start noise, pushes and
    /// playback all come here, so that no caller has to know which numbers are a quaternion's.
    #[inline]
    pub fn displace<L: Lanes>(&self, qpos: &mut [L], change: impl IntoIterator<Item = L>) {
        qpos.iter_mut().zip(change).for_each(|(qpos, change)| *qpos = *qpos + change);
    }

    /// The `qpos` at this fraction of the way from one to another.
    pub fn interpolate(&self, from: &[f32], to: &[f32], fraction: f32) -> Vec<f32> {
        let mut qpos = from[..self.model.nq()].to_vec();
        self.displace(&mut qpos, from.iter().zip(to).map(|(from, to)| fraction * (to - from)));
        qpos
    }

    /// Where a point of a body is in the world. At `qpos0`, it is `offset` from the body's last hinge.
    #[inline]
    pub fn site_xpos(&self, qpos: &[Wide], body: usize, offset: Vec3) -> Vec3<Wide> {
        self.planar.site_xpos(qpos, planar::link_of(&self.model, body), offset)
    }
}
