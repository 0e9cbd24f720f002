import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { describe, it } from "node:test";
import { PHONE, needing, overflow, useSite } from "./harness.js";
import { VIEWS, prefer } from "./views.js";

const AXE = readFileSync(createRequire(import.meta.url).resolve("axe-core/axe.min.js"), "utf8");

const violations = (page) =>
  page.evaluate(async () => {
    const isGrave = ({ impact }) => ["serious", "critical"].includes(impact);
    const slight = self.axe._audit.rules.filter((rule) => !isGrave(rule));
    const rules = Object.fromEntries(slight.map(({ id }) => [id, { enabled: false }]));
    const { violations, passes } = await self.axe.run({ rules, resultTypes: ["violations"] });
    if (!passes.some(({ id }) => id === "color-contrast")) return ["No contrast was measured."];
    return violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${id}: ${target}`));
  });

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
      await page.evaluate(AXE);
      assert.deepEqual(await violations(page), []);
      await prefer(page, "dark");
      await page.setViewport({ width: PHONE.width, height: PHONE.height });
      assert.deepEqual(await violations(page), []);
      assert.deepEqual([await overflow(page, PHONE), await spills(page)], [0, []]);
    });
  }
});
