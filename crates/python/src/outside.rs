//! Calls a vector of Python's environments. `slow.py` keeps any exception for its caller.

use crate::host::OutsideEnvs;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

struct PythonEnvs(Option<Py<PyAny>>);

impl PythonEnvs {
    fn call<'py>(
        &self,
        python: Python<'py>,
        name: &str,
        arguments: impl PyCallArgs<'py>,
    ) -> Option<Vec<f32>> {
        self.0.as_ref()?.bind(python).call_method1(name, arguments).ok()?.extract().ok()
    }
}

impl OutsideEnvs for PythonEnvs {
    fn reset(&mut self, seeds: &[Option<u32>]) -> Option<Vec<f32>> {
        Python::attach(|python| self.call(python, "reset", (seeds.to_vec(),)))
    }

    fn step(&mut self, actions: &[f32], live: &[bool]) -> Option<Vec<f32>> {
        Python::attach(|python| self.call(python, "step", (actions, live)))
    }
}

pub(crate) fn maker(make: Py<PyAny>) -> impl Fn() -> Box<dyn OutsideEnvs> + Send + Sync {
    move || Box::new(PythonEnvs(Python::attach(|python| make.call0(python).ok())))
}
