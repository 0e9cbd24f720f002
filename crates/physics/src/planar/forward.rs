//! A time step: the forward pass finds `qacc`, and an integrator advances the state by the time h.

use super::data::{DAMPING, DataBatch, FORWARD, JointState};
use super::model::Model;
use super::{floor, forces, kinematics, limits, pairs, solver};
use crate::model::Integrator;
use evotab_math::lanes::Lanes;

/// MuJoCo's `mj_step`. It leaves in `qpos` the position that the last forward pass saw.
#[inline(always)]
pub(super) fn step<L: Lanes>(model: &Model, batch: &mut DataBatch<L>) {
    for joint in 0..model.joints.len() {
        for data in &mut *batch {
            JointState { qpos: data.qpos[joint], qvel: data.qvel[joint] } = data.state[joint];
            data.rk4_sums[joint] = [L::splat(0.0); 2];
        }
    }
    forward(model, batch);
    match model.integrator {
        Integrator::Rk4 => runge_kutta(model, batch),
        _ => euler(model, batch),
    }
}

/// MuJoCo's `mj_forward`, from `qpos`, `qvel` and `ctrl` to `qacc`.
#[inline(always)]
fn forward<L: Lanes>(model: &Model, batch: &mut DataBatch<L>) {
    out_of_line!({
        out_of_line!(kinematics::position_and_velocity(model, batch));
        forces::passive(model, batch);
        forces::actuation(model, batch);
        out_of_line!(limits::make_rows(model, batch));
        out_of_line!(floor::collide(model, batch));
        pairs::collide(model, batch);
        solver::solve(model, batch);
    });
}

/// Semi-implicit Euler: qvel += h (qacc − δ), and then qpos += h qvel. δ is the implicit damping.
#[inline(always)]
fn euler<L: Lanes>(model: &Model, batch: &mut DataBatch<L>) {
    solver::implicit_damping(model, batch);
    for data in batch {
        let [qacc, damping] = [FORWARD, DAMPING].map(|it| &data.solutions[it].qacc);
        let state = &mut data.state[..model.joints.len()];
        for ((state, &qacc), &damping) in state.iter_mut().zip(qacc).zip(damping) {
            state.qvel = state.qvel + (qacc - damping) * model.timestep;
            state.qpos = state.qpos + state.qvel * model.timestep;
        }
        data.displacement = data.displacement + data.state[0].qvel * model.timestep;
    }
}

/// The classic RK4, whose first stage is done. Its four slopes have the weights 1, 2, 2 and 1.
#[inline(always)]
fn runge_kutta<L: Lanes>(model: &Model, batch: &mut DataBatch<L>) {
    for (weight, share_of_step) in [(1.0, 0.5), (2.0, 0.5), (2.0, 1.0)] {
        let ahead = share_of_step * model.timestep;
        for data in &mut *batch {
            for joint in 0..model.joints.len() {
                let (start, [qvel_sum, qacc_sum]) = (data.state[joint], data.rk4_sums[joint]);
                let (qvel, qacc) = (data.qvel[joint], data.solutions[FORWARD].qacc[joint]);
                data.rk4_sums[joint] = [qvel_sum + qvel * weight, qacc_sum + qacc * weight];
                data.qpos[joint] = start.qpos + qvel * ahead;
                data.qvel[joint] = start.qvel + qacc * ahead;
            }
        }
        forward(model, batch);
    }
    let sixth = model.timestep / 6.0;
    for data in batch {
        for joint in 0..model.joints.len() {
            let (state, [qvel_sum, qacc_sum]) = (&mut data.state[joint], data.rk4_sums[joint]);
            state.qpos = state.qpos + (qvel_sum + data.qvel[joint]) * sixth;
            state.qvel = state.qvel + (qacc_sum + data.solutions[FORWARD].qacc[joint]) * sixth;
        }
        data.displacement = data.displacement + (data.rk4_sums[0][0] + data.qvel[0]) * sixth;
    }
}
