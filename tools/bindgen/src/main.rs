//! Writes the JavaScript bindings of a wasm file, so that the build downloads no binary.

mod split;

use std::error::Error;
use std::fs;
use std::path::Path;
use wasm_bindgen_cli_support::Bindgen;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

/// Joins the bindings, whose variable `wasm` holds the exports that they call.
const LOADER: &str = "
let loadingRest;
export function loadRest(source) {
    const load = async () => {
        const found = 'href' in source ? await fetch(source) : source;
        const { instance } = await __wbg_load(found, { first: wasm });
        wasm = { ...wasm, ...instance.exports };
    };
    return (loadingRest ??= load().catch((error) => {
        loadingRest = undefined;
        throw error;
    }));
}
";
const TYPES: &str = "
/** Adds the exports that are in `evotab_rest.wasm`. */
export function loadRest(source: URL | BufferSource): Promise<void>;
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

fn split_in(folder: &Path) -> Result {
    let whole = folder.join("evotab_bg.wasm");
    let [first, rest] = split::split(&fs::read(&whole)?)?;
    fs::write(folder.join("evotab_rest.wasm"), rest)?;
    let [bindings, types] = ["evotab.js", "evotab.d.ts"].map(|name| folder.join(name));
    fs::write(&bindings, with_pool_hook(fs::read_to_string(&bindings)?) + LOADER)?;
    fs::write(&types, fs::read_to_string(&types)? + TYPES)?;
    Ok(fs::write(whole, first)?)
}

fn main() -> Result {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let (wasm, folder, splits) = match arguments.as_slice() {
        [wasm, folder] => (wasm, folder, false),
        [wasm, folder, flag] if flag == "--split" => (wasm, folder, true),
        _ => return Err("usage: evotab-bindgen WASM FOLDER [--split]".into()),
    };
    Bindgen::new()
        .input_path(wasm)
        .web(true)?
        .typescript(true)
        // A panic names its own place, so the functions' names would only slow the first load.
        // Splitting reads them, and then drops them.
        .remove_name_section(!splits)
        .remove_producers_section(true)
        .omit_default_module_path(false)
        .generate(folder)?;
    if splits { split_in(Path::new(folder)) } else { Ok(()) }
}
