//! Interval arithmetic: bounds on what an operation can give, from bounds on its operands.

use super::simplify::fold;
use super::{Def, Graph, Id, ZERO, arity};
use evotab_tape::code::Op;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    pub low: f64,
    pub high: f64,
}

pub const ANY: Interval = Interval { low: f64::NEG_INFINITY, high: f64::INFINITY };
pub const TRUTH: Interval = Interval { low: 0.0, high: 1.0 };
pub const UNIFORM: Interval = Interval { low: 0.0, high: 1.0 - f32::EPSILON as f64 / 2.0 };
/// The Box-Muller transform cannot exceed this with the 24 bits of a uniform draw.
pub const NORMAL: Interval = Interval { low: -6.0, high: 6.0 };

const DEPTH: usize = 6;
/// Both precisions keep a product of numbers this large above 0.
const SAFELY_POSITIVE: f64 = 1e-18;

impl Interval {
    pub fn point(value: f64) -> Self {
        Self::hull(&[value])
    }

    pub fn hull(values: &[f64]) -> Self {
        let widen = |all: Self, &value: &f64| match value {
            _ if value.is_nan() => ANY,
            _ => all.joined(Self { low: value, high: value }),
        };
        values.iter().fold(Self { low: f64::INFINITY, high: f64::NEG_INFINITY }, widen)
    }

    pub fn joined(self, other: Self) -> Self {
        Self {
            low: fold(Op::Min, [self.low, other.low, 0.0]),
            high: fold(Op::Max, [self.high, other.high, 0.0]),
        }
    }

    pub fn value(self) -> Option<f64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    fn truth(is_sure: bool, is_impossible: bool) -> Self {
        Self { low: u8::from(is_sure).into(), high: u8::from(!is_impossible).into() }
    }

    pub fn of(op: Op, [a, b, c]: [Self; 3]) -> Self {
        let at = |x, y| fold(op, [x, y, 0.0]);
        if let (Some(x), Some(y), Some(z)) = (a.value(), b.value(), c.value()) {
            return Self::point(fold(op, [x, y, z]));
        }
        let has_zero = |own: Self| own.contains(Self::point(0.0));
        match op {
            Op::Div if has_zero(b) => ANY,
            Op::Abs if has_zero(a) => Self::hull(&[0.0, a.low.abs(), a.high.abs()]),
            Op::Sin | Op::Cos => Self { low: -1.0, high: 1.0 },
            Op::Mod if b.low > 0.0 => Self { low: 0.0, high: b.high },
            Op::Less => Self::truth(a.high < b.low, a.low >= b.high),
            Op::LessEqual => Self::truth(a.high <= b.low, a.low > b.high),
            Op::Equal => Self::truth(false, a.high < b.low || b.high < a.low),
            Op::Not => Self::truth(false, !has_zero(a)),
            Op::Select => a.value().map_or(b.joined(c), |holds| if holds == 0.0 { c } else { b }),
            Op::Mod | Op::Atan2 | Op::Pow | Op::BitAnd | Op::BitOr | Op::BitXor => ANY,
            // The others are monotone in each operand, so their extremes lie at the corners.
            _ if arity(op) == 1 => Self::hull(&[at(a.low, 0.0), at(a.high, 0.0)]),
            _ => Self::hull(&[
                at(a.low, b.low),
                at(a.low, b.high),
                at(a.high, b.low),
                at(a.high, b.high),
            ]),
        }
    }
}

impl Graph {
    /// Bounds a node in every step, by looking at its operands down to this depth.
    pub fn interval(&self, id: Id, depth: usize) -> Interval {
        match (self[id].known, self[id].def) {
            (Some(value), _) => Interval::point(value),
            (_, Def::Random(Op::Uniform, _)) => UNIFORM,
            (_, Def::Random(..)) => NORMAL,
            (_, Def::Apply(op, operands)) if depth > 0 => {
                Interval::of(op, operands.map(|it| self.interval(it, depth - 1)))
            }
            _ if self[id].is_bool => TRUTH,
            _ => ANY,
        }
    }

    /// Gives a lower bound on the node, which may still be NaN. It lets a check be left out where
    /// it can never fail, as in `math.sqrt(x * x + y * y)`.
    fn least(&self, id: Id, depth: usize) -> f64 {
        let (op, [a, b, c]) = match self[id].def {
            _ if self[id].known.is_some() => return self[id].known.unwrap_or_default(),
            _ if self[id].is_bool => return 0.0,
            Def::Random(Op::Uniform, _) => return 0.0,
            Def::Apply(op, operands) if depth > 0 => (op, operands),
            _ => return f64::NEG_INFINITY,
        };
        let of = |operand| self.least(operand, depth - 1);
        let larger = |a, b| fold(Op::Max, [a, b, 0.0]);
        let smaller = |a, b| fold(Op::Min, [a, b, 0.0]);
        match op {
            Op::Abs | Op::Exp => 0.0,
            Op::Mul if a == b => 0.0,
            Op::Sin | Op::Cos | Op::Tanh => -1.0,
            Op::Sqrt => larger(of(a), 0.0).sqrt(),
            Op::Floor => of(a).floor(),
            Op::Single => (of(a) as f32).into(),
            Op::Add => larger(f64::NEG_INFINITY, of(a) + of(b)),
            Op::Max => larger(of(a), of(b)),
            Op::Min => smaller(of(a), of(b)),
            Op::Select => smaller(of(b), of(c)),
            Op::Mod if of(b) > 0.0 => 0.0,
            Op::Mul => match [of(a), of(b)] {
                [a, b] if smaller(a, b) > SAFELY_POSITIVE => a * b,
                [a, b] if smaller(a, b) >= 0.0 => 0.0,
                _ => f64::NEG_INFINITY,
            },
            _ => f64::NEG_INFINITY,
        }
    }

    fn never_holds_within(&self, condition: Id, depth: usize) -> bool {
        let never = |part| depth > 0 && self.never_holds_within(part, depth - 1);
        let excess = |a, b: Id| self[b].known.map(|known| self.least(a, DEPTH) - known);
        match self[condition].def {
            _ if self[condition].known.is_some() => self[condition].known == Some(0.0),
            Def::Apply(Op::And, [a, b, _]) => never(a) || never(b),
            Def::Apply(Op::Or, [a, b, _]) => never(a) && never(b),
            Def::Apply(Op::Less, [a, b, _]) => excess(a, b) >= Some(0.0),
            Def::Apply(Op::LessEqual | Op::Equal, [a, b, _]) => excess(a, b) > Some(0.0),
            Def::Apply(Op::Not, [a, ..]) => excess(a, ZERO) > Some(0.0),
            _ => false,
        }
    }

    pub fn never_holds(&self, condition: Id) -> bool {
        self.never_holds_within(condition, DEPTH)
    }
}
