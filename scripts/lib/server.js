// A static file server, with the headers that threads need.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join, relative } from "node:path";

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css; charset=utf-8",
  ".gif": "image/gif",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".txt": "text/plain; charset=utf-8",
  ".wasm": "application/wasm",
};

export const ISOLATION = {
  "Cross-Origin-Opener-Policy": "same-origin",
  "Cross-Origin-Embedder-Policy": "require-corp",
  // A page that is isolated itself embeds no frame without this.
  "Cross-Origin-Resource-Policy": "cross-origin",
};

/** A release's files never change, and the page and its workers all ask for the same ones. */
export const KEPT_FOR_GOOD = "public, max-age=31536000, immutable";

/**
 * @param {string} folder
 * @param {string} base
 * @param {string} url
 */
async function find(folder, base, url) {
  const path = decodeURIComponent(new URL(url, "http://localhost").pathname);
  const file = join(folder, path.slice(base.length), path.endsWith("/") ? "index.html" : "");
  if (!path.startsWith(base) || relative(folder, file).startsWith("..")) return undefined;
  return { body: await readFile(file), type: TYPES[extname(file)] ?? "application/octet-stream" };
}

/**
 * @param {string} folder
 * @param {{ port?: number, isolated?: boolean, base?: string, host?: string, baseUrl?: string, onSend?: (path: string, body: Buffer) => void }} [options] Port 0 is any free one.
 * @returns {Promise<{ address: string, close: () => void }>}
 */
export function serve(
  folder,
  { port = 0, isolated = true, base = "/", host = "127.0.0.1", baseUrl, onSend } = {},
) {
  const server = createServer(async (request, response) => {
    const file = await find(folder, base, request.url ?? "/").catch(() => undefined);
    const caching = file && request.url?.startsWith(`${base}release-`) ? KEPT_FOR_GOOD : "no-cache";
    const headers = { "Content-Type": file?.type ?? "text/plain", "Cache-Control": caching };
    response.writeHead(file ? 200 : 404, { ...headers, ...(isolated ? ISOLATION : {}) });
    if (file) onSend?.(request.url ?? "/", file.body);
    const isPage = file?.type === TYPES[".html"];
    response.end(isPage ? withBaseUrl(String(file.body), baseUrl) : (file?.body ?? "Not found\n"));
  });
  const close = () => server.close().closeAllConnections();
  return new Promise((resolve, reject) => {
    server.once("error", reject).listen(port, host, () => {
      const bound = /** @type {import("node:net").AddressInfo} */ (server.address());
      resolve({
        address: `http://${host.includes(":") ? `[${host}]` : host}:${bound.port}${base}`,
        close,
      });
    });
  });
}

/**
 * The page, with the address that its shared links get.
 * @param {string} page
 * @param {string} [baseUrl]
 */
export function withBaseUrl(page, baseUrl) {
  if (!baseUrl) return page;
  if (!/^https?:\/\/[^\s#"<>&]+$/.test(baseUrl)) {
    throw new Error(
      `The base URL must start with https:// or http:// and have no #, & or space, not "${baseUrl}".`,
    );
  }
  return page.replace(/(?<=name="evotab-base-url" content=")[^"]*/, () => baseUrl);
}
