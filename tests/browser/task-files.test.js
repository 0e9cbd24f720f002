// Files that are dropped on the page, and errors that must be seen and understood.

import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import {
  HEATER,
  addressOf,
  builtInModel,
  drop,
  paste,
  pythonOnShow,
  modelOnShow,
} from "./editing.js";
import { untilInView, untilTrained } from "./editing.js";
import { inRelease, isShown, needing, press, siteWithout, statusWhen, text } from "./harness.js";
import { setClockRate, untilText, untilValue, useOwnSite, useSite } from "./harness.js";

const QUICK = "?pace=max#env=CartPole-v1&iterations=2&test=4";
const LOW = { width: 1280, height: 420 };
const scrollToEnd = (page) => page.evaluate(() => scrollTo(0, document.body.scrollHeight));

describe("a dropped file", needing("chromium"), () => {
  const open = useSite();

  it("is asked for its rules if it is a model of no known name, and shows them", async () => {
    const page = await open(QUICK);
    await statusWhen(page, "done");
    const before = await addressOf(page);
    const model = builtInModel("hopper").replace('model="Hopper"', 'model="Pogo"');
    await drop(page, "pogo.xml", model);
    await page.click("#rules-cancel");
    assert.equal(await addressOf(page), before);

    await drop(page, "pogo.xml", model);
    await page.click("#rules-choices [value=Hopper-v5]");
    await untilText(page, "#robot-note", /your own model, under the rules of Hopper/);
    assert.match(await text(page, "#robot-rules"), /ends the episode/);
    await page.select("#robot-base", "HalfCheetah-v5");
    await untilText(page, "#robot-note", /your own model, under the rules of Half cheetah/);
    assert.equal(await modelOnShow(page), model.trimEnd());

    await drop(page, "walker.xml", builtInModel("walker"));
    await page.click("#rules-choices [value=Walker2d-v5]");
    await untilValue(page, "#env", "Walker2d-v5");
  });

  for (const [what, name, contents] of [
    ["in UTF-16", "heater.py", Buffer.from(`\ufeff${HEATER}`, "utf16le")],
    ["that an editor has named .txt", "heater.py.txt", HEATER],
    ["of plain text that holds a class", "notes.txt", HEATER],
  ]) {
    it(`is trained if it is Python ${what}`, async () => {
      const page = await open("?pace=max#env=Python&iterations=1&test=4");
      await drop(page, name, contents);
      await untilTrained(page, "Heater");
      assert.equal(await pythonOnShow(page), HEATER);
    });
  }

  it("is refused in view, with its cause, and the run goes on", async () => {
    const page = await open("#env=CartPole-v1&iterations=400&prompt=wait", LOW);
    await setClockRate(page, 0);
    await page.click("#train");
    await statusWhen(page, "running");
    for (const [name, contents, cause] of [
      ["task.ipynb", "{}", /is no notebook that Jupyter/],
      ["hours.csv", "a,b\n1,2", /^The page has no environment that reads hours\.csv/],
      ["notes.txt", "Buy milk", /^notes\.txt is not a Gymnasium file \(\.py\)/],
      ["notes.txt", "Buy milk", /^notes\.txt is not/],
      ["photo.png", "PNG", /^photo\.png is not/],
      ["big.xml", " ".repeat(2e6), /^big\.xml has 2,000,000 bytes, and the limit is 1,000,000\.$/],
    ]) {
      await scrollToEnd(page);
      await drop(page, name, contents);
      await untilText(page, "#problem", cause);
      await untilInView(page, "#problem");
    }
    await statusWhen(page, "running");
    const headline = await text(page, "#headline");
    await press(page, "#step");
    await drop(page, "task.ipynb", "{}");
    await page.waitForFunction(
      (old) => document.querySelector("#headline").textContent !== old,
      {},
      headline,
    );
    assert.match(await text(page, "#problem"), /is no notebook/);

    await drop(page, "cut.evotab", "evotab");
    await untilText(page, "#library-problem", /Could not import cut\.evotab/);
    await untilInView(page, "#library-problem");
  });

  it("has the core's limit on its size", async () => {
    const page = await open(QUICK);
    await statusWhen(page, "done");
    await paste(page, builtInModel("hopper").replace("</mujoco>", `${" ".repeat(1e6)}</mujoco>`));
    await untilText(page, "#problem", /the limit is 1,000,000/);
  });
});

describe("when a part of the page cannot be downloaded", needing("chromium"), () => {
  const open = useOwnSite({
    folder() {
      const folder = siteWithout("service-worker.js");
      const release = join(folder, inRelease(""));
      const parts = readdirSync(release).filter((name) => /^(editor|export)-/.test(name));
      assert.equal(parts.length, 2);
      parts.forEach((name) => rmSync(join(release, name)));
      return folder;
    },
  });

  it("each says so in view, in plain words, with what to do", async () => {
    const page = await open(QUICK, LOW);
    await statusWhen(page, "done");
    const advice = "the site could not be reached: check the connection";
    await scrollToEnd(page);
    await paste(page, HEATER);
    await untilText(page, "#problem", new RegExp(`^The editor did not load \\(${advice}`));
    await untilInView(page, "#problem");
    await page.click("#share");
    assert.ok(!(await isShown(page, "#problem")));
    await press(page, "#save-html");
    await untilText(page, "#download-problem", new RegExp(advice));
    await untilInView(page, "#download-problem");
  });
});
