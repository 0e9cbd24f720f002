import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  copyLink,
  evotab,
  fill,
  needing,
  statusWhen,
  text,
  untilText,
  useSite,
  pickTask,
} from "./harness.js";

const fingerprintOf = (spec) => JSON.parse(evotab("train", spec, "--json")).fingerprint;
const chartTitles = (page) =>
  page.$$eval("#small-charts h2", (all) => all.map((heading) => heading.textContent));

describe("games on the page", needing("chromium"), () => {
  const open = useSite();

  for (const [kind, spec, chart] of [
    ["a surface", "env=TwoQuadratics&algo=maddpg&warm-up=100&iterations=6", "How far off they are"],
    ["a payoff table", "env=Cycling&algo=pr2-q", "How far from an equilibrium"],
    ["a crowd", "env=BeautyContest&algo=es&players=5&iterations=20", "How far off they are"],
    ["particles", "env=Tag&algo=es&iterations=5&test=20", "Catches in an episode"],
  ]) {
    it(`plays one with ${kind}, to the command line's bits`, async () => {
      const page = await open(`?pace=max#${spec}`);
      assert.equal((await statusWhen(page, "done")).fingerprint, fingerprintOf(spec));
      await untilText(page, "#stage-caption", /as they ended/);
      await untilText(page, "#stage-score", /return/);
      await page.waitForSelector("#small-charts svg");
      assert.ok((await chartTitles(page)).includes(chart));
    });
  }

  it("retrains on an edited payoff, which travels in the link, and refuses a bad one", async () => {
    const page = await open("?pace=max#env=PrisonersDilemma&algo=gradient-ascent");
    const before = await statusWhen(page, "done");
    await fill(page, "#payoff-0", "five");
    assert.match(await text(page, "#payoffs-refusal"), /must be a number.*five/);
    assert.deepEqual(await statusWhen(page, "done"), before);

    await fill(page, "#payoff-0", "5.5");
    const after = await statusWhen(page, "done");
    assert.notEqual(after.fingerprint, before.fingerprint);
    const fresh = await open((await copyLink(page)).replace("#", "?pace=max#"));
    await statusWhen(fresh, "done");
    assert.match(await text(fresh, "#check"), /^Verified/);
    assert.equal(await fresh.$eval("#payoff-0", (input) => input.value), "5.5");

    await fresh.click("#add-action");
    assert.equal((await fresh.$$("#payoffs input")).length, 18);
  });

  it("offers only the learners that suit a task, and lists them when a link has another", async () => {
    const page = await open("#env=Spread&algo=pr2-q");
    assert.match(await text(page, "#problem"), /needs a payoff table. These do: es, .*maddpg/);
    await page.click("#leave-refused");
    await pickTask(page, "Spread");
    const offered = await page.$$eval("#algo option", (all) => all.map(({ value }) => value));
    assert.deepEqual(
      ["es", "maddpg", "pr2-q", "trpo"].filter((id) => offered.includes(id)),
      ["es", "maddpg"],
    );
  });
});
