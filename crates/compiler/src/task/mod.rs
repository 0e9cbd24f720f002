//! Finds the task in a file, and traces its life: `__init__`, `reset`, `step`, `behaviour` and
//! `draw`. The calls go through `library/evotab_episodes.py`, which flattens the spaces.

mod arguments;
mod choice;
mod horizon;
mod persistence;
mod registration;
mod script;
mod spaces;

pub use arguments::MOST_SCALED;
pub use choice::keys_for;
pub use persistence::Persistence;
pub use registration::{Registration, Registry, TimeLimit};

use crate::graph::{Def, Id, Region, ZERO};
use crate::heap::{Kind, Num, Slot, Table, Value};
use crate::trace::{Arguments, CallFrame, FixedPoint, Savepoint, Stop, Traced, Tracer};
use evotab_tape::program::{ActionSpace, Base, Declared, Drawn, Quantity};
pub use script::UNUSED_ARGUMENTS;
use spaces::Spaces;

pub struct Episode {
    pub spaces: Spaces,
    pub declared: Option<Declared>,
    /// The outputs of both are the observation, and then any wrapped task's state and return. In
    /// `step`, the reward, `terminated` and `truncated` come before those.
    pub reset: Region,
    pub step: Region,
    /// The graph has the nodes of `__init__`, then those of `reset`, and then those of `step`.
    pub first_of_step: Id,
    pub first_of_reset: Id,
    pub phis: Vec<Id>,
    pub env: Value,
    /// This is the heap as `__init__` left it.
    pub made: Savepoint,
    pub behaviour: (Region, Vec<Quantity>),
    pub drawing: (Region, Vec<Drawn>),
    pub registration: Option<Registration>,
    pub step_seconds: Option<f64>,
    pub changes_base: bool,
}

impl Tracer<'_> {
    /// Calls a function of `evotab_episodes.py`.
    pub fn call_helper(&mut self, name: &str, arguments: &[Value]) -> Traced {
        self.frame = CallFrame::of(self.heap.builtins, true);
        let function = self.library("evotab_episodes", name)?;
        self.call_with(function, arguments)
    }

    pub fn node_of(&mut self, value: Value) -> Traced<Id> {
        match self.number(value) {
            Err(Stop::Poison(poison)) => Ok(poison.id),
            other => other.map(|num| num.id),
        }
    }

    pub fn nodes_of(&mut self, values: Value) -> Traced<Vec<Id>> {
        match self.items(values) {
            Err(Stop::Poison(poison)) => Ok(vec![poison.id]),
            items => items?.into_iter().map(|it| self.node_of(it)).collect(),
        }
    }

    pub fn finish_region(&mut self, outputs: Vec<Id>) -> Region {
        Region { outputs, ..std::mem::take(&mut self.region) }
    }

    /// Points diagnostics at a method, so that a fault in its result is reported at its line.
    pub fn move_to_method(&mut self, class: Table, name: &str) {
        for name in [format!("_{name}"), name.to_owned()] {
            let name = self.heap.string(&name);
            if let Some(Value::Function(own)) = self.inherited(class, None, name)
                && !self.heap[own].is_library
            {
                self.diagnostics.at = self.heap[own].at;
            }
        }
    }

    fn constructed(
        &mut self,
        task: Value,
        arguments: Arguments,
        registration: Option<Registration>,
    ) -> Traced {
        match task {
            Value::Class(class) => self.move_to_method(class, "__init__"),
            Value::Function(own) => self.diagnostics.at = self.heap[own].at,
            _ => {}
        }
        let given = arguments.named.into_iter().map(|(name, value)| (Value::Text(name), value));
        let [registered, given] =
            [self.registered_arguments(registration), given.collect()].map(|pairs| {
                let table = self.heap.new_dict();
                pairs
                    .into_iter()
                    .for_each(|(name, value)| _ = self.heap.initialise(table, name, value));
                Value::Dict(table)
            });
        let positional = self.heap.tuple(arguments.positional);
        let env = self.call_helper("make", &[task, positional, registered, given])?;
        self.propagate_poison(&[env]).map(|()| env)
    }

    /// `inner` is the file's own environment, if the task is a wrapper round that.
    pub fn make(
        &mut self,
        task: Value,
        mut arguments: Arguments,
        inner: Option<Table>,
        registration: Option<Registration>,
    ) -> Traced {
        if let Some(inner) = inner {
            let env = self.constructed(Value::Class(inner), Arguments::default(), registration)?;
            let limit = registration.map_or(Value::None, |it| it.limit);
            arguments.positional.push(self.call_helper("limited", &[env, limit])?);
        } else if let Some(base) = self.base {
            arguments.positional.push(self.built_in(base)?);
        }
        self.constructed(task, arguments, registration.filter(|_| inner.is_none()))
    }

    fn built_in(&mut self, base: &Base) -> Traced {
        let settings = self.heap.new_dict();
        for (key, value) in &base.settings {
            let (key, value) = (self.heap.string(key), self.float(*value));
            self.heap.initialise(settings, key, value);
        }
        let sizes = [base.state - base.notes, base.observations, base.horizon as usize]
            .map(|it| self.int(it as f64));
        let actions = match &base.actions {
            ActionSpace::Discrete(count) => self.int(*count as f64),
            ActionSpace::Box(bounds) => self.bounds_of(bounds),
            ActionSpace::Unbounded(count) => {
                self.bounds_of(&vec![[f32::NEG_INFINITY, f32::INFINITY]; *count])
            }
            ActionSpace::Choices(_) => Value::None,
        };
        // The shortest decimal is taken, so that a step of 0.05 is not 0.05000000074505806.
        let seconds = self.float(base.step_seconds.to_string().parse().unwrap_or(1.0));
        let (id, sizes) = (self.heap.string(&base.id), self.heap.tuple(sizes.to_vec()));
        let make = self.library("evotab_bases", "built_in")?;
        let is_old_gym = Self::bool(self.mode.is_old_gym);
        self.call_with(make, &[id, Value::Dict(settings), sizes, actions, seconds, is_old_gym])
    }

    fn bounds_of(&mut self, bounds: &[[f32; 2]]) -> Value {
        let sides = [0, 1].map(|side| {
            let own = bounds.iter().map(|it| self.float(it[side].into())).collect();
            self.heap.tuple(own)
        });
        self.heap.tuple(sides.to_vec())
    }

    /// Collects the slots that can be reached through a value's attributes, with their names.
    fn named_slots(&self, value: Value, name: &str, depth: usize, all: &mut Vec<(Slot, String)>) {
        const MOST: usize = 20_000;
        let inner: Vec<(Slot, String)> = match value {
            _ if depth == 0 || all.len() > MOST => return,
            Value::Object(table) | Value::Dict(table) => {
                let prefix = if name.is_empty() { String::new() } else { format!("{name}.") };
                let named = |&(key, slot): &_| Some((slot, prefix.clone() + &self.text_form(key)?));
                self.heap[table].entries.iter().filter_map(named).collect()
            }
            Value::Array(array) => {
                let slots = self.heap[array].slots.iter().zip(0..MOST);
                slots.map(|(&slot, index)| (slot, format!("{name}[{index}]"))).collect()
            }
            Value::List(list) => return all.push((self.heap[list].contents, name.to_owned())),
            _ => return,
        };
        for (slot, name) in inner {
            self.named_slots(self.heap[slot].value, &name, depth - 1, all);
            all.push((slot, name));
        }
    }

    fn label_state(&mut self, env: Value) {
        let mut slots = Vec::new();
        self.named_slots(env, "", 3, &mut slots);
        for (slot, name) in slots {
            let items = match self.heap[slot].value {
                Value::Num(num) => vec![(num.id, name)],
                Value::Tuple(own) => {
                    let numbers = self.heap.items(own).iter().enumerate();
                    let named = |(index, it): (usize, &Value)| {
                        Some((it.as_num()?.id, format!("{name}[{index}]")))
                    };
                    numbers.filter_map(named).collect()
                }
                _ => continue,
            };
            for (id, name) in items {
                let (rank, name) = (if name.ends_with(']') { 1 } else { 4 }, self.heap.text(&name));
                self.graph.label(id, rank, self.heap[name].clone());
            }
        }
    }

    fn action(&mut self, spaces: &Spaces, env: Value) -> Traced {
        let kind =
            if let ActionSpace::Discrete(_) = spaces.actions { Kind::Int } else { Kind::Float };
        let output = |index| Num::python(self.graph.intern(Def::Action(index), None, false), kind);
        let outputs = (0..spaces.action_size() as u32).map(output).collect();
        let outputs = self.heap.tuple(outputs);
        self.call_helper("action", &[env, outputs])
    }

    /// Finishes the region of `reset`, whose outputs are the flattened observation.
    fn first_observation(&mut self, env: Value, plan: Value, seen: Value) -> Traced<Region> {
        let outputs = self.call_helper("observed", &[env, plan, seen])?;
        let outputs = self.nodes_of(outputs)?;
        self.random.counts = [0; 2];
        Ok(self.finish_region(outputs))
    }

    /// Traces `step` as a loop's body, and leaves the heap as any step may find it.
    fn steps(&mut self, env: Value, spaces: &Spaces) -> Traced<(Region, FixedPoint)> {
        let mut outputs = Vec::new();
        let fixed = self.fixed_point(&mut |this| {
            let action = this.action(spaces, env)?;
            let result = this.call_helper("advance", &[env, spaces.plan, action])?;
            outputs = this.nodes_of(result)?;
            Ok(result)
        })?;
        fixed.value.ok_or(Stop::Unreachable)?;
        self.roll_back(fixed.start);
        Ok((self.finish_region(outputs), fixed))
    }

    /// Traces `reset`, `step` and `behaviour` again on the same object.
    pub fn second_episode(&mut self, first: &Episode) -> Traced<[Region; 3]> {
        let (env, spaces) = (first.env, &first.spaces);
        let seen = self.call_helper("start", &[env])?;
        let reset = self.first_observation(env, spaces.plan, seen)?;
        let (step, fixed) = self.steps(env, spaces)?;
        let behaviour = self.class_of(env).and_then(|class| self.behaviour(class, env))?.0;
        self.roll_back(fixed.start);
        Ok([reset, step, behaviour])
    }

    pub fn episode(&mut self, class: Table, env: Value, orders_by_space: bool) -> Traced<Episode> {
        let (made, first_of_reset) = (self.savepoint(), self.graph.next_id());
        self.is_in_episode = true;
        self.move_to_method(class, "reset");
        let seen = self.call_helper("start", &[env])?;
        let spaces = self.spaces(env, seen, orders_by_space)?;
        let (reset, first_of_step) =
            (self.first_observation(env, spaces.plan, seen)?, self.graph.next_id());

        self.move_to_method(class, "step");
        let (mut step, fixed) = self.steps(env, &spaces)?;
        // A single poison output may stand for all of them.
        let count =
            reset.outputs.len().max(step.outputs.len()) + 3 * usize::from(step.outputs.len() == 1);
        step.outputs.resize(count, ZERO);
        self.label_state(env);

        let seconds = self.call_helper("step_seconds", &[env])?.as_num();
        let step_seconds = seconds.and_then(|it| self.graph[it.id].known);
        let behaviour = self.behaviour(class, env)?;
        self.roll_back(fixed.start);
        let drawing = self.drawing(class, env)?;
        self.roll_back(fixed.start);

        Ok(Episode {
            declared: self.declared(env, spaces.plan),
            spaces,
            reset,
            step,
            first_of_step,
            first_of_reset,
            phis: fixed.phis,
            env,
            made,
            behaviour,
            drawing,
            registration: None,
            step_seconds,
            changes_base: self.changes_base,
        })
    }
}
