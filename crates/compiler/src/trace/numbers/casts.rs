//! Casts between kinds of number, which may round, wrap round or raise.

use super::lowering::integer_range;
use crate::graph::{Check, Def, Id, ZERO};
use crate::heap::{Kind, Num, Origin, Value};
use crate::trace::{Traced, Tracer};
use evotab_tape::code::Op;

/// Constants are held in `f64`.
const EXACT_CONSTANTS: f64 = 9_007_199_254_740_992.0;
const INEXACT_SINGLE: &str =
    "A whole number here reaches 16,777,216, beyond which single precision rounds it.";
const INEXACT_DOUBLE: &str = "A whole number here reaches 2**53, beyond which evotab cannot hold it \
                              exactly. Take a remainder sooner, or put float() round it.";
const NO_INTEGER: &str = "This makes an integer of a NaN, an infinity or a huge number, for which \
                          NumPy defines no result. Use np.nan_to_num and np.clip first.";

impl Tracer<'_> {
    /// Raises as Python does if `real`, from which `whole` is made, is not finite.
    pub fn require_finite(&mut self, whole: Id, real: Id) -> Traced<()> {
        if !self.graph.overflows_as_python(real) {
            return Ok(());
        }
        let (is_infinite, is_number) =
            (self.graph.is_infinite(real), self.graph.binary(Op::Equal, real, real));
        let is_nan = self.graph.not(is_number);
        self.raise_if_used(whole, is_nan, "ValueError", "NaN cannot be made a whole number")?;
        let message = "infinity cannot be made a whole number";
        self.raise_if_used(whole, is_infinite, "OverflowError", message)
    }

    fn truncated(&mut self, num: Num, origin: Origin) -> Traced<Id> {
        let (graph, x) = (&mut self.graph, num.id);
        let (is_negative, minus) = (graph.binary(Op::Less, x, ZERO), graph.unary(Op::Neg, x));
        let [down, up] = [x, minus].map(|it| graph.unary(Op::Floor, it));
        let up = graph.binary(Op::Sub, ZERO, up);
        let whole = graph.select(is_negative, up, down);
        if origin == Origin::Python || num.origin == Origin::Python {
            self.require_finite(whole, x)?;
        } else if self.graph.overflows_as_python(x) {
            let size = self.graph.unary(Op::Abs, x);
            let fits = self.graph.with_const(Op::Less, size, libm::exp2(63.0));
            let misfits = self.graph.not(fits);
            self.trap_if(whole, misfits, NO_INTEGER);
        }
        Ok(whole)
    }

    /// Rounds or wraps an operation's result to this kind, or checks that it fits.
    pub fn wrap_to(&mut self, id: Id, kind: Kind) -> Traced<Id> {
        match (kind, integer_range(kind)) {
            (Kind::Single, _) => return Ok(self.graph.unary(Op::Single, id)),
            _ if !kind.is_integer() => return Ok(id),
            (Kind::Narrow { bits: ..=16, .. }, Some([least, span])) => {
                let from_least = self.graph.with_const(Op::Sub, id, least);
                let wrapped = self.graph.with_const(Op::Mod, from_least, span);
                return Ok(self.graph.with_const(Op::Add, wrapped, least));
            }
            (Kind::Narrow { .. }, _) => {
                let is_outside = self.graph.is_outside(id, kind);
                let message = format!(
                    "This number leaves the range of {}, and NumPy would wrap it round. Use int64.",
                    kind.name()
                );
                self.trap_if(id, is_outside, &message);
            }
            _ => {}
        }
        match self.graph[id].known {
            Some(value) if value.abs() > EXACT_CONSTANTS => {
                return self.refuse("This whole number is too large to be held exactly.");
            }
            Some(_) if self.graph.as_constant(id) == Some(0.0) => return Ok(ZERO),
            Some(_) => {}
            None => {
                let site = self.diagnostics.site(if self.graph.is_double {
                    INEXACT_DOUBLE
                } else {
                    INEXACT_SINGLE
                });
                let def = Def::Check(Op::CheckWhole, [id, self.guard()], site);
                let check = self.graph.add(def, None, false);
                self.region.checks.push(Check { node: check, needed_by: Some(id) });
            }
        }
        Ok(id)
    }

    /// NumPy wraps its own numbers round, but raises for one of Python's that does not fit.
    fn require_in_range(&mut self, whole: Id, origin: Origin, kind: Kind) -> Traced<()> {
        if origin != Origin::Python || integer_range(kind).is_none() {
            return Ok(());
        }
        let is_outside = self.graph.is_outside(whole, kind);
        let message = format!("the number is out of bounds for {}", kind.name());
        self.raise_if_used(whole, is_outside, "OverflowError", &message)
    }

    /// Converts an operand for an operation whose result has this kind.
    pub fn operand(&mut self, num: Num, kind: Kind) -> Traced<Id> {
        match (num.kind, kind) {
            (Kind::Int | Kind::Float, Kind::Single) => Ok(self.graph.unary(Op::Single, num.id)),
            (Kind::Int, _) => self.require_in_range(num.id, num.origin, kind).map(|()| num.id),
            _ => Ok(num.id),
        }
    }

    pub fn cast(&mut self, num: Num, kind: Kind, origin: Origin) -> Traced {
        let id = match kind {
            Kind::Bool => self.graph.truth(num.id),
            Kind::Float if self.graph.operands_of(Op::Mul, num.id).is_some() => {
                self.graph.signed_zero(num)
            }
            _ if num.kind.with(kind) == kind => num.id,
            Kind::Single => self.wrap_to(num.id, kind)?,
            _ => {
                let whole = if num.kind.is_real() { self.truncated(num, origin)? } else { num.id };
                self.require_in_range(whole, num.origin, kind)?;
                if kind == Kind::Int { whole } else { self.wrap_to(whole, kind)? }
            }
        };
        Ok(Value::Num(Num { id, kind, origin }))
    }
}
