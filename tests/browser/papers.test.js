import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  copyLink,
  evotab,
  fill,
  isShown,
  needing,
  statusWhen,
  text,
  untilText,
  useSite,
} from "./harness.js";

describe("the papers' experiments", needing("chromium"), () => {
  const open = useSite();

  it("state their claims, and end with the command line's verdicts", async () => {
    const page = await open("#kind=comparison&ready=ars-hopper&seeds=2&budget=32");
    await statusWhen(page, "done");
    await untilText(page, "#claims", /about 1,973 episodes\.not tested/);
    assert.match(await text(page, "#study-tables"), /short of the target/);
    const printed = String(evotab("verify", await copyLink(page)));
    assert.ok(
      printed.includes((await text(page, "#claims li:last-child .caption")).replaceAll("−", "-")),
    );

    await fill(page, "#arm-b-settings", "lr=1");
    await untilText(page, "#loss-text", /no longer the paper's experiment/);
    assert.equal(await isShown(page, "#claims-card"), false);

    await page.click(`#experiments [value="kind=robustness&ready=damage-cheetah"]`);
    await untilText(page, "#claims-title", /Gaits and damage/);
    assert.equal(await text(page, "#claims-sizes [aria-pressed=true]"), "Quick");
  });

  it("damage a robot that has a map, and play its champion beside its best gait", async () => {
    const page = await open(
      "?pace=max#env=Hopper&algo=map-elites&seed=1&iterations=5&horizon=60&test=2",
    );
    await statusWhen(page, "done");
    await page.click("#test-damage");
    await untilText(page, "#study-verdict", /with a damaged motor: the champion scores/);
    await untilText(page, "#gait-caption", /Its cell is at/);
    await page.click("#injuries button:last-child");
    const [champion] = (await text(page, "#harms tbody tr:nth-child(6) td")).match(/[\d.]+/) ?? [];
    await untilText(page, "#champion-caption", new RegExp(`now ${champion}\\.$`));
    await untilText(page, "#gait-score", /step [1-9]/);
    assert.match(String(evotab("verify", await copyLink(page))), /^Verified/);
  });
});
