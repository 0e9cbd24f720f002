//! The command line's compiler of Gymnasium files, for the page and the JS module.

use wasm_bindgen::prelude::*;

/// From a request to its answer, both in postcard's format.
#[wasm_bindgen]
pub fn compile(request: &[u8]) -> Result<Vec<u8>, String> {
    let request = postcard::from_bytes(request).map_err(|error| error.to_string())?;
    postcard::to_allocvec(&evotab_compiler::compile(&request)).map_err(|error| error.to_string())
}

/// The text that stands for a mesh or a height field in a project.
#[wasm_bindgen]
pub fn digested(path: &str, bytes: &[u8]) -> Result<String, String> {
    evotab_physics::mesh::digested(path, bytes)
}
