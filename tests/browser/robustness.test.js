import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  copyLink,
  downloaded,
  evotab,
  fill,
  fixture,
  needing,
  setSetting,
  statusWhen,
  text,
  untilText,
  unzipped,
  useSite,
} from "./harness.js";

const GOLDEN = fixture("golden_robustness.txt").trim();
const CELLS = fixture("golden_robustness.csv");

/** The mean in the golden row that starts like this, as the page rounds it. */
function goldenMean(start) {
  const row = CELLS.split("\n").find((line) => new RegExp(`^${start},`).test(line));
  return String(Number(Number(row.split(",").at(-2)).toFixed(1)));
}

describe("robustness", needing("chromium"), () => {
  const open = useSite();

  it("opens a link to a grid with the command line's numbers, and plays the cell that is clicked", async () => {
    const page = await open(`#${GOLDEN}`);
    await statusWhen(page, "done");
    assert.equal(unzipped(await downloaded(page, "#study-export"))["cells.csv"], CELLS);

    // After the paper come the cells, from the bottom left, across and then up.
    await (await page.$$("#second-grid rect"))[1 + 9 + 11 * 2].click();
    await untilText(page, "#cell-score", /cart mass ×1.4 · pole mass ×0.7/);
    assert.ok(
      (await text(page, "#cell-caption")).includes(` ${goldenMean("b,.*,grid,,1.4,0.7")} there`),
    );
    await page.focus("#second-grid");
    await page.keyboard.press("ArrowUp");
    await untilText(page, "#cell-caption", /with cart mass ×1.4 and pole mass ×0.8/);

    await page.select("#family", "adversarial dynamics");
    assert.equal(await text(page, "#matrix tbody tr:first-child td:last-child"), "n/a");
    assert.match(await text(page, "#study-tables"), /does not see the parameters/);
    await page.select("#family", "adversarial process");
    await page.click("#matrix tbody tr:first-child td:last-child button");
    await untilText(
      page,
      "#cell-caption",
      /adversarial process perturbations with probability 0.5/,
    );
    assert.ok(
      (await text(page, "#cell-caption")).includes(
        ` ${goldenMean("a,.*,adversarial process,0.5")} there`,
      ),
    );
    await page.waitForFunction(
      () => {
        const canvas = document.querySelector("#cell-stage");
        const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
        return data.some((red, at) => at % 4 === 0 && red === 0xc8 && data[at + 1] === 0x1e);
      },
      { polling: "raf" },
    );

    await page.select("#agent", "seed 2");
    await page.click("#open-agent");
    await untilText(page, "#check", /^Verified/);
  });

  it("goes from a trpo run to its stress test, whose link the command line verifies", async () => {
    const page = await open(
      "?pace=max#env=InvertedPendulum&algo=trpo&iterations=5&batch=500&horizon=50",
    );
    await statusWhen(page, "done");
    await untilText(page, "#curve", /standard deviation/);
    await untilText(page, "#small-charts", /KL divergence[^]*entropy/);
    await page.click("#test-robustness");
    await untilText(page, "#study-verdict", /Unperturbed, it scores/);
    await fill(page, "#study-test-episodes", 3);
    await untilText(page, "#methods", /played 3 fresh episodes/);
    await statusWhen(page, "done");
    assert.match(String(evotab("verify", await copyLink(page))), /^Verified/);
  });

  it("refuses adversarial dynamics against hidden parameters, and keeps the settings", async () => {
    const page = await open("?pace=max#env=CartPole&perturb=dynamics&iterations=2");
    const { fingerprint } = await statusWhen(page, "done");
    await setSetting(page, "range", 0.5);
    await page.select("#setting-attack", "adversarial");
    assert.match(await text(page, "#setting-attack-refusal"), /not applicable/);
    assert.equal((await statusWhen(page, "done")).fingerprint, fingerprint);
  });

  it("fits a phone", async () => {
    const page = await open(`#${GOLDEN}`, { width: 360, height: 740 });
    await statusWhen(page, "done");
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  });
});
