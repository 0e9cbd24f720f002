//! The state of tracing: Python is run on numbers that are not yet known, and leaves a graph.

use super::graph::{Form, Graph, Id, ONE, ZERO};
use super::heap::{Birth, Heap};
use super::notes::{Draw, Lasting, Reach, Registration, ScriptLimit};
use super::seeded::Seeded;
use super::value::{Kind, Num, Path, Slot, Table, Text, Unknown, Value};
use evotab_tape::code::Op;
use evotab_tape::program::{Base, Request};
use ruff_python_ast::{Expr, Parameters, Stmt};
use rustc_hash::{FxHashMap, FxHashSet};

/// About a quarter of a second's work.
pub(super) const FUEL: usize = 6_000_000;
const MOST_BYTES: usize = 90 << 20;
const DEEPEST: usize = 500;

/// Why some code gave no value.
#[derive(Clone, Copy, Debug)]
pub(super) enum Stop {
    /// The expression that meets it has this value.
    Unknown(Unknown),
    /// To the target with this place on the stack.
    Jump(usize, Value),
    /// No lane goes on from here.
    Dead,
    Limit(&'static str),
}

pub(super) type Traced<T = Value> = Result<T, Stop>;

/// A place in the user's file, and what is wrong there.
#[derive(Clone)]
pub(super) struct Complaint {
    pub at: u32,
    pub message: String,
}

#[derive(Clone, Copy)]
pub(super) enum Body<'a> {
    Statements(&'a [Stmt]),
    Lambda(&'a Expr),
}

pub(super) struct FunctionData<'a> {
    pub name: Text,
    pub parameters: Option<&'a Parameters>,
    /// For each parameter that is not starred; unbound if it has none.
    pub defaults: Vec<Value>,
    pub body: Body<'a>,
    pub closure: Table,
    /// The class whose body defined it.
    pub class: Option<Table>,
    pub is_library: bool,
    pub birth: Birth,
    pub at: u32,
}

#[derive(Clone)]
pub(super) struct Frame {
    pub scope: Table,
    /// The same, but outside any comprehension.
    pub home: Table,
    pub is_library: bool,
    /// What `super()` means.
    pub receiver: Option<[Value; 2]>,
    /// The names that are `global` or `nonlocal`, and their scopes.
    pub shared: Vec<(Value, Table)>,
}

#[derive(Clone, Copy)]
pub(super) struct PathData {
    pub parent: Path,
    pub depth: u32,
    /// Its last condition, and all of them together.
    pub literal: Id,
    pub guard: Id,
    /// The arms of one branch share it.
    pub fork: u32,
}

/// A point to go back to.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub journal: usize,
    pub now: Birth,
    /// The exits that were waiting then.
    pub exits: usize,
}

/// How some lanes left a stretch of code.
pub(super) struct Exit {
    pub now: Birth,
    pub changes: Vec<(Slot, Value)>,
    pub value: Value,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Landing {
    Return,
    Break,
    Continue,
    /// With the classes that it catches.
    Except(Value),
    /// Reached only by its place.
    Private,
}

pub(super) struct Target {
    pub landing: Landing,
    pub mark: Mark,
    pub exits: Vec<Exit>,
}

/// A loop whose rounds the episode decides.
#[derive(Clone)]
pub(super) struct Loop {
    pub nodes: std::ops::Range<Id>,
    pub carried: Vec<Id>,
    pub again: Id,
    pub site: u32,
}

/// A check, and the node without which it is not needed.
#[derive(Clone, Copy)]
pub(super) struct Watch {
    pub check: Id,
    pub of: Option<Id>,
}

/// What one tape is made from.
#[derive(Default)]
pub(super) struct Phase {
    pub outputs: Vec<Id>,
    pub watches: Vec<Watch>,
    pub loops: Vec<Loop>,
}

/// How a file is read.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// Otherwise the top level's unknown calls, and changes through unknown values, are passed over.
    pub is_strict: bool,
    /// Whether a wrapped task steps with four values, as Gym's did.
    pub is_old: bool,
}

pub(super) struct Tracer<'a> {
    pub graph: Graph,
    pub heap: Heap,
    pub functions: Vec<std::rc::Rc<FunctionData<'a>>>,
    pub frame: Frame,
    pub builtins: Table,
    pub modules: FxHashMap<&'static str, Table>,
    pub paths: Vec<PathData>,
    pub targets: Vec<Target>,
    pub loops: Vec<Loop>,
    pub watches: Vec<Watch>,
    /// Of uniform numbers, and of normal ones.
    pub draws: [u32; 2],
    pub drawn: Vec<Draw>,
    pub seeded: Seeded,
    /// What each unknown may be a part of.
    pub aliases: FxHashMap<Id, Vec<Value>>,
    pub lasting: Lasting,
    pub registrations: Vec<Registration>,
    pub script_limits: Vec<ScriptLimit>,
    /// Whether a wrapper changes the state, the actions or the endings of its task.
    pub changes_base: bool,
    /// Writing to a slot makes those of its groups unknown, since they may be the same in Python.
    pub tangles: FxHashMap<Slot, Vec<std::rc::Rc<[Slot]>>>,
    /// The one tuple that stands for all equal ones as a key.
    pub keys: FxHashMap<Vec<Value>, Value>,
    /// The dictionaries whose keys Python would give in another order.
    pub disordered: FxHashSet<Table>,
    /// The iterators that the file has named, other than to `next`.
    pub spent: FxHashSet<Value>,
    /// What the file calls a number, and how good a name that is.
    pub labels: FxHashMap<Id, (u8, Text)>,
    /// A bit for each argument that has decided what the graph looks like.
    pub pinned: u32,
    /// How many items are kept of a list that grows from step to step.
    pub window: usize,
    /// Whether the tapes would pass a limit.
    pub is_too_large: bool,
    pub base: Option<&'a Base>,
    /// Whether the file's top level is being run.
    pub is_loading: bool,
    /// Whether the environment has been made.
    pub is_playing: bool,
    /// The file's own variables.
    pub file: Table,
    pub reading: Reading,
    pub was_strict: bool,

    /// Where in the user's file the tracing is, and which of the library's functions that called.
    pub at: u32,
    pub called: Option<Text>,
    /// Of unknown nodes, of checks, of what is refused wherever it is reached, and of warnings.
    pub problems: Vec<Complaint>,
    pub sites: Vec<Complaint>,
    pub refusals: Vec<Complaint>,
    pub cautions: Vec<Complaint>,
    /// Why the program may not be trained, though it can be made.
    pub objections: Vec<Complaint>,
    /// Unknown nodes that count even if no result depends on them.
    pub needed: Vec<Id>,
    /// The latest unknown that might have raised an exception in Python.
    pub doubt: Option<Id>,
    /// What the library's present function has tested without knowing it. Its own refusals may then be untrue.
    pub misleading: Option<Unknown>,
    pub reach: Reach,
    /// The fuel that the rest of the top level may take.
    pub spare_fuel: usize,
    most_bytes: usize,
    pub fuel: usize,
    pub depth: usize,
}

impl<'a> Tracer<'a> {
    pub(super) fn new(request: &'a Request, reading: Reading, window: usize, fuel: usize) -> Self {
        let mut heap = Heap::new();
        heap.text("");
        let builtins = heap.table(super::heap::Role::Module, None);
        Self {
            graph: Graph::new(request.is_double),
            heap,
            functions: Vec::new(),
            frame: Frame::of(builtins, true),
            builtins,
            modules: FxHashMap::default(),
            paths: vec![PathData { parent: Path(0), depth: 0, literal: ONE, guard: ONE, fork: 0 }],
            targets: Vec::new(),
            loops: Vec::new(),
            watches: Vec::new(),
            draws: [0; 2],
            drawn: Vec::new(),
            seeded: Seeded::default(),
            aliases: FxHashMap::default(),
            lasting: Lasting::default(),
            registrations: Vec::new(),
            script_limits: Vec::new(),
            changes_base: false,
            tangles: FxHashMap::default(),
            keys: FxHashMap::default(),
            disordered: FxHashSet::default(),
            spent: FxHashSet::default(),
            labels: FxHashMap::default(),
            pinned: 0,
            window,
            is_too_large: false,
            base: request.base.as_ref(),
            is_loading: false,
            is_playing: false,
            file: builtins,
            reading,
            was_strict: false,
            at: 0,
            called: None,
            problems: Vec::new(),
            sites: Vec::new(),
            refusals: Vec::new(),
            cautions: Vec::new(),
            objections: Vec::new(),
            needed: Vec::new(),
            doubt: None,
            misleading: None,
            reach: Reach::default(),
            spare_fuel: 0,
            most_bytes: MOST_BYTES,
            fuel,
            depth: 0,
        }
    }

    fn bytes(&self) -> usize {
        let Self { graph, heap, .. } = self;
        heap.bytes
            + 100 * graph.nodes.len()
            + 8 * graph.listed
            + 24 * heap.cells.len()
            + 16 * heap.journal.len()
    }

    pub(super) fn allow_as_much_memory_again(&mut self) {
        self.most_bytes = self.bytes() + MOST_BYTES;
    }

    /// Whether to make unknown what a lenient reading would leave as it is.
    pub(super) fn tightens(&mut self) -> bool {
        self.was_strict |= self.reading.is_strict;
        self.reading.is_strict
    }

    pub(super) fn spend(&mut self, work: usize) -> Traced<()> {
        self.fuel = self.fuel.saturating_sub(work);
        if self.fuel == 0 {
            return Err(Stop::Limit(
                "This takes too long to work out. Either a loop never ends, or a step is too large with its loops and arrays written out.",
            ));
        }
        if self.bytes() > self.most_bytes {
            return Err(Stop::Limit(
                "This takes too much memory to work out. Either a loop never ends, or a step is too large with its loops and arrays written out.",
            ));
        }
        Ok(())
    }

    /// For anything that may call itself.
    pub(super) fn deeper<T>(&mut self, work: impl FnOnce(&mut Self) -> Traced<T>) -> Traced<T> {
        self.spend(1)?;
        if self.depth == DEEPEST {
            return Err(Stop::Limit(
                "This goes too deep. Recursion must end by what is known before the episode; write a while loop.",
            ));
        }
        self.depth += 1;
        let outcome = work(self);
        self.depth -= 1;
        outcome
    }

    pub(super) fn complaint(&mut self, message: impl Into<String>) -> Complaint {
        let message = match self.called {
            Some(name) => format!("In {}: {}", self.heap[name], message.into()),
            None => message.into(),
        };
        self.heap.bytes += 2 * message.len() + 64;
        Complaint { at: self.at, message }
    }

    pub(super) fn unknown(&mut self, message: impl Into<String>, is_quiet: bool) -> Unknown {
        let problem = self.complaint(message);
        self.problems.push(problem);
        let id = self.graph.add(Form::Unknown(self.problems.len() as u32 - 1), None, false);
        if !is_quiet {
            self.doubt = Some(id);
        }
        Unknown { id, is_quiet }
    }

    /// For what is valid Python, but is not compiled. It is an error only if training needs it.
    pub(super) fn refuse<T>(&mut self, message: impl Into<String>) -> Traced<T> {
        Err(Stop::Unknown(self.unknown(message, false)))
    }

    /// For what may change anything, and so is an error wherever it is reached.
    pub(super) fn refuse_outright(&mut self, message: impl Into<String>) {
        let refusal = self.complaint(message);
        self.refusals.push(refusal);
    }

    pub(super) fn object(&mut self, message: &str) {
        self.objections.push(Complaint { at: self.at, message: message.to_owned() });
    }

    pub(super) fn caution(&mut self, message: impl Into<String>) {
        let message = message.into();
        if self.cautions.iter().all(|earlier| earlier.message != message) {
            self.cautions.push(Complaint { at: self.at, message });
        }
    }

    /// Stops if any is unknown, with what leads to all their problems.
    pub(super) fn require_known(&mut self, values: &[Value]) -> Traced<()> {
        let mut found: Option<Unknown> = None;
        for &value in values {
            let own = match value {
                Value::Unknown(own) => own,
                Value::Foreign(name) => self.foreign(name),
                _ => continue,
            };
            found = Some(found.map_or(own, |earlier| self.both(earlier, own)));
        }
        found.map_or(Ok(()), |unknown| Err(Stop::Unknown(unknown)))
    }

    pub(super) fn both(&mut self, a: Unknown, b: Unknown) -> Unknown {
        Unknown { id: self.graph.binary(Op::Max, a.id, b.id), is_quiet: a.is_quiet && b.is_quiet }
    }

    pub(super) fn guard(&self) -> Id {
        self.paths[self.heap.now.path.0 as usize].guard
    }

    pub(super) fn site(&mut self, message: impl Into<String>) -> u32 {
        let site = self.complaint(message);
        self.sites.push(site);
        self.sites.len() as u32 - 1
    }

    /// Fails the lanes that are here while `wrong` holds, if training needs the node `of`.
    pub(super) fn watch(&mut self, wrong: Id, of: Option<Id>, message: &str) {
        let wrong = self.graph.and(self.guard(), wrong);
        if wrong != ZERO {
            let site = self.site(message);
            let check = self.graph.add(Form::Check(Op::Check, [wrong, ZERO], site), None, false);
            self.watches.push(Watch { check, of });
        }
    }

    /// Its value before the episode. The arguments that it depends on can then not be varied.
    pub(super) fn pin(&mut self, id: Id) -> Option<f64> {
        self.graph[id].known.inspect(|_| self.pinned |= self.graph[id].factors)
    }

    pub(super) fn int(&mut self, value: f64) -> Value {
        Num::python(self.graph.constant(value), Kind::Int)
    }

    pub(super) fn float(&mut self, value: f64) -> Value {
        Num::python(self.graph.constant(value), Kind::Float)
    }

    pub(super) fn bool(holds: bool) -> Value {
        Num::python(if holds { ONE } else { ZERO }, Kind::Bool)
    }

    /// A write of the file's own.
    pub(super) fn store(&mut self, slot: Slot, value: Value) {
        self.heap.write(slot, value);
        self.lasting.changed_at.entry(slot).and_modify(|at| *at = self.at);
        for group in self.tangles.get(&slot).cloned().unwrap_or_default() {
            let unknown = Value::Unknown(self.unknown(
                "This changes an array, list or object in place that may also go by another name. \
                 Give each name its own, with .copy().",
                true,
            ));
            self.fuel = self.fuel.saturating_sub(group.len());
            group
                .iter()
                .filter(|other| **other != slot)
                .for_each(|&other| self.heap.write(other, unknown));
        }
    }

    pub(super) fn label(&mut self, id: Id, rank: u8, name: Text) {
        if self.graph[id].known.is_none() && self.labels.get(&id).is_none_or(|it| it.0 < rank) {
            self.labels.insert(id, (rank, name));
        }
    }
}

impl Frame {
    pub(super) fn of(scope: Table, is_library: bool) -> Self {
        Self { scope, home: scope, is_library, receiver: None, shared: Vec::new() }
    }
}

/// What is unknown is a value like any other to the code round it.
pub(super) fn valued(outcome: Traced) -> Traced {
    match outcome {
        Err(Stop::Unknown(unknown)) => Ok(Value::Unknown(unknown)),
        other => other,
    }
}
