//! A call of the physics, as a pure function of the numbers that differ from the model's own.

use crate::graph::{Id, ZERO};
use crate::heap::{Table, Value};
use crate::trace::{Traced, Tracer};
use evotab_physics::fields::{About, Field, Role, Slot, Stage};
use evotab_physics::mj_model::{MjModel, Sensor};
use evotab_tape::code::PhysicsCall;

const MOST_STEPS: i64 = 10_000;

/// What a task has changed, and the stage from which each input matters.
#[derive(Default)]
struct Changes {
    patches: Vec<(u32, u64)>,
    inputs: Vec<(Stage, u32, Id)>,
}

/// Whether this function of MuJoCo's works out this number.
fn refreshes(function: &str, model: &MjModel, slot: Slot) -> bool {
    use Field::*;
    let source =
        match (slot.field() == Sensordata).then(|| model.sensors[model.sensor_at(slot.index())]) {
            Some(Sensor::Copy(source)) => source.field(),
            _ => slot.field(),
        };
    let needs_no_force = matches!(
        source,
        QfrcBias
            | ActuatorLength
            | ActuatorVelocity
            | Ncon
            | ContactGeom
            | ContactDist
            | ContactPos
            | ContactFrame
    );
    match function {
        "mj_kinematics" => !matches!(slot.field(), SubtreeCom | Cinert | Sensordata),
        "mj_comPos" => matches!(slot.field(), SubtreeCom | Cinert),
        "mj_step1" => needs_no_force || model.stage_of(slot) < Stage::Force,
        _ => true,
    }
}

/// Whether MuJoCo would partly ignore this new value. It keeps each geom's bounding sphere, each
/// body's masks of collision, and whether any body has its weight compensated.
fn is_half_heeded(model: &MjModel, field: Field, at: usize, value: Option<f64>) -> bool {
    let usual = model[field][at];
    let can_touch =
        |geom: usize| model[Field::GeomContype][geom] + model[Field::GeomConaffinity][geom] > 0.0;
    match field {
        Field::BodyGravcomp => model[field].iter().all(|it| *it == 0.0),
        Field::GeomContype | Field::GeomConaffinity => {
            value.is_some_and(|it| it as i64 & !(usual as i64) != 0)
        }
        Field::GeomSize => {
            value.is_some_and(|it| it > usual)
                && can_touch(at / 3)
                && model[Field::GeomRbound][at / 3] > 0.0
        }
        _ => false,
    }
}

impl Tracer<'_> {
    /// Compares the arrays of these two objects with the model's own.
    fn changes(&mut self, objects: [Table; 2], last: Stage) -> Traced<Changes> {
        let (model, mut changes) = (self.robots_model()?, Changes::default());
        for about in self.named_fields() {
            let is_of_data = matches!(about.role, Role::State(_) | Role::Input(_));
            if matches!(about.role, Role::Look | Role::Output(_)) {
                continue;
            }
            let stage = model.stage_of(Slot::new(about.field, 0));
            if stage > last {
                continue;
            }
            let array = self.heap.named(objects[usize::from(is_of_data)], about.name);
            for ((at, value), &usual) in
                self.elements(array)?.values.into_iter().enumerate().zip(&model[about.field])
            {
                match self.unknown(about.field, at) {
                    Some(poison) if poison == value => continue,
                    Some(poison) => self.propagate_poison(&[poison])?,
                    None => {}
                }
                let (id, Slot(slot)) = (self.node_of(value)?, Slot::new(about.field, at));
                match about.role {
                    Role::State(_) => changes.inputs.push((stage, slot, id)),
                    _ if self.graph.as_constant(id) == Some(usual) => {}
                    _ if is_half_heeded(&model, about.field, at, self.graph.specialise(id)) => {
                        return self.refuse(format!("MuJoCo does not follow this change of model.{} in full, since it keeps what it worked out as it loaded the model. Change the model's file.", about.name));
                    }
                    Role::Structure | Role::Fixed => {
                        self.propagate_poison(&[value])?;
                        let (name, is_fixed) =
                            (about.name.replace("opt_", "opt."), about.role == Role::Fixed);
                        match self.graph.specialise(id).filter(|it| is_fixed && it.is_finite()) {
                            Some(own) => changes.patches.push((slot, own.to_bits())),
                            None if is_fixed => return self.refuse(format!("model.{name} can be changed only to a number that is the same in every episode.")),
                            None => return self.refuse(format!("A task cannot change model.{name}. Change the model's file.")),
                        }
                    }
                    _ => changes.inputs.push((stage, slot, id)),
                }
            }
        }
        Ok(changes)
    }

    pub(super) fn simulate(&mut self, given: &[Value]) -> Traced {
        let &[Value::Object(own), Value::Object(data), nstep, function] = given else {
            return self.refuse("This takes a model and its data.");
        };
        let (model, nstep) =
            (self.robots_model()?, self.known_integer(nstep, "The number of steps")?);
        if !(0..=MOST_STEPS).contains(&nstep) {
            return self.refuse(format!("One call may take up to {MOST_STEPS} steps."));
        }
        let function = self.str_of(function)?;
        let last = if matches!(&*function, "mj_kinematics" | "mj_comPos") {
            Stage::Position
        } else {
            Stage::Force
        };
        let Changes { patches, inputs } = self.changes([own, data], last)?;
        let is_result = |it: &&About| {
            matches!(it.role, Role::Output(_)) || nstep > 0 && matches!(it.role, Role::State(_))
        };
        let fields: Vec<Field> =
            self.named_fields().into_iter().filter(is_result).map(|it| it.field).collect();
        let slots = fields
            .iter()
            .flat_map(|&field| (0..model[field].len()).map(move |at| Slot::new(field, at)));
        // A forward pass is a call for each stage, so that a position does not seem to depend on a control.
        let stage_of = |slot: &Slot| if nstep > 0 { Stage::Force } else { model.stage_of(*slot) };
        let mut results: Vec<(Slot, Option<Id>)> = slots.map(|it| (it, None)).collect();
        for stage in
            [Stage::Position, Stage::Velocity, Stage::Force].into_iter().filter(|it| *it <= last)
        {
            let mut own: Vec<_> = results
                .iter_mut()
                .filter(|it| stage_of(&it.0) == stage && refreshes(&function, &model, it.0))
                .collect();
            let (inputs, arguments) =
                inputs.iter().filter(|it| it.0 <= stage).map(|it| (it.1, it.2)).unzip();
            let call = PhysicsCall {
                nstep: nstep as u32,
                patches: patches.clone(),
                inputs,
                outputs: Vec::new(),
            };
            let slots: Vec<u32> = own.iter().map(|it| it.0.0).collect();
            own.iter_mut()
                .zip(self.graph.call_physics(call, arguments, &slots))
                .for_each(|(own, id)| own.1 = Some(id));
        }
        let mut pairs = Vec::new();
        for own in results.chunk_by(|a, b| a.0.field() == b.0.field()) {
            let (field, numbers) = (own[0].0.field(), own.iter().map(|it| it.1.unwrap_or(ZERO)));
            if own.iter().all(|it| it.1.is_none()) {
                continue;
            }
            let (name, mut array) =
                (field.about().name, self.array_for(&model, field, &numbers.collect::<Vec<_>>())?);
            // Half a step refreshes only some of the sensors.
            if own.iter().any(|it| it.1.is_none()) {
                let (mut merged, old) = (self.elements(array)?, self.heap.named(data, name));
                for (at, value) in self
                    .elements(old)?
                    .values
                    .into_iter()
                    .enumerate()
                    .filter(|it| own[it.0].1.is_none())
                {
                    merged.values[at] = value;
                }
                array = self.new_array(merged)?;
            }
            let pair = vec![self.heap.string(name), array];
            pairs.push(self.heap.tuple(pair));
        }
        Ok(self.heap.tuple(pairs))
    }

    /// The slots that decide where the robot's geoms are, with their nodes.
    pub fn shown_robot(&mut self) -> Traced<Option<(Vec<u32>, Vec<Id>)>> {
        let Some(objects) = self.robot.as_ref().and_then(|it| it.shown) else { return Ok(None) };
        let inputs = self.changes(objects, Stage::Position)?.inputs.into_iter();
        let is_seen = |slot| ![Field::BodyMass, Field::BodyInertia].contains(&Slot(slot).field());
        Ok(Some(inputs.filter(|it| is_seen(it.1)).map(|it| (it.1, it.2)).unzip()))
    }
}
