//! Reads the script under a file's `if __name__ == "__main__"`, which an import does not run. Only
//! the calls that register the task or limit its episodes are traced, and their writes are undone.

use super::registration::ScriptLimit;
use crate::heap::{Role, Value};
use crate::syntax::{Names, is_among};
use crate::trace::{CallFrame, Traced, Tracer};
use ruff_python_ast::statement_visitor::{StatementVisitor, walk_stmt};
use ruff_python_ast::{Expr, Keyword, Stmt};
use ruff_text_size::Ranged;

pub const UNUSED_ARGUMENTS: &str = "The arguments that this script gives to gym.make are not used. \
    Give them as settings, such as arg-NAME for your own class.";

struct Call<'a> {
    expression: &'a Expr,
    /// The statements that enclose the call, from the outermost.
    within: Vec<&'a Stmt>,
    /// The statements that come before the call inside the enclosing ones.
    before: Vec<&'a Stmt>,
}

/// Finds the calls that may be Gymnasium's, by their names.
struct Script<'a> {
    names: Vec<&'a str>,
    within: Vec<&'a Stmt>,
    before: Vec<&'a Stmt>,
    found: Vec<Call<'a>>,
}

impl<'a> StatementVisitor<'a> for Script<'a> {
    fn visit_body(&mut self, body: &'a [Stmt]) {
        let outer = self.before.len();
        for statement in body {
            self.visit_stmt(statement);
            // Statements at the top level have been traced already.
            self.before.extend((!self.within.is_empty()).then_some(statement));
        }
        self.before.truncate(outer);
    }

    fn visit_stmt(&mut self, statement: &'a Stmt) {
        self.within.push(statement);
        match statement {
            Stmt::ClassDef(_) => {}
            Stmt::ImportFrom(own) => {
                let aliases = own.names.iter().filter(|it| self.names.contains(&it.name.as_str()));
                self.names.extend(aliases.map(Names::bound_by).collect::<Vec<_>>());
            }
            Stmt::Expr(_) | Stmt::Assign(_) | Stmt::AnnAssign(_) | Stmt::Return(_) => {
                for expression in Names::of(statement).calls {
                    let name = expression.as_call_expr().and_then(|it| Names::last(&it.func));
                    if name.is_some_and(|it| self.names.contains(&it)) {
                        self.found.push(Call {
                            expression,
                            within: self.within.clone(),
                            before: self.before.clone(),
                        });
                    }
                }
            }
            _ => walk_stmt(self, statement),
        }
        self.within.pop();
    }
}

impl<'a> Tracer<'a> {
    /// Traces a part of the call, after only those earlier statements that define its names.
    fn evaluate_apart(&mut self, call: &Call<'a>, part: &'a Expr) -> Traced {
        let (mut wanted, mut needed) = (Names::in_expression(part).read, Vec::new());
        for &statement in call.before.iter().rev() {
            let names = Names::of(statement);
            if names.changed.iter().any(|it| wanted.contains(it)) {
                wanted.extend(names.read);
                needed.push(statement);
            }
        }
        let (savepoint, scope) =
            (self.savepoint(), self.heap.table(Role::Closure, Some(self.file)));
        self.frame = CallFrame::of(scope, false);
        self.move_to(part);
        let functions = call.within.iter().filter_map(|it| it.as_function_def_stmt());
        for own in functions.flat_map(|it| &it.parameters) {
            let why = format!("{} is an argument of a function that is never called.", own.name());
            let poison = self.poison(why, true);
            let value = own.default().map_or(Ok(Value::Poison(poison)), |it| self.evaluate(it))?;
            self.set_variable(own.name(), value)?;
        }
        needed.into_iter().rev().try_for_each(|it| self.run_at_top_level(it))?;
        self.coverage.executed.extend(call.within.iter().map(|it| it.start().to_u32()));
        let value = self.evaluate(part)?;
        // Only the objects that were made here keep their contents.
        let changes = self.heap.changes_since(savepoint.undo_log);
        self.roll_back(savepoint);
        for (slot, value) in changes {
            if self.heap[slot].created.time >= savepoint.now.time {
                self.heap.write(slot, value);
            }
        }
        Ok(value)
    }

    fn read_call(&mut self, call: &Call<'a>) -> Traced<()> {
        let Expr::Call(own) = call.expression else { return Ok(()) };
        let was_run = call.within.last().is_some_and(|&it| self.coverage.was_run(it));
        let callee = self.evaluate_apart(call, &own.func)?;
        if callee == self.library("gymnasium", "register")? && !was_run {
            // A registration at the top level wins, since that is what an import gives.
            let earlier = self.registry.registrations.clone();
            self.evaluate_apart(call, call.expression)?;
            if self.registry.registrations.len() == earlier.len() {
                self.registry.registrations = earlier;
            }
        }
        let is_plain = |it: &Keyword| {
            it.arg.as_ref().is_some_and(|it| {
                is_among(it, "id max_episode_steps render_mode disable_env_checker")
            })
        };
        if matches!(callee, Value::Foreign(name) if &*self.heap[name] == "gymnasium.make") {
            let id = own.arguments.args.first().and_then(Expr::as_string_literal_expr);
            self.registry.made.extend(id.map(|it| self.heap.string(it.value.to_str())));
            if own.arguments.keywords.iter().any(|it| !is_plain(it)) {
                self.diagnostics.warn(UNUSED_ARGUMENTS);
            }
        }
        let (Value::Foreign(name), Some(limit)) =
            (callee, own.arguments.find_argument_value("max_episode_steps", 1))
        else {
            return Ok(());
        };
        if self.heap[name].starts_with("gymnasium.") {
            let made = if self.heap[name].ends_with(".make") {
                Some(own)
            } else {
                own.arguments.args.first().and_then(Expr::as_call_expr)
            };
            let id = made
                .filter(|it| Names::last(&it.func) == Some("make") || *it == own)
                .and_then(|it| it.arguments.find_argument_value("id", 0));
            let id = id.map(|it| self.evaluate_apart(call, it)).transpose()?;
            let steps = self.evaluate_apart(call, limit)?;
            self.registry.script_limits.extend((steps != Value::None).then_some(ScriptLimit {
                at: limit.start().to_u32(),
                steps,
                id,
            }));
        }
        Ok(())
    }

    pub fn read_script(&mut self, statements: &'a [Stmt]) -> Traced<()> {
        let (names, (within, before, found)) =
            (vec!["register", "make", "TimeLimit"], Default::default());
        let mut script = Script { names, within, before, found };
        script.visit_body(statements);
        script.found.iter().try_for_each(|it| self.read_call(it))
    }
}
