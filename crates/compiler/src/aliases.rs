//! An unknown value may be a part of something that is known, as `self.grid.flat` is of the grid.
//! A change that is made through it must not be lost.

use super::graph::{Form, Id, ZERO};
use super::tracer::{Traced, Tracer};
use super::value::{Unknown, Value};
use evotab_tape::code::Op;
use rustc_hash::FxHashSet;

/// Methods of arrays, dictionaries and MuJoCo's objects that change nothing.
pub(super) const READERS: &str = "copy sum mean min max any all item tolist astype flatten ravel reshape \
                                  get keys values items body geom joint site sensor actuator";

impl Tracer<'_> {
    /// Notes that the unknown may be this value, or a part of it.
    pub(super) fn may_be(&mut self, unknown: Unknown, value: Value) {
        if let Value::Array(_)
        | Value::List(_)
        | Value::Dict(_)
        | Value::Object(_)
        | Value::Tuple(_)
        | Value::Either(_) = value
        {
            self.aliases.entry(unknown.id).or_default().push(value);
        }
    }

    /// An unknown of its own for a part of this value, so that its cause is not taken for one too.
    pub(super) fn part_of(&mut self, cause: Unknown, value: Value) -> Unknown {
        let id = self.graph.add(Form::Apply(Op::Copy, [cause.id, ZERO, ZERO]), None, false);
        self.may_be(Unknown { id, ..cause }, value);
        Unknown { id, ..cause }
    }

    fn aliased_by(&mut self, id: Id) -> Vec<Value> {
        let (mut seen, mut waiting, mut found) = (FxHashSet::default(), vec![id], Vec::new());
        while let Some(id) = waiting.pop() {
            if seen.insert(id) {
                found.extend(self.aliases.get(&id).into_iter().flatten());
                // That is how `both` joins two unknowns.
                waiting.extend(self.graph.applied(Op::Max, id).into_iter().flatten());
            }
        }
        self.fuel = self.fuel.saturating_sub(seen.len() / 4);
        found
    }

    /// The file changes this value. If it is unknown, all that it may be a part of becomes so.
    pub(super) fn change_through(&mut self, value: Value) -> Traced<()> {
        let Value::Unknown(unknown) = value else { return Ok(()) };
        if self.aliases.is_empty() || self.frame.is_library {
            return Ok(());
        }
        for owner in self.aliased_by(unknown.id) {
            if !self.tightens() {
                break;
            }
            if matches!(owner, Value::Object(_))
                && self.class_attribute(owner, "_is_built_in")?.is_some()
            {
                self.refuse_outright(
                    "This changes the wrapped task, of which a wrapper can set only the state. Change its physics by \
                     settings or in its model, and use perturb to vary them from episode to episode.",
                );
            } else {
                self.spoil(owner, unknown)?;
            }
        }
        Ok(())
    }
}
