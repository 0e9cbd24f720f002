//! A robot in each of 16 lanes, as a pure function from some of MuJoCo's numbers to others.

use super::data::{Data, Fields};
use super::forward;
use super::outputs::{Wanted, note};
use super::plan::Plan;
use crate::fields::{FIELDS, Field, Role, Slot};
use crate::simulation::{MAX_VALUE, Part};
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::{Mask, Wide};
use std::sync::Arc;

/// One place at which a task calls `mj_step` or `mj_forward`.
pub struct Call {
    /// It is 0 for `mj_forward`.
    nstep: u32,
    /// All other numbers are as in the model, and in its data after `mj_resetData`.
    inputs: Vec<Slot>,
    outputs: Vec<Slot>,
    in_use: Fields,
    wanted: Wanted,
}

impl Call {
    pub fn new(plan: &Plan, nstep: u32, inputs: Vec<Slot>, outputs: Vec<Slot>) -> Self {
        let (mut in_use, model) = (Fields::default(), &plan.model);
        // The plan knows the model's own values of these, so they are in use only if the task sets them.
        let planned = [Field::BodyMass, Field::BodyInertia, Field::BodyQuat, Field::BodyIquat];
        let is_set =
            |field: &Field| !planned.contains(field) && model[*field].iter().any(|it| *it != 0.0);
        let fields = FIELDS
            .iter()
            .map(|it| it.field)
            .filter(is_set)
            .chain(inputs.iter().map(|it| it.field()));
        fields.for_each(|field| note(&mut in_use, field));
        if outputs.iter().any(|it| [Field::ActuatorLength, Field::Sensordata].contains(&it.field()))
        {
            note(&mut in_use, Field::ActuatorLength);
        }
        Self { nstep, wanted: Wanted::of(model, &outputs), inputs, outputs, in_use }
    }
}

widths!(Data);

pub struct Simulation {
    plan: Arc<Plan>,
    batch: Batch,
}

/// Gives some numbers the values that they have in the model.
#[inline(always)]
fn restore<L: Lanes>(plan: &Plan, data: &mut Data<L>, inputs: &[Slot]) {
    for &slot in inputs.iter().filter(|it| !matches!(it.field().about().role, Role::State(_))) {
        *data.arrays.slot(slot) = L::splat(plan.model[slot.field()][slot.index()] as f32);
    }
    for field in [Field::Qpos, Field::Qvel, Field::Act] {
        for (own, &usual) in data.arrays[field].iter_mut().zip(&plan.model[field]) {
            *own = L::splat(usual as f32);
        }
    }
}

#[inline(always)]
fn run_parts<L: Part>(
    plan: &Plan,
    parts: &mut [Option<Box<Data<L>>>],
    call: &Call,
    (given, lanes): (&[Wide], Mask),
    results: &mut [Wide],
) {
    out_of_line!(for (index, part) in parts.iter_mut().enumerate() {
        let live = L::load(&Wide::from_bits(lanes), index).to_bits();
        if !live.any() {
            continue;
        }
        let data = part.get_or_insert_with(|| L::out_of_line(|| Box::new(Data::new(plan))));
        (data.live, data.in_use) = (live, call.in_use);
        for (&slot, all) in call.inputs.iter().zip(given) {
            *data.arrays.slot(slot) = L::load(all, index);
        }
        forward::run(plan, data, call.nstep, &call.wanted);
        let mut is_sane = L::Bits::splat(u32::MAX);
        for value in data.arrays[Field::Qpos].iter().chain(&data.arrays[Field::Qvel]) {
            is_sane = is_sane & value.magnitude().below(L::splat(MAX_VALUE));
        }
        // Adding zero turns −0 into +0. The sign of a zero is all that a lane's neighbours can change.
        for (&slot, all) in call.outputs.iter().zip(&mut *results) {
            L::select(is_sane, *data.arrays.slot(slot) + 0.0, L::splat(f32::NAN)).store(all, index);
        }
        restore(plan, data, &call.inputs);
    });
}

impl Simulation {
    pub fn new(plan: Arc<Plan>) -> Self {
        Self { plan, batch: Batch::default() }
    }

    /// Takes a number for each of the call's inputs, and fills in one for each of its outputs, in the
    /// live lanes. In a lane whose robot has blown up, they are all NaN.
    pub fn run(&mut self, call: &Call, given: &[Wide], live: Mask, results: &mut [Wide]) {
        with_parts!(self.batch, live, |parts| run_parts(
            &self.plan,
            parts,
            call,
            (given, live),
            results
        ));
    }
}
