//! Interval arithmetic: bounds on what an operation can give, from bounds on its operands.

use super::graph::{Form, Graph, Id, arity, fold};
use evotab_tape::code::Op;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Interval {
    pub low: f64,
    pub high: f64,
}

pub(super) const ANY: Interval = Interval { low: f64::NEG_INFINITY, high: f64::INFINITY };
pub(super) const TRUTH: Interval = Interval { low: 0.0, high: 1.0 };
pub(super) const UNIFORM: Interval = Interval { low: 0.0, high: 1.0 - f32::EPSILON as f64 / 2.0 };
/// Box and Muller's method cannot go further with the 24 bits of a uniform draw.
pub(super) const NORMAL: Interval = Interval { low: -6.0, high: 6.0 };

impl Interval {
    pub(super) fn point(value: f64) -> Self {
        Self::round(&[value])
    }

    /// The least that holds them all.
    pub(super) fn round(values: &[f64]) -> Self {
        let widen = |all: Self, &value: &f64| match value {
            _ if value.is_nan() => ANY,
            _ => all.joined(Self { low: value, high: value }),
        };
        values.iter().fold(Self { low: f64::INFINITY, high: f64::NEG_INFINITY }, widen)
    }

    pub(super) fn joined(self, other: Self) -> Self {
        Self {
            low: fold(Op::Min, [self.low, other.low, 0.0]),
            high: fold(Op::Max, [self.high, other.high, 0.0]),
        }
    }

    pub(super) fn value(self) -> Option<f64> {
        (self.low == self.high).then_some(self.low)
    }

    pub(super) fn contains(self, other: Self) -> bool {
        self.low <= other.low && other.high <= self.high
    }

    fn truth(is_sure: bool, is_impossible: bool) -> Self {
        Self { low: u8::from(is_sure).into(), high: u8::from(!is_impossible).into() }
    }

    pub(super) fn of(op: Op, [a, b, c]: [Self; 3]) -> Self {
        let at = |x, y| fold(op, [x, y, 0.0]);
        if let (Some(x), Some(y), Some(z)) = (a.value(), b.value(), c.value()) {
            return Self::point(fold(op, [x, y, z]));
        }
        let has_zero = |own: Self| own.contains(Self::point(0.0));
        match op {
            Op::Div if has_zero(b) => ANY,
            Op::Abs if has_zero(a) => Self::round(&[0.0, a.low.abs(), a.high.abs()]),
            Op::Sin | Op::Cos => Self { low: -1.0, high: 1.0 },
            Op::Mod if b.low > 0.0 => Self { low: 0.0, high: b.high },
            Op::Less => Self::truth(a.high < b.low, a.low >= b.high),
            Op::LessEqual => Self::truth(a.high <= b.low, a.low > b.high),
            Op::Equal => Self::truth(false, a.high < b.low || b.high < a.low),
            Op::Not => Self::truth(false, !has_zero(a)),
            Op::Select => a.value().map_or(b.joined(c), |holds| if holds == 0.0 { c } else { b }),
            Op::Mod | Op::Atan2 | Op::Pow | Op::BitAnd | Op::BitOr | Op::BitXor => ANY,
            // The others are monotone in each operand, so their extremes lie at the corners.
            _ if arity(op) == 1 => Self::round(&[at(a.low, 0.0), at(a.high, 0.0)]),
            _ => Self::round(&[
                at(a.low, b.low),
                at(a.low, b.high),
                at(a.high, b.low),
                at(a.high, b.high),
            ]),
        }
    }
}

impl Graph {
    /// Bounds on a node that hold in every step, from the nodes within `depth` of it.
    pub(super) fn interval(&self, id: Id, depth: usize) -> Interval {
        match (self[id].known, self[id].form) {
            (Some(value), _) => Interval::point(value),
            (_, Form::Draw(Op::Uniform, _)) => UNIFORM,
            (_, Form::Draw(..)) => NORMAL,
            (_, Form::Apply(op, operands)) if depth > 0 => {
                Interval::of(op, operands.map(|it| self.interval(it, depth - 1)))
            }
            _ if self[id].is_truth => TRUTH,
            _ => ANY,
        }
    }
}
