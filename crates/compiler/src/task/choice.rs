//! Decides which class or function of a file is the task.

use crate::diagnostics::with_remedies;
use crate::heap::{Slot, Table, Value};
use crate::syntax::{Names, is_among};
use crate::trace::Tracer;
use evotab_tape::program::{Class, Maker, Request, are_alike};
use evotab_text::error::Diagnostic;
use ruff_python_ast::Expr;

const MOST_CLASSES: usize = 100;
/// A function that puts only these round its environment makes the same task as the class does.
const HARMLESS: &str = "TimeLimit RecordEpisodeStatistics RecordVideo OrderEnforcing PassiveEnvChecker Monitor HumanRendering RenderCollection";
/// A maker's name begins with one of the first words, and has none of the second.
const MAKER_WORDS: [&str; 2] =
    ["make create build get load", "test eval check render video demo play"];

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

fn is_makers_name(name: &str) -> bool {
    let [mut first, mut never] = MAKER_WORDS.map(|it| it.split(' '));
    let starts_well = first.any(|it| name.trim_start_matches('_').starts_with(it));
    starts_well && name.contains("env") && !never.any(|it| name.contains(it))
}

impl Tracer<'_> {
    /// Gives the file's environments and wrappers, or else any class with a `step` and a `reset`.
    pub fn candidates(&mut self) -> Vec<Table> {
        let mut classes = Vec::new();
        for (_, slot) in &self.heap[self.file].entries {
            if let Value::Class(class) = self.heap[*slot].value
                && !self.heap[class].is_library
                && !classes.contains(&class)
                && classes.len() < MOST_CLASSES
            {
                classes.push(class);
            }
        }
        classes.retain(|&it| {
            self.heap.inherits_from(it, "Wrapper")
                || self.heap.defines(it, ["step", "_step"])
                    && self.heap.defines(it, ["reset", "_reset"])
        });
        let has_proper =
            classes.iter().any(|&it| self.heap.is_environment(it) && !self.heap.is_wrapper(it));
        classes.retain(|&it| self.heap.is_environment(it) || !has_proper && self.base.is_none());
        // A class that the file only imports is the task if the file defines no environment itself.
        let is_own = |it: &Table| self.module_of(*it) == self.file;
        if classes.iter().any(|it| is_own(it) && !self.heap.is_wrapper(*it)) {
            classes.retain(|it| is_own(it) || self.heap.is_wrapper(*it));
        }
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
        // An environment that is written out goes before one that is built on another task.
        let is_written_out = |&place: &usize| {
            let library =
                self.heap[classes[place]].mro.iter().filter(|&&it| self.heap[it].is_library);
            library
                .map(|&it| &*self.heap[self.heap[it].name])
                .all(|it| !["Wrapper", "_Classic"].contains(&it))
        };
        if fitting.iter().any(is_written_out) && !fitting.iter().all(is_written_out) {
            let (own, others): (Vec<_>, Vec<_>) = fitting.into_iter().partition(is_written_out);
            self.diagnostics
                .warn(format!("The file also has {}, which is not trained.", names(&others)));
            fitting = own;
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
            ([], ..) if all.is_empty() => Err("The file has no class with a reset and a step, such as a subclass of gymnasium.Env. If it only registers one, name the file that defines it.".into()),
            ([], ..) if wraps => Err("Only a wrapper goes round a task, and this class is none. Leave base out.".into()),
            ([], ..) => {
                let made = self.registry.made.first().and_then(|&it| self.text_form(it));
                let base = made.filter(|it| it.len() < 40).unwrap_or("CartPole-v1".to_owned());
                Err(format!("A wrapper needs a task to go round. Choose one, as in base={base}.").into())
            }
            _ => Err(format!("The file has several tasks. Choose one of {}.", names(&fitting)).into()),
        }
    }

    /// Whether a function's code calls one of the project's wrappers, or one of Gymnasium's.
    fn wraps(&mut self, function: Value) -> bool {
        let Some((module, names, parameters)) = self.names_in(function) else { return false };
        let callees = || names.calls.iter().filter_map(|it| Some(&*it.as_call_expr()?.func));
        let plays = callees().filter_map(Names::last).any(|it| is_among(it, "step learn"));
        let is_wrapper = |callee: &Expr| match self.global(module, callee) {
            _ if Names::last(callee).is_none_or(|it| is_among(it, HARMLESS)) => false,
            Value::Class(class) => self.heap.is_wrapper(class),
            Value::Foreign(name) => self.heap[name].starts_with("gymnasium.wrappers"),
            _ => {
                callee.as_attribute_expr().and_then(|it| Names::last(&it.value)) == Some("wrappers")
            }
        };
        !plays && !parameters.contains(&"env") && callees().any(is_wrapper)
    }

    /// Gives the file's functions such as `make_env`, which put wrappers round an environment.
    pub fn makers(&mut self) -> Vec<(String, Value)> {
        let function = |&(key, slot): &(Value, Slot)| {
            let name = self.text_form(key).filter(|it| is_makers_name(&it.to_lowercase()))?;
            Some((name, self.heap[slot].value))
        };
        let mut found: Vec<_> = self.heap[self.file].entries.iter().filter_map(function).collect();
        found.truncate(MOST_CLASSES);
        found.retain(|it| self.wraps(it.1));
        found
    }

    /// Gives an index into the makers and their `keys`, unless a class is the task.
    pub fn choose_maker(
        &self,
        makers: &[(String, Value)],
        keys: &[String],
        request: &Request,
    ) -> Result<Option<usize>, Diagnostic> {
        let needs_nothing = |&place: &usize| matches!(makers[place].1, Value::Function(it) if !self.heap[it].defaults.contains(&Value::Unbound));
        let ready: Vec<usize> = (0..makers.len()).filter(needs_nothing).collect();
        let choices = [keys, &["none".to_owned()]].concat();
        let refusal = |cause: &str| {
            let message = format!("{cause} Choose one of maker={}.", choices.join(", maker="));
            with_remedies(&message, "maker", &choices).about("maker")
        };
        match (&request.maker, &ready[..]) {
            (Maker::Named(_), _) if request.class.is_some() || request.base.is_some() => {
                Err(Diagnostic::from("maker cannot be set beside class or base.").about("maker"))
            }
            (Maker::Named(key), _) => {
                keys.iter().position(|it| are_alike(it, key)).map(Some).ok_or_else(|| {
                    refusal(&format!(
                        "The file has no function {key} that puts wrappers round an environment."
                    ))
                })
            }
            _ if request.class.is_some() || request.base.is_some() => Ok(None),
            (Maker::None, _) | (_, []) => Ok(None),
            (_, [only]) => Ok(Some(*only)),
            _ => Err(refusal("Several functions of the file make an environment.")),
        }
    }
}
