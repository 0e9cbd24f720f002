import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { firstLoad } from "../../scripts/lib/first-load.js";
import { HOPPER, MAZE } from "../../www/views/door-links.js";
import {
  CHROMIUM,
  browserNamed,
  copyLink,
  evotab,
  isShown,
  needing,
  openPaused,
  overflow,
  setClockRate,
  statusWhen,
  text,
  untilText,
  useSite,
  watchText,
} from "./harness.js";
import { prefer } from "./views.js";

const SCREENS = [
  { width: 1280, height: 800 },
  { width: 390, height: 720 },
];
const RUNS = {
  "a classic task": "env=Pendulum-v1&algo=es&iterations=30&test=20",
  "a robot": "env=Hopper-v5&iterations=20&test=4",
  "the two mazes": "env=MazeHard&algo=ns-ga&seed=1&iterations=30&beside=ga",
  "a maze with members": "env=MazeMedium&algo=nsra-es&iterations=10",
  "an own task": "env=Python&iterations=10&test=20",
};
const MOST_CONTROLS = 12;

/** What of these is not wholly in the first screen, and the controls that are even partly in it. */
const measure = (page, wanted) =>
  page.evaluate(async (selectors) => {
    for (let frame = 0; frame < 3; frame++) await new Promise(requestAnimationFrame);
    const box = (it) => it.getBoundingClientRect();
    const fits = (it) =>
      it.checkVisibility() &&
      box(it).height > 4 &&
      box(it).top >= 0 &&
      box(it).bottom <= innerHeight;
    const controls = [
      ...document.querySelectorAll("a, button, input, select, summary, textarea, [tabindex='0']"),
    ];
    return {
      outside: selectors.filter((selector) => !fits(document.querySelector(selector))),
      controls: controls
        .filter(
          (it) => it.checkVisibility({ visibilityProperty: true }) && box(it).top < innerHeight,
        )
        .map((it) => it.id || it.textContent),
      pictures: ["#stage", "#curve"].map(
        (selector) => box(document.querySelector(selector)).height,
      ),
    };
  }, wanted);

describe("the first screen", needing("chromium"), () => {
  const open = useSite();

  for (const [name, spec] of Object.entries(RUNS)) {
    it(`of ${name} has the stage, the curve and the progress or verdict, and few controls`, async () => {
      const { link } = JSON.parse(evotab("train", spec, "--json"));
      const page = await open();
      const stages = spec.includes("beside") ? ["#stage", "#rival-stage"] : ["#stage"];
      async function checkAll(words) {
        for (const screen of SCREENS) {
          await page.setViewport(screen);
          for (const scheme of ["light", "dark"]) {
            await prefer(page, scheme);
            const { outside, controls, pictures } = await measure(page, [
              ...stages,
              "#curve",
              ...words,
            ]);
            assert.deepEqual([outside, await overflow(page, screen)], [[], 0], `${screen.width}`);
            assert.ok(controls.length <= MOST_CONTROLS, controls.join());
            assert.ok(Math.min(...pictures) >= 110, `${pictures} at ${screen.width}`);
          }
        }
      }
      await openPaused(page, link);
      await checkAll(["#headline", "#progress"]);
      await page.click("#pace [value=max]");
      await page.click("#train");
      await untilText(page, "#check", /^Verified/);
      await checkAll(["#verdict", "#check"]);
    });
  }

  it("shows the doors before the core has arrived", async () => {
    const page = await open.newPage();
    const session = await page.createCDPSession();
    const held = new Promise((resolve) => session.once("Fetch.requestPaused", resolve));
    await session.send("Fetch.enable", { patterns: [{ urlPattern: "*.wasm" }] });
    await page.goto("", { waitUntil: "domcontentloaded" });
    await held;
    await page.waitForFunction(() => performance.getEntriesByName("first-contentful-paint")[0]);
    for (const door of ["#door-humanoid", "#door-robot", "#door-novelty", "#door-own"]) {
      assert.ok(await isShown(page, `${door}:disabled b`), door);
      assert.ok(await (await page.$(door)).isIntersectingViewport(), door);
    }
    await session.send("Fetch.disable");
    await page.waitForSelector("#door-robot:enabled");
  });

  it("never asks for a press while the button is disabled", async () => {
    const page = await open.newPage();
    await page.evaluateOnNewDocument(() => {
      new MutationObserver(() => {
        const asks = /press/i.test(document.querySelector("#headline")?.textContent);
        window.asked = [...(window.asked ?? []), asks && document.querySelector("#train").disabled];
      }).observe(document, { subtree: true, childList: true, attributes: true });
    });
    await page.goto("#env=BallBeam&prompt=wait");
    await untilText(page, "#headline", /^Press Train/);
    assert.deepEqual([...new Set(await page.evaluate(() => window.asked))], [false]);
  });

  it("shows Python with its indentation on the last door", async () => {
    assert.match(await text(await open(), "#door-own code"), /:\n {2}def step.*:\n {4}self/);
  });

  it("lingers where novelty breaks out", async () => {
    const page = await open();
    const headlines = await watchText(page, "#headline");
    await page.click("#door-novelty");
    await untilText(page, "#stage-caption", /first to reach the goal/);
    await setClockRate(page, 10);
    await statusWhen(page, "done");
    // A run that went on would break out at one iteration after another.
    const lingering = (await headlines()).filter((it) => /breaks out, at iteration/.test(it));
    assert.equal(lingering.length, 1);
    assert.ok((await headlines()).join("\n").includes(`${lingering[0]}\nTraining`));
  });

  it("is at most 2.5 MB with gzip until the first iteration, with or without threads", async () => {
    for (const threads of [1, 2]) {
      const { gzip } = await firstLoad(await browserNamed(CHROMIUM), threads);
      assert.ok(gzip > 500_000 && gzip <= 2_500_000, `${gzip} bytes on ${threads}`);
    }
  });
});

describe("a link with its policy", needing("chromium"), () => {
  const open = useSite();

  it("plays a hopper that has learnt before it is retrained, and is then verified", async () => {
    const page = await open();
    await openPaused(page, HOPPER);
    await untilText(page, "#stage-score", /step [1-9]/);
    assert.match(await text(page, "#stage-caption"), /came with the link/);
    assert.match(await text(page, "#check"), /^Not yet verified/);
    await page.click("#pace [value=max]");
    await page.click("#train");
    await statusWhen(page, "done");
    assert.match(await text(page, "#check"), /^Verified/);
    assert.ok((await copyLink(page)).endsWith(HOPPER));
  });

  it("says so if the policy was swapped, as the command line does", async () => {
    assert.match(String(evotab("verify", MAZE)), /^Verified/);
    const swapped = MAZE.replace(/weights=./, "weights=0");
    assert.throws(() => evotab("verify", swapped), /policy is not the one/);
    await untilText(await open(`#${swapped}`), "#check", /^Not verified: the link’s policy is not/);
  });
});
