// Finds or installs what the builds and the checks need.

import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { EXE, ROOT, Stop, TOOLS, attempt, output, run, which } from "./shell.js";

export const WASM_TARGET = "wasm32-unknown-unknown";
const OLDEST_RUST_MINOR = 95;
const CONDA_RUST = "1.96.0";

/**
 * Whether this compiler can make both wasm builds.
 * @param {string} rustc
 */
function buildsWasm(rustc) {
  const minor = Number(output(rustc, ["--version"])?.split(".")[1]);
  const libraries = join(output(rustc, ["--print", "sysroot"]) ?? "", "lib", "rustlib");
  const parts = [join(libraries, WASM_TARGET), join(libraries, "src", "rust", "library")];
  return minor >= OLDEST_RUST_MINOR && parts.every(existsSync);
}

/**
 * A Rust that builds wasm: the machine's own, else one completed by rustup, else conda-forge's.
 * @returns {{ cargo: string, env: NodeJS.ProcessEnv }}
 */
export function wasmRust() {
  const own = { cargo: "cargo", env: {} };
  const prefix = join(TOOLS, "rust");
  const bin = process.platform === "win32" ? join(prefix, "Library", "bin") : join(prefix, "bin");
  const rustc = join(bin, `rustc${EXE}`);
  const PATH = bin + delimiter + process.env.PATH;
  const conda = { cargo: join(bin, `cargo${EXE}`), env: { PATH, RUSTC: rustc } };
  if (buildsWasm("rustc")) return own;
  if (buildsWasm(rustc)) return conda;

  if (which("rustup")) {
    console.error("Asking rustup for the wasm target and rust-src…");
    const added = output("rustup", ["component", "add", "rust-src", `rust-std-${WASM_TARGET}`]);
    if (added !== undefined && buildsWasm("rustc")) return own;
  }
  if (which("micromamba")) {
    console.error(`Installing Rust ${CONDA_RUST} with the wasm target from conda-forge…`);
    const packages = ["rust", "rust-src", `rust-std-${WASM_TARGET}`].map(
      (name) => `${name}=${CONDA_RUST}`,
    );
    attempt("micromamba", ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", ...packages]);
    if (buildsWasm(rustc)) return conda;
  }
  throw new Stop(
    `evotab needs Rust 1.${OLDEST_RUST_MINOR} or later with the wasm target and rust-src.\n` +
      "With rustup (https://rustup.rs):\n" +
      `  rustup update && rustup component add rust-src && rustup target add ${WASM_TARGET}\n` +
      "Or put micromamba on PATH, and this script will install Rust from conda-forge.",
  );
}

/** Installs the npm packages unless they are as new as the lock file. */
export function ensureNodeModules() {
  const installed = join(ROOT, "node_modules", ".package-lock.json");
  const wanted = statSync(join(ROOT, "package-lock.json")).mtimeMs;
  if (!existsSync(installed) || statSync(installed).mtimeMs < wanted)
    run("npm", ["ci", "--include=dev", "--ignore-scripts"]);
}

/**
 * A folder that holds an npm package which only a benchmark needs.
 * @param {string} pinned Its name and version.
 */
export function packageFolder(pinned) {
  const folder = join(TOOLS, `npm-${pinned.replace(/\W+/g, "-")}`);
  if (!existsSync(join(folder, "package-lock.json")))
    run("npm", ["install", "--ignore-scripts", "--prefix", folder, pinned]);
  return folder;
}

/** @param {string} folder */
const pythonIn = (folder) =>
  join(folder, process.platform === "win32" ? "Scripts" : "bin", `python${EXE}`);

/**
 * Gives its Python.
 * @param {string} folder
 */
export function makeVenv(folder) {
  const system = which("python3") ?? which("python");
  if (!system) throw new Stop("This needs Python 3.11 or later on PATH.");
  run(system, ["-m", "venv", folder]);
  return pythonIn(folder);
}

/**
 * @param {string} python
 * @param {string[]} what
 */
export const pipInstall = (python, what) =>
  run(python, ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", ...what]);

/** @param {string} name */
export const requirementsOf = (name) => join(ROOT, "scripts", "requirements", `${name}.txt`);

/**
 * The Python of a virtual environment that holds `scripts/requirements/NAME.txt`.
 * @param {string} name
 */
export function pythonWith(name) {
  const folder = join(TOOLS, `python-${name}`);
  const [stamp, wanted] = [
    join(folder, "installed.txt"),
    readFileSync(requirementsOf(name), "utf8"),
  ];
  if (!existsSync(stamp) || readFileSync(stamp, "utf8") !== wanted) {
    pipInstall(makeVenv(folder), ["-r", requirementsOf(name)]);
    writeFileSync(stamp, wanted);
  }
  return pythonIn(folder);
}
