//! Statements. Loops and exceptions are in `control/`, and imports in `modules.rs`.

use crate::graph::{Id, ONE, ZERO};
use crate::heap::{Body, Role, Table, Value, boolean};
use crate::syntax::{Names, is_among};
use crate::trace::control::JumpKind;
use crate::trace::{CallFrame, Stop, Traced, Tracer, catch_poison};
use evotab_tape::code::Op;
use ruff_python_ast::{self as ast, Decorator, Expr, Pattern, Singleton, Stmt};

/// Python calls these special methods implicitly, and the tracer does not.
const HOOKS: &str = "__getattribute__ __set_name__ __delattr__ __delete__";

impl<'a> Tracer<'a> {
    pub fn run(&mut self, statements: &'a [Stmt]) -> Traced {
        for statement in statements {
            self.move_to(statement);
            self.record_executed(statement);
            if let Err(stop) = self.nested(|this| this.execute(statement)) {
                let Stop::Poison(poison) = stop else { return Err(stop) };
                // Only part of the statement was traced, so its poison counts as live.
                self.diagnostics.live_poison.push(poison.id);
            }
        }
        Ok(Value::None)
    }

    fn execute(&mut self, statement: &'a Stmt) -> Traced {
        match statement {
            Stmt::Expr(ast::StmtExpr { value, .. }) if value.is_string_literal_expr() => {}
            Stmt::Expr(ast::StmtExpr { value, .. }) => _ = self.evaluate(value)?,
            Stmt::Assign(ast::StmtAssign { targets, value, .. }) => {
                let value = self.evaluate(value)?;
                targets.iter().try_for_each(|target| self.assign(target, value).map(drop))?;
            }
            Stmt::AnnAssign(own) => self.annotated(own)?,
            Stmt::AugAssign(own) => _ = self.augmented(own)?,
            Stmt::Delete(own) => own
                .targets
                .iter()
                .try_for_each(|target| self.assign(target, Value::Unbound).map(drop))?,
            Stmt::Return(own) => {
                let value = own.value.as_ref().map_or(Ok(Value::None), |it| self.evaluate(it))?;
                return self.control.jump(JumpKind::Return, value);
            }
            Stmt::Break(_) => return self.control.jump(JumpKind::Break, Value::None),
            Stmt::Continue(_) => return self.control.jump(JumpKind::Continue, Value::None),
            Stmt::If(own) => return self.conditional(&own.test, &own.body, &own.elif_else_clauses),
            Stmt::Match(own) => {
                let subject = self.evaluate(&own.subject)?;
                return self.matching(subject, &own.cases);
            }
            Stmt::While(own) => return self.run_while(own),
            Stmt::For(own) => return self.run_for(own),
            Stmt::Try(own) => return self.run_try(own),
            Stmt::Raise(own) => return self.run_raise(own),
            Stmt::Assert(own) => return self.run_assert(own),
            Stmt::With(own) => return self.run_with(own),
            Stmt::FunctionDef(own) => {
                let function =
                    self.define(&own.name, Some(&own.parameters), Body::Statements(&own.body))?;
                return self.decorated(&own.name, function, &own.decorator_list);
            }
            Stmt::ClassDef(own) => {
                let class = catch_poison(self.define_class(own))?;
                return self.decorated(&own.name, class, &own.decorator_list);
            }
            Stmt::Import(own) => own.names.iter().try_for_each(|alias| self.import(alias))?,
            Stmt::ImportFrom(own) => self.import_from(own)?,
            Stmt::Global(ast::StmtGlobal { names, .. }) => {
                names.iter().for_each(|name| self.declare_outer(name, true))
            }
            Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                names.iter().for_each(|name| self.declare_outer(name, false))
            }
            Stmt::Pass(_) | Stmt::TypeAlias(_) | Stmt::IpyEscapeCommand(_) => {}
        }
        Ok(Value::None)
    }

    fn declare_outer(&mut self, name: &str, is_global: bool) {
        let key = self.heap.string(name);
        let mut outer =
            std::iter::successors(self.heap[self.frame.scope].parent, |&it| self.heap[it].parent);
        let owns = |&scope: &Table| {
            self.heap[scope].role == Role::Module
                || !is_global && self.heap.find(scope, key).is_some()
        };
        if let Some(scope) = outer.find(owns).filter(|&it| it != self.heap.builtins) {
            self.frame.outer_names.retain(|earlier| earlier.0 != key);
            self.frame.outer_names.push((key, scope));
        }
    }

    pub fn set_variable(&mut self, name: &str, value: Value) -> Traced {
        let name = self.heap.text(name);
        let outer_names =
            self.frame.outer_names.iter().find(|it| {
                it.0 == Value::Text(name) && self.frame.scope == self.frame.function_scope
            });
        self.bind(outer_names.map_or(self.frame.scope, |it| it.1), name, value, 2)
    }

    /// Assigning `Unbound` deletes the target.
    pub fn assign(&mut self, target: &'a Expr, value: Value) -> Traced {
        match target {
            Expr::Name(name) => {
                self.set_variable(&name.id, value)?;
                if !self.frame.is_library {
                    let key = self.heap.string(&name.id);
                    self.record_stored(target, self.frame.scope, key);
                }
                Ok(Value::None)
            }
            Expr::Attribute(ast::ExprAttribute { value: owner, attr, .. }) => {
                let (owner, name) = (self.evaluate(owner)?, self.heap.text(attr));
                self.clobber_aliases(owner)?;
                self.set_attribute(owner, name, value)?;
                if let Value::Object(table) = owner {
                    self.record_stored(target, table, Value::Text(name));
                }
                Ok(Value::None)
            }
            Expr::Subscript(ast::ExprSubscript { value: container, slice, .. }) => {
                let (container, index) = (self.evaluate(container)?, self.evaluate(slice)?);
                self.clobber_aliases(container)?;
                self.set_item(container, index, value)
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                let values = match value {
                    Value::Unbound => vec![value; elts.len()],
                    _ => match self.unpacked(value, elts) {
                        Err(Stop::Poison(poison)) => vec![Value::Poison(poison); elts.len()],
                        other => other?,
                    },
                };
                elts.iter()
                    .zip(values)
                    .try_fold(Value::None, |_, (target, value)| self.assign(target, value))
            }
            Expr::Starred(starred) => self.assign(&starred.value, value),
            _ => self.refuse("This cannot be assigned to."),
        }
    }

    fn unpacked(&mut self, value: Value, targets: &[Expr]) -> Traced<Vec<Value>> {
        let Some(star) = targets.iter().position(Expr::is_starred_expr) else {
            let sequence = self.sequence_of(value)?;
            let (length, count) = (self.checked_length(sequence)?, self.heap[sequence].count);
            let fits = if count < targets.len() {
                ZERO
            } else {
                self.graph.with_const(Op::Equal, length, targets.len() as f64)
            };
            let misfits = self.graph.not(fits);
            let message = format!("this does not have {} values to unpack", targets.len());
            self.raise_if(misfits, "ValueError", &message)?;
            return Ok(self.heap.items(sequence)[count.saturating_sub(targets.len())..].to_vec());
        };
        let mut items = self.items(value)?;
        let Some(spare) = (items.len() + 1).checked_sub(targets.len()) else {
            return self.raise("ValueError", "there are too few values to unpack");
        };
        let rest = items.drain(star..star + spare).collect();
        items.insert(star, self.heap.new_list("list", rest));
        Ok(items)
    }

    fn augmented(&mut self, statement: &'a ast::StmtAugAssign) -> Traced {
        let ast::StmtAugAssign { target, op, value, .. } = statement;
        let change = |this: &mut Self, before: Traced| {
            let (before, operand) = (catch_poison(before)?, this.evaluate(value)?);
            if matches!(before, Value::Poison(it) if this.heap.poison_aliases.contains_key(&it.id))
            {
                this.clobber_aliases(before)?;
            }
            let outcome = this.in_place(*op, before, operand);
            this.clobber_on_poison(&[before], outcome)
        };
        match &**target {
            Expr::Attribute(ast::ExprAttribute { value: owner, attr, .. }) => {
                let (owner, name) = (self.evaluate(owner)?, self.heap.text(attr));
                self.clobber_aliases(owner)?;
                let before = self.attribute(owner, name);
                change(self, before).and_then(|after| self.set_attribute(owner, name, after))
            }
            Expr::Subscript(ast::ExprSubscript { value: container, slice, .. }) => {
                let (container, index) = (self.evaluate(container)?, self.evaluate(slice)?);
                self.clobber_aliases(container)?;
                let before = self.item(container, index);
                change(self, before)
                    .and_then(|after| self.change_item(container, index, after, true))
            }
            _ => {
                let before = self.evaluate(target);
                change(self, before).and_then(|after| self.assign(target, after))
            }
        }
    }

    /// A class keeps the names of its annotated fields, for `dataclass`.
    fn annotated(&mut self, own: &'a ast::StmtAnnAssign) -> Traced<()> {
        let head = own.annotation.as_subscript_expr().map_or(&own.annotation, |it| &it.value);
        let is_shared = Names::last(head) == Some("ClassVar");
        if let (Expr::Name(name), Role::Class, false) =
            (&*own.target, self.heap[self.frame.scope].role, is_shared || self.frame.is_library)
        {
            let (fields, name) = (self.variable("__annotations__")?, self.heap.string(&name.id));
            self.set_item(fields, name, Value::None)?;
        }
        own.value.iter().try_for_each(|value| {
            self.evaluate(value).and_then(|it| self.assign(&own.target, it)).map(drop)
        })
    }

    fn conditional(
        &mut self,
        test: &'a Expr,
        body: &'a [Stmt],
        others: &'a [ast::ElifElseClause],
    ) -> Traced {
        self.record_executed(test);
        let holds = self.condition(test)?;
        self.branch(holds, &mut |this, holds| match others {
            _ if holds => this.run(body),
            [ast::ElifElseClause { test: Some(test), body, .. }, others @ ..] => {
                this.nested(|this| this.conditional(test, body, others))
            }
            [last, ..] => this.run(&last.body),
            [] => Ok(Value::None),
        })
    }

    fn matching(&mut self, subject: Value, cases: &'a [ast::MatchCase]) -> Traced {
        let Some((case, others)) = cases.split_first() else { return Ok(Value::None) };
        self.move_to(case);
        let fits = self.fits(subject, &case.pattern)?;
        let passes = self.branch(fits, &mut |this, fits| match &case.guard {
            Some(guard) if fits => this.condition(guard).map(boolean),
            _ => Ok(Self::bool(fits)),
        })?;
        let passes = self.truth(passes)?;
        self.branch(passes, &mut |this, passes| {
            if passes {
                this.run(&case.body)
            } else {
                this.nested(|this| this.matching(subject, others))
            }
        })
    }

    fn fits(&mut self, subject: Value, pattern: &'a Pattern) -> Traced<Id> {
        match pattern {
            Pattern::MatchValue(own) => {
                self.evaluate(&own.value).and_then(|value| self.equal(subject, value))
            }
            Pattern::MatchSingleton(own) => {
                let value = match own.value {
                    Singleton::None => Value::None,
                    other => Self::bool(other == Singleton::True),
                };
                self.compare(ast::CmpOp::Is, subject, value).and_then(|same| self.truth(same))
            }
            Pattern::MatchOr(own) => own.patterns.iter().try_fold(ZERO, |any, it| {
                self.fits(subject, it).map(|fits| self.graph.or(any, fits))
            }),
            Pattern::MatchAs(ast::PatternMatchAs { pattern: None, name, .. }) => name
                .iter()
                .try_for_each(|name| self.set_variable(name, subject).map(drop))
                .map(|()| ONE),
            _ => self
                .refuse("A case may have values, | and _, and no other pattern. Use if and elif."),
        }
    }

    /// The context manager is assumed to swallow no exception.
    fn run_with(&mut self, own: &'a ast::StmtWith) -> Traced {
        for item in &own.items {
            let manager = self.evaluate(&item.context_expr)?;
            let is_file = self.class_attribute(manager, "_is_file")?.is_some();
            if !is_file && !matches!(manager, Value::Poison(_) | Value::None) {
                self.diagnostics.error("with is supported only for files and NumPy's errstate.");
            }
            item.optional_vars
                .iter()
                .try_for_each(|target| self.assign(target, manager).map(drop))?;
        }
        self.run(&own.body)
    }

    fn decorated(&mut self, name: &str, mut value: Value, decorators: &'a [Decorator]) -> Traced {
        for decorator in decorators.iter().rev() {
            let decorator = self.evaluate(&decorator.expression)?;
            value = catch_poison(self.call_with(decorator, &[value]))?;
        }
        self.set_variable(name, value)
    }

    fn define_class(&mut self, own: &'a ast::StmtClassDef) -> Traced {
        let is_plain = |it: &ast::Keyword| Names::last(&it.value) == Some("ABCMeta");
        let mut methods = own.body.iter().filter_map(Stmt::as_function_def_stmt);
        let hook = methods.find(|it| is_among(&it.name, HOOKS));
        if (hook.is_some() || !own.keywords().iter().all(is_plain)) && self.mode.is_strict_here() {
            let what = hook.map_or("a metaclass or other keywords", |it| &it.name);
            return self.refuse(format!("A class with {what} is not supported."));
        }
        let class = self.heap.table(Role::Class, Some(self.frame.scope));
        (self.heap[class].name, self.heap[class].is_library) =
            (self.heap.text(&own.name), self.frame.is_library);
        let mut bases = Vec::new();
        for base in own.bases() {
            match self.evaluate(base)? {
                Value::Class(base) => bases.push(base),
                other => {
                    let outcome = self
                        .propagate_poison(&[other])
                        .and_then(|()| self.mistyped(other, "a class"));
                    let poison = catch_poison(outcome)?;
                    self.heap.initialise(class, Value::Unbound, poison);
                }
            }
        }
        if let (Value::Class(object), true) = (self.heap.builtin("object"), bases.is_empty()) {
            bases.push(object);
        }
        self.heap[class].mro = self.mro(class, &bases)?;
        if !self.frame.is_library {
            let (name, fields) = (self.heap.string("__annotations__"), self.heap.new_dict());
            self.heap.initialise(class, name, Value::Dict(fields));
        }
        let inner = CallFrame::of(class, self.frame.is_library);
        let outer = std::mem::replace(&mut self.frame, inner);
        let outcome = self.run(&own.body);
        self.frame = outer;
        outcome?;
        let hook = self.heap.string("__init_subclass__");
        if let Some(hook) =
            self.inherited(class, Some(class), hook).filter(|_| !self.frame.is_library)
        {
            let outcome = self.call_with(hook, &[Value::Class(class)])?;
            self.propagate_poison(&[outcome])?;
        }
        Ok(Value::Class(class))
    }
}
