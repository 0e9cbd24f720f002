// What a user typed, drew or trained is not lost.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  PHONE,
  fill,
  isShown,
  needing,
  openInPlace,
  openPaused,
  press,
  reload,
  statusWhen,
  text,
  untilText,
  untilValue,
  useSite,
  valueOf,
  pickTask,
} from "./harness.js";

const MAZE = "env=Maze&algo=ga&iterations=2&population=8&walls=20x20x90x90";
const QUICK = "env=CartPole&iterations=3&test=4";
const hash = (page) => page.evaluate(() => location.hash);
const rows = (page, count) =>
  page.waitForFunction((n) => document.querySelectorAll("#saved-runs li").length === n, {}, count);

async function middleOfStage(page) {
  await page.$eval("#stage", (canvas) => canvas.scrollIntoView({ block: "center" }));
  const { x, y, width, height } = await (await page.$("#stage")).boundingBox();
  return [x + width / 2, y + height / 2];
}

async function drawWall(page) {
  const [x, y] = await middleOfStage(page);
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 40, y + 40);
  await page.mouse.up();
  return valueOf(page, "#setting-walls");
}

describe("drafts", needing("chromium"), () => {
  const open = useSite();

  it("keeps a drawing through another task, a link and Back, and undoes only its own walls", async () => {
    const page = await open("?pace=max");
    await pickTask(page, "Maze");
    const drawn = await drawWall(page);
    assert.ok((await hash(page)).includes(drawn));
    await pickTask(page, "LQR");
    assert.match(await hash(page), /^#env=LQR/);
    await pickTask(page, "Maze");
    assert.equal(await valueOf(page, "#setting-walls"), drawn);
    const more = await drawWall(page);
    await openInPlace(page, MAZE);
    await statusWhen(page, "done");
    assert.ok(await page.$eval("#undo", (undo) => undo.disabled));
    await page.goBack();
    await untilValue(page, "#setting-walls", more);
    await statusWhen(page, "idle");
  });

  it("lets a finger scroll over a shared maze, and draw once a tool is chosen", async () => {
    const page = await open(`?pace=max#${MAZE}`, PHONE);
    await statusWhen(page, "done");
    async function swipe() {
      const [x, y] = await middleOfStage(page);
      const before = await page.evaluate(async () => {
        // The scroll to the stage ends with the next frame, and must not pass for the finger's.
        for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
        self.restsAt = -1;
        self.onscrollend = () => (self.restsAt = scrollY);
        return scrollY;
      });
      await page.touchscreen.touchStart(x, y + 40);
      for (const up of [20, 0, -40]) await page.touchscreen.touchMove(x, y + up);
      await page.touchscreen.touchEnd();
      return before;
    }
    await page.waitForFunction((before) => self.restsAt > before, {}, await swipe());
    assert.equal(await valueOf(page, "#setting-walls"), "20x20x90x90");
    await press(page, "#tool [value=wall]");
    await swipe();
    await page.waitForFunction(() =>
      document.querySelector("#setting-walls").value.startsWith("20x20x90x90x"),
    );
  });

  it("keeps the homework form through a lesson and a reload", async () => {
    const page = await open(`?pace=max#${QUICK}`);
    await fill(page, "#maker-prompt", "Try it");
    await page.waitForSelector("#maker-controls [value=algo]");
    await press(page, "#maker-controls [value=algo]");
    const form = () =>
      page.$$eval("#maker-form :is(input, textarea)", (all) =>
        all.map((it) => [it.value, it.checked]),
      );
    const filled = await form();
    await openInPlace(page, "kind=lesson&lesson=es-step&step=1");
    await page.click("#tab-run");
    await statusWhen(page, "done");
    assert.deepEqual(await form(), filled);
    await reload(page);
    await press(page, "#maker summary");
    await page.waitForSelector("#maker-controls [value=algo]");
    assert.deepEqual(await form(), filled);
  });

  it("reloads a paused run as paused, at its pace", async () => {
    const page = await open();
    const { fingerprint } = await openPaused(page, "env=CartPole&iterations=400");
    await press(page, "#pace [value=max]");
    await reload(page);
    assert.equal((await statusWhen(page, "paused")).fingerprint, fingerprint);
    assert.equal(await valueOf(page, "#pace :checked"), "max");
  });

  it("shows a cut link's error alone, with a way on", async () => {
    const page = await open("#v=1&env=Pendulum-v1&algo=es&se");
    assert.match(await text(page, "#problem"), /was cut/);
    assert.deepEqual([await isShown(page, "#stage"), await isShown(page, "#env")], [false, false]);
    await page.click("#leave-refused");
    assert.deepEqual([await isShown(page, "#doors"), await hash(page)], [true, ""]);
  });

  it("gives back the settings that another method dropped", async () => {
    const page = await open(`?pace=max#${QUICK}&algo=es&lr=0.3`);
    await page.select("#algo", "ga");
    assert.match(await text(page, "#loss-text"), /lr=0\.3/);
    await page.click("#loss-undo");
    await untilValue(page, "#setting-lr", "0.3");
  });

  it("removes one arm for a double click, with Undo, and goes Back to a finished study", async () => {
    const arms = "a.algo=es&b.algo=ars&c.algo=ga";
    const page = await open(`#kind=comparison&env=CartPole&seeds=2&budget=2000&test=4&${arms}`);
    const { fingerprint } = await statusWhen(page, "done");
    await page.click("#arms button", { count: 2 });
    assert.equal((await page.$$("#arms li")).length, 2);
    await page.click("#loss-undo");
    assert.equal((await statusWhen(page, "done")).fingerprint, fingerprint);
    await page.select("#study-env", "LQR");
    await page.goBack();
    assert.equal((await statusWhen(page, "done")).fingerprint, fingerprint);
    await page.click("#tab-robustness");
    await page.click("#ready-pushes");
    assert.match(await hash(page), /label=pushed/);
  });
});

describe("a saved run", needing("chromium"), () => {
  const open = useSite();

  it("keeps a name that is being typed, comes Back, and outlives a closed connection and a delete", async () => {
    const page = await open.newPage();
    await page.evaluateOnNewDocument(() => {
      const { transaction } = IDBDatabase.prototype;
      IDBDatabase.prototype.transaction = function (...parts) {
        if (this.name === "evotab") self.connection = this;
        return transaction.apply(this, parts);
      };
    });
    await page.goto(`?pace=max#${QUICK}`);
    await statusWhen(page, "done");
    await fill(page, "#run-name", "First");
    await rows(page, 1);

    await page.click("#run-name", { count: 3 });
    await page.keyboard.type("Second");
    await page.keyboard.press("Tab");
    await page.evaluate(() => self.connection.close());
    await press(page, "#longer");
    await untilText(page, "#saved-runs", /iteration 6 of 6/);
    assert.equal(await valueOf(page, "#run-name"), "Second");
    await page.click("#keep");
    await untilValue(page, "#saved-runs input", "Second");

    await openInPlace(page, "env=LQR&iterations=1&test=2");
    await untilText(page, "#headline", /Finished 1 /);
    await page.goBack();
    await untilValue(page, "#run-name", "Second");
    await untilText(page, "#headline", /Finished 6 /);

    await page.click("#saved-runs button:last-child", { count: 2 });
    assert.equal(await text(page, "#saved-runs button:last-child"), "Really delete?");
    await page.click("#saved-runs button:last-child");
    await rows(page, 0);
    await page.click("#loss-undo");
    await untilValue(page, "#saved-runs input", "Second");

    await page.evaluate(() =>
      self.connection.transaction("files", "readwrite").objectStore("files").clear(),
    );
    await press(page, "#saved-runs button:nth-child(2)");
    await untilText(page, "#library-problem", /Could not download the run: it has been deleted/);
  });
});
