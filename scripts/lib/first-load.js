// What a first visit asks of the server until its first iteration, the service worker's share too.

import { brotliCompressSync, gzipSync } from "node:zlib";
import { serve } from "./server.js";
import { DIST } from "./site.js";

/**
 * @param {import("puppeteer-core").Browser} browser
 * @param {number} threads With 1, the host is one on which there can be no more.
 */
export async function firstLoad(browser, threads) {
  /** @type {Map<string, Buffer>} */
  const sent = new Map();
  const server = await serve(DIST, { onSend: (path, body) => sent.set(path.split("?")[0], body) });
  const context = await browser.createBrowserContext();
  try {
    const page = await context.newPage();
    await page.goto(
      threads > 1
        ? `${server.address}?threads=${threads}`
        : server.address.replace("127.0.0.1", "plain.test"),
    );
    await page.locator("#door-robot").click();
    await page.waitForSelector("#status:not([data-steps='0'])[data-state=running]");
    await page.evaluate(async () => void (await navigator.serviceWorker?.ready));
    const files = [...sent.values()];
    const total = (/** @type {(file: Buffer) => Buffer} */ pack) =>
      files.reduce((sum, file) => sum + pack(file).length, 0);
    return { gzip: total(gzipSync), brotli: () => total(brotliCompressSync) };
  } finally {
    await context.close();
    server.close();
  }
}
