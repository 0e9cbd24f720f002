//! The folder that the package's own `train --out` fills.

use crate::refused;
use evotab_session::native::lock::Lock;
use evotab_session::native::{overwrite, run_folder};
use pyo3::prelude::*;
use std::path::PathBuf;

#[pyclass]
pub struct FolderLock(Option<Lock>);

#[pymethods]
impl FolderLock {
    #[new]
    fn new(folder: PathBuf) -> PyResult<Self> {
        Ok(Self(Some(Lock::folder(&folder).map_err(refused)?)))
    }

    fn close(&mut self) {
        self.0.take();
    }
}

#[pyfunction]
pub fn is_a_runs(name: &str) -> bool {
    run_folder::is_a_runs(name)
}

#[pyfunction]
pub fn is_users_file(path: PathBuf) -> bool {
    overwrite::is_users(&path)
}
