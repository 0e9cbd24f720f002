//! Expressions. One that cannot be compiled has poison as its value, and tracing goes on.

use super::calls::Arguments;
use crate::graph::{Id, ONE};
use crate::heap::{Body, Kind, Poison, Value};
use crate::syntax::{Names, is_among};
use crate::trace::clobber::READERS;
use crate::trace::{Stop, Traced, Tracer, catch_poison};
use crate::trim::{LEFT_OUT, WHY_LEFT_OUT};
use ruff_python_ast::{
    self as ast, BoolOp, CmpOp, Expr, FStringPart, InterpolatedStringElement, Number,
};
use ruff_text_size::Ranged;

/// These methods of loggers and containers do not change their arguments.
const KEEPERS: [&str; 8] =
    ["append", "extend", "add", "write", "writerow", "log", "format", "join"];

impl<'a> Tracer<'a> {
    pub fn move_to(&mut self, node: impl Ranged) {
        if !self.frame.is_library {
            self.diagnostics.at = node.start().to_u32();
        }
    }

    pub fn evaluate(&mut self, expression: &'a Expr) -> Traced {
        self.move_to(expression);
        let value = catch_poison(self.nested(|this| this.evaluate_here(expression)))?;
        if matches!(value, Value::Text(_) | Value::Poison(_)) && !self.frame.is_library {
            self.coverage.inert.insert(expression.range());
        }
        Ok(value)
    }

    /// Evaluates an expression that may be skipped, and records for trimming that it was not.
    pub fn evaluate_optional(&mut self, expression: &'a Expr) -> Traced {
        self.record_executed(expression);
        self.evaluate(expression)
    }

    fn evaluate_here(&mut self, expression: &'a Expr) -> Traced {
        match expression {
            Expr::Name(name) => self.variable(&name.id).and_then(|it| self.used_once(it)),
            Expr::NumberLiteral(literal) => match &literal.value {
                Number::Float(value) => Ok(self.float(*value)),
                Number::Int(whole) => match whole.as_u64().filter(|it| *it <= 1 << 53) {
                    Some(value) => Ok(self.int(value as f64)),
                    None => self.refuse("This whole number is too large to be held exactly."),
                },
                Number::Complex { .. } => {
                    self.refuse("Complex numbers are not supported. Use two real ones.")
                }
            },
            Expr::BooleanLiteral(literal) => Ok(Self::bool(literal.value)),
            Expr::NoneLiteral(_) => Ok(Value::None),
            Expr::EllipsisLiteral(_) => Ok(Value::Ellipsis),
            Expr::StringLiteral(literal) => {
                self.spend(literal.value.len() / 16)?;
                Ok(self.heap.string(literal.value.to_str()))
            }
            Expr::FString(text) => self.formatted(text),
            Expr::Attribute(ast::ExprAttribute { value, attr, .. }) => {
                let (owner, name) = (self.evaluate(value)?, self.heap.text(attr));
                self.attribute(owner, name).and_then(|it| self.used_once(it))
            }
            Expr::Subscript(ast::ExprSubscript { value, slice, .. }) => {
                let (container, index) = (self.evaluate(value)?, self.evaluate(slice)?);
                match self.item(container, index) {
                    Err(Stop::Poison(cause)) if !matches!(container, Value::Poison(_)) => {
                        Err(Stop::Poison(self.poison_part(cause, container)))
                    }
                    other => other,
                }
            }
            Expr::Slice(ast::ExprSlice { lower, upper, step, .. }) => {
                let bounds = [lower, upper, step]
                    .map(|it| it.as_ref().map_or(Ok(Value::None), |it| self.evaluate(it)));
                let bounds: Vec<Value> = bounds.into_iter().collect::<Traced<_>>()?;
                self.propagate_poison(&bounds)?;
                Ok(Value::Slice(self.heap.fixed_sequence(bounds)))
            }
            Expr::BinOp(ast::ExprBinOp { left, op, right, .. }) => {
                let (a, b) = (self.evaluate(left)?, self.evaluate(right)?);
                self.binary(*op, a, b)
            }
            Expr::UnaryOp(ast::ExprUnaryOp { op, operand, .. }) => {
                self.evaluate(operand).and_then(|it| self.unary(*op, it))
            }
            Expr::BoolOp(ast::ExprBoolOp { op, values, .. }) => {
                self.logical(*op == BoolOp::And, values)
            }
            Expr::Compare(ast::ExprCompare { left, ops, comparators, .. }) => {
                self.evaluate(left).and_then(|left| self.chain(left, ops, comparators))
            }
            Expr::If(ast::ExprIf { test, body, orelse, .. }) => {
                let holds = self.condition(test)?;
                self.branch(holds, &mut |this, holds| {
                    this.evaluate_optional(if holds { body } else { orelse })
                })
            }
            Expr::Named(ast::ExprNamed { target, value, .. }) => {
                let (value, scope) = (self.evaluate(value)?, self.frame.scope);
                self.frame.scope = self.frame.function_scope;
                let assigned = self.assign(target, value);
                self.frame.scope = scope;
                assigned.map(|_| value)
            }
            Expr::Call(call) => self.evaluate_call(call),
            Expr::Lambda(lambda) => {
                self.define("lambda", lambda.parameters.as_deref(), Body::Lambda(&lambda.body))
            }
            Expr::Tuple(tuple) => self.spread(&tuple.elts).map(|items| self.heap.tuple(items)),
            Expr::List(list) => {
                self.spread(&list.elts).map(|items| self.heap.new_list("list", items))
            }
            Expr::Set(set) => self
                .spread(&set.elts)
                .map(|items| self.heap.tuple(items))
                .and_then(|it| self.as_set(it)),
            Expr::Dict(dict) => self.evaluate_dict(&dict.items),
            Expr::ListComp(own) => self.collect_list("list", &own.elt, &own.generators),
            Expr::Generator(own) => self.collect_list("generator", &own.elt, &own.generators),
            Expr::SetComp(own) => {
                self.collect_list("list", &own.elt, &own.generators).and_then(|it| self.as_set(it))
            }
            Expr::DictComp(ast::ExprDictComp { key: Some(key), value, generators, .. }) => {
                let dict = Value::Dict(self.heap.new_dict());
                self.comprehend(generators, &mut |this| {
                    let (key, value) = (this.evaluate(key)?, this.evaluate(value)?);
                    this.set_item(dict, key, value)
                })?;
                Ok(dict)
            }
            Expr::Yield(_) | Expr::YieldFrom(_) | Expr::Await(_) => {
                self.diagnostics.error("yield and await are not supported. Return a list.");
                Ok(Value::None)
            }
            _ => Err(Stop::Poison(self.poison("This kind of expression is not supported.", true))),
        }
    }

    pub fn condition(&mut self, test: &'a Expr) -> Traced<Id> {
        let value = self.evaluate(test)?;
        self.truth(value)
    }

    pub fn variable(&mut self, name: &str) -> Traced {
        let (key, mut scope) = (self.heap.string(name), Some(self.frame.scope));
        while let Some(own) = scope {
            let found = self.heap.get(own, key);
            match self.narrowed(found) {
                Value::Unbound => scope = self.heap[own].parent,
                found @ Value::Union(_) if self.is_bound(found) != ONE => {
                    return self.split(found, &mut |this, found| match found {
                        Value::Unbound => this.raise(
                            "UnboundLocalError",
                            &format!("{name} has no value on this path"),
                        ),
                        _ => Ok(found),
                    });
                }
                found => return Ok(found),
            }
        }
        if name == LEFT_OUT {
            return Err(Stop::Poison(self.poison(WHY_LEFT_OUT, true)));
        }
        let poison = self.poison(format!("{name} is not defined, or is not supported."), false);
        self.clobber_all_if_reflective(name, poison).and(Err(Stop::Poison(poison)))
    }

    pub fn logical(&mut self, is_and: bool, values: &'a [Expr]) -> Traced {
        let first = self.evaluate_optional(&values[0])?;
        if values.len() == 1 {
            return Ok(first);
        }
        let holds = self.truth(first)?;
        self.branch(holds, &mut |this, holds| {
            if holds == is_and {
                this.nested(|this| this.logical(is_and, &values[1..]))
            } else {
                Ok(this.narrowed(first))
            }
        })
    }

    fn chain(&mut self, left: Value, ops: &'a [CmpOp], others: &'a [Expr]) -> Traced {
        let right = self.evaluate(&others[0])?;
        let first = catch_poison(self.compare(ops[0], left, right))?;
        if ops.len() == 1 {
            return Ok(first);
        }
        let holds = self.truth(first)?;
        self.branch(holds, &mut |this, holds| {
            if holds {
                this.nested(|this| this.chain(right, &ops[1..], &others[1..]))
            } else {
                Ok(first)
            }
        })
    }

    fn spread(&mut self, expressions: &'a [Expr]) -> Traced<Vec<Value>> {
        let mut values = Vec::new();
        for expression in expressions {
            match expression {
                Expr::Starred(starred) => {
                    values.extend(self.evaluate(&starred.value).and_then(|it| self.items(it))?)
                }
                _ => values.push(self.evaluate(expression)?),
            }
        }
        Ok(values)
    }

    fn as_set(&mut self, items: Value) -> Traced {
        let class = self.heap.builtin("set");
        self.call_with(class, &[items])
    }

    fn evaluate_dict(&mut self, items: &'a [ast::DictItem]) -> Traced {
        let table = self.heap.new_dict();
        let dict = Value::Dict(table);
        for item in items {
            let key = item.key.as_ref().map(|key| self.evaluate(key)).transpose()?;
            let value = self.evaluate(&item.value)?;
            match key {
                Some(key) => self.set_item(dict, key, value)?,
                None => self.call_method(dict, "update", &[value])?,
            };
            item.key.iter().zip(key).for_each(|(place, key)| self.record_stored(place, table, key));
        }
        Ok(dict)
    }

    /// An f-string has a value only if its parts are texts and known integers, as in a key.
    fn formatted(&mut self, text: &'a ast::ExprFString) -> Traced {
        let mut all = Some(String::new());
        for part in text.value.iter() {
            let elements = match part {
                FStringPart::Literal(literal) => {
                    all = all.map(|all| all + &literal.value);
                    continue;
                }
                FStringPart::FString(own) => &own.elements,
            };
            for element in elements.iter() {
                let piece = match element {
                    InterpolatedStringElement::Literal(literal) => Some(literal.value.to_string()),
                    InterpolatedStringElement::Interpolation(own) => {
                        let is_plain = own.format_spec.is_none()
                            && own.debug_text.is_none()
                            && own.conversion.is_none();
                        let mut value = self.evaluate(&own.expression)?;
                        if let Value::Object(_) = value {
                            value = self.call_special(value, "__fspath__", &[])?.unwrap_or(value);
                        }
                        self.text_form(value).filter(|_| is_plain)
                    }
                };
                all = all.zip(piece).map(|(all, piece)| all + &piece);
                self.spend(all.as_ref().map_or(0, String::len) / 16)?;
            }
        }
        all.map(|all| self.heap.string(&all)).ok_or_else(|| self.unformatted())
    }

    pub fn unformatted(&mut self) -> Stop {
        let why = "Formatted text can be shown, but nothing can be worked out from it.";
        Stop::Poison(self.poison(why, true))
    }

    pub fn text_form(&self, value: Value) -> Option<String> {
        match value {
            Value::Text(text) => Some(self.heap[text].to_string()),
            Value::Num(num) if num.kind == Kind::Int => {
                self.graph.as_constant(num.id).map(|it| (it as i64).to_string())
            }
            _ => None,
        }
    }

    fn evaluate_call(&mut self, call: &'a ast::ExprCall) -> Traced {
        let (callee, owner) = match &*call.func {
            Expr::Name(name) if name.id == "super" && call.arguments.is_empty() => {
                let Some(receiver) = self.frame.receiver else {
                    return self.refuse("super() needs a method.");
                };
                return Ok(Value::Super(self.heap.pair(receiver)));
            }
            Expr::Attribute(ast::ExprAttribute { value, attr, .. }) => {
                let (owner, name) = (self.evaluate(value)?, self.heap.text(attr));
                if !is_among(attr, READERS) {
                    self.clobber_aliases(owner)?;
                }
                match catch_poison(self.attribute(owner, name))? {
                    Value::Poison(own) if call.arguments.find_keyword("inplace").is_some() => {
                        (Value::Poison(Poison { is_read_only: false, ..own }), Some((owner, name)))
                    }
                    Value::Poison(own)
                        if KEEPERS.contains(&attr.as_str())
                            && matches!(owner, Value::Poison(_) | Value::Text(_)) =>
                    {
                        (Value::Poison(Poison { is_read_only: true, ..own }), None)
                    }
                    method => (method, Some((owner, name))),
                }
            }
            other => (self.evaluate(other)?, None),
        };
        let callee = self.stand_in(callee, call.range())?;
        if let [Expr::Generator(generator)] = &call.arguments.args[..]
            && let Some(decisive) =
                ["all", "any"].iter().position(|it| callee == self.heap.builtin(it))
        {
            return self.any_or_all(decisive == 1, generator);
        }
        let mut arguments = Arguments::default();
        let gathered = self.gather_arguments(&call.arguments, &mut arguments);
        if callee == self.heap.builtin("next") {
            arguments.positional.iter().for_each(|it| _ = self.heap.used_iterators.remove(it));
        }
        self.move_to(call);
        let callee = match gathered {
            Err(Stop::Poison(poison)) => Value::Poison(Poison {
                is_read_only: callee == self.heap.builtin("print"),
                ..poison
            }),
            other => other.map(|()| callee)?,
        };
        if let (Value::Poison(poison), Some((owner, name))) = (callee, owner) {
            // An unsupported method may change its owner, unlike a function in an attribute.
            let owner = if let Value::Super(pair) = owner { self.heap[pair][1] } else { owner };
            let holds_it = matches!(owner, Value::Object(table) if self.heap.get(table, Value::Text(name)) != Value::Unbound);
            if !holds_it {
                self.call_poison(poison, &[owner])?;
            }
        }
        let is_read_only = match callee {
            Value::Poison(poison) => poison.is_read_only,
            Value::Foreign(name) => self.is_read_only(name),
            _ => {
                callee != self.heap.builtin("setattr")
                    && !call.arguments.keywords.iter().any(|it| it.arg.as_deref() == Some("out"))
            }
        };
        if !is_read_only {
            arguments.all().into_iter().try_for_each(|it| self.clobber_aliases(it))?;
        }
        let name = Names::last(&call.func).unwrap_or_default();
        if matches!(callee, Value::Poison(_) | Value::Foreign(_))
            && (!is_read_only && !name.contains("seed") || is_among(name, "sample rvs"))
        {
            self.lose_track_of_seeds()?;
        }
        if matches!(callee, Value::Poison(_) | Value::Foreign(_)) && !self.frame.is_library {
            self.follow_files(callee, name, &arguments)?;
        }
        let draws = self.random.counts;
        let value = self.call(callee, &arguments)?;
        self.record_call(call, callee, draws != self.random.counts);
        Ok(value)
    }

    fn gather_arguments(
        &mut self,
        given: &'a ast::Arguments,
        arguments: &mut Arguments,
    ) -> Traced<()> {
        arguments.positional = self.spread(&given.args)?;
        for keyword in &given.keywords {
            let value = self.evaluate(&keyword.value)?;
            if let Some(name) = &keyword.arg {
                arguments.named.push((self.heap.text(name), value));
                continue;
            }
            for key in self.items(value)? {
                let Value::Text(name) = key else { return self.mistyped(key, "a name") };
                arguments.named.push((name, self.item(value, key)?));
            }
        }
        Ok(())
    }
}
