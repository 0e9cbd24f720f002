//! The forces that do not depend on `qacc`, other than gravity.
//!
//! ```text
//! qfrc_passive   = −stiffness (qpos − springref) − damping qvel
//! actuator_force = gain ctrl − gear (kp qpos + kv qvel)     within its forcerange
//! qfrc_actuator  = gear actuator_force
//! ```
//!
//! `Data::qfrc` is the sum of the first and the last. The fluid acts on links, and not on joints.

use super::cost::LinkCost;
use super::data::DataBatch;
use super::kinematics::LinkState;
use super::model::{FluidBox, Model};
use crate::model::Actuator;
use crate::multipliers::{Multipliers, Param};
use evotab_math::bounds::Bounds;
use evotab_math::lanes::Lanes;

#[inline(always)]
pub(super) fn passive<L: Lanes>(model: &Model, batch: &mut DataBatch<L>) {
    for (index, joint) in model.joints.iter().enumerate() {
        let (springref, stiffness, damping) = (joint.springref, -joint.stiffness, joint.damping);
        for data in &mut *batch {
            let spring = (data.qpos[index] - springref) * stiffness;
            data.qfrc[index] =
                spring - data.multipliers[Param::Damping] * damping * data.qvel[index];
        }
    }
}

#[inline(always)]
pub(super) fn actuation<L: Lanes>(model: &Model, batch: &mut DataBatch<L>) {
    for (index, actuator) in model.actuators.iter().enumerate() {
        let (joint, is_servo) = (actuator.joint, actuator.is_servo());
        for data in &mut *batch {
            let mut force = data.ctrl_force[index];
            if is_servo {
                let bias = data.qpos[joint] * actuator.kp + data.qvel[joint] * actuator.kv;
                force = actuator.qfrc(force - bias * actuator.gear, &data.multipliers);
            }
            data.qfrc[joint] = data.qfrc[joint] + force;
        }
    }
}

#[inline(always)]
fn clamp<L: Lanes>(value: L, Bounds { low, high }: Bounds) -> L {
    value.at_least(L::splat(low)).at_most(L::splat(high))
}

impl Actuator {
    #[inline(always)]
    fn is_servo(&self) -> bool {
        self.kp != 0.0 || self.kv != 0.0
    }

    /// What is constant while `ctrl` is held: a motor's whole `qfrc_actuator`, or a servo's gain ctrl.
    #[inline(always)]
    pub(super) fn ctrl_force<L: Lanes>(&self, ctrl: L, multipliers: &Multipliers<L>) -> L {
        let force = clamp(ctrl, self.ctrl_clamp) * self.gain;
        if self.is_servo() { force } else { self.qfrc(force, multipliers) }
    }

    #[inline(always)]
    fn qfrc<L: Lanes>(&self, force: L, multipliers: &Multipliers<L>) -> L {
        clamp(force, self.forcerange) * self.gear * multipliers[Param::Motor]
    }
}

impl FluidBox {
    /// Adds the drag to a link's force and torque. It is linear in the velocity through the
    /// viscosity, and quadratic through the density.
    #[inline(always)]
    pub(super) fn add_to<L: Lanes>(&self, cost: &mut LinkCost<L>, link: &LinkState<L>, times: L) {
        let (arm, angvel) = (link.rotate(self.centre), link.angvel);
        let vel = link.vel.plus_cross(angvel, arm);
        let mut drag = vel.times(L::splat(self.viscous));
        for &(normal, quadratic) in &self.faces {
            let normal = link.rotate(normal);
            let across = normal.dot(vel);
            drag = drag + normal.times(across * across.magnitude() * quadratic);
        }
        let torque = angvel * (angvel.magnitude() * self.angular_quadratic + self.angular_viscous);
        cost.force = cost.force - drag.times(times);
        cost.torque = cost.torque - (arm.cross(drag) + torque) * times;
    }
}
