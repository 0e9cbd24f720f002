//! Time steps, as the model's integrator takes them.

use super::group::{DAMPED, FOUND, Groups, State};
use super::model::{Integrator, Model};
use super::solver::{accelerate, find_damping};
use evotab_math::lanes::Lanes;

/// For each stage but the last: its weight, and the share of the step at which the next one looks.
const STAGES: [(f32, f32); 3] = [(1.0, 0.5), (2.0, 0.5), (2.0, 1.0)];

/// Leaves in `positions` those that the solver last saw.
#[inline(always)]
pub(super) fn step<L: Lanes>(model: &Model, groups: &mut Groups<L>) {
    for joint in 0..model.joints.len() {
        for group in &mut *groups {
            let State { position, speed } = group.states[joint];
            (group.positions[joint], group.speeds[joint]) = (position, speed);
            group.sums[joint] = [L::splat(0.0); 2];
        }
    }
    let is_staged = model.integrator == Integrator::RungeKutta;
    for stage in 0..=if is_staged { STAGES.len() } else { 0 } {
        L::out_of_line(
            #[inline(always)]
            || accelerate(model, groups),
        );
        match STAGES.get(stage) {
            _ if !is_staged => euler(model, groups),
            Some(&(weight, share)) => look_ahead(model, groups, weight, share * model.timestep),
            None => sum_up(model, groups),
        }
    }
}

#[inline(always)]
fn euler<L: Lanes>(model: &Model, groups: &mut Groups<L>) {
    find_damping(model, groups);
    for group in groups {
        let [found, damped] = [FOUND, DAMPED].map(|it| &group.accelerations[it].joints);
        let states = &mut group.states[..model.joints.len()];
        for ((state, &acceleration), &damping) in states.iter_mut().zip(found).zip(damped) {
            state.speed = state.speed + (acceleration - damping) * model.timestep;
            state.position = state.position + state.speed * model.timestep;
        }
        group.advance = group.advance + group.states[0].speed * model.timestep;
    }
}

#[inline(always)]
fn look_ahead<L: Lanes>(model: &Model, groups: &mut Groups<L>, weight: f32, ahead: f32) {
    for group in groups {
        for joint in 0..model.joints.len() {
            let (start, [speeds, accelerations]) = (group.states[joint], group.sums[joint]);
            let speed = group.speeds[joint];
            let acceleration = group.accelerations[FOUND].joints[joint];
            group.sums[joint] = [speeds + speed * weight, accelerations + acceleration * weight];
            group.positions[joint] = start.position + speed * ahead;
            group.speeds[joint] = start.speed + acceleration * ahead;
        }
    }
}

#[inline(always)]
fn sum_up<L: Lanes>(model: &Model, groups: &mut Groups<L>) {
    let sixth = model.timestep / 6.0;
    for group in groups {
        for joint in 0..model.joints.len() {
            let (state, [speeds, accelerations]) = (&mut group.states[joint], group.sums[joint]);
            let acceleration = group.accelerations[FOUND].joints[joint];
            state.position = state.position + (speeds + group.speeds[joint]) * sixth;
            state.speed = state.speed + (accelerations + acceleration) * sixth;
        }
        group.advance = group.advance + (group.sums[0][0] + group.speeds[0]) * sixth;
    }
}
