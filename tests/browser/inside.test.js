import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { PHONE, needing, statusWhen, text, untilText, useSite, pickTask } from "./harness.js";

const BALANCED = "?pace=max#env=CartPole&algo=es&seed=1";
const picture = (page, id) => page.$eval(id, (canvas) => canvas.toDataURL());
const label = (page, selector) => page.$eval(selector, (element) => element.ariaLabel);
const slide = (page, selector, value) =>
  page.$eval(
    selector,
    (slider, to) => {
      slider.value = to;
      ["input", "change"].forEach((type) => slider.dispatchEvent(new Event(type)));
    },
    value,
  );
const frames = (page, count) =>
  page.evaluate(async (left) => {
    while (left--) await new Promise(requestAnimationFrame);
  }, count);

/** The step at which the next episode to end does so. */
async function nextEnding(page) {
  const step = async () => Number((await text(page, "#stage-score")).match(/step (\d+)/)[1]);
  for (let before = 0; ; await frames(page, 1)) {
    const now = await step();
    if (now < before) return before;
    before = now;
  }
}

describe("seeing inside", needing("chromium"), () => {
  const open = useSite();

  it("steps over the landscape, and finds an earlier iteration again", async () => {
    const page = await open();
    await pickTask(page, "TwoQuadratics");
    await page.select("#algo", "cma-es");
    await page.click("#show-landscape");
    const at = async (iteration) => {
      await page.waitForSelector(`#landscape[data-iteration="${iteration}"]`);
      return page.$eval("#landscape svg", (svg) => svg.outerHTML);
    };
    const pictures = [await at(0)];
    for (const iteration of [1, 2, 3]) {
      await page.click("#step");
      pictures.push(await at(iteration));
    }
    assert.equal(new Set(pictures).size, 4);
    await slide(page, "#timeline", 1);
    assert.equal(await at(1), pictures[1]);
    assert.match(
      await label(page, "#landscape"),
      /Highest: agent 1's weight 0\.5\d+, agent 2's weight 0\.5\d+, return 9\.\d/,
    );
  });

  it("shows the action map, the live network and the rule with its values", async () => {
    const page = await open(BALANCED);
    await statusWhen(page, "done");
    for (const panel of ["actions", "network", "rule"]) await page.click(`#show-${panel}`);
    await page.waitForSelector("#actions .overlay");
    // A balancing policy pushes the way that the pole falls.
    await page.focus("#actions");
    await page.keyboard.press("ArrowRight");
    assert.match(await text(page, "#spoken"), /^push left, angle −0\.2094, angular velocity −2$/);
    assert.match(await label(page, "#actions"), /push left in [45]\d%, push right in [45]\d%/);
    await page.select("#actions-up", "angle");
    await untilText(page, "#actions svg", /position/);
    const before = await picture(page, "#network");
    await page.waitForFunction(
      (old) => document.querySelector("#network").toDataURL() !== old,
      {},
      before,
    );
    assert.match(await text(page, "#rule"), /θ ± sigma 0\.1 /);
  });

  it("reads a curve out under the pointer and by the keys", async () => {
    const page = await open(BALANCED);
    await statusWhen(page, "done");
    await page.waitForFunction(() =>
      /to 500 at iteration 60/.test(document.querySelector("#curve").ariaLabel),
    );
    await page.focus("#curve");
    for (const key of ["ArrowLeft", "ArrowLeft"]) await page.keyboard.press(key);
    assert.match(await text(page, "#spoken"), /^iteration 59, current policy 500/);
    await page.hover("#curve");
    assert.match(await text(page, "#curve .readout"), /^iteration2\d/);
  });
});

describe("hands on", needing("chromium"), () => {
  const open = useSite();

  async function balancing(viewport) {
    const page = await open(BALANCED, viewport);
    const { fingerprint } = await statusWhen(page, "done");
    await page.click("#show-hands");
    return [
      page,
      async () => assert.equal((await statusWhen(page, "done")).fingerprint, fingerprint),
    ];
  }

  it("topples the pole by a drag and by other physics, and leaves the run alone", async () => {
    const [page, isUntouched] = await balancing(PHONE);
    const stage = await page.$("#stage");
    await stage.scrollIntoView();
    const { x, y, width, height } = await stage.boundingBox();
    await page.touchscreen.touchStart(x + width / 2, y + 0.3 * height);
    await page.touchscreen.touchMove(x + width - 5, y + 0.3 * height);
    await untilText(page, "#stage-score", /pushed by you/);
    assert.ok((await nextEnding(page)) < 400);
    await page.touchscreen.touchEnd();
    await slide(page, "#physics-gravity", 2);
    await slide(page, "#physics-cart-mass", 2);
    await slide(page, "#physics-force", -2);
    await untilText(page, "#stage-score", /\d · cart mass ×4.0 · pole mass ×1.0$/);
    assert.ok((await nextEnding(page)) < 400);
    await isUntouched();
  });

  it("hands over the controls, waits for a key, and compares the scores", async () => {
    const [page, isUntouched] = await balancing();
    await page.click("#mode-drive");
    await page.click("#rate [value='0.5']");
    await frames(page, 5);
    assert.match(await text(page, "#stage-score"), /^step 1 /);
    await page.focus("#mode-drive");
    await page.keyboard.down("ArrowLeft");
    await untilText(page, "#hands-hint", /policy wins: you scored \d\d?, and the policy 500/);
    await isUntouched();
  });

  it("moves again on coming back from another view", async () => {
    const page = await open(BALANCED);
    await statusWhen(page, "done");
    await page.click("#tab-classroom");
    await frames(page, 5);
    const left = await text(page, "#stage-score");
    await page.click("#tab-run");
    await page.waitForFunction(
      (before) => document.querySelector("#stage-score").textContent !== before,
      {},
      left,
    );
  });

  it("holds the picture still for someone who asks for less motion, until Play", async () => {
    const page = await open(BALANCED);
    await page.emulateMediaFeatures([{ name: "prefers-reduced-motion", value: "reduce" }]);
    await page.reload();
    await statusWhen(page, "done");
    await untilText(page, "#stage-score", /step 500/);
    const still = await picture(page, "#stage");
    await frames(page, 15);
    assert.equal(await picture(page, "#stage"), still);
    await page.click("#stage-card .motion");
    await untilText(page, "#stage-score", /step \d\d /);
  });
});
