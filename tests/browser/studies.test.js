// A study's results stay until they are replaced, and are verified only by training them again.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  evotab,
  needing,
  openInPlace,
  pressOnce,
  reload,
  scratchFolder,
  statusWhen,
  text,
  untilFingerprint,
  untilText,
  useSite,
} from "./harness.js";

const COMPARISON = "kind=comparison&env=CartPole&a.algo=es&b.algo=ars&budget=3000&test=4";
const STRESS_TEST = "kind=robustness&env=CartPole&seeds=1&budget=3000&grid=off&test-levels=2";
const linkOf = (command, spec) =>
  JSON.parse(String(evotab(command, spec, "--json")).split("\n")[0]).link;

/** Waits until the browser has stored a run that was finished after this time. */
const untilKept = (page, since) =>
  page.waitForFunction(
    (time) =>
      new Promise((resolve) => {
        indexedDB.open("evotab-pieces").onsuccess = ({ target }) => {
          const shelf = target.result.transaction("pieces").objectStore("pieces");
          const stored = shelf.index("age").count(IDBKeyRange.lowerBound(time));
          stored.onsuccess = () => resolve(stored.result > 0);
        };
      }),
    {},
    since,
  );

describe("a study that is verified", needing("chromium"), () => {
  const open = useSite();

  for (const spec of [`${COMPARISON}&seeds=2`, STRESS_TEST]) {
    it(`is not one that was only reloaded: ${spec.split("&")[0]}`, async () => {
      const [began, page] = [Date.now(), await open(`#${spec}`)];
      const { fingerprint } = await statusWhen(page, "done");
      await untilKept(page, began);
      await reload(page);
      await untilFingerprint(page, fingerprint);
      assert.match(await text(page, "#study-check"), /^Not yet verified: .* not trained again/);
      await page.click("#train");
      await untilText(page, "#study-check", /^Verified/);
      assert.ok(Number((await statusWhen(page, "done")).seconds) > 0);
    });
  }

  it("takes none of its runs from another study that the browser kept", async () => {
    const page = await open(`#${COMPARISON}&seeds=2`);
    await statusWhen(page, "done");
    await page.evaluate(() => {
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (message) {
        self.given ??= message.args?.[0]?.pieces;
        post.call(this, message);
      };
    });
    await openInPlace(page, linkOf("compare", `${COMPARISON}&seeds=3`));
    await untilText(page, "#study-check", /^Verified/);
    assert.deepEqual(await page.evaluate(() => self.given), []);
  });

  it("is not one that the command line took from its folder", () => {
    const [link, folder] = [linkOf("compare", `${COMPARISON}&seeds=2`), scratchFolder()];
    evotab("compare", link, "--out", folder);
    for (const again of [[link, "--out", folder], [folder]])
      assert.doesNotMatch(String(evotab("compare", ...again)), /verified/i);
    assert.match(String(evotab("verify", link)), /^Verified/);
  });
});

describe("choosing what is already on show", needing("chromium"), () => {
  const open = useSite();

  /** The action neither replaces the work nor starts it again. */
  async function leavesAlone(page, action) {
    const look = () =>
      page.evaluate(() => [
        location.hash,
        history.length,
        document.querySelector("#status").dataset.state,
        document.querySelector("#loss").hidden,
      ]);
    const before = await look();
    await action();
    assert.deepEqual(await look(), before);
  }

  it("leaves a paper's experiment alone, as the arrow keys on the closed menu do", async () => {
    // In a window this tall the keys scroll nothing, which would move the menu under a click.
    const tall = { width: 1280, height: 3000 };
    const page = await open("#kind=comparison&env=CartPole&seeds=1&budget=100&test=2", tall);
    await statusWhen(page, "done");
    await leavesAlone(page, async () => {
      await page.focus("#experiments summary");
      for (const key of ["ArrowDown", "ArrowRight", "End", "a"]) await page.keyboard.press(key);
    });
    const swimmer = '#experiments [value="kind=comparison&ready=ars-swimmer"]';
    await page.click(swimmer);
    await page.click("#loss-close");
    await pressOnce(page, '#status[data-state=running]:not([data-seconds="0"])', "#train");
    await page.click("#train");
    await statusWhen(page, "paused");
    await leavesAlone(page, () => page.click("#claims-sizes [aria-pressed=true]"));
    await leavesAlone(page, () => page.click(swimmer));
  });

  it("leaves a ready study and a lesson's question alone", async () => {
    const page = await open("?pace=max#kind=lesson&lesson=es-step&step=1");
    await page.click("#guide-options label");
    await page.click("#guide-run");
    await statusWhen(page, "done");
    await leavesAlone(page, () => page.click("#guide-steps [aria-current]"));
    await page.click("#tab-robustness");
    await page.click("#ready-pushes");
    await page.click("#loss-close");
    await leavesAlone(page, () => page.click("#ready-pushes"));
  });
});
