import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { amongFolders, circles, pageImports, reachable, rustImports } from "./imports.js";

describe("the structure", () => {
  const rust = rustImports();

  it("is read through re-exports, and a circle in it would be found", () => {
    assert.ok(rust.get("run::search").has("rollout::batch"));
    assert.ok(rust.get("registry::lists").has("env"));
    assert.ok(rust.get("env").has("env::entry"));
    assert.ok(pageImports().get("main.js").has("core.js"));
    const closed = new Map([...rust, ["math::lanes", new Set(["run"])]]);
    assert.ok(circles(closed).some((circle) => circle.startsWith("math::lanes > run")));
  });

  it("has no files, folders or page modules that import each other in a circle", () => {
    assert.deepEqual([rust, amongFolders(rust), pageImports()].flatMap(circles), []);
  });

  it("keeps drawing and lessons away from training", () => {
    const isTraining = (module) =>
      /^(method|policy|rollout|math)\b|^run::(search|sampler|epochs|describe|best|closing)$/.test(
        module,
      );
    // An experiment knows its entry in the registry, which makes the picture for others to use.
    const past = new Map([...rust, ["env::entry", new Set()]]);
    const ways = reachable(past, [...rust.keys()].filter(isTraining));
    const drawing = [...ways].filter(([module]) => /^(render|stage|plot|spec)\b/.test(module));
    assert.deepEqual(
      drawing.map(([, way]) => way.join(" > ")),
      [],
    );
  });
});
