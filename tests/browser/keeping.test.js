import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import {
  GOLDEN_LINKS,
  downloaded,
  evotab,
  importFile,
  needing,
  openPaused,
  scratchFolder,
  setClockRate,
  statusWhen,
  text,
  untilFingerprint,
  untilText,
  useOwnSite,
  useSite,
  withIterations,
} from "./harness.js";

const json = (...args) => JSON.parse(evotab(...args, "--json"));
const unfold = (page) =>
  page.$$eval("details", (all) => all.forEach((details) => (details.open = true)));
const savedRuns = (page) =>
  page.$$eval("#saved-runs li", (rows) => rows.map((row) => row.querySelector("input").value));
const untilSavedRuns = (page, count) =>
  page.waitForFunction((n) => document.querySelectorAll("#saved-runs li").length === n, {}, count);
const iterationShown = async (page) =>
  Number(/iteration (\d+)/.exec(await text(page, "#headline"))[1]);

/** The first golden link of each method, and the first with a file of Python. */
const OF_EACH_KIND = GOLDEN_LINKS.filter((link) =>
  [/&algo=[\w-]+&/.exec(link)[0], "&env=Python&"].some(
    (kind) => link === GOLDEN_LINKS.find((other) => other.includes(kind)),
  ),
);

async function nameRun(page, name) {
  await unfold(page);
  await page.waitForSelector("#keep:enabled");
  await page.type("#run-name", `${name}\n`);
}

async function scrubTo(page, iteration) {
  await page.$eval(
    "#timeline",
    (slider, value) => {
      slider.value = value;
      ["input", "change"].forEach((type) => slider.dispatchEvent(new Event(type)));
    },
    iteration,
  );
  await untilText(page, "#stage-caption", new RegExp(`after iteration ${iteration}\\.$`));
}

describe("runs between the page and the command line", needing("chromium"), () => {
  const open = useSite();

  it("go from the command line to the page and back, for every method, as if unbroken", async () => {
    const page = await open("?threads=2&pace=max");
    for (const link of OF_EACH_KIND) {
      const folder = scratchFolder();
      const first = json("train", withIterations(link, 3), "--out", folder);
      await importFile(page, join(folder, "run.evotab"));
      await untilFingerprint(page, first.fingerprint);
      await page.$eval("#longer", (button) => button.click());
      await untilText(page, "#headline", /Finished 6 /);
      const iterations = /iterations=(\d+)/.exec(link)[1];
      // A new run may have a later version than its golden link, and so another checksum.
      const unbroken = json("train", withIterations(link, iterations), "--out", scratchFolder());
      const unversioned = (text) => text.replace(/^v=\d+&|(?<=&fp=)\w+-/g, "");
      assert.equal(unversioned(unbroken.link), unversioned(link));
      assert.equal(
        json("resume", await downloaded(page, "#save-run"), "--iterations", iterations).link,
        unbroken.link,
      );
    }
  });

  it("give the same policy files for any member and iteration, also across a gap in the snapshots", async () => {
    const spec =
      "env=Point&algo=dvd&members=3&population=4&hidden=128x128&horizon=4&test=5&iterations=60";
    const folder = scratchFolder();
    evotab("train", spec, "--out", folder);
    const page = await open(`?pace=max#${spec}`);
    await statusWhen(page, "done");
    await page.select("#cast", "Member 2");
    for (const [iteration, format] of [
      [7, "onnx"],
      [9, "py"],
      [0, "npy"],
      [5, "json"],
    ]) {
      await scrubTo(page, iteration);
      const expected = evotab(
        "export",
        folder,
        "--format",
        format,
        "--member",
        "2",
        "--iteration",
        String(iteration),
      );
      assert.ok(readFileSync(await downloaded(page, `#save-${format}`)).equals(expected), format);
    }
  });

  it("give the same charts, and the page a table, a picture and a clip", async () => {
    const [spec, folder] = [
      "env=PointWide&algo=nsr-es&population=10&iterations=4",
      scratchFolder(),
    ];
    evotab("train", spec, "--out", folder);
    const page = await open(`?pace=max#${spec}`);
    await statusWhen(page, "done");
    await page.click("#share");
    await page.waitForSelector("#chart-choice [value=distances]");
    const file = async (selector) => readFileSync(await downloaded(page, selector));
    for (const chart of ["curve", "behaviours", "distances"]) {
      await page.select("#chart-choice", chart);
      assert.equal(
        String(await file("#save-svg")),
        String(evotab("export", folder, "--format", "svg", "--chart", chart)),
      );
    }
    const picture = await file("#save-png");
    assert.deepEqual([String(picture.subarray(1, 4)), picture.readUInt32BE(16)], ["PNG", 1440]);
    assert.equal(
      String(await file("#save-history"))
        .trim()
        .split("\n").length,
      1 + 4,
    );
    const size = await page.evaluate(
      async (base64) => {
        const video = document.createElement("video");
        video.src = URL.createObjectURL(
          new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]),
        );
        await new Promise((resolve, reject) =>
          Object.assign(video, { onloadeddata: resolve, onerror: reject }),
        );
        return [video.videoWidth, document.querySelector("#stage").width];
      },
      (await file("#save-clip")).toString("base64"),
    );
    assert.equal(size[0], size[1]);
  });
});

describe("saved runs", needing("chromium"), () => {
  const open = useSite();

  it("keep a named run through a reload in the middle, and can be renamed, reopened and deleted", async () => {
    const { link, fingerprint } = json("train", "env=CartPole&algo=ars&iterations=150&seed=3");
    const page = await open();
    const paused = await openPaused(page, link);
    await nameRun(page, "<b>first</b>");
    await untilSavedRuns(page, 1);
    await page.reload();
    assert.equal((await statusWhen(page, "paused")).fingerprint, paused.fingerprint);
    await page.click("#pace [value=max]");
    await page.click("#train");
    await untilFingerprint(page, fingerprint);
    assert.match(await text(page, "#check"), /^Verified/);
    assert.deepEqual(await savedRuns(page), ["<b>first</b>"]);
    await untilText(page, "#saved-runs", /iteration 150 of 150/);

    const other = await open();
    await unfold(other);
    await untilSavedRuns(other, 1);
    await other.click("#saved-runs input", { count: 3 });
    await other.keyboard.type("second\n");
    await other.click("#saved-runs button::-p-text(Open)");
    await untilFingerprint(other, fingerprint);
    const file = await downloaded(other, "#saved-runs button::-p-text(Download)");
    assert.ok(file.endsWith("second.evotab"));
    assert.equal(json("resume", file).link, link);
    await other.$eval("#saved-runs button::-p-text(Delete)", (button) => [
      button.click(),
      button.click(),
    ]);
    await untilSavedRuns(other, 0);
  });

  it("keep both copies when two tabs save one run, and never verify a run against itself", async () => {
    const first = await open("?pace=max#env=LQR&iterations=10");
    await statusWhen(first, "done");
    await nameRun(first, "shared");
    await untilText(first, "#saved-runs", /10 of 10/);
    await first.reload();
    await statusWhen(first, "done");
    assert.equal(await text(first, "#check"), "");
    const second = await open("?pace=max");
    await second.$eval("#saved-runs button", (button) => button.click());
    await statusWhen(second, "done");
    for (const reached of [/20 of 20/, /40 of 40/]) {
      await second.click("#longer");
      await untilText(second, "#saved-runs", reached);
    }
    await first.bringToFront();
    await first.click("#longer");
    await untilText(first, "#storage-notice", /Another tab/);
    await untilText(first, "#saved-runs", /20 of 20.*40 of 40/);
  });

  it("say so when storage is refused, and the run can still be downloaded", async () => {
    const page = await open.newPage();
    await page.evaluateOnNewDocument(() => {
      indexedDB.open = () => {
        throw new DOMException("storage is off", "SecurityError");
      };
    });
    await page.goto(`?pace=max#${GOLDEN_LINKS[0]}`);
    await statusWhen(page, "done");
    await nameRun(page, "nowhere");
    await untilText(page, "#storage-notice", /could not be saved.*storage is off/);
    assert.equal(json("resume", await downloaded(page, "#save-run")).link, GOLDEN_LINKS[0]);
  });

  it("refuse a damaged file by name, and keep the run on the page", async () => {
    const page = await open(`?pace=max#${GOLDEN_LINKS[0]}`);
    const done = await statusWhen(page, "done");
    const path = join(scratchFolder(), "cut.evotab");
    writeFileSync(path, readFileSync(await downloaded(page, "#save-run")).subarray(0, 500));
    await importFile(page, path);
    await untilText(page, "#library-problem", /cut\.evotab.*cut short or changed/);
    assert.deepEqual(await statusWhen(page, "done"), done);
  });
});

describe("an unnamed run", needing("chromium"), () => {
  // The crash takes every page of the site with it.
  const open = useOwnSite();

  it("is kept after ten seconds, and goes on in a new tab after this one is killed", async () => {
    const spec = "env=CartPole&algo=es&population=4&episodes=1&iterations=10000000";
    const page = await open(`?pace=max#${spec}`);
    await setClockRate(page, 20);
    await page.click("#accept");
    await untilSavedRuns(page, 1);
    const crashed = new Promise((resolve) => page.once("error", resolve));
    (await page.createCDPSession()).send("Page.crash").catch(() => {});
    await crashed;

    const next = await open(`?pace=max#${spec}`);
    await untilText(next, "#figures", /steps in/);
    await next.click("#train");
    const paused = await statusWhen(next, "paused");
    assert.ok(Number(paused.seconds) > 10);
    const iterations = await iterationShown(next);
    const unbroken = json("train", spec.replace("10000000", iterations), "--threads", "1");
    assert.equal(paused.fingerprint, unbroken.fingerprint);
  });
});
