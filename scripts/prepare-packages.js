// What `test:packages` would wait longest for. `.ci/run` does it while the cores are otherwise idle.

import { main } from "./lib/shell.js";
import { pythonWith } from "./lib/toolchain.js";
import { compileAhead } from "./lib/wheel.js";

await main(() => compileAhead(pythonWith("exports")));
