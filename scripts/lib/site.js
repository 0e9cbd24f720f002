// Builds the wasm modules and the static site.

import { existsSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { assemble } from "./dist.js";
import { EXE, ROOT, TOOLS, runAlongside } from "./shell.js";
import { WASM_TARGET, ensureNodeModules, wasmRust } from "./toolchain.js";

export const DIST = join(ROOT, "dist");

const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");

/** iOS refuses a shared memory whose maximum is much larger. */
const MOST_MEMORY = 256 << 20;

/** The crate that each folder of `www/pkg/` comes from. */
const MODULES = {
  single: "evotab-wasm",
  threads: "evotab-wasm-threads",
  compiler: "evotab-wasm-compiler",
  unpack: "evotab-wasm-class-list",
};

/**
 * Runs a cargo command for the wasm modules, and returns its output folder.
 * @param {string} command
 * @param {string[]} [trailing]
 */
export async function cargoForWasm(command, trailing = []) {
  const rust = wasmRust();
  const flags = [
    // Atomic instructions also work on a memory that is not shared, so all modules share one build.
    "-Ctarget-feature=+simd128,+atomics,+bulk-memory",
    // Loop strength reduction turns each load's free offset into an addition of its own.
    "-Cllvm-args=-disable-lsr",
    // In shared memory, `memory.copy` is a slow call, so a few rows of lanes are copied in line.
    "-Cllvm-args=-max-store-memcpy=32",
    // What is hot asks to be inlined. Inlining the rest only makes the first load larger.
    "-Cllvm-args=-inline-threshold=20",
    // An incremental build leaves this out. LLVM then misses the one-instruction minimum and maximum.
    "-Zinline-mir=yes",
    `-Clink-arg=--max-memory=${MOST_MEMORY}`,
    // Panic messages would otherwise publish the builder's folders.
    `--remap-path-prefix=${homedir()}=~`,
    ...(rust.env.RUSTC ? [`--remap-path-prefix=${TOOLS}=`] : []),
  ];
  const folder = join(TARGET, "page");
  const target = ["--target", WASM_TARGET, "--target-dir", folder];
  const packages = Object.values(MODULES).map((crate) => `--package=${crate}`);
  // The standard library that Rust ships for wasm has no atomics, so it is built again.
  // It needs none of its features, which read backtraces.
  const library = ["-Zbuild-std=panic_abort,std", "-Zbuild-std-features="];
  await runAlongside(
    rust.cargo,
    [command, "--profile=wasm", "--locked", ...packages, ...target, ...library, ...trailing],
    { ...rust.env, RUSTC_BOOTSTRAP: "1", CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f") },
  );
  return join(folder, WASM_TARGET, "wasm");
}

async function buildBindgen() {
  const { cargo, env } = wasmRust();
  const folder = join(TARGET, "bindgen");
  const args = ["build", "--locked", "--package=evotab-bindgen", "--target-dir", folder];
  await runAlongside(cargo, args, env);
  return join(folder, "debug", `evotab-bindgen${EXE}`);
}

/**
 * Writes a module's bindings to its folder, unless those are up to date.
 * @param {string} bindgen
 * @param {string} wasm
 * @param {string} folder
 */
async function bind(bindgen, wasm, folder) {
  const bound = join(folder, "evotab_bg.wasm");
  const isOlderThan = (/** @type {string} */ path) =>
    statSync(bound).mtimeMs < statSync(path).mtimeMs;
  if (existsSync(bound) && ![wasm, bindgen].some(isOlderThan)) return;
  rmSync(folder, { recursive: true, force: true });
  await runAlongside(bindgen, [wasm, folder], {});
}

/** Writes the site to `dist/`. */
export async function buildSite() {
  ensureNodeModules();
  // A crate's type checking uses only one core, so the two builds run side by side.
  const [bindgen, output] = await Promise.all([buildBindgen(), cargoForWasm("build")]);
  const binding = Object.entries(MODULES).map(([module, crate]) => {
    const wasm = join(output, `${crate.replaceAll("-", "_")}.wasm`);
    return bind(bindgen, wasm, join(ROOT, "www", "pkg", module));
  });
  await Promise.all(binding);
  assemble(DIST, process.env.EVOTAB_BASE_URL);
}
