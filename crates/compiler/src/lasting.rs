//! Finds what an episode takes over from the one before it, or from a draw that Python makes once.
//!
//! Episodes are played side by side, so each must start from the same object. To check that,
//! all that an episode changes is made unknown, and the episode is traced again.

use super::episode::Episode;
use super::graph::{Id, ONE};
use super::heap::Role;
use super::liveness::behind;
use super::tracer::{Complaint, FUEL, Mark, Stop, Tracer};
use super::value::{Kind, Num, Slot, Table, Value};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeMap, BTreeSet, VecDeque};

const WAY_ON: &str = "evotab plays episodes side by side, so none can depend on an earlier one. \
                      Set it in reset, or set new-object=on to start every episode from a new object.";
const MOST_ROUNDS: usize = 8;

impl Tracer<'_> {
    /// The older slots that have changed since the mark, with their present values. It goes back there.
    fn undo_changes(&mut self, made: Mark) -> Vec<(Slot, Value)> {
        let mut changes = self.heap.changes_since(made.journal);
        self.go_back(made);
        changes.retain(|&(slot, value)| {
            let cell = &self.heap[slot];
            let is_required = cell.value == Value::Unbound && self.lasting.required.contains(&slot);
            cell.birth.time < made.now.time && cell.value != value && !is_required
        });
        changes
    }

    /// A value of which nothing is known, but for the form that it had in all of `later`.
    /// So `reset` may fill an array in place, or push the old items out of a full deque.
    fn stale(&mut self, slot: Slot, later: Value, unknown: Value) -> Value {
        let (first, later) = (self.heap[slot].value, self.alternatives(later));
        match (first, later[0].1) {
            // Whether it is there at all may tell one episode from another.
            _ if first == Value::Unbound || later.iter().any(|it| it.1 == Value::Unbound) => {
                let is_there = self.truth(unknown).unwrap_or(ONE);
                let is_missing = self.graph.not(is_there);
                // An unknown value would swallow the other case when the two are merged.
                let number = Num::python(is_there, Kind::Float);
                self.heap.either(vec![(is_there, number), (is_missing, Value::Unbound)])
            }
            (Value::Array(array), _) => {
                let own = self.heap[array].clone();
                let is_alike = |it: &(Id, Value)| matches!(it.1, Value::Array(other) if self.heap[other].shape == own.shape);
                if !later.iter().all(is_alike) {
                    return unknown;
                }
                let slots = own.slots.iter().map(|_| self.heap.slot(unknown)).collect();
                self.heap.view(slots, own.shape.clone(), own.kind)
            }
            (Value::List(list), _) if later.iter().all(|it| matches!(it.1, Value::List(_))) => {
                self.heap.list(self.heap[list].class, unknown, self.heap[list].limit)
            }
            (_, Value::Tuple(items))
                if self.heap[items].length.is_none()
                    && self.heap.limit_of(slot) == Some(self.heap[items].count) =>
            {
                self.heap.tuple(vec![unknown; self.heap[items].count])
            }
            _ => unknown,
        }
    }

    /// The shortest way to spell each slot, from the environment or from the file's top level.
    fn slot_names(&self, env: Value, module: Table) -> FxHashMap<Slot, String> {
        let mut waiting =
            VecDeque::from([(env, "self".to_owned()), (Value::Module(module), String::new())]);
        let (mut names, mut seen) = (FxHashMap::default(), FxHashSet::default());
        while let Some((value, name)) = waiting.pop_front() {
            let slots: Vec<(Slot, String)> = match value {
                _ if !seen.insert(value) => continue,
                Value::Class(table) if self.heap[table].is_library => continue,
                Value::Module(table) if table != module => continue,
                Value::Object(table)
                | Value::Class(table)
                | Value::Module(table)
                | Value::Dict(table) => {
                    let named = |&(key, slot): &(Value, Slot)| match self.spelled(key) {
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
                Value::List(list) => vec![(self.heap[list].contents, name)],
                Value::Tuple(items) => {
                    waiting.extend(
                        self.heap.items(items).iter().map(|&it| (it, format!("{name}[…]"))),
                    );
                    continue;
                }
                _ => continue,
            };
            for (slot, name) in slots {
                waiting.push_back((self.heap[slot].value, name.clone()));
                names.entry(slot).or_insert(name);
            }
        }
        names
    }

    /// The slots whose values from an earlier episode reach a later one. None if that is too hard to find.
    fn lasting_slots(&mut self, first: &Episode) -> Option<Vec<Slot>> {
        let mut changed: BTreeMap<Slot, Value> =
            self.undo_changes(first.made).into_iter().collect();
        for _ in 0..MOST_ROUNDS {
            if changed.is_empty() {
                return Some(Vec::new());
            }
            let mut stale = BTreeMap::new();
            for (&slot, &later) in &changed {
                let unknown = self.unknown("", true);
                let value = self.stale(slot, later, Value::Unknown(unknown));
                self.heap.write(slot, value);
                stale.insert(unknown.id, slot);
                self.lasting.changed_at.entry(slot).or_insert(self.at);
            }
            self.needed.clear();
            let live = match self.second_episode(first) {
                Ok(phases) => behind(&self.graph, &phases.each_ref(), &self.needed),
                Err(Stop::Unknown(unknown)) => behind(&self.graph, &[], &[unknown.id]),
                Err(_) => return None,
            };
            let lasting: Vec<Slot> =
                stale.into_iter().filter(|it| live.contains(&it.0)).map(|it| it.1).collect();
            // A branch that only a later episode takes may change more.
            let count = changed.len();
            self.undo_changes(first.made)
                .into_iter()
                .for_each(|(slot, value)| _ = changed.entry(slot).or_insert(value));
            if !lasting.is_empty() || changed.len() == count {
                return Some(lasting);
            }
        }
        None
    }

    /// The heap must be as a step finds it. It is left as `__init__` made it.
    pub(super) fn object_to_lasting_state(&mut self, episode: &Episode, module: Table) {
        let fuel = std::mem::replace(&mut self.fuel, FUEL);
        self.allow_as_much_memory_again();
        let (at, slots) = (self.at, self.lasting_slots(episode));
        (self.at, self.fuel) = (at, fuel);
        let Some(slots) = slots else {
            return self.object(
                "This file is too large for evotab to check that reset puts everything back. If it does, set new-object=on.",
            );
        };
        let names = if slots.is_empty() {
            FxHashMap::default()
        } else {
            self.slot_names(episode.env, module)
        };
        let mut named = BTreeSet::new();
        for slot in slots {
            let name = names.get(&slot).map_or("What this line changes", String::as_str);
            if named.insert(name) {
                let message = format!(
                    "{name} lasts from one episode into the next, where training depends on it. {WAY_ON}"
                );
                self.objections.push(Complaint { at: self.lasting.changed_at[&slot], message });
            }
        }
    }

    /// Draws that training needs, and that Python does not make anew for each episode.
    pub(super) fn object_to_fixed_draws(&mut self, episode: &Episode, is_made_anew: bool) {
        let live = behind(&self.graph, &[&episode.reset, &episode.step, &episode.behaviour.0], &[]);
        for draw in self.drawn.iter().filter(|it| live.contains(&it.id)) {
            let message = match (draw.is_seeded, draw.id < episode.first_of_reset) {
                (true, _) => format!(
                    "These numbers come from a fixed seed, and evotab cannot repeat what {} gives here. It repeats uniform, normal and \
                     whole numbers, choices with replacement and shuffles, from a seed that is a known whole number, up to the first \
                     other draw or unknown call. Use only those, or draw in reset without a seed.",
                    draw.called.map_or("Python", |it| &self.heap[it])
                ),
                (false, true) if !is_made_anew => {
                    "Python draws this once, and it lasts through all episodes. Draw it in reset, give it a fixed seed, \
                     or set new-object=on to draw it anew for every episode.".to_owned()
                }
                _ => continue,
            };
            self.objections.push(Complaint { at: draw.at, message });
        }
    }
}
