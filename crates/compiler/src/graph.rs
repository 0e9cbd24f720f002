//! What a file computes, as a graph in which each number is made once.
//!
//! What is known before an episode is worked out here, in `f64`. That includes what depends only
//! on the arguments of `__init__`, whose nodes stay in the graph so that two can be varied later.

use evotab_tape::code::{Op, python_modulo};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Id(pub u32);

pub(super) const ZERO: Id = Id(0);
pub(super) const ONE: Id = Id(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Form {
    Const(u64),
    /// What this argument is multiplied by.
    Factor(u32),
    Action(u32),
    /// Kept from the last step, or from the last round of a loop.
    Carried(u32),
    Apply(Op, [Id; 3]),
    Draw(Op, u32),
    /// An index into a list.
    Gather(Id, u32),
    /// Of the wrapped task, with a list of arguments and so many results.
    Call(Op, u32, u32),
    Result(Id, u32),
    Check(Op, [Id; 2], u32),
    /// What could not be compiled. Its problem counts only if training depends on it.
    Unknown(u32),
}

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub form: Form,
    /// With every factor at 1.
    pub known: Option<f64>,
    /// A bit for each argument that it depends on.
    pub factors: u32,
    pub is_truth: bool,
    /// Whether a constant that is not finite in `f32` may reach it.
    pub is_wild: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Carried {
    pub node: Id,
    pub first: Id,
    pub next: Id,
    pub is_real: bool,
    /// Whether Python holds it in 64 bits. One of NumPy's floats may well have 32 there too.
    pub is_double: bool,
}

#[derive(Default)]
pub(super) struct Graph {
    /// Whether the tapes will compute in `f64`.
    pub is_double: bool,
    pub nodes: Vec<Node>,
    pub carried: Vec<Carried>,
    pub lists: Vec<Vec<Id>>,
    /// The items of all lists.
    pub listed: usize,
    made: FxHashMap<Form, Id>,
    made_lists: FxHashMap<Vec<Id>, u32>,
}

pub(super) fn arity(op: Op) -> usize {
    use Op::*;
    match op {
        Select => 3,
        Neg | Abs | Sqrt | Floor | Round | Sin | Cos | Tanh | Exp | Ln | Erf | Not | Copy
        | Single | Encode | Decode => 1,
        _ => 2,
    }
}

/// CPython's `pow` is rounded correctly nearly always, and `libm`'s less often. A count such as
/// `rate *= 0.99` may be compared with a whole power, so that is worked out with twice the digits.
fn power(base: f64, exponent: f64) -> f64 {
    let usual = libm::pow(base, exponent);
    if exponent.fract() != 0.0
        || !(2.0..1e6).contains(&exponent)
        || !(1e-250..1e250).contains(&usual.abs())
    {
        return usual;
    }
    let product = |[a, a_rest]: [f64; 2], [b, b_rest]: [f64; 2]| {
        let (high, rest) = (a * b, libm::fma(a, b, -(a * b)) + (a * b_rest + a_rest * b));
        [high + rest, rest - (high + rest - high)]
    };
    let bits = (0..=(exponent as u32).ilog2()).rev().map(|bit| exponent as u32 >> bit & 1 == 1);
    bits.fold([1.0, 0.0], |so_far, is_set| {
        product(product(so_far, so_far), [if is_set { base } else { 1.0 }, 0.0])
    })[0]
}

pub(super) fn fold(op: Op, [a, b, c]: [f64; 3]) -> f64 {
    let truth = |holds: bool| f64::from(u8::from(holds));
    match op {
        Op::Add => a + b,
        Op::Sub => a - b,
        Op::Mul => a * b,
        Op::Div => a / b,
        Op::Mod => python_modulo(a, b),
        Op::Neg => -a,
        Op::Abs => a.abs(),
        Op::Sqrt => a.sqrt(),
        Op::Min if b < a => b,
        Op::Max if a < b => b,
        Op::Floor => a.floor(),
        Op::Round => a.round_ties_even(),
        Op::Single => (a as f32).into(),
        Op::Sin => libm::sin(a),
        Op::Cos => libm::cos(a),
        Op::Tanh => libm::tanh(a),
        Op::Exp => libm::exp(a),
        Op::Ln => libm::log(a),
        Op::Atan2 => libm::atan2(a, b),
        Op::Pow => power(a, b),
        Op::Erf => libm::erf(a),
        Op::BitAnd | Op::And => (a as i64 & b as i64) as f64,
        Op::BitOr | Op::Or => (a as i64 | b as i64) as f64,
        Op::BitXor => (a as i64 ^ b as i64) as f64,
        Op::Less => truth(a < b),
        Op::LessEqual => truth(a <= b),
        Op::Equal => truth(a == b),
        Op::Not => truth(a == 0.0),
        Op::Select if a == 0.0 => c,
        Op::Select => b,
        _ => a,
    }
}

impl std::ops::Index<Id> for Graph {
    type Output = Node;

    fn index(&self, id: Id) -> &Node {
        &self.nodes[id.0 as usize]
    }
}

impl Graph {
    pub(super) fn new(is_double: bool) -> Self {
        let mut graph = Self { is_double, ..Self::default() };
        graph.constant(0.0);
        graph.constant(1.0);
        graph
    }

    /// The number as the tapes will hold it.
    pub(super) fn held(&self, value: f64) -> f64 {
        // Processors differ in the NaN that they make.
        match value {
            _ if value.is_nan() => f64::NAN,
            _ if self.is_double => value,
            _ => (value as f32).into(),
        }
    }

    /// The node without a last rounding to `f32`.
    pub(super) fn unrounded(&self, id: Id) -> Id {
        self.applied(Op::Single, id).map_or(id, |it| it[0])
    }

    /// The id that the next node will get.
    pub(super) fn end(&self) -> Id {
        Id(self.nodes.len() as u32)
    }

    pub(super) fn operands<'a>(&'a self, form: &'a Form) -> impl Iterator<Item = Id> + Clone + 'a {
        let (own, list): (&[Id], _) = match form {
            Form::Apply(op, operands) => (&operands[..arity(*op)], None),
            Form::Check(_, operands, _) => (operands, None),
            Form::Gather(index, list) => (std::slice::from_ref(index), Some(*list)),
            Form::Call(_, list, _) => (&[], Some(*list)),
            Form::Result(call, _) => (std::slice::from_ref(call), None),
            _ => (&[], None),
        };
        own.iter().chain(list.into_iter().flat_map(|list| &self.lists[list as usize])).copied()
    }

    /// A new node, even if there is one like it.
    pub(super) fn add(&mut self, form: Form, known: Option<f64>, is_truth: bool) -> Id {
        let own = if let Form::Factor(argument) = form { 1 << argument } else { 0 };
        let factors = self.operands(&form).fold(own, |all, it| all | self[it].factors);
        let is_wild = match known {
            Some(value) => !(value as f32).is_finite(),
            None => !is_truth && self.operands(&form).any(|it| self[it].is_wild),
        };
        self.nodes.push(Node { form, known, factors, is_truth, is_wild });
        Id(self.nodes.len() as u32 - 1)
    }

    pub(super) fn shared(&mut self, form: Form, known: Option<f64>, is_truth: bool) -> Id {
        if let Some(&id) = self.made.get(&form) {
            return id;
        }
        let id = self.add(form, known, is_truth);
        self.made.insert(form, id);
        id
    }

    pub(super) fn constant(&mut self, value: f64) -> Id {
        // Processors differ in the NaN that they make.
        let value = if value.is_nan() { f64::NAN } else { value };
        let is_truth = value.to_bits() == 0 || value == 1.0;
        self.shared(Form::Const(value.to_bits()), Some(value), is_truth)
    }

    /// Its value, if no argument changes that.
    pub(super) fn fixed(&self, id: Id) -> Option<f64> {
        self[id].known.filter(|_| self[id].factors == 0)
    }

    pub(super) fn carry(&mut self, is_truth: bool, is_real: bool) -> Id {
        let node = self.add(Form::Carried(self.carried.len() as u32), None, is_truth);
        self.carried.push(Carried { node, first: ZERO, next: node, is_real, is_double: false });
        node
    }

    fn list(&mut self, items: Vec<Id>) -> u32 {
        *self.made_lists.entry(items).or_insert_with_key(|items| {
            self.listed += items.len();
            self.lists.push(items.clone());
            self.lists.len() as u32 - 1
        })
    }

    /// An index out of range gives any item.
    pub(super) fn gather(&mut self, index: Id, items: Vec<Id>) -> Id {
        if let Some(index) = self.fixed(index) {
            return items[(index as usize).min(items.len() - 1)];
        }
        if items.iter().all(|item| *item == items[0]) {
            return items[0];
        }
        let is_truth = items.iter().all(|&item| self[item].is_truth);
        let list = self.list(items);
        self.shared(Form::Gather(index, list), None, is_truth)
    }

    /// Its results follow it at once, since a machine keeps only those of the last call.
    pub(super) fn call(&mut self, op: Op, arguments: Vec<Id>, results: u32) -> Vec<Id> {
        let list = self.list(arguments);
        let call = self.shared(Form::Call(op, list, results), None, false);
        (0..results).map(|index| self.shared(Form::Result(call, index), None, false)).collect()
    }

    pub(super) fn apply(&mut self, op: Op, operands: [Id; 3]) -> Id {
        if op == Op::Single && !self.is_double {
            return operands[0];
        }
        let [a, b, c] = operands.map(|id| self[id].known);
        let known = a.zip(b).zip(c).map(|((a, b), c)| fold(op, [a, b, c]));
        if let Some(value) = known
            && (operands.iter().all(|&id| self[id].factors == 0) || self.tests_a_sign(op, operands))
        {
            return self.constant(value);
        }
        if let Some(simpler) = self.simplified(op, operands) {
            return simpler;
        }
        let is_truth = match op {
            Op::Select => self[operands[1]].is_truth && self[operands[2]].is_truth,
            _ => matches!(op, Op::Less | Op::LessEqual | Op::Equal | Op::Not | Op::And | Op::Or),
        };
        self.shared(Form::Apply(op, operands), known, is_truth)
    }

    pub(super) fn unary(&mut self, op: Op, a: Id) -> Id {
        self.apply(op, [a, ZERO, ZERO])
    }

    pub(super) fn binary(&mut self, op: Op, a: Id, b: Id) -> Id {
        self.apply(op, [a, b, ZERO])
    }

    pub(super) fn with(&mut self, op: Op, a: Id, b: f64) -> Id {
        let b = self.constant(b);
        self.binary(op, a, b)
    }

    pub(super) fn not(&mut self, a: Id) -> Id {
        self.unary(Op::Not, a)
    }

    pub(super) fn and(&mut self, a: Id, b: Id) -> Id {
        self.binary(Op::And, a, b)
    }

    pub(super) fn or(&mut self, a: Id, b: Id) -> Id {
        self.binary(Op::Or, a, b)
    }

    pub(super) fn select(&mut self, condition: Id, then: Id, otherwise: Id) -> Id {
        self.apply(Op::Select, [condition, then, otherwise])
    }

    /// 1 unless it is zero.
    pub(super) fn truth(&mut self, a: Id) -> Id {
        if self[a].is_truth {
            return a;
        }
        let is_zero = self.not(a);
        self.not(is_zero)
    }

    /// The term of the first guard that holds, or else the last.
    pub(super) fn first_of(&mut self, cases: &[(Id, Id)]) -> Id {
        let Some((last, others)) = cases.split_last() else { return ZERO };
        others.iter().rev().fold(last.1, |later, &(guard, term)| self.select(guard, term, later))
    }

    pub(super) fn applied(&self, op: Op, id: Id) -> Option<[Id; 3]> {
        if let Form::Apply(own, operands) = self[id].form
            && own == op
        {
            Some(operands)
        } else {
            None
        }
    }

    pub(super) fn are_opposite(&self, a: Id, b: Id) -> bool {
        let negates = |a, b| self.applied(Op::Not, a).is_some_and(|it| it[0] == b);
        negates(a, b) || negates(b, a)
    }

    /// A factor is positive, so it does not change how its argument compares with zero.
    fn tests_a_sign(&self, op: Op, [a, b, _]: [Id; 3]) -> bool {
        let is_argument = |id| {
            self.applied(Op::Mul, id).is_some_and(|it| matches!(self[it[0]].form, Form::Factor(_)))
        };
        matches!(op, Op::Less | Op::LessEqual | Op::Equal | Op::Not)
            && (is_argument(a) && b == ZERO || a == ZERO && is_argument(b))
    }

    fn simplified(&mut self, op: Op, [a, b, c]: [Id; 3]) -> Option<Id> {
        Some(match op {
            Op::Single if self.is_single(a, 4) => a,
            Op::Add if a == ZERO => b,
            Op::Mul if a == ONE => b,
            Op::Add | Op::Sub if b == ZERO => a,
            Op::Mul | Op::Div if b == ONE && !matches!(self[a].form, Form::Factor(_)) => a,
            Op::Sub if a == b && !self[a].is_wild => ZERO,
            Op::Min if self.fixed(b) == Some(f64::INFINITY) => a,
            Op::Max if self.fixed(b) == Some(f64::NEG_INFINITY) => a,
            // Clipping twice to one range is common.
            Op::Min | Op::Max if a == b || self.applied(op, a).is_some_and(|it| it[1] == b) => a,
            Op::Not => self.applied(Op::Not, a).map(|it| it[0]).filter(|&it| self[it].is_truth)?,
            Op::And => {
                return self
                    .absorbed([ZERO, ONE], a, b)
                    .or_else(|| self.absorbed([ZERO, ONE], b, a));
            }
            Op::Or => {
                let found =
                    self.absorbed([ONE, ZERO], a, b).or_else(|| self.absorbed([ONE, ZERO], b, a));
                return found.or_else(|| {
                    let [unless, then, _] = self.applied(Op::And, b)?;
                    self.are_opposite(a, unless).then(|| self.or(a, then))
                });
            }
            Op::Select => return self.simplified_select(a, b, c),
            _ => return None,
        })
    }

    /// Whether `f32` is sure to hold it exactly.
    fn is_single(&self, id: Id, depth: usize) -> bool {
        let all =
            |operands: &[Id]| depth > 0 && operands.iter().all(|&it| self.is_single(it, depth - 1));
        match self[id].form {
            Form::Const(bits) => f64::from(f64::from_bits(bits) as f32).to_bits() == bits,
            Form::Action(_) | Form::Draw(..) | Form::Result(..) | Form::Apply(Op::Single, _) => {
                true
            }
            Form::Apply(Op::Neg | Op::Abs | Op::Min | Op::Max, operands) => all(&operands),
            Form::Apply(Op::Select, operands) => all(&operands[1..]),
            _ => self[id].is_truth,
        }
    }

    fn absorbed(&self, [decisive, neutral]: [Id; 2], a: Id, b: Id) -> Option<Id> {
        if a == decisive || self.are_opposite(a, b) {
            return Some(decisive);
        }
        (a == neutral || a == b).then_some(b)
    }

    fn simplified_select(&mut self, condition: Id, then: Id, otherwise: Id) -> Option<Id> {
        let under = |id| self.applied(Op::Select, id).filter(|it| it[0] == condition);
        let (less, are_truths) =
            (self.applied(Op::Less, condition), self[then].is_truth && self[otherwise].is_truth);
        Some(match (condition, under(then), under(otherwise)) {
            (ZERO, ..) => otherwise,
            (ONE, ..) => then,
            _ if then == otherwise => then,
            (_, Some([_, then, _]), _) => self.select(condition, then, otherwise),
            (_, _, Some([_, _, otherwise])) => self.select(condition, then, otherwise),
            _ if are_truths && (then == ONE || then == condition) => self.or(condition, otherwise),
            _ if are_truths && (otherwise == ZERO || otherwise == condition) => {
                self.and(condition, then)
            }
            _ if less == Some([then, otherwise, ZERO]) => self.binary(Op::Min, otherwise, then),
            _ if less == Some([otherwise, then, ZERO]) => self.binary(Op::Max, otherwise, then),
            _ => {
                let opposite = self.applied(Op::Not, condition)?[0];
                return self[opposite].is_truth.then(|| self.select(opposite, otherwise, then));
            }
        })
    }

    /// The same function of what `replace` gives in place of some nodes. None if it reaches an
    /// input or a draw that is not replaced, or if it is too deep to be worth computing again.
    pub(super) fn rewritten(
        &mut self,
        id: Id,
        replace: &dyn Fn(&Self, Id) -> Option<Id>,
        done: &mut FxHashMap<Id, Option<Id>>,
        depth: usize,
    ) -> Option<Id> {
        if let Some(found) = replace(self, id).map(Some).or_else(|| done.get(&id).copied()) {
            return found;
        }
        let (form, depth) = (self[id].form, depth.checked_sub(1)?);
        let operands: Vec<Id> = self.operands(&form).collect();
        let operands: Option<Vec<Id>> =
            operands.into_iter().map(|it| self.rewritten(it, replace, done, depth)).collect();
        let found = operands.and_then(|mut new| match form {
            Form::Apply(op, _) => {
                Some(self.apply(op, [0, 1, 2].map(|at| *new.get(at).unwrap_or(&ZERO))))
            }
            Form::Gather(..) => Some(self.gather(new.remove(0), new)),
            Form::Call(op @ Op::BaseObserve, _, results) => {
                Some(Id(self.call(op, new, results)[0].0 - 1))
            }
            Form::Result(_, index) => Some(Id(new[0].0 + 1 + index)),
            _ => None,
        });
        done.insert(id, found);
        found
    }
}
