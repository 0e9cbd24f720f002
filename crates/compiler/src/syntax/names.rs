//! The names that a piece of code reads or may change, from its syntax alone.

use ruff_python_ast::visitor::{Visitor, walk_expr, walk_stmt};
use ruff_python_ast::{self as ast, Expr, ExprContext, Stmt};

/// The methods that change a list, a set, a dictionary or an array.
const MUTATORS: &str = "append appendleft extend extendleft insert pop popleft popitem remove discard clear \
                        add update setdefault sort reverse rotate fill put resize";

pub fn is_among(name: &str, words: &str) -> bool {
    words.split_ascii_whitespace().any(|it| it == name)
}

pub fn is_mutator(name: &str) -> bool {
    is_among(name, MUTATORS)
}

#[derive(Default)]
pub struct Names<'a> {
    pub read: Vec<&'a str>,
    /// The names that the code assigns to, and those in `mutated`.
    pub changed: Vec<&'a str>,
    /// The names whose objects the code changes in place.
    pub mutated: Vec<&'a str>,
    pub globals: Vec<&'a str>,
    pub calls: Vec<&'a Expr>,
}

impl<'a> Names<'a> {
    pub fn of(statement: &'a Stmt) -> Self {
        let mut names = Self::default();
        names.visit_stmt(statement);
        names
    }

    pub fn in_expression(expression: &'a Expr) -> Self {
        let mut names = Self::default();
        names.visit_expr(expression);
        names
    }

    /// Gives the `c` of `a.b.c`.
    pub fn last(expression: &'a Expr) -> Option<&'a str> {
        match expression {
            Expr::Name(own) => Some(&own.id),
            Expr::Attribute(own) => Some(&own.attr),
            _ => None,
        }
    }

    /// Gives the `a` of `a.b[0].c`.
    pub fn first(mut expression: &'a Expr) -> Option<&'a str> {
        while let Expr::Attribute(ast::ExprAttribute { value, .. })
        | Expr::Subscript(ast::ExprSubscript { value, .. }) = expression
        {
            expression = value;
        }
        expression.as_name_expr().map(|it| it.id.as_str())
    }

    /// The name that an import binds.
    pub fn bound_by(alias: &'a ast::Alias) -> &'a str {
        alias.asname.as_deref().or(alias.name.split('.').next()).unwrap_or_default()
    }
}

impl<'a> Visitor<'a> for Names<'a> {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        match statement {
            Stmt::Import(ast::StmtImport { names, .. })
            | Stmt::ImportFrom(ast::StmtImportFrom { names, .. }) => {
                self.changed.extend(names.iter().map(Self::bound_by));
            }
            Stmt::ClassDef(ast::StmtClassDef { name, .. })
            | Stmt::FunctionDef(ast::StmtFunctionDef { name, .. }) => self.changed.push(name),
            Stmt::Global(own) => self.globals.extend(own.names.iter().map(|it| it.as_str())),
            Stmt::AugAssign(own) => self.mutated.extend(Self::first(&own.target)),
            _ => {}
        }
        walk_stmt(self, statement);
    }

    fn visit_expr(&mut self, expression: &'a Expr) {
        let mutated = match expression {
            Expr::Name(own) => {
                if own.ctx.is_load() { &mut self.read } else { &mut self.changed }.push(&own.id);
                None
            }
            Expr::Attribute(ast::ExprAttribute {
                ctx: ExprContext::Store | ExprContext::Del,
                ..
            })
            | Expr::Subscript(ast::ExprSubscript {
                ctx: ExprContext::Store | ExprContext::Del,
                ..
            }) => Self::first(expression),
            Expr::Call(call) => {
                self.calls.push(expression);
                let method = call.func.as_attribute_expr().filter(|it| is_mutator(&it.attr));
                method.and_then(|it| Self::first(&it.value))
            }
            _ => None,
        };
        self.changed.extend(mutated);
        self.mutated.extend(mutated);
        walk_expr(self, expression);
    }
}
