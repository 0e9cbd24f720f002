//! Whether training seems to need a statement, given what the kept code reads so far.

use super::RAISE;
use super::slice::{Scope, Slice, all_names, blocks, literal};
use crate::library::MODULES;
use crate::syntax::{Names, is_among, is_mutator};
use ruff_python_ast::{self as ast, Expr, Stmt};
use ruff_text_size::Ranged;

/// How far calls of the file's own functions are followed.
const DEEPEST: usize = 3;
/// Special methods that only show or tidy up an object.
const FOR_SHOW: &str =
    "__repr__ __str__ __del__ __format__ __enter__ __exit__ __getstate__ __setstate__";

impl<'a> Slice<'a> {
    pub fn survey(&mut self, block: &'a [Stmt]) {
        let is_foreign = |module: &str| {
            !MODULES.iter().any(|it| it.names.contains(&module)) && !module.starts_with("gym")
        };
        for statement in block {
            match statement {
                Stmt::FunctionDef(own) => {
                    self.functions.entry(&own.name).or_default().push(&own.body)
                }
                _ if self.coverage.own_imports.contains(&statement.start().to_u32()) => {}
                Stmt::Import(own) => self.foreign.extend(
                    own.names.iter().filter(|it| is_foreign(&it.name)).map(Names::bound_by),
                ),
                Stmt::ImportFrom(own) if is_foreign(own.module.as_deref().unwrap_or_default()) => {
                    self.foreign.extend(own.names.iter().map(Names::bound_by))
                }
                _ => blocks(statement).into_iter().for_each(|it| self.survey(it)),
            }
            statement.as_function_def_stmt().into_iter().for_each(|it| self.survey(&it.body));
        }
    }

    fn is_forced(&self, part: impl Ranged) -> bool {
        let next = self.needed_at.partition_point(|&it| it < part.start().to_u32());
        self.needed_at.get(next).is_some_and(|&it| it < part.end().to_u32())
    }

    /// Whether the tapes check anything on the lines of this part.
    pub fn is_checked(&self, part: impl Ranged) -> bool {
        let lines = self.lines.line(part.start().to_u32())..=self.lines.line(part.end().to_u32());
        self.program.sites.iter().any(|it| lines.contains(&(&*it.file, it.line)))
    }

    /// Whether any kept code reads what is assigned to this target, or changed through it.
    pub fn is_read(&self, target: &Expr, is_change: bool, scope: Scope) -> bool {
        match target {
            Expr::Name(_) | Expr::Attribute(_)
                if !is_change && self.coverage.never_read.contains(&target.start().to_u32()) =>
            {
                false
            }
            // A local name may stand for any object.
            Expr::Name(own) => is_change && scope == Scope::Function || self.is_name_read(&own.id),
            Expr::Attribute(own) => self.is_name_read(&own.attr),
            Expr::Subscript(own) => {
                let is_key_read =
                    |key| self.read.contains(key) || self.coverage.keys_read.contains(key);
                literal(&own.slice).is_none_or(is_key_read) && self.is_read(&own.value, true, scope)
            }
            Expr::Tuple(ast::ExprTuple { elts, .. }) | Expr::List(ast::ExprList { elts, .. }) => {
                elts.iter().any(|it| self.is_read(it, false, scope))
            }
            Expr::Starred(own) => self.is_read(&own.value, false, scope),
            _ => true,
        }
    }

    fn has_effect(&self, value: &Expr, scope: Scope) -> bool {
        let Expr::Call(call) = value else {
            return !value.is_literal_expr() && scope == Scope::Function;
        };
        match &*call.func {
            Expr::Attribute(own)
                if is_mutator(&own.attr) && !self.coverage.inert.contains(&call.range()) =>
            {
                self.is_read(&own.value, true, scope)
            }
            _ if scope != Scope::Function || self.coverage.inert.contains(&call.range()) => false,
            callee
                if Names::first(callee).is_some_and(|it| {
                    it == "print" || self.coverage.foreign.contains(it) || self.foreign.contains(it)
                }) =>
            {
                false
            }
            callee => {
                let bodies = Names::last(callee).and_then(|it| self.functions.get(it));
                // Deep down, a call is taken to have an effect, so that recursion ends.
                let Some(bodies) = bodies.filter(|_| {
                    !self.coverage.library_calls.contains(&call.range())
                        && self.depth.get() < DEEPEST
                }) else {
                    return true;
                };
                self.depth.set(self.depth.get() + 1);
                let has_effect =
                    bodies.iter().copied().flatten().any(|it| self.outlasts_its_call(it));
                self.depth.set(self.depth.get() - 1);
                has_effect
            }
        }
    }

    /// Whether a statement of a function has a needed effect besides the function's result.
    fn outlasts_its_call(&self, statement: &Stmt) -> bool {
        match (statement, &blocks(statement)[..]) {
            (Stmt::Return(own), _) => own
                .value
                .as_ref()
                .is_some_and(|it| it.is_call_expr() && self.has_effect(it, Scope::Function)),
            (Stmt::Assign(own), _) if own.targets.iter().all(Expr::is_name_expr) => {
                own.value.is_call_expr() && self.has_effect(&own.value, Scope::Function)
            }
            (Stmt::Import(_) | Stmt::ImportFrom(_) | Stmt::Break(_) | Stmt::Continue(_), _) => {
                false
            }
            (_, []) => self.is_needed(statement, Scope::Function),
            (_, inner) => inner.iter().copied().flatten().any(|it| self.outlasts_its_call(it)),
        }
    }

    /// A check of values that training needs anyway is kept, for whoever changes an argument.
    fn checks_needed_values(&self, test: &Expr, scope: Scope) -> bool {
        let is_needed = |it: &&str| {
            self.read.contains(it)
                || is_among(it, "isinstance len int float str all any abs contains")
        };
        scope == Scope::Function && all_names(test).iter().all(is_needed)
    }

    pub fn is_needed(&self, statement: &Stmt, scope: Scope) -> bool {
        let is_name_read = |name: &str| self.is_name_read(name);
        let any_needed =
            |scope| blocks(statement).into_iter().flatten().any(|it| self.is_needed(it, scope));
        match statement {
            _ if self.is_forced(statement) => true,
            _ if scope != Scope::Function && !self.coverage.was_run(statement) => false,
            Stmt::FunctionDef(own) => {
                is_name_read(&own.name)
                    || own.name.starts_with("__") && !is_among(&own.name, FOR_SHOW)
            }
            Stmt::ClassDef(own) => is_name_read(&own.name),
            Stmt::Import(ast::StmtImport { names, .. })
            | Stmt::ImportFrom(ast::StmtImportFrom { names, .. }) => {
                names.iter().map(Names::bound_by).any(|it| it == "*" || is_name_read(it))
            }
            Stmt::Pass(_) | Stmt::TypeAlias(_) | Stmt::IpyEscapeCommand(_) => false,
            _ if self.coverage.was_run(statement) && self.is_checked(statement) => true,
            Stmt::Expr(own) => self.has_effect(&own.value, scope),
            // The members of an enumeration and the fields of a dataclass count by their order.
            Stmt::Assign(_) if scope == (Scope::Class { is_enum: true }) => true,
            Stmt::AnnAssign(_) if matches!(scope, Scope::Class { .. }) => true,
            Stmt::Assign(own) => own.targets.iter().any(|it| self.is_read(it, false, scope)),
            Stmt::AnnAssign(own) => self.is_read(&own.target, false, scope),
            Stmt::AugAssign(own) => self.is_read(&own.target, false, scope),
            Stmt::Delete(own) => own.targets.iter().any(|it| self.is_read(it, false, scope)),
            Stmt::Global(ast::StmtGlobal { names, .. })
            | Stmt::Nonlocal(ast::StmtNonlocal { names, .. }) => {
                names.iter().any(|it| is_name_read(it))
            }
            Stmt::Assert(own) => self.checks_needed_values(&own.test, scope),
            Stmt::Raise(own) => self.coverage.was_run(own) || &self.source[own.range] == RAISE,
            Stmt::Return(_) | Stmt::Break(_) | Stmt::Continue(_) => true,
            Stmt::If(own) => {
                let raises = blocks(statement).into_iter().flatten().any(Stmt::is_raise_stmt);
                any_needed(scope) || raises && self.checks_needed_values(&own.test, scope)
            }
            _ => any_needed(scope),
        }
    }

    pub fn is_name_read(&self, name: &str) -> bool {
        self.read.contains(name) || self.coverage.asked_for.contains(name)
    }
}
