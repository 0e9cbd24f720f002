// Showing a run to others: on a projector, as a clip, and by hand.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { LESSONS } from "../../www/classroom/lessons/index.js";
import {
  PHONE,
  downloaded,
  fill,
  isShown,
  needing,
  openInPlace,
  pickTask,
  statusWhen,
  text,
  untilText,
  useSite,
  valueOf,
} from "./harness.js";

const TWO_MAZES = "env=MazeHard&algo=ns-ga&seed=1&iterations=2&horizon=40&beside=ga";

async function answer(page) {
  await page.click("#guide-options label");
  await page.click("#guide-run");
  await statusWhen(page, "done");
}

describe("projector mode", needing("chromium"), () => {
  const open = useSite();
  const isInView = async (page, selector) => (await page.$(selector)).isIntersectingViewport();

  it("keeps a lesson's question, its own panels and its answer", async () => {
    const page = await open("?pace=max#kind=lesson&lesson=es-step&step=1");
    await page.click("#projector");
    for (const selector of ["#guide-question", "#guide-run", "#landscape", "#rule"])
      assert.ok(await isInView(page, selector), selector);
    await answer(page);
    for (const selector of ["#guide-answer", "#guide-next", "#landscape"])
      assert.ok(await isInView(page, selector), selector);
  });

  it("goes on through a question that is a study, and ends with the lesson", async () => {
    const page = await open("?pace=max#kind=lesson&lesson=luck&step=2");
    await page.click("#projector");
    await page.click("#guide-steps button:nth-child(3)");
    await untilText(page, "#guide-intro", /twenty seeds/);
    for (const selector of ["#leave-projector", "#median-curves"])
      assert.ok(await isInView(page, selector), selector);
    await openInPlace(page, "kind=check");
    await page.waitForSelector("#leave-projector", { hidden: true });
  });

  it("keeps a teacher's own prompt and panels", async () => {
    const page = await open("#env=TwoQuadratics&algo=es&prompt=look&panels=landscape");
    await page.click("#projector");
    for (const selector of ["#prompt", "#landscape"])
      assert.ok(await isInView(page, selector), selector);
  });

  it("draws two mazes larger than the page does", async () => {
    const page = await open(`?pace=max#${TWO_MAZES}`, { width: 1280, height: 720 });
    await statusWhen(page, "done");
    const usual = await page.$eval("#stage", (canvas) => canvas.clientHeight);
    await page.click("#projector");
    await page.waitForFunction(
      (least) =>
        [...document.querySelectorAll("#stage, #rival-stage")].every(
          (it) => it.clientHeight > least && it.getBoundingClientRect().bottom < innerHeight,
        ),
      {},
      1.3 * usual,
    );
  });
});

describe("a clip", needing("chromium"), () => {
  const open = useSite();

  for (const [name, spec, viewport] of [
    ["on a phone", "env=CartPole&iterations=2&horizon=40", PHONE],
    ["of two mazes", TWO_MAZES, undefined],
  ]) {
    it(`${name} has one size, and plays to its end, though the stage changes its own`, async () => {
      const page = await open(`?pace=max#${spec}`, viewport);
      await statusWhen(page, "done");
      await page.evaluate(() => {
        const { captureStream } = HTMLCanvasElement.prototype;
        self.sizes = new Set();
        HTMLCanvasElement.prototype.captureStream = function (rate) {
          const note = () => self.sizes.add(`${this.width} by ${this.height}`);
          new MutationObserver(note).observe(this, { attributes: true });
          note();
          document.querySelector("#stage").style.maxWidth = "150px";
          return captureStream.call(this, rate);
        };
      });
      const clip = readFileSync(await downloaded(page, "#save-clip"), "base64");
      const [filmed, played, shades] = await page.evaluate(async (base64) => {
        const video = Object.assign(document.createElement("video"), { muted: true });
        const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
        video.src = URL.createObjectURL(new Blob([bytes]));
        await new Promise((onended, onerror) => Object.assign(video, { onended, onerror }).play());
        const context = new OffscreenCanvas(64, 64).getContext("2d");
        context.drawImage(video, 0, 0, 64, 64);
        const { data } = context.getImageData(0, 0, 64, 64);
        return [[...self.sizes], `${video.videoWidth} by ${video.videoHeight}`, new Set(data).size];
      }, clip);
      assert.deepEqual(filmed, [played]);
      assert.ok(shades > 20, "The last frame is blank.");
    });
  }
});

describe("the arrow keys, with hands on", needing("chromium"), () => {
  const open = useSite();

  async function withHands(spec) {
    const page = await open(`?pace=max#${spec}&iterations=2&horizon=40&test=2`);
    await statusWhen(page, "done");
    await page.click("#show-hands");
    return page;
  }

  /** Whether the figure takes an arrow key, and whether the element that has the focus does. */
  async function takers(page) {
    await page.evaluate(() => {
      self.heard = false;
      const hear = (event) => (self.heard = !event.defaultPrevented);
      document.activeElement.addEventListener("keydown", hear, { once: true, capture: true });
    });
    await page.keyboard.down("ArrowRight");
    const figure = Boolean(await page.$("#pad .down"));
    await page.keyboard.up("ArrowRight");
    return { figure, focused: await page.evaluate(() => self.heard) };
  }
  const [FIGURE, FOCUSED] = [
    { figure: true, focused: false },
    { figure: false, focused: true },
  ];

  it("push the figure after a click on a control, and work a control that Tab led to", async () => {
    const page = await withHands("env=MazeMedium&algo=map-elites");
    for (const selector of ["#timeline", "#map", "#curve", "#rate label:nth-child(2)"]) {
      await page.click(selector);
      assert.deepEqual(await takers(page), FIGURE, selector);
    }
    await pickTask(page, "CartPole-v1");
    await page.click("#physics input");
    const clicked = await valueOf(page, "#physics input");
    assert.deepEqual(await takers(page), FIGURE);
    assert.equal(await valueOf(page, "#physics input"), clicked);
    await page.keyboard.press("Tab");
    assert.deepEqual(await takers(page), FOCUSED);
    assert.equal(await page.evaluate(() => document.activeElement.value), "0.1");
  });

  it("stay with an editor and with a text field", async () => {
    const page = await withHands("env=Hopper-v5");
    await page.click("#settings summary");
    await page.click("#source-card summary");
    await untilText(page, ".cm-content", /reward/);
    for (const selector of [".cm-content", "#setting-seed"]) {
      // A locator waits until the editor has stopped moving what lies below it.
      await page.locator(selector).click();
      assert.deepEqual(await takers(page), FOCUSED, selector);
    }
  });

  it("start another robot in the physics that it trains in", async () => {
    const page = await withHands("env=Hopper-v5");
    for (const robot of ["Walker2d-v5", "HalfCheetah-v5"]) {
      await page.focus("#physics input");
      await page.keyboard.press("End");
      assert.ok(await isShown(page, "#physics-reset"));
      await pickTask(page, robot);
      assert.equal(await valueOf(page, "#physics input"), "0", robot);
      assert.equal(await isShown(page, "#physics-reset"), false);
    }
  });
});

describe("the words beside the stage", needing("chromium"), () => {
  const open = useSite();

  it("describe a game only while it has its own payoffs", async () => {
    const page = await open("#env=PrisonersDilemma&prompt=wait");
    const said = async () => [await text(page, "#env-summary"), await text(page, "#figures")];
    (await said()).forEach((words) => assert.match(words, /Telling on the other always pays/));
    await fill(page, "#payoff-0", "9");
    (await said()).forEach((words) => assert.match(words, /^The payoffs have been edited/));
    await openInPlace(
      page,
      "kind=comparison&env=StagHunt&payoffs=1x1x0x0x0x0x9x9&seeds=1&budget=9",
    );
    await untilText(page, "#study-env-summary", /^The payoffs have been edited/);
  });

  it("name no button that a lesson hides", async () => {
    const page = await open("?pace=max#kind=lesson&lesson=luck&step=1");
    await answer(page);
    const labels = await page.$$eval("#train, #adjust-menu button, #test-menu button", (all) => {
      all.forEach((button) => button.closest("details")?.setAttribute("open", ""));
      return all
        .filter((it) => !it.checkVisibility())
        .map((it) => it.firstChild.textContent.trim());
    });
    assert.ok(labels.includes("Train again"));
    const words = JSON.stringify(LESSONS);
    assert.deepEqual(
      labels.filter((label) => label && words.includes(label)),
      [],
    );
  });
});
