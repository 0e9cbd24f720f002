//! The module `_core`: what the library cannot write in Python.

mod data;
mod mujoco;
mod seeded;
mod task;

pub use data::DATA_INTRINSICS;
pub use mujoco::{LoadedRobot, MUJOCO_INTRINSICS};
pub use task::{Randomness, TASK_INTRINSICS};

use super::containers::{Elements, kind_of};
use super::control::shortened;
use super::{Stop, Traced, Tracer};
use crate::graph::ZERO;
use crate::heap::{Array, KINDS, Kind, List, Num, Origin, Role, Table, Text, Value, boolean};
use evotab_tape::code::Op;
use ruff_python_ast::CmpOp;

/// How an intrinsic's arguments are prepared before it is called.
#[derive(Clone, Copy, PartialEq)]
pub enum Takes {
    /// The arguments are passed as they are, even poison.
    Anything,
    /// Poison in any argument propagates, and a union in the first is split.
    All,
    /// Poison in the first argument propagates, and a union in it is split.
    First,
    /// As `First`, but the argument is only read, so a union of arrays is merged.
    Read,
    /// As `First`, and the argument is clobbered if the intrinsic gives poison.
    Changed,
}

type Intrinsic = for<'a> fn(&mut Tracer<'a>, [Value; 4]) -> Traced;

/// Missing arguments are `None`.
pub const INTRINSICS: &[(&str, Takes, Intrinsic)] = &[
    ("refuse", Takes::Anything, |t, [why, changed, ..]| {
        let outcome = match t.diagnostics.tested_poison {
            Some(poison) => Err(Stop::Poison(poison)),
            None => t.str_of(why).and_then(|why| t.refuse(&*why)),
        };
        t.clobber_on_poison(&[changed], outcome)
    }),
    // This refuses too, but a call of its poison is taken to change nothing.
    ("unsupported", Takes::All, |t, [why, ..]| {
        let why = t.str_of(why)?;
        Err(Stop::Poison(t.poison(&*why, true)))
    }),
    ("error", Takes::All, |t, [why, ..]| {
        t.str_of(why).map(|why| t.diagnostics.error(&why)).map(|()| Value::None)
    }),
    ("warn", Takes::All, |t, [why, ..]| {
        t.str_of(why).map(|why| t.diagnostics.warn(&*why)).map(|()| Value::None)
    }),
    ("is_poison", Takes::Anything, |_, [value, ..]| {
        Ok(Tracer::bool(matches!(value, Value::Poison(_) | Value::Foreign(_))))
    }),
    ("is_known", Takes::Anything, |t, [value, ..]| {
        Ok(Tracer::bool(matches!(value, Value::Num(num) if t.graph[num.id].known.is_some())))
    }),
    ("is_strict_here", Takes::Anything, |t, _| Ok(Tracer::bool(t.mode.is_strict_here()))),
    ("is_double", Takes::Anything, |t, _| Ok(Tracer::bool(t.graph.is_double))),
    ("is_infinite", Takes::All, |t, [value, ..]| {
        t.number(value).map(|num| boolean(t.graph.is_infinite(num.id)))
    }),
    // Gives `result`, and raises where `wrong` is true. Without a `name`, no handler can catch it.
    ("unless", Takes::Anything, |t, [result, wrong, name, message]| {
        let name = (name != Value::None).then(|| t.str_of(name)).transpose()?;
        let message = t.str_of(message)?;
        if result.is_array() && t.heap.layout_of(result).0.contains(&0) {
            return Ok(result);
        }
        t.elementwise(&[result, wrong], &mut |t, both| {
            t.propagate_poison(both)?;
            let (result, wrong) = (t.number(both[0])?.id, t.truth(both[1])?);
            match &name {
                Some(name) => t.raise_if_used(result, wrong, name, &message)?,
                None => t.trap_if(result, wrong, &message),
            }
            Ok(both[0])
        })
    }),
    ("nominal", Takes::All, |t, [value, ..]| {
        let num = t.number(value)?;
        let id = t.graph[num.id].known.map_or(num.id, |it| t.graph.constant(it));
        Ok(Value::Num(Num { id, ..num }))
    }),
    ("type", Takes::All, |t, [value, ..]| t.class_of(value).map(Value::Class)),
    ("mro", Takes::All, |t, [class, ..]| {
        let class = t.table_of(class)?;
        let classes = t.heap[class].mro.iter().copied().map(Value::Class).collect();
        Ok(t.heap.tuple(classes))
    }),
    ("is_instance", Takes::All, |t, [value, class, ..]| {
        let (own, class) = (t.class_of(value)?, t.table_of(class)?);
        Ok(Tracer::bool(t.heap.inherits(own, class)))
    }),
    // This is `isinstance`. A class of the library may have other bases than the real one has.
    ("passes_for", Takes::All, |t, [value, class, ..]| {
        let (own, wanted) = (t.class_of(value)?, t.table_of(class)?);
        let name = if t.heap.inherits(own, wanted) { "_is_no" } else { "_passes_for" };
        let is_excepted = t.class_attribute(value, name)? == Some(class);
        Ok(Tracer::bool(t.heap.inherits(own, wanted) != is_excepted))
    }),
    // This is `is`, for an object that poison can never be.
    ("is_object", Takes::Anything, |t, [value, object, ..]| {
        let cases = t.heap.alternatives(value);
        Ok(boolean(cases.into_iter().find(|case| case.1 == object).map_or(ZERO, |case| case.0)))
    }),
    ("like", Takes::All, |_, [value, model, ..]| match (value, model) {
        (Value::Num(num), Value::Num(Num { origin, .. })) => Ok(Value::Num(Num { origin, ..num })),
        _ => Ok(value),
    }),
    ("capacity", Takes::All, |t, [value, ..]| {
        let sequence = t.sequence_of(value)?;
        t.checked_length(sequence).map(|_| t.int(t.heap[sequence].count as f64))
    }),
    // Annotations are never traced, so this serves only the type checker.
    ("Any", Takes::Anything, |_, _| Ok(Value::None)),
    ("is_numpy", Takes::Anything, |_, [value, ..]| {
        let is_scalar = matches!(value, Value::Num(Num { origin: Origin::NumPy, .. }));
        Ok(Tracer::bool(is_scalar || value.is_array()))
    }),
    ("is_data", Takes::Anything, |t, [value, ..]| {
        Ok(Tracer::bool(value.as_data().is_some_and(|it| t.heap.view_of(it).start == ZERO)))
    }),
    ("is_unsure", Takes::Anything, |_, [value, ..]| {
        Ok(Tracer::bool(matches!(value, Value::Num(Num { origin: Origin::Unsure, .. }))))
    }),
    ("new_object", Takes::All, |t, [class, ..]| {
        t.table_of(class).map(|it| Value::Object(t.heap.table(Role::Object, Some(it))))
    }),
    ("new_dict", Takes::All, |t, [class, ..]| {
        t.table_of(class).map(|it| Value::Dict(t.heap.table(Role::Dict, Some(it))))
    }),
    ("super", Takes::All, |t, [class, receiver, ..]| {
        Ok(Value::Super(t.heap.pair([class, receiver])))
    }),
    ("method", Takes::All, |t, [function, receiver, ..]| {
        Ok(Value::Method(t.heap.pair([function, receiver])))
    }),
    ("attribute", Takes::First, |t, [owner, name, default, _]| {
        t.split(name, &mut |t, name| {
            let found = t.text_of(name).and_then(|name| t.attribute_if_any(owner, name))?;
            t.or_default(found, default)
        })
    }),
    // Names each function that a factory made after its variable, so that messages can use it.
    ("name_functions", Takes::Anything, |t, _| {
        for (key, slot) in t.heap[t.frame.scope].entries.clone() {
            if let (Value::Text(name), Value::Function(own)) = (key, t.heap[slot].value)
                && matches!(&*t.heap[t.heap[own].name], "lambda" | "_function")
                && let Some(function) = std::rc::Rc::get_mut(&mut t.heap[own])
            {
                function.name = name;
            }
        }
        Ok(Value::None)
    }),
    ("missing", Takes::Anything, |_, _| Ok(Value::Unbound)),
    ("set_attribute", Takes::Changed, |t, [owner, name, value, _]| {
        t.split(name, &mut |t, name| {
            t.text_of(name).and_then(|name| t.set_attribute(owner, name, value))
        })
    }),
    ("parameters", Takes::All, |t, [method, ..]| Ok(t.heap.parameter_names(method))),
    ("get", Takes::First, |t, [dict, key, default, _]| {
        let found = t.table_of(dict).and_then(|table| t.look_up(table, key))?;
        t.or_default(found, default)
    }),
    ("lacks_key", Takes::All, |t, [key, ..]| {
        let message = match (key, t.text_form(key)) {
            (Value::Text(_), Some(text)) => format!("'{}'", shortened(&text)),
            (_, number) => number.unwrap_or_else(|| "the dictionary lacks this key".to_owned()),
        };
        t.raise("KeyError", &message)
    }),
    ("len", Takes::Anything, |t, [value, ..]| t.length(value)),
    ("items", Takes::Anything, |t, [value, ..]| t.sequence_of(value).map(Value::Tuple)),
    ("joined", Takes::Anything, |t, [a, b, ..]| {
        let (a, b) = (t.sequence_of(a)?, t.sequence_of(b)?);
        t.joined(a, b).map(Value::Tuple)
    }),
    ("bounds", Takes::All, |t, [slice, ..]| {
        let Value::Slice(bounds) = slice else { return t.mistyped(slice, "a slice") };
        Ok(Value::Tuple(bounds))
    }),
    ("slice", Takes::All, |t, [start, stop, step, _]| {
        Ok(Value::Slice(t.heap.fixed_sequence(vec![start, stop, step])))
    }),
    ("range", Takes::All, |t, [bounds, ..]| t.range_items(bounds)),
    ("new_list", Takes::All, |t, [class, limit, ..]| {
        let limit = (limit != Value::None).then(|| t.known_integer(limit, "maxlen")).transpose()?;
        if limit.is_some_and(|it| it < 1) {
            return t.refuse("maxlen must be at least 1.");
        }
        let (class, contents) = (t.table_of(class)?, t.heap.tuple(Vec::new()));
        Ok(t.heap.list(class, contents, limit.map(|it| it.min(u32::MAX.into()) as usize)))
    }),
    ("limit", Takes::All, |t, [list, ..]| {
        t.list_of(list).map(|it| t.heap[it].limit.map_or(Value::None, |it| t.int(it as f64)))
    }),
    ("append", Takes::Changed, |t, [list, item, ..]| {
        t.list_of(list).and_then(|list| t.append(list, item))
    }),
    ("refill", Takes::Changed, |t, [list, items, ..]| {
        let (list, items) = (t.list_of(list)?, t.sequence_of(items)?);
        t.refill(list, items)
    }),
    ("for_each_length", Takes::All, |t, [items, function, ..]| {
        t.for_each_length(items, &mut |t| {
            let items = t.items(items).map(|own| t.heap.tuple(own))?;
            t.call_with(function, &[items])
        })
    }),
    ("equal", Takes::Anything, |t, [a, b, ..]| t.equal(a, b).map(boolean)),
    ("spelled", Takes::All, |t, [value, ..]| {
        t.text_form(value).map(|it| t.heap.string(&it)).ok_or_else(|| t.unformatted())
    }),
    ("text", Takes::All, |t, [text, method, other, _]| t.text_method(text, method, other)),
    ("apply", Takes::Anything, |t, [name, operands @ ..]| {
        let name = t.str_of(name)?;
        let last = operands.iter().rposition(|it| *it != Value::None).unwrap_or(0);
        let given = if &*name == "where" { 2 } else { last };
        t.for_each_length(operands[0], &mut |t| {
            t.elementwise(&operands[..=given], &mut |t, own| {
                t.propagate_poison(own)?;
                let numbers = own.iter().map(|&it| t.number(it)).collect::<Traced<Vec<_>>>()?;
                t.ufunc(&name, &numbers)
            })
        })
    }),
    ("python", Takes::All, |t, [value, dtype, ..]| {
        let num = t.number(value)?;
        if dtype == t.heap.string("whole") {
            if num.kind.is_real() {
                t.require_finite(num.id, num.id)?;
            }
            return Ok(Num::python(num.id, Kind::Int));
        }
        let own = match num.kind {
            Kind::Narrow { .. } => Kind::Int,
            Kind::Single => Kind::Float,
            kind => kind,
        };
        let kind = t.kind_named(dtype)?.unwrap_or(own);
        t.cast(num, kind, Origin::Python)
    }),
    ("extreme", Takes::All, |t, [a, b, is_least, _]| {
        let (Value::Num(own), Value::Num(other)) = (a, b) else { return Ok(Value::None) };
        let op = if is_least == Tracer::bool(true) { CmpOp::Lt } else { CmpOp::Gt };
        let replaces = t.graph.compare_numbers(op, other, own);
        t.truth(replaces).and_then(|replaces| t.merge(replaces, b, a))
    }),
    // `array` is for the file's own casts. It and `cast` copy, and give a scalar without axes.
    ("array", Takes::Read, |t, [value, dtype, model, _]| {
        t.for_each_length(value, &mut |t| t.array_from(value, dtype, model))
    }),
    ("cast", Takes::All, |t, [dtype, value, model, _]| {
        let value = t.collapsed(value)?;
        t.split(value, &mut |t, value| {
            let (value, kind) = (t.as_array(value)?, t.kind_named(dtype)?);
            if let Some(data) = t.cast_data(value, kind)? {
                return Ok(data);
            }
            let elements = t.elements(value)?;
            let kind = kind.unwrap_or(elements.kind);
            t.new_array_like(Elements { kind, ..elements }, &[model])
        })
    }),
    ("castable", Takes::All, |t, [value, dtype, ..]| {
        let kind = t.kind_named(dtype)?.unwrap_or(Kind::Other);
        t.require_castable(value, kind).map(|()| value)
    }),
    ("boxed", Takes::All, |t, [value, ..]| Ok(t.heap.boxed(value))),
    ("is_contiguous", Takes::All, |t, [array, ..]| match array {
        Value::Data(data) => Ok(Tracer::bool(t.heap.view_of(data).step() == Some(1))),
        _ => t.array_of(array).map(|it| Tracer::bool(t.heap.is_contiguous(it))),
    }),
    ("picked", Takes::All, |t, [array, places, ..]| {
        t.array_of(array).and_then(|it| t.picked(it, places))
    }),
    ("full", Takes::All, |t, [shape, value, model, _]| {
        let (shape, given) = (t.sizes(shape)?, t.elements(value)?);
        t.size_of(&shape)?;
        let values = t.broadcast(&given, &shape)?;
        t.new_array_like(Elements { shape, values, kind: given.kind }, &[model])
    }),
    ("shape", Takes::All, |t, [array, ..]| {
        let sizes = t.heap.layout_of(array).0.into_iter().map(|it| t.int(it as f64)).collect();
        Ok(t.heap.tuple(sizes))
    }),
    ("dtype", Takes::All, |t, [value, ..]| {
        let kind = match value {
            Value::Array(_) | Value::Data(_) => t.heap.layout_of(value).1,
            Value::Tuple(own) => kind_of(t.heap.items(own)).unwrap_or(Kind::Float),
            _ => t.number(value)?.kind,
        };
        Ok(t.heap.string(kind.name()))
    }),
    ("flat", Takes::Read, |t, [value, ..]| {
        t.for_each_length(value, &mut |t| t.elements(value).map(|it| t.heap.tuple(it.values)))
    }),
    ("reshape", Takes::All, |t, [array, shape, ..]| match (array, t.sizes(shape)?) {
        (Value::Data(data), shape) => t.reshaped_data(data, shape),
        (_, shape) => t.array_of(array).and_then(|it| t.reshaped(it, shape)),
    }),
    ("transpose", Takes::All, |t, [array, axes, ..]| match (array, t.sizes(axes)?) {
        (Value::Data(data), axes) => t.transposed_data(data, &axes),
        (_, axes) => t.array_of(array).and_then(|it| t.transposed(it, &axes)),
    }),
    // Gives the iterator, which a later write to its source will poison.
    ("following", Takes::All, |t, [source, iterator, ..]| {
        let slots = match source {
            Value::List(list) => vec![t.heap[list].contents],
            Value::Array(array) => t.heap[array].slots.clone(),
            _ => Vec::new(),
        };
        let items = t.list_of(iterator).map(|it| t.heap[it].contents)?;
        t.heap.bytes += 100 * slots.len();
        slots
            .into_iter()
            .for_each(|slot| t.heap.alias_sets.entry(slot).or_default().push([items].into()));
        Ok(iterator)
    }),
    ("may_alias", Takes::All, |t, [a, b, ..]| {
        let (Value::Array(a), Value::Array(b)) = (a, b) else { return Ok(Value::None) };
        for pair in
            t.heap[a].slots.clone().into_iter().zip(t.heap[b].slots.clone()).map(<[_; 2]>::from)
        {
            t.heap.bytes += 200;
            pair.into_iter()
                .for_each(|slot| t.heap.alias_sets.entry(slot).or_default().push(pair.into()));
        }
        Ok(Value::None)
    }),
    ("base", Takes::All, |t, [name, arguments, ..]| t.call_base(name, arguments)),
];

impl Tracer<'_> {
    pub fn intrinsic(&mut self, index: u16, given: &[Value]) -> Traced {
        let ((_, takes, function), mut arguments) =
            (INTRINSICS[usize::from(index)], [Value::None; 4]);
        arguments.iter_mut().zip(given).for_each(|(own, &given)| *own = given);
        match takes {
            Takes::Anything => return function(self, arguments),
            Takes::All => self.propagate_poison(&arguments)?,
            _ => self.propagate_poison(&arguments[..1])?,
        }
        let first = match takes {
            Takes::Read => self.collapsed(arguments[0])?,
            _ => self.narrowed(arguments[0]),
        };
        self.split(first, &mut |this, first| {
            arguments[0] = first;
            let outcome = function(this, arguments);
            if takes == Takes::Changed {
                this.clobber_on_poison(&[first], outcome)
            } else {
                outcome
            }
        })
    }

    fn or_default(&mut self, found: Value, default: Value) -> Traced {
        self.split(found, &mut |_, found| Ok(if found == Value::Unbound { default } else { found }))
    }

    fn text_of(&mut self, value: Value) -> Traced<Text> {
        self.propagate_poison(&[value])?;
        let Value::Text(text) = value else { return self.mistyped(value, "a text that is known") };
        Ok(text)
    }

    pub fn str_of(&mut self, value: Value) -> Traced<std::rc::Rc<str>> {
        self.text_of(value).map(|text| self.heap[text].clone())
    }

    fn table_of(&mut self, value: Value) -> Traced<Table> {
        if let Value::Class(table) | Value::Dict(table) = value {
            Ok(table)
        } else {
            self.mistyped(value, "a class or a dictionary")
        }
    }

    pub fn list_of(&mut self, value: Value) -> Traced<List> {
        if let Value::List(list) = value { Ok(list) } else { self.mistyped(value, "a list") }
    }

    fn array_of(&mut self, value: Value) -> Traced<Array> {
        match value {
            Value::Array(array) => Ok(array),
            Value::Data(data) => self.unpacked_data(&self.heap.view_of(data)),
            _ => self.mistyped(value, "an array"),
        }
    }

    pub fn sizes(&mut self, value: Value) -> Traced<Vec<usize>> {
        let items = self.items(value)?;
        let size = |item| match self.known_integer(item, "An array's shape")? {
            ..0 => self.raise("ValueError", "a size cannot be negative"),
            size => Ok(size.min(u32::MAX.into()) as usize),
        };
        items.into_iter().map(size).collect()
    }

    pub fn kind_named(&mut self, dtype: Value) -> Traced<Option<Kind>> {
        if dtype == Value::None {
            return Ok(None);
        }
        let name = self.str_of(dtype)?;
        match KINDS.iter().find(|it| *it.0 == *name) {
            Some(&(_, kind)) => Ok(Some(kind)),
            None => self.refuse(format!("The dtype {name} is not supported.")),
        }
    }

    fn array_from(&mut self, value: Value, dtype: Value, model: Value) -> Traced {
        let (value, kind) = (self.as_array(value)?, self.kind_named(dtype)?);
        if let Some(data) = self.cast_data(value, kind)? {
            return Ok(data);
        }
        let mut elements = self.elements(value)?;
        elements.kind = kind.unwrap_or(elements.kind);
        if dtype == self.heap.string("float32") {
            for value in &mut elements.values {
                if let Value::Num(num) = value {
                    num.id = self.graph.rounded_to_single(num.id);
                }
            }
        }
        self.new_array_like(elements, &[model])
    }

    fn range_items(&mut self, bounds: Value) -> Traced {
        let (start, stop, step) = self.items(bounds).and_then(|bounds| self.range_of(&bounds))?;
        let Some((start, stop)) = self.graph.specialise(start).zip(self.graph.specialise(stop))
        else {
            return self.refuse("A range whose length the episode decides can only be the range of a for statement.");
        };
        let count = self.size_of(&[((stop - start) / step).ceil() as usize])?;
        let items = (0..count).map(|index| self.int(start + index as f64 * step)).collect();
        Ok(self.heap.tuple(items))
    }

    fn text_method(&mut self, text: Value, method: Value, other: Value) -> Traced {
        let (text, method) = (self.str_of(text)?, self.str_of(method)?);
        self.spend(text.len())?;
        let parts: Vec<&str> = match &*method {
            "lower" => return Ok(self.heap.string(&text.to_lowercase())),
            "upper" => return Ok(self.heap.string(&text.to_uppercase())),
            "replace" => {
                let both = self.items(other)?.into_iter().map(|it| self.str_of(it));
                let both = both.collect::<Traced<Vec<_>>>()?;
                self.spend(text.len() * both[1].len() / 16)?;
                return Ok(self.heap.string(&text.replace(&*both[0], &both[1])));
            }
            "strip" => return Ok(self.heap.string(text.trim())),
            "float" | "int" => {
                let number = match &*method {
                    "int" => text.trim().parse::<i32>().ok().map(|it| self.int(it.into())),
                    _ => text.trim().parse().ok().map(|it| self.float(it)),
                };
                return number
                    .map_or_else(|| self.refuse(format!("This text is no {method}.")), Ok);
            }
            "split" if other == self.heap.string("") => {
                return self.raise("ValueError", "the separator is empty");
            }
            "split" if other == Value::None => text.split_whitespace().collect(),
            "split" => text.split(&*self.str_of(other)?).collect(),
            _ => return Err(self.unformatted()),
        };
        let parts = parts.into_iter().map(|part| self.heap.string(part)).collect();
        Ok(self.heap.new_list("list", parts))
    }

    /// Calls the wrapped task as a pure function, which takes its whole state and gives it back.
    fn call_base(&mut self, name: Value, arguments: Value) -> Traced {
        let base = self.base.ok_or(Stop::Limit("There is no task to wrap."))?;
        let (op, results) = match &*self.str_of(name)? {
            "reset" => (Op::BaseReset, base.state),
            "step" => (Op::BaseStep, base.state + 2),
            _ => (Op::BaseObserve, base.observations),
        };
        let arguments = self.number_nodes(arguments)?;
        let real = |id| Value::Num(Num { id, kind: Kind::Float, origin: Origin::NumPy });
        let results =
            self.graph.call(op, arguments, results as u32).into_iter().map(real).collect();
        Ok(self.heap.tuple(results))
    }
}
