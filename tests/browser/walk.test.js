// WALK=2000 WALK_SEED=2 node --test tests/browser/walk.test.js takes a longer one.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { needing, useSite } from "./harness.js";
import { walk } from "./walk.js";

const [length, seed] = [Number(process.env.WALK ?? 120), Number(process.env.WALK_SEED ?? 1)];

describe("a random walk over the controls", needing("chromium"), () => {
  const open = useSite();

  it("always has an address that opens what is on show, and loses no draft", async (test) => {
    const counts = await walk(await open("?threads=1"), seed, length);
    test.diagnostic(JSON.stringify(counts));
    assert.ok(Object.keys(counts).length >= 10);
  });
});
