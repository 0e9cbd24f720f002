//! Constant folding and algebraic simplification, which `Graph::apply` tries before it adds a node.
//!
//! A released link's fingerprint depends on these rules, so none may be added that changes a bit.

use super::{Def, Graph, Id, ONE, ZERO};
use evotab_tape::code::{Op, python_modulo};

/// CPython's `pow` is nearly always rounded correctly, and `libm`'s less often. A file may compare
/// a repeated product with a power, so an integer power is computed with twice the digits.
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

pub fn fold(op: Op, [a, b, c]: [f64; 3]) -> f64 {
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

impl Graph {
    pub fn apply(&mut self, op: Op, operands: [Id; 3]) -> Id {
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
        let is_bool = match op {
            Op::Select => self[operands[1]].is_bool && self[operands[2]].is_bool,
            _ => matches!(op, Op::Less | Op::LessEqual | Op::Equal | Op::Not | Op::And | Op::Or),
        };
        self.intern(Def::Apply(op, operands), known, is_bool)
    }

    /// A factor is positive, so it does not change how its argument compares with zero.
    fn tests_a_sign(&self, op: Op, [a, b, _]: [Id; 3]) -> bool {
        let is_argument = |id| {
            self.operands_of(Op::Mul, id)
                .is_some_and(|it| matches!(self[it[0]].def, Def::Factor(_)))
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
            Op::Mul | Op::Div if b == ONE && !matches!(self[a].def, Def::Factor(_)) => a,
            Op::Sub if a == b && !self[a].may_be_infinite => ZERO,
            Op::Min if self.as_constant(b) == Some(f64::INFINITY) => a,
            Op::Max if self.as_constant(b) == Some(f64::NEG_INFINITY) => a,
            // Clipping twice to one range is common.
            Op::Min | Op::Max if a == b || self.operands_of(op, a).is_some_and(|it| it[1] == b) => {
                a
            }
            Op::Not => {
                self.operands_of(Op::Not, a).map(|it| it[0]).filter(|&it| self[it].is_bool)?
            }
            Op::And => return self.simplified_logic([ZERO, ONE], a, b),
            Op::Or => {
                return self.simplified_logic([ONE, ZERO], a, b).or_else(|| {
                    let [unless, then, _] = self.operands_of(Op::And, b)?;
                    self.are_opposite(a, unless).then(|| self.or(a, then))
                });
            }
            Op::Select => return self.simplified_select(a, b, c),
            _ => return None,
        })
    }

    /// Whether `f32` is sure to hold the node's value exactly.
    fn is_single(&self, id: Id, depth: usize) -> bool {
        let all =
            |operands: &[Id]| depth > 0 && operands.iter().all(|&it| self.is_single(it, depth - 1));
        match self[id].def {
            Def::Const(bits) => f64::from(f64::from_bits(bits) as f32).to_bits() == bits,
            Def::Action(_) | Def::Random(..) | Def::Result(..) | Def::Apply(Op::Single, _) => true,
            Def::Apply(Op::Neg | Op::Abs | Op::Min | Op::Max, operands) => all(&operands),
            Def::Apply(Op::Select, operands) => all(&operands[1..]),
            _ => self[id].is_bool,
        }
    }

    fn simplified_logic(&self, [decisive, neutral]: [Id; 2], a: Id, b: Id) -> Option<Id> {
        if a == decisive || b == decisive || self.are_opposite(a, b) {
            return Some(decisive);
        }
        if a == neutral || a == b { Some(b) } else { (b == neutral).then_some(a) }
    }

    fn simplified_select(&mut self, condition: Id, then: Id, otherwise: Id) -> Option<Id> {
        let under = |id| self.operands_of(Op::Select, id).filter(|it| it[0] == condition);
        let (less, are_bools) =
            (self.operands_of(Op::Less, condition), self[then].is_bool && self[otherwise].is_bool);
        Some(match (condition, under(then), under(otherwise)) {
            (ZERO, ..) => otherwise,
            (ONE, ..) => then,
            _ if then == otherwise => then,
            (_, Some([_, then, _]), _) => self.select(condition, then, otherwise),
            (_, _, Some([_, _, otherwise])) => self.select(condition, then, otherwise),
            _ if are_bools && (then == ONE || then == condition) => self.or(condition, otherwise),
            _ if are_bools && (otherwise == ZERO || otherwise == condition) => {
                self.and(condition, then)
            }
            _ if less == Some([then, otherwise, ZERO]) => self.binary(Op::Min, otherwise, then),
            _ if less == Some([otherwise, then, ZERO]) => self.binary(Op::Max, otherwise, then),
            _ => {
                let opposite = self.operands_of(Op::Not, condition)?[0];
                return self[opposite].is_bool.then(|| self.select(opposite, otherwise, then));
            }
        })
    }
}
