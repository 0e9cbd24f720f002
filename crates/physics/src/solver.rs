//! The joints' accelerations in one state, by Newton's method on the set of live rows.
//!
//! A lane whose rows have settled gets the same bits from every further round, and a row that a
//! lane is not near adds zero. So no lane depends on its neighbours.

use super::blocks::{Block, JointCost};
use super::frames::{along_slides, carriage, carry, turn};
use super::group::{DAMPED, FOUND, Group, Groups, those};
use super::model::{Integrator, Model};
use super::rows::Pivoting;
use super::scales::Scale;
use super::xy::Xy;
use super::{dense, sweep};
use evotab_math::lanes::{Bits, Lanes};

/// Nearly all lanes settle within the first so many rounds. Later ones change one row at a time.
const BOLD_ROUNDS: u32 = 6;
const MOST_ROUNDS: u32 = 24;

#[inline(always)]
fn find_frames<L: Lanes>(model: &Model, groups: &mut Groups<L>) {
    for group in &mut *groups {
        group.frames[0].at.y = carriage(model, &group.positions).y;
        group.frames[0].speed = along_slides(model, &group.speeds);
        group.frames[0].pull = Xy::splat(model.gravity);
    }
    for hinge in model.hinges() {
        let rest = model.joints[hinge.joint].rest;
        for group in &mut *groups {
            turn(&mut group.frames, hinge, group.positions[hinge.joint] - rest);
        }
    }
    for hinge in model.hinges() {
        for group in &mut *groups {
            carry(&mut group.frames, hinge, group.speeds[hinge.joint]);
        }
    }
}

#[inline(always)]
fn find_forces<L: Lanes>(model: &Model, groups: &mut Groups<L>) {
    for (index, joint) in model.joints.iter().enumerate() {
        let (rest, stiffness, damping) = (joint.spring_rest, -joint.stiffness, joint.damping);
        for group in &mut *groups {
            let spring = (group.positions[index] - rest) * stiffness;
            group.forces[index] =
                spring - group.scales[Scale::Damping] * damping * group.speeds[index];
        }
    }
    for (index, actuator) in model.actuators.iter().enumerate() {
        let (joint, is_servo) = (actuator.joint, actuator.is_servo());
        for group in &mut *groups {
            let mut force = group.asked[index];
            if is_servo {
                let held = group.positions[joint] * actuator.kp + group.speeds[joint] * actuator.kv;
                force = actuator.exerted(force - held * actuator.gear, &group.scales);
            }
            group.forces[joint] = group.forces[joint] + force;
        }
    }
}

#[inline(always)]
fn find_limits<L: Lanes>(model: &Model, groups: &mut Groups<L>) {
    groups.iter_mut().for_each(|group| group.limits.clear());
    for (index, joint) in model.joints.iter().enumerate() {
        let Some(limit) = &joint.limit else { continue };
        for group in &mut *groups {
            let state = [group.positions[index], group.speeds[index]];
            group.limits.consider(index, limit, state, group.lanes);
        }
    }
}

#[inline(always)]
fn find_touches<L: Lanes>(model: &Model, groups: &mut Groups<L>) {
    groups.iter_mut().for_each(|group| group.touches.clear());
    for sphere in &model.spheres {
        let frame = sphere.frame;
        for group in &mut *groups {
            let grip = group.scales[Scale::Friction];
            group.touches.consider(sphere, &group.frames[frame], grip, group.lanes);
        }
    }
}

/// The links' inertia alone.
#[inline(always)]
fn find_blocks<L: Lanes>(model: &Model, groups: &mut Groups<L>) {
    L::out_of_line(
        #[inline(always)]
        || {
            let torso = model.torso();
            for (index, link) in model.links.iter().enumerate() {
                let scale = if index == torso { Scale::TorsoMass } else { Scale::LimbMass };
                for group in &mut *groups {
                    group.blocks[index] =
                        Block::of(link, &group.frames[index], group.scales[scale]);
                }
            }
        },
    );
}

#[inline(always)]
fn find_costs<L: Lanes>(model: &Model, groups: &mut Groups<L>) {
    find_blocks(model, groups);
    for drag in &model.drags {
        for group in &mut *groups {
            let Group { blocks, frames, scales, .. } = &mut **group;
            blocks[drag.frame].add_drag(drag, &frames[drag.frame], scales[Scale::Drag]);
        }
    }
    for (index, joint) in model.joints.iter().enumerate() {
        let inertia = L::splat(joint.armature + 0.0);
        for group in &mut *groups {
            group.costs[index] = JointCost { inertia, force: group.forces[index] };
        }
    }
    for group in groups {
        group.limits.add_to(&mut group.costs);
        group.touches.add_to(&mut group.blocks);
    }
}

/// Says whether any row has changed.
#[inline(always)]
fn choose_rows<L: Lanes>(group: &mut Group<L>, round: u32) -> bool {
    let (found, mut pivoting) = (&group.accelerations[FOUND], Pivoting::new(round >= BOLD_ROUNDS));
    group.limits.choose(&found.joints, &mut pivoting);
    group.touches.choose(&found.frames, &mut pivoting);
    group.pairs.choose(&found.joints, &mut pivoting);
    pivoting.moved.any()
}

/// For a group in which links push each other: those lanes take a whole matrix's answer.
#[inline(always)]
fn solve_joined<L: Lanes>(model: &Model, own: &mut Groups<L>) {
    let whole = dense::solve(model, &own[0]);
    sweep::solve(model, own, FOUND);
    let joined = own[0].pairs.joined();
    for (joint, whole) in own[0].accelerations[FOUND].joints.iter_mut().zip(whole) {
        *joint = L::select(joined, whole, *joint);
    }
    sweep::to_the_leaves(model, own, FOUND, |_, _, own| own);
}

/// Finds each group's accelerations.
#[inline(always)]
pub(super) fn accelerate<L: Lanes>(model: &Model, mut groups: &mut Groups<L>) {
    L::out_of_line(
        #[inline(always)]
        || find_frames(model, groups),
    );
    find_forces(model, groups);
    L::out_of_line(
        #[inline(always)]
        || find_limits(model, groups),
    );
    L::out_of_line(
        #[inline(always)]
        || find_touches(model, groups),
    );
    if !model.pairs.is_empty() {
        for group in &mut *groups {
            let Group { pairs, frames, speeds, lanes, .. } = &mut **group;
            pairs.find(model, frames, &speeds[..model.joints.len()], *lanes);
        }
    }
    for round in 0..MOST_ROUNDS {
        groups = those(
            groups,
            #[inline(always)]
            |group| choose_rows(group, round) || round == 0,
        );
        if groups.is_empty() {
            return;
        }
        find_costs(model, groups);
        let apart = those(
            groups,
            #[inline(always)]
            |group| !group.pairs.joined().any(),
        )
        .len();
        let (apart, joined) = groups.split_at_mut(apart);
        sweep::solve(model, apart, FOUND);
        for own in joined.chunks_mut(1) {
            L::out_of_line(
                #[inline(always)]
                || solve_joined(model, own),
            );
        }
    }
}

/// After [`accelerate`]: finds what taking the damping implicitly takes off each acceleration.
#[inline(always)]
pub(super) fn find_damping<L: Lanes>(model: &Model, groups: &mut Groups<L>) {
    find_blocks(model, groups);
    for group in &mut *groups {
        let Group { blocks, costs, scales, accelerations, .. } = &mut **group;
        for block in &mut blocks[..model.links.len()] {
            (block.force, block.torque) = (Xy::zero(), L::splat(0.0));
        }
        for (cost, joint) in costs.iter_mut().zip(&model.joints) {
            cost.force = scales[Scale::Damping] * joint.damping;
        }
        if model.integrator == Integrator::ImplicitFast {
            for servo in &model.actuators {
                let damping = scales[Scale::Motor] * (servo.kv * servo.gear * servo.gear);
                costs[servo.joint].force = costs[servo.joint].force + damping;
            }
        }
        let joints = model.joints.iter().zip(&accelerations[FOUND].joints);
        for (cost, (joint, &acceleration)) in costs.iter_mut().zip(joints) {
            let inertia = cost.force * model.timestep;
            *cost = JointCost { inertia: inertia + joint.armature, force: inertia * acceleration };
        }
    }
    sweep::solve(model, groups, DAMPED);
}
