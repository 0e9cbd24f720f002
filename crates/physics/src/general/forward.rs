//! A time step: the forward pass finds `qacc`, and an integrator advances the state by the time h.

use super::data::Data;
use super::outputs::{self, Wanted};
use super::plan::{Links, Plan};
use super::{
    actuation, collision, contacts, dynamics, equalities, implicit, kinematics, limits, sensors,
    solver, tendons,
};
use crate::fields::{Field, Stage};
use crate::mj_model::JointType;
use crate::model::Integrator;
use crate::quaternion::{about, product, rate_of_turn, split, unit};
use evotab_math::lanes::Lanes;

#[inline(always)]
pub(super) fn inertial_forces<L: Lanes>(plan: &Plan, data: &mut Data<L>, only: Links) {
    out_of_line!(kinematics::velocities(plan, data, only));
    out_of_line!(dynamics::rigid_costs(plan, data, only));
}

/// MuJoCo's `mj_forward`, up to this stage.
#[inline(always)]
fn forward<L: Lanes>(plan: &Plan, data: &mut Data<L>, last: Stage) {
    out_of_line!(kinematics::positions(plan, data));
    if last >= Stage::Velocity {
        inertial_forces(plan, data, Links::MAX);
    }
    if last == Stage::Force {
        out_of_line!(dynamics::body_forces(plan, data));
        out_of_line!({
            dynamics::joint_forces(plan, data);
            actuation::actuate(plan, data);
        });
        collision::collide(plan, data);
        data.rows.clear();
        if !plan.equalities.is_empty() {
            out_of_line!(equalities::add_rows(plan, data));
        }
        if !plan.tendons.is_empty() {
            out_of_line!(tendons::add_forces_and_rows(plan, data));
        }
        out_of_line!(limits::add_rows(plan, data));
        out_of_line!(contacts::add_rows(plan, data));
        solver::solve(plan, data);
    }
    data.is_first_pass = false;
}

/// MuJoCo's `mj_integratePos`. It moves `qpos` by these changes, of which each rotation's is a vector.
#[inline(always)]
fn displace<L: Lanes>(plan: &Plan, qpos: &mut [L], changes: &[L]) {
    out_of_line!(for joint in &plan.joints {
        let (straight, qpos, changes) =
            ([3, 0, 1, 1][joint.kind as usize], &mut qpos[joint.qpos..], &changes[joint.dof..]);
        for at in 0..straight {
            qpos[at] = qpos[at] + changes[at];
        }
        if let (true, Some(quat), Some(&turn)) = (
            joint.kind <= JointType::Ball,
            qpos[straight..].first_chunk_mut(),
            changes[straight..].first_chunk(),
        ) {
            let (axis, angle) = split(turn);
            *quat = unit(product(unit(*quat), about(axis, angle)));
        }
    });
}

/// The velocity changes first, and the position then follows the new velocity.
#[inline(always)]
fn euler<L: Lanes>(plan: &Plan, data: &mut Data<L>) {
    let (h, is_corrected) = (plan.opt.timestep as f32, implicit::correct(plan, data));
    for (dof, qvel) in data.arrays[Field::Qvel].iter_mut().enumerate() {
        let qacc = data.motion.qacc[dof + 1];
        *qvel = *qvel + if is_corrected { qacc + data.trial.qacc[dof + 1] } else { qacc } * h;
        data.spare[0][dof] = *qvel * h;
    }
    displace(plan, &mut data.arrays[Field::Qpos], &data.spare[0]);
    actuation::advance(plan, data);
}

/// What follows one of RK4's four forward passes. Each of the first three leads to the next stage.
#[inline(always)]
fn runge_kutta<L: Lanes>(plan: &Plan, data: &mut Data<L>, stage: usize) {
    let (weight, ahead) = [(1.0, 0.5), (2.0, 0.5), (2.0, 1.0), (1.0, 1.0)][stage];
    let (weight, ahead, zero) = (weight / 6.0, ahead * plan.opt.timestep as f32, L::splat(0.0));
    let Data {
        arrays,
        spare: [qpos, qvel, act, moved, qvel_sum, qacc_sum, act_sum],
        motion,
        act_dot,
        ..
    } = data;
    let [nq, nv, na] = [arrays[Field::Qpos].len(), arrays[Field::Qvel].len(), act_dot.len()];
    if stage == 0 {
        qpos[..nq].copy_from_slice(&arrays[Field::Qpos]);
        qvel[..nv].copy_from_slice(&arrays[Field::Qvel]);
        act[..na].copy_from_slice(&arrays[Field::Act]);
        for sum in [&mut *moved, qvel_sum, qacc_sum, act_sum] {
            sum.fill(zero);
        }
    }
    for joint in plan.joints.iter().filter(|it| it.kind <= JointType::Ball) {
        let at = joint.dof + joint.kind.sizes()[1] - 3;
        let rate =
            rate_of_turn(arrays.at(Field::Qvel, at), [moved[at], moved[at + 1], moved[at + 2]]);
        arrays.put(Field::Qvel, at, rate);
    }
    for (dof, own) in arrays[Field::Qvel].iter_mut().enumerate() {
        let mut slopes = [*own, motion.qacc[dof + 1]];
        (qvel_sum[dof], qacc_sum[dof]) =
            (qvel_sum[dof] + slopes[0] * weight, qacc_sum[dof] + slopes[1] * weight);
        if stage == 3 {
            slopes = [qvel_sum[dof], qacc_sum[dof]];
        }
        (moved[dof], *own) = (slopes[0] * ahead, qvel[dof] + slopes[1] * ahead);
    }
    for (at, own) in arrays[Field::Act].iter_mut().enumerate() {
        act_sum[at] = act_sum[at] + act_dot[at] * weight;
        *own = if stage == 3 { act[at] } else { act[at] + act_dot[at] * ahead };
        act_dot[at] = act_sum[at];
    }
    arrays[Field::Qpos].copy_from_slice(&qpos[..nq]);
    displace(plan, &mut arrays[Field::Qpos], moved);
    if stage == 3 {
        arrays[Field::Qacc].copy_from_slice(&qacc_sum[..nv]);
        actuation::advance(plan, data);
    }
}

/// Takes `nstep` time steps, or only a forward pass if that is 0, and works out what is wanted.
///
/// As in MuJoCo, all outputs belong to the state before the last time step. Under RK4 the sensors are
/// those of its first stage, `qacc` is the mean that the step has taken, and the others are those of
/// its last.
#[inline(always)]
pub(super) fn run<L: Lanes>(plan: &Plan, data: &mut Data<L>, nstep: u32, wanted: &Wanted) {
    let stages = if plan.opt.integrator == Integrator::Rk4 && nstep > 0 { 4 } else { 1 };
    data.is_first_pass = true;
    for left in (0..nstep.max(1)).rev() {
        for stage in 0..stages {
            forward(plan, data, if nstep > 0 { Stage::Force } else { wanted.stage });
            if left == 0 && stage == 0 && !wanted.sensors.is_empty() {
                out_of_line!(sensors::sense(plan, data, wanted));
            }
            if left == 0 && stage + 1 == stages {
                out_of_line!(outputs::fill(plan, data, wanted));
            }
            if stages == 4 {
                out_of_line!(runge_kutta(plan, data, stage));
            } else if nstep > 0 {
                out_of_line!(euler(plan, data));
            }
        }
    }
}
