// What the releases made, in the npm package. tests/rust/compatibility.rs has the rest.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { train } from "evotab";
import { RELEASED, fixture, releasedRecords } from "../browser/harness.js";

describe("what was released", () => {
  it("is only ever added to", () => {
    const files = readdirSync(RELEASED, { recursive: true })
      .filter((path) => statSync(join(RELEASED, path)).isFile() && path !== "SHA256SUMS")
      .map((path) => {
        const sum = createHash("sha256").update(readFileSync(join(RELEASED, path)));
        return `${sum.digest("hex")}  ${path.replaceAll("\\", "/")}`;
      });
    assert.deepEqual(files.sort(), fixture("format-1/SHA256SUMS").trim().split("\n").sort());
  });

  it("gives each link its fingerprint, and its return unless it names a correction", async () => {
    for (const { link, ...recorded } of ["links.jsonl", "later-links.jsonl"].flatMap((name) =>
      releasedRecords(name),
    )) {
      const result = await train(link, { threads: 1 });
      const excused = result.correction ? ["return", "solved"] : [];
      for (const [key, value] of Object.entries(recorded))
        if (!excused.includes(key)) assert.deepEqual(result[key], value, `${key} of ${link}`);
    }
  });

  it("runs a JavaScript program as it did", () => {
    const printed = execFileSync(process.execPath, [join(RELEASED, "program.js")]);
    assert.equal(String(printed), fixture("format-1/program.js.txt"));
  });
});
