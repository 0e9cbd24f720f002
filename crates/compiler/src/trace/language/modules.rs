//! Imports, and a file's top level. A module is the library's, or the project's (see `imports.rs`),
//! or else it is foreign. The top level is traced as an import would run it.

use crate::diagnostics::Diagnostics;
use crate::heap::{Point, Poison, Predicate, Role, Slot, Table, Text, Value};
use crate::library::{MODULES, Module};
use crate::project::Place;
use crate::syntax::{Names, is_among};
use crate::task::UNUSED_ARGUMENTS;
use crate::trace::budget::FUEL;
use crate::trace::clobber::Untraced;
use crate::trace::intrinsics::{DATA_INTRINSICS, INTRINSICS, MUJOCO_INTRINSICS, TASK_INTRINSICS};
use crate::trace::{CallFrame, Stop, Traced, Tracer, catch_poison};
use ruff_python_ast::{self as ast, Stmt};
use ruff_text_size::{Ranged, TextRange};
use rustc_hash::FxHashSet;

/// These modules show, log or wait, and do not change their arguments.
const READ_ONLY: &str = "pygame matplotlib pylab mpl_toolkits pyglet PIL IPython tkinter turtle seaborn imageio \
    logging warnings time datetime os sys io pathlib json csv pickle pprint tqdm wandb typing gymnasium.logger \
    gymnasium.envs.classic_control.rendering gymnasium.error numpy.typing numpy.save numpy.savetxt \
    cv2.imshow cv2.waitKey cv2.imwrite cv2.cvtColor cv2.resize gymnasium.envs.mujoco.mujoco_rendering mujoco.viewer \
    mujoco.Renderer mujoco.MjvCamera mujoco.MjvOption mujoco.MjvScene mujoco.MjrContext mujoco.mjv_updateScene \
    mujoco.set_mju_user_warning mujoco_viewer glfw mediapy";
/// Scripts hand their constants and classes to these modules, which do not change them.
const SCRIPTS: &str = "stable_baselines3 sb3_contrib ray gymnasium.make gymnasium.make_vec gymnasium.wrappers \
    gymnasium.vector gymnasium.utils numpy.linalg numpy.fft scipy.linalg scipy.signal scipy.interpolate \
    pandas.DataFrame pandas.Series torch.tensor torch.nn";

const STOOD_IN: &str = "gymnasium.make gymnasium.wrappers stable_baselines3.common.monitor stable_baselines3.common.vec_env";

const OUTSIDE: &str = "A run reads nothing but its project. Write the value here, or make it an argument of __init__.";
const USUALLY_OWN: &str = "common config constants env envs helpers lib params settings src utils";
const NOT_IN_THE_FOLDER: &str = "If that module is your own, it was not found in the project's folder. Start in the folder that holds the whole project, or drop that on the page.";
const ADVICE: [(&str, &str); 11] = [
    ("os.environ", OUTSIDE),
    ("os.getenv", OUTSIDE),
    ("argparse", OUTSIDE),
    ("scipy.integrate", "Only solve_ivp and odeint are."),
    ("scipy.linalg", "numpy.linalg has solve, inv and det."),
    ("scipy.stats", "Draw with self.np_random."),
    ("pygame", "Of pygame, only Rect and Vector2 can be computed with."),
    ("time", "A run cannot read the clock. Count steps."),
    ("datetime", "A run cannot read the clock. Count steps."),
    ("pandas", "A table is read with pandas.read_csv."),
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
        if self.frame.is_library && ["_core", "_task", "_data", "_mujoco"].contains(&name) {
            let table = self.heap.table(Role::Module, None);
            let core = INTRINSICS.iter().map(|it| ("_core", it.0));
            let all = core.chain(TASK_INTRINSICS.iter().map(|it| ("_task", it.0)));
            let all = all.chain(DATA_INTRINSICS.iter().map(|it| ("_data", it.0)));
            let all = all.chain(MUJOCO_INTRINSICS.iter().map(|it| ("_mujoco", it.0)));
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

    /// Whether an import of this name is sure to mean a library, and no file of the project.
    pub fn is_installed(&self, name: &str) -> bool {
        let first = name.split('.').next().unwrap_or_default();
        first == "gym"
            || is_among(first, READ_ONLY)
            || MODULES.iter().any(|it| it.names.contains(&first))
    }

    /// `gym.make` and Gymnasium's wrappers are foreign to a script, whose environments are never
    /// made. Any other caller gets the library's.
    pub fn stand_in(&mut self, callee: Value, call: TextRange) -> Traced {
        let (Value::Foreign(name), false) = (callee, self.is_loading) else { return Ok(callee) };
        let name = self.heap[name].clone();
        if !STOOD_IN.split(' ').any(|it| is_within(&name, it)) {
            return Ok(callee);
        }
        let found = self.library("evotab_wrappers", name.rsplit('.').next().unwrap_or_default())?;
        if !matches!(found, Value::Class(_) | Value::Function(_)) {
            return Ok(callee);
        }
        // The call has proved to be no part of a script.
        let is_here = |at: u32| call.contains(at.into());
        self.registry.script_limits.retain(|it| !is_here(it.at));
        self.diagnostics
            .warnings
            .retain(|it| !is_here(it.at) || it.what.message != UNUSED_ARGUMENTS);
        Ok(found)
    }

    pub fn is_read_only(&self, name: Text) -> bool {
        let is_in = |modules: &str| modules.split(' ').any(|it| is_within(&self.heap[name], it));
        is_in(READ_ONLY) || self.is_loading && is_in(SCRIPTS)
    }

    pub fn foreign(&mut self, name: Text) -> Poison {
        let (is_read_only, name) = (self.is_read_only(name), self.heap[name].clone());
        let advice = ADVICE.iter().find(|it| is_within(&name, it.0)).map_or("", |it| it.1);
        let is_own = USUALLY_OWN.split(' ').any(|it| is_within(&name, it));
        let advice = if is_own { NOT_IN_THE_FOLDER } else { advice };
        let called = self.diagnostics.called.take();
        let poison =
            self.poison(format!("{name} is not supported. {advice}").trim_end(), is_read_only);
        self.diagnostics.called = called;
        poison
    }

    pub fn import(&mut self, alias: &ast::Alias) -> Traced<()> {
        let first = alias.name.split('.').next().unwrap_or_default();
        let name = if alias.asname.is_some() { &alias.name } else { first };
        let own = self.own_module(0, &alias.name).and_then(|_| self.own_module(0, name));
        self.coverage.own_imports.extend(matches!(own, Ok(Some(_))).then_some(self.diagnostics.at));
        let module = catch_poison(own.and_then(|it| it.map_or_else(|| self.module(name), Ok)))?;
        self.set_variable(alias.asname.as_deref().unwrap_or(first), module).map(drop)
    }

    pub fn import_from(&mut self, own: &ast::StmtImportFrom) -> Traced<()> {
        let (dots, name) =
            (".".repeat(own.level as usize), own.module.as_deref().unwrap_or_default());
        let found = self.own_module(own.level, name);
        if let Ok(None) = found {
            // A folder without an `__init__.py` is known only by the modules in it.
            for alias in own.names.iter().filter(|it| &it.name != "*") {
                self.own_module(own.level, &format!("{name}.{}", alias.name))?;
            }
        }
        let module =
            catch_poison(found.and_then(|it| it.map_or_else(|| self.module(&(dots + name)), Ok)))?;
        let is_own = matches!(module, Value::Module(it) if self.project.place_of(it).is_some());
        self.coverage.own_imports.extend(is_own.then_some(own.start().to_u32()));
        for alias in &own.names {
            let names: Vec<Text> = match (alias.name.as_str(), module) {
                ("*", Value::Module(table)) if is_own => self.exported_names(table)?,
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
                        format!("This may replace a value that the file has set above, and the project has no {from}. Add that file, or move this import to the top."),
                        false,
                    );
                    self.clobber_data(self.frame.scope, poison)?;
                    Vec::new()
                }
                ("*", _) => Vec::new(),
                (name, _) => vec![self.heap.text(name)],
            };
            for name in names {
                let (value, spelled) =
                    (catch_poison(self.attribute(module, name))?, self.heap[name].clone());
                self.set_variable(alias.asname.as_deref().unwrap_or(&spelled), value)?;
            }
        }
        Ok(())
    }

    /// Imports the environment's file, and then the modules that an earlier attempt met too late.
    pub fn load_project(&mut self, late: &[Place]) -> Traced<()> {
        self.module("builtins")?;
        (self.is_loading, self.budget.spare_fuel) = (true, self.budget.fuel / 2);
        let ((main, statements), arguments) = (self.project.main(), self.project.arguments());
        self.load_own(&main)?;
        late.iter().try_for_each(|it| self.load_late(it))?;
        arguments.iter().try_for_each(|it| self.load_own(it).map(drop))?;
        self.frame = CallFrame::of(self.file, false);
        self.read_script(statements)?;
        self.is_loading = false;
        Ok(())
    }

    /// A statement that fails or takes long is probably part of a training script. It is undone,
    /// and all that it could have changed is clobbered.
    pub fn run_at_top_level(&mut self, statement: &'a Stmt) -> Traced<()> {
        let (fuel, mut before, savepoint) = (self.budget.fuel, self.snapshot(), self.savepoint());
        // The statements of an imported module each get their own share.
        let is_import = statement.is_import_stmt() || statement.is_import_from_stmt();
        let (spare, least) = (self.budget.spare_fuel, if is_import { fuel } else { 20_000 });
        let share = (spare / 2).max(least).min(fuel);
        self.budget.fuel = share;
        let outcome = self.run(std::slice::from_ref(statement));
        let used = share - self.budget.fuel;
        self.budget.fuel = fuel - used;
        self.budget.spare_fuel = spare.saturating_sub(used);
        self.spend(1)?;
        let Diagnostics { errors, live_poison, sites, .. } = &self.diagnostics;
        // The faults of a robot's model are in a file of their own, and are all given at once.
        let in_model = errors[before.errors..].iter().filter(|it| !it.what.file.is_empty());
        let in_model: String = in_model.map(|it| format!("\n{}", it.what)).collect();
        let in_model = (!in_model.is_empty()).then(|| format!("The model is refused.{in_model}"));
        let cause = match outcome {
            _ if in_model.is_some() => in_model.as_deref(),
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
            self.clobber_effects(
                self.module_of(self.frame.scope),
                &names,
                &mut Untraced(poison, FxHashSet::default()),
            )?;
        }
        let mut changed = names.changed.iter();
        changed.try_for_each(|name| self.clobber_variable(self.frame.scope, name, poison))
    }
}
