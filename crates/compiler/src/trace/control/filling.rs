//! The loop `while len(items) < count`, which draws until a list or a set is full.
//!
//! As one loop of the tape, it would leave a list whose length is dynamic. So it is traced as a loop
//! for each missing item, after each of which the length is known again.

use crate::graph::Id;
use crate::heap::{List, Value};
use crate::trace::{Stop, Traced, Tracer};
use evotab_tape::code::Op;
use ruff_python_ast::{self as ast, CmpOp, Expr};

const MOST_FILLED: usize = 64;
const UNEVEN: &str = "Each round of this loop must add one item or none. Use a for loop.";

impl<'a> Tracer<'a> {
    /// Gives the list, its present length and its full length, if the loop has this form.
    pub fn filling(&mut self, test: &'a Expr) -> Option<(List, usize, usize)> {
        let ast::ExprCompare { left, ops, comparators, .. } = test.as_compare_expr()?;
        let ([CmpOp::Lt | CmpOp::NotEq], [count]) = (&ops[..], &comparators[..]) else {
            return None;
        };
        let call = left
            .as_call_expr()
            .filter(|it| it.func.as_name_expr().is_some_and(|it| it.id == "len"))?;
        let [items] = &call.arguments.args[..] else { return None };
        let (items, count) = self.speculate(|this| (this.evaluate(items), this.evaluate(count)));
        let (list, count) = (items.ok()?.as_list()?, count.ok()?.as_num()?.id);
        let present =
            self.contents(list).ok().map(|it| self.heap[it]).filter(|it| it.length.is_none())?;
        let is_short = |it: &f64| {
            it.fract() == 0.0 && (present.count as f64..=MOST_FILLED as f64).contains(it)
        };
        self.graph[count].known.filter(is_short)?;
        self.mode.met_filling = true;
        let count = self.mode.fills_by_item.then(|| self.graph.specialise(count))??;
        Some((list, present.count, count as usize))
    }

    /// Keeps the last items of a list, which is known to have just so many in the current lanes.
    fn fix_length(&mut self, list: List, count: usize) -> Traced {
        let contents = self.contents(list)?;
        let items = self.heap.items(contents);
        let Some(first) = items.len().checked_sub(count) else { return self.refuse(UNEVEN) };
        let kept = self.heap.fixed_sequence(items[first..].to_vec());
        self.refill(list, kept)
    }

    fn has_length(&mut self, list: List, count: usize) -> Traced<Id> {
        let length = self.contents(list).map(|it| self.length_of(it))?;
        Ok(self.graph.with_const(Op::Equal, length, count as f64))
    }

    pub fn run_filling(
        &mut self,
        own: &'a ast::StmtWhile,
        (list, present, full): (List, usize, usize),
    ) -> Traced {
        for count in present..full {
            self.with_target(super::JumpKind::Internal, &mut |this, end| {
                this.tape_loop(&mut |this| {
                    this.iteration(&own.body)?;
                    this.move_to(own);
                    let has_grown = this.has_length(list, count + 1)?;
                    let is_same = this.has_length(list, count)?;
                    let is_either = this.graph.or(has_grown, is_same);
                    let is_neither = this.graph.not(is_either);
                    this.add_check(is_neither, None, UNEVEN);
                    this.branch(has_grown, &mut |this, has_grown| {
                        this.fix_length(list, count + usize::from(has_grown))?;
                        if has_grown { Err(Stop::Jump(end, Value::None)) } else { Ok(Value::None) }
                    })
                })
            })?;
        }
        Ok(Value::None)
    }
}
