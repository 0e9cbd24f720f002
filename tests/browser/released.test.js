// What the releases made, in the page. tests/rust/compatibility.rs and tests/rust/corrections.rs have the rest.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import {
  BLANK,
  downloaded,
  fixture,
  GOLDEN_LINKS,
  isShown,
  needing,
  openInPlace,
  releasedRecords,
  sample,
  statusWhen,
  text,
  untilFingerprint,
  untilText,
  useOwnSite,
  useSite,
} from "./harness.js";

const EARLIER = /earlier release/;
const LATER_RUNS = Object.fromEntries(
  releasedRecords("744c9b4/runs.jsonl").map((it) => [it.name, it]),
);

/**
 * Gives a browser's storage, as a release left it, to a site that no page has used yet. A page that
 * has, even one that is closing, may open a database at any moment, and so make it empty.
 */
async function restoreStorage(page, name) {
  const snapshot = JSON.parse(fixture(`format-1/${name}`));
  await page.goto(BLANK);
  await page.evaluate(async ({ databases, sessionStorage: drafts = {} }) => {
    Object.assign(sessionStorage, drafts);
    const done = (request) =>
      new Promise((onsuccess, onerror) => Object.assign(request, { onsuccess, onerror }));
    if ((await indexedDB.databases()).length > 0) throw new Error("The site has been used.");
    for (const { name, version, stores } of databases) {
      const request = indexedDB.open(name, version);
      request.onupgradeneeded = () =>
        stores.forEach(({ name, keyPath, indexes, records }) => {
          const store = request.result.createObjectStore(name, { keyPath });
          indexes.forEach((index) => store.createIndex(...index));
          for (const [key, value] of records)
            store.put(
              value.base64 ? Uint8Array.fromBase64(value.base64) : value,
              keyPath ? undefined : key,
            );
        });
      await done(request);
      request.result.close();
    }
  }, snapshot);
  await page.goto("?pace=max");
  await page.waitForSelector("#saved-runs li");
  return snapshot;
}

const openSaved = (page, name) =>
  page.$$eval(
    "#saved-runs li",
    (rows, name) =>
      rows
        .find((it) => it.querySelector("input").value === name)
        .querySelector("button")
        .click(),
    name,
  );

async function assertGivesThePolicy(page, button, name) {
  const found = JSON.parse(readFileSync(await downloaded(page, button), "utf8"));
  const saved = JSON.parse(fixture(`format-1/744c9b4/${name}.policy.json`));
  const names = saved.observation.map((name) => name.replace(/ speed$/, " velocity"));
  assert.deepEqual([found.observation, found.layers], [names, saved.layers]);
}

/** After a reload a study takes up its pieces, and so spends no time. */
async function assertTakesUpItsPieces(page, study) {
  await page.evaluate((study) => history.replaceState(null, "", `#${study}`), study);
  await page.reload();
  await untilFingerprint(page, study.slice(-16));
  assert.equal((await statusWhen(page, "done")).seconds, "0");
}

describe("what was released", needing("chromium"), () => {
  const open = useSite();

  // tests/node/released.test.js trains them all.
  it("opens a sample of the links, each with its fingerprint", async () => {
    const page = await open("?pace=max");
    const links = releasedRecords("links.jsonl").filter(({ link }) => !link.includes("prompt="));
    for (const { link, fingerprint } of sample(links, 8)) {
      await openInPlace(page, link.replace(/.*#/, ""));
      await untilFingerprint(page, fingerprint);
    }
  });

  it("verifies each study, or says which correction has changed it", async () => {
    for (const { link } of releasedRecords("studies.jsonl")) {
      if (!link.includes("&fp=")) continue;
      const page = await open(`#${link.replace(/.*#/, "")}`);
      await untilText(page, "#study-check", /^Verified|earlier release/);
    }
  });

  it("says why a link that a correction changes comes out differently", async () => {
    const page = await open(`?pace=max#${LATER_RUNS["merged-defaults"].link}`);
    await statusWhen(page, "done");
    assert.match(await text(page, "#check"), EARLIER);
    await page.select("#carried-format", "json");
    await assertGivesThePolicy(page, "#save-carried", "merged-defaults");
  });

  it("opens each lesson's step", async () => {
    const page = await open();
    for (const address of fixture("format-1/addresses.txt").trim().split("\n")) {
      await openInPlace(page, address);
      assert.equal(new URL(page.url()).hash, `#${address}`);
      assert.equal(await isShown(page, "#guide"), address.includes("step="), address);
    }
  });

  it("keeps the class list that a tab held", async () => {
    const page = await open("#kind=check");
    await page.evaluate(() => {
      sessionStorage.setItem("evotab-assignment", "env=CartPole&target=1");
      sessionStorage.setItem("evotab-class-list", "Ada,");
    });
    await page.reload();
    await page.waitForFunction(() => document.querySelector("#class-list").value === "Ada,");
    assert.equal(await page.$eval("#assignment", (it) => it.value), "env=CartPole&target=1");
  });
});

describe("what 927f902 kept in a browser", needing("chromium"), () => {
  const { newPage } = useOwnSite();

  it("is a run and a study that go on", async () => {
    const page = await newPage();
    const { study } = await restoreStorage(page, "browser-storage.json");
    await openSaved(page, "Two steps in");
    await untilText(page, "#headline", /Paused at iteration 2 /);
    await page.click("#train");
    await untilFingerprint(page, GOLDEN_LINKS[0].slice(-16));
    await assertTakesUpItsPieces(page, study);
  });
});

describe("what 744c9b4 kept in a browser", needing("chromium"), () => {
  const { newPage } = useOwnSite();

  it("is own tasks that open, and export their policies", async () => {
    const page = await newPage();
    const { study } = await restoreStorage(page, "744c9b4/browser-storage.json");
    for (const name of ["edited-model", "lasting-counter", "write-to-model", "dict-space"]) {
      await openSaved(page, name);
      await untilFingerprint(page, LATER_RUNS[name].fingerprint);
      await untilText(page, "#run-warnings", EARLIER);
      await page.click("#share");
      await assertGivesThePolicy(page, "#save-json", name);
      await page.click("#close-share");
    }
    await assertTakesUpItsPieces(page, study);
  });
});
