//! Lowers those of Python's operations on numbers that cannot raise, and so need only the graph.

use crate::graph::{Graph, Id, ONE, ZERO};
use crate::heap::{Kind, Num, Origin, Value};
use evotab_tape::code::Op;
use ruff_python_ast::CmpOp;

const MOST_MULTIPLIED: f64 = 8.0;

/// Promotes by NumPy 2's rules, in which a Python number takes the size of a NumPy one.
pub fn promoted(a: Num, b: Num) -> Kind {
    let yields = |own: Num, other: Kind| match (own.kind, other) {
        (Kind::Int, Kind::Narrow { .. } | Kind::Single) => own.origin != Origin::NumPy,
        (Kind::Float, Kind::Single) => own.origin == Origin::Python,
        _ => false,
    };
    match a.kind.with(b.kind) {
        _ if yields(b, a.kind) => a.kind,
        _ if yields(a, b.kind) => b.kind,
        Kind::Int if a.kind == UINT64 || b.kind == UINT64 => Kind::Float,
        kind => kind,
    }
}

const UINT64: Kind = Kind::Narrow { bits: 64, is_signed: false };

/// Gives the least number of a narrow kind, and how many numbers it has.
pub fn integer_range(kind: Kind) -> Option<[f64; 2]> {
    let Kind::Narrow { bits, is_signed } = kind else { return None };
    let span = libm::exp2(bits.into());
    Some([if is_signed { -span / 2.0 } else { 0.0 }, span])
}

impl Graph {
    pub fn power(&mut self, base: Id, exponent: Id) -> Id {
        match self.as_constant(exponent).filter(|_| self.as_constant(base).is_none()) {
            Some(0.5) => self.unary(Op::Sqrt, base),
            Some(times) if times.fract() == 0.0 && times.abs() <= MOST_MULTIPLIED => {
                let product =
                    (0..times.abs() as u8).fold(ONE, |all, _| self.binary(Op::Mul, all, base));
                if times < 0.0 { self.binary(Op::Div, ONE, product) } else { product }
            }
            _ => self.binary(Op::Pow, base, exponent),
        }
    }

    pub fn floor_quotient(&mut self, a: Id, b: Id, kind: Kind) -> Id {
        if kind.is_integer() {
            let quotient = self.binary(Op::Div, a, b);
            return self.unary(Op::Floor, quotient);
        }
        // Python divides in this way, so that 1 // 0.1 is 9.
        let rest = self.binary(Op::Mod, a, b);
        let multiple = self.binary(Op::Sub, a, rest);
        let quotient = self.binary(Op::Div, multiple, b);
        let quotient = self.unary(Op::Round, quotient);
        if !self[b].may_be_infinite && (self[b].known.is_some() || !self.is_double) {
            return quotient;
        }
        // The remainder is infinite where an infinite divisor has the other sign.
        let size = self.unary(Op::Abs, rest);
        let (is_infinite, minus_one) =
            (self.with_const(Op::Equal, size, f64::INFINITY), self.constant(-1.0));
        self.select(is_infinite, minus_one, quotient)
    }

    /// Whether an integer exponent is written as a negative one, as in `2 ** -n`.
    pub fn is_negated(&self, exponent: Id) -> bool {
        let is_negative = |id: Id| self[id].known.is_some_and(|it| it < 0.0);
        is_negative(exponent)
            || self.operands_of(Op::Sub, exponent).is_some_and(|it| it[0] == ZERO)
            || self.operands_of(Op::Mul, exponent).is_some_and(|it| it.into_iter().any(is_negative))
    }

    pub fn compare_numbers(&mut self, op: CmpOp, a: Num, b: Num) -> Value {
        // Beside a `float32`, Python's 0.1 is rounded to `float32` too.
        let [first, second] = [a, b].map(|own| match promoted(a, b) {
            Kind::Single if own.kind != Kind::Single => self.rounded_to_single(own.id),
            _ => own.id,
        });

        let id = match op {
            CmpOp::Lt => self.binary(Op::Less, first, second),
            CmpOp::LtE => self.binary(Op::LessEqual, first, second),
            CmpOp::Gt => self.binary(Op::Less, second, first),
            CmpOp::GtE => self.binary(Op::LessEqual, second, first),
            _ => {
                let is_itself = first == second && a.kind.is_integer();
                let same = if is_itself { ONE } else { self.binary(Op::Equal, first, second) };
                if op == CmpOp::NotEq { self.not(same) } else { same }
            }
        };
        Value::Num(Num { id, kind: Kind::Bool, origin: a.origin.with(b.origin) })
    }

    /// Single precision overflows long before Python does, so there only a constant can tell.
    pub fn overflows_as_python(&self, id: Id) -> bool {
        self.is_double || self[id].known.is_some()
    }

    /// Gives a node that is true where Python's number would be infinite.
    pub fn is_infinite(&mut self, id: Id) -> Id {
        if !self.overflows_as_python(id) {
            return ZERO;
        }
        let size = self.unary(Op::Abs, id);
        self.with_const(Op::Equal, size, f64::INFINITY)
    }

    /// A product of integers may be held as -0 here, but Python's zero has no sign.
    pub fn signed_zero(&mut self, num: Num) -> Id {
        if num.kind.is_real() || !self.is_double {
            return num.id;
        }
        self.with_const(Op::Sub, num.id, -0.0)
    }

    /// Single precision rounds a constant only when the tape is made, which is too late for this.
    pub fn rounded_to_single(&mut self, id: Id) -> Id {
        match self.as_constant(id) {
            Some(known) => self.constant((known as f32).into()),
            None => self.unary(Op::Single, id),
        }
    }

    /// Gives a node that is true where an integer is out of this kind's range.
    pub fn is_outside(&mut self, id: Id, kind: Kind) -> Id {
        let Some([least, span]) = integer_range(kind) else { return ZERO };
        let (low, high) = (self.constant(least), self.constant(least + span));
        let (is_below, is_above) =
            (self.binary(Op::Less, id, low), self.binary(Op::LessEqual, high, id));
        self.or(is_below, is_above)
    }

    /// Turns a negative index into a positive one, and gives whether it is out of range.
    pub fn normalise_index(&mut self, index: Id, length: Id) -> (Id, Id) {
        let index = self.specialise(index).map_or(index, |it| self.constant(it));

        let (is_negative, from_end) =
            (self.binary(Op::Less, index, ZERO), self.binary(Op::Add, index, length));
        let place = self.select(is_negative, from_end, index);
        let (before, beyond) =
            (self.binary(Op::Less, place, ZERO), self.binary(Op::LessEqual, length, place));
        (place, self.or(before, beyond))
    }

    /// Splits a node into a dynamic node and a constant that is added to it.
    pub fn offset_of(&mut self, mut id: Id) -> (Id, f64) {
        let mut offset = 0.0;
        while self[id].known.is_none() {
            let sum = self.operands_of(Op::Add, id).map(|it| (it, 1.0));
            let Some(([a, b, _], sign)) =
                sum.or(self.operands_of(Op::Sub, id).map(|it| (it, -1.0)))
            else {
                return (id, offset);
            };
            (id, offset) = match (self.specialise(b), sign > 0.0) {
                (Some(known), _) => (a, offset + sign * known),
                (None, true) if self[a].known.is_some() => {
                    (b, offset + self.specialise(a).unwrap_or(0.0))
                }
                _ => return (id, offset),
            };
        }
        (ZERO, offset)
    }

    /// Gives the place at which an end of a slice lies among so many items.
    pub fn clamped_index(&mut self, end: Id, length: Id) -> Id {
        let (place, _) = self.normalise_index(end, length);
        let place = self.binary(Op::Max, place, ZERO);
        self.binary(Op::Min, place, length)
    }

    /// Gives the most items that a slice such as `max(0, t - 20) : t + 1` can have.
    pub fn widest(&mut self, start: Id, stop: Id) -> Option<usize> {
        let [lows, highs] = [(Op::Max, start), (Op::Min, stop)].map(|(op, end)| {
            let [a, b, _] = self.operands_of(op, end).unwrap_or([end; 3]);
            [a, b].map(|it| self.offset_of(it))
        });
        let pairs = lows.iter().flat_map(|low| highs.iter().map(move |high| (low, high)));
        let pairs = pairs.filter(|(low, high)| low.0 == high.0 && high.1 > low.1);
        pairs.map(|(low, high)| (high.1 - low.1) as usize).min()
    }
}
