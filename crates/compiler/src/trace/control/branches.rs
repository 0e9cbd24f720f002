//! If-conversion, which turns branches into selects.
//!
//! A known condition simply chooses its arm. For a dynamic one, each arm is traced under its own
//! predicate, its writes are collected, and the heap is rolled back. At the join, each slot that
//! any arm wrote gets a select between the values that the arms left in it.

use super::{Exit, JumpKind, JumpTarget, Savepoint};
use crate::graph::{Id, ONE, ZERO};
use crate::heap::{Slot, Value};
use crate::trace::{Arm, Stop, Traced, Tracer, catch_poison};

impl<'a> Tracer<'a> {
    pub fn implied(&mut self, condition: Id) -> Option<bool> {
        self.budget.charge(self.control[self.heap.now.predicate].depth as usize / 4);
        self.control.implies(&self.graph, self.heap.now.predicate, condition)
    }

    /// The condition's value, if it is known or the current predicate implies it.
    pub fn static_condition(&mut self, condition: Id) -> Option<bool> {
        let known = self.graph.specialise(condition).map(|value| value != 0.0);
        known.or_else(|| self.implied(condition))
    }

    pub fn savepoint(&mut self) -> Savepoint {
        self.heap.now.time += 1;
        let (undo_log, exits) = (self.heap.undo_log.len(), self.control.waiting_exits());
        Savepoint { undo_log, now: self.heap.now, exits }
    }

    pub fn roll_back(&mut self, savepoint: Savepoint) {
        self.heap.roll_back(savepoint.undo_log);
        self.heap.now.predicate = savepoint.now.predicate;
    }

    fn exit(&mut self, savepoint: Savepoint, value: Value) -> Traced<Exit> {
        self.spend(1 + (self.heap.undo_log.len() - savepoint.undo_log) / 2)?;
        let changes = self.heap.changes_since(savepoint.undo_log);
        let exit = Exit { now: self.heap.now, changes, value };
        self.heap.bytes += 4 * exit.changes.len();
        self.heap.now.time += 1;
        Ok(exit)
    }

    /// Gives the value if the lanes go on. Lanes that jump are left waiting at their target.
    pub fn defer_jump(&mut self, outcome: Traced) -> Traced<Option<Value>> {
        match catch_poison(outcome) {
            Ok(value) => Ok(Some(value)),
            Err(Stop::Jump(target, value)) => {
                let exit = self.exit(self.control.targets[target].savepoint, value)?;
                self.control.targets[target].exits.push(exit);
                Ok(None)
            }
            Err(Stop::Unreachable) => Ok(None),
            Err(limit) => Err(limit),
        }
    }

    /// Traces an arm for each guard, of which exactly one is true in each lane, and joins them.
    pub fn switch(&mut self, guards: &[Id], arm: Arm<'_, 'a, usize>) -> Traced {
        let possible: Vec<usize> = (0..guards.len())
            .filter(|&case| self.static_condition(guards[case]) != Some(false))
            .collect();
        if let [only] = possible[..] {
            return self.nested(|this| arm(this, only));
        }
        let (savepoint, mut exits, branch) =
            (self.savepoint(), Vec::new(), self.control.next_branch());
        for case in possible {
            self.heap.now.predicate =
                self.control.child(&mut self.graph, savepoint.now.predicate, guards[case], branch);
            let outcome = self.nested(|this| arm(this, case));
            if let Some(value) = self.defer_jump(outcome)? {
                exits.push(self.exit(savepoint, value)?);
            }
            self.roll_back(savepoint);
        }
        self.join(savepoint, &exits)
    }

    pub fn branch(&mut self, condition: Id, arm: Arm<'_, 'a, bool>) -> Traced {
        if let Some(holds) = self.static_condition(condition) {
            return arm(self, holds);
        }
        let guards = [condition, self.graph.not(condition)];
        self.switch(&guards, &mut |this, case| arm(this, case == 0))
    }

    /// Traces an arm for each case of a union, or just once for any other value.
    pub fn split(&mut self, value: Value, arm: Arm<'_, 'a, Value>) -> Traced {
        let Value::Union(union) = value else { return arm(self, value) };
        let (guards, values): (Vec<_>, Vec<_>) = self.heap[union].iter().copied().unzip();
        self.switch(&guards, &mut |this, case| arm(this, values[case]))
    }

    /// Traces a body that may jump to its own end, and joins all lanes that arrive there. The body
    /// is given the index of its target.
    pub fn with_target(&mut self, kind: JumpKind, body: Arm<'_, 'a, usize>) -> Traced {
        let (savepoint, place) = (self.savepoint(), self.control.targets.len());
        self.control.targets.push(JumpTarget { kind, savepoint, exits: Vec::new() });
        let outcome = match body(self, place) {
            Err(Stop::Jump(target, value)) if target == place => Ok(value),
            other => other,
        };
        let mut exits = self.control.targets.pop().map(|target| target.exits).unwrap_or_default();
        if exits.is_empty() {
            return outcome;
        }
        if let Some(value) = self.defer_jump(outcome)? {
            exits.push(self.exit(savepoint, value)?);
        }
        // Lanes that have failed, or that are still in a loop, take no part in the join.
        self.join(savepoint, &exits)
    }

    /// Goes on with the lanes of all these exits, and merges their writes and their values.
    fn join(&mut self, savepoint: Savepoint, exits: &[Exit]) -> Traced {
        let first = exits.first().ok_or(Stop::Unreachable)?.now.predicate;
        self.roll_back(savepoint);
        let common = exits.iter().fold(first, |predicate, exit| {
            self.control.common_ancestor(&mut self.budget, predicate, exit.now.predicate).0
        });
        let mut guards = Vec::new();
        for exit in exits {
            let conditions: Vec<Id> = self.control.conditions(exit.now.predicate, common).collect();
            self.budget.charge(conditions.len() * (1 + guards.len() / 32));
            // The selects test the earlier guards first, so their negations can be left out.
            let mut guard = ONE;
            for condition in conditions.into_iter().rev() {
                if !guards.iter().any(|&earlier| self.graph.are_opposite(condition, earlier)) {
                    guard = self.graph.and(guard, condition);
                }
            }
            guards.push(guard);
            self.spend(1)?;
        }
        let mut slots: Vec<Slot> =
            exits.iter().flat_map(|exit| &exit.changes).map(|it| it.0).collect();
        slots.sort_unstable();
        slots.dedup();
        for slot in slots {
            if self.heap[slot].is_dead {
                continue;
            }
            self.spend(exits.len())?;
            let (before, created, mut cases) =
                (self.heap[slot].value, self.heap[slot].created, Vec::new());
            for (exit, &guard) in exits.iter().zip(&guards) {
                if let Ok(index) = exit.changes.binary_search_by_key(&slot, |it| it.0) {
                    cases.push((guard, exit.changes[index].1));
                } else if self.control.could_hold(&self.graph, &mut self.budget, exit.now, created)
                {
                    cases.push((guard, before));
                }
            }
            let merged = self.select_first(&cases)?;
            self.heap.write(slot, merged);
        }
        // If some lanes have jumped past this join, the code after it runs under a narrower predicate.
        if self.control.waiting_exits() != savepoint.exits {
            let any = guards.iter().fold(ZERO, |any, &guard| self.graph.or(any, guard));
            let branch = self.control.next_branch();
            self.heap.now.predicate = if any == ONE {
                common
            } else {
                self.control.child(&mut self.graph, common, any, branch)
            };
        }
        let values: Vec<_> = guards.into_iter().zip(exits.iter().map(|exit| exit.value)).collect();
        self.select_first(&values)
    }
}
