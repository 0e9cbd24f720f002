//! Calls and the definitions of functions. Every call is inlined.

use crate::heap::{Body, FunctionData, Poison, Role, Table, Text, Value};
use crate::syntax::is_among;
use crate::trace::clobber::Untraced;
use crate::trace::control::JumpKind;
use crate::trace::{CallFrame, Stop, Traced, Tracer, catch_poison};
use ruff_python_ast::{ParameterWithDefault, Parameters};
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Arguments {
    pub positional: Vec<Value>,
    pub named: Vec<(Text, Value)>,
}

impl Arguments {
    pub fn all(&self) -> Vec<Value> {
        self.positional.iter().copied().chain(self.named.iter().map(|it| it.1)).collect()
    }

    fn after(&self, first: Value) -> Self {
        Self { positional: [&[first], &self.positional[..]].concat(), named: self.named.clone() }
    }
}

/// Gives the parameters that are not starred, in the order of a function's defaults.
pub fn plain_parameters(
    parameters: Option<&Parameters>,
) -> impl Iterator<Item = &ParameterWithDefault> {
    parameters.into_iter().flat_map(Parameters::iter_non_variadic_params)
}

impl<'a> Tracer<'a> {
    pub fn define(
        &mut self,
        name: &str,
        parameters: Option<&'a Parameters>,
        body: Body<'a>,
    ) -> Traced {
        let at = self.diagnostics.at;
        let defaults = plain_parameters(parameters)
            .map(|it| it.default().map_or(Ok(Value::Unbound), |it| self.evaluate(it)));
        let defaults: Vec<Value> = defaults.collect::<Traced<_>>()?;
        let scope = self.frame.scope;
        let class = (self.heap[scope].role == Role::Class).then_some(scope);
        let closure = class.and_then(|it| self.heap[it].parent).unwrap_or(scope);
        let mut outer = Some(closure);
        while let Some(own) = outer.filter(|&it| self.heap[it].role == Role::Scope) {
            (self.heap[own].role, outer) = (Role::Closure, self.heap[own].parent);
        }
        let (name, is_library) = (self.heap.text(name), self.frame.is_library);
        let created = self.heap.now;
        let function = FunctionData {
            name,
            parameters,
            defaults,
            body,
            closure,
            class,
            is_library,
            created,
            at,
        };
        Ok(self.heap.function(function))
    }

    pub fn call_with(&mut self, callee: Value, positional: &[Value]) -> Traced {
        self.call(callee, &Arguments { positional: positional.to_vec(), named: Vec::new() })
    }

    pub fn call(&mut self, callee: Value, arguments: &Arguments) -> Traced {
        self.nested(|this| match callee {
            Value::Function(function) => this.call_function(this.heap[function].clone(), arguments),
            Value::Method(pair) => {
                this.call(this.heap[pair][0], &arguments.after(this.heap[pair][1]))
            }
            Value::Intrinsic(index) => this.call_intrinsic(index, &arguments.positional),
            Value::Class(class) => this.construct(class, arguments),
            Value::Union(_) => this.split(callee, &mut |this, own| this.call(own, arguments)),
            Value::Poison(poison) => this.call_poison(poison, &arguments.all()),
            Value::Foreign(name) => {
                let poison = this.foreign(name);
                this.call_poison(poison, &arguments.all())
            }
            Value::None => this.raise("TypeError", "None cannot be called"),
            _ => match this.class_attribute(callee, "__call__")? {
                Some(method) => this.call(method, &arguments.after(callee)),
                None => this.mistyped(callee, "a function"),
            },
        })
    }

    /// A function that could not be compiled clobbers its arguments, unless it only draws or logs.
    pub fn call_poison(&mut self, mut poison: Poison, given: &[Value]) -> Traced {
        let is_read_only = poison.is_read_only;
        for &value in given {
            match value {
                Value::Poison(other) => poison = self.graph.join_poison(poison, other),
                _ if is_read_only || self.is_loading && !self.mode.is_strict_here() => {}
                Value::Class(class)
                    if !self.heap[class].is_library && self.mode.is_strict_here() =>
                {
                    self.clobber_data(class, poison)?
                }
                Value::Function(_) if self.mode.is_strict_here() => {
                    self.clobber_as_if_called(value, &mut Untraced(poison, Default::default()))?
                }
                _ => self.clobber(value, poison)?,
            }
        }
        Ok(Value::Poison(Poison { is_read_only, ..poison }))
    }

    fn construct(&mut self, class: Table, arguments: &Arguments) -> Traced {
        if self.is_loading && self.heap.is_environment(class) {
            let poison = self.poison("A script's own environment is never made.", true);
            return Ok(Value::Poison(poison));
        }
        let [new, init] = ["__new__", "__init__"].map(|name| self.heap.string(name));
        let made = match self.inherited(class, None, new) {
            Some(new) => self.call(new, &arguments.after(Value::Class(class)))?,
            None => Value::Object(self.heap.table(Role::Object, Some(class))),
        };
        if matches!(made, Value::List(_) | Value::Dict(_) | Value::Tuple(_))
            && !self.heap[class].is_library
        {
            return self.refuse(
                "A subclass of list, dict or tuple is not supported. Keep one as an attribute.",
            );
        }
        if let (Value::Object(_), Some(init)) = (made, self.inherited(class, None, init)) {
            let outcome = self.call(init, &arguments.after(made))?;
            self.propagate_poison(&[outcome])?;
        }
        Ok(made)
    }

    /// Gives what is wrong, if the arguments do not fit the parameters.
    fn bind_arguments(
        &mut self,
        function: &FunctionData,
        scope: Table,
        arguments: &Arguments,
    ) -> Traced<Option<String>> {
        let parameters = function.parameters;
        let places = parameters.map_or(0, |it| it.posonlyargs.len() + it.args.len());
        let mut named = arguments.named.clone();
        for (index, (parameter, &default)) in
            plain_parameters(parameters).zip(&function.defaults).enumerate()
        {
            let name = self.heap.text(parameter.name());
            let given = arguments.positional.get(index).filter(|_| index < places).copied();
            let has_name = index >= parameters.map_or(0, |it| it.posonlyargs.len());
            let value = given
                .or_else(|| {
                    Some(named.remove(named.iter().position(|it| has_name && it.0 == name)?).1)
                })
                .unwrap_or(default);
            if value == Value::Unbound && given.is_none() {
                return Ok(Some(format!("lacks its argument {}", parameter.name())));
            }
            self.heap.initialise(scope, Value::Text(name), value);
        }
        let more = arguments.positional.get(places..).unwrap_or_default();
        match parameters.and_then(|it| it.vararg.as_deref()) {
            Some(starred) => {
                let (name, items) =
                    (self.heap.string(&starred.name), self.heap.tuple(more.to_vec()));
                self.heap.initialise(scope, name, items);
            }
            None if !more.is_empty() => {
                let count = arguments.positional.len();
                return Ok(Some(format!("takes {places} arguments, not {count}")));
            }
            None => {}
        }
        let Some(starred) = parameters.and_then(|it| it.kwarg.as_deref()) else {
            return Ok(named.first().map(|it| format!("takes no argument {}", self.heap[it.0])));
        };
        let (name, table) = (self.heap.string(&starred.name), self.heap.new_dict());
        for (key, value) in named {
            self.heap.initialise(table, Value::Text(key), value);
        }
        self.heap.initialise(scope, name, Value::Dict(table));
        Ok(None)
    }

    fn call_function(&mut self, function: Rc<FunctionData<'a>>, arguments: &Arguments) -> Traced {
        self.spend(4 + function.defaults.len() + arguments.positional.len())?;
        let scope = self.heap.table(Role::Scope, Some(function.closure));
        if let Some(cause) = self.bind_arguments(&function, scope, arguments)? {
            let message = format!("{} {cause}", self.heap[function.name]);
            if !function.is_library {
                return self.raise("TypeError", &message);
            }
            let outcome = self.refuse(format!("Here, {message}."));
            return self.clobber_on_poison(&arguments.all(), outcome);
        }
        let receiver = function.class.zip(arguments.positional.first());
        let receiver = receiver.map(|(class, own)| [Value::Class(class), *own]);
        let (at, called, undo_log) =
            (self.diagnostics.at, self.diagnostics.called.take(), self.heap.undo_log.len());
        let frame = CallFrame { receiver, ..CallFrame::of(scope, function.is_library) };
        let outer = std::mem::replace(&mut self.frame, frame);
        // A message names the outermost public function of the library that the file has called.
        let name =
            Some(&self.heap[function.name]).filter(|it| !outer.is_library && !it.starts_with('_'));
        self.diagnostics.called = called.as_ref().or(name).filter(|_| function.is_library).cloned();
        self.diagnostics.tested_poison =
            self.diagnostics.tested_poison.filter(|_| called.is_some());
        let outcome = self.with_target(JumpKind::Return, &mut |this, _| {
            let outcome = match function.body {
                Body::Lambda(expression) => this.evaluate_optional(expression),
                Body::Statements(statements) => this.run(statements).map(|_| Value::None),
            };
            this.heap.end_scope(scope);
            outcome
        });
        (self.frame, self.diagnostics.called) = (outer, called);
        if !matches!(outcome, Err(Stop::Limit(_))) {
            self.diagnostics.at = at;
        }
        self.spend((self.heap.undo_log.len() - undo_log) / 8)?;
        self.heap.drop_dead_writes(undo_log);
        match catch_poison(outcome)? {
            result if result.is_array() && !self.frame.is_library => {
                self.relabelled(&function, arguments, result)
            }
            result => Ok(result),
        }
    }

    /// NumPy's functions of each element give pandas' objects back as such.
    fn relabelled(
        &mut self,
        function: &FunctionData,
        arguments: &Arguments,
        result: Value,
    ) -> Traced {
        let mut outer = std::iter::successors(Some(function.closure), |&it| self.heap[it].parent);
        let is_ufunc = outer.any(|it| &*self.heap[self.heap[it].name] == "numpy._elementwise")
            && !is_among(
                &self.heap[function.name],
                "where argwhere flatnonzero isclose nan_to_num vectorized",
            );
        match self.labelled_among(&arguments.positional)?.filter(|_| is_ufunc) {
            Some(own) => self.call_method(
                own,
                "_relabelled",
                &[&[result], &arguments.positional[..]].concat(),
            ),
            None => Ok(result),
        }
    }
}
