import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import {
  copyLink,
  downloaded,
  evotab,
  fill,
  fixture,
  needing,
  openInPlace,
  scratchFolder,
  statusWhen,
  text,
  untilFingerprint,
  untilText,
  unzipped,
  useSite,
} from "./harness.js";

const GOLDEN = fixture("golden_comparison.txt").trim();
const SMALL = "kind=comparison&env=CartPole&algo=ars&test=8&seeds=3&budget=20000";

const firstColumn = (page) =>
  page.$$eval("#study-tables > :first-child tbody th", (cells) =>
    cells.map((cell) => cell.textContent),
  );

describe("comparisons", needing("chromium"), () => {
  const open = useSite();

  it("goes from one run through Try 20 seeds to the export, which the command line repeats", async () => {
    const page = await open("?pace=max#env=CartPole&algo=ars&seed=7&iterations=8&test=16");
    const single = await statusWhen(page, "done");
    await page.click("#try-seeds");
    await untilText(page, "#study-verdict", /ars solved \d+ of 20 seeds/);
    assert.ok((await page.$$("#last-scores circle")).length > 20);

    await fill(page, "#study-y-label", "<b>Score</b> & more");
    await fill(page, "#study-figure-width", 120);
    const link = await copyLink(page);
    const files = unzipped(await downloaded(page, "#study-export"));
    assert.equal(files["checkpoints.csv"].trim().split("\n").length, 1 + 20 * 20);
    assert.match(files["figure.svg"], /^<svg width="120mm"[^]*&lt;b&gt;Score/);
    assert.ok(files["report.md"].includes(`evotab verify '${link}'`));
    const png = readFileSync(await downloaded(page, "#study-png"));
    assert.ok(Math.abs(png.readUInt32BE(16) - (120 / 25.4) * 600) < 10, "600 dots an inch");

    const folder = scratchFolder();
    evotab("compare", link, "--out", folder, "--base-url", link.split("#")[0]);
    assert.equal(Object.keys(files).length, 8);
    for (const [name, contents] of Object.entries(files)) {
      const other = readFileSync(join(folder, name), "utf8");
      if (name.endsWith(".pdf")) [contents, other].forEach((it) => assert.match(it, /FontFile2/));
      else assert.equal(other, contents, name);
    }

    await page.click("#seeds-card summary");
    await (await page.waitForSelector('#seeds [value="0-7"]')).click();
    await untilFingerprint(page, single.fingerprint);
    await untilText(page, "#check", /^Verified/);
    await page.goBack();
    await untilFingerprint(page, link.slice(-16));
  });

  it("goes on after a pause and a reload, to the golden table", async () => {
    // More seeds than it can finish, of which the golden ones come first.
    const endless = GOLDEN.replace(/^v=\d+&|&fp=.*/g, "").replace("&seeds=6", "&seeds=1000");
    const [began, page] = [Date.now(), await open(`#${endless}`)];
    await page.$eval("#accept", (yes) => yes.checkVisibility() && yes.click());
    await untilText(page, "#headline", /Working: [1-9]/);
    await page.click("#train");
    await statusWhen(page, "paused");
    const kept = Number((await text(page, "#headline")).match(/\d+/)[0]);
    await page.waitForFunction(
      (wanted, since) =>
        new Promise((resolve) => {
          indexedDB.open("evotab-pieces").onsuccess = ({ target }) => {
            const shelf = target.result.transaction("pieces").objectStore("pieces");
            const stored = shelf.index("age").count(IDBKeyRange.lowerBound(since));
            stored.onsuccess = () => resolve(stored.result >= wanted);
          };
        }),
      {},
      kept,
      began,
    );

    await page.evaluateOnNewDocument(() => {
      const post = Worker.prototype.postMessage;
      Worker.prototype.postMessage = function (message) {
        window.given ??= message.args?.[0]?.pieces?.length;
        post.call(this, message);
      };
    });
    await page.reload();
    await page.waitForSelector("#train:enabled");
    await untilText(page, "#headline", /Paused with [1-9]/);
    await page.click("#train");
    assert.ok((await page.evaluate(() => window.given)) >= kept);

    await fill(page, "#study-seeds", 6);
    await untilFingerprint(page, GOLDEN.slice(-16));
    const files = unzipped(await downloaded(page, "#study-export"));
    assert.equal(files["summary.csv"], fixture("golden_comparison.csv"));
  });

  it("adds, labels and sweeps arms, and keeps them through a refusal", async () => {
    const page = await open(`#${SMALL}`);
    await statusWhen(page, "done");
    await page.click("#add-arm");
    await fill(page, "#arm-b-label", "<i>Mine</i>");
    await untilText(page, "#study-tables", /beats <i>Mine/);
    await fill(page, "#arm-b-settings", "sigmaa=3");
    assert.match(await text(page, "#arms-problem"), /Did you mean sigma/);
    assert.deepEqual(await firstColumn(page), ["ars", "<i>Mine</i>"]);
    await fill(page, "#arm-a-label", "First");
    assert.equal(await page.$eval("#arm-b-settings", (input) => input.value), "sigmaa=3");

    // Leaving the field starts the work, which the same click must not pause.
    await statusWhen(page, "done");
    await page.click("#study-seeds", { count: 3 });
    await page.keyboard.type("40");
    await page.click("#train");
    await untilText(page, "#headline", /Finished 80 runs/);

    await page.select("#sweep-key", "lr");
    await fill(page, "#sweep-values", "0, 0.05");
    await untilText(page, "#study-verdict", /On fresh seeds/);
    assert.deepEqual(await firstColumn(page), ["lr=0", "lr=0.05", "lr=0.05, fresh seeds"]);
    assert.equal(await text(page, "#differences-note"), "lr");
  });

  it("sweeps two settings into a heat map, plots a method's quantity, and gives a PDF", async () => {
    const page = await open("#kind=comparison&env=Point&algo=dvd&population=8&seeds=2&budget=9000");
    await statusWhen(page, "done");
    await page.select("#sweep-key", "lambda");
    await page.type("#sweep-values", "0, 0.2, 0.4, 0.6");
    await page.select("#second-sweep-key", "sigma");
    await fill(page, "#second-sweep-values", "0.05; 0.1; 0.2");
    await untilText(page, "#headline", /Finished 26 runs/);
    await untilText(page, "#sweep-chart", /sigma\s+lambda/);
    assert.match(await text(page, "#curves-note"), /best 10 of 12 arms/);
    await page.select("#plotted", "determinant");
    await untilText(page, "#median-curves", /determinant/);
    assert.match(await text(page, "#bibtex"), /@inproceedings\{parkerholder2020,/);
    const pdf = readFileSync(await downloaded(page, "#study-pdf"), "latin1");
    assert.match(pdf, /^%PDF[^]*MediaBox \[0 0 240\.9/);

    await fill(page, "#study-y-label", "得点");
    const files = unzipped(await downloaded(page, "#study-export"));
    assert.match(await text(page, "#problem"), /not as PDF.*has no “得”/);
    assert.match(files["figure.svg"], /得点/);
  });

  it("says what is wrong with a link, and keeps each view as it was left", async () => {
    const page = await open(`#${GOLDEN.slice(0, -9)}`);
    await untilText(page, "#problem", /was cut/);
    await openInPlace(page, GOLDEN.replace("seeds=6", "seeds=2"));
    const { fingerprint } = await statusWhen(page, "done");
    assert.match(await text(page, "#warnings"), /was edited/);
    await page.click("#tab-run");
    await statusWhen(page, "idle");
    await page.click("#tab-comparison");
    assert.equal((await statusWhen(page, "done")).fingerprint, fingerprint);
    await page.click("#tab-robustness");
    await page.goBack();
    await untilFingerprint(page, fingerprint);
    await page.goForward();
    await untilText(page, "#headline", /Press Test/);
  });

  it("fits a phone", async () => {
    const page = await open(`#${GOLDEN}`, { width: 360, height: 740 });
    await statusWhen(page, "done");
    await page.$$eval("details", (all) => all.forEach((details) => (details.open = true)));
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  });
});
