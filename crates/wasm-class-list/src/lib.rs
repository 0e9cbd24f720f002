//! The command line's reader of class lists' files, for the page.

use wasm_bindgen::prelude::*;

/// The list's text, and after it any cautions.
#[wasm_bindgen]
pub fn unpacked(bytes: &[u8]) -> Result<Vec<String>, String> {
    evotab_class_list::unpacked(bytes)
        .map(|list| [list.text].into_iter().chain(list.cautions).collect())
}
