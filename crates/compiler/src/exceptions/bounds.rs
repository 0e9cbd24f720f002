//! Which checks can never fail, so that `math.sqrt(x * x + y * y)` costs none.

use crate::graph::{Form, Graph, Id, ZERO, fold};
use evotab_tape::code::Op;

const DEPTH: usize = 6;
/// Both precisions keep a product of numbers this large above 0.
const SAFELY_POSITIVE: f64 = 1e-18;

impl Graph {
    /// No value of the node is below this one, though it may be NaN.
    fn least(&self, id: Id, depth: usize) -> f64 {
        let (op, [a, b, c]) = match self[id].form {
            _ if self[id].known.is_some() => return self[id].known.unwrap_or_default(),
            _ if self[id].is_truth => return 0.0,
            Form::Draw(Op::Uniform, _) => return 0.0,
            Form::Apply(op, operands) if depth > 0 => (op, operands),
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
        match self[condition].form {
            _ if self[condition].known.is_some() => self[condition].known == Some(0.0),
            Form::Apply(Op::And, [a, b, _]) => never(a) || never(b),
            Form::Apply(Op::Or, [a, b, _]) => never(a) && never(b),
            Form::Apply(Op::Less, [a, b, _]) => excess(a, b) >= Some(0.0),
            Form::Apply(Op::LessEqual | Op::Equal, [a, b, _]) => excess(a, b) > Some(0.0),
            Form::Apply(Op::Not, [a, ..]) => excess(a, ZERO) > Some(0.0),
            _ => false,
        }
    }

    pub(crate) fn never_holds(&self, condition: Id) -> bool {
        self.never_holds_within(condition, DEPTH)
    }
}
