// Builds the wasm modules and the static site. Every compiler flag for wasm is here.

import { existsSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { assemble } from "./dist.js";
import { EXE, ROOT, TOOLS, run, runAlongside } from "./shell.js";
import { WASM_TARGET, ensureNodeModules, wasmRust } from "./toolchain.js";

export const DIST = join(ROOT, "dist");

const TARGET = resolve(ROOT, process.env.CARGO_TARGET_DIR ?? "target");

/** iOS refuses a shared memory whose maximum is much larger. */
const MOST_MEMORY = 256 << 20;
const THREAD_EXPORTS = [
  "__wasm_init_tls",
  "__tls_size",
  "__tls_align",
  "__tls_base",
  "__heap_base",
];
const THREAD_LINKING = [
  "--shared-memory",
  "--import-memory",
  ...THREAD_EXPORTS.map((name) => `--export=${name}`),
];

/** Each is one run of cargo. `modules` names the crate that each folder of `www/pkg/` comes from. */
const BUILDS = {
  single: {
    modules: {
      single: "evotab-wasm",
      compiler: "evotab-wasm-compiler",
      unpack: "evotab-wasm-class-list",
    },
    features: "+simd128",
    linking: [],
    args: [],
    env: {},
  },
  threads: {
    modules: { threads: "evotab-wasm" },
    features: "+simd128,+atomics,+bulk-memory",
    linking: THREAD_LINKING,
    // The standard library that Rust ships for wasm has no atomics, so it is built again.
    // It needs none of its features, which read backtraces.
    args: ["--features=threads", "-Zbuild-std=panic_abort,std", "-Zbuild-std-features="],
    env: { RUSTC_BOOTSTRAP: "1" },
  },
};

/**
 * Runs a cargo command for one wasm build, and returns its output folder.
 * @param {string} command
 * @param {keyof typeof BUILDS} name
 * @param {string[]} [trailing]
 */
export async function cargoForWasm(command, name, trailing = []) {
  const { modules, features, linking, args, env } = BUILDS[name];
  const rust = wasmRust();
  const flags = [
    `-Ctarget-feature=${features}`,
    // Loop strength reduction turns each load's free offset into an addition of its own.
    "-Cllvm-args=-disable-lsr",
    // In shared memory, `memory.copy` is a slow call, so a few rows of lanes are copied in line.
    "-Cllvm-args=-max-store-memcpy=32",
    // What is hot asks to be inlined. Inlining the rest only makes the first load larger.
    "-Cllvm-args=-inline-threshold=20",
    ...[...linking, `--max-memory=${MOST_MEMORY}`].map((argument) => `-Clink-arg=${argument}`),
    // Panic messages would otherwise publish the builder's folders.
    `--remap-path-prefix=${homedir()}=~`,
    ...(rust.env.RUSTC ? [`--remap-path-prefix=${TOOLS}=`] : []),
  ];
  const folder = join(TARGET, `wasm-${name}`);
  const target = ["--target", WASM_TARGET, "--target-dir", folder];
  const packages = Object.values(modules).map((crate) => `--package=${crate}`);
  await runAlongside(
    rust.cargo,
    [command, "--profile=wasm", "--locked", ...packages, ...target, ...args, ...trailing],
    {
      ...rust.env,
      ...env,
      CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f"),
    },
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
 * Builds some wasm modules, and writes their bindings to `www/pkg/` unless those are up to date.
 * @param {keyof typeof BUILDS} name
 * @param {Promise<string>} buildingBindgen
 */
async function buildModules(name, buildingBindgen) {
  const [output, bindgen] = await Promise.all([cargoForWasm("build", name), buildingBindgen]);
  for (const [module, crate] of Object.entries(BUILDS[name].modules)) {
    const wasm = join(output, `${crate.replaceAll("-", "_")}.wasm`);
    const folder = join(ROOT, "www", "pkg", module);
    const bound = join(folder, "evotab_bg.wasm");
    const isOlderThan = (/** @type {string} */ path) =>
      statSync(bound).mtimeMs < statSync(path).mtimeMs;
    if (!existsSync(bound) || [wasm, bindgen].some(isOlderThan)) {
      rmSync(folder, { recursive: true, force: true });
      await runAlongside(bindgen, [wasm, folder], {});
    }
  }
}

/** Writes the site to `dist/`. */
export async function buildSite() {
  ensureNodeModules();
  // A crate's type checking uses only one core, so the builds run side by side.
  const bindgen = buildBindgen();
  await Promise.all([buildModules("threads", bindgen), buildModules("single", bindgen)]);
  assemble(DIST, process.env.EVOTAB_BASE_URL);
}
