//! What tracing notes along the way, for the checks and the trimming that follow it.

use super::graph::Id;
use super::value::{Slot, Text, Value};
use ruff_text_size::TextRange;
use rustc_hash::{FxHashMap, FxHashSet};

/// A random number, and where the file asks for it.
pub(super) struct Draw {
    pub id: Id,
    pub at: u32,
    pub called: Option<Text>,
    /// Whether a seed makes it the same in every episode.
    pub is_seeded: bool,
}

/// For the check of what lasts from one episode into the next.
#[derive(Default)]
pub(super) struct Lasting {
    /// The slots that may last, each with the place in the file that last changed it.
    pub changed_at: FxHashMap<Slot, u32>,
    /// Attributes that raise unless this episode has set them. A first episode would fail on
    /// them, so a file that works does not read what an earlier one left there.
    pub required: FxHashSet<Slot>,
}

/// The arguments of one call of `register`.
#[derive(Clone, Copy)]
pub(super) struct Registration {
    pub at: u32,
    pub id: Value,
    pub entry_point: Value,
    pub limit: Value,
    pub threshold: Value,
    /// A tuple of pairs.
    pub kwargs: Value,
    pub wrappers: Value,
}

/// A time limit that a script gives to `TimeLimit` or `gym.make`.
#[derive(Clone, Copy)]
pub(super) struct ScriptLimit {
    pub at: u32,
    pub steps: Value,
    /// The id that is made, if one is named.
    pub id: Option<Value>,
}

/// What trimming starts from. A place is an offset in the file.
#[derive(Clone, Default)]
pub(super) struct Reach {
    /// Where the statements begin that were run, and the optional expressions that were evaluated.
    pub executed: FxHashSet<u32>,
    /// Places in statements that training needs, though no name says so.
    pub needed_at: FxHashSet<u32>,
    /// The expressions that gave a text, or something unknown.
    pub inert: FxHashSet<TextRange>,
    /// The calls of the library's functions that did something with their arguments.
    pub library_calls: FxHashSet<TextRange>,
    /// The attributes of the task that evotab or the library asked for.
    pub asked_for: FxHashSet<String>,
    /// The targets of assignments and the keys of dictionaries, by place, with the slots that they
    /// filled, and then those of which no slot was ever read.
    pub stored: FxHashSet<(u32, Slot)>,
    pub never_read: FxHashSet<u32>,
    /// The keys that were read in any dictionary.
    pub keys_read: FxHashSet<String>,
    /// The file's names for modules that the library lacks, and for what those gave it.
    pub foreign: FxHashSet<String>,
    /// The names of the task's arguments, and whether any of them is a text.
    pub arguments: FxHashSet<String>,
    pub has_words: bool,
}
