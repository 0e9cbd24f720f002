//! Imports, and the file's top level. Nothing is read from disk: a module is the library's, or else
//! it is foreign. The top level is traced as an import would run it.

use crate::diagnostics::Diagnostics;
use crate::heap::{Point, Poison, Predicate, Role, Slot, Table, Text, Value};
use crate::library::{MODULES, Module};
use crate::syntax::Names;
use crate::trace::budget::FUEL;
use crate::trace::clobber::Untraced;
use crate::trace::intrinsics::{INTRINSICS, TASK_INTRINSICS};
use crate::trace::{CallFrame, Stop, Traced, Tracer};
use ruff_python_ast::{self as ast, Stmt};
use rustc_hash::FxHashSet;

/// These modules show, log or wait, and do not change their arguments.
const READ_ONLY: &str = "pygame matplotlib pylab mpl_toolkits pyglet PIL IPython tkinter turtle seaborn imageio \
    logging warnings time datetime os sys io pathlib json csv pickle pprint tqdm wandb typing gymnasium.logger \
    gymnasium.envs.classic_control.rendering gymnasium.error numpy.typing numpy.save numpy.savetxt \
    cv2.imshow cv2.waitKey cv2.imwrite cv2.cvtColor cv2.resize";
/// Scripts hand their constants and classes to these modules, which do not change them.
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
    pub fn library(&mut self, module: &str, name: &str) -> Traced {
        let (module, name) = (self.module(module)?, self.heap.text(name));
        self.attribute(module, name)
    }

    pub fn library_class(&mut self, module: &str, name: &str) -> Traced<Table> {
        Ok(if let Value::Class(class) = self.library(module, name)? {
            class
        } else {
            self.heap.builtins
        })
    }

    /// A module may first be needed inside a branch, so it counts as older than everything else.
    fn load(&mut self, module: &'static Module) -> Traced<Table> {
        let name = module.names[0];
        if let Some(&table) = self.modules.get(name) {
            return Ok(table);
        }
        let now = std::mem::replace(&mut self.heap.now, Point { time: 0, predicate: Predicate(0) });
        let table = if name == "builtins" {
            self.heap.builtins
        } else {
            self.heap.table(Role::Module, Some(self.heap.builtins))
        };
        self.heap[table].name = self.heap.text(name);
        self.modules.insert(name, table);
        let frame = std::mem::replace(&mut self.frame, CallFrame::of(table, true));
        let targets = std::mem::take(&mut self.control.targets);
        let (undo_log, spare) =
            (self.heap.undo_log.len(), std::mem::replace(&mut self.budget.fuel, FUEL));
        let (cells, depth) = (self.heap.cells.len(), std::mem::take(&mut self.budget.depth));
        let outcome = self.run(&module.syntax().body);
        self.heap.undo_log.truncate(undo_log);
        self.heap.cells[cells..].iter_mut().for_each(|cell| cell.created.time = 0);
        (self.frame, self.control.targets, self.heap.now) = (frame, targets, now);
        (self.budget.fuel, self.budget.depth) = (spare, depth);
        outcome.map(|_| table)
    }

    pub fn module(&mut self, name: &str) -> Traced {
        let name =
            if is_within(name, "gym") { &name.replacen("gym", "gymnasium", 1) } else { name };
        if self.frame.is_library && ["_core", "_task"].contains(&name) {
            let table = self.heap.table(Role::Module, None);
            let core = INTRINSICS.iter().map(|it| ("_core", it.0));
            let all = core.chain(TASK_INTRINSICS.iter().map(|it| ("_task", it.0)));
            for (index, (_, own)) in all.enumerate().filter(|it| it.1.0 == name) {
                let own = self.heap.string(own);
                self.heap.initialise(table, own, Value::Intrinsic(index as u16));
            }
            return Ok(Value::Module(table));
        }
        let Some(module) = MODULES.iter().find(|it| it.names.contains(&name)) else {
            return Ok(Value::Foreign(self.heap.text(name)));
        };
        let contents = self.load(module)?;
        // The name by which it was imported decides its submodules, and what a message calls it.
        let view = self.heap.table(Role::Module, Some(contents));
        self.heap[view].name = self.heap.text(name);
        Ok(Value::Module(view))
    }

    pub fn member(&mut self, module: Table, name: Text) -> Traced {
        let tables = [Some(module), self.heap[module].parent].into_iter().flatten();
        let found = tables
            .map(|table| self.heap.get(table, Value::Text(name)))
            .find(|it| *it != Value::Unbound);
        let (fallback, contents) =
            (self.heap.string("__getattr__"), self.heap[module].parent.unwrap_or(module));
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

    pub fn is_read_only(&self, name: Text) -> bool {
        let is_in = |modules: &str| modules.split(' ').any(|it| is_within(&self.heap[name], it));
        is_in(READ_ONLY) || self.is_loading && is_in(SCRIPTS)
    }

    pub fn foreign(&mut self, name: Text) -> Poison {
        let (is_read_only, name) = (self.is_read_only(name), self.heap[name].clone());
        let advice = ADVICE.iter().find(|it| is_within(&name, it.0)).map_or("", |it| it.1);
        let called = self.diagnostics.called.take();
        let poison =
            self.poison(format!("{name} is not supported. {advice}").trim_end(), is_read_only);
        self.diagnostics.called = called;
        poison
    }

    pub fn import(&mut self, alias: &ast::Alias) -> Traced<()> {
        let first = alias.name.split('.').next().unwrap_or_default();
        let module = self.module(if alias.asname.is_some() { &alias.name } else { first })?;
        self.set_variable(alias.asname.as_deref().unwrap_or(first), module).map(drop)
    }

    pub fn import_from(&mut self, own: &ast::StmtImportFrom) -> Traced<()> {
        let dots = ".".repeat(own.level as usize);
        let module = self.module(&(dots + own.module.as_deref().unwrap_or_default()))?;
        for alias in &own.names {
            let names: Vec<Text> = match (alias.name.as_str(), module) {
                ("*", Value::Module(view)) => {
                    let entries =
                        self.heap[view].parent.iter().flat_map(|&it| &self.heap[it].entries);
                    let public = |entry: &(Value, Slot)| match entry.0 {
                        Value::Text(name) if !self.heap[name].starts_with('_') => Some(name),
                        _ => None,
                    };
                    entries.filter_map(public).collect()
                }
                ("*", Value::Foreign(from)) if self.mode.is_strict_here() => {
                    let from = self.heap[from].clone();
                    let poison = self.poison(
                        format!("This may replace a value that the file has set above, and evotab does not read {from}. Write its values into this file, or move this import to the top."),
                        false,
                    );
                    self.clobber_data(self.frame.scope, poison)?;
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

    pub fn load_file(&mut self, statements: &'a [Stmt]) -> Traced<()> {
        self.module("builtins")?;
        let module = self.heap.table(Role::Module, Some(self.heap.builtins));
        (self.frame, self.file, self.is_loading) = (CallFrame::of(module, false), module, true);
        self.budget.spare_fuel = self.budget.fuel / 2;
        let name = self.heap.string("environment");
        self.set_variable("__name__", name)?;
        statements.iter().try_for_each(|it| self.run_at_top_level(it))?;
        self.read_script(statements)?;
        self.is_loading = false;
        Ok(())
    }

    /// A statement that fails or takes long is probably part of a training script. It is undone,
    /// and all that it could have changed is clobbered.
    pub fn run_at_top_level(&mut self, statement: &'a Stmt) -> Traced<()> {
        let (fuel, mut before, savepoint) = (self.budget.fuel, self.snapshot(), self.savepoint());
        let share = (self.budget.spare_fuel / 2).max(20_000).min(fuel);
        self.budget.fuel = share;
        let outcome = self.run(std::slice::from_ref(statement));
        let used = share - self.budget.fuel;
        self.budget.fuel = fuel - used;
        self.budget.spare_fuel = self.budget.spare_fuel.saturating_sub(used);
        self.spend(1)?;
        let Diagnostics { errors, live_poison, sites, .. } = &self.diagnostics;
        let cause = match outcome {
            _ if errors.len() > before.errors => Some(&*errors[before.errors].what.message),
            Err(Stop::Limit(cause)) => Some(cause),
            Err(_) => Some(sites.last().map_or("", |site| &site.what.message)),
            Ok(_) if live_poison.len() == before.live_poison => None,
            Ok(_) => Some("This statement is not supported at the top level."),
        };
        if let Some(cause) = cause.map(str::to_owned) {
            let changes = self.heap.changes_since(savepoint.undo_log);
            let mut written: Vec<Slot> = changes.into_iter().map(|it| it.0).collect();
            written.retain(|&it| self.heap[it].created.time < savepoint.now.time);
            self.roll_back(savepoint);
            // Its draws keep their numbers, since those of all later draws are in fingerprints.
            before.draws = self.random.counts;
            self.restore(&before);
            let poison = self.poison(cause, false);
            self.abandon(statement, &written, poison)?;
        }
        self.region.checks.truncate(before.checks);
        Ok(())
    }

    fn abandon(&mut self, statement: &'a Stmt, written: &[Slot], poison: Poison) -> Traced<()> {
        let names = match statement {
            Stmt::ClassDef(class) => Names { changed: vec![&class.name], ..Names::default() },
            Stmt::FunctionDef(function) => {
                Names { changed: vec![&function.name], ..Names::default() }
            }
            _ => Names::of(statement),
        };
        if self.mode.is_strict_here() {
            for &slot in written {
                if !matches!(self.heap[slot].value, Value::Module(_) | Value::Foreign(_)) {
                    self.heap.write(slot, Value::Poison(poison));
                }
            }
            self.clobber_effects(&names, &mut Untraced(poison, FxHashSet::default()))?;
        }
        let mut changed = names.changed.iter();
        changed.try_for_each(|name| self.clobber_variable(self.frame.scope, name, poison))
    }
}
