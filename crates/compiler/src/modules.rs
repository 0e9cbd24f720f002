//! Imports. Nothing is read from disk: a module is the library's, or foreign.

use super::heap::{Birth, Role};
use super::intrinsics::INTRINSICS;
use super::library::{MODULES, Module};
use super::task_intrinsics::TASK_INTRINSICS;
use super::tracer::{FUEL, Frame, Traced, Tracer};
use super::value::{Path, Table, Text, Unknown, Value};
use ruff_python_ast as ast;

/// Modules that show, log or wait, and leave what they are given as it is.
const QUIET: &str = "pygame matplotlib pylab mpl_toolkits pyglet PIL IPython tkinter turtle seaborn imageio \
    logging warnings time datetime os sys io pathlib json csv pickle pprint tqdm wandb typing gymnasium.logger \
    gymnasium.envs.classic_control.rendering gymnasium.error numpy.typing numpy.save numpy.savetxt \
    cv2.imshow cv2.waitKey cv2.imwrite cv2.cvtColor cv2.resize";
/// What scripts hand their constants and classes to, and that leaves those as they are.
const SCRIPTS: &str = "stable_baselines3 sb3_contrib ray gymnasium.make gymnasium.make_vec gymnasium.wrappers \
    gymnasium.vector gymnasium.utils numpy.linalg numpy.fft scipy.linalg scipy.signal scipy.interpolate \
    pandas.DataFrame pandas.Series torch.tensor torch.nn";

const OUTSIDE: &str =
    "A run reads nothing but this file. Write the value here, or make it an argument of __init__.";
const ADVICE: [(&str, &str); 13] = [
    ("os.environ", OUTSIDE),
    ("os.getenv", OUTSIDE),
    ("argparse", OUTSIDE),
    ("gymnasium.make", "Write a gym.Wrapper, and choose its task with base."),
    ("scipy.integrate", "Write the step out, by Euler's method or Runge-Kutta."),
    ("scipy.linalg", "numpy.linalg has solve, inv and det."),
    ("scipy.stats", "Draw with self.np_random."),
    ("pygame", "Keep places and sizes as numbers of your own."),
    ("time", "A run cannot read the clock. Count steps."),
    ("datetime", "A run cannot read the clock. Count steps."),
    ("pandas", "A run reads no files. Write the data into this one, as an array."),
    ("numpy.load", "A run reads no files. Write the data into this one, as an array."),
    ("torch", "Use NumPy."),
];

fn is_within(name: &str, module: &str) -> bool {
    name.strip_prefix(module).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

impl<'a> Tracer<'a> {
    pub(super) fn builtin(&mut self, name: &str) -> Value {
        let name = self.heap.word(name);
        self.heap.get(self.builtins, name)
    }

    pub(super) fn builtin_class(&mut self, name: &str) -> Table {
        if let Value::Class(class) = self.builtin(name) { class } else { self.builtins }
    }

    pub(super) fn library(&mut self, module: &str, name: &str) -> Traced {
        let (module, name) = (self.module(module)?, self.heap.text(name));
        self.attribute(module, name)
    }

    pub(super) fn library_class(&mut self, module: &str, name: &str) -> Traced<Table> {
        Ok(if let Value::Class(class) = self.library(module, name)? {
            class
        } else {
            self.builtins
        })
    }

    /// It may first be needed in a branch, so it is made as if before all else.
    fn load(&mut self, module: &'static Module) -> Traced<Table> {
        let name = module.names[0];
        if let Some(&table) = self.modules.get(name) {
            return Ok(table);
        }
        let now = std::mem::replace(&mut self.heap.now, Birth { time: 0, path: Path(0) });
        let table = if name == "builtins" {
            self.builtins
        } else {
            self.heap.table(Role::Module, Some(self.builtins))
        };
        self.heap[table].name = self.heap.text(name);
        self.modules.insert(name, table);
        let outer = (
            std::mem::replace(&mut self.frame, Frame::of(table, true)),
            std::mem::take(&mut self.targets),
        );
        let (journal, spare) = (self.heap.journal.len(), std::mem::replace(&mut self.fuel, FUEL));
        let (cells, depth) = (self.heap.cells.len(), std::mem::take(&mut self.depth));
        let outcome = self.run(&module.syntax().body);
        self.heap.journal.truncate(journal);
        self.heap.cells[cells..].iter_mut().for_each(|cell| cell.birth.time = 0);
        ((self.frame, self.targets), self.heap.now, self.fuel, self.depth) =
            (outer, now, spare, depth);
        outcome.map(|_| table)
    }

    pub(super) fn module(&mut self, name: &str) -> Traced {
        let name =
            if is_within(name, "gym") { &name.replacen("gym", "gymnasium", 1) } else { name };
        if self.frame.is_library && ["_core", "_task"].contains(&name) {
            let table = self.heap.table(Role::Module, None);
            let core = INTRINSICS.iter().map(|it| ("_core", it.0));
            let all = core.chain(TASK_INTRINSICS.iter().map(|it| ("_task", it.0)));
            for (index, (_, own)) in all.enumerate().filter(|it| it.1.0 == name) {
                let own = self.heap.word(own);
                self.heap.initialise(table, own, Value::Intrinsic(index as u16));
            }
            return Ok(Value::Module(table));
        }
        let Some(module) = MODULES.iter().find(|it| it.names.contains(&name)) else {
            return Ok(Value::Foreign(self.heap.text(name)));
        };
        let contents = self.load(module)?;
        // The name that it goes by decides its submodules, and what a message calls it.
        let view = self.heap.table(Role::Module, Some(contents));
        self.heap[view].name = self.heap.text(name);
        Ok(Value::Module(view))
    }

    pub(super) fn member(&mut self, module: Table, name: Text) -> Traced {
        let tables = [Some(module), self.heap[module].parent].into_iter().flatten();
        let found = tables
            .map(|table| self.heap.get(table, Value::Text(name)))
            .find(|it| *it != Value::Unbound);
        let (fallback, contents) =
            (self.heap.word("__getattr__"), self.heap[module].parent.unwrap_or(module));
        let found = match (found, self.heap.get(contents, fallback)) {
            (None, fallback @ Value::Function(_)) => {
                Some(self.call_with(fallback, &[Value::Text(name)])?)
            }
            _ => found,
        };
        found.filter(|it| *it != Value::Unbound).map_or_else(
            || self.module(&format!("{}.{}", self.heap[self.heap[module].name], self.heap[name])),
            Ok,
        )
    }

    pub(super) fn dotted(&mut self, outer: Text, name: Text) -> Value {
        Value::Foreign(self.heap.text(&format!("{}.{}", self.heap[outer], self.heap[name])))
    }

    pub(super) fn is_quiet(&self, name: Text) -> bool {
        let is_among = |modules: &str| modules.split(' ').any(|it| is_within(&self.heap[name], it));
        is_among(QUIET) || self.is_loading && is_among(SCRIPTS)
    }

    pub(super) fn foreign(&mut self, name: Text) -> Unknown {
        let (is_quiet, name) = (self.is_quiet(name), self.heap[name].clone());
        let advice = ADVICE.iter().find(|it| is_within(&name, it.0)).map_or("", |it| it.1);
        let called = self.called.take();
        let unknown =
            self.unknown(format!("{name} is not supported. {advice}").trim_end(), is_quiet);
        self.called = called;
        unknown
    }

    pub(super) fn import(&mut self, alias: &ast::Alias) -> Traced<()> {
        let first = alias.name.split('.').next().unwrap_or_default();
        let module = self.module(if alias.asname.is_some() { &alias.name } else { first })?;
        self.set_variable(alias.asname.as_deref().unwrap_or(first), module).map(drop)
    }

    pub(super) fn import_from(&mut self, own: &ast::StmtImportFrom) -> Traced<()> {
        let module = self.module(&format!(
            "{}{}",
            ".".repeat(own.level as usize),
            own.module.as_deref().unwrap_or_default()
        ))?;
        for alias in &own.names {
            let names: Vec<Text> = match (alias.name.as_str(), module) {
                ("*", Value::Module(view)) => {
                    let entries =
                        self.heap[view].parent.iter().flat_map(|&it| &self.heap[it].entries);
                    let names = entries.filter_map(|entry| {
                        if let Value::Text(name) = entry.0 { Some(name) } else { None }
                    });
                    names.filter(|&name| !self.heap[name].starts_with('_')).collect()
                }
                ("*", Value::Foreign(from)) if self.tightens() => {
                    let from = self.heap[from].clone();
                    let unknown = self.unknown(
                        format!("This may replace a value that the file has set above, and evotab does not read {from}. Write its values into this file, or move this import to the top."),
                        false,
                    );
                    self.forget_data(self.frame.scope, unknown)?;
                    Vec::new()
                }
                ("*", _) => Vec::new(),
                (name, _) => vec![self.heap.text(name)],
            };
            for name in names {
                let (value, spelled) = (self.attribute(module, name)?, self.heap[name].clone());
                self.set_variable(alias.asname.as_deref().unwrap_or(&spelled), value)?;
            }
        }
        Ok(())
    }
}
