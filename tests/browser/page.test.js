import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  GOLDEN_LINKS,
  UNDER_WAY,
  copyLink,
  needing,
  openInPlace,
  pressOnce,
  setSetting,
  statusWhen,
  text,
  untilText,
  useSite,
  pickTask,
} from "./harness.js";

const QUICK = "env=CartPole&algo=es&iterations=12";
const picture = (page) => page.$eval("#stage", (canvas) => canvas.toDataURL());

describe("the page", needing("chromium"), () => {
  const open = useSite();

  it("trains, pauses, resumes, and its copied link is verified when opened afresh", async () => {
    const page = await open("?threads=2");
    await statusWhen(page, "idle");
    await page.click("#home-tasks");
    await page.click('#tasks [value="CartPole-v1"]');
    await pressOnce(page, UNDER_WAY, "#train");
    await page.click("#train");
    const paused = await statusWhen(page, "paused");
    const partial = await copyLink(page);

    const before = await picture(page);
    await page.waitForFunction(
      (old) => document.querySelector("#stage").toDataURL() !== old,
      { polling: "raf" },
      before,
    );
    assert.deepEqual(await statusWhen(page, "paused"), paused);

    await page.click("#train");
    await page.click("#pace [value=max]");
    const done = await statusWhen(page, "done");
    assert.match(await text(page, "#verdict"), /^Solved/);
    for (const [link, expected] of [
      [await copyLink(page), done],
      [partial, paused],
    ]) {
      const fresh = await open(link.replace("#", "?threads=1&pace=max#"));
      const status = await statusWhen(fresh, "done");
      assert.deepEqual([status.fingerprint, status.steps], [expected.fingerprint, expected.steps]);
      assert.match(await text(fresh, "#check"), /^Verified/);
    }
  });

  it("steps, replays, trains longer and takes a new seed", async () => {
    const page = await open("?pace=max");
    await pickTask(page, "CartPole-v1");
    for (const pattern of [/Paused at iteration 1 /, /Paused at iteration 2 /]) {
      await page.click("#step");
      await untilText(page, "#headline", pattern);
    }
    const press = async (id) => (
      await page.click(id),
      (await statusWhen(page, "done")).fingerprint
    );
    const fingerprintOf = async (spec) => (
      await openInPlace(page, spec),
      (await statusWhen(page, "done")).fingerprint
    );
    const twice = await fingerprintOf(QUICK.replace("12", "24"));
    const once = await fingerprintOf(QUICK);
    assert.equal(await press("#train"), once);
    assert.equal(await press("#longer"), twice);
    assert.notEqual(await press("#new-seed"), twice);
  });

  it("retrains on a change, keeps labelled ghosts, and goes back", async () => {
    const page = await open(`?pace=max#${QUICK}&sigma=0.1&seed=5`);
    const first = await statusWhen(page, "done");
    await setSetting(page, "sigma", "0,5");
    assert.notEqual((await statusWhen(page, "done")).fingerprint, first.fingerprint);
    await untilText(page, "#curve", /was sigma=0\.1/);
    assert.match(page.url(), /seed=5&.*sigma=0\.5/);
    await page.goBack();
    await page.waitForSelector(`#status[data-state=done][data-fingerprint="${first.fingerprint}"]`);
  });

  it("refuses a bad setting beside its control and keeps the run", async () => {
    const page = await open(`?pace=max#${QUICK}`);
    const done = await statusWhen(page, "done");
    await setSetting(page, "population", "7");
    assert.match(
      await text(page, "#setting-population-refusal"),
      /population must be an even number from 2 to/,
    );
    assert.deepEqual(await statusWhen(page, "done"), done);
  });

  it("explains a bad link and stays usable", async () => {
    const page = await open("?pace=max&threads=0");
    assert.match(await text(page, "#warnings"), /threads must be a whole number from 1 to 16/);
    for (const [spec, cause] of [
      ["env=CartPole&sigmma=1", /Did you mean sigma\?/],
      [GOLDEN_LINKS[0].slice(0, -3), /was cut/],
      [
        "env=CartPole&policy=mlp&hidden=256x256&population=1000",
        /more than the 160 MiB of a browser tab/,
      ],
      ["env=CartPole&algo=a<img src=x>b", /a<img src=x>b/],
    ]) {
      await openInPlace(page, spec);
      await statusWhen(page, "error");
      assert.match(await text(page, "#problem"), cause);
    }
    await page.click("#leave-refused");
    await pickTask(page, "CartPole-v1");
    await page.click("#train");
    await statusWhen(page, "done");
    assert.equal(await text(page, "#problem"), "");
  });

  it("tells an edited link from one that came out differently", async () => {
    const page = await open(`?pace=max#${GOLDEN_LINKS[0].replace(/seed=\d+/, "seed=999")}`);
    await statusWhen(page, "done");
    assert.match(await text(page, "#warnings"), /was edited/);
    assert.equal(await text(page, "#check"), "");
    await openInPlace(page, GOLDEN_LINKS[0].slice(0, -16) + "0".repeat(16));
    await statusWhen(page, "done");
    assert.match(await text(page, "#check"), /came out differently/);
  });

  it("warns of a pair that measured badly, and shows a title as text", async () => {
    const page = await open(
      "?pace=max#env=MazeHard&algo=ga&iterations=1&title=-.3cb-.3e-.48i-0.05",
    );
    assert.match(await text(page, "#warnings"), /solved this task in \d+ of \d+ seeds/);
    assert.equal(await text(page, "#title"), "<b>Hi 0.05");
  });

  it("shows no NaN when a policy diverges", async () => {
    const page = await open("?pace=max#env=LQR&algo=dvd&sigma=100&growth=2&iterations=3");
    await statusWhen(page, "done");
    assert.match(await text(page, "#verdict"), /^Diverged/);
    assert.doesNotMatch(await page.$eval("main", (main) => main.innerHTML), /NaN|Infinity/);
  });

  it("asks before a costly link, and pauses inside an iteration that would take minutes", async () => {
    const page = await open(
      "?pace=max#env=Pendulum&algo=es&population=512&episodes=512&horizon=10000",
    );
    await untilText(
      page,
      "#cost-text",
      /up to 786B steps, which may take about \d+ (minutes|hours)/,
    );
    await statusWhen(page, "idle");
    await page.click("#accept");
    await statusWhen(page, "running");
    await page.click("#train");
    assert.equal((await statusWhen(page, "paused")).steps, "0");
  });

  it("fits a phone", async () => {
    const page = await open("?pace=max#env=PointWide&preset=paper&iterations=3&beside=es", {
      width: 360,
      height: 740,
    });
    await statusWhen(page, "done");
    await page.$$eval("details:not(.menu)", (all) =>
      all.forEach((details) => (details.open = true)),
    );
    await page.waitForSelector("#small-charts svg");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  });
});
