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

const FLAVOURS = {
  unpack: {
    features: "+simd128",
    linking: [],
    args: ["--manifest-path", join("tools", "unpack", "Cargo.toml")],
    env: {},
  },
  compiler: {
    features: "+simd128",
    // As `python::compile` says.
    linking: [`-zstack-size=${32 << 20}`],
    args: ["--manifest-path", join("tools", "compiler", "Cargo.toml")],
    env: {},
  },
  single: { features: "+simd128", linking: [], args: [], env: {} },
  threads: {
    features: "+simd128,+atomics,+bulk-memory",
    linking: THREAD_LINKING,
    // The standard library that Rust ships for wasm has no atomics, so it is built again.
    args: ["--features", "wasm-threads", "-Z", "build-std=panic_abort,std"],
    env: { RUSTC_BOOTSTRAP: "1" },
  },
};

export const FLAVOUR_NAMES = /** @type {(keyof typeof FLAVOURS)[]} */ (Object.keys(FLAVOURS));

/**
 * Runs a cargo command on the library for one wasm flavour, and returns its output folder.
 * @param {string} command
 * @param {keyof typeof FLAVOURS} name
 * @param {string[]} [trailing]
 */
export async function cargoForWasm(command, name, trailing = []) {
  const { features, linking, args, env } = FLAVOURS[name];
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
  await runAlongside(
    rust.cargo,
    [command, "--lib", "--release", "--locked", ...target, ...args, ...trailing],
    {
      ...rust.env,
      ...env,
      CARGO_ENCODED_RUSTFLAGS: flags.join("\x1f"),
    },
  );
  return join(folder, WASM_TARGET, "release");
}

async function buildBindgen() {
  const { cargo, env } = wasmRust();
  const folder = join(TARGET, "bindgen");
  const manifest = join("tools", "bindgen", "Cargo.toml");
  await runAlongside(
    cargo,
    ["build", "--locked", "--manifest-path", manifest, "--target-dir", folder],
    env,
  );
  return join(folder, "debug", `evotab-bindgen${EXE}`);
}

/** Writes the site to `dist/`, and the bindings also to `www/pkg/` for the type checker. */
export async function buildSite() {
  ensureNodeModules();
  // Linking a module keeps one core busy for most of its build, so they are built side by side.
  const builds = FLAVOUR_NAMES.map((name) => cargoForWasm("build", name));
  const [bindgen, ...outputs] = await Promise.all([buildBindgen(), ...builds]);
  for (const [index, name] of FLAVOUR_NAMES.entries()) {
    const wasm = join(outputs[index], "evotab.wasm");
    const folder = join(ROOT, "www", "pkg", name);
    const bound = join(folder, "evotab_bg.wasm");
    const isOlderThan = (/** @type {string} */ path) =>
      statSync(bound).mtimeMs < statSync(path).mtimeMs;
    if (!existsSync(bound) || [wasm, bindgen].some(isOlderThan)) {
      rmSync(folder, { recursive: true, force: true });
      run(bindgen, [wasm, folder]);
    }
  }
  assemble(DIST, process.env.EVOTAB_BASE_URL);
}
