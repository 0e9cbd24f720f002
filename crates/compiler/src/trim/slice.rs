//! Proposes a backward slice: the parts of a file that define the names which needed parts read.
//!
//! The recipient of a link may change an argument, and so reach other code. So code that was never
//! traced is replaced by a `raise`, and a value by poison: neither can pass for the original.

use super::coverage::Coverage;
use crate::diagnostics::Lines;
use crate::syntax::{Names, is_mutator};
use evotab_tape::program::{Figure, Program};
use ruff_python_ast::visitor::{Visitor, walk_expr, walk_pattern};
use ruff_python_ast::{self as ast, ExceptHandler, Expr, ModModule, Stmt};
use ruff_python_parser::Parsed;
use ruff_text_size::{Ranged, TextRange, TextSize};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::Cell;

#[derive(Clone, Copy, PartialEq)]
pub enum Cut {
    Statement,
    /// The first of the statements that were never run. It becomes a `raise`.
    Unreached,
    Value,
    /// An entry of a dictionary is cut with its comma.
    Entry,
    /// A parameter that has no default is given one that is poison.
    Default,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Scope {
    /// The top level, and what a script would run.
    Top,
    Class {
        is_enum: bool,
    },
    Function,
}

pub struct Slice<'a> {
    pub source: &'a str,
    pub coverage: &'a Coverage,
    pub program: &'a Program,
    /// These parts have proved to be needed, and so have the statements at `needed_at`.
    forced: &'a FxHashSet<TextRange>,
    pub needed_at: Vec<u32>,
    pub lines: Lines<'a>,
    /// The bodies of the file's functions by name. `depth` counts those that are being searched.
    pub functions: FxHashMap<&'a str, Vec<&'a [Stmt]>>,
    pub depth: Cell<usize>,
    /// The names that are imported anywhere from modules that the library lacks.
    pub foreign: FxHashSet<&'a str>,
    /// The names, attributes and texts that the kept code reads. `names_read` has only names.
    pub read: FxHashSet<&'a str>,
    names_read: Vec<&'a str>,
    cuts: FxHashMap<TextRange, Cut>,
    left_out: Vec<TextRange>,
}

pub fn blocks(statement: &Stmt) -> Vec<&[Stmt]> {
    let all: Vec<&[Stmt]> = match statement {
        Stmt::FunctionDef(own) => vec![&own.body],
        Stmt::ClassDef(own) => vec![&own.body],
        Stmt::If(own) => {
            let clauses = own.elif_else_clauses.iter().map(|it| &it.body[..]);
            [&own.body[..]].into_iter().chain(clauses).collect()
        }
        Stmt::For(own) => vec![&own.body, &own.orelse],
        Stmt::While(own) => vec![&own.body, &own.orelse],
        Stmt::With(own) => vec![&own.body],
        Stmt::Match(own) => own.cases.iter().map(|it| &it.body[..]).collect(),
        Stmt::Try(own) => {
            let handlers = own.handlers.iter().map(|ExceptHandler::ExceptHandler(it)| &it.body[..]);
            [vec![&own.body[..]], handlers.collect(), vec![&own.orelse, &own.finalbody]].concat()
        }
        _ => Vec::new(),
    };
    all.into_iter().filter(|it| !it.is_empty()).collect()
}

pub fn literal(expression: &Expr) -> Option<&str> {
    expression.as_string_literal_expr().map(|it| it.value.to_str())
}

/// Gives `a`, `b`, `c` and `d` for `a.b[c].d`.
pub fn all_names(expression: &Expr) -> Vec<&str> {
    struct All<'a>(Vec<&'a str>);
    impl<'a> Visitor<'a> for All<'a> {
        fn visit_expr(&mut self, expression: &'a Expr) {
            self.0.extend(Names::last(expression));
            walk_expr(self, expression);
        }
    }
    let mut all = All(Vec::new());
    all.visit_expr(expression);
    all.0
}

impl<'a> Slice<'a> {
    /// The `forced` parts are kept in any case.
    pub fn of(
        source: &'a str,
        parsed: &'a Parsed<ModModule>,
        program: &'a Program,
        coverage: &'a Coverage,
        forced: &FxHashSet<TextRange>,
    ) -> Cuts {
        let mut needed_at: Vec<u32> = forced.iter().map(|it| it.start().to_u32()).collect();
        needed_at.extend(&coverage.needed_at);
        needed_at.sort_unstable();
        let (read, names_read, cuts, left_out) = Default::default();
        let mut slice = Slice {
            source,
            coverage,
            program,
            forced,
            needed_at,
            lines: Lines::of(source),
            functions: FxHashMap::default(),
            depth: Cell::new(0),
            foreign: FxHashSet::default(),
            read,
            names_read,
            cuts,
            left_out,
        };
        slice.survey(&parsed.syntax().body);
        loop {
            let known = slice.read.len();
            (slice.names_read, slice.cuts, slice.left_out) = Default::default();
            slice.block(&parsed.syntax().body, Scope::Top);
            if slice.read.len() == known {
                return Cuts { all: slice.cuts, left_out: slice.left_out };
            }
        }
    }

    fn leave_out(&mut self, range: TextRange, cut: Cut) {
        self.cuts.insert(range, cut);
        self.left_out.push(range);
    }

    /// Goes backwards, since most names are read after they are assigned.
    fn block(&mut self, block: &'a [Stmt], scope: Scope) {
        let run = block.iter().rposition(|it| self.coverage.was_run(it)).map_or(0, |it| it + 1);
        for (index, statement) in block.iter().enumerate().rev() {
            let is_text = matches!(statement, Stmt::Expr(own) if own.value.is_literal_expr());
            if !self.coverage.was_run(statement) || is_text || statement.is_pass_stmt() {
                self.cuts.insert(statement.range(), Cut::Statement);
            } else if self.is_needed(statement, scope) {
                self.statement(statement, scope);
            } else {
                self.leave_out(statement.range(), Cut::Statement);
            }
            let matters = |it: &Stmt| it.is_raise_stmt() || self.is_needed(it, scope);
            if index == run && scope == Scope::Function && block[run..].iter().any(matters) {
                self.cuts.insert(statement.range(), Cut::Unreached);
            }
        }
    }

    fn statement(&mut self, statement: &'a Stmt, mut scope: Scope) {
        match statement {
            Stmt::FunctionDef(own) => {
                own.decorator_list.iter().for_each(|it| self.visit_expr(&it.expression));
                // A script's function is never run, and is kept only for a registration in it.
                let is_script = scope == Scope::Top
                    && !self.read.contains(own.name.as_str())
                    && !self.coverage.was_run(&own.body[0]);
                let first = self.names_read.len();
                self.block(&own.body, if is_script { Scope::Top } else { Scope::Function });
                return self.parameters(own, first);
            }
            Stmt::ClassDef(own) => {
                own.decorator_list.iter().for_each(|it| self.visit_expr(&it.expression));
                own.arguments.iter().for_each(|it| self.visit_arguments(it));
                let mut bases = own.bases().iter().filter_map(Names::last);
                scope = Scope::Class { is_enum: bases.any(|it| it.ends_with("Enum")) };
            }
            Stmt::AnnAssign(own) => {
                self.read.extend(all_names(&own.annotation));
                self.visit_expr(&own.target);
                // The library reads every field of a dataclass, so only the file's own reading counts there.
                let is_unread = matches!(scope, Scope::Class { .. })
                    && Names::last(&own.target).is_some_and(|it| !self.read.contains(it));
                own.value.iter().for_each(|it| self.value(it, is_unread));
            }
            Stmt::Assign(own)
                if let ([Expr::Tuple(targets)], Expr::Tuple(values)) =
                    (&own.targets[..], &*own.value)
                    && targets.len() == values.len() =>
            {
                for (target, value) in targets.iter().zip(values) {
                    self.visit_expr(target);
                    let is_plain = value.is_literal_expr() || self.is_inert(value);
                    self.value(value, is_plain && !self.is_read(target, false, scope));
                }
            }
            Stmt::Assign(own) => {
                own.targets.iter().for_each(|it| self.visit_expr(it));
                let is_unread = !own.targets.iter().any(|it| self.is_read(it, false, scope));
                let is_hidden = |it: &Expr| matches!(it, Expr::Subscript(it) if literal(&it.slice).is_some_and(|key| !self.read.contains(key)));
                let is_unused = is_unread || own.targets.iter().all(is_hidden);
                self.value(&own.value, is_unused && self.is_inert(&own.value));
            }
            Stmt::Assert(own) => {
                self.visit_expr(&own.test);
                if !self.is_checked(own) {
                    own.msg.iter().for_each(|it| self.value(it, true));
                }
            }
            // An exception's message is never traced.
            Stmt::Raise(own) => own.exc.iter().for_each(|it| {
                self.read.extend(Names::first(it.as_call_expr().map_or(it, |it| &it.func)))
            }),
            Stmt::If(own) => {
                let tests = own.elif_else_clauses.iter().filter_map(|it| it.test.as_ref());
                self.visit_expr(&own.test);
                tests.for_each(|it| self.value(it, !self.coverage.was_run(it)));
            }
            Stmt::For(own) => {
                [&own.target, &own.iter].into_iter().for_each(|it| self.visit_expr(it))
            }
            Stmt::ImportFrom(own) if self.coverage.own_imports.contains(&own.start().to_u32()) => {
                let used = own.names.iter().filter(|it| self.is_name_read(Names::bound_by(it)));
                self.read.extend(used.map(|it| it.name.as_str()).collect::<Vec<_>>());
            }
            Stmt::While(own) => self.visit_expr(&own.test),
            Stmt::With(own) => own
                .items
                .iter()
                .for_each(|it| self.value(&it.context_expr, self.is_inert(&it.context_expr))),
            Stmt::Match(own) => {
                self.visit_expr(&own.subject);
                for case in &own.cases {
                    walk_pattern(self, &case.pattern);
                    case.guard.iter().for_each(|it| self.visit_expr(it));
                }
            }
            Stmt::Try(own) => own
                .handlers
                .iter()
                .filter_map(|ExceptHandler::ExceptHandler(it)| it.type_.as_deref())
                .for_each(|it| self.visit_expr(it)),
            _ => self.visit_stmt(statement),
        }
        blocks(statement).into_iter().for_each(|it| self.block(it, scope));
    }

    /// The names that the function's body reads begin at index `first` of `names_read`.
    fn parameters(&mut self, function: &'a ast::StmtFunctionDef, first: usize) {
        for own in function.parameters.iter_non_variadic_params() {
            let is_unread = !self.names_read[first..].contains(&own.name().as_str());
            let end = TextRange::empty(own.end());
            let is_setting = function.name.as_str() == "__init__"
                && self.coverage.arguments.contains(own.name().as_str());
            match own.default() {
                Some(default) => self
                    .value(default, is_unread && (is_setting || !default.is_none_literal_expr())),
                None if is_unread && is_setting && !self.forced.contains(&end) => {
                    self.leave_out(end, Cut::Default)
                }
                None => {}
            }
        }
    }

    fn is_inert(&self, value: &Expr) -> bool {
        match value {
            Expr::StringLiteral(_) | Expr::BytesLiteral(_) | Expr::FString(_) => true,
            Expr::List(ast::ExprList { elts, .. }) | Expr::Tuple(ast::ExprTuple { elts, .. }) => {
                !elts.is_empty() && elts.iter().all(|it| self.is_inert(it))
            }
            _ => self.coverage.inert.contains(&value.range()),
        }
    }

    /// Whether the value is poison, or a text that nothing else mentions.
    fn is_label(&self, value: &Expr) -> bool {
        let is_drawn = |text| {
            self.program.drawing.iter().any(|it| {
                it.paint == text || matches!(&it.figure, Figure::Text(Some(own)) if own == text)
            })
        };
        self.is_inert(value)
            && !literal(value).is_some_and(|it| self.read.contains(it) || is_drawn(it))
    }

    fn value(&mut self, value: &'a Expr, is_needless: bool) {
        if is_needless && !self.forced.iter().any(|it| value.range().contains_range(*it)) {
            self.leave_out(value.range(), Cut::Value);
        } else {
            self.visit_expr(value);
        }
    }

    fn call(&mut self, call: &'a ast::ExprCall) {
        self.visit_expr(&call.func);
        let is_followed = self.coverage.library_calls.contains(&call.range())
            && !Names::last(&call.func).is_some_and(is_mutator);
        for value in &call.arguments.args {
            self.value(value, !is_followed && self.is_label(value) && !value.is_starred_expr());
        }
        for own in &call.arguments.keywords {
            let is_unread = own.arg.as_ref().is_some_and(|it| !self.read.contains(it.as_str()));
            let is_needless =
                is_unread && own.arg.as_ref().is_some_and(|it| it != "max_episode_steps");
            self.value(&own.value, !is_followed && is_needless);
        }
    }

    fn dictionary(&mut self, dict: &'a ast::ExprDict) {
        for (index, item) in dict.items.iter().enumerate() {
            let key = item.key.as_ref().and_then(literal);
            // An entry that was merely copied counts as read too, so a text needs more proof.
            let at = item.key.as_ref().map(|it| it.start().to_u32());
            let is_never_read = at.is_some_and(|it| self.coverage.never_read.contains(&it));
            let is_unread = |key| {
                is_never_read
                    || !self.read.contains(key)
                        && (self.is_label(&item.value) || self.coverage.arguments.contains(key))
            };
            let (next, brace) = (dict.items.get(index + 1), dict.end() - TextSize::new(1));
            let end = next.map_or(Some(brace), |it| Some(it.key.as_ref()?.start()));
            let entry =
                item.key.as_ref().zip(end).map(|(key, end)| TextRange::new(key.start(), end));
            match (key, entry) {
                // A text argument may name another key, which must not pass for a missing one.
                (Some(key), Some(entry))
                    if is_unread(key)
                        && !self.read.contains(key)
                        && !self.coverage.has_text_arguments
                        && !self.forced.iter().any(|it| entry.contains_range(*it)) =>
                {
                    self.leave_out(entry, Cut::Entry);
                }
                (Some(key), _) => self.value(&item.value, is_unread(key)),
                (None, _) => {
                    item.key.iter().chain([&item.value]).for_each(|it| self.visit_expr(it))
                }
            }
        }
    }
}

pub struct Cuts {
    pub all: FxHashMap<TextRange, Cut>,
    /// These cuts might prove to be needed after all.
    pub left_out: Vec<TextRange>,
}

impl<'a> Visitor<'a> for Slice<'a> {
    fn visit_expr(&mut self, expression: &'a Expr) {
        match expression {
            Expr::Name(ast::ExprName { ctx, .. })
            | Expr::Attribute(ast::ExprAttribute { ctx, .. })
                if ctx.is_load() =>
            {
                self.read.extend(Names::last(expression));
                self.names_read.extend(expression.as_name_expr().map(|it| it.id.as_str()));
            }
            Expr::Subscript(own) if !own.ctx.is_load() && own.slice.is_string_literal_expr() => {
                return self.visit_expr(&own.value);
            }
            Expr::StringLiteral(own) => _ = self.read.insert(own.value.to_str()),
            Expr::Call(own) => return self.call(own),
            Expr::Dict(own) => return self.dictionary(own),
            Expr::Lambda(own) => {
                own.parameters.iter().for_each(|it| self.visit_parameters(it));
                return self.value(&own.body, !self.coverage.was_run(&*own.body));
            }
            Expr::If(own) => {
                self.visit_expr(&own.test);
                return [&own.body, &own.orelse].into_iter().for_each(|it| {
                    self.value(it, !self.coverage.was_run(&**it) && !it.is_number_literal_expr())
                });
            }
            Expr::BoolOp(own) => {
                return own.values.iter().for_each(|it| self.value(it, !self.coverage.was_run(it)));
            }
            Expr::Tuple(ast::ExprTuple { elts, ctx, .. })
            | Expr::List(ast::ExprList { elts, ctx, .. })
                if ctx.is_load() =>
            {
                // Texts side by side are a map or a list of names. One among other things is a label.
                let is_mixed = !elts.iter().all(|it| self.is_inert(it));
                return elts.iter().for_each(|it| self.value(it, is_mixed && self.is_label(it)));
            }
            _ => {}
        }
        walk_expr(self, expression);
    }
}
