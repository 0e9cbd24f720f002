//! Exceptions. One that nothing catches fails its lane, and the user is told its line.

mod bounds;

use super::graph::{Id, ONE, ZERO};
use super::tracer::{Landing, Stop, Traced, Tracer};
use super::value::{Table, Value};
use ruff_python_ast::{self as ast, ExceptHandler, Expr};

/// The file's own words, as one line of a message.
pub(super) fn shortened(words: &str) -> String {
    words.chars().take(200).map(|it| if it.is_control() { ' ' } else { it }).collect()
}

/// The words that a message begins with, without working any of it out.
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
    fn catches(&self, caught: Value, class: Table) -> bool {
        match caught {
            Value::Class(own) => self.inherits(class, own),
            Value::Tuple(all) => self
                .heap
                .items(all)
                .iter()
                .any(|&own| matches!(own, Value::Class(_)) && self.catches(own, class)),
            _ => caught == Value::None,
        }
    }

    fn handler_for(&self, class: Table) -> Option<usize> {
        self.targets.iter().rposition(
            |it| matches!(it.landing, Landing::Except(caught) if self.catches(caught, class)),
        )
    }

    pub(super) fn handler_of(&mut self, name: &str) -> Traced<Option<usize>> {
        let is_trying = self.targets.iter().any(|it| matches!(it.landing, Landing::Except(_)));
        Ok(is_trying.then(|| self.builtin_class(name)).and_then(|class| self.handler_for(class)))
    }

    fn raise_class<T>(&mut self, class: Table, message: &str) -> Traced<T> {
        if let Some(handler) = self.handler_for(class) {
            return Err(Stop::Jump(handler, Value::None));
        }
        let name = self.heap[self.heap[class].name].trim_start_matches('_');
        let message = message.trim_end_matches('.');
        let message =
            if message.is_empty() { format!("{name}.") } else { format!("{name}: {message}.") };
        self.watch(ONE, None, &message);
        Err(Stop::Dead)
    }

    /// Only for what Python surely raises too.
    pub(super) fn raise<T>(&mut self, name: &str, message: &str) -> Traced<T> {
        let class = self.builtin_class(name);
        self.raise_class(class, message)
    }

    pub(super) fn raise_if(&mut self, wrong: Id, name: &str, message: &str) -> Traced<()> {
        if wrong == ZERO {
            return Ok(());
        }
        self.branch(wrong, &mut |this, is_wrong| {
            if is_wrong { this.raise(name, message) } else { Ok(Value::None) }
        })
        .map(drop)
    }

    /// If it is sure, or would be caught. Otherwise a check is the caller's.
    pub(super) fn raise_if_caught(&mut self, wrong: Id, name: &str, message: &str) -> Traced<()> {
        if wrong == ONE || wrong != ZERO && self.handler_of(name)?.is_some() {
            self.raise_if(wrong, name, message)
        } else {
            Ok(())
        }
    }

    /// Stops the run where `wrong` holds, if training needs the result.
    pub(super) fn stop_for(&mut self, result: Id, wrong: Id, message: &str) {
        if !self.graph.never_holds(wrong) {
            // What is made from a constant no longer shows that it needs it.
            self.watch(wrong, Some(result).filter(|&it| self.graph[it].known.is_none()), message);
        }
    }

    /// For an exception that Python raises in place of a result.
    pub(super) fn raise_for(
        &mut self,
        result: Id,
        wrong: Id,
        name: &str,
        message: &str,
    ) -> Traced<()> {
        if self.graph.never_holds(wrong) {
            return Ok(());
        }
        if self.graph[wrong].known.is_some() || self.handler_of(name)?.is_some() {
            return self.raise_if(wrong, name, message);
        }
        self.stop_for(result, wrong, &format!("{}: {message}.", name.trim_start_matches('_')));
        Ok(())
    }

    pub(super) fn run_raise(&mut self, own: &'a ast::StmtRaise) -> Traced {
        let (class, message) = match own.exc.as_deref() {
            Some(Expr::Call(call)) => {
                (self.evaluate(&call.func)?, call.arguments.args.first().map(words_of))
            }
            Some(other) => (self.evaluate(other)?, None),
            None => (Value::None, Some("raised again".to_owned())),
        };
        let class =
            if let Value::Class(class) = class { class } else { self.builtin_class("Exception") };
        self.raise_class(class, &message.unwrap_or_default())
    }

    pub(super) fn run_assert(&mut self, own: &'a ast::StmtAssert) -> Traced {
        let holds = self.condition(&own.test)?;
        self.move_to(own);
        // What is asserted of an argument says nothing of how it may be varied.
        let wrong = if self.graph[holds].known == Some(1.0) { ZERO } else { self.graph.not(holds) };
        self.raise_if(
            wrong,
            "AssertionError",
            &own.msg.as_deref().map(words_of).unwrap_or_default(),
        )
        .map(|()| Value::None)
    }

    pub(super) fn run_try(&mut self, own: &'a ast::StmtTry) -> Traced {
        let exits = self.waiting_exits();
        let outcome = self
            .landing(Landing::Private, &mut |this, end| this.handled(own, own.handlers.len(), end));
        if own.finalbody.is_empty() || matches!(outcome, Err(Stop::Dead | Stop::Limit(_))) {
            return outcome;
        }
        if self.waiting_exits() != exits {
            self.refuse_outright(
                "finally is not supported after a return, break or raise that the episode decides.",
            );
        }
        self.run(&own.finalbody).and(outcome)
    }

    /// The body, within so many of the first handlers.
    fn handled(&mut self, own: &'a ast::StmtTry, handlers: usize, end: usize) -> Traced {
        let Some(last) = handlers.checked_sub(1) else {
            let doubt = self.doubt;
            let outcome = self.run(&own.body);
            // What could not be compiled may have raised.
            if let Some(doubt) =
                self.doubt.filter(|_| self.doubt != doubt && !own.handlers.is_empty())
            {
                let raises = self.graph.truth(doubt);
                self.branch(raises, &mut |_, raises| {
                    if raises { Err(Stop::Jump(end + 1, Value::None)) } else { Ok(Value::None) }
                })?;
            }
            self.targets[end..].iter_mut().for_each(|target| target.landing = Landing::Private);
            outcome?;
            return self.run(&own.orelse).and(Err(Stop::Jump(end, Value::None)));
        };
        let ExceptHandler::ExceptHandler(handler) = &own.handlers[last];
        let caught = handler.type_.as_ref().map_or(Ok(Value::None), |it| self.evaluate(it))?;
        self.landing(Landing::Except(caught), &mut |this, _| {
            this.deeper(|this| this.handled(own, last, end))
        })?;
        if let Some(name) = &handler.name {
            let exception = self.unknown("What an exception holds is not supported.", true);
            self.set_variable(name, Value::Unknown(exception))?;
        }
        self.run(&handler.body).and(Err(Stop::Jump(end, Value::None)))
    }
}
