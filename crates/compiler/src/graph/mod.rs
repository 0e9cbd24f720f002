//! The graph of what a file computes, in static single assignment (SSA) form.
//!
//! Each node is one number, computed from other nodes. There are no basic blocks: a branch is a
//! select, and a loop is a range of nodes with phis. Equal nodes are shared.
//!
//! A node is *known* if its value is settled before the episode, and *dynamic* if it depends on an
//! action, the state or a random draw. Known operands are folded to a constant at once, in `f64`.
//! The exception is a number that depends on an argument of `__init__`: it is known, but keeps its
//! nodes, so that the argument can be varied later.

mod intervals;
mod liveness;
mod simplify;

pub use intervals::{ANY, Interval, NORMAL, TRUTH, UNIFORM};
pub use liveness::{Liveness, dependencies, poisoned};
pub use simplify::fold;

use crate::heap::Poison;
use evotab_tape::code::{Op, PhysicsCall};
use rustc_hash::FxHashMap;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id(pub u32);

pub const ZERO: Id = Id(0);
pub const ONE: Id = Id(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Def {
    Const(u64),
    /// This argument of `__init__` is multiplied by the factor, which is 1 unless it is varied.
    Factor(u32),
    Action(u32),
    /// A value that is carried from one step, or one iteration of a loop, to the next.
    Phi(u32),
    Apply(Op, [Id; 3]),
    Random(Op, u32),
    /// Picks an item from one of the graph's lists by a dynamic index.
    Gather(Id, u32),
    /// Likewise, from one of the graph's tables of data.
    Lookup(Id, u32),
    /// Calls the wrapped task with a list of arguments, and has this many results. A call of the
    /// physics has its place among the graph's `calls` instead, and a result for some slots.
    Call(Op, u32, u32),
    Result(Id, u32),
    Check(Op, [Id; 2], u32),
    /// Stands for what could not be compiled, with the number of its cause in `Diagnostics`.
    Poison(u32),
}

#[derive(Clone, Copy)]
pub struct Node {
    pub def: Def,
    /// The value before the episode, with every factor at 1. It is `None` for a dynamic node.
    pub known: Option<f64>,
    /// A bit for each argument of `__init__` that the node depends on.
    pub factors: u32,
    pub is_bool: bool,
    /// Whether the node depends on a constant that is infinite or NaN in `f32`.
    pub may_be_infinite: bool,
}

#[derive(Clone, Copy)]
pub struct Phi {
    pub node: Id,
    pub initial: Id,
    pub next: Id,
    pub is_real: bool,
    /// Whether Python surely holds the number in 64 bits. One of NumPy's floats may have 32.
    pub is_double: bool,
}

/// A loop that was not unrolled. Its nodes are repeated while `again` is true in any lane.
#[derive(Clone)]
pub struct Loop {
    pub nodes: std::ops::Range<Id>,
    pub phis: Vec<Id>,
    pub again: Id,
    pub site: u32,
}

/// A check at run time. If it has a `needed_by`, it is made only if that node is live.
#[derive(Clone, Copy)]
pub struct Check {
    pub node: Id,
    pub needed_by: Option<Id>,
}

/// The roots of one tape: its outputs, and the checks and loops that it runs.
#[derive(Default)]
pub struct Region {
    pub outputs: Vec<Id>,
    pub checks: Vec<Check>,
    pub loops: Vec<Loop>,
}

#[derive(Default)]
pub struct Graph {
    /// Whether the tapes will compute in `f64`.
    pub is_double: bool,
    pub nodes: Vec<Node>,
    pub phis: Vec<Phi>,
    pub lists: Vec<Vec<Id>>,
    /// They have no outputs yet, since those are only the live results.
    pub calls: Vec<PhysicsCall>,
    /// Each has whether it holds a number that is infinite or NaN in `f32`.
    pub tables: Vec<(Rc<[f64]>, bool)>,
    /// The total length of the lists, which counts towards the limit on memory.
    pub listed: usize,
    /// A bit for each argument of `__init__` whose value has decided the shape of the graph.
    pub specialised: u32,
    /// The file's name for a node, with a rank that says how good a name it is.
    labels: FxHashMap<Id, (u8, Rc<str>)>,
    interned: FxHashMap<Def, Id>,
    interned_lists: FxHashMap<Vec<Id>, u32>,
}

pub fn arity(op: Op) -> usize {
    use Op::*;
    match op {
        Select => 3,
        Neg | Abs | Sqrt | Floor | Round | Sin | Cos | Tanh | Exp | Ln | Erf | Not | Copy
        | Single | Encode | Decode => 1,
        _ => 2,
    }
}

impl std::ops::Index<Id> for Graph {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl Graph {
    pub fn new(is_double: bool) -> Self {
        let mut graph = Self { is_double, ..Self::default() };
        graph.constant(0.0);
        graph.constant(1.0);
        graph
    }

    /// Rounds a number as the tapes will hold it.
    pub fn in_precision(&self, value: f64) -> f64 {
        // Processors differ in the NaN that they make.
        match value {
            _ if value.is_nan() => f64::NAN,
            _ if self.is_double => value,
            _ => (value as f32).into(),
        }
    }

    /// Skips a last rounding to `f32`, if the node is one.
    pub fn unrounded(&self, id: Id) -> Id {
        self.operands_of(Op::Single, id).map_or(id, |it| it[0])
    }

    pub fn next_id(&self) -> Id {
        Id(self.nodes.len() as u32)
    }

    pub fn operands<'a>(&'a self, def: &'a Def) -> impl Iterator<Item = Id> + Clone + 'a {
        let (own, list): (&[Id], _) = match def {
            Def::Apply(op, operands) => (&operands[..arity(*op)], None),
            Def::Check(_, operands, _) => (operands, None),
            Def::Gather(index, list) => (std::slice::from_ref(index), Some(*list)),
            Def::Call(_, list, _) => (&[], Some(*list)),
            Def::Result(own, _) | Def::Lookup(own, _) => (std::slice::from_ref(own), None),
            _ => (&[], None),
        };
        own.iter().chain(list.into_iter().flat_map(|list| &self.lists[list as usize])).copied()
    }

    /// Adds a node even if an equal one exists, which `intern` would share.
    pub fn add(&mut self, def: Def, known: Option<f64>, is_bool: bool) -> Id {
        let own = if let Def::Factor(argument) = def { 1 << argument } else { 0 };
        let factors = self.operands(&def).fold(own, |all, it| all | self[it].factors);
        let may_be_infinite = match known {
            Some(value) => !(value as f32).is_finite(),
            None if let Def::Lookup(_, table) = def => self.tables[table as usize].1,
            None if let Def::Call(Op::Physics, ..) = def => false,
            None => !is_bool && self.operands(&def).any(|it| self[it].may_be_infinite),
        };
        self.nodes.push(Node { def, known, factors, is_bool, may_be_infinite });
        Id(self.nodes.len() as u32 - 1)
    }

    pub fn intern(&mut self, def: Def, known: Option<f64>, is_bool: bool) -> Id {
        if let Some(&id) = self.interned.get(&def) {
            return id;
        }
        let id = self.add(def, known, is_bool);
        self.interned.insert(def, id);
        id
    }

    pub fn constant(&mut self, value: f64) -> Id {
        // Processors differ in the NaN that they make.
        let value = if value.is_nan() { f64::NAN } else { value };
        let is_bool = value.to_bits() == 0 || value == 1.0;
        self.intern(Def::Const(value.to_bits()), Some(value), is_bool)
    }

    /// Gives the node's value if it is known and depends on no argument.
    pub fn as_constant(&self, id: Id) -> Option<f64> {
        self[id].known.filter(|_| self[id].factors == 0)
    }

    pub fn add_phi(&mut self, is_bool: bool, is_real: bool) -> Id {
        let node = self.add(Def::Phi(self.phis.len() as u32), None, is_bool);
        self.phis.push(Phi { node, initial: ZERO, next: node, is_real, is_double: false });
        node
    }

    pub fn phi(&self, id: Id) -> Option<Phi> {
        if let Def::Phi(place) = self[id].def { Some(self.phis[place as usize]) } else { None }
    }

    fn list(&mut self, items: Vec<Id>) -> u32 {
        *self.interned_lists.entry(items).or_insert_with_key(|items| {
            self.listed += items.len();
            self.lists.push(items.clone());
            self.lists.len() as u32 - 1
        })
    }

    /// An index out of range gives any item.
    pub fn gather(&mut self, index: Id, items: Vec<Id>) -> Id {
        if let Some(index) = self.as_constant(index) {
            return items[(index as usize).min(items.len() - 1)];
        }
        if items.iter().all(|item| *item == items[0]) {
            return items[0];
        }
        let is_bool = items.iter().all(|&item| self[item].is_bool);
        let list = self.list(items);
        self.intern(Def::Gather(index, list), None, is_bool)
    }

    /// An index out of range gives any number of the table.
    pub fn lookup(&mut self, index: Id, numbers: &Rc<[f64]>, is_bool: bool) -> Id {
        let is_same = |own: &Rc<[f64]>| {
            let bits = |it: &f64| it.to_bits();
            Rc::ptr_eq(own, numbers) || own.iter().map(bits).eq(numbers.iter().map(bits))
        };
        let table = self.tables.iter().position(|it| is_same(&it.0)).unwrap_or_else(|| {
            self.tables.push((numbers.clone(), numbers.iter().any(|&it| !(it as f32).is_finite())));
            self.tables.len() - 1
        });
        // Equal tables are shared, and the next search need not compare this one again.
        self.tables[table].0 = numbers.clone();
        match self.as_constant(index) {
            Some(index) => self.constant(numbers[(index as usize).min(numbers.len() - 1)]),
            None => self.intern(Def::Lookup(index, table as u32), None, is_bool),
        }
    }

    /// The results directly follow the call, since a machine keeps only those of the last call.
    pub fn call(&mut self, op: Op, arguments: Vec<Id>, results: u32) -> Vec<Id> {
        let list = self.list(arguments);
        let call = self.intern(Def::Call(op, list, results), None, false);
        (0..results).map(|index| self.intern(Def::Result(call, index), None, false)).collect()
    }

    /// Gives the node of each of these slots after the call.
    pub fn call_physics(
        &mut self,
        call: PhysicsCall,
        arguments: Vec<Id>,
        slots: &[u32],
    ) -> Vec<Id> {
        let number = self.calls.iter().position(|it| *it == call).unwrap_or_else(|| {
            self.calls.push(call);
            self.calls.len() - 1
        });
        let list = self.list(arguments);
        let def = Def::Call(Op::Physics, list, number as u32);
        // An earlier call with the same arguments serves only if it has all these results.
        let has_all =
            |call: &Id| slots.iter().all(|&it| self.interned.contains_key(&Def::Result(*call, it)));
        let call = self
            .interned
            .get(&def)
            .copied()
            .filter(has_all)
            .unwrap_or_else(|| self.add(def, None, false));
        self.interned.insert(def, call);
        slots.iter().map(|&slot| self.intern(Def::Result(call, slot), None, false)).collect()
    }

    pub fn unary(&mut self, op: Op, a: Id) -> Id {
        self.apply(op, [a, ZERO, ZERO])
    }

    pub fn binary(&mut self, op: Op, a: Id, b: Id) -> Id {
        self.apply(op, [a, b, ZERO])
    }

    pub fn with_const(&mut self, op: Op, a: Id, b: f64) -> Id {
        let b = self.constant(b);
        self.binary(op, a, b)
    }

    pub fn not(&mut self, a: Id) -> Id {
        self.unary(Op::Not, a)
    }

    pub fn and(&mut self, a: Id, b: Id) -> Id {
        self.binary(Op::And, a, b)
    }

    pub fn or(&mut self, a: Id, b: Id) -> Id {
        self.binary(Op::Or, a, b)
    }

    pub fn select(&mut self, condition: Id, then: Id, otherwise: Id) -> Id {
        self.apply(Op::Select, [condition, then, otherwise])
    }

    /// Converts a number to 1 or 0, as Python's `bool` does.
    pub fn truth(&mut self, a: Id) -> Id {
        if self[a].is_bool {
            return a;
        }
        let is_zero = self.not(a);
        self.not(is_zero)
    }

    /// Builds a chain of selects, in which the first true guard wins and the last is not tested.
    pub fn select_first(&mut self, cases: &[(Id, Id)]) -> Id {
        let Some((last, others)) = cases.split_last() else { return ZERO };
        others.iter().rev().fold(last.1, |later, &(guard, term)| self.select(guard, term, later))
    }

    pub fn operands_of(&self, op: Op, id: Id) -> Option<[Id; 3]> {
        if let Def::Apply(own, operands) = self[id].def
            && own == op
        {
            Some(operands)
        } else {
            None
        }
    }

    pub fn are_opposite(&self, a: Id, b: Id) -> bool {
        let negates = |a, b| self.operands_of(Op::Not, a).is_some_and(|it| it[0] == b);
        negates(a, b) || negates(b, a)
    }

    /// Rebuilds an expression with the nodes that `replace` gives. It fails if the expression
    /// reaches an input or a draw that is not replaced, or is too deep to be worth computing again.
    pub fn substitute(
        &mut self,
        id: Id,
        replace: &dyn Fn(&Self, Id) -> Option<Id>,
        done: &mut FxHashMap<Id, Option<Id>>,
        depth: usize,
    ) -> Option<Id> {
        if let Some(found) = replace(self, id).map(Some).or_else(|| done.get(&id).copied()) {
            return found;
        }
        let (def, depth) = (self[id].def, depth.checked_sub(1)?);
        let operands: Vec<Id> = self.operands(&def).collect();
        let operands: Option<Vec<Id>> =
            operands.into_iter().map(|it| self.substitute(it, replace, done, depth)).collect();
        let found = operands.and_then(|mut new| match def {
            Def::Apply(op, _) => {
                Some(self.apply(op, [0, 1, 2].map(|at| *new.get(at).unwrap_or(&ZERO))))
            }
            Def::Gather(..) => Some(self.gather(new.remove(0), new)),
            Def::Lookup(_, table) => {
                let numbers = self.tables[table as usize].0.clone();
                Some(self.lookup(new[0], &numbers, self[id].is_bool))
            }
            Def::Call(op @ Op::BaseObserve, _, results) => {
                Some(Id(self.call(op, new, results)[0].0 - 1))
            }
            Def::Result(_, index) => Some(Id(new[0].0 + 1 + index)),
            _ => None,
        });
        done.insert(id, found);
        found
    }

    /// Gives a known value to code whose shape will depend on it, such as a size or a branch. The
    /// arguments behind that value can then no longer be varied.
    pub fn specialise(&mut self, id: Id) -> Option<f64> {
        self[id].known.inspect(|_| self.specialised |= self[id].factors)
    }

    pub fn join_poison(&mut self, a: Poison, b: Poison) -> Poison {
        Poison {
            id: self.binary(Op::Max, a.id, b.id),
            is_read_only: a.is_read_only && b.is_read_only,
        }
    }

    pub fn label(&mut self, id: Id, rank: u8, name: Rc<str>) {
        if self[id].known.is_none() && self.labels.get(&id).is_none_or(|it| it.0 < rank) {
            self.labels.insert(id, (rank, name));
        }
    }

    /// A name for plots and sliders, from the variable or attribute that holds the node.
    pub fn name_of(&self, id: Id) -> Option<String> {
        let id = self.unrounded(id);
        let of_angle = |word: &str, op| {
            let [angle, ..] = self.operands_of(op, id).filter(|it| self.phi(it[0]).is_some())?;
            Some(format!("{word} {}", self.name_of(angle)?))
        };
        let versions = self.phi(id).into_iter().flat_map(|it| [it.initial, it.next]).chain([id]);
        let label = versions.filter_map(|it| self.labels.get(&it)).max_by_key(|it| it.0);
        let label = label.map(|it| it.1.trim_start_matches('_').replace('_', " "));
        of_angle("cos", Op::Cos).or_else(|| of_angle("sin", Op::Sin)).or(label)
    }
}
