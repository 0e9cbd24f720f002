//! The tracer is a partial evaluator: an interpreter of Python whose numbers are nodes of a graph.
//!
//! Whatever is known before the episode is done while tracing, and leaves nothing behind: calls are
//! inlined, attributes and keys are looked up, arrays fall apart into their elements, and constants
//! are folded. Only arithmetic on actions, state and random draws remains in the graph.
//!
//! Unlike a tracer that records one run, this one covers every path. It traces both arms of a
//! dynamic branch and joins them with selects, and it retraces a loop or `step` until all that
//! changes has a phi. Both are in `control/`.
//!
//! What cannot be compiled gives *poison*, which spreads to all that is computed from it and
//! clobbers all that it might have changed. Poison is an error only if it is live, so rendering and
//! logging need no special case.

mod budget;
mod clobber;
mod containers;
mod control;
mod intrinsics;
mod language;
mod numbers;

pub use budget::FUEL;
pub use containers::NEEDS_WINDOW;
pub use control::{FixedPoint, Savepoint, WINDOWS};
pub use language::{Arguments, plain_parameters};

use crate::diagnostics::Diagnostics;
use crate::graph::{Check, Def, Graph, Id, ONE, Region, ZERO};
use crate::heap::{Heap, Kind, Num, Poison, Slot, Table, Value};
use crate::project::Project;
use crate::task::{Persistence, Registry};
use crate::trim::Coverage;
use budget::Budget;
use control::Control;
use evotab_tape::code::Op;
use evotab_tape::program::{Base, Request};
use evotab_text::error::Diagnostic;
use intrinsics::LoadedRobot;
use intrinsics::Randomness;
use ruff_python_ast::Stmt;
use rustc_hash::FxHashMap;

const ALIASED: &str = "This changes an array, list or object in place that may also go by another \
    name. Give each name its own, with .copy().";

/// Why tracing some code gave no value.
#[derive(Clone, Copy, Debug)]
pub enum Stop {
    /// The code could not be compiled. The enclosing expression takes the poison as its value.
    Poison(Poison),
    /// The current lanes leave, with a value, for the target that has this index.
    Jump(usize, Value),
    /// No lane goes on from here.
    Unreachable,
    Limit(&'static str),
}

pub type Traced<T = Value> = Result<T, Stop>;
/// Code that may be traced several times. An `Arm` is told which case it is traced for.
pub type Work<'f, 'a> = &'f mut dyn FnMut(&mut Tracer<'a>) -> Traced;
pub type Arm<'f, 'a, T> = &'f mut dyn FnMut(&mut Tracer<'a>, T) -> Traced;

#[derive(Clone)]
pub struct CallFrame {
    pub scope: Table,
    /// This differs from `scope` only inside a comprehension.
    pub function_scope: Table,
    pub is_library: bool,
    /// The class and the instance that `super()` stands for.
    pub receiver: Option<[Value; 2]>,
    /// The names that are `global` or `nonlocal`, and their scopes.
    pub outer_names: Vec<(Value, Table)>,
}

impl CallFrame {
    pub fn of(scope: Table, is_library: bool) -> Self {
        Self { scope, function_scope: scope, is_library, receiver: None, outer_names: Vec::new() }
    }
}

/// The assumptions of one attempt at tracing a file.
#[derive(Clone, Copy, Default)]
pub struct Mode {
    /// A lenient attempt ignores what unsupported calls at the top level, and writes through poison,
    /// may change. It only serves to play policies that were stored with such a file.
    pub is_strict: bool,
    /// Whether a wrapped task's `step` returns four values, as Gym's did, and not five.
    pub is_old_gym: bool,
    /// Whether a loop that fills a list is traced item by item, as `control/filling.rs` says. That
    /// numbers its draws in another way, so it is only for files that compile in no other.
    pub fills_by_item: bool,
    pub met_filling: bool,
    /// How many items are kept of a list that grows from step to step.
    pub window: usize,
    /// Whether strictness has made a difference, so that a lenient attempt is worth making.
    pub was_strict: bool,
}

impl Mode {
    /// Call this only where a lenient attempt would go another way, since it records that.
    pub fn is_strict_here(&mut self) -> bool {
        self.was_strict |= self.is_strict;
        self.is_strict
    }
}

/// The interpreter. Its own methods give Python's constructs their meaning, and each part below
/// has the methods that need only that part.
pub struct Tracer<'a> {
    pub graph: Graph,
    pub heap: Heap<'a>,
    pub control: Control,
    /// The checks and loops of the tape that is being traced. Its outputs are added at its end.
    pub region: Region,
    pub random: Randomness,
    pub diagnostics: Diagnostics,
    pub budget: Budget,
    pub coverage: Coverage,
    pub registry: Registry,
    pub persistence: Persistence,
    pub mode: Mode,
    pub frame: CallFrame,
    pub modules: FxHashMap<&'static str, Table>,
    pub project: Project<'a>,
    /// The global variables of the environment's own file.
    pub file: Table,
    /// The built-in task that the file wraps, if it wraps one.
    pub base: Option<&'a Base>,
    /// The MJCF model that the file has loaded, if it has loaded one.
    pub robot: Option<LoadedRobot>,
    /// Whether a wrapper changes the state, the actions or the endings of its task.
    pub changes_base: bool,
    /// Whether the file's top level is being traced.
    pub is_loading: bool,
    /// Whether `__init__` has returned.
    pub is_in_episode: bool,
}

impl<'a> Tracer<'a> {
    pub fn new(request: &'a Request, statements: &'a [Stmt], mode: Mode, fuel: usize) -> Self {
        let heap = Heap::new();
        Self {
            graph: Graph::new(request.is_double),
            control: Control::new(),
            region: Region::default(),
            random: Randomness::default(),
            diagnostics: Diagnostics::default(),
            budget: Budget::new(fuel),
            coverage: Coverage::default(),
            registry: Registry::default(),
            persistence: Persistence::default(),
            mode,
            frame: CallFrame::of(heap.builtins, true),
            modules: FxHashMap::default(),
            project: Project::new(&request.source, statements),
            file: heap.builtins,
            base: request.base.as_ref(),
            robot: None,
            changes_base: false,
            is_loading: false,
            is_in_episode: false,
            heap,
        }
    }

    /// An estimate of the memory in use, which is the same on every platform.
    pub fn bytes(&self) -> usize {
        let Self { graph, heap, control, diagnostics, .. } = self;
        let of_graph = 100 * graph.nodes.len() + 8 * graph.listed;
        let of_heap = heap.bytes + 24 * heap.cells.len() + 16 * heap.undo_log.len();
        of_graph + of_heap + control.bytes() + diagnostics.bytes
    }

    /// Charges for work, and stops if the fuel or the memory has run out.
    pub fn spend(&mut self, work: usize) -> Traced<()> {
        self.budget.charge(work);
        self.budget.check(self.bytes())
    }

    /// Everything recursive goes through here, so that no file can overflow the stack.
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Traced<T>) -> Traced<T> {
        self.spend(1)?;
        self.budget.descend()?;
        let outcome = work(self);
        self.budget.depth -= 1;
        outcome
    }

    pub fn poison(&mut self, message: impl Into<String>, is_read_only: bool) -> Poison {
        self.diagnostics.poison(&mut self.graph, message, is_read_only)
    }

    /// Gives poison for valid Python that is not supported. It is an error only if it is live.
    pub fn refuse<T>(&mut self, message: impl Into<String>) -> Traced<T> {
        Err(Stop::Poison(self.poison(message, false)))
    }

    /// Stops if any value is poison, with a node that depends on all such values.
    pub fn propagate_poison(&mut self, values: &[Value]) -> Traced<()> {
        let mut found: Option<Poison> = None;
        for &value in values {
            let own = match value {
                Value::Poison(own) => own,
                Value::Foreign(name) => self.foreign(name),
                _ => continue,
            };
            found = Some(found.map_or(own, |earlier| self.graph.join_poison(earlier, own)));
        }
        found.map_or(Ok(()), |poison| Err(Stop::Poison(poison)))
    }

    /// The node that is true in the lanes which reach the code that is being traced.
    pub fn guard(&self) -> Id {
        self.control[self.heap.now.predicate].guard
    }

    /// Adds a check that fails the current lanes in which `wrong` is true.
    pub fn add_check(&mut self, wrong: Id, needed_by: Option<Id>, message: impl Into<Diagnostic>) {
        let wrong = self.graph.and(self.guard(), wrong);
        if wrong != ZERO {
            let site = self.diagnostics.site(message);
            let node = self.graph.add(Def::Check(Op::Check, [wrong, ZERO], site), None, false);
            self.region.checks.push(Check { node, needed_by });
        }
    }

    pub fn int(&mut self, value: f64) -> Value {
        Num::python(self.graph.constant(value), Kind::Int)
    }

    pub fn float(&mut self, value: f64) -> Value {
        Num::python(self.graph.constant(value), Kind::Float)
    }

    pub fn bool(holds: bool) -> Value {
        Num::python(if holds { ONE } else { ZERO }, Kind::Bool)
    }

    /// Writes to a slot on the file's behalf, which also poisons the slots that may alias it.
    pub fn store(&mut self, slot: Slot, value: Value) {
        self.heap.write(slot, value);
        self.persistence.changed_at.entry(slot).and_modify(|at| *at = self.diagnostics.at);
        for group in self.heap.alias_sets.get(&slot).cloned().unwrap_or_default() {
            let poison = Value::Poison(self.poison(ALIASED, true));
            self.budget.charge(group.len());
            group.iter().filter(|it| **it != slot).for_each(|&it| self.heap.write(it, poison));
        }
    }
}

/// Turns a stop at poison into a value, so that the surrounding code goes on.
pub fn catch_poison(outcome: Traced) -> Traced {
    match outcome {
        Err(Stop::Poison(poison)) => Ok(Value::Poison(poison)),
        other => other,
    }
}
