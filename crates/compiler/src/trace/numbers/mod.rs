//! Operators on single numbers, with the types and the exceptions that Python and NumPy give them.

mod casts;
mod lowering;
mod ufuncs;

use super::{Traced, Tracer};
use crate::diagnostics::with_remedies;
use crate::graph::{Id, ONE, ZERO};
use crate::heap::{Kind, Num, Origin, Value};
use evotab_tape::code::{EXACT_WHOLES, Op};
use lowering::promoted;
use ruff_python_ast::{Operator, UnaryOp};

const INT8: Kind = Kind::Narrow { bits: 8, is_signed: true };
const NEEDS_DOUBLE: &str = "This needs a whole number beyond 16,777,216, which single precision \
                            cannot hold. Use precision=double.";
const UNSURE_TRUTH: &str = "This may be a truth value of Python's or one of NumPy's, which differ here. \
                            Put bool() or int() round it.";

impl Tracer<'_> {
    /// Python raises if the divisor of `/`, `//` or `%` is 0, and NumPy does not.
    fn lower_division(
        &mut self,
        op: Operator,
        [a, b]: [Id; 2],
        kind: Kind,
        origin: Origin,
    ) -> Traced<Id> {
        let result = match op {
            Operator::Div => self.graph.binary(Op::Div, a, b),
            Operator::Mod => self.graph.binary(Op::Mod, a, b),
            _ => self.graph.floor_quotient(a, b, kind),
        };
        let is_zero = self.graph.not(b);
        match origin {
            _ if self.graph.never_holds(is_zero) => {}
            Origin::Python => {
                self.raise_if_used(result, is_zero, "ZeroDivisionError", "division by zero")?
            }
            Origin::Unsure if self.is_caught("ZeroDivisionError") => {
                return self.refuse(
                    "Whether this division can raise depends on a type. Test the divisor with an if.",
                );
            }
            Origin::Unsure => self.trap_if(
                result,
                is_zero,
                "This divides by zero, which raises ZeroDivisionError unless one of the numbers is \
                 NumPy's. Test the divisor with an if.",
            ),
            Origin::NumPy if kind.is_integer() => {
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

    fn lower_power(&mut self, [base, exponent]: [Id; 2], kind: Kind, origin: Origin) -> Traced<Id> {
        let result = self.graph.power(base, exponent);
        let is_inverse = self.graph.binary(Op::Less, exponent, ZERO);
        match origin {
            Origin::NumPy if kind.is_integer() => {
                let message = "NumPy's integers cannot be raised to a negative power";
                self.raise_if_used(result, is_inverse, "ValueError", message)?
            }
            _ if kind.is_integer() => self.trap_if(
                result,
                is_inverse,
                "A negative exponent makes a fraction of this whole number. Put float() round the base.",
            ),
            Origin::Python => self.check_power(result, [base, exponent], is_inverse)?,
            _ => {}
        }
        Ok(result)
    }

    /// Adds the exceptions that a power of Python's own floats can raise.
    fn check_power(&mut self, result: Id, [base, exponent]: [Id; 2], is_inverse: Id) -> Traced<()> {
        let graph = &mut self.graph;
        let (is_zero, is_negative) = (graph.not(base), graph.binary(Op::Less, base, ZERO));
        let whole = graph.unary(Op::Floor, exponent);
        let is_root = graph.binary(Op::Less, whole, exponent);
        let (divides, is_complex) =
            (graph.and(is_zero, is_inverse), graph.and(is_negative, is_root));
        self.raise_if_used(result, divides, "ZeroDivisionError", "0 has no negative power")?;
        self.trap_if(
            result,
            is_complex,
            "A negative number to a fractional power is complex in Python. Put abs() round the base.",
        );
        let mut overflows = self.graph.is_infinite(result);
        for operand in
            [base, exponent].into_iter().filter(|_| overflows != ZERO).collect::<Vec<_>>()
        {
            if self.graph[operand].may_be_infinite {
                let is_infinite = self.graph.is_infinite(operand);
                let is_finite = self.graph.not(is_infinite);
                overflows = self.graph.and(overflows, is_finite);
            }
        }
        self.raise_if_used(result, overflows, "OverflowError", "the power is too large")
    }

    fn lower_shift(&mut self, op: Operator, [number, count]: [Id; 2]) -> Traced<Id> {
        let two = self.graph.constant(2.0);
        let scale = self.graph.power(two, count);
        let result = if op == Operator::LShift {
            self.graph.binary(Op::Mul, number, scale)
        } else {
            self.graph.floor_quotient(number, scale, Kind::Int)
        };
        let is_negative = self.graph.binary(Op::Less, count, ZERO);
        self.raise_if_used(result, is_negative, "ValueError", "negative shift count")
            .map(|()| result)
    }

    /// Lowers an operator on two booleans, if its result is a boolean too.
    fn lower_logic(&mut self, op: Operator, [a, b]: [Id; 2], origin: Origin) -> Traced<Option<Id>> {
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

    pub fn arithmetic(&mut self, op: Operator, a: Num, b: Num) -> Traced {
        self.arithmetic_as(op, a, b, a.origin.with(b.origin))
    }

    /// NumPy's functions follow its rules even for two of Python's numbers.
    fn arithmetic_as(&mut self, op: Operator, a: Num, b: Num, origin: Origin) -> Traced {
        let common = promoted(a, b);
        if common == Kind::Bool
            && let Some(id) = self.lower_logic(op, [a.id, b.id], origin)?
        {
            return Ok(Value::Num(Num { id, kind: Kind::Bool, origin }));
        }
        let kind = match (op, origin) {
            _ if common.is_real() => common,
            (Operator::Div, _) => Kind::Float,
            (Operator::Pow, Origin::Python | Origin::Unsure) if self.graph.is_negated(b.id) => {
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
                let divisor = self.graph.signed_zero(Num { id: second, ..b });
                self.graph.binary(Op::Div, first, divisor)
            }
            Operator::Div | Operator::FloorDiv | Operator::Mod => {
                self.lower_division(op, both, kind, origin)?
            }
            Operator::Pow => self.lower_power(both, kind, origin)?,
            _ if !kind.is_integer() || op == Operator::MatMult => {
                return self.refuse(format!("{} does not apply to these numbers.", op.as_str()));
            }
            Operator::BitAnd => self.graph.binary(Op::BitAnd, first, second),
            Operator::BitOr => self.graph.binary(Op::BitOr, first, second),
            Operator::BitXor => self.graph.binary(Op::BitXor, first, second),
            _ => self.lower_shift(op, both)?,
        };
        let is_large =
            |id: Id| self.graph[id].known.is_some_and(|it| it.abs() > EXACT_WHOLES.into());
        if !self.graph.is_double
            && kind.is_integer()
            && both.into_iter().any(is_large)
            && self.graph[id].known.is_none()
        {
            self.add_check(ONE, Some(id), with_remedies(NEEDS_DOUBLE, "precision", &["double"]));
        }
        let cannot_grow =
            matches!(op, Operator::Mod | Operator::FloorDiv | Operator::BitAnd | Operator::RShift);
        let id = if cannot_grow && kind.is_integer() { id } else { self.wrap_to(id, kind)? };
        Ok(Value::Num(Num { id, kind, origin }))
    }

    pub fn unary_arithmetic(&mut self, op: UnaryOp, num: Num) -> Traced {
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
        let id = if matches!(kind, Kind::Narrow { .. }) { self.wrap_to(id, kind)? } else { id };
        Ok(Value::Num(Num { id, kind, ..num }))
    }

    /// This is `is`, as in `done is True`, which is never true of NumPy's booleans.
    pub fn numbers_identical(&mut self, a: Num, b: Num) -> Traced<Id> {
        match (a.kind == Kind::Bool, b.kind == Kind::Bool) {
            _ if a.origin == Origin::Unsure || b.origin == Origin::Unsure => {
                self.refuse(UNSURE_TRUTH)
            }
            (true, true) if a.origin == b.origin => Ok(self.graph.binary(Op::Equal, a.id, b.id)),
            (false, false) => self.refuse("is does not compare numbers. Use ==."),
            _ => Ok(ZERO),
        }
    }

    /// An array of one element converts too, and so does an object such as an `IntEnum`'s member.
    pub fn number(&mut self, value: Value) -> Traced<Num> {
        self.propagate_poison(&[value])?;
        let found = match value {
            Value::Num(num) => return Ok(num),
            Value::Data(data) if self.heap.view_of(data).size() == 1 => {
                Value::Array(self.unpacked_data(&self.heap.view_of(data))?)
            }
            Value::Array(array) if self.heap[array].slots.len() == 1 => {
                self.heap.read(self.heap[array].slots[0])
            }
            Value::Union(_) => {
                self.split(value, &mut |this, value| this.number(value).map(Value::Num))?
            }
            Value::None => return self.raise("TypeError", "None is not a number"),
            _ => match self.call_special(value, "__index__", &[])? {
                Some(found) => found,
                None => return self.mistyped(value, "a number"),
            },
        };
        self.nested(|this| this.number(found))
    }

    pub fn number_nodes(&mut self, iterable: Value) -> Traced<Vec<Id>> {
        self.items(iterable)?.into_iter().map(|it| Ok(self.number(it)?.id)).collect()
    }

    pub fn integer(&mut self, value: Value) -> Traced<Id> {
        match self.number(value)? {
            num if num.kind.is_integer() => Ok(num.id),
            _ => self.refuse("This needs a whole number. Put int() round it."),
        }
    }

    /// `what` is the subject of the message "… must be known before the episode starts".
    pub fn known_integer(&mut self, value: Value, what: &str) -> Traced<i64> {
        let id = self.integer(value)?;
        match self.graph.specialise(id) {
            Some(value) => Ok(value as i64),
            None => self.refuse(format!("{what} must be known before the episode starts.")),
        }
    }
}
