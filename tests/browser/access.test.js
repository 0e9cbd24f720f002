import assert from "node:assert/strict";
import { describe, it } from "node:test";
import axe from "axe-core";
import { PHONE, needing, overflow, useSite } from "./harness.js";
import { VIEWS, prefer } from "./views.js";

async function violations(page) {
  const found = await page.evaluate(() => window.axe.run({ resultTypes: ["violations"] }));
  const grave = found.violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  return grave.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
}

/** What sticks out of its card, other than in a box that scrolls. */
const spills = (page) =>
  page.$$eval(".card *:not(svg *, .scrolls *, .payoffs *)", (all) =>
    all
      .filter(
        (each) =>
          each.checkVisibility() &&
          each.getBoundingClientRect().right >
            each.closest(".card").getBoundingClientRect().right + 1,
      )
      .map((each) => each.outerHTML.slice(0, 80)),
  );

describe("access", needing("chromium"), () => {
  const open = useSite();

  for (const [name, spec, prepare] of VIEWS) {
    it(`${name}: axe finds nothing grave in either theme, and nothing overflows at 360 px`, async () => {
      const page = await open(`?pace=max#${spec}`);
      await prefer(page, "light");
      await prepare(page);
      await page.evaluate(axe.source);
      assert.deepEqual(await violations(page), []);
      await prefer(page, "dark");
      await page.setViewport({ width: PHONE.width, height: PHONE.height });
      assert.deepEqual(await violations(page), []);
      assert.deepEqual([await overflow(page, PHONE), await spills(page)], [0, []]);
    });
  }
});
