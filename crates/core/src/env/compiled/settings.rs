//! The settings that a file brings: its text, its class, and an `arg-` for each of its arguments.

use crate::env::common::{PARAMETERS, Visibility, horizon};
use crate::settings::config::typed;
use crate::settings::pairs::{ARGUMENT, Pairs};
use crate::settings::source::{self, STANDARD};
use crate::settings::{Kind, Role, Setting};
use evotab_tape::program::{
    Argument, ArgumentKind, LONGEST_CODE, LONGEST_HORIZON, LONGEST_SOURCE, Program, are_alike,
};
use evotab_tape::project::code_of;
use evotab_text::error::{Diagnostic, Error, Result, quoted};
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

pub(super) const AUTOMATIC: &str = "auto";

pub const SOURCE: Setting = Setting::new("Source", Kind::Word { longest: 2 * LONGEST_SOURCE })
    .named("source")
    .default(STANDARD)
    .role(Role::Source)
    .help("A Gymnasium file, as the page or env=FILE.py packs it.");

pub(crate) const CLASS: Setting = Setting::new("Class", Kind::Word { longest: 200 })
    .named("class")
    .default(AUTOMATIC)
    .role(Role::Source)
    .help("Which of the file's classes is the task.");

pub(super) const NO_MAKER: &str = "none";
pub(super) const MAKER: Setting = Setting::new("Maker", Kind::Word { longest: 200 })
    .named("maker")
    .default(NO_MAKER)
    .help("The file's function that makes the environment inside its wrappers, or none for the bare class.");

pub(super) const VARY: Setting = Setting::new("Varied arguments", Kind::Word { longest: 400 })
    .named("vary")
    .default(AUTOMATIC)
    .help("The two that robustness is tried on, joined by a dot. Otherwise the first two that can be.");

pub(super) const PRECISION: Setting =
    Setting::new("Precision", Kind::Choice { options: &["double", "single"] })
        .named("precision")
        .default("single")
        .help("The file computes with 16 digits, as it does in CPython, or faster with 7.");

pub(super) const NEW_OBJECT: Setting = Setting::switch("New object for each episode", true)
    .named("new-object")
    .help("Starts every episode as if the file were run anew, so nothing lasts into the next. Without it, a file that needs something to last is refused.");

pub(super) const FIRST: &str = "first";
pub(super) const ID: Setting = Setting::new("Registered id", Kind::Word { longest: 200 })
    .named("id")
    .default(FIRST)
    .help("Which id is the task, if the file registers its class as several.");

pub(super) const KEY_ORDER: Setting = Setting::new("Order of keys", Kind::Choice { options: &["space", "returned"] })
    .named("key-order")
    .default("returned")
    .help("A dictionary of observations is flattened in the order of its Dict space, as Gymnasium does it, or as reset returns it. It applies only where those differ.");

/// What a typed spec has, where the table's defaults are what older links mean.
pub(crate) const PRESET: &str =
    "precision=double&new-object=off&id=auto&maker=auto&key-order=space";

pub(super) const HORIZON: Setting =
    Setting { kind: Kind::Whole { min: 1, max: LONGEST_HORIZON }, ..horizon("").named("horizon") };
pub(super) const SHOWN: Setting = typed::<Visibility>(PARAMETERS.named("parameters"));

/// The settings that a file may have beside its arguments and its time limit.
pub const SETTINGS: [Setting; 8] =
    [SOURCE, CLASS, MAKER, ID, PRECISION, NEW_OBJECT, KEY_ORDER, VARY];

pub fn is_files_key(key: &str) -> bool {
    SETTINGS.iter().any(|it| it.key == key) || key.starts_with(ARGUMENT)
}

/// The value of `source` for this text.
pub fn packed(text: &str) -> Result<String> {
    check_size(text).map(|()| source::packed(text))
}

pub fn check_size(text: &str) -> Result<()> {
    let (what, most) = match text.len() {
        ..=LONGEST_SOURCE if code_of(text).len() <= LONGEST_CODE => return Ok(()),
        _ if code_of(text).len() > LONGEST_CODE => ("code", LONGEST_CODE),
        _ => ("project with its data", LONGEST_SOURCE),
    };
    Err(Error::new(format!("The {what} has over {most} bytes, which is the limit.")))
}

/// Tables of settings are static, so these leak. Equal texts and tables are leaked only once.
fn interned(text: String) -> &'static str {
    static TEXTS: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut all = TEXTS.lock().unwrap_or_else(PoisonError::into_inner);
    all.get(&*text).copied().unwrap_or_else(|| {
        let kept = &*text.leak();
        all.insert(kept);
        kept
    })
}

pub(super) fn interned_table(table: Vec<Setting>) -> &'static [Setting] {
    static TABLES: Mutex<Vec<&[Setting]>> = Mutex::new(Vec::new());
    let mut all = TABLES.lock().unwrap_or_else(PoisonError::into_inner);
    let marks = |it: &Setting| {
        (it.key, it.label, it.default, it.help, it.role, std::mem::discriminant(&it.kind))
    };
    all.iter()
        .copied()
        .find(|own| own.iter().map(marks).eq(table.iter().map(marks)))
        .unwrap_or_else(|| {
            let kept = &*table.leak();
            all.push(kept);
            kept
        })
}

fn of_argument(Argument { key, name, kind, default, .. }: &Argument) -> Setting {
    let label = interned(name.clone());
    let setting = match kind {
        ArgumentKind::Whole | ArgumentKind::Real => {
            Setting::real(label, -1e30, 1e30).help("An argument of __init__.")
        }
        ArgumentKind::Switch => Setting::switch(label, default.as_deref() == Some("on"))
            .help("An argument of __init__."),
        ArgumentKind::Word => Setting::new(label, Kind::Word { longest: 400 })
            .help("An argument of __init__: none, a number, numbers joined by x, or a word."),
    };
    setting
        .named(interned(format!("{ARGUMENT}{key}")))
        .default(interned(default.clone().unwrap_or_default()))
}

/// Refuses an argument that lacks a value, and a name that stands for several.
pub(super) fn of_arguments(arguments: &[Argument], pairs: &Pairs) -> Result<Vec<Setting>> {
    let named = |own: &Argument| format!("{ARGUMENT}{} for {}", own.key, own.name);
    for name in pairs.keys().filter_map(|key| key.strip_prefix(ARGUMENT)) {
        let meant: Vec<String> =
            arguments.iter().filter(|it| are_alike(&it.name, name)).map(named).collect();
        if meant.len() > 1 {
            let key = quoted(&format!("{ARGUMENT}{name}"));
            return Err(Error::new(format!(
                "{key} is ambiguous, since keys have no letter case. Use {}.",
                meant.join(", or ")
            )));
        }
    }
    let table: Vec<Setting> = arguments.iter().map(of_argument).collect();
    let lacking = arguments
        .iter()
        .zip(&table)
        .filter(|it| it.0.default.is_none() && pairs.get(it.1.key).is_none());
    let lines: Vec<Diagnostic> = lacking
        .map(|(Argument { file, line, name, .. }, own)| {
            let message = format!("{name} has no default. Give it one, or set {}.", own.key);
            Diagnostic { file: file.clone(), ..Diagnostic::at(*line, message).about(own.key) }
        })
        .collect();
    if lines.is_empty() { Ok(table) } else { Err(Error::listing(lines)) }
}

/// Gives the arguments their roles, and adds what only a compiled file has.
pub(super) fn complete(arguments: &mut Vec<Setting>, program: &Program, is_wrapper: bool) {
    let varied = program.varied.as_ref().map_or(&[][..], |it| &it.1);
    for (index, setting) in arguments.iter_mut().enumerate().filter(|it| program.scalable[it.0]) {
        setting.role = Some(if varied.contains(&index) { Role::Varied } else { Role::Physical });
    }
    if !varied.is_empty() {
        arguments.extend([VARY, SHOWN]);
    }
    if !is_wrapper {
        let usual = if program.unclear_limit.is_some() {
            String::new()
        } else {
            program.horizon.to_string()
        };
        arguments.push(HORIZON.default(interned(usual)));
    }
}
