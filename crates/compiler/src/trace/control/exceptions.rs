//! Exceptions. A `raise` is a jump to its handler. One that nothing catches becomes a check on the
//! tape, which fails its lane and names its line.

use super::JumpKind;
use crate::graph::{Id, ONE, ZERO};
use crate::heap::{Table, Value};
use crate::trace::{Stop, Traced, Tracer};
use ruff_python_ast::{self as ast, ExceptHandler, Expr};

/// Fits a text from the file on one line of a message.
pub fn shortened(words: &str) -> String {
    words.chars().take(200).map(|it| if it.is_control() { ' ' } else { it }).collect()
}

/// Gives the literal parts of an exception's message, without tracing the rest.
fn words_of(message: &Expr) -> String {
    let words = match message {
        Expr::StringLiteral(text) => text.value.to_str().to_owned(),
        Expr::FString(text) => {
            text.value.elements().map(|it| it.as_literal().map_or("…", |it| &it.value)).collect()
        }
        _ => String::new(),
    };
    shortened(&words)
}

impl<'a> Tracer<'a> {
    fn handler_for(&self, class: Table) -> Option<usize> {
        self.control.targets.iter().rposition(
            |it| matches!(it.kind, JumpKind::Except(caught) if self.heap.catches(caught, class)),
        )
    }

    pub fn is_caught(&mut self, name: &str) -> bool {
        let is_trying =
            self.control.targets.iter().any(|it| matches!(it.kind, JumpKind::Except(_)));
        let class = is_trying.then(|| self.heap.builtin_class(name));
        class.is_some_and(|class| self.handler_for(class).is_some())
    }

    fn raise_class<T>(&mut self, class: Table, message: &str) -> Traced<T> {
        if let Some(handler) = self.handler_for(class) {
            return Err(Stop::Jump(handler, Value::None));
        }
        let name = self.heap[self.heap[class].name].trim_start_matches('_');
        let message = message.trim_end_matches('.');
        let message =
            if message.is_empty() { format!("{name}.") } else { format!("{name}: {message}.") };
        self.add_check(ONE, None, &message);
        Err(Stop::Unreachable)
    }

    /// Use this only where Python surely raises too. Otherwise, use `refuse`.
    pub fn raise<T>(&mut self, name: &str, message: &str) -> Traced<T> {
        let class = self.heap.builtin_class(name);
        self.raise_class(class, message)
    }

    pub fn raise_if(&mut self, wrong: Id, name: &str, message: &str) -> Traced<()> {
        if wrong == ZERO {
            return Ok(());
        }
        self.branch(wrong, &mut |this, is_wrong| {
            if is_wrong { this.raise(name, message) } else { Ok(Value::None) }
        })
        .map(drop)
    }

    /// Raises only if the error is certain or would be caught. The caller adds a check otherwise.
    pub fn raise_if_caught(&mut self, wrong: Id, name: &str, message: &str) -> Traced<()> {
        if wrong == ONE || wrong != ZERO && self.is_caught(name) {
            self.raise_if(wrong, name, message)
        } else {
            Ok(())
        }
    }

    /// Fails the lanes in which `wrong` is true, if `result` is live. No handler can catch this.
    pub fn trap_if(&mut self, result: Id, wrong: Id, message: &str) {
        if !self.graph.never_holds(wrong) {
            // A known result is folded into its readers, so its liveness cannot be told.
            let needed_by = Some(result).filter(|&it| self.graph[it].known.is_none());
            self.add_check(wrong, needed_by, message);
        }
    }

    /// Raises an exception that Python gives in place of `result`. If no handler would catch it,
    /// the check is dropped with a dead result.
    pub fn raise_if_used(
        &mut self,
        result: Id,
        wrong: Id,
        name: &str,
        message: &str,
    ) -> Traced<()> {
        if self.graph.never_holds(wrong) {
            return Ok(());
        }
        if self.graph[wrong].known.is_some() || self.is_caught(name) {
            return self.raise_if(wrong, name, message);
        }
        self.trap_if(result, wrong, &format!("{}: {message}.", name.trim_start_matches('_')));
        Ok(())
    }

    pub fn run_raise(&mut self, own: &'a ast::StmtRaise) -> Traced {
        let (class, message) = match own.exc.as_deref() {
            Some(Expr::Call(call)) => {
                (self.evaluate(&call.func)?, call.arguments.args.first().map(words_of))
            }
            Some(other) => (self.evaluate(other)?, None),
            None => (Value::None, Some("raised again".to_owned())),
        };
        let class = if let Value::Class(class) = class {
            class
        } else {
            self.heap.builtin_class("Exception")
        };
        self.raise_class(class, &message.unwrap_or_default())
    }

    pub fn run_assert(&mut self, own: &'a ast::StmtAssert) -> Traced {
        let holds = self.condition(&own.test)?;
        self.move_to(own);
        // An assertion about an argument must not specialise it, or it could not be varied.
        let wrong = if self.graph[holds].known == Some(1.0) { ZERO } else { self.graph.not(holds) };
        let message = own.msg.as_deref().map(words_of).unwrap_or_default();
        self.raise_if(wrong, "AssertionError", &message).map(|()| Value::None)
    }

    pub fn run_try(&mut self, own: &'a ast::StmtTry) -> Traced {
        let exits = self.control.waiting_exits();
        let outcome = self.with_target(JumpKind::Internal, &mut |this, end| {
            this.handled(own, own.handlers.len(), end)
        });
        if own.finalbody.is_empty() || matches!(outcome, Err(Stop::Unreachable | Stop::Limit(_))) {
            return outcome;
        }
        if self.control.waiting_exits() != exits {
            self.diagnostics.error(
                "finally is not supported after a return, break or raise that the episode decides.",
            );
        }
        self.run(&own.finalbody).and(outcome)
    }

    /// Traces the body of a `try` inside the targets of its first `handlers`.
    fn handled(&mut self, own: &'a ast::StmtTry, handlers: usize, end: usize) -> Traced {
        let Some(last) = handlers.checked_sub(1) else {
            let last_raising = self.diagnostics.last_raising;
            let outcome = self.run(&own.body);
            // Code that could not be compiled may have raised.
            if let Some(last_raising) = self.diagnostics.last_raising.filter(|_| {
                self.diagnostics.last_raising != last_raising && !own.handlers.is_empty()
            }) {
                let raises = self.graph.truth(last_raising);
                self.branch(raises, &mut |_, raises| {
                    if raises { Err(Stop::Jump(end + 1, Value::None)) } else { Ok(Value::None) }
                })?;
            }
            self.control.targets[end..]
                .iter_mut()
                .for_each(|target| target.kind = JumpKind::Internal);
            outcome?;
            return self.run(&own.orelse).and(Err(Stop::Jump(end, Value::None)));
        };
        let ExceptHandler::ExceptHandler(handler) = &own.handlers[last];
        let caught = handler.type_.as_ref().map_or(Ok(Value::None), |it| self.evaluate(it))?;
        self.with_target(JumpKind::Except(caught), &mut |this, _| {
            this.nested(|this| this.handled(own, last, end))
        })?;
        if let Some(name) = &handler.name {
            let exception = self.poison("What an exception holds is not supported.", true);
            self.set_variable(name, Value::Poison(exception))?;
        }
        self.run(&handler.body).and(Err(Stop::Jump(end, Value::None)))
    }
}
