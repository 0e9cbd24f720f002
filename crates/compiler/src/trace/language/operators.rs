//! Operators on any values. Those of lists, sets and objects are their classes' methods.

use crate::graph::{Def, Id, ONE, ZERO};
use crate::heap::{Kind, Num, Origin, Poison, Value, boolean};
use crate::trace::{Traced, Tracer, catch_poison};
use evotab_tape::code::Op;
use ruff_python_ast::{CmpOp, Operator, UnaryOp};

type OfTwo<'f, 'a> = &'f mut dyn FnMut(&mut Tracer<'a>, Value, Value) -> Traced;

/// Whether the operation is NumPy's, as it also is between a list and one of NumPy's scalars.
fn is_elementwise(a: Value, b: Value, repeats: bool) -> bool {
    let leads = |own, other| match (own, other) {
        (Value::Array(_) | Value::Data(_), _) => true,
        (Value::Num(Num { origin: Origin::NumPy, .. }), Value::List(_) | Value::Tuple(_)) => {
            !repeats
        }
        _ => false,
    };
    leads(a, b) || leads(b, a)
}

impl<'a> Tracer<'a> {
    /// Finds a column, a row or a table, whose own methods go before NumPy's.
    pub fn labelled_among(&mut self, operands: &[Value]) -> Traced<Option<Value>> {
        for &own in operands.iter().filter(|it| matches!(it, Value::Object(_))) {
            if self.class_attribute(own, "_relabelled")?.is_some() {
                return Ok(Some(own));
            }
        }
        Ok(None)
    }

    /// Splits the unions in two operands that are only read.
    fn split_both(&mut self, a: Value, b: Value, apply: OfTwo<'_, 'a>) -> Traced {
        self.propagate_poison(&[a, b])?;
        let (a, b) = (self.collapsed(a)?, self.collapsed(b)?);
        self.split(a, &mut |this, a| {
            this.split(b, &mut |this, b| this.nested(|this| apply(this, a, b)))
        })
    }

    /// Calls the first operand's method, or else the second's reflected one.
    fn call_operator_method(
        &mut self,
        a: Value,
        b: Value,
        [own, reflected]: [&str; 2],
    ) -> Traced<Option<Value>> {
        let declined = self.heap.builtin("NotImplemented");
        let first = self.call_special(a, own, &[b])?.filter(|it| *it != declined);
        Ok(if first.is_some() {
            first
        } else {
            self.call_special(b, reflected, &[a])?.filter(|it| *it != declined)
        })
    }

    pub fn binary(&mut self, op: Operator, a: Value, b: Value) -> Traced {
        if let (Value::Num(a), Value::Num(b)) = (a, b) {
            return self.arithmetic(op, a, b);
        }
        self.split_both(a, b, &mut |this, a, b| match (a, b) {
            (Value::Num(a), Value::Num(b)) => this.arithmetic(op, a, b),
            (Value::None, _) | (_, Value::None)
                if op != Operator::BitOr && !matches!(a, Value::Text(_)) =>
            {
                this.raise("TypeError", &format!("{} does not apply to None", op.as_str()))
            }
            (Value::Text(a), Value::Text(b)) if op == Operator::Add => {
                let joined = [&*this.heap[a], &this.heap[b]].concat();
                this.spend(joined.len() / 16)?;
                Ok(this.heap.string(&joined))
            }
            _ if op != Operator::MatMult
                && !matches!(a, Value::Text(_))
                && is_elementwise(a, b, op == Operator::Mult)
                && this.labelled_among(&[a, b])?.is_none()
                && !(matches!(a, Value::Object(_))
                    && this.class_attribute(a, "_goes_first")?.is_some()) =>
            {
                this.elementwise(&[a, b], &mut |this, both| this.binary(op, both[0], both[1]))
            }
            _ => match this.call_operator_method(a, b, [op.dunder(), op.reflected_dunder()])? {
                Some(result) => Ok(result),
                None => {
                    let (a, b) = (this.type_name(a)?, this.type_name(b)?);
                    this.refuse(format!("{} is not supported between {a} and {b}.", op.as_str()))
                }
            },
        })
    }

    /// NumPy puts a result into an array only if that keeps its family, such as the real numbers.
    pub fn require_castable(&mut self, result: Value, kind: Kind) -> Traced<()> {
        let family = |kind| match kind {
            Kind::Bool => 0,
            Kind::Narrow { is_signed: false, .. } => 1,
            Kind::Narrow { .. } | Kind::Int => 2,
            Kind::Single | Kind::Float => 3,
            Kind::Other => 4,
        };
        let own = match result {
            Value::Array(_) | Value::Data(_) => self.heap.layout_of(result).1,
            Value::Num(num) => num.kind,
            _ => return Ok(()),
        };
        if family(own) <= family(kind) {
            return Ok(());
        }
        let (own, kind) = (own.name(), kind.name());
        self.raise("TypeError", &format!("a result of {own} cannot be put into an array of {kind}"))
    }

    /// Applies an operator as `+=` does: an array or a list changes, and anything else is replaced.
    pub fn in_place(&mut self, op: Operator, target: Value, operand: Value) -> Traced {
        self.split(target, &mut |this, target| match target {
            Value::Array(_) | Value::Data(_) => {
                let result = catch_poison(this.binary(op, target, operand))?;
                // An `Unsure` number may be an integer in all the lanes that get here.
                if !matches!(operand, Value::Num(Num { origin: Origin::Unsure, .. })) {
                    this.require_castable(result, this.heap.layout_of(target).1)?;
                }
                this.set_item(target, Value::Ellipsis, result).map(|_| target)
            }
            Value::List(_) | Value::Dict(_) | Value::Object(_) => this
                .call_special(target, op.in_place_dunder(), &[operand])?
                .map_or_else(|| this.binary(op, target, operand), Ok),
            _ => this.binary(op, target, operand),
        })
    }

    pub fn unary(&mut self, op: UnaryOp, value: Value) -> Traced {
        let name = match op {
            UnaryOp::Not => {
                let holds = self.truth(value)?;
                return Ok(boolean(self.graph.not(holds)));
            }
            UnaryOp::USub => "__neg__",
            UnaryOp::UAdd => "__pos__",
            UnaryOp::Invert => "__invert__",
        };
        self.split_both(value, Value::None, &mut |this, value, _| match value {
            Value::Num(num) => this.unary_arithmetic(op, num),
            Value::Array(_) | Value::Data(_) => {
                this.elementwise(&[value], &mut |this, one| this.unary(op, one[0]))
            }
            _ => this
                .call_special(value, name, &[])?
                .map_or_else(|| this.mistyped(value, "a number"), Ok),
        })
    }

    pub fn compare(&mut self, op: CmpOp, a: Value, b: Value) -> Traced {
        let names = match op {
            CmpOp::Is | CmpOp::IsNot | CmpOp::In | CmpOp::NotIn => {
                let holds = if matches!(op, CmpOp::In | CmpOp::NotIn) {
                    self.contains(b, a)?
                } else {
                    self.identical(a, b)?
                };
                let holds = self.truth(holds)?;
                return Ok(boolean(if matches!(op, CmpOp::Is | CmpOp::In) {
                    holds
                } else {
                    self.graph.not(holds)
                }));
            }
            CmpOp::Eq | CmpOp::NotEq => ["__eq__", "__eq__"],
            CmpOp::Lt => ["__lt__", "__gt__"],
            CmpOp::LtE => ["__le__", "__ge__"],
            CmpOp::Gt => ["__gt__", "__lt__"],
            CmpOp::GtE => ["__ge__", "__le__"],
        };
        let is_order = names[0] != "__eq__";
        self.split_both(a, b, &mut |this, a, b| {
            let result = match (a, b) {
                (Value::Num(a), Value::Num(b)) => return Ok(this.graph.compare_numbers(op, a, b)),
                (Value::Text(a), Value::Text(b)) if is_order => {
                    let order = this.heap[a].cmp(&this.heap[b]);
                    Self::bool(match op {
                        CmpOp::Lt => order.is_lt(),
                        CmpOp::LtE => order.is_le(),
                        CmpOp::Gt => order.is_gt(),
                        _ => order.is_ge(),
                    })
                }
                _ if is_elementwise(a, b, false) && this.labelled_among(&[a, b])?.is_none() => {
                    return this.elementwise(&[a, b], &mut |this, both| {
                        this.compare(op, both[0], both[1])
                    });
                }
                (Value::Tuple(own), Value::Tuple(other))
                    if !is_order && this.heap[own].length.or(this.heap[other].length).is_none() =>
                {
                    let (own, other) =
                        (this.heap.items(own).to_vec(), this.heap.items(other).to_vec());
                    let mut all = if own.len() == other.len() { ONE } else { ZERO };
                    for (a, b) in own.into_iter().zip(other) {
                        let same = if all == ZERO { ZERO } else { this.equal(a, b)? };
                        all = this.graph.and(all, same);
                    }
                    boolean(all)
                }
                (Value::None, _) | (_, Value::None) if is_order => {
                    return this.raise("TypeError", "None has no order");
                }
                _ if op == CmpOp::NotEq && this.class_attribute(a, "__ne__")?.is_some() => {
                    return this.call_method(a, "__ne__", &[b]);
                }
                _ => match this.call_operator_method(a, b, names)? {
                    Some(result) => result,
                    None if is_order => return this.mistyped(a, "comparable with the other side"),
                    None => Self::bool(a == b),
                },
            };
            if op == CmpOp::NotEq { this.unary(UnaryOp::Not, result) } else { Ok(result) }
        })
    }

    /// Compares as a container compares its items, so that an object equals itself.
    pub fn equal(&mut self, a: Value, b: Value) -> Traced<Id> {
        if a == b && !matches!(a, Value::Poison(_)) {
            return Ok(ONE);
        }
        let result = catch_poison(self.compare(CmpOp::Eq, a, b))?;
        self.truth(result)
    }

    fn identical(&mut self, a: Value, b: Value) -> Traced {
        self.propagate_poison(&[a, b])?;
        self.split(a, &mut |this, a| {
            this.split(b, &mut |this, b| match (a, b) {
                (Value::Num(a), Value::Num(b)) => this.numbers_identical(a, b).map(boolean),
                (Value::Tuple(_), Value::Tuple(_)) => {
                    this.refuse("is does not compare tuples. Use ==.")
                }
                _ => Ok(Self::bool(a == b)),
            })
        })
    }

    fn contains(&mut self, container: Value, item: Value) -> Traced {
        self.propagate_poison(&[container, item])?;
        self.split(container, &mut |this, container| {
            let items = match (container, item) {
                (Value::Text(text), Value::Text(part)) => {
                    return Ok(Self::bool(this.heap[text].contains(&*this.heap[part])));
                }
                (Value::Text(_), Value::Union(_)) => {
                    return this.split(item, &mut |this, item| this.contains(container, item));
                }
                (Value::Dict(table), _) => {
                    let found = this.look_up(table, item)?;
                    return this
                        .identical(found, Value::Unbound)
                        .and_then(|it| this.unary(UnaryOp::Not, it));
                }
                (Value::List(list), _) => this.contents(list).and_then(|own| this.guarded(own))?,
                _ => match this.call_special(container, "__contains__", &[item])? {
                    Some(result) => return Ok(result),
                    None => this.guarded_items(container)?,
                },
            };
            let mut any = ZERO;
            for (guard, own) in items {
                let same = this.equal(item, own)?;
                let here = this.graph.and(guard, same);
                any = this.graph.or(any, here);
            }
            Ok(boolean(any))
        })
    }

    /// Gives the node that is 1 where `if` would take the value, and else 0.
    pub fn truth(&mut self, value: Value) -> Traced<Id> {
        let found = match value {
            Value::Num(num) => return Ok(self.graph.truth(num.id)),
            // This is always a new node, since two tests of poison need not agree.
            Value::Poison(poison @ Poison { id, .. }) => {
                self.diagnostics.tested_poison = Some(poison).filter(|_| self.frame.is_library);
                return Ok(self.graph.add(Def::Apply(Op::Copy, [id, ZERO, ZERO]), None, true));
            }
            Value::Foreign(name) => Value::Poison(self.foreign(name)),
            Value::None => return Ok(ZERO),
            Value::Union(_) => {
                self.split(value, &mut |this, value| this.truth(value).map(boolean))?
            }
            Value::Array(_) | Value::Data(_) => catch_poison(self.number(value).map(Value::Num))?,
            Value::List(_) if self.class_attribute(value, "_is_iterator")?.is_some() => {
                return Ok(ONE);
            }
            Value::Text(_) | Value::Tuple(_) | Value::List(_) | Value::Dict(_) => {
                catch_poison(self.length(value))?
            }
            Value::Object(_) => match self.call_special(value, "__bool__", &[])? {
                Some(found) => found,
                None => self
                    .call_special(value, "__len__", &[])?
                    .unwrap_or(Num::python(ONE, Kind::Bool)),
            },
            _ => return Ok(ONE),
        };
        self.nested(|this| this.truth(found))
    }
}
