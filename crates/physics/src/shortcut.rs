//! The planar and the spatial engine are faster than the general one, but each takes only some models
//! and gives only some outputs. A call that asks for no more is handed to them.

use crate::fields::{Field, Per, Slot};
use crate::general::Plan;
use crate::mj_model::MjModel;
use crate::{Engine, Multipliers, Simulation, StepOutputs, mjcf};
use evotab_math::lanes::Lanes;
use evotab_math::{Mask, Wide};
use std::sync::Arc;

pub struct Shortcut {
    engine: Engine,
    nstep: u32,
    inputs: Vec<Slot>,
    outputs: Vec<Slot>,
}

/// The spatial engine takes for granted what evotab's own models have: one tree, on a free joint that
/// starts unturned and has no spring, damper or motor, and a mass for every body.
fn suits_spatial(model: &MjModel) -> bool {
    let is_bare = |field| model[field][..6].iter().all(|it| *it == 0.0);
    model[Field::BodyRootid][1..].iter().all(|it| *it == 1.0)
        && model[Field::JntBodyid][0] == 1.0
        && model.row(Field::BodyQuat, 1) == [1.0, 0.0, 0.0, 0.0]
        && is_bare(Field::DofDamping)
        && is_bare(Field::DofArmature)
        && model[Field::JntStiffness][0] == 0.0
        && model[Field::ActuatorTrnid].iter().step_by(2).all(|it| *it != 0.0)
        && model[Field::BodyMass][1..].iter().all(|it| *it > 0.0)
        && model[Field::BodySimple][1] == 0.0
}

impl Shortcut {
    /// `text` is the model's whole MJCF. The other arguments are those of a general call.
    pub fn new(
        text: &str,
        plan: &Plan,
        nstep: u32,
        inputs: &[Slot],
        outputs: &[Slot],
    ) -> Option<Self> {
        let (model, is_free) =
            (&plan.model, plan.model[Field::Qpos].len() > plan.model[Field::Qvel].len());
        let is_given = |slot: &Slot| match slot.field() {
            Field::Qpos | Field::Qvel => true,
            Field::Xpos | Field::Cinert | Field::Cvel | Field::CfrcExt | Field::QfrcActuator => {
                is_free
            }
            _ => false,
        };
        let is_plain =
            inputs.iter().all(|it| [Field::Qpos, Field::Qvel, Field::Ctrl].contains(&it.field()));
        if nstep == 0 || !is_plain || !outputs.iter().all(is_given) {
            return None;
        }
        let engine = Engine::new(mjcf::plain(text)?).ok()?;
        let is_same = engine.model.nq() == model[Field::Qpos].len()
            && engine.model.actuators.len() == model.count(Per::Actuator);
        (is_same && (!is_free || suits_spatial(model))).then(|| Self {
            engine,
            nstep,
            inputs: inputs.to_vec(),
            outputs: outputs.to_vec(),
        })
    }
}

pub struct ShortcutSimulation {
    shortcut: Arc<Shortcut>,
    simulation: Simulation,
    /// These are `qpos`, `qvel` and `ctrl`.
    arrays: [Vec<Wide>; 3],
}

/// The spatial engine leaves out the world, and measures positions from the root.
#[inline(always)]
fn output(
    slot: Slot,
    [qpos, qvel]: [&[Wide]; 2],
    StepOutputs { bodies, .. }: &StepOutputs,
) -> Wide {
    let (at, columns) = (slot.index(), slot.field().about().columns);
    match (slot.field(), at.checked_sub(columns)) {
        (Field::Qpos, _) => qpos[at],
        (Field::Qvel, _) => qvel[at],
        (Field::QfrcActuator, _) if at >= 6 => bodies.qfrc_actuator[at - 6],
        (Field::Xpos, Some(own)) => bodies.xpos.as_flattened()[own] + qpos[at % 3],
        (Field::Cinert, Some(own)) => bodies.cinert.as_flattened()[own],
        (Field::Cvel, Some(own)) => bodies.cvel.as_flattened()[own],
        (Field::CfrcExt, Some(own)) => bodies.cfrc_ext.as_flattened()[own],
        _ => Wide::splat(0.0),
    }
}

impl ShortcutSimulation {
    pub fn new(shortcut: Arc<Shortcut>) -> Self {
        let (engine, model) = (&shortcut.engine, &shortcut.engine.model);
        let arrays = [model.nq(), model.nv(), model.actuators.len()]
            .map(|count| vec![Wide::splat(0.0); count]);
        Self { simulation: engine.simulation(&[], Multipliers::ONE), shortcut, arrays }
    }

    /// It does what [`crate::general::Simulation::run`] does.
    pub fn run(&mut self, given: &[Wide], live: Mask, results: &mut [Wide]) {
        let [qpos, qvel, ctrl] = &mut self.arrays;
        for (slot, &value) in self.shortcut.inputs.iter().zip(given) {
            let array = match slot.field() {
                Field::Qpos => &mut *qpos,
                Field::Qvel => &mut *qvel,
                _ => &mut *ctrl,
            };
            array[slot.index()] = value;
        }
        // A call must depend only on its arguments, so it has no warm start.
        self.simulation.reset(live);
        let outputs = self.simulation.step([qpos, qvel], ctrl, self.shortcut.nstep, live);
        let blown = Wide::splat(f32::NAN).masked(outputs.diverged);
        for (&slot, result) in self.shortcut.outputs.iter().zip(results) {
            *result = output(slot, [qpos, qvel], outputs) + blown;
        }
    }
}
