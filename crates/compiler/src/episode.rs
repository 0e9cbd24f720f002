//! Traces a task: how it is made and reset, how it steps, and what it shows.

use super::calls::Arguments;
use super::cycles::Cycle;
use super::graph::{Form, Id, ZERO};
use super::notes::Registration;
use super::spaces::Spaces;
use super::tracer::{Frame, Mark, Phase, Stop, Traced, Tracer};
use super::value::{Kind, Num, Origin, Slot, Table, Value};
use evotab_tape::program::{ActionSpace, Drawn, Quantity};

pub(super) struct Episode {
    pub spaces: Spaces,
    /// These two give the observation, and then the wrapped task's state and return. `step` gives
    /// the reward and both flags before those.
    pub reset: Phase,
    pub step: Phase,
    /// The nodes before this one belong to `reset`, and those before the other to `__init__`.
    pub first_of_step: Id,
    pub first_of_reset: Id,
    pub carried: Vec<Id>,
    pub env: Value,
    /// When the environment had been made.
    pub made: Mark,
    pub behaviour: (Phase, Vec<Quantity>),
    pub drawing: (Phase, Vec<Drawn>),
    pub registration: Option<Registration>,
    pub step_seconds: Option<f64>,
}

impl Tracer<'_> {
    /// Calls a function of `evotab_episodes.py`.
    pub(super) fn helper(&mut self, name: &str, arguments: &[Value]) -> Traced {
        self.frame = Frame::of(self.builtins, true);
        let function = self.library("evotab_episodes", name)?;
        self.call_with(function, arguments)
    }

    pub(super) fn term(&mut self, value: Value) -> Traced<Id> {
        match self.number(value) {
            Err(Stop::Unknown(unknown)) => Ok(unknown.id),
            other => other.map(|num| num.id),
        }
    }

    pub(super) fn terms(&mut self, values: Value) -> Traced<Vec<Id>> {
        match self.items(values) {
            Err(Stop::Unknown(unknown)) => Ok(vec![unknown.id]),
            items => items?.into_iter().map(|it| self.term(it)).collect(),
        }
    }

    pub(super) fn phase(&mut self, outputs: Vec<Id>) -> Phase {
        Phase {
            outputs,
            watches: std::mem::take(&mut self.watches),
            loops: std::mem::take(&mut self.loops),
        }
    }

    /// So that what is wrong with a method's result is reported at that method.
    pub(super) fn move_to_method(&mut self, class: Table, name: &str) {
        for name in [format!("_{name}"), name.to_owned()] {
            let name = self.heap.word(&name);
            if let Some(Value::Function(own)) = self.inherited(class, None, name)
                && !self.functions[own.0 as usize].is_library
            {
                self.at = self.functions[own.0 as usize].at;
            }
        }
    }

    fn constructed(
        &mut self,
        class: Table,
        mut arguments: Arguments,
        registration: Option<Registration>,
    ) -> Traced {
        self.move_to_method(class, "__init__");
        let (positional, named) =
            (self.heap.tuple(std::mem::take(&mut arguments.positional)), self.new_dict());
        let given = arguments.named.into_iter().map(|(name, value)| (Value::Text(name), value));
        for (name, value) in self.registered_arguments(registration).into_iter().chain(given) {
            self.heap.initialise(named, name, value);
        }
        let env = self.helper("make", &[Value::Class(class), positional, Value::Dict(named)])?;
        self.require_known(&[env]).map(|()| env)
    }

    /// `inner` is the file's own environment, if the class is a wrapper round that.
    pub(super) fn make(
        &mut self,
        class: Table,
        mut arguments: Arguments,
        inner: Option<Table>,
        registration: Option<Registration>,
    ) -> Traced {
        if let Some(inner) = inner {
            let env = self.constructed(inner, Arguments::default(), registration)?;
            arguments.positional.push(
                self.helper("limited", &[env, registration.map_or(Value::None, |it| it.limit)])?,
            );
        } else if let Some(base) = self.base {
            arguments.positional.push(self.built_in(base)?);
        }
        self.constructed(class, arguments, registration.filter(|_| inner.is_none()))
    }

    fn built_in(&mut self, base: &evotab_tape::program::Base) -> Traced {
        let settings = self.new_dict();
        for (key, value) in &base.settings {
            let (key, value) = (self.heap.word(key), self.float(*value));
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
        // The shortest decimal, so that a step of 0.05 is not 0.05000000074505806.
        let seconds = self.float(base.step_seconds.to_string().parse().unwrap_or(1.0));
        let (id, sizes) = (self.heap.word(&base.id), self.heap.tuple(sizes.to_vec()));
        let make = self.library("evotab_bases", "built_in")?;
        self.call_with(
            make,
            &[id, Value::Dict(settings), sizes, actions, seconds, Self::bool(self.reading.is_old)],
        )
    }

    fn bounds_of(&mut self, bounds: &[[f32; 2]]) -> Value {
        let sides = [0, 1].map(|side| {
            let own = bounds.iter().map(|it| self.float(it[side].into())).collect();
            self.heap.tuple(own)
        });
        self.heap.tuple(sides.to_vec())
    }

    /// The slots that can be reached through its attributes, each with its name.
    fn named_slots(&self, value: Value, name: &str, depth: usize, all: &mut Vec<(Slot, String)>) {
        const MOST: usize = 20_000;
        let inner: Vec<(Slot, String)> = match value {
            _ if depth == 0 || all.len() > MOST => return,
            Value::Object(table) | Value::Dict(table) => {
                let named = self.heap[table]
                    .entries
                    .iter()
                    .filter_map(|&(key, slot)| Some((slot, self.spelled(key)?)));
                named
                    .map(|(slot, own)| {
                        (slot, if name.is_empty() { own } else { format!("{name}.{own}") })
                    })
                    .collect()
            }
            Value::Array(array) => self.heap[array]
                .slots
                .iter()
                .enumerate()
                .take(MOST)
                .map(|(index, &slot)| (slot, format!("{name}[{index}]")))
                .collect(),
            Value::List(list) => return all.push((self.heap[list].contents, name.to_owned())),
            _ => return,
        };
        for (slot, name) in inner {
            self.named_slots(self.heap[slot].value, &name, depth - 1, all);
            all.push((slot, name));
        }
    }

    fn names(&self, env: Value) -> Vec<(Slot, String)> {
        let mut all = Vec::new();
        self.named_slots(env, "", 3, &mut all);
        all
    }

    fn label_state(&mut self, env: Value) {
        for (slot, name) in self.names(env) {
            let items = match self.heap[slot].value {
                Value::Num(num) => vec![(num.id, name)],
                Value::Tuple(own) => {
                    let numbers = self.heap.items(own).iter().enumerate();
                    numbers
                        .filter_map(|(index, it)| {
                            if let Value::Num(num) = it {
                                Some((num.id, format!("{name}[{index}]")))
                            } else {
                                None
                            }
                        })
                        .collect()
                }
                _ => continue,
            };
            for (id, name) in items {
                let (rank, name) = (if name.ends_with(']') { 1 } else { 4 }, self.heap.text(&name));
                self.label(id, rank, name);
            }
        }
    }

    fn action(&mut self, spaces: &Spaces, env: Value) -> Traced {
        let kind =
            if let ActionSpace::Discrete(_) = spaces.actions { Kind::Int } else { Kind::Float };
        let output = |index| {
            Value::Num(Num {
                id: self.graph.shared(Form::Action(index), None, false),
                kind,
                origin: Origin::Python,
            })
        };
        let outputs = (0..spaces.action_size() as u32).map(output).collect();
        let outputs = self.heap.tuple(outputs);
        self.helper("action", &[env, outputs])
    }

    /// Traces `reset` to its flat observation.
    fn first_observation(&mut self, env: Value, plan: Value, seen: Value) -> Traced<Phase> {
        let outputs = self.helper("observed", &[env, plan, seen])?;
        let outputs = self.terms(outputs)?;
        self.draws = [0; 2];
        Ok(self.phase(outputs))
    }

    /// Traces `step`, and leaves the heap as any step may find it.
    fn steps(&mut self, env: Value, spaces: &Spaces) -> Traced<(Phase, Cycle)> {
        let mut outputs = Vec::new();
        let cycle = self.cycle(&mut |this| {
            let action = this.action(spaces, env)?;
            let result = this.helper("advance", &[env, spaces.plan, action])?;
            outputs = this.terms(result)?;
            Ok(result)
        })?;
        cycle.value.ok_or(Stop::Dead)?;
        self.go_back(cycle.start);
        Ok((self.phase(outputs), cycle))
    }

    /// The reset and the step of another episode of the same object, and its behaviour.
    pub(super) fn second_episode(&mut self, first: &Episode) -> Traced<[Phase; 3]> {
        let (env, spaces) = (first.env, &first.spaces);
        let seen = self.helper("start", &[env])?;
        let reset = self.first_observation(env, spaces.plan, seen)?;
        let (step, cycle) = self.steps(env, spaces)?;
        let behaviour = self.class_of(env).and_then(|class| self.behaviour(class, env))?.0;
        self.go_back(cycle.start);
        Ok([reset, step, behaviour])
    }

    pub(super) fn episode(
        &mut self,
        class: Table,
        env: Value,
        orders_by_space: bool,
    ) -> Traced<Episode> {
        let (made, first_of_reset) = (self.mark(), self.graph.end());
        self.is_playing = true;
        self.move_to_method(class, "reset");
        let seen = self.helper("start", &[env])?;
        let spaces = self.spaces(env, seen, orders_by_space)?;
        let (reset, first_of_step) =
            (self.first_observation(env, spaces.plan, seen)?, self.graph.end());

        self.move_to_method(class, "step");
        let (mut step, cycle) = self.steps(env, &spaces)?;
        // One unknown may stand for them all.
        let count =
            reset.outputs.len().max(step.outputs.len()) + 3 * usize::from(step.outputs.len() == 1);
        step.outputs.resize(count, ZERO);
        self.label_state(env);

        let step_seconds = match self.helper("step_seconds", &[env])? {
            Value::Num(num) => self.graph[num.id].known,
            _ => None,
        };
        let behaviour = self.behaviour(class, env)?;
        self.go_back(cycle.start);
        let drawing = self.drawing(class, env)?;
        self.go_back(cycle.start);
        let (carried, registration) = (cycle.carried, None);
        Ok(Episode {
            spaces,
            reset,
            step,
            first_of_step,
            first_of_reset,
            carried,
            env,
            made,
            behaviour,
            drawing,
            registration,
            step_seconds,
        })
    }
}
