//! What tracing notes of the user's code, so that trimming knows where to begin.

use crate::heap::Role;
use crate::names::{Names, is_among};
use crate::notes::Reach;
use crate::tracer::Tracer;
use crate::value::{Table, Value};
use evotab_tape::program::Program;
use ruff_python_ast::ExprCall;
use ruff_text_size::Ranged;

/// The library's functions that only hold what they are given.
const HOLDERS: &str = "dict SimpleNamespace OrderedDict print field replace";

impl Tracer<'_> {
    pub(crate) fn note_executed(&mut self, code: impl Ranged) {
        if !self.frame.is_library {
            self.reach.executed.insert(code.start().to_u32());
        }
    }

    pub(crate) fn note_stored(&mut self, place: impl Ranged, table: Table, key: Value) {
        if let (false, Some(slot)) = (self.frame.is_library, self.heap.find(table, key)) {
            // What a step makes is copied for the next step, and only the copy is read there.
            let is_followed = !self.is_playing
                || self.heap[table].role == Role::Dict
                || matches!(self.heap[slot].value, Value::Text(_) | Value::Unknown(_));
            self.reach.stored.extend(is_followed.then_some((place.start().to_u32(), slot)));
        }
    }

    pub(crate) fn note_asked_for(&mut self, owner: Value, name: &str) {
        let class = match owner {
            Value::Object(table) if self.frame.is_library => self.heap[table].parent,
            Value::Class(class) if self.frame.is_library => Some(class),
            _ => None,
        };
        if let Some(class) = class.filter(|_| !self.reach.asked_for.contains(name))
            && (self.is_environment(class) || self.defines(class, ["reset", "_reset"]))
        {
            self.reach.asked_for.insert(name.to_owned());
        }
    }

    /// Every draw moves the later ones along, and a wrapped task moves on with each call.
    pub(crate) fn note_call(&mut self, call: &ExprCall, callee: Value, has_drawn: bool) {
        let function = if let Value::Method(pair) = callee { self.heap[pair][0] } else { callee };
        let is_library = match function {
            _ if self.frame.is_library => return,
            Value::Function(own) => self.functions[own.0 as usize].is_library,
            Value::Class(class) => self.heap[class].is_library,
            other => matches!(other, Value::Intrinsic(_)),
        };
        let name = Names::last(&call.func).unwrap_or_default();
        if is_library && !is_among(name, HOLDERS) {
            self.reach.library_calls.insert(call.range());
        }
        if has_drawn || self.is_playing && is_among(name, "step reset") {
            self.reach.needed_at.insert(call.start().to_u32());
        }
    }

    /// With what only the finished program can tell. The `classes` are those that are made.
    pub(crate) fn finished_reach(
        &mut self,
        classes: [Option<Table>; 2],
        program: &Program,
    ) -> Reach {
        let mut reach = std::mem::take(&mut self.reach);
        reach.asked_for.extend(
            classes.into_iter().flatten().map(|it| self.heap[self.heap[it].name].to_string()),
        );
        // These are read as parts of an array or as keys, and not by name.
        reach
            .asked_for
            .extend(["qpos", "qvel"].map(String::from).into_iter().filter(|_| self.base.is_some()));
        reach.keys_read.extend(
            self.heap
                .keys_read()
                .chain(program.behaviour.iter().map(|it| &*it.name))
                .map(String::from),
        );
        reach.never_read = reach.stored.iter().map(|it| it.0).collect();
        reach
            .stored
            .iter()
            .filter(|it| self.heap[it.1].was_read)
            .for_each(|it| _ = reach.never_read.remove(&it.0));
        for &(name, slot) in &self.heap[self.file].entries {
            if let Value::Foreign(_) | Value::Unknown(_) = self.heap[slot].value {
                reach.foreign.extend(self.spelled(name));
            }
        }
        reach
    }
}
