//! Operators on single numbers, with the types and the exceptions that Python and NumPy give them.

mod casts;
mod functions;

use super::graph::{Id, ONE, ZERO};
use super::tracer::{Traced, Tracer};
use super::value::{Kind, Num, Origin, Value};
use evotab_tape::code::{EXACT_WHOLES, Op};
use ruff_python_ast::{CmpOp, Operator, UnaryOp};

const MOST_MULTIPLIED: f64 = 8.0;
const INT8: Kind = Kind::Narrow { bits: 8, is_signed: true };
const UINT64: Kind = Kind::Narrow { bits: 64, is_signed: false };
const UNSURE_TRUTH: &str = "This may be a truth value of Python's or one of NumPy's, which differ here. \
                            Put bool() or int() round it.";

/// By NumPy 2's rules, in which one of Python's numbers takes the size of one of NumPy's.
fn promoted(a: Num, b: Num) -> Kind {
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

impl Tracer<'_> {
    fn power(&mut self, base: Id, exponent: Id) -> Id {
        match self.graph.fixed(exponent).filter(|_| self.graph.fixed(base).is_none()) {
            Some(0.5) => self.graph.unary(Op::Sqrt, base),
            Some(times) if times.fract() == 0.0 && times.abs() <= MOST_MULTIPLIED => {
                let product = (0..times.abs() as u8)
                    .fold(ONE, |all, _| self.graph.binary(Op::Mul, all, base));
                if times < 0.0 { self.graph.binary(Op::Div, ONE, product) } else { product }
            }
            _ => self.graph.binary(Op::Pow, base, exponent),
        }
    }

    fn floor_quotient(&mut self, a: Id, b: Id, kind: Kind) -> Id {
        let graph = &mut self.graph;
        if kind.is_whole() {
            let quotient = graph.binary(Op::Div, a, b);
            return graph.unary(Op::Floor, quotient);
        }
        // So that 1 // 0.1 is 9.
        let rest = graph.binary(Op::Mod, a, b);
        let multiple = graph.binary(Op::Sub, a, rest);
        let quotient = graph.binary(Op::Div, multiple, b);
        let quotient = graph.unary(Op::Round, quotient);
        if !graph[b].is_wild && (graph[b].known.is_some() || !graph.is_double) {
            return quotient;
        }
        // The remainder is infinite where an infinite divisor has the other sign.
        let size = graph.unary(Op::Abs, rest);
        let (is_infinite, minus_one) =
            (graph.with(Op::Equal, size, f64::INFINITY), graph.constant(-1.0));
        graph.select(is_infinite, minus_one, quotient)
    }

    /// `/`, `//` or `%`. Python raises if the divisor is 0, and NumPy does not.
    fn divided(&mut self, op: Operator, [a, b]: [Id; 2], kind: Kind, origin: Origin) -> Traced<Id> {
        let result = match op {
            Operator::Div => self.graph.binary(Op::Div, a, b),
            Operator::Mod => self.graph.binary(Op::Mod, a, b),
            _ => self.floor_quotient(a, b, kind),
        };
        let is_zero = self.graph.not(b);
        match origin {
            _ if self.graph.never_holds(is_zero) => {}
            Origin::Python => {
                self.raise_for(result, is_zero, "ZeroDivisionError", "division by zero")?
            }
            Origin::Unsure if self.handler_of("ZeroDivisionError")?.is_some() => {
                return self.refuse(
                    "Whether this division can raise depends on a type. Test the divisor with an if.",
                );
            }
            Origin::Unsure => self.stop_for(
                result,
                is_zero,
                "This divides by zero, which raises ZeroDivisionError unless one of the numbers is \
                 NumPy's. Test the divisor with an if.",
            ),
            Origin::NumPy if kind.is_whole() => {
                return Ok(self.graph.select(is_zero, ZERO, result));
            }
            Origin::NumPy if op == Operator::FloorDiv => {
                let quotient = self.graph.binary(Op::Div, a, b);
                return Ok(self.graph.select(is_zero, quotient, result));
            }
            Origin::NumPy => {}
        }
        Ok(result)
    }

    /// Whether a whole exponent is written as a negative one, as in `2 ** -n`.
    fn is_negated(&self, exponent: Id) -> bool {
        let is_negative = |id: Id| self.graph[id].known.is_some_and(|it| it < 0.0);
        is_negative(exponent)
            || self.graph.applied(Op::Sub, exponent).is_some_and(|it| it[0] == ZERO)
            || self
                .graph
                .applied(Op::Mul, exponent)
                .is_some_and(|it| it.into_iter().any(is_negative))
    }

    fn raised(&mut self, [base, exponent]: [Id; 2], kind: Kind, origin: Origin) -> Traced<Id> {
        let result = self.power(base, exponent);
        let is_inverse = self.graph.binary(Op::Less, exponent, ZERO);
        match origin {
            Origin::NumPy if kind.is_whole() => {
                let message = "NumPy's integers cannot be raised to a negative power";
                self.raise_for(result, is_inverse, "ValueError", message)?
            }
            _ if kind.is_whole() => self.stop_for(
                result,
                is_inverse,
                "A negative exponent makes a fraction of this whole number. Put float() round the base.",
            ),
            Origin::Python => self.check_power(result, [base, exponent], is_inverse)?,
            _ => {}
        }
        Ok(result)
    }

    /// For Python's own real numbers.
    fn check_power(&mut self, result: Id, [base, exponent]: [Id; 2], is_inverse: Id) -> Traced<()> {
        let graph = &mut self.graph;
        let (is_zero, is_negative) = (graph.not(base), graph.binary(Op::Less, base, ZERO));
        let whole = graph.unary(Op::Floor, exponent);
        let is_root = graph.binary(Op::Less, whole, exponent);
        let (divides, is_complex) =
            (graph.and(is_zero, is_inverse), graph.and(is_negative, is_root));
        self.raise_for(result, divides, "ZeroDivisionError", "0 has no negative power")?;
        self.stop_for(
            result,
            is_complex,
            "A negative number to a fractional power is complex in Python. Put abs() round the base.",
        );
        let mut overflows = self.is_infinite(result);
        for operand in
            [base, exponent].into_iter().filter(|_| overflows != ZERO).collect::<Vec<_>>()
        {
            if self.graph[operand].is_wild {
                let is_infinite = self.is_infinite(operand);
                let is_finite = self.graph.not(is_infinite);
                overflows = self.graph.and(overflows, is_finite);
            }
        }
        self.raise_for(result, overflows, "OverflowError", "the power is too large")
    }

    fn shifted(&mut self, op: Operator, [number, count]: [Id; 2]) -> Traced<Id> {
        let two = self.graph.constant(2.0);
        let scale = self.power(two, count);
        let result = if op == Operator::LShift {
            self.graph.binary(Op::Mul, number, scale)
        } else {
            self.floor_quotient(number, scale, Kind::Int)
        };
        let is_negative = self.graph.binary(Op::Less, count, ZERO);
        self.raise_for(result, is_negative, "ValueError", "negative shift count").map(|()| result)
    }

    /// What gives a truth value again.
    fn of_truths(&mut self, op: Operator, [a, b]: [Id; 2], origin: Origin) -> Traced<Option<Id>> {
        Ok(Some(match (op, origin) {
            (Operator::BitAnd, _) | (Operator::Mult, Origin::NumPy) => self.graph.and(a, b),
            (Operator::BitOr, _) | (Operator::Add, Origin::NumPy) => self.graph.or(a, b),
            (Operator::BitXor, _) => {
                let same = self.graph.binary(Op::Equal, a, b);
                self.graph.not(same)
            }
            (Operator::Add, Origin::Unsure) => return self.refuse(UNSURE_TRUTH),
            (Operator::Sub, Origin::NumPy) => {
                return self.raise("TypeError", "NumPy's truth values cannot be subtracted");
            }
            _ => return Ok(None),
        }))
    }

    pub(super) fn calculate(&mut self, op: Operator, a: Num, b: Num) -> Traced {
        self.calculate_as(op, a, b, a.origin.with(b.origin))
    }

    /// NumPy's functions follow its rules even for two of Python's numbers.
    fn calculate_as(&mut self, op: Operator, a: Num, b: Num, origin: Origin) -> Traced {
        let common = promoted(a, b);
        if common == Kind::Bool
            && let Some(id) = self.of_truths(op, [a.id, b.id], origin)?
        {
            return Ok(Value::Num(Num { id, kind: Kind::Bool, origin }));
        }
        let kind = match (op, origin) {
            _ if common.is_real() => common,
            (Operator::Div, _) => Kind::Float,
            (Operator::Pow, Origin::Python | Origin::Unsure) if self.is_negated(b.id) => {
                Kind::Float
            }
            (_, Origin::NumPy) if common == Kind::Bool => INT8,
            _ if common == Kind::Bool => Kind::Int,
            _ => common,
        };
        let both @ [first, second] = [self.operand(a, kind)?, self.operand(b, kind)?];
        let id = match op {
            Operator::Add => self.graph.binary(Op::Add, first, second),
            Operator::Sub => self.graph.binary(Op::Sub, first, second),
            Operator::Mult => self.graph.binary(Op::Mul, first, second),
            Operator::Div if origin == Origin::NumPy => {
                let divisor = self.signed_zero(Num { id: second, ..b });
                self.graph.binary(Op::Div, first, divisor)
            }
            Operator::Div | Operator::FloorDiv | Operator::Mod => {
                self.divided(op, both, kind, origin)?
            }
            Operator::Pow => self.raised(both, kind, origin)?,
            _ if !kind.is_whole() || op == Operator::MatMult => {
                return self.refuse(format!("{} does not apply to these numbers.", op.as_str()));
            }
            Operator::BitAnd => self.graph.binary(Op::BitAnd, first, second),
            Operator::BitOr => self.graph.binary(Op::BitOr, first, second),
            Operator::BitXor => self.graph.binary(Op::BitXor, first, second),
            _ => self.shifted(op, both)?,
        };
        let is_large =
            |id: Id| self.graph[id].known.is_some_and(|it| it.abs() > EXACT_WHOLES.into());
        if !self.graph.is_double
            && kind.is_whole()
            && both.into_iter().any(is_large)
            && self.graph[id].known.is_none()
        {
            self.watch(ONE, Some(id), "This needs a whole number beyond 16,777,216, which single precision cannot hold. Use precision=double.");
        }
        let cannot_grow =
            matches!(op, Operator::Mod | Operator::FloorDiv | Operator::BitAnd | Operator::RShift);
        let id = if cannot_grow && kind.is_whole() { id } else { self.fitted(id, kind)? };
        Ok(Value::Num(Num { id, kind, origin }))
    }

    pub(super) fn calculate_unary(&mut self, op: UnaryOp, num: Num) -> Traced {
        let kind = if num.kind == Kind::Bool { Kind::Int } else { num.kind };
        let id = match (op, num.kind, num.origin) {
            (UnaryOp::Invert, Kind::Bool, Origin::NumPy) => {
                return Ok(Value::Num(Num { id: self.graph.not(num.id), ..num }));
            }
            (_, Kind::Bool, Origin::NumPy) => {
                return self.raise("TypeError", "NumPy's truth values take no sign");
            }
            (UnaryOp::Invert, Kind::Bool, Origin::Unsure) => return self.refuse(UNSURE_TRUTH),
            (UnaryOp::Invert, ..) if kind.is_real() => {
                return self.refuse("~ needs a whole number.");
            }
            (UnaryOp::Invert, ..) => {
                let minus_one = self.graph.constant(-1.0);
                self.graph.binary(Op::Sub, minus_one, num.id)
            }
            (UnaryOp::USub, ..) if kind.is_real() => self.graph.unary(Op::Neg, num.id),
            (UnaryOp::USub, ..) => self.graph.binary(Op::Sub, ZERO, num.id),
            _ => num.id,
        };
        let id = if matches!(kind, Kind::Narrow { .. }) { self.fitted(id, kind)? } else { id };
        Ok(Value::Num(Num { id, kind, ..num }))
    }

    pub(super) fn compare_numbers(&mut self, op: CmpOp, a: Num, b: Num) -> Value {
        // Beside a `float32`, Python's 0.1 is rounded as that was.
        let [first, second] = [a, b].map(|own| match promoted(a, b) {
            Kind::Single if own.kind != Kind::Single => self.rounded_to_single(own.id),
            _ => own.id,
        });
        let graph = &mut self.graph;
        let id = match op {
            CmpOp::Lt => graph.binary(Op::Less, first, second),
            CmpOp::LtE => graph.binary(Op::LessEqual, first, second),
            CmpOp::Gt => graph.binary(Op::Less, second, first),
            CmpOp::GtE => graph.binary(Op::LessEqual, second, first),
            _ => {
                let is_itself = first == second && a.kind.is_whole();
                let same = if is_itself { ONE } else { graph.binary(Op::Equal, first, second) };
                if op == CmpOp::NotEq { graph.not(same) } else { same }
            }
        };
        Value::Num(Num { id, kind: Kind::Bool, origin: a.origin.with(b.origin) })
    }

    /// As in `done is True`, which never holds of NumPy's truth values.
    pub(super) fn are_one_number(&mut self, a: Num, b: Num) -> Traced<Id> {
        match (a.kind == Kind::Bool, b.kind == Kind::Bool) {
            _ if a.origin == Origin::Unsure || b.origin == Origin::Unsure => {
                self.refuse(UNSURE_TRUTH)
            }
            (true, true) if a.origin == b.origin => Ok(self.graph.binary(Op::Equal, a.id, b.id)),
            (false, false) => self.refuse("is does not compare numbers. Use ==."),
            _ => Ok(ZERO),
        }
    }

    /// An array of one counts, and so does an object such as a member of an `IntEnum`.
    pub(super) fn number(&mut self, value: Value) -> Traced<Num> {
        self.require_known(&[value])?;
        let found = match value {
            Value::Num(num) => return Ok(num),
            Value::Array(array) if self.heap[array].slots.len() == 1 => {
                self.heap.read(self.heap[array].slots[0])
            }
            Value::Either(_) => {
                self.split(value, &mut |this, value| this.number(value).map(Value::Num))?
            }
            Value::None => return self.raise("TypeError", "None is not a number"),
            _ => match self.special(value, "__index__", &[])? {
                Some(found) => found,
                None => return self.mistyped(value, "a number"),
            },
        };
        self.deeper(|this| this.number(found))
    }

    pub(super) fn whole(&mut self, value: Value) -> Traced<Id> {
        match self.number(value)? {
            num if num.kind.is_whole() => Ok(num.id),
            _ => self.refuse("This needs a whole number. Put int() round it."),
        }
    }

    /// Such as a size. `what` completes "must be known".
    pub(super) fn known_whole(&mut self, value: Value, what: &str) -> Traced<i64> {
        let id = self.whole(value)?;
        match self.pin(id) {
            Some(value) => Ok(value as i64),
            None => self.refuse(format!("{what} must be known before the episode starts.")),
        }
    }
}
