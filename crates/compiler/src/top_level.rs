//! A file's top level. It is run as an import would run it, though much of it may be a script.
//!
//! Nothing is skipped in silence: what is not followed makes unknown all that it could have changed.

use super::heap::Role;
use super::names::{Names, is_among};
use super::tracer::{Body, Frame, Stop, Traced, Tracer};
use super::value::{Slot, Table, Unknown, Value};
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{Expr, ExprCall, Stmt};
use rustc_hash::FxHashSet;

/// Functions of Python's that can change any variable of the file.
const REFLECTIVE: &str = "globals locals exec eval sys.modules";

impl<'a> Tracer<'a> {
    pub(super) fn load_file(&mut self, statements: &'a [Stmt]) -> Traced<Table> {
        self.module("builtins")?;
        let module = self.heap.table(Role::Module, Some(self.builtins));
        (self.frame, self.file, self.is_loading) = (Frame::of(module, false), module, true);
        self.spare_fuel = self.fuel / 2;
        let name = self.heap.word("environment");
        self.set_variable("__name__", name)?;
        statements.iter().try_for_each(|it| self.run_at_top_level(it))?;
        self.read_script(module, statements)?;
        self.is_loading = false;
        Ok(module)
    }

    /// A statement that fails or goes on for long is taken for part of a script, and is undone.
    pub(super) fn run_at_top_level(&mut self, statement: &'a Stmt) -> Traced<()> {
        let (fuel, watches) = (self.fuel, self.watches.len());
        let share = (self.spare_fuel / 2).max(20_000).min(fuel);
        let (mark, notes) =
            (self.mark(), (self.refusals.len(), self.needed.len(), self.loops.len()));
        self.fuel = share;
        let outcome = self.run(std::slice::from_ref(statement));
        (self.fuel, self.spare_fuel) =
            (fuel - (share - self.fuel), self.spare_fuel.saturating_sub(share - self.fuel));
        self.spend(1)?;
        if outcome.is_err() || (self.refusals.len(), self.needed.len()) != (notes.0, notes.1) {
            let cause = match outcome {
                _ if self.refusals.len() > notes.0 => self.refusals[notes.0].message.clone(),
                Err(Stop::Limit(cause)) => cause.to_owned(),
                Err(_) => self.sites.last().map_or_else(String::new, |site| site.message.clone()),
                Ok(_) => "This statement is not supported at the top level.".to_owned(),
            };
            let mut written: Vec<Slot> =
                self.heap.changes_since(mark.journal).into_iter().map(|it| it.0).collect();
            written.retain(|&it| self.heap[it].birth.time < mark.now.time);
            self.go_back(mark);
            self.refusals.truncate(notes.0);
            self.needed.truncate(notes.1);
            self.loops.truncate(notes.2);
            let unknown = self.unknown(cause, false);
            self.give_up(statement, &written, unknown)?;
        }
        self.watches.truncate(watches);
        Ok(())
    }

    fn give_up(&mut self, statement: &'a Stmt, written: &[Slot], unknown: Unknown) -> Traced<()> {
        let names = match statement {
            Stmt::ClassDef(class) => Names { changed: vec![&class.name], ..Names::default() },
            Stmt::FunctionDef(function) => {
                Names { changed: vec![&function.name], ..Names::default() }
            }
            _ => Names::of(statement),
        };
        if self.tightens() {
            for &slot in written {
                if !matches!(self.heap[slot].value, Value::Module(_) | Value::Foreign(_)) {
                    self.heap.write(slot, Value::Unknown(unknown));
                }
            }
            self.forget_effects(&names, unknown, &mut FxHashSet::default())?;
        }
        names
            .changed
            .iter()
            .try_for_each(|name| self.forget_variable(self.frame.scope, name, unknown))
    }

    fn forget_variable(&mut self, scope: Table, name: &str, unknown: Unknown) -> Traced<()> {
        let key = self.heap.text(name);
        if matches!(self.heap.get(scope, Value::Text(key)), Value::Module(_) | Value::Foreign(_)) {
            return Ok(());
        }
        self.bind(scope, key, Value::Unknown(unknown), 0).map(drop)
    }

    /// Makes unknown what code with these names may change, also through the file's functions.
    fn forget_effects(
        &mut self,
        names: &Names,
        unknown: Unknown,
        seen: &mut FxHashSet<Value>,
    ) -> Traced<()> {
        let [mutated, read] = [&names.mutated, &names.read].map(|all| {
            let keys: Vec<Value> = all.iter().map(|it| self.heap.word(it)).collect();
            keys.into_iter().map(|it| self.heap.get(self.file, it)).collect::<Vec<_>>()
        });
        self.spend(read.len())?;
        mutated.into_iter().try_for_each(|it| self.forget_contents(it, unknown))?;
        names
            .calls
            .iter()
            .filter_map(|it| it.as_call_expr())
            .try_for_each(|it| self.forget_given(it, unknown, seen))?;
        names.globals.iter().try_for_each(|it| self.forget_variable(self.file, it, unknown))?;
        read.into_iter().try_for_each(|it| self.forget_calls_of(it, unknown, seen))
    }

    pub(super) fn forget_contents(&mut self, value: Value, unknown: Unknown) -> Traced<()> {
        match value {
            Value::Class(class) if !self.heap[class].is_library => self.forget_data(class, unknown),
            _ => self.spoil(value, unknown),
        }
    }

    fn global(&mut self, expression: &Expr) -> Value {
        let name = self.heap.word(Names::first(expression).unwrap_or_default());
        self.heap.get(self.file, name)
    }

    /// For a call of the file's own function or method that changes its arguments, or passes them on.
    fn forget_given(
        &mut self,
        call: &ExprCall,
        unknown: Unknown,
        seen: &mut FxHashSet<Value>,
    ) -> Traced<()> {
        let owner = self.global(&call.func);
        let callee = match (owner, Names::last(&call.func)) {
            (Value::Object(_), Some(name)) => self.class_attribute(owner, name)?,
            (Value::Class(class), Some(name)) if !self.is_environment(class) => {
                let name = self.heap.word(if call.func.is_name_expr() { "__init__" } else { name });
                self.inherited(class, None, name)
            }
            _ => Some(owner),
        };
        let Some((names, parameters)) = callee.and_then(|it| self.names_in(it)) else {
            return Ok(());
        };
        let calls = names.calls.iter().filter_map(|it| it.as_call_expr());
        let passed: Vec<_> = calls
            .filter(|it| !matches!(self.global(&it.func), Value::Module(_) | Value::Foreign(_)))
            .collect();
        let passed = passed.iter().flat_map(|it| {
            it.arguments.args.iter().filter(|it| it.is_name_expr()).chain([&*it.func])
        });
        if names
            .mutated
            .iter()
            .copied()
            .chain(passed.filter_map(Names::first))
            .any(|it| parameters.contains(&it))
        {
            let given = call
                .arguments
                .args
                .iter()
                .chain(call.arguments.keywords.iter().map(|it| &it.value));
            for given in given.chain(call.func.is_attribute_expr().then_some(&*call.func)) {
                let value = self.global(given);
                if !matches!(value, Value::Class(class) if self.is_environment(class)) {
                    self.forget_contents(value, unknown)?;
                }
            }
        }
        self.forget_calls_of(callee.unwrap_or(owner), unknown, seen)
    }

    /// Those in the body of one of the file's functions, and those of its parameters.
    fn names_in(&self, value: Value) -> Option<(Names<'a>, Vec<&'a str>)> {
        let Value::Function(function) = value else { return None };
        let (function, mut names) = (&self.functions[function.0 as usize], Names::default());
        match function.body {
            _ if function.is_library => return None,
            Body::Statements(body) => names.visit_body(body),
            Body::Lambda(body) => names.visit_expr(body),
        }
        Some((
            names,
            function.parameters.into_iter().flatten().map(|it| it.name().as_str()).collect(),
        ))
    }

    /// For one of the file's functions that is called where it is not followed.
    pub(super) fn forget_calls_of(
        &mut self,
        value: Value,
        unknown: Unknown,
        seen: &mut FxHashSet<Value>,
    ) -> Traced<()> {
        let Some((names, _)) = self.names_in(value).filter(|_| seen.insert(value)) else {
            return Ok(());
        };
        self.deeper(|this| this.forget_effects(&names, unknown, seen))
    }

    /// Makes unknown all the data of a class or of the file, but not its functions and modules.
    pub(super) fn forget_data(&mut self, table: Table, unknown: Unknown) -> Traced<()> {
        for (key, slot) in self.heap[table].entries.clone() {
            let value = self.heap[slot].value;
            let is_special = self.spelled(key).is_some_and(|it| it.starts_with("__"));
            let is_descriptor = matches!(value, Value::Object(_))
                && self.class_attribute(value, "__get__")?.is_some();
            if !is_special
                && !is_descriptor
                && !matches!(
                    value,
                    Value::Module(_)
                        | Value::Foreign(_)
                        | Value::Function(_)
                        | Value::Method(_)
                        | Value::Class(_)
                        | Value::Unbound
                )
            {
                self.store(slot, Value::Unknown(unknown));
            }
        }
        Ok(())
    }

    /// The file has named something by which it could change any of its variables.
    pub(super) fn forget_all_if_reflective(&mut self, name: &str, unknown: Unknown) -> Traced<()> {
        if is_among(name, REFLECTIVE) && self.tightens() {
            self.forget_data(self.file, unknown)
        } else {
            Ok(())
        }
    }
}
