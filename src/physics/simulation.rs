//! A model on a block of lanes.

use super::Group;
use super::integrate::Stepper;
use super::model::Model;
use super::scales::Scales;
use crate::math::lanes::{Bits, Lanes};
use crate::math::{Mask, Wide};
use std::sync::Arc;

const GROUPS: usize = Wide::WIDTH / Group::WIDTH;
/// A robot with a position or a speed beyond this has blown up.
const SANE: f32 = 1e6;

/// What a task may want to know of the last step, as MuJoCo leaves it in its data.
pub(crate) struct Aftermath {
    /// How far the first joint moved, and the force of its limit.
    pub advance: Wide,
    pub limit_force: Wide,
    /// The positions at the integrator's last stage, from which MuJoCo's places of bodies come.
    pub last_stage: Vec<Wide>,
    /// For each frame that is watched, 1 where it was on the floor then.
    pub on_floor: Vec<Wide>,
    pub blown_up: Mask,
}

pub(crate) struct Simulation {
    model: Arc<Model>,
    watched: Vec<usize>,
    /// Each is made when one of its lanes first needs it.
    steppers: [Option<Box<Stepper>>; GROUPS],
    pub scales: Scales<Wide>,
    aftermath: Aftermath,
}

#[inline(always)]
fn taken(all: &Wide, group: usize) -> Group {
    let mut own = Group::splat(0.0);
    let first = group * own.registers().len();
    own.registers_mut()
        .iter_mut()
        .zip(&all.registers()[first..])
        .for_each(|(to, from)| *to = *from);
    own
}

#[inline(always)]
fn put(own: Group, all: &mut Wide, group: usize) {
    let first = group * own.registers().len();
    all.registers_mut()[first..].iter_mut().zip(own.registers()).for_each(|(to, from)| *to = *from);
}

#[inline(always)]
fn take_each(own: &mut [Group], all: &[Wide], group: usize) {
    own.iter_mut().zip(all).for_each(|(own, all)| *own = taken(all, group));
}

#[inline(always)]
fn put_each(own: &[Group], all: &mut [Wide], group: usize) {
    own.iter().zip(all).for_each(|(own, all)| put(*own, all, group));
}

impl Simulation {
    pub(crate) fn new(model: Arc<Model>, watched: Vec<usize>) -> Self {
        let zero = Wide::splat(0.0);
        let aftermath = Aftermath {
            advance: zero,
            limit_force: zero,
            last_stage: vec![zero; model.joints.len()],
            on_floor: vec![zero; watched.len()],
            blown_up: Mask::splat(0),
        };
        Self {
            model,
            watched,
            steppers: Default::default(),
            scales: Scales([Wide::splat(1.0); 6]),
            aftermath,
        }
    }

    /// Makes the solver forget the episodes in these lanes.
    pub(crate) fn reset(&mut self, lanes: Mask) {
        for (group, stepper) in self.steppers.iter_mut().enumerate() {
            let Some(stepper) = stepper else { continue };
            let kept = !taken(&Wide::from_bits(lanes), group).to_bits();
            let found = &mut stepper.solver.found;
            let of_frames = found
                .frames
                .iter_mut()
                .flat_map(|it| [&mut it.linear.x, &mut it.linear.y, &mut it.angular]);
            of_frames.chain(&mut found.joints).for_each(|value| *value = value.masked(kept));
        }
    }

    /// Takes so many time steps in the live lanes. The others are left with anything.
    pub(crate) fn step(
        &mut self,
        [positions, speeds]: [&mut [Wide]; 2],
        controls: &[Wide],
        steps: u32,
        live: Mask,
    ) -> &Aftermath {
        let Self { model, watched, steppers, scales, aftermath } = self;
        for (group, stepper) in steppers.iter_mut().enumerate() {
            let lanes = taken(&Wide::from_bits(live), group).to_bits();
            if !lanes.any() {
                continue;
            }
            let stepper = stepper.get_or_insert_with(|| Box::new(Stepper::new(model)));
            stepper.solver.lanes = lanes;
            take_each(&mut stepper.solver.scales.0, &scales.0, group);
            take_each(&mut stepper.solver.controls, controls, group);
            take_each(&mut stepper.positions, positions, group);
            take_each(&mut stepper.speeds, speeds, group);
            let advance = (0..steps).fold(Group::splat(0.0), |sum, _| sum + stepper.step(model));
            // Rounding the sum once keeps the position in step with the advance.
            stepper.positions[0] = taken(&positions[0], group) + advance;
            put_each(&stepper.positions, positions, group);
            put_each(&stepper.speeds, speeds, group);
            put_each(&stepper.stage[0], &mut aftermath.last_stage, group);
            put(advance, &mut aftermath.advance, group);
            let solver = &stepper.solver;
            put(
                solver.limits.force_on(0, solver.found.joints[0]),
                &mut aftermath.limit_force,
                group,
            );
            for (on_floor, &frame) in aftermath.on_floor.iter_mut().zip(&*watched) {
                put(Group::splat(1.0).masked(solver.touches.of(frame)), on_floor, group);
            }
        }
        let is_sane = |all: Mask, value: &Wide| all & value.magnitude().below(Wide::splat(SANE));
        aftermath.blown_up = !positions.iter().chain(&*speeds).fold(Mask::splat(u32::MAX), is_sane);
        aftermath
    }
}
