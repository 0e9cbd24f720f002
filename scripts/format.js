// npm run format: rustfmt, Prettier and ruff.

import { join } from "node:path";
import { main, run } from "./lib/shell.js";
import { ensureNodeModules, pythonWith } from "./lib/toolchain.js";

await main(() => {
  run("cargo", ["fmt", "--all"]);
  ensureNodeModules();
  const prettier = join("node_modules", "prettier", "bin", "prettier.cjs");
  run(process.execPath, [prettier, "--write", "--log-level=warn", "**/*.{js,css,html}"]);
  run(pythonWith("lint"), ["-m", "ruff", "format", "--quiet"]);
});
