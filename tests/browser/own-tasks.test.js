import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { paste, pressWithControl } from "./editing.js";
import { copyLink, downloaded, evotab, isShown, needing, press, reload } from "./harness.js";
import { scratchFolder, statusWhen, text, untilText, useSite, valueOf } from "./harness.js";

const STARTER = new URL("../../crates/compiler/src/templates/starter.py", import.meta.url);
const SOURCE = readFileSync(STARTER, "utf8").replace(/gym\.register.*/, "");

const loaded = (page) =>
  page.evaluate(() =>
    performance
      .getEntriesByType("resource")
      .map(({ name }) => name)
      .join(),
  );

describe("a Gymnasium file of one's own", needing("chromium"), () => {
  const open = useSite();

  it("is pasted with a mistake, marked, mended, trained, and verified in a fresh tab", async () => {
    const page = await open("?pace=max#env=CartPole-v1&iterations=1");
    await statusWhen(page, "done");
    const ON_DEMAND = [/pkg\/compiler\/\w+\.wasm/, /\/editor-/];
    for (const part of ON_DEMAND) assert.doesNotMatch(await loaded(page), part);
    await paste(
      page,
      SOURCE.replace("force / self.mass * self.dt", "force / self.mass * self.dtt"),
    );
    await untilText(
      page,
      "#source-problem",
      /Line 25: AttributeError: Parking has no attribute dtt/,
    );
    for (const part of ON_DEMAND) assert.match(await loaded(page), part);
    await reload(page);
    await page.waitForSelector(".cm-lintRange-error");
    assert.match(await text(page, ".cm-lintRange-error"), /^self\.speed \+=/);

    await page.click(".cm-lintRange-error");
    await page.keyboard.press("End");
    await page.keyboard.press("Backspace");
    await page.waitForSelector(".cm-lintRange-error", { hidden: true });
    await pressWithControl(page, "Enter");
    await untilText(page, "#verdict", /The best policy averages .*; a random policy averages/);
    assert.equal(await valueOf(page, "#env"), "Python");
    await page.click("#show-episode");
    assert.ok(await isShown(page, ".signals"));
    const [link, file] = [await copyLink(page), await downloaded(page, "#source-save")];
    assert.ok(link.endsWith(JSON.parse(evotab("train", `env=${file}`, "--json")).link));

    const fresh = await open(`?pace=max${new URL(link).hash}`);
    await untilText(fresh, "#check", /^Verified/);
  });

  it("is a wrapper when the reward is edited, and both returns are shown", async () => {
    const page = await open("?pace=max#env=HalfCheetah-v5&iterations=8&horizon=100&test=4");
    await statusWhen(page, "done");
    await page.click("#source-card summary");
    await untilText(page, ".cm-content", /To run backwards/);
    const example = await page.waitForSelector(".cm-line::-p-text(# reward = -info)");
    await example.click();
    await pressWithControl(page, "/");
    await press(page, "#source-use");
    await untilText(
      page,
      "#verdict",
      /in the wrapper's reward; .* It gets −\d.* in the reward of the base task/,
    );
    await untilText(page, "#stage-score", /return .* base task’s/);
  });

  it("is chosen among several classes, and is refused at once if it recurses for ever", async () => {
    const page = await open("?pace=max#env=Python&iterations=1");
    await page.waitForSelector(".cm-content");
    const file = join(scratchFolder(), "two.py");
    const endless = SOURCE.replace("Parking", "Endless").replace(
      "self.steps += 1",
      "self.step(action)",
    );
    writeFileSync(file, SOURCE + endless);
    await (await page.$("#source-file")).uploadFile(file);
    await untilText(page, "#source-problem", /several tasks/);
    await page.select("#source-class", "endless");
    await untilText(page, "#source-problem", /goes too deep/);
    await page.select("#source-class", "parking");
    await press(page, "#source-use");
    await untilText(page, "#verdict", /random policy/);
  });
});
