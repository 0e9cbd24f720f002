// What is on show is what runs, and no reload, change of task or Undo loses work.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import {
  HEATER,
  addressOf,
  builtInModel,
  openEditor,
  paste,
  pythonOnShow,
  modelOnShow,
} from "./editing.js";
import { unpackedFrom, untilInView, untilTrained, writeModel, writePython } from "./editing.js";
import { downloaded, fill, isShown, needing, pickTask, press, reload } from "./harness.js";
import { setSetting, statusWhen, text, untilFingerprint, untilText } from "./harness.js";
import { UNDER_WAY, pressOnce, untilValue, useSite, valueOf } from "./harness.js";

const OWN = "?pace=max#env=Python&iterations=2&test=4";
const HOPPER = "?pace=max#env=Hopper-v5&iterations=1&horizon=20&test=2";
const LONG_FOOT = builtInModel("hopper").replace("0.26 0 0", "0.4 0 0").trimEnd();
const WRAPPER = `import gymnasium as gym


class Halved(gym.RewardWrapper):
    def reward(self, reward):
        return reward / 2
`;

const untilAddress = (page, part) =>
  page.waitForFunction((own) => location.hash.includes(own), {}, part);

async function deleteSavedRun(page) {
  await press(page, "#saved-runs button:last-child");
  await press(page, "#saved-runs button:last-child");
  await page.waitForSelector("#saved-runs li", { hidden: true });
}

describe("the header's buttons", needing("chromium"), () => {
  const open = useSite();

  it("train the Python in the editor, also after a reload with its card closed", async () => {
    const page = await open(OWN);
    await untilTrained(page, "Parking");
    await writePython(page, HEATER);
    await untilText(page, "#headline", /without your latest changes/);
    await page.click("#source-card summary");
    await reload(page);
    await untilText(page, "#headline", /Finished .* without your latest changes/);
    assert.equal(await text(page, "#train"), "Train");
    await page.click("#train");
    await untilTrained(page, "Heater");
    assert.equal(await text(page, "#headline"), "Finished 2 iterations");
  });

  it("share the Python in the editor, once it has been trained", async () => {
    const page = await open(OWN);
    await untilTrained(page, "Parking");
    await writePython(page, HEATER);
    await page.click("#share");
    const { fingerprint } = await untilTrained(page, "Heater");
    assert.ok(await isShown(page, "#link"));
    const link = await valueOf(page, "#link");
    assert.ok(link.endsWith(fingerprint));
    assert.match(unpackedFrom(link)[0], /class Heater/);
  });

  it("train and share nothing while the editor's text is refused, and show why", async () => {
    const page = await open(OWN, { width: 1280, height: 600 });
    const before = await untilTrained(page, "Parking");
    await writePython(page, HEATER.replace("-abs(self.heat)", "-abs(self.warmth)"));
    for (const button of ["#train", "#share", "#longer", "#try-seeds"]) {
      await page.click(button);
      await untilInView(page, "#source-problem");
      assert.deepEqual(await statusWhen(page, "done"), before);
      assert.ok(!(await isShown(page, "#link")));
    }
    assert.match(await text(page, "#source-problem"), /warmth/);
  });

  it("train the model and the wrapper in both editors", async () => {
    const page = await open(HOPPER);
    await statusWhen(page, "done");
    await writeModel(page, LONG_FOOT);
    await writePython(page, WRAPPER);
    await page.click("#train");
    await untilTrained(page, "Halved");
    assert.match(unpackedFrom(await addressOf(page), "model")[0], /0\.4 0 0/);
  });

  for (const [view, spec, field, good] of [
    ["a run", "env=CartPole&algo=es&iterations=2&test=4", "#setting-sigma", "0.3"],
    ["a study", "kind=comparison&env=CartPole&a.algo=es&seeds=2&budget=999", "#study-seeds", "3"],
  ]) {
    it(`do not train ${view} again while a field holds a refused value`, async () => {
      const page = await open(`?pace=max#${spec}`, { width: 1280, height: 600 });
      const before = await statusWhen(page, "done");
      await fill(page, field, "-5");
      await page.$eval("#settings", (card) => (card.open = false));
      await page.click("#train");
      await untilInView(page, `${field}-refusal`);
      assert.equal(await page.evaluate(() => `#${document.activeElement.id}`), field);
      assert.deepEqual(await statusWhen(page, "done"), before);
      await fill(page, field, good);
      await untilAddress(page, `=${good}&`);
      assert.notEqual((await statusWhen(page, "done")).fingerprint, before.fingerprint);
    });
  }

  it("keep the link and the exported page at the latest iteration while Share is open", async () => {
    const page = await open("?pace=max#env=CartPole&iterations=9&test=4");
    await statusWhen(page, "done");
    await setSetting(page, "iterations", "30");
    await pickTask(page, "LQR");
    await pickTask(page, "CartPole-v1");
    await page.click("#step");
    await statusWhen(page, "paused");
    await page.click("#share");
    assert.match(await valueOf(page, "#link"), /&iterations=1&/);
    await press(page, "#train");
    const { fingerprint } = await statusWhen(page, "done");
    assert.match(await valueOf(page, "#link"), new RegExp(`&iterations=30&.*${fingerprint}$`));
    assert.match(await text(page, "#command"), new RegExp(fingerprint));
    assert.doesNotMatch(await text(page, "#link-note"), /Copied/);
    assert.ok(await isShown(page, "#with-policy"));
    const exported = readFileSync(await downloaded(page, "#save-html"), "utf8");
    assert.match(exported, new RegExp(`"link":"[^"]*&weights=[^"]*${fingerprint}"`));
  });
});

describe("work that is left", needing("chromium"), () => {
  const open = useSite();

  it("is a named run from the robot's door, paused where it was after two reloads", async () => {
    const page = await open();
    await pressOnce(page, UNDER_WAY, "#train");
    await page.click("#door-robot");
    const { fingerprint } = await statusWhen(page, "paused");
    await fill(page, "#run-name", "Skippy");
    await page.waitForSelector("#saved-runs li");
    for (let times = 0; times < 3; times++) {
      await reload(page);
      await untilValue(page, "#run-name", "Skippy");
      assert.equal((await statusWhen(page, "paused")).fingerprint, fingerprint);
    }
    await deleteSavedRun(page);
  });

  it("is saved again after it was deleted and that was undone", async () => {
    const page = await open("?pace=max#env=CartPole&iterations=3&test=4");
    await statusWhen(page, "done");
    await fill(page, "#run-name", "Twice");
    await page.waitForSelector("#saved-runs li");
    await deleteSavedRun(page);
    await page.waitForSelector("#loss-undo", { visible: true });
    await page.click("#loss-undo");
    await untilValue(page, "#run-name", "Twice");
    await page.click("#longer");
    await untilText(page, "#saved-runs", /^[^·]*· seed \d+ · iteration 6 of 6/);
    assert.equal((await page.$$("#saved-runs li")).length, 1);
    await deleteSavedRun(page);
  });

  it("is a maze, which comes back by way of the start page", async () => {
    const page = await open();
    await pickTask(page, "Maze");
    await untilAddress(page, "env=Maze");
    await setSetting(page, "walls", "20x20x90x90");
    await page.click("#tab-home");
    await pickTask(page, "Maze");
    await untilAddress(page, "walls=20x20x90x90");
  });

  it("is a robot, with its trained and its untrained edits, after a Python file", async () => {
    const page = await open(HOPPER);
    await statusWhen(page, "done");
    await writeModel(page, LONG_FOOT);
    await press(page, "#robot-use");
    const longer = LONG_FOOT.replace("0.4 0 0", "0.5 0 0");
    await writeModel(page, longer);
    await writePython(page, WRAPPER);
    await paste(page, HEATER);
    await untilText(page, "#source-note", /Heater/);
    await pickTask(page, "Hopper-v5");
    await untilText(page, "#robot-note", /your own model/);
    assert.equal(await modelOnShow(page), longer.trimEnd());
    assert.equal(await pythonOnShow(page), WRAPPER);

    await page.click("#tab-home");
    await page.click("#door-robot");
    await untilText(page, "#loss-text", /in place of your own/);
    await page.click("#loss-undo");
    await untilText(page, "#robot-note", /your own model/);
    assert.equal(await modelOnShow(page), longer.trimEnd());
  });

  it("is a file's arguments, which outlive an edit for as long as the file has them", async () => {
    const page = await open(OWN);
    await paste(page, HEATER);
    await untilTrained(page, "Heater");
    await setSetting(page, "arg-power", "2.5");
    await setSetting(page, "arg-loss", "0.25");
    const values = () =>
      Promise.all(["power", "loss"].map((it) => valueOf(page, `#setting-arg-${it}`)));
    async function trainEdit(source) {
      await writePython(page, source);
      await untilText(page, "#headline", /^Finished .* without your latest changes/);
      await page.click("#train");
      await untilText(page, "#headline", /^Finished 2 iterations$/);
    }
    await trainEdit(HEATER.replace("-abs(self.heat)", "-self.heat**2"));
    assert.deepEqual(await values(), ["2.5", "0.25"]);
    await trainEdit(HEATER.replace("power: float = 1.0", "power: float"));
    assert.deepEqual(await values(), ["2.5", "0.25"]);
    await trainEdit(HEATER.replaceAll("loss", "leak"));
    assert.equal(await valueOf(page, "#setting-arg-power"), "2.5");
    assert.equal(await text(page, "#loss-text"), "That dropped arg-loss=0.25.");

    await paste(page, HEATER.replace("Heater", "Cooler"));
    await untilTrained(page, "Cooler");
    assert.deepEqual(await values(), ["1", "0.1"]);
  });

  it("is a setting that a refusal suggested, and the precision, which outlive an edit too", async () => {
    const page = await open(OWN);
    const counting = HEATER.replace(
      "self.power, self.loss = power, loss",
      "$&\n        self.episodes = 0",
    )
      .replace("super().reset(seed=seed)", "$&\n        self.episodes += 1")
      .replace("-abs(self.heat)", "-abs(self.heat - self.episodes)");
    await paste(page, counting);
    await page.click("#source-ways button::-p-text(new-object=)");
    await untilTrained(page, "Heater");
    const [accepted] = /&new-object=[\w-]+/.exec(await addressOf(page));
    await page.select("#setting-precision", "single");
    await writePython(page, counting.replace("-abs(", "-2 * abs("));
    await untilText(page, "#headline", /^Finished .* without your latest changes/);
    await page.click("#train");
    await untilText(page, "#headline", /^Finished 2 iterations$/);
    assert.ok((await addressOf(page)).includes(accepted));
    assert.equal(await valueOf(page, "#setting-precision"), "single");
  });

  it("is found by One run on the start page, which otherwise offers a first run", async () => {
    const page = await open();
    await page.click("#tab-run");
    await page.waitForSelector("#stage", { visible: true });
    await statusWhen(page, "idle");
    await pickTask(page, "LQR");
    await page.click("#tab-home");
    await page.waitForSelector("#doors", { visible: true });
    await page.click("#tab-run");
    await untilAddress(page, "env=LQR");
    assert.ok(await isShown(page, "#stage"));
  });
});

describe("the way back to the original", needing("chromium"), () => {
  const open = useSite();

  for (const [what, env, source, name, label] of [
    ["a wrapper", "CartPole-v1", WRAPPER, "Halved", "Remove the wrapper"],
    ["an edited template", "BallBeam", HEATER, "Heater", "Back to the original"],
  ]) {
    it(`leads from ${what}, and can be undone`, async () => {
      const page = await open(`?pace=max#env=${env}&iterations=2&test=4`);
      const { fingerprint } = await statusWhen(page, "done");
      await openEditor(page);
      assert.ok(!(await isShown(page, "#source-original")));
      await writePython(page, source);
      await page.click("#train");
      await untilTrained(page, name);
      assert.equal(await text(page, "#source-original"), label);
      await page.click("#source-original");
      await untilFingerprint(page, fingerprint);
      await page.click("#loss-undo");
      await untilTrained(page, name);
      assert.equal(await pythonOnShow(page), source);
    });
  }

  it("leads from a broken draft of a robot, and can be undone", async () => {
    const page = await open(HOPPER);
    await statusWhen(page, "done");
    const standard = await modelOnShow(page);
    await writeModel(page, "<mujoco");
    await page.click("#robot-reset");
    assert.equal(await modelOnShow(page), standard);
    assert.ok(!(await isShown(page, "#robot-problem")));
    assert.equal(await text(page, "#headline"), "Finished 1 iteration");
    await page.click("#loss-undo");
    assert.equal(await modelOnShow(page), "<mujoco");
  });
});
