//! Comprehensions and generators.

use super::heap::Role;
use super::tracer::{Traced, Tracer};
use super::value::{List, Table, Value, boolean};
use ruff_python_ast::{Comprehension, Expr, ExprGenerator};

impl<'a> Tracer<'a> {
    /// A generator is worked out at once.
    pub(super) fn listed(
        &mut self,
        class: &str,
        element: &'a Expr,
        generators: &'a [Comprehension],
    ) -> Traced {
        let result = self.new_list(class, Vec::new());
        self.comprehend(generators, &mut |this| {
            let item = this.evaluate(element)?;
            this.list_of(result).and_then(|list| this.append(list, item))
        })?;
        Ok(result)
    }

    pub(super) fn comprehend(
        &mut self,
        generators: &'a [Comprehension],
        each: &mut dyn FnMut(&mut Self) -> Traced,
    ) -> Traced {
        let outer = self.frame.scope;
        let scope: Table = self.heap.table(Role::Scope, Some(outer));
        self.frame.scope = scope;
        let outcome = self.generate(generators, each);
        self.frame.scope = outer;
        self.heap.retire(scope);
        outcome
    }

    fn generate(
        &mut self,
        generators: &'a [Comprehension],
        each: &mut dyn FnMut(&mut Self) -> Traced,
    ) -> Traced {
        let Some((first, inner)) = generators.split_first() else { return each(self) };
        let iterable = self.evaluate(&first.iter)?;
        self.for_each(iterable, &mut |this, item| {
            this.assign(&first.target, item)?;
            let holds = if first.ifs.is_empty() {
                Self::bool(true)
            } else {
                this.logical(true, &first.ifs)?
            };
            let holds = this.truth(holds)?;
            this.branch(holds, &mut |this, holds| {
                if holds {
                    this.deeper(|this| this.generate(inner, each))?;
                }
                Ok(Value::None)
            })
        })
    }

    /// `any` or `all`, which work out no item after the one that decides.
    pub(super) fn until(&mut self, decisive: bool, generator: &'a ExprGenerator) -> Traced {
        let result = self.heap.slot(Self::bool(!decisive));
        self.comprehend(&generator.generators, &mut |this| {
            let so_far = this.truth(this.heap[result].value)?;
            let next = this.branch(so_far, &mut |this, holds| {
                if holds == decisive {
                    return Ok(Self::bool(decisive));
                }
                this.condition(&generator.elt).map(boolean)
            })?;
            this.heap.write(result, next);
            Ok(Value::None)
        })?;
        Ok(self.heap[result].value)
    }

    /// Whether something older than the list was changed after the list last was.
    fn is_overtaken(&mut self, list: List) -> bool {
        let (heap, contents) = (&self.heap, self.heap[list].contents);
        let Some(since) = heap.journal.iter().rev().position(|it| it.0 == contents) else {
            return false;
        };
        self.fuel = self.fuel.saturating_sub(since / 16);
        heap.journal.iter().rev().take(since).any(|&(slot, before)| {
            let cell = &heap[slot];
            slot < contents
                && before != Value::Unbound
                && !cell.is_retired
                && ![before, Value::List(list)].contains(&cell.value)
        })
    }

    /// Here an iterator is a list. Python would find it empty the second time, and would work out
    /// its items only now.
    pub(super) fn used_once(&mut self, value: Value) -> Traced {
        if self.frame.is_library
            || !matches!(value, Value::List(_) | Value::Object(_))
            || self.class_attribute(value, "_is_iterator")?.is_none()
        {
            return Ok(value);
        }
        if !self.spent.insert(value) {
            return self.refuse("This iterator is used a second time. Keep list(…) of it.");
        }
        if let Value::List(list) = value
            && self.class_attribute(value, "_is_settled")?.is_none()
            && self.is_overtaken(list)
            && self.tightens()
        {
            self.spent.remove(&value);
            return self.refuse(
                "Python works out this iterator's items only now, and what it reads may have changed \
                 since it was made. Make a list of it there.",
            );
        }
        Ok(value)
    }
}
