// npm run lint: every formatter, linter and type checker.

import { join } from "node:path";
import { main, run } from "./lib/shell.js";
import { buildSite, cargoForWasm } from "./lib/site.js";
import { ensureNodeModules, pythonWith } from "./lib/toolchain.js";

/** @param {string} script @param {string[]} args */
const runPackage = (script, args) => run(process.execPath, [join("node_modules", script), ...args]);

await main(async () => {
  run("cargo", ["fmt", "--all", "--check"]);
  const strict = ["--", "-D", "warnings"];
  // The fuzzers' default feature would compile libFuzzer.
  const everything = ["--workspace", "--all-targets", "--no-default-features", "--features=cli"];
  run("cargo", ["clippy", "--locked", ...everything, ...strict]);
  await cargoForWasm("clippy", strict);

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
