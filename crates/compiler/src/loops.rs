//! Loops. One whose rounds are known is unrolled, and any other becomes a loop of the tape.

use super::graph::{Id, ONE, ZERO};
use super::tracer::{Landing, Loop, Stop, Traced, Tracer, valued};
use super::value::{Kind, Num, Value};
use evotab_tape::code::Op;
use ruff_python_ast::visitor::{Visitor, walk_expr, walk_stmt};
use ruff_python_ast::{self as ast, Expr, Stmt};

/// A loop that may be left early is unrolled this far. So is one that ignores its count.
const MOST_UNROLLED: usize = 32;
pub(super) const ENDLESS: &str =
    "This loop does not end within the 1,000,000 operations that the loops of one step may take.";

type Round<'f, 'a> = &'f mut dyn FnMut(&mut Tracer<'a>) -> Traced;

/// What a loop's body does.
#[derive(Default)]
struct Survey<'a> {
    variable: &'a str,
    names_it: bool,
    appends: bool,
    breaks: bool,
}

impl Visitor<'_> for Survey<'_> {
    fn visit_stmt(&mut self, statement: &Stmt) {
        let outer = self.breaks;
        walk_stmt(self, statement);
        let is_loop = matches!(statement, Stmt::For(_) | Stmt::While(_));
        self.breaks = outer || !is_loop && (self.breaks || statement.is_break_stmt());
    }

    fn visit_expr(&mut self, expression: &Expr) {
        self.names_it |= expression.as_name_expr().is_some_and(|it| it.id == self.variable);
        self.appends |= expression.as_attribute_expr().is_some_and(|it| it.attr.id == "append");
        walk_expr(self, expression);
    }
}

impl<'a> Tracer<'a> {
    fn round(&mut self, body: &'a [Stmt]) -> Traced {
        self.landing(Landing::Continue, &mut |this, _| this.run(body))
    }

    fn leave_unless(&mut self, holds: Id, end: usize) -> Traced {
        self.branch(holds, &mut |_, holds| {
            if holds { Ok(Value::None) } else { Err(Stop::Jump(end, Value::None)) }
        })
    }

    /// Repeats it on the tape. Lanes leave only by jumping.
    fn repeat(&mut self, round: Round<'_, 'a>) -> Traced {
        let (at, exits) = (self.at, self.waiting_exits());
        let cycle = self.cycle(round)?;
        self.at = at;
        let again = if cycle.value.is_some() { self.guard() } else { ZERO };
        let site = self.site(ENDLESS);
        self.loops.push(Loop {
            nodes: cycle.first..self.graph.end(),
            carried: cycle.carried,
            again,
            site,
        });
        if self.waiting_exits() == exits && again == ONE {
            return Err(Stop::Limit("This loop never ends."));
        }
        Err(Stop::Dead)
    }

    /// The rounds, and then the `else` unless they break.
    fn looping(
        &mut self,
        orelse: &'a [Stmt],
        rounds: &mut dyn FnMut(&mut Self, usize) -> Traced,
    ) -> Traced {
        self.landing(Landing::Break, &mut |this, place| {
            this.landing(Landing::Private, rounds)?;
            this.targets[place].landing = Landing::Private;
            this.run(orelse)
        })
    }

    pub(super) fn run_while(&mut self, own: &'a ast::StmtWhile) -> Traced {
        let patience = if own.test.is_literal_expr() { 0 } else { MOST_UNROLLED };
        self.looping(&own.orelse, &mut |this, end| {
            let exits = this.waiting_exits();
            for count in 0.. {
                this.move_to(own);
                let holds =
                    this.aside(|this| this.condition(&own.test)).map(|holds| this.decided(holds));
                if matches!(holds, Ok(None)) || count > patience && this.waiting_exits() > exits {
                    break;
                }
                this.condition(&own.test).and_then(|holds| this.leave_unless(holds, end))?;
                this.round(&own.body)?;
            }
            this.repeat(&mut |this| {
                this.condition(&own.test).and_then(|holds| this.leave_unless(holds, end))?;
                this.round(&own.body)
            })
        })
    }

    pub(super) fn run_for(&mut self, own: &'a ast::StmtFor) -> Traced {
        let range = self.builtin("range");
        let call = own
            .iter
            .as_call_expr()
            .filter(|it| it.func.as_name_expr().is_some_and(|it| it.id == "range"));
        let iterable =
            match call.filter(|it| it.arguments.args.iter().all(|it| !it.is_starred_expr())) {
                Some(call) if self.variable("range")? == range => {
                    let bounds: Vec<Value> = call
                        .arguments
                        .args
                        .iter()
                        .map(|it| self.evaluate(it))
                        .collect::<Traced<_>>()?;
                    match self.range_of(&bounds) {
                        Err(Stop::Unknown(unknown)) => Value::Unknown(unknown),
                        bounds => return self.run_range(own, bounds?, None),
                    }
                }
                _ => self.evaluate(&own.iter)?,
            };
        if let Value::Array(array) = iterable
            && let [count] = self.heap[array].shape[..]
            && count > MOST_UNROLLED
            && self.heap[array].kind.is_real()
            && self.survey(own)?.breaks
        {
            let count = self.graph.constant(count as f64);
            return self.run_range(own, (ZERO, count, 1.0), Some(iterable));
        }
        self.looping(&own.orelse, &mut |this, end| {
            let mut round = |this: &mut Self, item| {
                this.assign(&own.target, item).and_then(|_| this.round(&own.body))
            };
            match this.for_each(iterable, &mut round) {
                // Any number of rounds, so that all that they change is unknown.
                Err(Stop::Unknown(unknown)) => this.repeat(&mut |this| {
                    this.truth(Value::Unknown(unknown))
                        .and_then(|holds| this.leave_unless(holds, end))?;
                    round(this, Value::Unknown(unknown))
                }),
                other => other,
            }
        })
    }

    /// The start, the stop and the step.
    pub(super) fn range_of(&mut self, bounds: &[Value]) -> Traced<(Id, Id, f64)> {
        let (start, stop, step) = match *bounds {
            [stop] => (ZERO, self.whole(stop)?, 1),
            [start, stop] => (self.whole(start)?, self.whole(stop)?, 1),
            [start, stop, step] => {
                (self.whole(start)?, self.whole(stop)?, self.known_whole(step, "A range's step")?)
            }
            _ => return self.raise("TypeError", "range takes one to three numbers"),
        };
        if step == 0 {
            self.raise("ValueError", "a range's step cannot be zero")
        } else {
            Ok((start, stop, step as f64))
        }
    }

    fn survey(&mut self, own: &'a ast::StmtFor) -> Traced<Survey<'a>> {
        let variable = own.target.as_name_expr().map_or("", |it| &it.id);
        let mut survey = Survey { variable, ..Survey::default() };
        survey.visit_body(&own.body);
        self.spend(own.range.len().to_usize() / 8).map(|()| survey)
    }

    /// Through the counts themselves, or through an array's elements by their places.
    fn run_range(
        &mut self,
        own: &'a ast::StmtFor,
        (start, stop, step): (Id, Id, f64),
        array: Option<Value>,
    ) -> Traced {
        let known = self.pin(start).zip(self.pin(stop));
        let is_long =
            known.is_some_and(|(start, stop)| (stop - start) / step > MOST_UNROLLED as f64);
        let is_rolled =
            is_long && self.survey(own).map(|it| !it.appends && (it.breaks || !it.names_it))?;
        let assign = |this: &mut Self, count| {
            let item = array.map_or(Ok(count), |array| valued(this.item(array, count)))?;
            this.assign(&own.target, item)
        };
        self.looping(&own.orelse, &mut |this, end| {
            let mut next = start;
            if let Some((mut count, stop)) = known {
                while (stop - count) * step > 0.0 {
                    let (nodes, value) = (this.graph.nodes.len(), this.int(count));
                    assign(this, value)?;
                    this.round(&own.body)?;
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
            this.repeat(&mut |this| {
                let value = this.heap[counter].value;
                let count = this.whole(value)?;
                let [low, high] = if step > 0.0 { [count, stop] } else { [stop, count] };
                let (holds, next) =
                    (this.graph.binary(Op::Less, low, high), this.graph.with(Op::Add, count, step));
                this.leave_unless(holds, end)?;
                this.heap.write(counter, Num::python(next, Kind::Int));
                assign(this, value)?;
                this.round(&own.body)
            })
        })
    }

    /// Items are read as late as Python reads them, since a round may change a later one.
    pub(super) fn for_each(
        &mut self,
        iterable: Value,
        round: &mut dyn FnMut(&mut Self, Value) -> Traced,
    ) -> Traced {
        self.require_known(&[iterable])?;
        let iterable = self.narrowed(iterable);
        if let Value::Either(_) = iterable {
            let unknown = self
                .aside(|this| this.guarded_items(iterable))
                .err()
                .filter(|it| matches!(it, Stop::Unknown(_)));
            return unknown.map_or_else(
                || self.split(iterable, &mut |this, own| this.for_each(own, round)),
                Err,
            );
        }
        self.special(iterable, "_going_through", &[])?;
        let is_lazy = matches!(iterable, Value::List(_) | Value::Array(_))
            || self.class_attribute(iterable, "_is_lazy")?.is_some();
        let length = if is_lazy { valued(self.length(iterable))? } else { Value::None };
        let Some(count) =
            (if let Value::Num(num) = length { self.graph.fixed(num.id) } else { None })
        else {
            for (guard, item) in self.guarded_items(iterable)? {
                self.branch(guard, &mut |this, is_there| {
                    if is_there {
                        this.checked_round(iterable, item, round)
                    } else {
                        Ok(Value::None)
                    }
                })?;
            }
            return Ok(Value::None);
        };
        for index in 0..count as usize {
            let index = self.int(index as f64);
            let item = valued(self.item(iterable, index))?;
            self.checked_round(iterable, item, round)?;
        }
        Ok(Value::None)
    }

    fn checked_round(
        &mut self,
        iterable: Value,
        item: Value,
        round: &mut dyn FnMut(&mut Self, Value) -> Traced,
    ) -> Traced {
        let length = |this: &mut Self| {
            if let Value::List(_) = iterable {
                valued(this.length(iterable))
            } else {
                Ok(Value::None)
            }
        };
        let (at, before) = (self.at, length(self)?);
        round(self, item)?;
        self.at = at;
        let after = length(self)?;
        if after != before && !matches!(after, Value::Unknown(_)) {
            self.refuse_outright("This loop changes the length of the list that it goes through. Go through list(…) of it.");
        }
        Ok(Value::None)
    }
}
