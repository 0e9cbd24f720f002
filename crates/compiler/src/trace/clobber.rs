//! Clobbering: code that cannot be compiled poisons everything that it might have changed.
//!
//! This keeps the compiler faithful without modelling that code. Poison may itself be a part of a
//! known object, as `self.grid.flat` is of the grid, so a write through it clobbers the object too.

use super::{Stop, Traced, Tracer, catch_poison};
use crate::graph::{Def, Id, ZERO};
use crate::heap::{Body, Poison, Table, Value};
use crate::syntax::{Names, is_among};
use evotab_tape::code::Op;
use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{Expr, ExprCall};
use rustc_hash::FxHashSet;

/// These methods of arrays, dictionaries and MuJoCo's objects change nothing.
pub const READERS: &str = "copy sum mean min max any all item tolist astype flatten ravel reshape \
                                  get keys values items body geom joint site sensor actuator";

/// Through these, a file can change any of its variables.
const REFLECTIVE: &str = "globals locals exec eval sys.modules";

/// Code that is not traced: its poison, and the file's functions that it has been found to call.
pub struct Untraced(pub Poison, pub FxHashSet<Value>);

impl<'a> Tracer<'a> {
    /// Makes new poison for a part of this value, so that the cause itself does not alias it.
    pub fn poison_part(&mut self, cause: Poison, value: Value) -> Poison {
        let id = self.graph.add(Def::Apply(Op::Copy, [cause.id, ZERO, ZERO]), None, false);
        self.heap.may_alias(Poison { id, ..cause }, value);
        Poison { id, ..cause }
    }

    fn aliased_by(&mut self, id: Id) -> Vec<Value> {
        let (mut seen, mut worklist, mut found) = (FxHashSet::default(), vec![id], Vec::new());
        while let Some(id) = worklist.pop() {
            if seen.insert(id) {
                found.extend(self.heap.poison_aliases.get(&id).into_iter().flatten());
                // `join_poison` combines two nodes with `Max`.
                worklist.extend(self.graph.operands_of(Op::Max, id).into_iter().flatten());
            }
        }
        self.budget.charge(seen.len() / 4);
        found
    }

    /// The file writes through this value. If it is poison, all that it may alias is clobbered.
    pub fn clobber_aliases(&mut self, value: Value) -> Traced<()> {
        let Value::Poison(poison) = value else { return Ok(()) };
        if self.heap.poison_aliases.is_empty() || self.frame.is_library {
            return Ok(());
        }
        for owner in self.aliased_by(poison.id) {
            if !self.mode.is_strict_here() {
                break;
            }
            if matches!(owner, Value::Object(_))
                && self.class_attribute(owner, "_is_built_in")?.is_some()
            {
                self.diagnostics.error(
                    "This changes the wrapped task, of which a wrapper can set only the state. Change its physics by \
                     settings or in its model, and use perturb to vary them from episode to episode.",
                );
            } else {
                self.clobber(owner, poison)?;
            }
        }
        Ok(())
    }

    /// Poisons every slot that can be reached through this value.
    pub fn clobber(&mut self, value: Value, by: Poison) -> Traced<()> {
        let (slots, inner) = match value {
            Value::List(list) => (vec![self.heap[list].contents], Vec::new()),
            Value::Array(array) => (self.heap[array].slots.clone(), Vec::new()),
            Value::Data(data) => (vec![self.heap.view_of(data).contents], Vec::new()),
            Value::Module(table) if self.project.place_of(table).is_some() => {
                let held = self.heap[table].entries.iter().map(|it| self.heap[it.1].value);
                let held = held.filter(|it| it.is_mutable()).collect();
                self.clobber_data(table, by)?;
                (Vec::new(), held)
            }
            Value::Dict(table) | Value::Object(table) => {
                // The slot of the key `Unbound` stands for all keys that the table lacks.
                self.heap.entry(table, Value::Unbound);
                (self.heap[table].entries.iter().map(|entry| entry.1).collect(), Vec::new())
            }
            Value::Tuple(sequence) => (Vec::new(), self.heap.items(sequence).to_vec()),
            Value::Union(union) => (Vec::new(), self.heap[union].iter().map(|it| it.1).collect()),
            Value::Method(pair) => (Vec::new(), self.heap[pair].to_vec()),
            _ => return Ok(()),
        };
        self.spend(slots.len() + inner.len())?;
        let before: Vec<Value> = slots.iter().map(|&slot| self.heap[slot].value).collect();
        slots.into_iter().for_each(|slot| self.store(slot, Value::Poison(by)));
        let mut reachable = before.into_iter().chain(inner);
        reachable.try_for_each(|value| self.nested(|this| this.clobber(value, by)))
    }

    /// Clobbers the values that an operation was to change, if it could not be compiled.
    pub fn clobber_on_poison(&mut self, values: &[Value], outcome: Traced) -> Traced {
        if let Err(Stop::Poison(by)) = outcome {
            values.iter().try_for_each(|&value| self.clobber(value, by))?;
        }
        catch_poison(outcome)
    }

    pub fn clobber_variable(&mut self, scope: Table, name: &str, poison: Poison) -> Traced<()> {
        let key = self.heap.text(name);
        if matches!(self.heap.get(scope, Value::Text(key)), Value::Module(_) | Value::Foreign(_)) {
            return Ok(());
        }
        self.bind(scope, key, Value::Poison(poison), 0).map(drop)
    }

    /// Clobbers what a module's code with these names may change, also through the project's functions.
    pub fn clobber_effects(
        &mut self,
        module: Table,
        names: &Names,
        by: &mut Untraced,
    ) -> Traced<()> {
        let [mutated, read] = [&names.mutated, &names.read]
            .map(|all| all.iter().map(|it| self.heap.named(module, it)).collect::<Vec<_>>());
        self.spend(read.len())?;
        mutated.into_iter().try_for_each(|it| self.clobber_contents(it, by.0))?;
        let mut calls = names.calls.iter().filter_map(|it| it.as_call_expr());
        calls.try_for_each(|it| self.clobber_arguments(module, it, by))?;
        names.globals.iter().try_for_each(|it| self.clobber_variable(module, it, by.0))?;
        read.into_iter().try_for_each(|it| self.clobber_as_if_called(it, by))
    }

    fn clobber_contents(&mut self, value: Value, poison: Poison) -> Traced<()> {
        match value {
            Value::Class(class) if !self.heap[class].is_library => self.clobber_data(class, poison),
            _ => self.clobber(value, poison),
        }
    }

    /// Gives the variable that an expression begins with, which may be one of another module.
    pub fn global(&mut self, module: Table, expression: &Expr) -> Value {
        let (inner, name) = match expression {
            Expr::Attribute(own) => (&own.value, own.attr.as_str()),
            Expr::Subscript(own) => (&own.value, ""),
            _ => return self.heap.named(module, Names::first(expression).unwrap_or_default()),
        };
        match self.global(module, inner) {
            Value::Module(own) if self.project.place_of(own).is_some() => {
                self.heap.named(own, name)
            }
            other => other,
        }
    }

    /// Clobbers a call's arguments if the file's own callee changes them or passes them on.
    fn clobber_arguments(
        &mut self,
        module: Table,
        call: &ExprCall,
        by: &mut Untraced,
    ) -> Traced<()> {
        let owner = self.global(module, &call.func);
        let callee = match (owner, Names::last(&call.func)) {
            (Value::Object(_), Some(name)) => self.class_attribute(owner, name)?,
            (Value::Class(class), Some(name)) if !self.heap.is_environment(class) => {
                let name =
                    self.heap.string(if call.func.is_name_expr() { "__init__" } else { name });
                self.inherited(class, None, name)
            }
            _ => Some(owner),
        };
        let Some((own_module, names, parameters)) = callee.and_then(|it| self.names_in(it)) else {
            return Ok(());
        };
        let calls = names.calls.iter().filter_map(|it| it.as_call_expr());
        let passed: Vec<_> = calls
            .filter(|it| {
                !matches!(self.global(own_module, &it.func), Value::Module(_) | Value::Foreign(_))
            })
            .collect();
        let passed = passed.iter().flat_map(|it| {
            it.arguments.args.iter().filter(|it| it.is_name_expr()).chain([&*it.func])
        });
        let mut changed = names.mutated.iter().copied().chain(passed.filter_map(Names::first));
        if changed.any(|it| parameters.contains(&it)) {
            let named = call.arguments.keywords.iter().map(|it| &it.value);
            let given = call.arguments.args.iter().chain(named);
            for given in given.chain(call.func.is_attribute_expr().then_some(&*call.func)) {
                let value = self.global(module, given);
                if !matches!(value, Value::Class(class) if self.heap.is_environment(class)) {
                    self.clobber_contents(value, by.0)?;
                }
            }
        }
        self.clobber_as_if_called(callee.unwrap_or(owner), by)
    }

    /// Gives the module of one of the project's functions, the names in its body, and its parameters.
    pub fn names_in(&self, value: Value) -> Option<(Table, Names<'a>, Vec<&'a str>)> {
        let Value::Function(function) = value else { return None };
        let (function, mut names) = (&self.heap[function], Names::default());
        match function.body {
            _ if function.is_library => return None,
            Body::Statements(body) => names.visit_body(body),
            Body::Lambda(body) => names.visit_expr(body),
        }
        let parameters = function.parameters.into_iter().flatten();
        Some((
            self.module_of(function.closure),
            names,
            parameters.map(|it| it.name().as_str()).collect(),
        ))
    }

    /// Clobbers what one of the file's functions may change, when untraced code may call it.
    pub fn clobber_as_if_called(&mut self, value: Value, by: &mut Untraced) -> Traced<()> {
        let Some((module, names, _)) = self.names_in(value).filter(|_| by.1.insert(value)) else {
            return Ok(());
        };
        self.nested(|this| this.clobber_effects(module, &names, by))
    }

    /// Clobbers the data of a class or of the file, but not its functions and modules.
    pub fn clobber_data(&mut self, table: Table, poison: Poison) -> Traced<()> {
        for (key, slot) in self.heap[table].entries.clone() {
            let value = self.heap[slot].value;
            let is_special = self.text_form(key).is_some_and(|it| it.starts_with("__"));
            let is_descriptor = matches!(value, Value::Object(_))
                && self.class_attribute(value, "__get__")?.is_some();
            let is_module = matches!(value, Value::Module(_) | Value::Foreign(_));
            let is_code = matches!(value, Value::Function(_) | Value::Method(_) | Value::Class(_));
            if !(is_special || is_descriptor || is_module || is_code || value == Value::Unbound) {
                self.store(slot, Value::Poison(poison));
            }
        }
        Ok(())
    }

    pub fn clobber_all_if_reflective(&mut self, name: &str, poison: Poison) -> Traced<()> {
        if is_among(name, REFLECTIVE) && self.mode.is_strict_here() {
            self.project.tables().into_iter().try_for_each(|it| self.clobber_data(it, poison))
        } else {
            Ok(())
        }
    }
}
