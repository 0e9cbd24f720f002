// What the page says and gives is about what really ran.

import assert from "node:assert/strict";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import {
  PHONE,
  downloaded,
  evotab,
  fill,
  isShown,
  needing,
  openInPlace,
  pressOnce,
  scratchFolder,
  statusWhen,
  text,
  untilText,
  unzipped,
  useSite,
  valueOf,
  watchText,
} from "./harness.js";
import { workbookOf } from "./list-files.js";

const STUDY = "kind=comparison&env=CartPole&a.algo=es&b.algo=ars&seeds=2&budget=3000&test=4";

const scrub = (page, value) =>
  page.$eval(
    "#timeline",
    (slider, to) => Object.assign(slider, { value: to }).dispatchEvent(new Event("change")),
    value,
  );

describe("a run's page", needing("chromium"), () => {
  const open = useSite();

  it("records one clip of a run at full speed, and says so", async () => {
    const page = await open("?pace=max&threads=1#env=Pendulum-v1&iterations=1500&horizon=30");
    await page.waitForSelector("#save-clip:enabled");
    const labels = await watchText(page, "#save-clip");
    await page.evaluate(() => {
      const { start } = MediaRecorder.prototype;
      MediaRecorder.prototype.start = function () {
        self.recordings = (self.recordings ?? 0) + 1;
        start.call(this);
      };
    });
    await pressOnce(page, "#recording:not([hidden])", "#save-clip");
    assert.ok(statSync(await downloaded(page, "#save-clip")).size > 2000);
    assert.deepEqual(await labels(), ["Recording…", "Video clip"]);
    assert.equal(await page.evaluate(() => self.recordings), 1);
  });

  it("takes both mazes and their dots back with the slider", async () => {
    const page = await open("?pace=max#env=MazeHard&algo=ns-ga&seed=1&beside=ga&iterations=30");
    await statusWhen(page, "done");
    await page.click("#stage-card .motion");
    const inked = () =>
      page.$eval("#stage", async (canvas) => {
        for (let frame = 0; frame < 6; frame++) await new Promise(requestAnimationFrame);
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return data.reduce((sum, value) => sum + 255 - value, 0);
      });
    await scrub(page, 30);
    await untilText(page, "#rival-caption", /after iteration 30/);
    const before = await inked();
    await scrub(page, 0);
    await untilText(page, "#rival-caption", /after iteration 0/);
    assert.ok((await inked()) < 0.97 * before);
  });

  it("gives small scores their digits, and a flat landscape a note", async () => {
    const page = await open(
      "?pace=max#env=Cycling&algo=pr2-q&seed=1&prompt=x&controls=all-run.all-method&target=-0.01",
    );
    await page.click("#train");
    await untilText(page, "#requirements", /it scores −0\.0\d+, short of −0\.01/);
    await openInPlace(page, "env=CartPole&horizon=5&iterations=2");
    await statusWhen(page, "done");
    await page.click("#show-landscape");
    await untilText(page, "#landscape", /Every policy here scores 5\./);
    assert.doesNotMatch(await text(page, "#landscape"), /e−1/);
  });

  it("leaves the arrow keys to push once the physics are reset", async () => {
    const page = await open("?pace=max#env=CartPole&iterations=2");
    await statusWhen(page, "done");
    await page.click("#show-hands");
    await page.focus("#physics-gravity");
    await page.keyboard.press("ArrowRight");
    await page.click("#physics-reset");
    await page.keyboard.down("ArrowRight");
    await untilText(page, "#stage-score", /pushed by you/);
    assert.equal(await valueOf(page, "#physics-gravity"), "0");
  });

  it("judges a prediction only by the lesson's own run", async () => {
    const page = await open("?pace=max#kind=lesson&lesson=two-learners&step=1");
    await fill(page, "#payoff-0", "9");
    await page.click("#guide-options label:nth-child(2)");
    await page.click("#guide-run");
    await untilText(page, "#guide-answer", /^Your run is not the lesson’s/);
    await page.click("#guide-restore");
    await untilText(page, "#guide-answer", /^As you predicted/);
  });

  it("quotes a preset's measured rate only for the preset", async () => {
    const page = await open("#env=Pendulum&algo=ns-es&prompt=wait");
    assert.match(await text(page, "#run-warnings"), /of 10 seeds/);
    await openInPlace(page, "env=Pendulum&algo=ns-es&neighbours=5&prompt=wait");
    assert.equal(await text(page, "#run-warnings"), "");
  });

  it("marks a workbook against the homework as handed out, after a preview", async () => {
    const handedOut = "env=CartPole&iterations=2&test=4&controls=all-run&target=5";
    const page = await open(`?pace=max#${handedOut}`);
    await fill(page, "#setting-seed", "7");
    await page.click("#train");
    await statusWhen(page, "done");
    const link = page.url();
    await page.click("#mark-class");
    assert.equal(new URL(await valueOf(page, "#assignment")).hash, `#${handedOut}`);
    const isLoaded = () =>
      performance.getEntriesByType("resource").some(({ name }) => name.includes("unpack"));
    assert.equal(await page.evaluate(isLoaded), false);
    const path = join(scratchFolder(), "class.xlsx");
    writeFileSync(
      path,
      workbookOf({
        Class: [
          ["Name", "Link"],
          ["Łukasz", link],
          ["Bob", ""],
        ],
      }),
    );
    await (await page.$("#list-file")).uploadFile(path);
    await untilText(page, "#preview", /Łukasz….*fp=.*Bobno link/);
    assert.equal(await page.evaluate(isLoaded), true);
    await page.click("#check-start");
    await untilText(page, "#tally", /^1 of 2 passed/);
    assert.doesNotMatch(await text(page, "#marks"), /handed out/);
  });
});

describe("a study's page", needing("chromium"), () => {
  const open = useSite();

  it("exports the edit just made, in a link that the command line verifies", async () => {
    const page = await open(`#${STUDY}`);
    await statusWhen(page, "done");
    await page.type("#arm-a-label", "mine");
    const link = await page.evaluate(() => {
      document.querySelector("#share").click();
      return document.querySelector("#link").value;
    });
    assert.match(link, /a\.label=mine/);
    await page.$eval("#study-threshold", (input) => {
      input.closest("details").open = true;
      input.select();
    });
    await page.type("#study-threshold", "33");
    const report = unzipped(await downloaded(page, "#study-export"))["report.md"];
    const [exported] = report.match(/http\S+/);
    assert.match(exported, /threshold=33&.*a\.label=mine/);
    for (const each of [link, exported]) assert.match(String(evotab("verify", each)), /^Verified/);

    const png = readFileSync(await downloaded(page, "#study-png"));
    assert.equal(String(png.subarray(37, 41)), "pHYs");
    assert.ok(Math.abs((1000 * png.readUInt32BE(16)) / png.readUInt32BE(41) - 85) < 0.3);
  });

  it("keeps its numbers in sight on a phone", async () => {
    const page = await open(
      `#${STUDY}&a.label=a-rather-long-label-for-the-first-of-the-two-arms`,
      PHONE,
    );
    await statusWhen(page, "done");
    const right = await page.$eval(
      "#study-tables td",
      (cell) => cell.getBoundingClientRect().right,
    );
    assert.ok(right < 0.6 * PHONE.width, String(right));
  });

  it("tests a paused run as far as it has come", async () => {
    const page = await open("#env=CartPole&iterations=40&prompt=wait");
    for (const reached of [1, 2]) {
      await page.click("#step");
      await untilText(page, "#headline", new RegExp(`Paused at iteration ${reached} `));
    }
    await page.click("#test-robustness");
    await untilText(page, "#methods", /reached 2 iterations/);
  });

  it("opens a maze's study on a test that applies", async () => {
    const page = await open(
      "#kind=robustness&env=MazeMedium&seeds=1&unit=iterations&budget=1&test-episodes=1",
    );
    await statusWhen(page, "done");
    assert.equal(await valueOf(page, "#family"), "random observation");
    assert.ok(await isShown(page, "#matrix button"));
  });

  it("plays a cell's worst seed, and gives each seed's score", async () => {
    const tests = "grid=off&test-perturb=process&test-episodes=4&test-levels=2";
    const page = await open(
      `#kind=robustness&env=CartPole&seeds=4&first-seed=2&unit=iterations&budget=4&${tests}`,
    );
    await statusWhen(page, "done");
    await page.click("#matrix td:last-child button");
    await untilText(page, "#cell-caption", /probability 0\.5/);
    const options = await page.$$eval("#agent option", (all) =>
      all.map((it) => [Number(it.text.split(": ")[1]), it.selected]),
    );
    const scores = options.map(([score]) => score);
    assert.equal(new Set(scores).size, 4);
    assert.equal(options.find(([, chosen]) => chosen)[0], Math.min(...scores));
  });
});
