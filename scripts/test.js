// npm test: the Rust tests, and then the built page in each browser that is found.

import { availableParallelism } from "node:os";
import { join } from "node:path";
import { installChromiumIfPossible, lacking } from "./lib/browsers.js";
import { main, run, runNodeTests } from "./lib/shell.js";
import { buildSite } from "./lib/site.js";
import { ensureNodeModules } from "./lib/toolchain.js";

await main(async () => {
  ensureNodeModules();
  installChromiumIfPossible();
  run("cargo", ["test", "--locked"]);
  await buildSite();
  // A browser test waits for about a third of its time, so more files than cores run at once.
  runNodeTests(availableParallelism() + 2, join("tests", "node"), join("tests", "browser"));
  for (const missing of [lacking("chromium"), lacking("firefox")].filter(Boolean)) {
    console.log(`Some tests were skipped. ${missing}.`);
  }
});
