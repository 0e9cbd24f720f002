// What release 927f902 made, in the page. tests/compatibility.rs has the rest.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  fixture,
  isShown,
  needing,
  openInPlace,
  releasedRecords,
  untilFingerprint,
  untilText,
  useSite,
} from "./harness.js";

describe("what was released", needing("chromium"), () => {
  const open = useSite("chromium");

  it("opens each link with its fingerprint", async () => {
    const page = await open("?pace=max");
    const links = releasedRecords("links.jsonl").filter(({ link }) => !link.includes("prompt="));
    for (const { link, fingerprint } of links) {
      await openInPlace(page, link.replace(/.*#/, ""));
      await untilFingerprint(page, fingerprint);
    }
  });

  it("verifies each study", async () => {
    for (const { link } of releasedRecords("studies.jsonl")) {
      if (!link.includes("&fp=")) continue;
      const page = await open(`#${link.replace(/.*#/, "")}`);
      await untilText(page, "#study-check", /Verified/);
    }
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
