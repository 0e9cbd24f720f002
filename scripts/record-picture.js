// Records the README's moving picture from the built page.

import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { launch, statusWhen } from "./lib/browsers.js";
import { serve } from "./lib/server.js";
import { ROOT, main } from "./lib/shell.js";
import { DIST } from "./lib/site.js";

const [WIDTH, HEIGHT, FRAME_MS] = [860, 460, 60];
/** An iteration at which to pause, and the frames to take there. */
const SCENES = [
  [3, 22],
  [60, 40],
  [150, 70],
];

/** @type {Record<string, Function>} */
const { GIFEncoder, applyPalette, quantize } = createRequire(import.meta.url)("gifenc");

/** The page's animation then waits for `tick`, so that frames are evenly spaced. */
function holdTime() {
  /** @type {FrameRequestCallback[]} */
  const waiting = [];
  let now = performance.now() + 1e6;
  window.requestAnimationFrame = (callback) => waiting.push(callback);
  Reflect.set(window, "tick", (/** @type {number} */ ms) => {
    now += ms;
    waiting.splice(0).forEach((callback) => callback(now));
  });
}

/** @param {string} png In base 64. */
async function pixelsOf(png) {
  const image = await createImageBitmap(await (await fetch(`data:image/png;base64,${png}`)).blob());
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  context?.drawImage(image, 0, 0);
  const { data = [] } = context?.getImageData(0, 0, image.width, image.height) ?? {};
  return btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""));
}

await main(async () => {
  const [server, browser] = await Promise.all([serve(DIST), launch("chromium")]);
  /** @type {Uint8Array[]} */
  const frames = [];
  for (const [iteration, count] of SCENES) {
    const page = await browser.newPage();
    await page.setViewport({ width: WIDTH, height: HEIGHT });
    await page.goto(`${server.address}?pace=max#env=Hopper-v5&seed=1&iterations=150&prompt=wait`);
    await page.waitForSelector("#train:enabled");
    const left = { state: iteration < 150 ? "paused" : "done", iteration };
    await page.evaluate((state) => {
      history.replaceState({ left: state }, "", location.hash.replace("&prompt=wait", ""));
      dispatchEvent(new PopStateEvent("popstate"));
    }, left);
    await statusWhen(page, left.state);
    await page.evaluate(holdTime);
    for (let frame = 0; frame < count; frame++) {
      await page.evaluate((ms) => Reflect.get(window, "tick")(ms), FRAME_MS);
      const png = await page.screenshot({ encoding: "base64" });
      frames.push(new Uint8Array(Buffer.from(await page.evaluate(pixelsOf, png), "base64")));
    }
    await page.close();
  }
  await browser.close();
  server.close();

  const [gif, palette] = [GIFEncoder(), quantize(frames.at(-1), 127)];
  /** @type {Uint8Array} */
  let before = new Uint8Array();
  for (const frame of frames) {
    /** @type {Uint8Array} */
    const indices = applyPalette(frame, palette);
    // What has not changed is left transparent, which makes the file small.
    const changes = indices.map((index, at) => (index === before[at] ? 127 : index));
    const options = { delay: FRAME_MS, transparent: true, transparentIndex: 127, dispose: 1 };
    gif.writeFrame(changes, WIDTH, HEIGHT, {
      ...options,
      palette: before.length
        ? undefined
        : [...palette, ...Array(128 - palette.length).fill([0, 0, 0])],
    });
    before = indices;
  }
  gif.finish();
  writeFileSync(join(ROOT, "docs", "robot.gif"), gif.bytes());
});
