import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import {
  copyLink,
  downloaded,
  needing,
  press,
  setSetting,
  statusWhen,
  text,
  untilText,
  useSite,
} from "./harness.js";

/** Where a spot of the 300 by 200 arena is on the screen. */
async function onScreen(page, [x, y]) {
  // A notice that comes or goes resizes the stage, which may take several frames to settle.
  await page.$eval("#stage", async (stage) => {
    for (let [last, still] = ["", 0]; still < 4;) {
      await new Promise(requestAnimationFrame);
      still = last === (last = JSON.stringify(stage.getBoundingClientRect())) ? still + 1 : 0;
    }
  });
  const box = await (await page.$("#stage")).boundingBox();
  const unit = Math.min(box.width / 306, box.height / 206);
  return [box.x + box.width / 2 + (x - 150) * unit, box.y + box.height / 2 + (y - 100) * unit];
}

async function drag(page, from, to = from) {
  await page.mouse.move(...(await onScreen(page, from)));
  await page.mouse.down();
  await page.mouse.move(...(await onScreen(page, to)), { steps: 4 });
  await page.mouse.up();
}

const setting = (page, key) => page.$eval(`#setting-${key}`, (input) => input.value);

describe("novelty and diversity on the page", needing("chromium"), () => {
  const open = useSite();

  it("leads a first visit from one click to a drawn maze that is shared and reproduced", async () => {
    const page = await open("?pace=max");
    await page.click("#door-novelty");
    await statusWhen(page, "done");
    assert.match(await text(page, "#story-text"), /Chasing reward got stuck.*found the way/);
    await page.click("#draw-wall");
    await statusWhen(page, "idle");

    await drag(page, [150, 40], [150, 160]);
    await drag(page, [100, 0], [100, 200]);
    assert.match(await text(page, "#warnings"), /no way through/);
    await press(page, "#tool [value=erase]");
    await drag(page, [101, 90]);
    await press(page, "#tool [value=start]");
    await drag(page, [148, 100]);
    assert.match(await text(page, "#problem"), /start is within 8 units of a wall/);
    await press(page, "#tool [value=goal]");
    await drag(page, [200, 60]);
    await press(page, "#clear");
    await press(page, "#undo");
    await page.reload();
    await page.waitForSelector("#train:enabled");
    assert.deepEqual(
      [await setting(page, "walls"), await setting(page, "goal")],
      ["150x40x150x160", "200x60"],
    );

    await setSetting(page, "iterations", 4);
    await page.click("#train");
    const done = await statusWhen(page, "done");
    const fresh = await open((await copyLink(page)).replace("#", "?pace=max#"));
    assert.equal((await statusWhen(fresh, "done")).fingerprint, done.fingerprint);
    assert.match(await text(fresh, "#check"), /^Verified/);
    assert.equal(await setting(fresh, "walls"), "150x40x150x160");
  });

  it("shows DvD's charts, and plays and saves the member that is clicked", async () => {
    const page = await open("?pace=max#env=PointWide&algo=dvd&preset=paper&iterations=10");
    await statusWhen(page, "done");
    await untilText(page, "#small-charts", /bandit/);
    const titles = await page.$$eval("#small-charts h2", (all) =>
      all.map((title) => title.textContent),
    );
    assert.deepEqual(titles, [
      "Diversity",
      "Volume that the members span",
      "Weight of diversity",
      "Distances between members",
      "The bandit's beliefs",
    ]);
    assert.match(await text(page, "#curve"), /member 5/);

    await page.select("#cast", "Member 3");
    await untilText(page, "#stage-caption", /^Member 3,/);
    const policy = JSON.parse(readFileSync(await downloaded(page, "#save-json"), "utf8"));
    assert.deepEqual([policy.format, policy.member, policy.layers.length], ["evotab-policy", 3, 3]);
  });

  for (const [algo, mark] of [
    ["map-elites", "rect"],
    ["ns-ga", "circle"],
  ]) {
    it(`plays the ${mark} of ${algo} that is clicked, to the return that it was kept for`, async () => {
      const page = await open(`?pace=max#env=MazeMedium&algo=${algo}&iterations=4&horizon=60`);
      await statusWhen(page, "done");
      await untilText(page, "#map", /return/);
      await page.$eval("#map", (map) => map.scrollIntoView());
      const spot = await page.$$eval(`#map ${mark}`, (marks) => {
        const { x, y, width, height } = marks[2].getBoundingClientRect();
        return [x + width / 2, y + height / 2];
      });
      await page.mouse.click(...spot);
      await untilText(page, "#stage-caption", /^A policy in the archive/);
      const [, score] = /scored ([\d.]+)\.$/.exec(await text(page, "#stage-caption"));
      await untilText(page, "#stage-score", new RegExp(`step 60 · return ${score}$`));
    });
  }
});
