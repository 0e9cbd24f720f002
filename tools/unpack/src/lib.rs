//! The command line's reader of class lists' files, for the page.

#[path = "../../../src/homework/unpack/mod.rs"]
mod unpack;

use wasm_bindgen::prelude::*;

/// The list's text, and after it any cautions.
#[wasm_bindgen]
pub fn unpacked(bytes: &[u8]) -> Result<Vec<String>, String> {
    unpack::unpacked(bytes).map(|list| [list.text].into_iter().chain(list.cautions).collect())
}
