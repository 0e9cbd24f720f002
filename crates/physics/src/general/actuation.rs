//! The actuators' forces, and what they add at each joint.

use super::data::Data;
use super::plan::{Actuator, Plan, Transmission};
use crate::algebra::Spatial;
use crate::fields::Field;
use crate::geometry::{add, cross, dot, sub};
use crate::mj_model::{Dynamics, Object};
use crate::quaternion::{rotation_vector, unit};
use evotab_math::bounds::Bounds;
use evotab_math::elementary::exp;
use evotab_math::lanes::{Bits, Lanes};

#[inline(always)]
fn clamped<L: Lanes>(value: L, range: Option<Bounds>) -> L {
    match range {
        Some(Bounds { low, high }) => value.at_least(L::splat(low)).at_most(L::splat(high)),
        None => value,
    }
}

impl<L: Lanes> Data<L> {
    /// The link that a site actuator pushes, and the wrench of a unit of its force about that link's origin.
    #[inline(always)]
    fn site_wrench(&self, plan: &Plan, actuator: usize, site: usize) -> (usize, Spatial<L>) {
        let ((place, body), [x, y, z, i, j, k]) = (
            self.place_of(plan, Object::Site(site)),
            self.arrays.row(Field::ActuatorGear, actuator),
        );
        let (link, force) = (plan.bodies[body].link, place.frame.rotate([x, y, z]));
        let arm = sub(place.frame.pos, self.links[link].origin);
        (link, Spatial::new(add(place.frame.rotate([i, j, k]), cross(arm, force)), force))
    }

    /// Gives the force, and how it falls as the actuator's velocity grows.
    #[inline(always)]
    fn force_of(
        &mut self,
        index: usize,
        actuator: &Actuator,
        [length, velocity]: [L; 2],
    ) -> [L; 2] {
        let arrays = &mut self.arrays;
        let mut input = clamped(arrays[Field::Ctrl][index], actuator.ctrl_range);
        if let Some((at, dynamics)) = actuator.act {
            let (act, [lag]) = (arrays[Field::Act][at], arrays.row(Field::ActuatorDynprm, index));
            self.act_dot[at] = if dynamics == Dynamics::Integrator {
                input
            } else {
                (input - act) / lag.at_least(L::splat(1e-15))
            };
            input = act;
        }
        let ([mut gain, a, b], mut slope) =
            (arrays.row(Field::ActuatorGainprm, index), L::splat(0.0));
        if actuator.has_affine_gain {
            (gain, slope) = (gain + a * length + b * velocity, b * input);
        }
        let mut force = gain * input;
        if actuator.has_bias {
            let [constant, a, b] = arrays.row(Field::ActuatorBiasprm, index);
            (force, slope) = (force + (constant + a * length + b * velocity), slope + b);
        }
        if actuator.is_force_limited {
            let [low, high] = arrays.row(Field::ActuatorForcerange, index);
            (force, slope) = (
                force.at_least(low).at_most(high),
                slope.masked(force.above(low) & force.below(high)),
            );
        }
        (arrays[Field::ActuatorLength][index], arrays[Field::ActuatorVelocity][index]) =
            (length, velocity);
        arrays[Field::ActuatorForce][index] = force;
        [force, -slope]
    }
}

#[inline(always)]
pub(super) fn actuate<L: Lanes>(plan: &Plan, data: &mut Data<L>) {
    let zero = L::splat(0.0);
    data.arrays[Field::QfrcActuator].fill(zero);
    for (index, actuator) in plan.actuators.iter().enumerate() {
        match actuator.transmission {
            Transmission::Dofs(ref dofs) => {
                let [mut length, mut velocity] = [zero; 2];
                for &(dof, qpos, column, share) in dofs {
                    let moment = data.arrays[Field::ActuatorGear][6 * index + column] * share;
                    velocity = velocity + moment * data.arrays[Field::Qvel][dof];
                    if let Some(at) = qpos {
                        length = length + moment * data.arrays[Field::Qpos][at];
                    }
                }
                // No force depends on it, since a servo on a ball joint is refused.
                if let (Some(at), true) = (actuator.ball, data.uses(Field::ActuatorLength)) {
                    let turn = rotation_vector(unit(data.arrays.at(Field::Qpos, at)));
                    length = dot(turn, data.arrays.row(Field::ActuatorGear, index));
                }
                let [force, damping] = data.force_of(index, actuator, [length, velocity]);
                for &(dof, _, column, share) in dofs {
                    let moment = data.arrays[Field::ActuatorGear][6 * index + column] * share;
                    data.arrays[Field::QfrcActuator][dof] =
                        data.arrays[Field::QfrcActuator][dof] + moment * force;
                    if actuator.is_implicit {
                        data.damping[dof + 1] = data.damping[dof + 1] + moment * moment * damping;
                    }
                }
            }
            Transmission::Site(site) => {
                let (mut link, per_force) = data.site_wrench(plan, index, site);
                let mut wrench = per_force.times(
                    data.force_of(index, actuator, [zero, per_force.dot(&data.links[link].vel)])[0],
                );
                while link > 0 {
                    let (own, state) = (&plan.links[link], &data.links[link]);
                    let qfrc = &mut data.arrays[Field::QfrcActuator][link - 1];
                    *qfrc = *qfrc
                        + dot(
                            state.axis,
                            if own.turns { wrench.angular() } else { wrench.linear() },
                        );
                    (link, wrench) =
                        (own.parent, super::articulated::passed_up(own, state, wrench));
                }
            }
        }
    }
    for joint in plan.joints.iter().filter(|it| it.force_range.is_some()) {
        let free = data.arrays[Field::QfrcActuator][joint.dof];
        let held = clamped(free, joint.force_range);
        let (is_held, own) =
            (held.below(free) | held.above(free), data.arrays[Field::DofDamping][joint.dof]);
        data.arrays[Field::QfrcActuator][joint.dof] = held;
        if is_held.any() {
            data.damping[joint.dof + 1] = L::select(is_held, own, data.damping[joint.dof + 1]);
        }
    }
    for (qfrc, &added) in data.qfrc[1..].iter_mut().zip(&data.arrays[Field::QfrcActuator]) {
        *qfrc = *qfrc + added;
    }
}

/// Moves `act` on by a time step, at the rates in `act_dot`.
#[inline(always)]
pub(super) fn advance<L: Lanes>(plan: &Plan, data: &mut Data<L>) {
    for (index, actuator) in plan.actuators.iter().enumerate() {
        let Some((at, dynamics)) = actuator.act else { continue };
        let mut time = L::splat(plan.opt.timestep as f32);
        if dynamics == Dynamics::FilterExact {
            let lag =
                data.arrays.row::<1>(Field::ActuatorDynprm, index)[0].at_least(L::splat(1e-15));
            time = lag * (L::splat(1.0) - exp(-time / lag));
        }
        let act = &mut data.arrays[Field::Act][at];
        *act = clamped(*act + data.act_dot[at] * time, actuator.act_range);
    }
}
