//! Finds the phis of code that is repeated: `step`, or the body of a loop that is not unrolled.
//!
//! The body is traced, and each older slot that it changed gets a layout that covers its values
//! before and after. Then the trace is rolled back and repeated with phis in those slots, until the
//! layouts stop widening. The phis of `step` are what the episode's state is made from.

use super::Savepoint;
use super::alias_sets::AliasMember;
use super::layout::{Flattened, Layout, Widening};
use crate::graph::{Id, ONE, ZERO};
use crate::heap::{Slot, Value};
use crate::trace::{Stop, Traced, Tracer, Work};
use std::collections::{BTreeMap, BTreeSet};

const PRECISE_PASSES: usize = 8;
const MOST_PASSES: usize = 200;
const HELD_TWICE: &str = "A list that grows holds one array, list or object twice, and it is changed in \
                          place. Give each item its own, with .copy().";

pub struct FixedPoint {
    /// The last pass's nodes begin here. It may also use older ones, which are loop-invariant.
    pub first_node: Id,
    pub phis: Vec<Id>,
    /// This is the heap at the start of an iteration.
    pub start: Savepoint,
    /// The body's value, if any lane reaches its end. The heap is then as the body left it.
    pub value: Option<Value>,
}

/// The lengths of the lists that a discarded trace must not add to.
pub struct Snapshot {
    pub checks: usize,
    loops: usize,
    pub errors: usize,
    pub live_poison: usize,
    pub draws: [u32; 2],
    exits: Vec<usize>,
}

impl<'a> Tracer<'a> {
    pub fn snapshot(&self) -> Snapshot {
        let exits = self.control.targets.iter().map(|target| target.exits.len()).collect();
        Snapshot {
            checks: self.region.checks.len(),
            loops: self.region.loops.len(),
            errors: self.diagnostics.errors.len(),
            live_poison: self.diagnostics.live_poison.len(),
            draws: self.random.counts,
            exits,
        }
    }

    pub fn restore(&mut self, snapshot: &Snapshot) {
        self.region.checks.truncate(snapshot.checks);
        self.region.loops.truncate(snapshot.loops);
        self.diagnostics.errors.truncate(snapshot.errors);
        self.diagnostics.live_poison.truncate(snapshot.live_poison);
        self.random.counts = snapshot.draws;
        let targets = self.control.targets.iter_mut().zip(&snapshot.exits);
        targets.for_each(|(target, &kept)| target.exits.truncate(kept));
    }

    /// Traces some work for its result alone, and undoes its writes, checks and errors.
    pub fn speculate<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let (snapshot, savepoint) = (self.snapshot(), self.savepoint());
        let outcome = work(self);
        self.roll_back(savepoint);
        self.restore(&snapshot);
        outcome
    }

    fn flatten_all(&mut self, layouts: &BTreeMap<Slot, Layout>) -> Traced<Flattened> {
        let mut flat = Flattened::default();
        for (&slot, layout) in layouts {
            self.flatten(layout, &[(ONE, self.heap[slot].value)], &mut flat)?;
        }
        Ok(flat)
    }

    fn widen_all(
        &mut self,
        layouts: &mut BTreeMap<Slot, Layout>,
        widening: Widening,
    ) -> Traced<()> {
        layouts.iter_mut().try_for_each(|(&slot, layout)| {
            let limit = self.heap.limit_of(slot);
            self.widen(layout, self.heap[slot].value, Widening { limit, ..widening })
        })
    }

    pub fn fixed_point(&mut self, body: Work<'_, 'a>) -> Traced<FixedPoint> {
        let (snapshot, before, at) = (self.snapshot(), self.savepoint(), self.diagnostics.at);
        let (time, node) = (before.now.time, self.graph.next_id());
        let mut widening = Widening { time, node, widens_all: false, depth: 0, limit: None };
        let (mut layouts, mut alias_sets) = (BTreeMap::new(), Vec::new());
        let mut distinct = BTreeSet::new();
        for pass in 0..MOST_PASSES {
            // `entry`, `header` and `exit` have the phis' initial values, themselves and their next values.
            let entry = self.flatten_all(&layouts)?;
            let (first_node, mut header) = (self.graph.next_id(), Flattened::default());
            for (&slot, layout) in &layouts {
                let value = self.instantiate(layout, &mut header)?;
                self.heap.write(slot, value);
            }
            self.heap.add_alias_sets(&alias_sets, &header, &distinct);
            let start = self.savepoint();
            let outcome = body(self);
            let value = self.defer_jump(outcome)?;
            self.diagnostics.at = at;

            let (mut wider, written) = (layouts.clone(), self.heap.changes_since(start.undo_log));
            widening.widens_all = pass >= PRECISE_PASSES;
            let mut exit = None;
            if value.is_some() {
                let outer = written.iter().filter(|it| self.heap[it.0].created.time < time);
                outer.for_each(|it| _ = wider.entry(it.0).or_default());
                self.widen_all(&mut wider, widening)?;
                exit = (wider == layouts).then(|| self.flatten_all(&layouts)).transpose()?;
            }
            if wider == layouts {
                // The layouts have settled. The alias sets must settle too, if the body writes to them.
                // If a list's items start out distinct, a check at run time keeps them so.
                let starts_distinct = self.duplicates(&entry)?.is_empty();
                distinct = entry.listed.keys().copied().filter(|_| starts_distinct).collect();
                let mut found =
                    self.heap.find_alias_sets(&entry, exit.as_ref(), &header, &alias_sets, time);
                found.retain(|group| !group.iter().all(|it| it.is_among(&distinct)));
                let is_written = |member: &AliasMember| {
                    written.binary_search_by_key(&member.slot(&header), |it| it.0).is_ok()
                };
                if found == alias_sets
                    || !found.iter().flatten().any(is_written) && alias_sets.is_empty()
                {
                    if found != alias_sets {
                        self.heap.add_alias_sets(&found, &header, &distinct);
                    }
                    if let Some(exit) = &exit
                        && distinct.iter().any(|&copy| is_written(&AliasMember::Copy(copy)))
                    {
                        for (length, is_duplicate) in self.duplicates(exit)? {
                            self.add_check(is_duplicate, Some(length), HELD_TWICE);
                        }
                    }
                    self.graph.connect_phis(&header, &entry, exit.as_ref());
                    return Ok(FixedPoint { first_node, phis: header.numbers, start, value });
                }
                alias_sets = found;
            }
            self.roll_back(before);
            self.restore(&snapshot);
            // The layouts must cover the initial values too. That takes two rounds, since
            // a tuple that becomes a window forgets its items.
            (0..2).try_for_each(|_| self.widen_all(&mut wider, widening))?;
            if wider != layouts {
                (layouts, alias_sets) = (wider, Vec::new());
            }
        }
        Err(Stop::Limit(
            "What is kept from one step or round to the next never settles into one form.",
        ))
    }

    /// For lists of dynamic length, gives the length and a node that is true if an item repeats.
    fn duplicates(&mut self, flat: &Flattened) -> Traced<BTreeSet<(Id, Id)>> {
        let (mut taken, mut duplicates) = (BTreeMap::new(), BTreeMap::new());
        for (&copy, (length, guards)) in &flat.listed {
            self.spend(guards.len())?;
            for (&source, &guard) in flat.slots[copy].iter().zip(guards) {
                let [before, twice] = taken.entry(source).or_insert([ZERO; 2]);
                let again = self.graph.and(*before, guard);
                (*before, *twice) = (self.graph.or(*before, guard), self.graph.or(*twice, again));
                duplicates.insert(source, (*length, *twice));
            }
        }
        Ok(duplicates.into_values().filter(|it| it.1 != ZERO).collect())
    }
}
