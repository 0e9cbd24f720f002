//! The Python package's door to the crate. `_native.pyi` documents it.

mod host;
mod outside;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use std::sync::Mutex;

fn refused(error: evotab::Error) -> PyErr {
    PyValueError::new_err(error.to_string())
}

/// Works with the GIL released. Python's own check of borrows keeps other threads out meanwhile.
fn unlocked<T: Send, R: Send>(
    python: Python,
    held: &mut Mutex<T>,
    work: impl FnOnce(&mut T) -> R + Send,
) -> R {
    python.detach(|| work(held.get_mut().expect("it is never locked")))
}

#[pyclass(frozen)]
struct Spec(evotab::Spec);

#[pymethods]
impl Spec {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        host::read_spec(text).map(Self).map_err(refused)
    }

    #[staticmethod]
    fn with_source(source: &str, settings: &str) -> PyResult<Self> {
        evotab::Spec::with_source(source, settings).map(Self).map_err(refused)
    }

    #[staticmethod]
    fn with_file(path: &str, settings: &str) -> PyResult<Self> {
        host::file_spec(path, settings).map(Self).map_err(refused)
    }

    #[staticmethod]
    fn outside(description: &str, make: Py<PyAny>, settings: &str) -> PyResult<Self> {
        host::outside_spec(description, outside::maker(make), settings).map(Self).map_err(refused)
    }

    fn cautions(&self) -> Vec<String> {
        host::cautions(&self.0)
    }

    fn lockstep_episodes(&self, episodes: u32, steps: usize) -> String {
        host::lockstep_episodes(&self.0, episodes, steps)
    }
}

#[pyclass]
struct Run(Mutex<evotab::Run>);

#[pymethods]
impl Run {
    #[new]
    fn new(spec: &Spec, threads: usize) -> Self {
        Self(evotab::Run::new(spec.0.clone(), threads).into())
    }

    #[staticmethod]
    fn load(file: &[u8], threads: usize) -> PyResult<Self> {
        evotab::Run::load(file, threads).map(|run| Self(run.into())).map_err(refused)
    }

    fn advance(&mut self, python: Python) -> Option<(u32, u32, Option<f64>)> {
        unlocked(python, &mut self.0, |run| {
            let is_going = run.advance().is_none();
            is_going.then(|| (run.iteration(), host::goal(run), run.current_return()))
        })
    }

    fn goal(&mut self, python: Python) -> u32 {
        unlocked(python, &mut self.0, |run| host::goal(run))
    }

    fn set_iterations(&mut self, python: Python, iterations: u32) -> PyResult<()> {
        unlocked(python, &mut self.0, |run| run.set_iterations(iterations)).map_err(refused)
    }

    fn close(&mut self, python: Python) {
        unlocked(python, &mut self.0, host::close);
    }

    fn outcome(&mut self, python: Python) -> String {
        unlocked(python, &mut self.0, |run| host::outcome(run))
    }

    fn best_policy(&mut self, python: Python) -> Option<Policy> {
        unlocked(python, &mut self.0, |run| run.best_policy()).map(Policy)
    }

    fn save(&mut self, python: Python) -> Vec<u8> {
        unlocked(python, &mut self.0, |run| run.save())
    }
}

#[pyclass]
struct Study(Mutex<host::Comparing>);

#[pymethods]
impl Study {
    #[new]
    fn new(
        whole: &str,
        arms: Vec<PyRef<Spec>>,
        changes: Vec<(String, String)>,
        threads: usize,
    ) -> PyResult<Self> {
        let arms = arms.iter().map(|arm| arm.0.clone()).collect();
        let study = host::Comparing::new(whole, arms, &changes, threads).map_err(refused)?;
        Ok(Self(study.into()))
    }

    #[staticmethod]
    fn letter(arm: usize) -> String {
        host::Comparing::letter(arm)
    }

    fn forewarning(&mut self, python: Python) -> Option<String> {
        unlocked(python, &mut self.0, |study| study.forewarning())
    }

    fn advance(&mut self, python: Python) -> Option<f64> {
        unlocked(python, &mut self.0, host::Comparing::advance)
    }

    fn outcome(&mut self, python: Python) -> String {
        unlocked(python, &mut self.0, |study| study.outcome())
    }
}

#[pyclass(frozen)]
struct Policy(evotab::Policy);

#[pymethods]
impl Policy {
    #[new]
    fn new(json: &str) -> PyResult<Self> {
        evotab::Policy::from_json(json).map(Self).map_err(refused)
    }

    fn act(&self, observations: Vec<Vec<f32>>) -> PyResult<Vec<Vec<f32>>> {
        observations.iter().map(|row| self.0.act(row).map_err(refused)).collect()
    }

    fn export(&self, extension: &str) -> PyResult<Vec<u8>> {
        host::export(&self.0, extension).map_err(refused)
    }
}

#[pyclass]
struct Optimizer(Mutex<evotab::Optimizer>);

#[pymethods]
impl Optimizer {
    #[new]
    fn new(settings: &str, start: Vec<f32>) -> PyResult<Self> {
        evotab::Optimizer::new(settings, &start).map(|it| Self(it.into())).map_err(refused)
    }

    fn ask(&mut self, python: Python) -> Vec<Vec<f32>> {
        unlocked(python, &mut self.0, evotab::Optimizer::ask)
    }

    fn tell(&mut self, python: Python, scores: Vec<f64>) -> PyResult<()> {
        unlocked(python, &mut self.0, |own| own.tell(&scores)).map_err(refused)
    }

    fn state(&mut self, python: Python) -> (Vec<f32>, Vec<f32>, Option<f64>, bool) {
        unlocked(python, &mut self.0, |own| {
            (own.current().to_vec(), own.best().to_vec(), own.best_score(), own.converged())
        })
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Optimizer, Policy, Run, Spec, Study};
    use crate::host;
    use pyo3::prelude::*;
    use std::path::PathBuf;

    #[pymodule_export]
    const LONGEST_HORIZON: u32 = host::LONGEST_HORIZON;
    #[pymodule_export]
    const PYTHON_RANDOM: &str = host::PYTHON_RANDOM;
    #[pymodule_export]
    const NUMPY_RANDOM: &str = host::NUMPY_RANDOM;

    #[pyfunction]
    fn cores() -> usize {
        host::cores()
    }

    #[pyfunction]
    fn free_text(text: &str) -> String {
        host::free_text(text)
    }

    #[pyfunction]
    fn is_task(name: &str) -> bool {
        host::is_task(name)
    }

    #[pyfunction]
    fn compiler_settings(settings: &str) -> PyResult<Vec<(String, String)>> {
        host::compiler_settings(settings).map_err(super::refused)
    }

    #[pyfunction]
    fn reached(source: &str, settings: &str) -> PyResult<(String, Vec<&'static str>)> {
        host::reached(source, settings).map_err(super::refused)
    }

    #[pyfunction]
    fn refuse_idle_keys(settings: &str) -> PyResult<()> {
        host::refuse_idle_keys(settings).map_err(super::refused)
    }

    #[pyfunction]
    fn may_replace(path: PathBuf, contents: &[u8]) -> bool {
        host::may_replace(&path, contents)
    }

    #[pyfunction]
    fn write(path: PathBuf, contents: &[u8]) -> std::io::Result<()> {
        host::write(&path, contents)
    }

    #[pyfunction]
    fn command_line(words: Vec<std::ffi::OsString>) -> u8 {
        evotab_cli::run(words)
    }
}
