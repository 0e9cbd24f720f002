//! Decides which arguments of the task become settings, and gives all of them their values.

use super::choice::{keys_for, slug};
use super::registration::Registration;
use crate::diagnostics::{Located, located};
use crate::graph::Def;
use crate::heap::{Kind, Num, Text, Value};
use crate::syntax::Names;
use crate::trace::{Arguments, Traced, Tracer, plain_parameters};
use crate::trim::LEFT_OUT;
use evotab_tape::code::Op;
use evotab_tape::program::{Argument, ArgumentKind, are_alike};
use evotab_tape::project::{code_of, is_data};
use ruff_text_size::Ranged;

/// Only this many arguments can be varied, since a node has one bit for each.
pub const MOST_SCALED: usize = 32;
const MOST_ARGUMENTS: usize = 100;
const LONGEST_WORD: usize = 400;
/// An argument whose name has one of these words takes a file's path, and not what the file holds.
const OF_PATHS: [&str; 5] = ["path", "file", "csv", "name", "dir"];

pub struct Parameter {
    pub argument: Argument,
    default: Value,
}

impl Tracer<'_> {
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

    /// Gives a class's `__init__` or a maker itself, and how many of its parameters evotab fills.
    fn initialiser(&mut self, task: Value) -> Option<(Value, usize)> {
        let Value::Class(class) = task else { return Some((task, 0)) };
        let name = self.heap.string("__init__");
        Some((self.inherited(class, None, name)?, 1 + usize::from(self.heap.is_wrapper(class))))
    }

    /// Gives the variables of the project's file of arguments, by the names of the parameters.
    pub fn written_arguments(&mut self, task: Value) -> Traced<Vec<(Text, Value)>> {
        let Some(table) = self.project.arguments().and_then(|it| self.project.loaded(&it)) else {
            return Ok(Vec::new());
        };
        let mut parameters = Vec::new();
        if let Some((Value::Function(init), _)) = self.initialiser(task) {
            let init = &self.heap[init];
            parameters.extend(plain_parameters(init.parameters).zip(init.defaults.clone()));
        }
        let mut all = Vec::new();
        for (key, slot) in self.heap[table].entries.clone() {
            let (name, mut value) = (self.text_form(key).unwrap_or_default(), self.heap.read(slot));
            if name.starts_with('_') || matches!(value, Value::Module(_) | Value::Unbound) {
                continue;
            }
            let exact = parameters.iter().find(|it| it.0.name().as_str() == name);
            let own = exact.or_else(|| parameters.iter().find(|it| are_alike(it.0.name(), &name)));
            let takes_path = OF_PATHS.iter().any(|it| name.to_lowercase().contains(it))
                || own.is_some_and(|(own, default)| {
                    matches!(default, Value::Text(_))
                        || own.annotation().and_then(Names::last) == Some("str")
                });
            if !takes_path && matches!(value, Value::Text(path) if is_data(&self.heap[path])) {
                let stored = self.coverage.stored.iter().find(|it| it.1 == slot);
                self.diagnostics.at = stored.map_or(self.diagnostics.at, |it| it.0);
                value = self.call_helper("loaded", &[value])?;
            }
            let name = own.map_or(name, |it| it.0.name().to_string());
            all.push((self.heap.text(&name), value));
            self.coverage.arguments.insert(name);
        }
        Ok(all)
    }

    /// The `line` of each argument is still its offset in the project.
    pub fn parameters(
        &mut self,
        task: Value,
        registration: Option<Registration>,
        written: &[(Text, Value)],
    ) -> Vec<Parameter> {
        let mut registered: Vec<_> = written.iter().map(|it| (Value::Text(it.0), it.1)).collect();
        registered.extend(self.registered_arguments(registration));
        let Some((Value::Function(init), filled)) = self.initialiser(task) else {
            return Vec::new();
        };
        let (init, mut all) = (self.heap[init].clone(), Vec::new());
        let own = plain_parameters(init.parameters).zip(&init.defaults).skip(filled);
        // Of the library's classes, only Gymnasium's robots offer their arguments as settings.
        let is_robot = plain_parameters(init.parameters).any(|it| it.name() == "xml_file");
        let is_offered = |name: &str| {
            name != "render_mode" && (!init.is_library || is_robot && name != "xml_file")
        };
        for (parameter, &default) in own.filter(|it| is_offered(it.0.name())).take(MOST_ARGUMENTS) {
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
                argument: Argument {
                    key: String::new(),
                    name,
                    file: String::new(),
                    line,
                    kind,
                    default: spelled,
                },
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
        let quoted =
            code_of(source).split(['"', '\'']).filter(|it| it.starts_with(char::is_alphanumeric));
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
            let Some((_, text)) = texts.iter().find(|it| are_alike(&it.0, &own.argument.key))
            else {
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
