//! Control flow. Episodes run side by side in SIMD lanes, so a tape cannot branch for just one.
//!
//! The tracer instead keeps a predicate, which says which lanes reach the code that it is tracing.
//! Predicates form a tree in which each arm of a branch is a child. `return`, `break`, `continue`
//! and `raise` are jumps, whose lanes wait at a target until the other lanes arrive there too.

mod alias_sets;
mod branches;
mod exceptions;
mod filling;
mod fixed_point;
mod layout;
mod loops;
mod merge;

pub use exceptions::shortened;
pub use fixed_point::FixedPoint;
pub use layout::WINDOWS;

use super::budget::Budget;
use super::{Stop, Traced};
use crate::graph::{Graph, Id, ONE};
use crate::heap::{Point, Predicate, Slot, Value};
use evotab_tape::code::Op;

#[derive(Clone, Copy)]
pub struct PredicateData {
    pub parent: Predicate,
    pub depth: u32,
    /// `condition` is what the predicate adds to its parent, and `guard` is the whole conjunction.
    pub condition: Id,
    pub guard: Id,
    /// The arms of one branch have the same number, and so exclude each other.
    pub branch: u32,
}

/// A state of the heap that tracing can roll back to.
#[derive(Clone, Copy)]
pub struct Savepoint {
    pub undo_log: usize,
    pub now: Point,
    /// The number of exits that were waiting at their targets then.
    pub exits: usize,
}

/// An edge into a join: when and under what predicate some lanes left, and what they had written.
pub struct Exit {
    pub now: Point,
    pub changes: Vec<(Slot, Value)>,
    pub value: Value,
}

#[derive(Clone, Copy, PartialEq)]
pub enum JumpKind {
    Return,
    Break,
    Continue,
    /// A handler has the classes that it catches.
    Except(Value),
    /// No statement jumps here by kind. The tracer jumps to such a target by its index.
    Internal,
}

pub struct JumpTarget {
    pub kind: JumpKind,
    pub savepoint: Savepoint,
    pub exits: Vec<Exit>,
}

pub struct Control {
    predicates: Vec<PredicateData>,
    /// The innermost target is last.
    pub targets: Vec<JumpTarget>,
}

impl std::ops::Index<Predicate> for Control {
    type Output = PredicateData;
    fn index(&self, predicate: Predicate) -> &PredicateData {
        &self.predicates[predicate.0 as usize]
    }
}

impl Control {
    pub fn new() -> Self {
        let root =
            PredicateData { parent: Predicate(0), depth: 0, condition: ONE, guard: ONE, branch: 0 };
        Self { predicates: vec![root], targets: Vec::new() }
    }

    pub fn bytes(&self) -> usize {
        40 * (self.predicates.len() - 1)
    }

    fn next_branch(&self) -> u32 {
        self.predicates.len() as u32
    }

    fn child(
        &mut self,
        graph: &mut Graph,
        parent: Predicate,
        condition: Id,
        branch: u32,
    ) -> Predicate {
        let (guard, depth) = (graph.and(self[parent].guard, condition), self[parent].depth + 1);
        self.predicates.push(PredicateData { parent, depth, condition, guard, branch });
        Predicate(self.predicates.len() as u32 - 1)
    }

    /// The conditions from this predicate up to an ancestor, whose own condition is left out.
    fn conditions(&self, from: Predicate, ancestor: Predicate) -> impl Iterator<Item = Id> {
        let path = std::iter::successors(Some(from), |&it| Some(self[it].parent));
        path.take_while(move |it| *it != ancestor).map(|it| self[it].condition)
    }

    /// It also gives the ancestor's child on the way to each, unless one of the two is the ancestor.
    fn common_ancestor(
        &self,
        budget: &mut Budget,
        mut a: Predicate,
        mut b: Predicate,
    ) -> (Predicate, Option<[PredicateData; 2]>) {
        let (mut steps, mut walked) = ([None, None], 0);
        while a != b {
            let side = usize::from(self[b].depth > self[a].depth);
            let deeper = if side == 0 { &mut a } else { &mut b };
            steps[side] = Some(self[*deeper]);
            (*deeper, walked) = (self[*deeper].parent, walked + 1);
        }
        budget.charge(walked / 8);
        (a, steps[0].zip(steps[1]).map(Into::into))
    }

    /// Whether the lanes that left at `exit` could hold an object that was made at `created`.
    fn could_hold(&self, graph: &Graph, budget: &mut Budget, exit: Point, created: Point) -> bool {
        let may_overlap = |[a, b]: [PredicateData; 2]| {
            a.branch != b.branch && !graph.are_opposite(a.condition, b.condition)
        };
        let mut parting = || self.common_ancestor(budget, exit.predicate, created.predicate).1;
        created.time <= exit.time && parting().is_none_or(may_overlap)
    }

    /// The value that a condition must have in the lanes of a predicate, if that is plain to see.
    fn implies(&self, graph: &Graph, predicate: Predicate, condition: Id) -> Option<bool> {
        let parts = |id| {
            graph.operands_of(Op::And, id).into_iter().flat_map(|it| [it[0], it[1]]).chain([id])
        };
        self.conditions(predicate, Predicate(0)).flat_map(parts).find_map(|given| {
            let is_denied = || parts(condition).any(|it| graph.are_opposite(it, given));
            (given == condition || is_denied()).then_some(given == condition)
        })
    }

    /// The constant that a predicate's innermost test of the form `id == …` compares with.
    pub fn implied_value(&self, graph: &Graph, predicate: Predicate, id: Id) -> Option<f64> {
        let tests = self.conditions(predicate, Predicate(0));
        let test =
            tests.filter_map(|it| graph.operands_of(Op::Equal, it)).find(|it| it[0] == id)?;
        graph.as_constant(test[1])
    }

    pub fn waiting_exits(&self) -> usize {
        self.targets.iter().map(|target| target.exits.len()).sum()
    }

    /// Leaves for the innermost target of this kind.
    pub fn jump(&self, kind: JumpKind, value: Value) -> Traced {
        match self.targets.iter().rposition(|target| target.kind == kind) {
            Some(target) => Err(Stop::Jump(target, value)),
            None => Err(Stop::Limit("This is outside any loop or function.")),
        }
    }
}
