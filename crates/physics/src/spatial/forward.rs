//! A time step: the forward pass finds `qacc`, and the classic RK4 advances the state by the time h.

use super::data::Data;
use super::kinematics::normalize_quaternion;
use super::model::Model;
use super::{floor, kinematics, limits, pairs, solver};
use crate::algebra::Spatial;
use crate::geometry::{Vec3, add_scaled, cross, dot, scaled};
use crate::mjcf::MOST_JOINTS;
use evotab_math::lanes::Lanes;
use std::ops::Range;

/// MuJoCo's `mj_step`, from `Data::start` to the same. The rest of `data` is left as the last
/// stage's forward pass made it, which is also what Gymnasium observes.
#[inline(always)]
pub(super) fn step<L: Lanes>(model: &Model, data: &mut Data<L>) {
    let (links, h) = (model.links.len(), model.timestep);
    let [mut qvel_sum, mut qacc_sum] = [Spatial::zero(); 2];
    let mut turned = [L::splat(0.0); 3];
    let Data { start, state, rk4_sums, .. } = data;
    (state.root, state.qvel.root) = (start.root, start.qvel.root);
    for link in each_hinge(links) {
        (state.angles[link], state.qvel.hinges[link]) =
            (start.angles[link], start.qvel.hinges[link]);
        rk4_sums[link] = [L::splat(0.0); 2];
    }
    // The four slopes have these weights, and each of the first three leads to the next stage.
    for (weight, share_of_step) in [(1.0, 0.5), (2.0, 0.5), (2.0, 1.0), (1.0, 0.0)] {
        forward(model, data);
        let (Data { start, state, rk4_sums, qacc, .. }, ahead) = (&mut *data, share_of_step * h);
        let slope = slope_of_root(&state.qvel.root, turned);
        qvel_sum = qvel_sum.plus(&slope.times(L::splat(weight)));
        qacc_sum = qacc_sum.plus(&qacc.root.times(L::splat(weight)));
        for link in each_hinge(links) {
            let ([qvel_sum, qacc_sum], qvel) = (rk4_sums[link], state.qvel.hinges[link]);
            rk4_sums[link] = [qvel_sum + qvel * weight, qacc_sum + qacc.hinges[link] * weight];
            state.angles[link] = start.angles[link] + qvel * ahead;
            state.qvel.hinges[link] = start.qvel.hinges[link] + qacc.hinges[link] * ahead;
        }
        // The sensors need the position at which the last stage saw the root.
        if share_of_step > 0.0 {
            state.root = moved_root(start.root, &slope, ahead);
            turned = scaled(slope.angular(), L::splat(ahead));
            state.qvel.root = start.qvel.root.plus(&qacc.root.times(L::splat(ahead)));
        }
    }
    let (Data { start, rk4_sums, .. }, sixth) = (data, h / 6.0);
    start.root = moved_root(start.root, &qvel_sum, sixth);
    start.qvel.root = start.qvel.root.plus(&qacc_sum.times(L::splat(sixth)));
    for link in each_hinge(links) {
        start.angles[link] = start.angles[link] + rk4_sums[link][0] * sixth;
        start.qvel.hinges[link] = start.qvel.hinges[link] + rk4_sums[link][1] * sixth;
    }
}

/// The bound lets the compiler drop the checks of indices.
#[inline(always)]
fn each_hinge(links: usize) -> Range<usize> {
    1..links.min(MOST_JOINTS)
}

/// MuJoCo's `mj_forward`, from `qpos`, `qvel` and `ctrl` to `qacc`.
#[inline(always)]
fn forward<L: Lanes>(model: &Model, data: &mut Data<L>) {
    out_of_line!(kinematics::position_and_velocity(model, data));
    out_of_line!(kinematics::rigid_costs(model, data));
    out_of_line!({
        actuation(model, data);
        limits::make_rows(model, data);
        floor::collide(model, data);
    });
    pairs::collide(model, data);
    solver::solve(model, data);
}

#[inline(always)]
fn actuation<L: Lanes>(model: &Model, data: &mut Data<L>) {
    let Data { qfrc_actuator, ctrl_force, state, multipliers, .. } = data;
    for qfrc in &mut qfrc_actuator[..model.links.len()] {
        *qfrc = L::splat(0.0);
    }
    for (actuator, &(mut force)) in model.actuators.iter().zip(&*ctrl_force) {
        let hinge = actuator.joint;
        if actuator.is_servo() {
            let own = [force, state.angles[hinge], state.qvel.hinges[hinge]];
            force = actuator.servo_force(own, multipliers);
        }
        qfrc_actuator[hinge] = qfrc_actuator[hinge] + force;
    }
}

/// How fast the root's displacement and its rotation vector change.
#[inline(always)]
fn slope_of_root<L: Lanes>(qvel: &Spatial<L>, turned: Vec3<L>) -> Spatial<L> {
    Spatial::new(crate::quaternion::rate_of_turn(qvel.angular(), turned), qvel.linear())
}

/// MuJoCo's `mj_integratePos`, for a free joint.
#[inline(always)]
fn moved_root<L: Lanes>([x, y, z, w, i, j, k]: [L; 7], qvel: &Spatial<L>, time: f32) -> [L; 7] {
    let [x, y, z] = add_scaled([x, y, z], L::splat(time), qvel.linear());
    // These series give cos θ and sin θ / θ to all digits, up to a turn of 1 radian in a step.
    let half_turn = scaled(qvel.angular(), L::splat(0.5 * time));
    let square = dot(half_turn, half_turn);
    let cos = ((square * (-1.0 / 720.0) + 1.0 / 24.0) * square - 0.5) * square + 1.0;
    let sinc = ((square * (-1.0 / 5040.0) + 1.0 / 120.0) * square - 1.0 / 6.0) * square + 1.0;
    let (own, turn) = ([i, j, k], scaled(half_turn, sinc));
    let [i, j, k] = add_scaled(add_scaled(cross(own, turn), w, turn), cos, own);
    let mut qpos = [x, y, z, w * cos - dot(own, turn), i, j, k];
    normalize_quaternion(&mut qpos);
    qpos
}
