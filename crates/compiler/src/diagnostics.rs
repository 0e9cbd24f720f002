//! What the compiler has to tell the user, and where in the file.

use crate::graph::{Def, Graph, Id, dependencies};
use crate::heap::Poison;
use crate::trace::Stop;
use evotab_tape::project::{File, code_files, code_of};
use evotab_text::error::Diagnostic;
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// A diagnostic at a byte offset in the user's file. It gets its line when it leaves the compiler.
#[derive(Clone)]
pub struct Located {
    pub at: u32,
    pub what: Diagnostic,
}

pub fn located(at: u32, what: impl Into<Diagnostic>) -> Located {
    Located { at, what: what.into() }
}

/// A message with the values of a setting that would get round it, which the editor offers.
pub fn with_remedies(message: &str, key: &str, values: &[impl ToString]) -> Diagnostic {
    let remedies = values.iter().map(|value| (key.to_owned(), value.to_string())).collect();
    Diagnostic { remedies, ..message.into() }
}

/// An exception beside a test of `render_mode` is likelier our doing than the file's.
pub fn with_render_hint(mut error: Located, source: &str) -> Located {
    let (before, after) = source.split_at_checked(error.at as usize).unwrap_or_default();
    let mut near = before.rsplit('\n').take(2).chain(after.lines().next());
    if error.what.message.contains("Error") && near.any(|it| it.contains("render_mode")) {
        error.what.message +=
            " evotab gives render_mode=None. Set arg-render-mode to give another.";
    }
    error
}

#[derive(Default)]
pub struct Diagnostics {
    /// The offset in the user's file that is being traced. It stays put while the library runs.
    pub at: u32,
    /// The function of the library that the file has called there.
    pub called: Option<Rc<str>>,
    /// Why each poison node was made. A cause becomes an error only if its node is live.
    poison_causes: Vec<Located>,
    /// Poison nodes that are live although no output depends on them.
    pub live_poison: Vec<Id>,
    /// The latest poison node in whose place Python might have raised an exception.
    pub last_raising: Option<Id>,
    /// Poison that the library's current function has branched on. If that function then refuses
    /// its arguments, this is the true cause.
    pub tested_poison: Option<Poison>,
    /// The message of each check that the tapes make at run time.
    pub sites: Vec<Located>,
    /// Any of these fails the compilation, whether or not its code is live.
    pub errors: Vec<Located>,
    /// With any of these, the program may be played but not trained.
    pub objections: Vec<Located>,
    pub warnings: Vec<Located>,
    /// Whether the tapes would pass a limit on their size.
    pub is_too_large: bool,
    pub bytes: usize,
}

impl Diagnostics {
    fn here(&mut self, what: impl Into<Diagnostic>) -> Located {
        let mut what = what.into();
        if let Some(name) = &self.called {
            what.message = format!("In {name}: {}", what.message);
        }
        self.bytes += 2 * what.message.len() + 64;
        Located { at: self.at, what }
    }

    pub fn poison(
        &mut self,
        graph: &mut Graph,
        why: impl Into<String>,
        is_read_only: bool,
    ) -> Poison {
        let cause = self.here(why.into());
        let id = graph.add(Def::Poison(self.poison_causes.len() as u32), None, false);
        self.poison_causes.push(cause);
        self.last_raising = if is_read_only { self.last_raising } else { Some(id) };
        Poison { id, is_read_only }
    }

    /// This is for code that may change anything, which no poison value could stand for.
    pub fn error(&mut self, message: &str) {
        let error = self.here(message);
        self.errors.push(error);
    }

    pub fn forbid_training(&mut self, at: u32, message: impl Into<Diagnostic>) {
        self.objections.push(located(at, message));
    }

    pub fn warn(&mut self, message: impl Into<String>) {
        let message = message.into();
        if self.warnings.iter().all(|earlier| earlier.what.message != message) {
            self.warnings.push(located(self.at, message));
        }
    }

    pub fn site(&mut self, message: impl Into<Diagnostic>) -> u32 {
        let site = self.here(message);
        self.sites.push(site);
        self.sites.len() as u32 - 1
    }

    /// Explains why tracing stopped at a limit, or why no lane reached the end.
    pub fn explain(&self, stop: Stop) -> Located {
        match (stop, self.sites.last()) {
            (Stop::Limit(message), _) => located(self.at, message),
            (_, Some(site)) => site.clone(),
            _ => located(self.at, "This never returns."),
        }
    }

    pub fn causes_among(&self, graph: &Graph, nodes: &FxHashSet<Id>) -> Vec<Located> {
        let cause = |&id: &Id| match graph[id].def {
            Def::Poison(number) => Some(self.poison_causes[number as usize].clone()),
            _ => None,
        };
        nodes.iter().filter_map(cause).collect()
    }

    /// The causes of all poison that these nodes depend on.
    pub fn causes_behind(&self, graph: &Graph, nodes: &[Id]) -> Vec<Located> {
        self.causes_among(graph, &dependencies(graph, &[], nodes))
    }
}

/// A project's files of code, and the offsets of their line breaks.
pub struct Lines<'a>(Vec<File<'a>>, Vec<u32>);

impl<'a> Lines<'a> {
    pub fn of(source: &'a str) -> Self {
        let breaks = code_of(source).match_indices('\n').map(|it| it.0 as u32);
        Self(code_files(source), breaks.collect())
    }

    /// Gives the path of a file, and a line of that file.
    pub fn line(&self, at: u32) -> (&'a str, u32) {
        let file = self.0[self.0.partition_point(|it| it.start <= at as usize).saturating_sub(1)];
        let before = |at: u32| self.1.partition_point(|&end| end < at) as u32;
        (file.path, before(at).saturating_sub(before(file.start as u32)) + 1)
    }

    pub fn placed(&self, Located { at, what }: Located) -> Diagnostic {
        // A fault in a robot's model has a file and a line of its own.
        if !what.file.is_empty() {
            return what;
        }
        let (file, line) = self.line(at);
        Diagnostic { file: file.to_owned(), line, ..what }
    }

    /// Gives each diagnostic its line, sorts them by it, and removes repeats.
    pub fn problems(&self, diagnostics: Vec<Located>) -> Vec<Diagnostic> {
        let mut all: Vec<_> = diagnostics.into_iter().map(|it| self.placed(it)).collect();
        all.sort_by(|a, b| (&a.file, a.line, &a.message).cmp(&(&b.file, b.line, &b.message)));
        all.dedup();
        all
    }
}
