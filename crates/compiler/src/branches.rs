//! Code that only some lanes reach. Each arm is traced on its own and undone, and then what the
//! arms have written is merged.

use super::graph::{Id, ONE, ZERO};
use super::heap::Birth;
use super::tracer::{Exit, Landing, Mark, PathData, Stop, Target, Traced, Tracer, valued};
use super::value::{Path, Slot, Value};
use evotab_tape::code::Op;

type Arm<'f, 'a, T> = &'f mut dyn FnMut(&mut Tracer<'a>, T) -> Traced;

impl<'a> Tracer<'a> {
    fn path(&self, path: Path) -> PathData {
        self.paths[path.0 as usize]
    }

    fn path_below(&mut self, parent: Path, literal: Id, fork: u32) -> Path {
        let PathData { guard, depth, .. } = self.path(parent);
        let guard = self.graph.and(guard, literal);
        self.heap.bytes += 40;
        self.paths.push(PathData { parent, depth: depth + 1, literal, guard, fork });
        Path(self.paths.len() as u32 - 1)
    }

    /// Their last common ancestor, and the steps that each takes from there if both go on.
    fn parting(&mut self, mut a: Path, mut b: Path) -> (Path, Option<[PathData; 2]>) {
        let (mut steps, mut walked) = ([None, None], 0);
        while a != b {
            let side = usize::from(self.path(b).depth > self.path(a).depth);
            let deeper = if side == 0 { &mut a } else { &mut b };
            steps[side] = Some(self.path(*deeper));
            (*deeper, walked) = (self.path(*deeper).parent, walked + 1);
        }
        self.fuel = self.fuel.saturating_sub(walked / 8);
        (a, steps[0].zip(steps[1]).map(Into::into))
    }

    /// Whether lanes that left at this moment could hold something that was made at that one.
    fn sees(&mut self, exit: Birth, birth: Birth) -> bool {
        let are_apart = |this: &Self, [a, b]: [PathData; 2]| {
            a.fork == b.fork || this.graph.are_opposite(a.literal, b.literal)
        };
        birth.time <= exit.time
            && self.parting(exit.path, birth.path).1.is_none_or(|it| !are_apart(self, it))
    }

    /// What the way here says of a condition.
    pub(super) fn implied(&mut self, condition: Id) -> Option<bool> {
        let parts = |id| self.graph.applied(Op::And, id).into_iter().flat_map(|it| [it[0], it[1]]);
        let mut step = self.path(self.heap.now.path);
        self.fuel = self.fuel.saturating_sub(step.depth as usize / 4);
        while step.depth > 0 {
            for given in parts(step.literal).chain([step.literal]) {
                if given == condition {
                    return Some(true);
                }
                if parts(condition).chain([condition]).any(|it| self.graph.are_opposite(it, given))
                {
                    return Some(false);
                }
            }
            step = self.path(step.parent);
        }
        None
    }

    pub(super) fn decided(&mut self, condition: Id) -> Option<bool> {
        self.pin(condition).map(|value| value != 0.0).or_else(|| self.implied(condition))
    }

    pub(super) fn waiting_exits(&self) -> usize {
        self.targets.iter().map(|target| target.exits.len()).sum()
    }

    pub(super) fn mark(&mut self) -> Mark {
        self.heap.now.time += 1;
        Mark { journal: self.heap.journal.len(), now: self.heap.now, exits: self.waiting_exits() }
    }

    pub(super) fn go_back(&mut self, mark: Mark) {
        self.heap.roll_back(mark.journal);
        self.heap.now.path = mark.now.path;
    }

    fn exit(&mut self, mark: Mark, value: Value) -> Traced<Exit> {
        self.spend(1 + (self.heap.journal.len() - mark.journal) / 2)?;
        let exit =
            Exit { now: self.heap.now, changes: self.heap.changes_since(mark.journal), value };
        self.heap.bytes += 4 * exit.changes.len();
        self.heap.now.time += 1;
        Ok(exit)
    }

    /// Gives the value if the lanes go on. If they jump, they wait at their target.
    pub(super) fn settle(&mut self, outcome: Traced) -> Traced<Option<Value>> {
        match valued(outcome) {
            Ok(value) => Ok(Some(value)),
            Err(Stop::Jump(target, value)) => {
                let exit = self.exit(self.targets[target].mark, value)?;
                self.targets[target].exits.push(exit);
                Ok(None)
            }
            Err(Stop::Dead) => Ok(None),
            Err(limit) => Err(limit),
        }
    }

    /// An arm for each guard, of which exactly one holds.
    pub(super) fn cases(&mut self, guards: &[Id], arm: Arm<'_, 'a, usize>) -> Traced {
        let possible: Vec<usize> =
            (0..guards.len()).filter(|&case| self.decided(guards[case]) != Some(false)).collect();
        if let [only] = possible[..] {
            return self.deeper(|this| arm(this, only));
        }
        let (mark, mut exits, fork) = (self.mark(), Vec::new(), self.paths.len() as u32);
        for case in possible {
            self.heap.now.path = self.path_below(mark.now.path, guards[case], fork);
            let outcome = self.deeper(|this| arm(this, case));
            if let Some(value) = self.settle(outcome)? {
                exits.push(self.exit(mark, value)?);
            }
            self.go_back(mark);
        }
        self.join(mark, &exits)
    }

    pub(super) fn branch(&mut self, condition: Id, arm: Arm<'_, 'a, bool>) -> Traced {
        if let Some(holds) = self.decided(condition) {
            return arm(self, holds);
        }
        let guards = [condition, self.graph.not(condition)];
        self.cases(&guards, &mut |this, case| arm(this, case == 0))
    }

    /// An arm for each thing that the value may be.
    pub(super) fn split(&mut self, value: Value, arm: Arm<'_, 'a, Value>) -> Traced {
        let Value::Either(either) = value else { return arm(self, value) };
        let (guards, values): (Vec<_>, Vec<_>) = self.heap[either].iter().copied().unzip();
        self.cases(&guards, &mut |this, case| arm(this, values[case]))
    }

    /// Runs code that may jump to its own end. It is given its target's place.
    pub(super) fn landing(&mut self, landing: Landing, body: Arm<'_, 'a, usize>) -> Traced {
        let (mark, place) = (self.mark(), self.targets.len());
        self.targets.push(Target { landing, mark, exits: Vec::new() });
        let outcome = match body(self, place) {
            Err(Stop::Jump(target, value)) if target == place => Ok(value),
            other => other,
        };
        let mut exits = self.targets.pop().map(|target| target.exits).unwrap_or_default();
        if exits.is_empty() {
            return outcome;
        }
        if let Some(value) = self.settle(outcome)? {
            exits.push(self.exit(mark, value)?);
        }
        // Lanes that are still going round a loop, or that have failed, are no part of it.
        self.join(mark, &exits)
    }

    pub(super) fn jump(&mut self, landing: Landing, value: Value) -> Traced {
        let place = self.targets.iter().rposition(|target| target.landing == landing);
        Err(place.map_or(Stop::Limit("This is outside any loop or function."), |place| {
            Stop::Jump(place, value)
        }))
    }

    /// The conditions from an ancestor down to this path, but for those that `excluded` make needless.
    fn guard_below(&mut self, ancestor: Path, mut path: Path, excluded: &[Id]) -> Id {
        let mut literals = Vec::new();
        while path != ancestor {
            literals.push(self.path(path).literal);
            path = self.path(path).parent;
        }
        self.fuel = self.fuel.saturating_sub(literals.len() * (1 + excluded.len() / 32));
        literals
            .retain(|&it| !excluded.iter().any(|&earlier| self.graph.are_opposite(it, earlier)));
        literals.into_iter().rev().fold(ONE, |all, literal| self.graph.and(all, literal))
    }

    fn join(&mut self, mark: Mark, exits: &[Exit]) -> Traced {
        let first = exits.first().ok_or(Stop::Dead)?.now.path;
        self.go_back(mark);
        let common = exits.iter().fold(first, |path, exit| self.parting(path, exit.now.path).0);
        let mut guards = Vec::new();
        for exit in exits {
            guards.push(self.guard_below(common, exit.now.path, &guards));
            self.spend(1)?;
        }
        let mut slots: Vec<Slot> =
            exits.iter().flat_map(|exit| &exit.changes).map(|it| it.0).collect();
        slots.sort_unstable();
        slots.dedup();
        for slot in slots {
            if self.heap[slot].is_retired {
                continue;
            }
            self.spend(exits.len())?;
            let (before, birth, mut cases) =
                (self.heap[slot].value, self.heap[slot].birth, Vec::new());
            for (exit, &guard) in exits.iter().zip(&guards) {
                match exit.changes.binary_search_by_key(&slot, |it| it.0) {
                    Ok(index) => cases.push((guard, exit.changes[index].1)),
                    Err(_) if self.sees(exit.now, birth) => cases.push((guard, before)),
                    Err(_) => {}
                }
            }
            let merged = self.first_of(&cases)?;
            self.heap.write(slot, merged);
        }
        if self.waiting_exits() != mark.exits {
            let any = guards.iter().fold(ZERO, |any, &guard| self.graph.or(any, guard));
            let fork = self.paths.len() as u32;
            self.heap.now.path =
                if any == ONE { common } else { self.path_below(common, any, fork) };
        }
        let values: Vec<_> = guards.into_iter().zip(exits.iter().map(|exit| exit.value)).collect();
        self.first_of(&values)
    }
}
