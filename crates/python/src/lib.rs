//! The Python package's front end to the core. `_native.pyi` documents it.

mod episode;
mod folder;
mod lockstep;
mod optimizer;
mod outside;
mod study;

use evotab_core::experiment::memory::MULTIPLICATIONS_A_SECOND;
use evotab_core::export::{Spaces, TrainedPolicy};
use evotab_core::method::function::FUNCTION;
use evotab_core::settings::pairs::Pairs;
use evotab_core::spec::weights::LONGEST_IN_A_FILE;
use evotab_session::native::run_folder::results;
use evotab_session::native::task_file::{with_file, with_files, with_starts};
use evotab_session::run;
use evotab_text::error::{Diagnostic, Error};
use outside::{Outside, offering};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pythonize::{depythonize, pythonize};
use std::sync::Mutex;

type Rows = Vec<Vec<f32>>;
type Object<'py> = PyResult<Bound<'py, PyAny>>;

fn refused(error: Error) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// A class is compiled from a text that its author has never seen, so a line's number would not help.
fn quoting(source: &str, diagnostic: &Diagnostic) -> String {
    let file = evotab_tape::project::code_files(source)[0];
    let line = diagnostic.line.checked_sub(1).and_then(|at| file.text.lines().nth(at as usize));
    let line = line.filter(|_| !evotab_tape::project::is_model(&diagnostic.file));
    line.map_or(diagnostic.to_string(), |line| format!("`{}`: {}", line.trim(), diagnostic.message))
}

/// A mutex only makes its contents `Sync`. Python's own check of borrows keeps other threads out.
fn held<T>(mutex: &mut Mutex<T>) -> &mut T {
    mutex.get_mut().expect("it is never locked")
}

/// Works with the GIL released.
fn unlocked<T: Send, R: Send>(
    python: Python,
    mutex: &mut Mutex<T>,
    work: impl FnOnce(&mut T) -> R + Send,
) -> R {
    python.detach(|| work(held(mutex)))
}

#[pyclass(frozen)]
struct Spec {
    spec: evotab_core::spec::Spec,
    /// What reading its file has to tell the user.
    #[pyo3(get)]
    notes: Vec<String>,
}

#[pymethods]
impl Spec {
    #[new]
    #[pyo3(signature = (text, path=None))]
    fn new(text: &str, path: Option<&str>) -> PyResult<Self> {
        let mut notes = Vec::new();
        let text = match path {
            Some(path) => with_file(path, text, &mut notes),
            None => with_files(text, &mut notes),
        };
        Ok(Self { spec: text.and_then(|text| run::open(&text)).map_err(refused)?, notes })
    }

    #[staticmethod]
    fn of_class(source: &str, settings: &str) -> PyResult<Self> {
        let settings = &with_starts(settings).map_err(refused)?;
        let spec = evotab_core::spec::Spec::with_source(source, settings).map_err(|error| {
            let lines: Vec<_> = error.diagnostics.iter().map(|it| quoting(source, it)).collect();
            PyValueError::new_err(lines.join("\n"))
        })?;
        Ok(Self { spec, notes: Vec::new() })
    }

    #[staticmethod]
    fn outside(task: &Outside, settings: &str) -> PyResult<Self> {
        Ok(Self {
            spec: with_starts(settings).and_then(|it| task.spec(&it)).map_err(refused)?,
            notes: Vec::new(),
        })
    }

    fn step_seconds(&self) -> f64 {
        self.spec.task.step_cost() as f64 / MULTIPLICATIONS_A_SECOND
    }

    fn episodes(&self) -> (u32, u32, u32) {
        (self.spec.seed(), self.spec.held_out().test, self.spec.task.horizon())
    }

    fn has_picture(&self) -> bool {
        !self.spec.render().is_blank()
    }

    fn for_a_function(&self, task: Option<Outside>) -> PyResult<Self> {
        let mut pairs = Pairs::written(&self.spec.typed()).map_err(refused)?;
        self.spec.groups()[1..3].iter().flat_map(|it| it.1).for_each(|it| _ = pairs.take(it.key));
        pairs.set("algo", FUNCTION.id);
        let spec =
            offering(Vec::from_iter(task), || evotab_core::spec::Spec::resolve(&pairs, true));
        Ok(Self { spec: spec.map_err(refused)?, notes: Vec::new() })
    }

    fn settings(&self) -> Vec<String> {
        self.spec.parts()
    }

    fn cautions(&self, source: &str) -> Vec<String> {
        run::cautions(&self.spec).iter().map(|caution| quoting(source, caution)).collect()
    }

    fn reached(&self) -> Option<(&str, Vec<&'static str>)> {
        self.spec.file.as_ref().map(|file| (&*file.reached, file.unused.clone()))
    }

    fn lockstep_episodes<'py>(&self, python: Python<'py>, count: u32, steps: usize) -> Object<'py> {
        Ok(pythonize(python, &lockstep::lockstep_episodes(&self.spec, count, steps))?)
    }
}

#[pyclass]
struct Run(Mutex<evotab_core::run::Run>);

#[pymethods]
impl Run {
    #[new]
    fn new(spec: &Spec, threads: usize) -> Self {
        Self(evotab_core::run::Run::new(spec.spec.clone(), threads).into())
    }

    #[staticmethod]
    fn load(file: &[u8], threads: usize, task: Option<Outside>) -> PyResult<Self> {
        let run = offering(Vec::from_iter(task), || evotab_core::run::Run::load(file, threads));
        run.map(|run| Self(run.into())).map_err(refused)
    }

    fn spec(&mut self) -> Spec {
        Spec { spec: held(&mut self.0).spec.clone(), notes: Vec::new() }
    }

    fn test_spread(&mut self) -> Option<(f64, u32, u32)> {
        let run = held(&mut self.0);
        let (episodes, horizon) = (run.spec.held_out().test, run.spec.task.horizon());
        Some((run.evaluation()?.standard_error, episodes, horizon))
    }

    fn advance<'py>(&mut self, python: Python<'py>, until: Option<u32>) -> Object<'py> {
        Ok(pythonize(python, &unlocked(python, &mut self.0, |run| run::advance(run, until)))?)
    }

    fn iteration(&mut self) -> u32 {
        held(&mut self.0).iteration()
    }

    fn row<'py>(&mut self, python: Python<'py>) -> Object<'py> {
        Ok(pythonize(python, &run::Row(held(&mut self.0)))?)
    }

    fn set_limits(&mut self, limits: &Bound<PyAny>) -> PyResult<()> {
        held(&mut self.0).set_limits(depythonize(limits)?).map_err(refused)
    }

    fn stop(&mut self) {
        held(&mut self.0).stop();
    }

    fn archive(&mut self, extension: &str) -> PyResult<String> {
        held(&mut self.0).export_archive(extension).map_err(refused)
    }

    fn gif(&mut self, python: Python, threads: usize) -> PyResult<Vec<u8>> {
        let gif = unlocked(python, &mut self.0, |run| {
            Some(evotab_film::episode_gif(&run.spec, &run.evaluation()?.best.policy, threads))
        });
        gif.unwrap_or_else(|| Err(Error::new("The run has no policy yet."))).map_err(refused)
    }

    fn goal(&mut self) -> u32 {
        held(&mut self.0).spec.iterations()
    }

    fn set_iterations(&mut self, iterations: u32) -> PyResult<()> {
        held(&mut self.0).set_iterations(iterations).map_err(refused)
    }

    fn close(&mut self, python: Python) {
        unlocked(python, &mut self.0, |run| run.close_here());
    }

    fn outcome<'py>(&mut self, python: Python<'py>) -> Object<'py> {
        Ok(pythonize(python, &run::Outcome::of(held(&mut self.0)))?)
    }

    fn chart(&mut self, name: &str) -> PyResult<String> {
        run::chart(held(&mut self.0), name).map_err(refused)
    }

    fn best_policy(&mut self, spaces: &Bound<PyAny>) -> PyResult<Option<Policy>> {
        let spaces: Option<Spaces> = depythonize(spaces)?;
        Ok(held(&mut self.0).best_policy().map(|it| Policy(it.with_spaces(spaces.as_ref()))))
    }

    fn results(&mut self, spaces: &Bound<PyAny>) -> PyResult<Vec<(String, Vec<u8>)>> {
        let spaces: Option<Spaces> = depythonize(spaces)?;
        results(held(&mut self.0), spaces.as_ref()).map_err(refused)
    }

    fn link_for_a_page(&mut self) -> String {
        let run = held(&mut self.0);
        run.link_with_policy(LONGEST_IN_A_FILE).unwrap_or_else(|| run.link())
    }

    fn save(&mut self, python: Python) -> Vec<u8> {
        unlocked(python, &mut self.0, |run| run.save())
    }
}

#[pyclass(frozen)]
struct Policy(TrainedPolicy);

#[pymethods]
impl Policy {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        TrainedPolicy::from_json(json).map(Self).map_err(refused)
    }

    fn spaces<'py>(&self, python: Python<'py>) -> Object<'py> {
        let policy = &self.0;
        let facts = (policy.interface(), policy.observations(), policy.chooses(), policy.spaces());
        Ok(pythonize(python, &facts)?)
    }

    fn memory(&self) -> usize {
        self.0.memory()
    }

    fn predict(&self, observations: Rows, states: Option<Rows>) -> PyResult<(Rows, Rows)> {
        let state = |index: usize| Some(&states.as_ref()?.get(index)?[..]);
        let each = observations.iter().enumerate().map(|(at, row)| self.0.predict(row, state(at)));
        each.collect::<Result<_, _>>().map_err(refused)
    }

    fn as_start(&self) -> String {
        self.0.as_start()
    }

    fn export(&self, extension: &str) -> PyResult<Vec<u8>> {
        self.0.to_format(extension).map_err(refused)
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::folder::{FolderLock, is_a_runs, is_users_file};
    #[pymodule_export]
    use super::{Outside, Policy, Run, Spec, episode::Episode, optimizer::Optimizer, study::Study};
    use crate::refused;
    use evotab_core::env::compiled::is_files_key;
    use evotab_core::settings::pairs::{Pairs, encode_free_text};
    use evotab_film::Frames;
    use evotab_session::native::overwrite::{Contents, is_free, replace};
    use evotab_session::native::task_file;
    use pyo3::prelude::*;
    use std::path::PathBuf;

    #[pymodule_export]
    const LONGEST_HORIZON: u32 = evotab_tape::program::LONGEST_HORIZON;
    #[pymodule_export]
    const LONGEST_SPEC: usize = evotab_core::settings::pairs::LONGEST_SPEC;
    #[pymodule_export]
    const PYTHON_RANDOM: &str = crate::lockstep::PYTHON_RANDOM;
    #[pymodule_export]
    const NUMPY_RANDOM: &str = crate::lockstep::NUMPY_RANDOM;

    #[pyfunction]
    fn cores() -> usize {
        evotab_session::native::cores()
    }

    #[pyfunction]
    fn model_files(path: PathBuf, text: Option<&str>) -> PyResult<Vec<(String, String)>> {
        task_file::model_files(&path, text).map_err(refused)
    }

    #[pyfunction]
    fn task_beside(model: PathBuf) -> PyResult<String> {
        task_file::task_beside(&model, None).map_err(refused)
    }

    #[pyfunction]
    fn project_text(files: Vec<(String, String)>) -> String {
        evotab_tape::project::joined(files.iter().map(|it| (&*it.0, &*it.1)))
    }

    #[pymodule_export]
    const MOST_FRAMES: usize = evotab_film::MOST_FRAMES;
    #[pymodule_export]
    const SHORTEST_FRAME_SECONDS: f32 = evotab_film::SHORTEST_FRAME_SECONDS;
    #[pymodule_export]
    const OPTIMIZER_MAGIC: &[u8] = evotab_core::run::OPTIMIZER_MAGIC;

    #[pyfunction]
    fn gif_of(
        pixels: Vec<Vec<u8>>,
        width: u16,
        height: u16,
        seconds_each: f32,
    ) -> PyResult<Vec<u8>> {
        Frames { width, height, pixels, seconds_each }.to_gif().map_err(super::refused)
    }

    #[pyfunction]
    fn policy_at(path: PathBuf) -> PyResult<Policy> {
        evotab_session::native::task_file::policy_at(&path).map(Policy).map_err(super::refused)
    }

    #[pyfunction]
    fn standalone_page(site: PathBuf, link: &str, address: &str) -> PyResult<String> {
        evotab_session::native::page::standalone_page(&site, link, address).map_err(super::refused)
    }

    #[pyfunction]
    fn free_text(text: &str) -> String {
        encode_free_text(text)
    }

    #[pyfunction]
    fn is_task(name: &str) -> bool {
        evotab_core::registry::task("env", name).is_ok()
    }

    #[pyfunction]
    fn compiler_settings(settings: &str) -> PyResult<Vec<(String, String)>> {
        let pairs = Pairs::read(settings).map_err(super::refused)?;
        let own = pairs.iter().filter(|it| it.0 == "base" || is_files_key(it.0));
        Ok(own.map(|(key, value)| (key.to_owned(), value.to_owned())).collect())
    }

    #[pyfunction]
    fn refuse_idle_keys(settings: &str) -> PyResult<()> {
        evotab_core::settings::refuse_idle_keys(settings).map_err(super::refused)
    }

    #[pyfunction]
    fn may_replace(path: PathBuf, contents: &[u8]) -> bool {
        is_free(&path, Contents::of(contents))
    }

    #[pyfunction]
    fn write(path: PathBuf, contents: &[u8]) -> std::io::Result<()> {
        replace(&path, |file| file.write_all(contents))
    }
}
