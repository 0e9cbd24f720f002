// How the page feels: its first load, its answers while it trains, and its memory.

import { statusWhen } from "../scripts/lib/browsers.js";
import { firstLoad } from "../scripts/lib/first-load.js";
import { HOPPER } from "../www/views/door-links.js";
import { footprint } from "./lib/footprint.js";
import { snake, taskWith } from "./lib/made-tasks.js";
import { printTable, withRange } from "./lib/tables.js";
import { withSite } from "./lib/training.js";

/** @import { Page } from "puppeteer-core" */
/** @import { Open } from "./lib/training.js" */

const ROUNDS = 5;
const WINDOW = { width: 1280, height: 900 };
const FIRST_VISIT = "env=MazeHard&algo=ns-ga&seed=1&beside=ga";
const BUSY = {
  "The first visit's mazes": FIRST_VISIT,
  "Pendulum, 16x16": "env=Pendulum&algo=es&hidden=16x16",
  "PointWide, dvd": "env=PointWide&algo=dvd",
  "Pendulum, with every panel":
    "env=Pendulum&algo=es&panels=stage.curve.hands.landscape.actions.network.rule",
};

/** The largest that are allowed. A tape's loop goes round until its step is nearly a million operations. */
const LARGEST = {
  "A robot of 32 joints, whose links collide": snake(30, true),
  "A tape of nearly a million operations a step": taskWith(
    `turns = 0\nwhile turns < 90 + a * 1e-9:\n  turns += 1\n${"  a = abs(a * 0.9 - 0.3)\n".repeat(3300)}`,
  ),
};

/** @param {[string, string]} file */
async function draftOf(file) {
  const { status, printed } = await footprint(
    "algo=es&population=30&episodes=1&iterations=1&horizon=1&validation=1&test=1",
    file,
  );
  if (status !== 0) throw new Error(printed);
  const pairs = new URLSearchParams(JSON.parse(printed).link);
  const kept = ["env", "algo", "population", "episodes", "model", "source"].filter((key) =>
    pairs.has(key),
  );
  return `${kept.map((key) => `${key}=${pairs.get(key)}`).join("&")}&horizon=20&iterations=1000`;
}

const nap = (/** @type {number} */ ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * The milliseconds from pressing the main button until something matches.
 * @param {Page} page
 * @param {string} selector
 * @returns {Promise<number>}
 */
const pressUntil = (page, selector) =>
  page.evaluate(
    (wanted) =>
      new Promise((resolve) => {
        const pressed = performance.now();
        new MutationObserver(
          () => document.querySelector(wanted) && resolve(performance.now() - pressed),
        ).observe(document.body, { attributes: true, subtree: true });
        document.getElementById("train")?.click();
        if (document.getElementById("accept")?.checkVisibility())
          document.getElementById("accept")?.click();
      }),
    selector,
  );

/** @param {Open} open */
async function load(open) {
  const rows = [["Threads", "Brotli, kB", "gzip, kB"]];
  const blank = await open("");
  for (const threads of [1, 2]) {
    const { brotli, gzip } = await firstLoad(blank.browser(), threads);
    rows.push([String(threads), ...[brotli(), gzip].map((bytes) => (bytes / 1000).toFixed(0))]);
  }
  printTable("All that is loaded until the first iteration", rows);
  const seconds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const context = await blank.browser().createBrowserContext();
    const page = await context.newPage();
    await page.goto(`${blank.url()}#${HOPPER}`);
    const playing = () =>
      /step [1-9]/.test(document.getElementById("stage-score")?.textContent ?? "") &&
      performance.now();
    seconds.push(Number(await (await page.waitForFunction(playing)).jsonValue()) / 1000);
    await context.close();
  }
  printTable("A Hopper link with its policy, and an empty cache", [
    ["Seconds until it plays"],
    [withRange(seconds, 2)],
  ]);
}

/** @param {Open} open */
async function answers(open) {
  const rows = [["Run", "First point, ms", "Longest task, ms", "Pause, ms"]];
  const largest = await Promise.all(
    Object.entries(LARGEST).map(async ([name, file]) => [name, await draftOf(file)]),
  );
  for (const [name, spec] of [...Object.entries(BUSY), ...largest]) {
    /** @type {number[][]} */
    const found = [[], [], []];
    for (let round = 0; round < ROUNDS; round++) {
      // A draft in the history is offered and not trained.
      const page = await open("?threads=2");
      await page.evaluate((draft) => {
        history.replaceState({ draft }, "");
        dispatchEvent(new PopStateEvent("popstate"));
      }, spec);
      await nap(500);
      found[0].push(await pressUntil(page, "#curve[aria-label*='at iteration']"));
      // Tasks of under 50 ms are not reported, so 0 stands for none above that.
      const longest = () =>
        new Promise((resolve) => {
          const lengths = [0];
          new PerformanceObserver((list) =>
            lengths.push(...list.getEntries().map(({ duration }) => duration)),
          ).observe({ type: "longtask" });
          setTimeout(() => resolve(Math.max(...lengths)), 4000);
        });
      found[1].push(Number(await page.evaluate(longest)));
      found[2].push(await pressUntil(page, "#status[data-state=paused]"));
      await page.close();
    }
    rows.push([name, ...found.map((values) => withRange(values, 0))]);
  }
  printTable("While it trains, on 2 threads", rows);
}

/**
 * In MiB. The worker's one-thread build grows its memory as it needs it, so that shows a leak.
 * @param {Page} page
 */
async function memoryOf(page) {
  const wasm = async (/** @type {string} */ main) =>
    (await (await import(new URL("pkg/single/evotab.js", main).href)).default()).memory.buffer
      .byteLength;
  const main = await page.$eval("script", (script) => script.src);
  await (await page.createCDPSession()).send("HeapProfiler.collectGarbage");
  const [worker] = page.workers();
  const sizes = [
    await worker.evaluate(wasm, main),
    await page.evaluate(wasm, main),
    (await page.metrics()).JSHeapUsedSize,
  ];
  return sizes.map((bytes) => (bytes / 2 ** 20).toFixed(1));
}

/** @param {Open} open */
async function memory(open) {
  const rows = [["After", "Worker's wasm, MiB", "Page's wasm, MiB", "Page's JS, MiB"]];
  const restarted = await open(
    "?threads=1&pace=max#env=Point&algo=dvd&population=20&iterations=5&test=5",
  );
  for (let restart = 1; restart <= 200; restart++) {
    await statusWhen(restarted, "done");
    await pressUntil(restarted, "#status[data-state=done]");
    if ([20, 100, 200].includes(restart))
      rows.push([`${restart} restarts`, ...(await memoryOf(restarted))]);
  }
  await restarted.close();
  const page = await open(
    "?threads=1&pace=max#env=MazeMedium&algo=ns-ga&population=16&horizon=100&iterations=10000000",
  );
  await page.click("#accept");
  for (let minute = 1; minute <= 10; minute++) {
    await nap(60_000);
    if ([1, 5, 10].includes(minute))
      rows.push([`${minute} min of one run`, ...(await memoryOf(page))]);
  }
  await statusWhen(page, "running");
  printTable(`Memory (${await page.$eval("#headline", (line) => line.textContent)})`, rows);
}

/** @param {string[]} only Of load, answers and memory; none is all. */
export const page = (...only) =>
  withSite("chromium", async (open) => {
    for (const [name, part] of Object.entries({ load, answers, memory }))
      if (only.length === 0 || only.includes(name)) await part((ending) => open(ending, WINDOW));
  });
