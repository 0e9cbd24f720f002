// The core on one thread, with its compiler.

import { Compiler } from "../compiler.js";
import loadCompilerWasm, { compile } from "../pkg/compiler/evotab.js";
import * as core from "../pkg/single/evotab.js";
import { readWasm } from "./platform.js";

export async function loadCompiler() {
  const address = new URL("../pkg/compiler/evotab_bg.wasm", import.meta.url);
  await loadCompilerWasm({ module_or_path: await readWasm(address) });
  return compile;
}

async function load() {
  const first = new URL("../pkg/single/evotab_bg.wasm", import.meta.url);
  await core.default({ module_or_path: await readWasm(first) });
  return { core, compiler: new Compiler(core, loadCompiler), threads: 1 };
}

/** @type {ReturnType<typeof load> | undefined} */
let loading;

export function loadSingle() {
  loading ??= load();
  // A failed download may work the next time.
  loading.catch(() => (loading = undefined));
  return loading;
}
