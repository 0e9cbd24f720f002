import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { buildSync } from "esbuild";
import { ROOT } from "../../scripts/lib/shell.js";
import { needing, useSite } from "./harness.js";

const contents = ["landings", "painter"]
  .map((name) => `export * from "./www/stage/${name}.js";`)
  .join("");
const [{ text: script }] = buildSync({
  stdin: { contents, resolveDir: ROOT },
  bundle: true,
  format: "esm",
  // The script is loaded from a data URL, against which no other address can be resolved.
  define: { "import.meta.url": "location.href" },
  write: false,
}).outputFiles;

/**
 * Adds each batch of spots, restyles the canvas and draws. Returns the last picture, and the
 * picture of the same batches drawn only once, at the end.
 */
const pictures = (page, batches) =>
  page.evaluate(
    async (batches, script) => {
      const { Landings, Painter } = await import(
        `data:text/javascript,${encodeURIComponent(script)}`
      );
      const canvas = document.body.appendChild(document.createElement("canvas"));
      const painter = new Painter(canvas);
      const picture = (landings) => {
        painter.fit({ x: [0, 1], y: [0, 1] });
        painter.clear();
        landings.draw(painter, (centre) => ({
          shape: "disc",
          centre,
          radius: 0.01,
          paint: "body",
        }));
        return canvas.toDataURL();
      };
      const [often, once] = [new Landings(), new Landings()];
      const drawn = batches.map(({ spots, style = "" }) => {
        canvas.style.cssText = `width: 120px; height: 120px; ${style}`;
        [often, once].forEach((landings) => landings.add(spots));
        return picture(often);
      });
      return { often: drawn.at(-1), once: picture(once), empty: picture(new Landings()) };
    },
    batches,
    script,
  );

const row = (y) => Array.from({ length: 60 }, (_, x) => [x / 60, y]);

describe("the dots where attempts ended", needing("chromium"), () => {
  const open = useSite();

  for (const [when, batches] of Object.entries({
    "more arrive": [{ spots: row(0.2) }, { spots: row(0.6) }],
    "the stage is resized": [{ spots: row(0.2) }, { spots: row(0.6), style: "width: 200px" }],
    "the theme changes": [{ spots: row(0.2) }, { spots: row(0.6), style: "--stage-wall: red" }],
    "they are thinned": Array.from({ length: 70 }, (_, y) => ({ spots: row(y / 70) })),
  }))
    it(`look as if freshly painted after ${when}`, async () => {
      const { often, once, empty } = await pictures(await open("#kind=lesson"), batches);
      assert.notEqual(once, empty);
      assert.equal(often, once);
    });
});
