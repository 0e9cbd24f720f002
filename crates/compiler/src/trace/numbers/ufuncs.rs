//! NumPy's basic functions of single numbers, from which the library builds all others.

use super::lowering::promoted;
use crate::graph::Id;
use crate::heap::{Kind, Num, Origin, Value};
use crate::trace::{Traced, Tracer};
use evotab_tape::code::Op;
use ruff_python_ast::Operator;

const OPERATORS: [(&str, Operator); 7] = [
    ("add", Operator::Add),
    ("subtract", Operator::Sub),
    ("multiply", Operator::Mult),
    ("divide", Operator::Div),
    ("floor_divide", Operator::FloorDiv),
    ("mod", Operator::Mod),
    ("power", Operator::Pow),
];

/// These give a real number, even for an integer.
const REAL_FUNCTIONS: [(&str, Op); 7] = [
    ("sqrt", Op::Sqrt),
    ("sin", Op::Sin),
    ("cos", Op::Cos),
    ("tanh", Op::Tanh),
    ("exp", Op::Exp),
    ("log", Op::Ln),
    ("erf", Op::Erf),
];

fn named<T: Copy>(table: &[(&str, T)], name: &str) -> Option<T> {
    table.iter().find(|it| it.0 == name).map(|it| it.1)
}

impl Tracer<'_> {
    /// Gives the smallest real kind that holds this one.
    fn real_kind(&mut self, kind: Kind) -> Traced<Kind> {
        match kind {
            Kind::Bool | Kind::Narrow { bits: 8, .. } if self.graph.is_double => self.refuse(format!(
                "NumPy works this out in float16 for a {}, which is not supported. Use .astype(float).",
                kind.name()
            )),
            _ => Ok(kind.with(Kind::Single)),
        }
    }

    /// Each operand is made real on its own, so two that differ in sign need no wider kind.
    fn real_kind_of_two(&mut self, a: Num, b: Num) -> Traced<Kind> {
        self.real_kind(match (a.kind, b.kind) {
            (Kind::Narrow { bits, is_signed }, Kind::Narrow { bits: other, .. }) => {
                Kind::Narrow { bits: bits.max(other), is_signed }
            }
            _ => promoted(a, b),
        })
    }

    fn unary_ufunc(&mut self, name: &str, a: Num) -> Traced<(Id, Kind)> {
        Ok(match (name, named(&REAL_FUNCTIONS, name)) {
            (_, Some(op)) => {
                let (kind, exact) = (self.real_kind(a.kind)?, self.graph.unary(op, a.id));
                (self.wrap_to(exact, kind)?, kind)
            }
            ("real", _) => (a.id, self.real_kind(a.kind)?),
            ("floor" | "rint", _) if a.kind.is_integer() => (a.id, a.kind),
            ("floor", _) => (self.graph.unary(Op::Floor, a.id), a.kind),
            ("rint", _) => (self.graph.unary(Op::Round, a.id), a.kind),
            ("abs", _) => match (a.kind, self.graph.unary(Op::Abs, a.id)) {
                (Kind::Bool, _) => (a.id, a.kind),
                (Kind::Narrow { is_signed: true, .. }, size) => {
                    (self.wrap_to(size, a.kind)?, a.kind)
                }
                (_, size) => (size, a.kind),
            },
            _ => return self.refuse(format!("{name} is no function of one number.")),
        })
    }

    /// Unlike Python's `min` and `max`, NumPy's pass on a NaN from either side.
    fn extreme(&mut self, op: Op, [a, b]: [Num; 2], kind: Kind) -> Traced<Id> {
        let (first, second) = (self.operand(a, kind)?, self.operand(b, kind)?);
        let id = self.graph.binary(op, first, second);
        if b.kind.is_integer() {
            return Ok(if kind == Kind::Bool { self.graph.truth(id) } else { id });
        }
        let is_number = self.graph.binary(Op::Equal, second, second);
        let is_number = self.graph[is_number].known.map_or(is_number, |it| self.graph.constant(it));
        Ok(self.graph.select(is_number, id, second))
    }

    fn binary_ufunc(&mut self, name: &str, a: Num, b: Num) -> Traced<(Id, Kind)> {
        let kind = promoted(a, b);
        Ok(match name {
            "minimum" => (self.extreme(Op::Min, [a, b], kind)?, kind),
            "maximum" => (self.extreme(Op::Max, [a, b], kind)?, kind),
            // This gives the first operand, converted as for a real function of both.
            "real" => (self.operand(a, kind)?, self.real_kind_of_two(a, b)?),
            "arctan2" => {
                let (kind, [y, x]) =
                    (self.real_kind_of_two(a, b)?, [a, b].map(|it| self.graph.signed_zero(it)));
                let angle = self.graph.binary(Op::Atan2, y, x);
                (self.wrap_to(angle, kind)?, kind)
            }
            _ => return self.refuse(format!("{name} is no function of two numbers.")),
        })
    }

    fn where_ufunc(&mut self, condition: Num, a: Num, b: Num) -> Traced<(Id, Kind)> {
        let (kind, holds) = (promoted(a, b), self.graph.truth(condition.id));
        let mut arm = |own: Num| {
            let cast = self.cast(Num { origin: Origin::NumPy, ..own }, kind, Origin::NumPy)?;
            self.number(cast).map(|it| it.id)
        };
        let (then, otherwise) = (arm(a)?, arm(b)?);
        let id = self.graph.select(holds, then, otherwise);
        Ok((if kind == Kind::Bool { self.graph.truth(id) } else { id }, kind))
    }

    pub fn ufunc(&mut self, name: &str, operands: &[Num]) -> Traced {
        let (id, kind) = match (operands, named(&OPERATORS, name)) {
            (&[a, b], Some(op)) => return self.arithmetic_as(op, a, b, Origin::NumPy),
            (&[a], _) => self.unary_ufunc(name, a)?,
            (&[a, b], _) => self.binary_ufunc(name, a, b)?,
            (&[condition, a, b], _) => self.where_ufunc(condition, a, b)?,
            _ => return self.refuse("This needs a number."),
        };
        Ok(Value::Num(Num { id, kind, origin: Origin::NumPy }))
    }
}
