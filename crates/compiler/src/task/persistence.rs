//! Checks that no episode depends on an earlier one, or on a draw that Python makes only once.
//!
//! Episodes are played side by side, so each must start from the same object. To check that, each
//! slot that an episode changes is poisoned, and a second episode is traced. If any of that poison
//! is live, state persists.

use super::Episode;
use crate::diagnostics::with_remedies;
use crate::graph::{Id, ONE, dependencies};
use crate::heap::{Kind, Num, Role, Slot, Value};
use crate::trace::{Savepoint, Stop, Tracer};
use evotab_text::error::Diagnostic;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

const WAY_ON: &str = "evotab plays episodes side by side, so none can depend on an earlier one. \
                      Set it in reset, or set new-object=on to start every episode from a new object.";
const UNCHECKED: &str = "This file is too large for evotab to check that reset puts everything back. \
                         If it does, set new-object=on.";
const MOST_ROUNDS: usize = 8;

fn needs_new_object(message: &str) -> Diagnostic {
    with_remedies(message, "new-object", &["on"])
}

#[derive(Default)]
pub struct Persistence {
    /// For each slot that may persist, the offset in the file of the last write to it.
    pub changed_at: FxHashMap<Slot, u32>,
    /// Attributes that raise unless this episode has set them. A first episode would fail on
    /// them, so a file that works does not read what an earlier one left there.
    pub required: FxHashSet<Slot>,
}

impl Tracer<'_> {
    /// Rolls back to the savepoint, and gives the older slots that had changed, with their values.
    fn undo_changes(&mut self, made: Savepoint) -> Vec<(Slot, Value)> {
        let mut changes = self.heap.changes_since(made.undo_log);
        self.roll_back(made);
        changes.retain(|&(slot, value)| {
            let cell = &self.heap[slot];
            let is_required =
                cell.value == Value::Unbound && self.persistence.required.contains(&slot);
            cell.created.time < made.now.time && cell.value != value && !is_required
        });
        changes
    }

    /// Gives poison in the shape that the slot had both at first and `later`. So `reset` may fill
    /// an array in place, or push the old items out of a full deque.
    fn stale(&mut self, slot: Slot, later: Value, poison: Value) -> Value {
        let (first, later) = (self.heap[slot].value, self.heap.alternatives(later));
        match (first, later[0].1) {
            // Whether the attribute exists at all may tell one episode from another.
            _ if first == Value::Unbound || later.iter().any(|it| it.1 == Value::Unbound) => {
                let is_there = self.truth(poison).unwrap_or(ONE);
                let is_missing = self.graph.not(is_there);
                // Plain poison would swallow the other case when the two are merged.
                let number = Num::python(is_there, Kind::Float);
                self.heap.union(vec![(is_there, number), (is_missing, Value::Unbound)])
            }
            (Value::Array(array), _) => {
                let own = self.heap[array].clone();
                let is_alike = |it: &(Id, Value)| matches!(it.1, Value::Array(other) if self.heap[other].shape == own.shape);
                if !later.iter().all(is_alike) {
                    return poison;
                }
                let slots = own.slots.iter().map(|_| self.heap.slot(poison)).collect();
                self.heap.view(slots, own.shape.clone(), own.kind)
            }
            (Value::List(list), _) if later.iter().all(|it| matches!(it.1, Value::List(_))) => {
                self.heap.list(self.heap[list].class, poison, self.heap[list].limit)
            }
            (_, Value::Tuple(items))
                if self.heap[items].length.is_none()
                    && self.heap.limit_of(slot) == Some(self.heap[items].count) =>
            {
                self.heap.tuple(vec![poison; self.heap[items].count])
            }
            _ => poison,
        }
    }

    /// Gives the shortest name of each slot, from `self` or from the file's globals.
    fn slot_names(&self, env: Value) -> FxHashMap<Slot, String> {
        let modules =
            self.project.tables().into_iter().map(|it| (Value::Module(it), String::new()));
        let mut worklist: VecDeque<_> =
            [(env, "self".to_owned())].into_iter().chain(modules).collect();
        let (mut names, mut seen) = (FxHashMap::default(), FxHashSet::default());
        while let Some((value, name)) = worklist.pop_front() {
            let slots: Vec<(Slot, String)> = match value {
                _ if !seen.insert(value) => continue,
                Value::Class(table) if self.heap[table].is_library => continue,
                Value::Module(table) if self.project.place_of(table).is_none() => continue,
                Value::Object(table)
                | Value::Class(table)
                | Value::Module(table)
                | Value::Dict(table) => {
                    let named = |&(key, slot): &(Value, Slot)| match self.text_form(key) {
                        Some(key) if self.heap[table].role != Role::Dict => {
                            (slot, format!("{name}.{key}").trim_start_matches('.').to_owned())
                        }
                        _ => (slot, name.clone()),
                    };
                    self.heap[table].entries.iter().map(named).collect()
                }
                Value::Array(array) => {
                    self.heap[array].slots.iter().map(|&it| (it, name.clone())).collect()
                }
                Value::Data(data) => vec![(self.heap.view_of(data).contents, name)],
                Value::List(list) => vec![(self.heap[list].contents, name)],
                Value::Tuple(items) => {
                    let items = self.heap.items(items).iter();
                    worklist.extend(items.map(|&it| (it, format!("{name}[…]"))));
                    continue;
                }
                _ => continue,
            };
            for (slot, name) in slots {
                worklist.push_back((self.heap[slot].value, name.clone()));
                names.entry(slot).or_insert(name);
            }
        }
        names
    }

    /// Gives the slots whose old values a later episode depends on, or `None` if it cannot tell.
    fn persistent_slots(&mut self, first: &Episode) -> Option<Vec<Slot>> {
        let mut changed: BTreeMap<Slot, Value> =
            self.undo_changes(first.made).into_iter().collect();
        for _ in 0..MOST_ROUNDS {
            if changed.is_empty() {
                return Some(Vec::new());
            }
            let mut stale = BTreeMap::new();
            for (&slot, &later) in &changed {
                let poison = self.poison("", true);
                let value = self.stale(slot, later, Value::Poison(poison));
                self.heap.write(slot, value);
                stale.insert(poison.id, slot);
                self.persistence.changed_at.entry(slot).or_insert(self.diagnostics.at);
            }
            self.diagnostics.live_poison.clear();
            let live = match self.second_episode(first) {
                Ok(regions) => {
                    dependencies(&self.graph, &regions.each_ref(), &self.diagnostics.live_poison)
                }
                Err(Stop::Poison(poison)) => dependencies(&self.graph, &[], &[poison.id]),
                Err(_) => return None,
            };
            let persistence: Vec<Slot> =
                stale.into_iter().filter(|it| live.contains(&it.0)).map(|it| it.1).collect();
            // A branch that only a later episode takes may change more.
            let count = changed.len();
            self.undo_changes(first.made)
                .into_iter()
                .for_each(|(slot, value)| _ = changed.entry(slot).or_insert(value));
            if !persistence.is_empty() || changed.len() == count {
                return Some(persistence);
            }
        }
        None
    }

    /// The heap must be as a step finds it. It is left as `__init__` made it.
    pub fn check_persistent_state(&mut self, episode: &Episode) {
        let fuel = self.budget.fuel;
        self.budget.renew(self.bytes());
        let (at, slots) = (self.diagnostics.at, self.persistent_slots(episode));
        (self.diagnostics.at, self.budget.fuel) = (at, fuel);
        let Some(slots) = slots else {
            return self.diagnostics.forbid_training(at, needs_new_object(UNCHECKED));
        };
        let names =
            if slots.is_empty() { FxHashMap::default() } else { self.slot_names(episode.env) };
        let mut named = BTreeSet::new();
        for slot in slots {
            let name = names.get(&slot).map_or("What this line changes", String::as_str);
            if named.insert(name) {
                let message = format!(
                    "{name} lasts from one episode into the next, where training depends on it. {WAY_ON}"
                );
                self.diagnostics.forbid_training(
                    self.persistence.changed_at[&slot],
                    needs_new_object(&message),
                );
            }
        }
    }

    /// Objects to live random numbers that Python does not draw anew for each episode.
    pub fn check_fixed_draws(&mut self, episode: &Episode, is_made_anew: bool) {
        let live =
            dependencies(&self.graph, &[&episode.reset, &episode.step, &episode.behaviour.0], &[]);
        for draw in self.random.draws.iter().filter(|it| live.contains(&it.id)) {
            let message = match (draw.is_seeded, draw.id < episode.first_of_reset) {
                (true, _) => format!(
                    "These numbers come from a fixed seed, and evotab cannot repeat what {} gives here. It repeats uniform, normal and \
                     whole numbers, choices with replacement and shuffles, from a seed that is a known whole number, up to the first \
                     other draw or unknown call. Use only those, or draw in reset without a seed.",
                    draw.called.as_deref().unwrap_or("Python")
                ).into(),
                (false, true) if !is_made_anew => needs_new_object(
                    "Python draws this once, and it lasts through all episodes. Draw it in reset, give it a fixed seed, \
                     or set new-object=on to draw it anew for every episode.",
                ),
                _ => continue,
            };
            self.diagnostics.forbid_training(draw.at, message);
        }
    }
}
