//! The project's own modules. Each is traced once, at the first import, as Python would run it.

use crate::heap::{Role, Slot, Table, Text, Value};
use crate::project::Place;
use crate::trace::{Arguments, CallFrame, Stop, Traced, Tracer};
use evotab_tape::project::ARGUMENTS;

impl<'a> Tracer<'a> {
    /// Gives the global variables of the module that this scope is in.
    pub fn module_of(&self, scope: Table) -> Table {
        let mut outer = std::iter::successors(Some(scope), |&it| self.heap[it].parent);
        outer.find(|&it| self.project.place_of(it).is_some()).unwrap_or(self.file)
    }

    /// Traces a module's top level, after the `__init__.py` of each package that holds it.
    pub fn load_own(&mut self, place: &Place) -> Traced {
        let package = place.package().filter(|it| self.project.has_module(it));
        let package = package.map(|it| self.nested(|this| this.load_own(&it))).transpose()?;
        if let Some(table) = self.project.loaded(place) {
            return Ok(Value::Module(table));
        }
        if !self.is_loading {
            // A module must be older than all that a branch or a step can undo.
            self.project.late_imports.push(place.clone());
            return self.refuse("This import comes too late. Move it to the top of its file.");
        }
        let is_arguments = self.project.path_of(place) == Some(ARGUMENTS);
        let outer = if is_arguments { self.file } else { self.heap.builtins };
        let table = self.heap.table(Role::Module, Some(outer));
        self.heap[table].name = self.heap.text(place.name());
        let statements = self.project.open_module(place, table);
        if self.project.is_main(place) {
            self.file = table;
        }
        let frame = std::mem::replace(&mut self.frame, CallFrame::of(table, false));
        let (targets, at) = (std::mem::take(&mut self.control.targets), self.diagnostics.at);
        let name = if self.project.is_main(place) { "environment" } else { &place.dotted() };
        for (key, text) in [("__name__", name), ("__file__", &self.project.file_name(place))] {
            let text = self.heap.string(text);
            self.set_variable(key, text)?;
        }
        let outcome = statements.iter().try_for_each(|it| self.run_at_top_level(it));
        (self.frame, self.control.targets) = (frame, targets);
        outcome?;
        self.diagnostics.at = at;
        if let Some(Value::Module(package)) = package {
            let name = self.heap[table].name;
            self.bind(package, name, Value::Module(table), 0)?;
        }
        Ok(Value::Module(table))
    }

    /// Gives the project's module of this name, if it has one. `level` counts the leading dots.
    pub fn own_module(&mut self, level: u32, name: &str) -> Traced<Option<Value>> {
        if self.frame.is_library || level == 0 && self.is_installed(name) {
            return Ok(None);
        }
        let importer = self.project.place_of(self.module_of(self.frame.scope)).cloned();
        let found = importer.and_then(|it| self.project.find_module(&it, level, name));
        found.map(|it| self.load_own(&it)).transpose()
    }

    /// An attribute of a package may be a module that nothing has imported yet.
    pub fn own_member(&mut self, module: Table, name: Text) -> Traced {
        let found = self.heap.get(module, Value::Text(name));
        if found != Value::Unbound {
            return Ok(self.narrowed(found));
        }
        let inner = self.project.place_of(module).map(|it| it.inner(&self.heap[name]));
        if let Some(inner) = inner.filter(|it| self.project.has_module(it)) {
            return self.load_own(&inner);
        }
        self.heap.require_unclobbered(module)?;
        // This is poison and no exception, so a link can import a name whose value it left out.
        let (module, name) = (&self.heap[self.heap[module].name], &self.heap[name]);
        Err(Stop::Poison(self.poison(format!("The module {module} has no {name}."), false)))
    }

    /// The names that `from module import *` takes from one of the project's modules.
    pub fn exported_names(&mut self, module: Table) -> Traced<Vec<Text>> {
        let listed = self.heap.named(module, "__all__");
        let names = if listed == Value::Unbound {
            let entries = self.heap[module].entries.iter();
            entries.filter(|it| self.heap[it.1].value != Value::Unbound).map(|it| it.0).collect()
        } else {
            self.items(listed)?
        };
        let is_taken = |it: &Text| listed != Value::Unbound || !self.heap[*it].starts_with('_');
        let text = |it| if let Value::Text(name) = it { Some(name) } else { None };
        Ok(names.into_iter().filter_map(text).filter(is_taken).collect())
    }

    /// Follows a call that is not traced, if it changes where files are found or what they hold.
    pub fn follow_files(&mut self, callee: Value, name: &str, arguments: &Arguments) -> Traced<()> {
        let is_search =
            matches!(callee, Value::Foreign(it) if self.heap[it].starts_with("sys.path."));
        let is_writing = name.starts_with("save")
            || name == "to_csv"
            || name == "open" && arguments.all().len() > 1;
        let given = arguments.all();
        let path = if is_search { given.last() } else { given.first() };
        let Some(&path) = path.filter(|_| is_search || is_writing || name == "chdir") else {
            return Ok(());
        };
        let Value::Text(path) = self.call_special(path, "__fspath__", &[])?.unwrap_or(path) else {
            return Ok(());
        };
        let (path, is_read) =
            (self.heap[path].clone(), given.get(1) == Some(&self.heap.string("r")));
        if is_search && self.project.search_in(&path, name == "insert") {
            self.coverage.needed_at.insert(self.diagnostics.at);
        } else if name == "chdir" {
            self.project.note_move(&path);
        } else if is_writing && !is_read {
            self.project.note_written(&path);
        }
        Ok(())
    }

    /// Loads a module in advance, which is sound only if that changes nothing else.
    pub fn load_late(&mut self, place: &Place) -> Traced<()> {
        let (before, _) = (self.savepoint(), self.load_own(place)?);
        let is_old = |&(slot, value): &(Slot, Value)| {
            self.heap[slot].created.time < before.now.time && !matches!(value, Value::Module(_))
        };
        if self.heap.changes_since(before.undo_log).iter().any(is_old) {
            let message = format!(
                "Importing {} changes other modules, so it must be imported at the top of a file.",
                place.dotted()
            );
            self.diagnostics.error(&message);
        }
        Ok(())
    }
}
