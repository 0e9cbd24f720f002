// docs/extending.md, followed to the letter in a copy of the workspace.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import { ROOT } from "../../scripts/lib/shell.js";
import { scratchFolder } from "../browser/harness.js";

const MANUAL = readFileSync(join(ROOT, "docs", "extending.md"), "utf8");
const STEP =
  /Write `(\S+)`:\s+```rust\n([^]*?)```\s+Add `(.*)` to `(\S+)`, and `(.*)` to `(\w+)` in\s+`(\S+)`/g;

describe("the manual's task and method", () => {
  const folder = scratchFolder();
  const steps = [...MANUAL.matchAll(STEP)];
  const edit = (path, change) =>
    writeFileSync(join(folder, path), change(readFileSync(join(folder, path), "utf8")));
  const cargo = (...args) =>
    spawnSync("cargo", ["--config=profile.dev.package.evotab-core.opt-level=0", ...args], {
      cwd: folder,
      encoding: "utf8",
      env: { ...process.env, CARGO_TARGET_DIR: join(ROOT, "target") },
    });

  before(() => {
    for (const name of [
      "Cargo.toml",
      "Cargo.lock",
      "src",
      "crates",
      "fuzz",
      "tests/released-program",
    ])
      cpSync(join(ROOT, name), join(folder, name), { recursive: true });
    for (const [, path, code, declaration, parent, entry, list, registry] of steps) {
      writeFileSync(join(folder, path), code);
      edit(parent, (text) => `${text}${declaration}\n`);
      edit(registry, (text) =>
        text.replace(new RegExp(`static ${list}:.*`), (head) => head + entry),
      );
    }
  });

  it("each take one file and two lines, and the one solves the other", () => {
    const [, spec] = /cargo run -- train '(.*)'/.exec(MANUAL);
    const { stdout, stderr } = cargo("run", "--quiet", "--", "train", spec, "--json");
    assert.equal(steps.length, 2);
    assert.doesNotMatch(stderr, /warning|error/);
    assert.equal(JSON.parse(stdout).solved, true);
  });

  it("do not compile with a misspelt field, and fail the tests with a misspelt key", () => {
    const [task, method] = steps.map(([, path]) => path);
    const misspell = (command, typos) => {
      steps.forEach(([, path, code]) => writeFileSync(join(folder, path), code));
      typos.forEach(([path, right, wrong]) => edit(path, (text) => text.replace(right, wrong)));
      const { status, stdout, stderr } = cargo(...command, "--package=evotab-core", "--lib");
      assert.notEqual(status, 0);
      typos.forEach(([, , , said]) => assert.match(stdout + stderr, said));
    };
    misspell(
      ["check"],
      [
        [task, "self.drag", "self.darg", /no field `darg`/],
        [method, "config.sigma", "config.sigam", /no field `sigam`/],
      ],
    );
    const test = ["test", "spec::tests"];
    misspell(test, [[task, "iterations=", "iteratoins=", /iteratoins/]]);
    misspell(test, [[method, "`sigma`", "`sigam`", /sigam in hill/]]);
  });
});
