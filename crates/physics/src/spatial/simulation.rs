//! A robot in each of 16 lanes. A step splits the lanes over several `Data`, each as wide as the
//! processor's registers. One takes its whole step before the next, so that it stays in the cache.

use super::data::Data;
use super::kinematics::normalize_quaternion;
use super::model::Model;
use super::sensors::{self, store};
use super::{forward, kinematics, solver};
use crate::algebra::Spatial;
use crate::multipliers::Multipliers;
use crate::simulation::{BodyOutputs, Part, StepOutputs};
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::{Mask, Wide};
use std::sync::Arc;

pub(crate) struct Simulation {
    wide: WideData,
    batch: Batch,
}

/// What all lanes have together.
struct WideData {
    model: Arc<Model>,
    /// The links whose contact with the floor is reported.
    feet: Vec<usize>,
    multipliers: Multipliers<Wide>,
    outputs: StepOutputs,
}

widths!(Data);

impl WideData {
    /// Loads the part with this index, unless none of its lanes is wanted.
    #[inline(always)]
    fn scatter<'a, L: Part>(
        &self,
        (index, part): (usize, &'a mut Option<Box<Data<L>>>),
        [qpos, qvel]: [&[Wide]; 2],
        lanes: Mask,
    ) -> Option<&'a mut Data<L>> {
        let live = L::load(&Wide::from_bits(lanes), index).to_bits();
        if !live.any() {
            return None;
        }
        let data = part.get_or_insert_with(|| L::out_of_line(|| Box::new(Data::new(&self.model))));
        data.live = live;
        load(&self.multipliers.0, &mut data.multipliers.0, index);
        let start = &mut data.start;
        load(qpos, &mut start.root, index);
        (start.root[0], start.root[1]) = (L::splat(0.0), L::splat(0.0));
        normalize_quaternion(&mut start.root);
        load(&qpos[7..], &mut start.angles[1..], index);
        load(qvel, &mut start.qvel.root.0, index);
        start.qvel.root = Spatial::new(start.qvel.root.linear(), start.qvel.root.angular());
        load(&qvel[6..], &mut start.qvel.hinges[1..], index);
        solver::forget(data);
        Some(data)
    }

    #[inline(always)]
    fn gather<L: Part>(&mut self, data: &Data<L>, [qpos, qvel]: [&mut [Wide]; 2], index: usize) {
        let (outputs, new) = (&mut self.outputs, &data.start);
        let [x, y] = [new.root[0], new.root[1]];
        (x + 0.0).store(&mut outputs.displacement, index);
        (y + 0.0).store(&mut outputs.sideways, index);
        store(&[L::load(&qpos[0], index) + x, L::load(&qpos[1], index) + y], qpos, index);
        store(&new.root[2..], &mut qpos[2..], index);
        store(&new.angles[1..], &mut qpos[7..], index);
        store(&Spatial::new(new.qvel.root.linear(), new.qvel.root.angular()).0, qvel, index);
        store(&new.qvel.hinges[1..], &mut qvel[6..], index);
        for (all, &foot) in outputs.on_floor.iter_mut().zip(&self.feet) {
            let mut lanes = L::Bits::splat(0);
            for &(_, sphere) in data.floor.of_link(foot) {
                lanes = lanes | data.floor.all[sphere].activity.in_margin;
            }
            L::splat(1.0).masked(lanes).store(all, index);
        }
        sensors::sense(&self.model, data, &mut outputs.bodies, index);
    }

    #[inline(always)]
    fn kinematics<L: Part>(
        &mut self,
        parts: &mut [Option<Box<Data<L>>>],
        state: [&[Wide]; 2],
        lanes: Mask,
    ) {
        out_of_line!(for (index, part) in parts.iter_mut().enumerate() {
            let Some(data) = self.scatter((index, part), state, lanes) else { continue };
            data.state = data.start;
            kinematics::position_and_velocity(&self.model, data);
            sensors::sense(&self.model, data, &mut self.outputs.bodies, index);
        });
    }

    #[inline(always)]
    fn step<L: Part>(
        &mut self,
        parts: &mut [Option<Box<Data<L>>>],
        [qpos, qvel]: [&mut [Wide]; 2],
        ctrl: &[Wide],
        (nstep, live): (u32, Mask),
    ) {
        out_of_line!(for (index, part) in parts.iter_mut().enumerate() {
            let Some(data) = self.scatter((index, part), [qpos, qvel], live) else { continue };
            let actuators = self.model.actuators.iter().zip(ctrl);
            for (force, (actuator, ctrl)) in data.ctrl_force.iter_mut().zip(actuators) {
                *force = actuator.ctrl_force(L::load(ctrl, index), &data.multipliers);
            }
            for _ in 0..nstep {
                out_of_line!(forward::step(&self.model, data));
            }
            self.gather(data, [qpos, qvel], index);
        });
        self.outputs.check(qpos, qvel);
    }
}

#[inline(always)]
fn load<L: Part>(all: &[Wide], own: &mut [L], index: usize) {
    for (own, all) in own.iter_mut().zip(all) {
        *own = L::load(all, index);
    }
}

impl Simulation {
    pub(crate) fn new(model: Arc<Model>, feet: Vec<usize>, multipliers: Multipliers<f32>) -> Self {
        let (zero, count) = (Wide::splat(0.0), model.bodies.len());
        let bodies = BodyOutputs {
            xpos: vec![[zero; _]; count + 1],
            cinert: vec![[zero; _]; count],
            cvel: vec![[zero; _]; count],
            qfrc_actuator: vec![zero; model.links.len() - 1],
            cfrc_ext: vec![[zero; _]; count],
        };
        let outputs = StepOutputs { bodies, ..StepOutputs::new(0, feet.len()) };
        let multipliers = Multipliers(multipliers.0.map(Wide::splat));
        Self { wide: WideData { model, feet, multipliers, outputs }, batch: Batch::default() }
    }

    #[inline]
    pub(crate) fn multipliers(&mut self) -> &mut Multipliers<Wide> {
        &mut self.wide.multipliers
    }

    pub(crate) fn kinematics(&mut self, state: [&[Wide]; 2], lanes: Mask) -> &BodyOutputs {
        with_parts!(self.batch, lanes, |parts| self.wide.kinematics(parts, state, lanes));
        &self.wide.outputs.bodies
    }

    pub(crate) fn step(
        &mut self,
        state: [&mut [Wide]; 2],
        ctrl: &[Wide],
        nstep: u32,
        live: Mask,
    ) -> &StepOutputs {
        with_parts!(self.batch, live, |parts| self.wide.step(parts, state, ctrl, (nstep, live)));
        &self.wide.outputs
    }
}
