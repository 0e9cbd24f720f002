//! What of an experiment goes to other people: only what training reaches of a user's own files.

use super::Experiment;
use super::table::RunConfig;
use crate::env::compiled::compiler::Memory;
use crate::env::compiled::{File, SOURCE};
use crate::env::robot;
use crate::settings::pairs::{ARGUMENT, Pairs};
use crate::settings::source::{STANDARD, packed};
use crate::settings::{Value, Values, setting};
use std::sync::Arc;

/// The key of a robot's MJCF.
const MODEL: &str = "model";

/// Whether this pair holds a user's Python file or robot model.
pub(crate) fn is_own_file(key: &str, value: &str) -> bool {
    [SOURCE.key, MODEL].contains(&key) && value != STANDARD
}

impl Experiment {
    fn has_own(&self, key: &str) -> bool {
        matches!(self.values.get(key), Some(Value::Word(word)) if is_own_file(key, word))
    }

    pub(crate) fn has_own_model(&self) -> bool {
        self.has_own(MODEL)
    }

    /// The keys of its file's arguments that training does not use.
    pub fn unused_keys(&self) -> &[&'static str] {
        self.file.as_ref().map_or(&[], |file| &file.unused)
    }

    /// Its values as a link has them. They give the same run as the whole ones do.
    pub fn shared_values(&self) -> Values {
        // A link is written for every report of a run, and packing is slow.
        static SOURCES: Memory<Arc<str>, Value> = Memory::new(|it| it.len());
        static MODELS: Memory<Value, Value> = Memory::new(|_| 0);
        let word = |text: String| Value::Word(text.into());
        let mut values = self.values.clone();
        if let Some(file) = self.file.as_ref().filter(|_| self.has_own(SOURCE.key)) {
            let source = SOURCES.recall(file.reached.clone(), |text| Ok(word(packed(text))));
            values.set(SOURCE.key, source.expect("packing cannot fail"));
            file.unused.iter().for_each(|key| values.remove(key));
        }
        if let Some(model) = self.values.get(MODEL).filter(|_| self.has_own_model()) {
            let trim = |model: &Value| robot::source::trimmed(&model.to_string()).map(word);
            values.set(MODEL, MODELS.recall(model.clone(), trim).expect("it has been read once"));
        }
        values
    }

    /// Like [`Self::parts`], but from [`Self::shared_values`].
    pub fn shared_parts(&self) -> Vec<String> {
        self.parts_with(&self.shared_values())
    }

    /// A text that is the same for one run, however far it goes, whatever the comments in its
    /// source, and whether or not it came by a link.
    pub fn identity(&self) -> String {
        let mut values = self.shared_values();
        values.remove(setting!(RunConfig::iterations).key);
        self.unused_keys().iter().for_each(|key| values.remove(key));
        if let Some(file) = &self.file {
            values.set(SOURCE.key, Value::Word(file.essence.to_string().into()));
        }
        self.parts_with(&values).join("&")
    }

    pub fn is_same_run(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }

    /// Whether both have no source, or the other's is what training reaches of this one's.
    pub fn has_source_of(&self, other: &Self) -> bool {
        let (Some(own), Some(theirs)) = (&self.file, &other.file) else {
            return self.file.is_none() && other.file.is_none();
        };
        own.text == theirs.text
            || own.essence == theirs.essence
            || self.essence_with_arguments_of(other) == Some(theirs.essence)
    }

    /// Other arguments may reach other code. None if they are the same, or the source refuses them.
    fn essence_with_arguments_of(&self, other: &Self) -> Option<u64> {
        let is_argument = |key: &str| key.starts_with(ARGUMENT);
        let arguments = other.values.only(is_argument);
        if arguments.iter().all(|(key, value)| self.values.get(key) == Some(value)) {
            return None;
        }
        let mut pairs = Pairs::default();
        for (key, value) in self.values.iter().chain(arguments.iter()) {
            pairs.set(key, &value.to_string());
        }
        let of_file = self.file.as_ref()?.settings;
        let mut world = self.values.only(|key| of_file.iter().all(|it| it.key != key));
        Some(File::read(self.entry, &pairs, &[], &mut world).ok()??.essence)
    }
}
