//! Writes the JavaScript bindings of a wasm file, so that the build downloads no binary.

use std::error::Error;
use std::fs;
use std::path::Path;
use wasm_bindgen_cli_support::Bindgen;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const POOL_HOOK_TYPE: &str = "
/** Only in the threaded build. */
export function usePool(
    start: (module: WebAssembly.Module, memory: WebAssembly.Memory, builder: { receiver(): number, build(): void }) => Promise<void>,
): void;
";

/// The JS module starts its pool's threads itself, in a way that Node and bundlers can follow.
fn with_pool_hook(bindings: String) -> String {
    const CALL: &str = "= startWorkers(";
    const HOOK: &str = "
let startPool = startWorkers;
export function usePool(start) {
    startPool = start;
}
";
    if bindings.contains(CALL) { bindings.replace(CALL, "= startPool(") + HOOK } else { bindings }
}

fn add_pool_hook(folder: &Path) -> Result {
    let [bindings, types] = ["evotab.js", "evotab.d.ts"].map(|name| folder.join(name));
    fs::write(&bindings, with_pool_hook(fs::read_to_string(&bindings)?))?;
    Ok(fs::write(&types, fs::read_to_string(&types)? + POOL_HOOK_TYPE)?)
}

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [wasm, folder] = arguments.as_slice() else {
        return Err("usage: evotab-bindgen WASM FOLDER".into());
    };
    Bindgen::new()
        .input_path(wasm)
        .out_name("evotab")
        .web(true)?
        .typescript(true)
        // A panic names its own place, so the functions' names would only slow the first load.
        .remove_name_section(true)
        .remove_producers_section(true)
        .omit_default_module_path(false)
        .generate(folder)?;
    add_pool_hook(Path::new(folder))
}
