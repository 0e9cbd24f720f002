// npm run lint: every formatter, linter and type checker.

import { join } from "node:path";
import { rustfmtArguments } from "./lib/rust-files.js";
import { main, run } from "./lib/shell.js";
import { FLAVOUR_NAMES, buildSite, cargoForWasm } from "./lib/site.js";
import { ensureNodeModules, pythonWith } from "./lib/toolchain.js";

/** @param {string} script @param {string[]} args */
const runPackage = (script, args) => run(process.execPath, [join("node_modules", script), ...args]);

await main(async () => {
  run("rustfmt", ["--check", ...rustfmtArguments()]);
  const strict = ["--", "-D", "warnings"];
  for (const manifest of ["Cargo.toml", join("tools", "bindgen", "Cargo.toml")]) {
    run("cargo", [
      "clippy",
      "--locked",
      "--workspace",
      "--all-targets",
      "--no-default-features",
      "--manifest-path",
      manifest,
      "--target-dir",
      "target",
      ...strict,
    ]);
  }
  // The threaded build has all the code of the single one.
  const flavours = FLAVOUR_NAMES.filter((name) => name !== "single");
  await Promise.all(flavours.map((name) => cargoForWasm("clippy", name, strict)));

  ensureNodeModules();
  // The page's types come from the wasm bindings.
  await buildSite();
  runPackage("prettier/bin/prettier.cjs", ["--check", "**/*.{js,css,html}"]);
  runPackage("eslint/bin/eslint.js", ["--max-warnings", "0", "."]);
  runPackage("typescript/bin/tsc", []);

  const python = pythonWith("lint");
  run(python, ["-m", "ruff", "format", "--check"]);
  run(python, ["-m", "ruff", "check"]);
  run(python, ["-m", "mypy"]);
});
