// A study's figure as a PDF, rendered as a reader would see it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { which } from "../../scripts/lib/shell.js";
import { PHONE, downloaded, fill, needing, statusWhen, untilText, useSite } from "./harness.js";

const STUDY = "kind=comparison&env=CartPole&a.algo=es&b.algo=ars&seeds=2&budget=3000&test=4";
const LACKING = "pdftoppm was not found: install Poppler's tools";
const needingPoppler = { skip: !process.env.CI && !which("pdftoppm") && LACKING };

/**
 * Draws a PDF with a pixel for each unit of its SVG.
 * @returns A function that gives the left, top, right and bottom edges of the ink within a box.
 */
function rendered(path, width, height) {
  const size = ["-scale-to-x", String(width), "-scale-to-y", String(height)];
  const picture = execFileSync("pdftoppm", ["-gray", ...size, path], { maxBuffer: 1 << 26 });
  const pixels = picture.subarray(-width * height);
  return (left, top, right, bottom) => {
    let ink = null;
    for (let y = Math.max(0, Math.round(top)); y < Math.min(height, bottom); y++) {
      for (let x = Math.max(0, Math.round(left)); x < Math.min(width, right); x++) {
        if (pixels[y * width + x] > 128) continue;
        ink = ink ? [Math.min(ink[0], x), ink[1], Math.max(ink[2], x), y] : [x, y, x, y];
      }
    }
    return ink;
  };
}

/** The PDF has its labels where the SVG anchors them, and none reaches its edge. */
async function checkPdf(page) {
  const svg = readFileSync(await downloaded(page, "#study-svg"), "utf8");
  const [width, height] = /viewBox="0 0 (\d+) (\d+)"/.exec(svg).slice(1).map(Number);
  const inkIn = rendered(await downloaded(page, "#study-pdf"), width, height);
  const labels = [...svg.matchAll(/<text ([^>]*)>\s*([^<]*?)\s*</g)].map(
    ([, attributes, words]) => {
      const number = (name) => Number(new RegExp(`\\b${name}="([^"]*)"`).exec(attributes)[1]);
      return { x: number("x"), y: number("y"), em: number("font-size"), attributes, words };
    },
  );
  const near = (found, wanted, { em, words }) =>
    assert.ok(Math.abs(found - wanted) < 0.15 * em, `“${words}” is at ${found}, not ${wanted}`);

  const ticks = labels.filter(({ attributes }) => attributes.includes('text-anchor="end"'));
  assert.ok(ticks.length >= 3);
  for (const tick of ticks) {
    const { x, y, em } = tick;
    const [, top, right, bottom] = inkIn(x - em, y - em, x + 0.2 * em, y + em);
    near((top + bottom) / 2, y, tick);
    near(right, x, tick);
  }
  const title = labels.find(({ words }) => words === "training steps");
  const [left, , right] = inkIn(0, title.y - title.em / 2, width, height);
  near((left + right) / 2, title.x, title);
  assert.equal(inkIn(0, 0, 4, height) ?? inkIn(0, height - 4, width, height), null);
}

describe("a study's PDF", needing("chromium"), () => {
  const open = useSite();

  async function finished(viewport) {
    const page = await open(`#${STUDY}`, viewport);
    await statusWhen(page, "done");
    return page;
  }

  it("has each label in its place", needingPoppler, async () => checkPdf(await finished()));

  it("is made by an exported page too", needingPoppler, async () => {
    const page = await finished();
    await page.click("#share");
    await page.goto(pathToFileURL(await downloaded(page, "#save-html")).href);
    await statusWhen(page, "done");
    await checkPdf(page);
  });

  it("names a letter that its font lacks, in view of the button that was pressed", async () => {
    const page = await finished(PHONE);
    await fill(page, "#study-y-label", "得点");
    for (const [button, notice] of [
      ["#study-pdf", "#figure-problem"],
      ["#study-export", "#problem"],
    ]) {
      await page.click(button);
      await untilText(page, notice, /has no “得”\. Use the SVG/);
      for (const selector of [button, notice])
        assert.ok(await (await page.$(selector)).isIntersectingViewport(), selector);
    }
  });
});
