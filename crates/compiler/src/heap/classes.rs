//! Questions about classes and functions that the heap alone can answer.

use super::value::{Table, Value};
use super::{Body, Heap};
use crate::syntax::Names;
use crate::trace::plain_parameters;
use ruff_python_ast::{Expr, Stmt};

impl Heap<'_> {
    pub fn inherits(&self, class: Table, ancestor: Table) -> bool {
        self[class].mro.contains(&ancestor)
    }

    pub fn inherits_from(&self, class: Table, name: &str) -> bool {
        self[class].mro.iter().any(|&it| self[it].is_library && *self[self[it].name] == *name)
    }

    pub fn is_environment(&self, class: Table) -> bool {
        self.inherits_from(class, "Env")
    }

    /// A wrapper whose `__init__` makes its own environment counts as an environment.
    pub fn is_wrapper(&self, class: Table) -> bool {
        self.inherits_from(class, "Wrapper") && !self.makes_its_own(class)
    }

    fn makes_its_own(&self, class: Table) -> bool {
        let name = self.known_texts.get("__init__").map_or(Value::None, |&it| Value::Text(it));
        let init = self[class].mro.iter().find_map(|&it| self.find(it, name));
        let Some(Value::Function(init)) = init.map(|it| self[it].value) else { return false };
        let (Body::Statements(body), Some(parameters)) = (self[init].body, self[init].parameters)
        else {
            return false;
        };
        let mut calls =
            body.iter().flat_map(|it| Names::of(it).calls).filter_map(Expr::as_call_expr);
        match plain_parameters(Some(parameters)).nth(1) {
            Some(first) if first.name() == "env" => false,
            None if parameters.vararg.is_none() && parameters.kwarg.is_none() => true,
            _ => calls.any(|it| Names::last(&it.func) == Some("make")),
        }
    }

    /// What Gymnasium's base classes have does not count, but what its classic tasks have does.
    pub fn defines(&mut self, class: Table, names: [&str; 2]) -> bool {
        let names = names.map(|name| self.string(name));
        let has = |&own: &Table| names.iter().any(|&name| self.find(own, name).is_some());
        let is_base = |it: Table| {
            self[it].is_library && self[self[it].name].strip_suffix("Env").is_none_or(str::is_empty)
        };
        self[class].mro.iter().filter(|&&it| !is_base(it)).any(has)
    }

    pub fn catches(&self, caught: Value, class: Table) -> bool {
        match caught {
            Value::Class(own) => self.inherits(class, own),
            Value::Tuple(all) => self
                .items(all)
                .iter()
                .any(|&own| matches!(own, Value::Class(_)) && self.catches(own, class)),
            _ => caught == Value::None,
        }
    }

    /// Gives the class of a function that does nothing but `return Task()`.
    pub fn class_made_by(&mut self, function: Value) -> Option<Value> {
        let Value::Function(own) = function else { return None };
        let own = self[own].clone();
        let made = match own.body {
            Body::Lambda(made) => made,
            Body::Statements([Stmt::Return(only)]) => only.value.as_deref()?,
            Body::Statements(_) => return None,
        };
        let Expr::Call(call) = made else { return None };
        let name = &call.func.as_name_expr().filter(|_| call.arguments.is_empty())?.id;
        Some(self.named(own.closure, name)).filter(|it| matches!(it, Value::Class(_)))
    }

    /// Gives the names of a method's parameters after `self`, with `**` for a `**kwargs`.
    pub fn parameter_names(&mut self, method: Value) -> Value {
        let function = if let Value::Method(pair) = method { self[pair][0] } else { method };
        let parameters =
            if let Value::Function(own) = function { self[own].parameters } else { None };
        let names = plain_parameters(parameters).skip(1).map(|it| it.name().as_str());
        let any = parameters.and_then(|it| it.kwarg.as_ref()).map(|_| "**");
        let names = names.chain(any).map(|it| self.string(it)).collect();
        self.tuple(names)
    }
}
