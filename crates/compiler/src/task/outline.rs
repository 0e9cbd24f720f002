//! Decides which class of a file is the task, and which of its arguments become settings.

use super::registration::Registration;
use crate::diagnostics::{Located, located};
use crate::graph::Def;
use crate::heap::{Kind, Num, Table, Value};
use crate::syntax::Names;
use crate::trace::{Arguments, Traced, Tracer, plain_parameters};
use crate::trim::LEFT_OUT;
use evotab_tape::code::Op;
use evotab_tape::program::{Argument, ArgumentKind, Class, Request, are_alike};
use evotab_text::error::Diagnostic;
use ruff_text_size::Ranged;

/// Only this many arguments can be varied, since a node has one bit for each.
pub const MOST_SCALED: usize = 32;
const MOST_ARGUMENTS: usize = 100;
const LONGEST_WORD: usize = 400;

pub fn slug(name: &str) -> String {
    let plain = name.chars().map(|it| {
        if it.is_ascii_alphanumeric() || it == '.' { it.to_ascii_lowercase() } else { '-' }
    });
    let slug = plain.collect::<String>().trim_matches('-').to_owned();
    if slug.is_empty() { "empty".to_owned() } else { slug }
}

/// Names that are alike, such as `M` and `m`, are all numbered, so that none passes for another.
pub fn keys_for(names: &[String]) -> Vec<String> {
    let mut keys: Vec<String> = Vec::new();
    let slugs: Vec<String> = names.iter().map(|name| slug(name)).collect();
    for own in &slugs {
        let is_free = |key: &String| !slugs.iter().chain(&keys).any(|other| are_alike(key, other));
        let numbered = (1..).map(|number| format!("{own}-{number}"));
        let is_alone = slugs.iter().filter(|other| are_alike(own, other)).count() == 1;
        keys.extend(if is_alone { Some(own.clone()) } else { numbered.into_iter().find(is_free) });
    }
    keys
}

pub struct Parameter {
    pub argument: Argument,
    default: Value,
}

impl Tracer<'_> {
    /// Gives the file's environments and wrappers, or else any class with a `step` and a `reset`.
    pub fn candidates(&mut self) -> Vec<Table> {
        let mut classes = Vec::new();
        for (_, slot) in &self.heap[self.file].entries {
            if let Value::Class(class) = self.heap[*slot].value
                && !self.heap[class].is_library
                && !classes.contains(&class)
                && classes.len() < MOST_ARGUMENTS
            {
                classes.push(class);
            }
        }
        classes.retain(|&it| {
            self.heap.is_wrapper(it)
                || self.heap.defines(it, ["step", "_step"])
                    && self.heap.defines(it, ["reset", "_reset"])
        });
        let has_proper =
            classes.iter().any(|&it| self.heap.is_environment(it) && !self.heap.is_wrapper(it));
        classes.retain(|&it| self.heap.is_environment(it) || !has_proper && self.base.is_none());
        classes
    }

    pub fn choose(
        &mut self,
        classes: &[Table],
        keys: &[Class],
        request: &Request,
    ) -> Result<usize, Diagnostic> {
        let names = |places: &[usize]| {
            let settings = places.iter().map(|&it| format!("class={}", keys[it].key));
            settings.collect::<Vec<_>>().join(", ")
        };
        let all: Vec<usize> = (0..classes.len()).collect();
        let wraps = request.base.is_some();
        let mut fitting: Vec<usize> =
            all.iter().copied().filter(|&it| self.heap.is_wrapper(classes[it]) == wraps).collect();
        if let Some(wanted) = request.class.as_ref().filter(|_| !all.is_empty()) {
            let Some(place) = keys.iter().position(|it| are_alike(&it.key, wanted)) else {
                let all = names(&all);
                let message =
                    format!("The file has no class that goes by {wanted}. Choose one of {all}.");
                return Err(Diagnostic::from(message).about("class"));
            };
            fitting.retain(|&it| it == place);
            // A wrapper may go round the file's own environment.
            let own = classes.iter().filter(|&&it| !self.heap.is_wrapper(it)).count();
            fitting.extend((!wraps && own == 1 && fitting.is_empty()).then_some(place));
        }
        let mut registered = fitting.clone();
        registered.retain(|&it| !self.registrations_of(classes[it]).is_empty());
        let is_last = |&place: &usize| {
            !fitting
                .iter()
                .any(|&it| it != place && self.heap.inherits(classes[it], classes[place]))
        };
        let last: Vec<usize> = fitting.iter().copied().filter(is_last).collect();
        let wrappers: Vec<usize> =
            all.iter().copied().filter(|&it| self.heap.is_wrapper(classes[it])).collect();
        if !wraps && request.class.is_none() && !fitting.is_empty() && !wrappers.is_empty() {
            self.diagnostics.warn(format!("The environment is trained without the file's wrapper. To train it inside that, set {}.", names(&wrappers)));
        }
        match (&fitting[..], &registered[..], &last[..]) {
            ([only], ..) | (_, [only], _) => Ok(*only),
            (_, _, [only]) => {
                self.diagnostics.warn(format!("{} is trained. The file has {}.", keys[*only].name, names(&fitting)));
                Ok(*only)
            }
            ([], ..) if all.is_empty() => Err("The file has no class with a reset and a step, such as a subclass of gymnasium.Env. To change one of Gymnasium's tasks, write a gym.Wrapper.".into()),
            ([], ..) if wraps => Err("Only a wrapper goes round a task, and this class is none. Leave base out.".into()),
            ([], ..) => Err("A wrapper needs a task to go round. Choose one, as in base=CartPole-v1.".into()),
            _ => Err(format!("The file has several tasks. Choose one of {}.", names(&fitting)).into()),
        }
    }

    /// Writes a default as the value of a setting, if a setting can express it.
    fn spelled_default(&mut self, value: Value) -> Option<(ArgumentKind, String)> {
        let number = |this: &Self, value: Value| {
            let num = value.as_num()?;
            Some((num.kind, this.graph.as_constant(num.id)?))
        };
        let word = match (value, number(self, value)) {
            (_, Some((Kind::Bool, 0.0))) => return Some((ArgumentKind::Switch, "off".to_owned())),
            (_, Some((Kind::Bool, _))) => return Some((ArgumentKind::Switch, "on".to_owned())),
            (_, Some((kind, known))) if known.abs() <= 1e30 => {
                let kind = if kind.is_integer() { ArgumentKind::Whole } else { ArgumentKind::Real };
                return Some((kind, known.to_string()));
            }
            (_, Some((_, known))) => format!("{known:e}").to_lowercase(),
            (Value::None, _) => "none".to_owned(),
            (Value::Text(text), _) => slug(&self.heap[text]),
            (Value::Tuple(_) | Value::List(_) | Value::Array(_), _) => {
                let items = self.items(value).ok()?.into_iter();
                let items = items.map(|it| Some(number(self, it)?.1.to_string().to_lowercase()));
                items.collect::<Option<Vec<_>>>()?.join("x")
            }
            _ => return None,
        };
        (1..=LONGEST_WORD).contains(&word.len()).then_some((ArgumentKind::Word, word))
    }

    /// The `line` of each argument is still its offset in the file.
    pub fn parameters(
        &mut self,
        class: Table,
        registration: Option<Registration>,
    ) -> Vec<Parameter> {
        let registered = self.registered_arguments(registration);
        let name = self.heap.string("__init__");
        let Some(Value::Function(init)) = self.inherited(class, None, name) else {
            return Vec::new();
        };
        let (init, mut all) = (self.heap[init].clone(), Vec::new());
        let own = plain_parameters(init.parameters)
            .zip(&init.defaults)
            .skip(1 + usize::from(self.heap.is_wrapper(class)));
        for (parameter, &default) in
            own.filter(|it| !init.is_library && it.0.name() != "render_mode").take(MOST_ARGUMENTS)
        {
            if parameter.default().and_then(Names::last) == Some(LEFT_OUT) {
                continue;
            }
            let name = self.heap.string(parameter.name());
            let given = if default == Value::Unbound { Value::Ellipsis } else { default };
            let default = registered.iter().find(|it| it.0 == name).map_or(given, |it| it.1);
            let annotation =
                parameter.annotation().and_then(|it| it.as_name_expr()).map(|it| it.id.as_str());
            let (kind, spelled) = match (self.spelled_default(default), annotation) {
                (Some((kind, spelled)), _) => (kind, Some(spelled)),
                (None, _) if default != Value::Ellipsis => continue,
                (None, Some("int")) => (ArgumentKind::Whole, None),
                (None, Some("float")) => (ArgumentKind::Real, None),
                (None, Some("bool")) => (ArgumentKind::Switch, None),
                (None, _) => (ArgumentKind::Word, None),
            };
            self.coverage.has_text_arguments |= matches!(default, Value::Text(_) | Value::Ellipsis);
            self.coverage.arguments.insert(parameter.name().to_string());
            let (name, line) = (parameter.name().to_string(), parameter.start().to_u32());
            all.push(Parameter {
                argument: Argument { key: String::new(), name, line, kind, default: spelled },
                default,
            });
        }
        let keys = keys_for(&all.iter().map(|it| it.argument.name.clone()).collect::<Vec<_>>());
        all.iter_mut().zip(keys).for_each(|(own, key)| own.argument.key = key);
        all
    }

    fn typed_number(&mut self, text: &str, is_real: bool) -> Option<Value> {
        let value: f64 = text.parse().ok()?;
        Some(if is_real || value.fract() != 0.0 || text.contains('.') || !value.is_finite() {
            self.float(value)
        } else {
            self.int(value)
        })
    }

    fn value_of(
        &mut self,
        own: &Parameter,
        text: &str,
        source: &str,
    ) -> Traced<Result<Value, Located>> {
        let Argument { kind, default, .. } = &own.argument;
        let numbers: Option<Vec<Value>> =
            text.split('x').map(|it| self.typed_number(it, *kind == ArgumentKind::Real)).collect();
        let is_listed = matches!(own.default, Value::Tuple(_) | Value::List(_) | Value::Array(_));
        Ok(Ok(match (text, numbers) {
            _ if *kind == ArgumentKind::Word && default.as_deref() == Some(text) => own.default,
            ("none", _) => Value::None,
            _ if matches!(own.default, Value::Text(_)) => {
                return Ok(self.text_like(text, source, &own.argument));
            }
            ("on" | "true", _) => Self::bool(true),
            ("off" | "false", _) => Self::bool(false),
            ("empty", _) => Value::Dict(self.heap.new_dict()),
            (_, Some(numbers)) if numbers.len() == 1 && !is_listed => numbers[0],
            (_, Some(numbers)) => {
                let numbers = self.heap.tuple(numbers);
                self.call_helper("listed_like", &[own.default, numbers])?
            }
            _ => return Ok(self.text_like(text, source, &own.argument)),
        }))
    }

    /// A link has lost its letter case, so a text is spelled as the file spells it.
    fn text_like(&mut self, text: &str, source: &str, of: &Argument) -> Result<Value, Located> {
        let is_meant = |own: &&str| {
            own.len() <= LONGEST_WORD && own.trim() == *own && are_alike(&slug(own), text)
        };
        let quoted = source.split(['"', '\'']).filter(|it| it.starts_with(char::is_alphanumeric));
        let mut spellings: Vec<&str> = quoted.filter(is_meant).collect();
        spellings.sort_unstable();
        spellings.dedup();
        match spellings[..] {
            [] => Ok(self.heap.string(text)),
            [only] => Ok(self.heap.string(only)),
            _ => {
                let (key, all) = (&of.key, spellings.join(" or "));
                let message =
                    format!("arg-{key}={text} may mean {all}. Change the default in the file.");
                Err(located(of.line, message))
            }
        }
    }

    /// Each number is multiplied by a factor of its own, which is 1 unless it is varied.
    pub fn arguments(
        &mut self,
        parameters: &[Parameter],
        texts: &[(String, String)],
        source: &str,
    ) -> Traced<Arguments> {
        let mut arguments = Arguments::default();
        for (index, own) in parameters.iter().enumerate() {
            let Some((_, text)) = texts.iter().find(|it| it.0 == own.argument.key) else {
                continue;
            };
            let mut value = self.value_of(own, text, source)?.unwrap_or_else(|error| {
                self.diagnostics.errors.push(error);
                Value::None
            });
            if let Value::Num(Num { id, .. }) = &mut value
                && matches!(own.argument.kind, ArgumentKind::Whole | ArgumentKind::Real)
                && index < MOST_SCALED
                && self.graph.as_constant(*id) != Some(0.0)
            {
                let factor = self.graph.add(Def::Factor(index as u32), Some(1.0), false);
                *id = self.graph.binary(Op::Mul, factor, *id);
            }
            arguments.named.push((self.heap.text(&own.argument.name), value));
        }
        Ok(arguments)
    }
}
