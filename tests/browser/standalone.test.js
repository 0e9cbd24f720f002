import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { CHROMIUM, PATIENCE_MS, browserNamed } from "./harness.js";
import { downloaded, needing, statusWhen, text, untilText, useOwnSite } from "./harness.js";

const SUBJECTS = {
  run: "env=BallBeam&seed=1&iterations=12&hidden=32x32&test=20&title=-.3c-.2fscript-.3e",
  study: "kind=comparison&env=CartPole&seeds=3&budget=20000&test=10&a.algo=es&b.algo=ars",
  lesson: "kind=lesson&lesson=es-step&step=1",
};

/** Each subject is exported once, for both browsers. */
const exports = new Map();

for (const name of ["chromium", "firefox"]) {
  describe(
    `an exported page, from disk in ${name}`,
    needing("chromium").skip ? needing("chromium") : needing(name),
    () => {
      const open = useOwnSite();

      async function exportOf(spec) {
        const source = await open(`?pace=max#${spec}`);
        const { fingerprint } = await statusWhen(source, spec.includes("lesson") ? "idle" : "done");
        await source.click("#share");
        const file = await downloaded(source, "#save-html");
        await source.goto("about:blank");
        return { fingerprint, file };
      }

      /** The page as it was exported, and the file opened with no network. */
      async function exported(test, spec) {
        if (!exports.has(spec)) exports.set(spec, await exportOf(spec));
        const { fingerprint, file } = exports.get(spec);
        const browser = await browserNamed(name === "chromium" ? CHROMIUM : name, true);
        const [page, troubles] = [await browser.newPage(), []];
        test.after(() => page.close());
        page.setDefaultTimeout(PATIENCE_MS);
        page.on("pageerror", (error) => troubles.push(error.message));
        page.on(
          "request",
          (request) => /^http/.test(request.url()) && troubles.push(request.url()),
        );
        await page.goto(`${pathToFileURL(file)}?pace=max`);
        return { page, fingerprint, troubles };
      }

      it("plays a run's policy, which is too large for a link, and verifies it", async (test) => {
        const { page, fingerprint, troubles } = await exported(test, SUBJECTS.run);
        assert.equal((await statusWhen(page, "done")).fingerprint, fingerprint);
        assert.match(await text(page, "#check"), /^Verified/);
        assert.match(await page.evaluate(() => location.hash), /weights=\w{7000}/);
        assert.deepEqual([await text(page, "#title"), troubles], ["</script>", []]);
      });

      it("shows a study's results at once, and verifies them only by training", async (test) => {
        const { page, fingerprint, troubles } = await exported(test, SUBJECTS.study);
        assert.equal((await statusWhen(page, "done")).seconds, "0");
        assert.match(await text(page, "#study-check"), /^Not yet verified/);
        await page.click("#train");
        await untilText(page, "#study-check", /^Verified/);
        const status = await statusWhen(page, "done");
        assert.deepEqual(
          [status.fingerprint, status.seconds > 0, troubles],
          [fingerprint, true, []],
        );
      });

      it("runs a lesson", async (test) => {
        const { page, troubles } = await exported(test, SUBJECTS.lesson);
        await page.locator("#guide-options label").click();
        await page.locator("#guide-run").click();
        await untilText(page, "#guide-answer", /\w/);
        assert.deepEqual(troubles, []);
      });
    },
  );
}
