//! Comprehensions and generators.

use crate::heap::{List, Role, Table, Value, boolean};
use crate::trace::{Traced, Tracer, Work};
use ruff_python_ast::{Comprehension, Expr, ExprGenerator};

impl<'a> Tracer<'a> {
    /// A generator is traced at once too, as a list.
    pub fn collect_list(
        &mut self,
        class: &str,
        element: &'a Expr,
        generators: &'a [Comprehension],
    ) -> Traced {
        let result = self.heap.new_list(class, Vec::new());
        self.comprehend(generators, &mut |this| {
            let item = this.evaluate(element)?;
            this.list_of(result).and_then(|list| this.append(list, item))
        })?;
        Ok(result)
    }

    pub fn comprehend(&mut self, generators: &'a [Comprehension], each: Work<'_, 'a>) -> Traced {
        let outer = self.frame.scope;
        let scope: Table = self.heap.table(Role::Scope, Some(outer));
        self.frame.scope = scope;
        let outcome = self.generate(generators, each);
        self.frame.scope = outer;
        self.heap.end_scope(scope);
        outcome
    }

    fn generate(&mut self, generators: &'a [Comprehension], each: Work<'_, 'a>) -> Traced {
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
                    this.nested(|this| this.generate(inner, each))?;
                }
                Ok(Value::None)
            })
        })
    }

    /// `any` and `all` evaluate no item after the one that decides the result.
    pub fn any_or_all(&mut self, decisive: bool, generator: &'a ExprGenerator) -> Traced {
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

    /// Whether anything older than the list has been written since the list was last written.
    fn is_overtaken(&mut self, list: List) -> bool {
        let (heap, contents) = (&self.heap, self.heap[list].contents);
        let Some(since) = heap.undo_log.iter().rev().position(|it| it.0 == contents) else {
            return false;
        };
        self.budget.charge(since / 16);
        heap.undo_log.iter().rev().take(since).any(|&(slot, before)| {
            let cell = &heap[slot];
            slot < contents
                && before != Value::Unbound
                && !cell.is_dead
                && ![before, Value::List(list)].contains(&cell.value)
        })
    }

    /// An iterator is a list here, but Python's is lazy and can be used only once. So this refuses
    /// the uses in which the difference could show.
    pub fn used_once(&mut self, value: Value) -> Traced {
        if self.frame.is_library
            || !matches!(value, Value::List(_) | Value::Object(_))
            || self.class_attribute(value, "_is_iterator")?.is_none()
        {
            return Ok(value);
        }
        if !self.heap.used_iterators.insert(value) {
            return self.refuse("This iterator is used a second time. Keep list(…) of it.");
        }
        if let Value::List(list) = value
            && self.class_attribute(value, "_is_settled")?.is_none()
            && self.is_overtaken(list)
            && self.mode.is_strict_here()
        {
            self.heap.used_iterators.remove(&value);
            return self.refuse(
                "Python works out this iterator's items only now, and what it reads may have changed \
                 since it was made. Make a list of it there.",
            );
        }
        Ok(value)
    }
}
