// The crates keep most layers apart. Training shares a crate with drawing, so that is checked here.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { ROOT } from "../../scripts/lib/shell.js";

const CORE = join(ROOT, "crates", "core", "src");
const TRAINING =
  /^(method|policy|rollout)\b|^run.(search|sampler|epochs|describe|best|closing)\.rs/;
const usesDrawing = (path) =>
  /crate::(render|stage|spec)\b/.test(
    readFileSync(join(CORE, path), "utf8").split("#[cfg(test)]")[0],
  );

it("training uses neither the pictures nor a spec's title and lesson", () => {
  const files = readdirSync(CORE, { recursive: true }).filter((it) => /(?<!tests)\.rs$/.test(it));
  const training = files.filter((it) => TRAINING.test(it) && !it.includes("tests"));
  assert.ok(training.length > 50 && files.some(usesDrawing));
  assert.deepEqual(training.filter(usesDrawing), []);
});
