//! Loops. One with a known count is unrolled, unless it is long and may break or ignores its
//! counter. Any other becomes a loop of the tape, which runs until its last lane has left.

use super::JumpKind;
use crate::graph::{Id, Loop, ONE, ZERO};
use crate::heap::{Kind, Num, Value};
use crate::trace::{Arm, Stop, Traced, Tracer, Work, catch_poison};
use evotab_tape::code::Op;
use ruff_python_ast::visitor::{Visitor, walk_expr, walk_stmt};
use ruff_python_ast::{self as ast, Expr, Stmt};

/// A longer loop goes on the tape if it may break, or if it does not use its variable.
const MOST_UNROLLED: usize = 32;
const ENDLESS: &str =
    "This loop does not end within the 1,000,000 operations that the loops of one step may take.";

#[derive(Default)]
struct BodySummary<'a> {
    variable: &'a str,
    uses_variable: bool,
    appends: bool,
    breaks: bool,
}

impl Visitor<'_> for BodySummary<'_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        let outer = self.breaks;
        walk_stmt(self, statement);
        let is_loop = matches!(statement, Stmt::For(_) | Stmt::While(_));
        self.breaks = outer || !is_loop && (self.breaks || statement.is_break_stmt());
    }

    fn visit_expr(&mut self, expression: &Expr) {
        self.uses_variable |= expression.as_name_expr().is_some_and(|it| it.id == self.variable);
        self.appends |= expression.as_attribute_expr().is_some_and(|it| it.attr.id == "append");
        walk_expr(self, expression);
    }
}

impl<'a> Tracer<'a> {
    pub(super) fn iteration(&mut self, body: &'a [Stmt]) -> Traced {
        self.with_target(JumpKind::Continue, &mut |this, _| this.run(body))
    }

    fn exit_unless(&mut self, holds: Id, end: usize) -> Traced {
        self.branch(holds, &mut |_, holds| {
            if holds { Ok(Value::None) } else { Err(Stop::Jump(end, Value::None)) }
        })
    }

    /// Makes a loop of the tape. Lanes leave it only by jumping.
    pub(super) fn tape_loop(&mut self, iteration: Work<'_, 'a>) -> Traced {
        let (at, exits) = (self.diagnostics.at, self.control.waiting_exits());
        let fixed = self.fixed_point(iteration)?;
        self.diagnostics.at = at;
        let again = if fixed.value.is_some() { self.guard() } else { ZERO };
        let site = self.diagnostics.site(ENDLESS);
        self.region.loops.push(Loop {
            nodes: fixed.first_node..self.graph.next_id(),
            phis: fixed.phis,
            again,
            site,
        });
        if self.control.waiting_exits() == exits && again == ONE {
            return Err(Stop::Limit("This loop never ends."));
        }
        // No lane falls through, because each one already waits at a jump target.
        Err(Stop::Unreachable)
    }

    /// Traces the iterations, and then the `else` for the lanes that did not break.
    fn with_else(&mut self, orelse: &'a [Stmt], iterations: Arm<'_, 'a, usize>) -> Traced {
        self.with_target(JumpKind::Break, &mut |this, place| {
            this.with_target(JumpKind::Internal, iterations)?;
            this.control.targets[place].kind = JumpKind::Internal;
            this.run(orelse)
        })
    }

    pub fn run_while(&mut self, own: &'a ast::StmtWhile) -> Traced {
        if let Some(filling) = (!self.frame.is_library).then(|| self.filling(&own.test)).flatten() {
            return self.with_else(&own.orelse, &mut |this, _| this.run_filling(own, filling));
        }
        let most_unrolled = if own.test.is_literal_expr() { 0 } else { MOST_UNROLLED };
        self.with_else(&own.orelse, &mut |this, end| {
            let exits = this.control.waiting_exits();
            for count in 0.. {
                this.move_to(own);
                let holds = this.speculate(|this| this.condition(&own.test));
                let holds = holds.map(|holds| this.static_condition(holds));
                if matches!(holds, Ok(None))
                    || count > most_unrolled && this.control.waiting_exits() > exits
                {
                    break;
                }
                this.condition(&own.test).and_then(|holds| this.exit_unless(holds, end))?;
                this.iteration(&own.body)?;
            }
            this.tape_loop(&mut |this| {
                this.condition(&own.test).and_then(|holds| this.exit_unless(holds, end))?;
                this.iteration(&own.body)
            })
        })
    }

    pub fn run_for(&mut self, own: &'a ast::StmtFor) -> Traced {
        let range = self.heap.builtin("range");
        let is_range =
            |it: &&ast::ExprCall| it.func.as_name_expr().is_some_and(|it| it.id == "range");
        let call = own.iter.as_call_expr().filter(is_range);
        let iterable =
            match call.filter(|it| it.arguments.args.iter().all(|it| !it.is_starred_expr())) {
                Some(call) if self.variable("range")? == range => {
                    let bounds = call.arguments.args.iter().map(|it| self.evaluate(it));
                    let bounds: Vec<Value> = bounds.collect::<Traced<_>>()?;
                    match self.range_of(&bounds) {
                        Err(Stop::Poison(poison)) => Value::Poison(poison),
                        bounds => return self.run_range(own, bounds?, None),
                    }
                }
                _ => self.evaluate(&own.iter)?,
            };
        if let Value::Array(array) = iterable
            && let [count] = self.heap[array].shape[..]
            && count > MOST_UNROLLED
            && self.heap[array].kind.is_real()
            && self.summary(own)?.breaks
        {
            let count = self.graph.constant(count as f64);
            return self.run_range(own, (ZERO, count, 1.0), Some(iterable));
        }
        self.with_else(&own.orelse, &mut |this, end| {
            let mut iteration = |this: &mut Self, item| {
                this.assign(&own.target, item).and_then(|_| this.iteration(&own.body))
            };
            match this.for_each(iterable, &mut iteration) {
                // The number of iterations is poison, and so is all that they change.
                Err(Stop::Poison(poison)) => this.tape_loop(&mut |this| {
                    this.truth(Value::Poison(poison))
                        .and_then(|holds| this.exit_unless(holds, end))?;
                    iteration(this, Value::Poison(poison))
                }),
                other => other,
            }
        })
    }

    /// Gives the start, the stop and the step.
    pub fn range_of(&mut self, bounds: &[Value]) -> Traced<(Id, Id, f64)> {
        let (start, stop, step) = match *bounds {
            [stop] => (ZERO, self.integer(stop)?, 1),
            [start, stop] => (self.integer(start)?, self.integer(stop)?, 1),
            [start, stop, step] => (
                self.integer(start)?,
                self.integer(stop)?,
                self.known_integer(step, "A range's step")?,
            ),
            _ => return self.raise("TypeError", "range takes one to three numbers"),
        };
        if step == 0 {
            self.raise("ValueError", "a range's step cannot be zero")
        } else {
            Ok((start, stop, step as f64))
        }
    }

    fn summary(&mut self, own: &'a ast::StmtFor) -> Traced<BodySummary<'a>> {
        let variable = own.target.as_name_expr().map_or("", |it| &it.id);
        let mut summary = BodySummary { variable, ..BodySummary::default() };
        summary.visit_body(&own.body);
        self.spend(own.range.len().to_usize() / 8).map(|()| summary)
    }

    /// Goes through a range, or through the elements of an `array` by their indices.
    fn run_range(
        &mut self,
        own: &'a ast::StmtFor,
        (start, stop, step): (Id, Id, f64),
        array: Option<Value>,
    ) -> Traced {
        let known = self.graph.specialise(start).zip(self.graph.specialise(stop));
        let is_long =
            known.is_some_and(|(start, stop)| (stop - start) / step > MOST_UNROLLED as f64);
        let is_rolled = is_long
            && self.summary(own).map(|it| !it.appends && (it.breaks || !it.uses_variable))?;
        let assign = |this: &mut Self, count| {
            let item = array.map_or(Ok(count), |array| catch_poison(this.item(array, count)))?;
            this.assign(&own.target, item)
        };
        self.with_else(&own.orelse, &mut |this, end| {
            let mut next = start;
            if let Some((mut count, stop)) = known {
                while (stop - count) * step > 0.0 {
                    let (nodes, value) = (this.graph.nodes.len(), this.int(count));
                    assign(this, value)?;
                    this.iteration(&own.body)?;
                    count += step;
                    next = this.graph.constant(count);
                    if is_rolled && this.graph.nodes[nodes..].iter().any(|it| it.known.is_none()) {
                        break;
                    }
                }
                if (stop - count) * step <= 0.0 {
                    return Ok(Value::None);
                }
            }
            let counter = this.heap.slot(Num::python(next, Kind::Int));
            this.tape_loop(&mut |this| {
                let value = this.heap[counter].value;
                let count = this.integer(value)?;
                let [low, high] = if step > 0.0 { [count, stop] } else { [stop, count] };
                let holds = this.graph.binary(Op::Less, low, high);
                let next = this.graph.with_const(Op::Add, count, step);
                this.exit_unless(holds, end)?;
                this.heap.write(counter, Num::python(next, Kind::Int));
                assign(this, value)?;
                this.iteration(&own.body)
            })
        })
    }

    /// Unrolls a loop. Items are read as late as in Python, since an iteration may change one.
    pub fn for_each(&mut self, iterable: Value, iteration: Arm<'_, 'a, Value>) -> Traced {
        self.propagate_poison(&[iterable])?;
        let iterable = self.narrowed(iterable);
        if let Value::Union(_) = iterable {
            return match self.speculate(|this| this.guarded_items(iterable)) {
                Err(poison @ Stop::Poison(_)) => Err(poison),
                _ => self.split(iterable, &mut |this, own| this.for_each(own, iteration)),
            };
        }
        self.call_special(iterable, "_going_through", &[])?;
        let is_lazy = matches!(iterable, Value::List(_) | Value::Array(_) | Value::Data(_))
            || self.class_attribute(iterable, "_is_lazy")?.is_some();
        let length = if is_lazy { catch_poison(self.length(iterable))? } else { Value::None };
        let Some(count) = length.as_num().and_then(|it| self.graph.as_constant(it.id)) else {
            for (guard, item) in self.guarded_items(iterable)? {
                self.branch(guard, &mut |this, is_there| {
                    if is_there {
                        this.checked_iteration(iterable, item, iteration)
                    } else {
                        Ok(Value::None)
                    }
                })?;
            }
            return Ok(Value::None);
        };
        for index in 0..count as usize {
            let index = self.int(index as f64);
            let item = catch_poison(self.item(iterable, index))?;
            self.checked_iteration(iterable, item, iteration)?;
        }
        Ok(Value::None)
    }

    fn checked_iteration(
        &mut self,
        iterable: Value,
        item: Value,
        iteration: Arm<'_, 'a, Value>,
    ) -> Traced {
        let length = |this: &mut Self| match iterable {
            Value::List(_) => catch_poison(this.length(iterable)),
            _ => Ok(Value::None),
        };
        let (at, before) = (self.diagnostics.at, length(self)?);
        iteration(self, item)?;
        self.diagnostics.at = at;
        let after = length(self)?;
        if after != before && !matches!(after, Value::Poison(_)) {
            self.diagnostics.error("This loop changes the length of the list that it goes through. Go through list(…) of it.");
        }
        Ok(Value::None)
    }
}
