//! From one kind of number to another: what is rounded, what wraps round, and what raises.

use crate::graph::{Form, Id, ZERO};
use crate::tracer::{Traced, Tracer, Watch};
use crate::value::{Kind, Num, Origin, Value};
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
    /// Single precision overflows long before Python does, so there only a constant can tell.
    fn overflows_as_python(&self, id: Id) -> bool {
        self.graph.is_double || self.graph[id].known.is_some()
    }

    /// Whether Python's number is infinite.
    pub(crate) fn is_infinite(&mut self, id: Id) -> Id {
        if !self.overflows_as_python(id) {
            return ZERO;
        }
        let size = self.graph.unary(Op::Abs, id);
        self.graph.with(Op::Equal, size, f64::INFINITY)
    }

    /// `whole` is made from `real`, which must be finite.
    pub(crate) fn require_finite(&mut self, whole: Id, real: Id) -> Traced<()> {
        if !self.overflows_as_python(real) {
            return Ok(());
        }
        let (is_infinite, is_number) =
            (self.is_infinite(real), self.graph.binary(Op::Equal, real, real));
        let is_nan = self.graph.not(is_number);
        self.raise_for(whole, is_nan, "ValueError", "NaN cannot be made a whole number")?;
        self.raise_for(
            whole,
            is_infinite,
            "OverflowError",
            "infinity cannot be made a whole number",
        )
    }

    fn truncated(&mut self, num: Num, origin: Origin) -> Traced<Id> {
        let (graph, x) = (&mut self.graph, num.id);
        let (is_negative, minus) = (graph.binary(Op::Less, x, ZERO), graph.unary(Op::Neg, x));
        let [down, up] = [x, minus].map(|it| graph.unary(Op::Floor, it));
        let up = graph.binary(Op::Sub, ZERO, up);
        let whole = graph.select(is_negative, up, down);
        if origin == Origin::Python || num.origin == Origin::Python {
            self.require_finite(whole, x)?;
        } else if self.overflows_as_python(x) {
            let size = self.graph.unary(Op::Abs, x);
            let fits = self.graph.with(Op::Less, size, libm::exp2(63.0));
            let misfits = self.graph.not(fits);
            self.stop_for(whole, misfits, NO_INTEGER);
        }
        Ok(whole)
    }

    /// A product of whole numbers may be held as -0, where Python's has no sign.
    pub(super) fn signed_zero(&mut self, num: Num) -> Id {
        if num.kind.is_real() || !self.graph.is_double {
            return num.id;
        }
        self.graph.with(Op::Sub, num.id, -0.0)
    }

    /// Single precision rounds a constant only when the tape is made, which is too late for this.
    pub(crate) fn rounded_to_single(&mut self, id: Id) -> Id {
        match self.graph.fixed(id) {
            Some(known) => self.graph.constant((known as f32).into()),
            None => self.graph.unary(Op::Single, id),
        }
    }

    /// Whether a whole number is too small or too large for this kind.
    fn is_outside(&mut self, id: Id, kind: Kind) -> Id {
        let Some([least, span]) = range_of(kind) else { return ZERO };
        let (low, high) = (self.graph.constant(least), self.graph.constant(least + span));
        let (is_below, is_above) =
            (self.graph.binary(Op::Less, id, low), self.graph.binary(Op::LessEqual, high, id));
        self.graph.or(is_below, is_above)
    }

    /// The result of an operation, as this kind holds it.
    pub(super) fn fitted(&mut self, id: Id, kind: Kind) -> Traced<Id> {
        match (kind, range_of(kind)) {
            (Kind::Single, _) => return Ok(self.graph.unary(Op::Single, id)),
            _ if !kind.is_whole() => return Ok(id),
            (Kind::Narrow { bits: ..=16, .. }, Some([least, span])) => {
                let from_least = self.graph.with(Op::Sub, id, least);
                let wrapped = self.graph.with(Op::Mod, from_least, span);
                return Ok(self.graph.with(Op::Add, wrapped, least));
            }
            (Kind::Narrow { .. }, _) => {
                let is_outside = self.is_outside(id, kind);
                let message = format!(
                    "This number leaves the range of {}, and NumPy would wrap it round. Use int64.",
                    kind.name()
                );
                self.stop_for(id, is_outside, &message);
            }
            _ => {}
        }
        match self.graph[id].known {
            Some(value) if value.abs() > EXACT_CONSTANTS => {
                return self.refuse("This whole number is too large to be held exactly.");
            }
            Some(_) if self.graph.fixed(id) == Some(0.0) => return Ok(ZERO),
            Some(_) => {}
            None => {
                let site =
                    self.site(if self.graph.is_double { INEXACT_DOUBLE } else { INEXACT_SINGLE });
                let form = Form::Check(Op::CheckWhole, [id, self.guard()], site);
                let check = self.graph.add(form, None, false);
                self.watches.push(Watch { check, of: Some(id) });
            }
        }
        Ok(id)
    }

    /// NumPy wraps its own numbers round, but raises for one of Python's that does not fit.
    fn require_room(&mut self, whole: Id, origin: Origin, kind: Kind) -> Traced<()> {
        if origin != Origin::Python || range_of(kind).is_none() {
            return Ok(());
        }
        let is_outside = self.is_outside(whole, kind);
        let message = format!("the number is out of bounds for {}", kind.name());
        self.raise_for(whole, is_outside, "OverflowError", &message)
    }

    /// As an operation whose result has this kind takes it.
    pub(super) fn operand(&mut self, num: Num, kind: Kind) -> Traced<Id> {
        match (num.kind, kind) {
            (Kind::Int | Kind::Float, Kind::Single) => Ok(self.graph.unary(Op::Single, num.id)),
            (Kind::Int, _) => self.require_room(num.id, num.origin, kind).map(|()| num.id),
            _ => Ok(num.id),
        }
    }

    pub(crate) fn cast(&mut self, num: Num, kind: Kind, origin: Origin) -> Traced {
        let id = match kind {
            Kind::Bool => self.graph.truth(num.id),
            Kind::Float if self.graph.applied(Op::Mul, num.id).is_some() => self.signed_zero(num),
            _ if num.kind.with(kind) == kind => num.id,
            Kind::Single => self.fitted(num.id, kind)?,
            _ => {
                let whole = if num.kind.is_real() { self.truncated(num, origin)? } else { num.id };
                self.require_room(whole, num.origin, kind)?;
                if kind == Kind::Int { whole } else { self.fitted(whole, kind)? }
            }
        };
        Ok(Value::Num(Num { id, kind, origin }))
    }
}

/// The least number of a narrow kind, and how many it has.
fn range_of(kind: Kind) -> Option<[f64; 2]> {
    let Kind::Narrow { bits, is_signed } = kind else { return None };
    let span = libm::exp2(bits.into());
    Some([if is_signed { -span / 2.0 } else { 0.0 }, span])
}
