// Every golden link trains once on each wasm build: the threaded one here, and the other in
// tests/node/api.test.js. The other browser and the page without threads take a sample each.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { CHROMIUM, GOLDEN_LINKS, fixture, needing, openInPlace, sample } from "./harness.js";
import { siteWithout, statusWhen, text, useOwnSite } from "./harness.js";

const SETUPS = [
  { name: "chromium", isolated: true, links: GOLDEN_LINKS },
  { name: "chromium", isolated: false, links: sample(GOLDEN_LINKS, 12, 0) },
  { name: "firefox", isolated: true, links: sample(GOLDEN_LINKS, 8, 1) },
  { name: "firefox", isolated: false, links: sample(GOLDEN_LINKS, 8, 6) },
];

for (const { name, isolated, links } of SETUPS) {
  const title = `${name}, ${isolated ? "with threads" : "without isolation"}, under a sub-path`;
  describe(title, needing(name), () => {
    const open = useOwnSite({
      browser: name === "chromium" ? CHROMIUM : name,
      // The service worker would bring the isolation back.
      folder: () => siteWithout(isolated ? "_headers" : "service-worker.js"),
      isolated,
      base: "/some/course/",
    });

    it(`gives ${links.length} golden links and both golden studies their fingerprints`, async () => {
      const page = await open("?threads=3&pace=max");
      async function verify(link, check) {
        await openInPlace(page, link);
        const { fingerprint, threads } = await statusWhen(page, "done");
        assert.deepEqual([fingerprint, threads], [link.slice(-16), isolated ? "3" : "1"], link);
        assert.match(await text(page, check), /^Verified/);
      }
      for (const link of links) await verify(link, "#check");
      assert.equal((await text(page, "#figures")).includes("not cross-origin isolated"), !isolated);
      for (const kind of ["comparison", "robustness"])
        await verify(fixture(`golden_${kind}.txt`).trim(), "#study-check");
    });
  });
}
