//! Records which of the user's code was traced and what it read, as the start for trimming.

use crate::heap::Table;
use crate::heap::{Role, Slot, Source, Value};
use crate::project::sheet::Form;
use crate::syntax::{Names, is_among};
use crate::trace::Tracer;
use evotab_tape::program::Program;
use ruff_python_ast::ExprCall;
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashSet;
use std::collections::BTreeSet;

/// These functions of the library only hold their arguments.
const HOLDERS: &str = "dict SimpleNamespace OrderedDict print field replace";

/// Each `u32` here is an offset in the file.
#[derive(Clone, Default)]
pub struct Coverage {
    /// The statements that were traced, and the optional expressions that were evaluated.
    pub executed: FxHashSet<u32>,
    /// The statements at these offsets are needed, although no name shows that.
    pub needed_at: FxHashSet<u32>,
    /// The expressions that gave a text or poison.
    pub inert: FxHashSet<TextRange>,
    /// The calls of the library's functions that did something with their arguments.
    pub library_calls: FxHashSet<TextRange>,
    /// The attributes of the task that evotab or the library asked for.
    pub asked_for: FxHashSet<String>,
    /// The targets of assignments and the keys of dictionaries, with the slots that they filled.
    /// Those whose slots were never read are also in `never_read`.
    pub stored: FxHashSet<(u32, Slot)>,
    pub never_read: FxHashSet<u32>,
    /// The keys that were read in any dictionary.
    pub keys_read: FxHashSet<String>,
    /// The file's names for modules that the library lacks, and for what those gave it.
    pub foreign: FxHashSet<String>,
    /// The names of the task's arguments.
    pub arguments: FxHashSet<String>,
    pub has_text_arguments: bool,
    /// The statements that import names from the project's own modules.
    pub own_imports: FxHashSet<u32>,
    /// The project's files that were opened, by their indices, and how each table was read.
    pub opened: BTreeSet<usize>,
    pub tables: Vec<(usize, Form)>,
    pub columns_read: BTreeSet<Source>,
}

impl Coverage {
    pub fn was_run(&self, part: impl Ranged) -> bool {
        self.executed.contains(&part.start().to_u32())
    }
}

impl Tracer<'_> {
    pub fn record_executed(&mut self, code: impl Ranged) {
        if !self.frame.is_library {
            self.coverage.executed.insert(code.start().to_u32());
        }
    }

    pub fn record_stored(&mut self, place: impl Ranged, table: Table, key: Value) {
        if let (false, Some(slot)) = (self.frame.is_library, self.heap.find(table, key)) {
            // What a step makes is copied for the next step, and only the copy is read there.
            let is_followed = !self.is_in_episode
                || self.heap[table].role == Role::Dict
                || matches!(self.heap[slot].value, Value::Text(_) | Value::Poison(_));
            self.coverage.stored.extend(is_followed.then_some((place.start().to_u32(), slot)));
        }
    }

    pub fn record_asked_for(&mut self, owner: Value, name: &str) {
        let class = match owner {
            Value::Object(table) if self.frame.is_library => self.heap[table].parent,
            Value::Class(class) if self.frame.is_library => Some(class),
            _ => None,
        };
        if let Some(class) = class.filter(|_| !self.coverage.asked_for.contains(name))
            && (self.heap.is_environment(class) || self.heap.defines(class, ["reset", "_reset"]))
        {
            self.coverage.asked_for.insert(name.to_owned());
        }
    }

    /// A call is needed if it draws, which shifts all later draws, or if it steps a wrapped task.
    pub fn record_call(&mut self, call: &ExprCall, callee: Value, has_drawn: bool) {
        let function = if let Value::Method(pair) = callee { self.heap[pair][0] } else { callee };
        let is_library = match function {
            _ if self.frame.is_library => return,
            Value::Function(own) => self.heap[own].is_library,
            Value::Class(class) => self.heap[class].is_library,
            other => matches!(other, Value::Intrinsic(_)),
        };
        let name = Names::last(&call.func).unwrap_or_default();
        if is_library && !is_among(name, HOLDERS) {
            self.coverage.library_calls.insert(call.range());
        }
        if has_drawn || self.is_in_episode && is_among(name, "step reset") {
            self.coverage.needed_at.insert(call.start().to_u32());
        }
    }

    /// Adds what only the finished program can tell. `made` names what evotab itself has called.
    pub fn finish_coverage(&mut self, made: Vec<String>, program: &Program) -> Coverage {
        let (heap, mut coverage) = (&self.heap, std::mem::take(&mut self.coverage));
        coverage.asked_for.extend(made);
        coverage.opened.clone_from(&self.project.opened);
        self.robot
            .iter()
            .flat_map(|it| &it.looks)
            .for_each(|file| _ = coverage.opened.remove(file));
        // These are read as parts of an array or as keys, and not by name.
        coverage
            .asked_for
            .extend(self.base.iter().flat_map(|_| ["qpos", "qvel"]).map(String::from));
        let axes = program.behaviour.iter().map(|it| &*it.name);
        coverage.keys_read.extend(heap.keys_read().chain(axes).map(String::from));
        coverage.never_read = coverage.stored.iter().map(|it| it.0).collect();
        for (at, _) in coverage.stored.iter().filter(|it| heap[it.1].was_read) {
            coverage.never_read.remove(at);
        }
        for &(name, slot) in self.project.tables().into_iter().flat_map(|it| &heap[it].entries) {
            if let Value::Foreign(_) | Value::Poison(_) = heap[slot].value {
                coverage.foreign.extend(self.text_form(name));
            }
        }
        coverage
    }
}
