import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { describe, it } from "node:test";
import { compare, createOptimizer, loadPolicy, train } from "evotab";
import { GOLDEN_LINKS, evotab, scratchFolder } from "../browser/harness.js";

describe("the module in Node", () => {
  it("gives every golden link its fingerprint on the build without threads", async () => {
    for (const link of GOLDEN_LINKS) assert.equal((await train(link, { threads: 1 })).link, link);
  });

  it("trains in workers, to the same bits on any number, and leaves its caller's thread free", async () => {
    const spec = "env=Hopper&iterations=12&test=4";
    const { fingerprint } = JSON.parse(evotab("train", spec, "--json"));
    const found = await Promise.all([1, 3, 3].map((threads) => train(spec, { threads })));
    assert.deepEqual(
      found.map((it) => it.fingerprint),
      Array(3).fill(fingerprint),
    );
    const script = `import { train } from "evotab";
      const instantiate = WebAssembly.instantiate;
      let isTrained = false;
      WebAssembly.instantiate = (...given) => (isTrained ? instantiate(...given) : process.exit(3));
      await train("${spec}", { threads: 2, onProgress: () => (isTrained = true) });`;
    // It also ends by itself, although its workers are still there.
    execFileSync(process.execPath, ["--input-type=module", "-e", script]);
    await assert.rejects(
      train(spec, { threads: 0 }),
      /threads must be a whole number from 1 to 16/,
    );
  });

  it("compares as the command line does, and verifies a study's link", async () => {
    const spec = "env=CartPole&seeds=3&budget=20000&test=10&a.algo=es&b.algo=ars";
    const printed = String(evotab("compare", `kind=comparison&${spec}`, "--json"));
    const shares = [];
    const found = await compare(spec, { onProgress: ({ share }) => shares.push(share) });
    assert.deepEqual(
      found.arms,
      printed
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    );
    assert.deepEqual([shares.at(-1), found.verified, "figure.svg" in found.files], [1, null, true]);
    assert.equal((await compare(found.link, { threads: 1 })).verified, true);
    await assert.rejects(compare("env=CartPole&a.algo=ez"), /Did you mean es/);
  });

  it("reports progress, and stops on a signal", async () => {
    const controller = new AbortController();
    const seen = [];
    const onProgress = (progress) =>
      seen.push(progress) &&
      progress.iteration > seen[0].iteration &&
      controller.abort(new Error("enough"));
    await assert.rejects(
      train("env=Pendulum&iterations=1000000", { onProgress, signal: controller.signal }),
      /enough/,
    );
    const [later, ...afterTheSignal] = seen.filter((it) => it.iteration > seen[0].iteration);
    assert.deepEqual(afterTheSignal, []);
    assert.ok(later.steps > seen[0].steps && later.return < 0);
  });

  it("loads the command line's policy, acts to the same bits and exports the same files", async () => {
    for (const link of GOLDEN_LINKS.slice(0, 2)) {
      const folder = scratchFolder();
      evotab("train", link, "--out", folder);
      const policy = await loadPolicy(evotab("export", folder));
      for (const line of String(evotab("rollout", folder)).trim().split("\n")) {
        const { obs, action } = JSON.parse(line);
        assert.deepEqual(policy.act(obs), Array.isArray(action) ? action.map(Math.fround) : action);
      }
      const trained = (await train(link)).policy;
      for (const format of ["json", "npy", "onnx", "py", "h"]) {
        assert.deepEqual(
          Buffer.from(trained.export(format)),
          evotab("export", folder, "--format", format),
        );
      }
    }
  });

  it("maximises an objective by ask and tell", async () => {
    const optimizer = await createOptimizer("algo=snes&seed=1", [0, 0]);
    for (let round = 0; round < 80; round++)
      optimizer.tell(optimizer.ask().map(([x, y]) => -Math.hypot(x - 1, y + 2)));
    assert.deepEqual(
      optimizer.current().map((value) => value.toFixed(2)),
      ["1.00", "-2.00"],
    );
  });

  it("refuses bad input with an Error that names the cause", async () => {
    await assert.rejects(train("env=CartPole&sigmma=1"), {
      name: "Error",
      message: /Did you mean sigma/,
    });
    await assert.rejects(
      train("", { source: "x = (" }),
      /^Error: Line 1: This is not valid Python/,
    );
    await assert.rejects(train("env=CartPole&budget=20000"), /no effect here.*Use iterations/);
    await assert.rejects(train("", { source: 1 }), /source must be a string/);
    await assert.rejects(train({ env: "CartPole" }), /spec must be a string/);
    await assert.rejects(loadPolicy("{}"), /not an evotab policy/);
    const optimizer = await createOptimizer("population=4", [0]);
    assert.throws(
      () => optimizer.tell(optimizer.ask().map(async () => 1)),
      /scores must be an array of numbers/,
    );
    assert.throws(() => optimizer.tell([1]), /needs 5 scores/);
  });
});

describe("an optimizer in Node", () => {
  it("keeps its best through a restart", async () => {
    const { ask, tell, best, bestScore, converged } = await createOptimizer("seed=1", [1, 1, 1, 1]);
    assert.deepEqual([best(), bestScore(), converged()], [[1, 1, 1, 1], null, false]);
    for (let round = 0; round < 300; round++) tell(ask().map((x) => -Math.hypot(...x)));
    assert.ok(converged() && Math.hypot(...best()) < 1e-9 && bestScore() > -1e-9);
  });

  it("says what to free when the memory is full, and goes on once it is", async () => {
    const [held, large] = [[], () => createOptimizer("algo=cma-es", Array(1000).fill(0))];
    await assert.rejects(async () => {
      while (held.length < 40) held.push(await large());
    }, /Call free\(\)/);
    held[0].tell(held[0].ask().map(([first]) => first));
    held.forEach(({ free }) => free());
    assert.throws(held[0].ask, /was freed/);
    for (let count = 0; count < 40; count++) (await large()).free();
  });
});
