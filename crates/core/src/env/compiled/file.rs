//! A spec's source, and the settings that it brings.

use super::compiler::{Memory, ask};
use super::settings::{
    self, AUTOMATIC, CLASS, FIRST, HORIZON, ID, KEY_ORDER, MAKER, NEW_OBJECT, NO_MAKER, PRECISION,
    SOURCE, VARY,
};
use crate::env::{EnvEntry, EnvSpec, Environment, Family};
use crate::settings::pairs::{ARGUMENT, Pairs};
use crate::settings::source::{STANDARD, unpacked};
use crate::settings::{Setting, Value, Values, read_values};
use crate::space::Actions;
use evotab_tape::program::{
    ActionSpace, Answer, Base, Declared, LONGEST_SOURCE, Maker, Program, RegisteredId, Request,
};
use evotab_text::error::{Cause, Error, Result};
use std::sync::Arc;

pub(super) const WRAPPER_TEMPLATE: &str = "ShapedMountainCar";

/// A spec's Gymnasium file.
#[derive(Clone)]
pub struct File {
    pub settings: &'static [Setting],
    pub text: Arc<str>,
    pub class: String,
    pub declared: Option<Declared>,
    /// The text without what training does not need. It is all that travels.
    pub reached: Arc<str>,
    /// A hash of `reached` without its comments, which says whether two files are one.
    pub essence: u64,
    /// The keys of the arguments that `reached` does not have.
    pub unused: Vec<&'static str>,
}

/// The task that a source goes round at this entry, if any.
fn base_of(entry: &EnvEntry) -> Option<&'static str> {
    match entry.family {
        Family::Own => (entry.id == WRAPPER_TEMPLATE).then_some("MountainCarContinuous-v0"),
        _ => Some(entry.id),
    }
}

fn word(values: &Values, setting: &Setting) -> Option<String> {
    values.get(setting.key).map(Value::to_string).filter(|it| it != AUTOMATIC)
}

fn refusal(answer: &Answer) -> Error {
    let is_of_code = !answer.is_malformed && answer.problems.iter().any(|it| it.line > 0);
    let cause = if is_of_code { Cause::Uncompiled } else { Cause::Other };
    Error { cause, ..Error::listing(answer.problems.clone()) }
}

/// A page reads one spec many times over, and a project's data is slow to unpack.
fn text_of(word: &str) -> Result<Arc<str>> {
    static TEXTS: Memory<String, Arc<str>> = Memory::new(String::len);
    TEXTS.recall(word.to_owned(), |word| {
        let text = unpacked(SOURCE.key, word, LONGEST_SOURCE, "FILE.py")?;
        settings::check_size(&text).map(|()| text.into())
    })
}

pub(super) fn program_for(request: Request) -> Result<Arc<Program>> {
    let answer = ask(request)?;
    answer.program.clone().ok_or_else(|| refusal(&answer))
}

fn described(id: &str, entry: &EnvEntry, base: &EnvSpec, values: &Values) -> Base {
    let setting = |it: &Setting| match values.get(it.key)? {
        Value::Choice(id) => Some((format!("{}={id}", it.key), 1.0)),
        value => Some((it.key.to_owned(), value.number()?)),
    };
    Base {
        id: id.to_owned(),
        state: base.state.size,
        notes: base.state.notes,
        observations: base.observations.len(),
        actions: match &base.actions {
            Actions::Discrete(count) => ActionSpace::Discrete(*count),
            Actions::Box(bounds) => {
                ActionSpace::Box(bounds.iter().map(|it| [it.low, it.high]).collect())
            }
            other => ActionSpace::Unbounded(other.outputs()),
        },
        horizon: base.horizon,
        step_seconds: base.display.step_seconds,
        settings: (entry.settings.iter().filter_map(setting))
            .chain(base.physics.rest_height.map(|it| ("rest-height".to_owned(), it.into())))
            .collect(),
    }
}

/// Gives the request for the compiler, and the task that the file wraps.
pub(super) fn request(
    entry: &EnvEntry,
    text: &Arc<str>,
    values: &Values,
) -> Result<(Request, Option<Environment>)> {
    let base = base_of(entry).map(|id| (entry.make)(values).map(|made| (id, made))).transpose()?;
    let arguments = values
        .iter()
        .filter_map(|it| Some((it.0.strip_prefix(ARGUMENT)?.to_owned(), it.1.to_string())));
    let is = |setting: &Setting, choice| values.get(setting.key) == Some(&Value::Choice(choice));
    let vary = word(values, &VARY).unwrap_or_default();
    let request = Request {
        source: text.clone(),
        class: word(values, &CLASS),
        maker: match values.get(MAKER.key).map(Value::to_string).as_deref() {
            None | Some(NO_MAKER) => Maker::None,
            Some(AUTOMATIC) => Maker::Any,
            Some(name) => Maker::Named(name.to_owned()),
        },
        base: base.as_ref().map(|(id, made)| described(id, entry, &made.spec, values)),
        arguments: Some(arguments.collect()),
        vary: vary
            .split_terminator('.')
            .map(|it| it.trim_start_matches(ARGUMENT).to_owned())
            .collect(),
        is_double: is(&PRECISION, "double"),
        makes_new_objects: is(&NEW_OBJECT, "on"),
        orders_by_space: !is(&KEY_ORDER, "returned"),
        id: word(values, &ID).map_or(RegisteredId::Only, |it| {
            if it == FIRST { RegisteredId::First } else { RegisteredId::Named(it) }
        }),
        is_survey: false,
        template: None,
    };
    Ok((request, base.map(|it| it.1)))
}

impl File {
    /// Gives `None` for a task without a source. It adds the file's own settings to `values`.
    pub fn read(
        entry: &EnvEntry,
        pairs: &Pairs,
        presets: &[&str],
        values: &mut Values,
    ) -> Result<Option<Self>> {
        let text: Arc<str> =
            match (pairs.get(SOURCE.key).filter(|it| *it != STANDARD), entry.family) {
                (Some(_), _) if entry.family.is_game() => {
                    return Err(Error::new(
                        "A wrapper goes round a task of one agent, and this is a game.",
                    ));
                }
                (Some(word), _) => text_of(word)?,
                (None, Family::Own) => {
                    let template = Some(entry.id.to_owned());
                    ask(Request { template, ..Request::default() })?.template.as_str().into()
                }
                (None, _) => return Ok(None),
            };
        let with =
            |table: &[Setting]| read_values(table, pairs, presets).map(|own| values.joined(&own));
        let mut table = vec![SOURCE, CLASS, MAKER, ID, PRECISION, NEW_OBJECT, KEY_ORDER];
        let (first, _) = request(entry, &text, &with(&table)?)?;
        let answer = ask(Request { arguments: None, ..first.clone() })?;
        let outline = answer.outline.as_ref().ok_or_else(|| refusal(&answer))?;
        // A link may hold only the class and the id that were chosen, and still says which those were.
        let has_choice = |key| match key {
            "class" => answer.classes.len() > 1 || pairs.get(key).is_some(),
            "maker" => !answer.makers.is_empty() || pairs.get(key).is_some(),
            "id" => !outline.ids.is_empty() || pairs.get(key).is_some(),
            _ => true,
        };
        table.retain(|it| has_choice(it.key));

        let mut arguments = settings::of_arguments(&outline.arguments, pairs)?;
        let (whole, _) =
            request(entry, &text, &with(&[&table[..], &arguments, &[VARY]].concat())?)?;
        let program = program_for(whole.clone())?;
        if let (Some(problem), None) = (&program.unclear_limit, pairs.get(HORIZON.key)) {
            return Err(Error::new(problem.clone()));
        }
        settings::complete(&mut arguments, &program, whole.base.is_some());
        table.retain(|it| it.key != KEY_ORDER.key || program.is_reordered);
        table.extend(arguments);
        *values = with(&table)?;

        let is_unused = |key: &&str| {
            key.strip_prefix(ARGUMENT).is_some_and(|key| program.unused.iter().any(|it| it == key))
        };
        Ok(Some(Self {
            unused: table.iter().map(|it| it.key).filter(is_unused).collect(),
            settings: settings::interned_table(table),
            text,
            declared: program.declared.clone(),
            class: outline.name.clone(),
            reached: program.trimmed_source.as_str().into(),
            essence: program.code_hash,
        }))
    }
}
