// Lays the built page out as a static site.

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { bindings, manualStyles, siteBundles, standaloneBundles } from "./bundles.js";
import { manualFiles } from "./manual.js";
import { ISOLATION, KEPT_FOR_GOOD, withBaseUrl } from "./server.js";
import { ROOT } from "./shell.js";

/**
 * Everything that the page loads goes in a folder named after a hash of it. No cache, whether
 * the browser's or the service worker's, can then give a page a file of another release.
 * @param {string} folder
 * @param {string} [baseUrl] The public address that shared links get.
 * @param {string} [source]
 */
export function assemble(folder, baseUrl = "", source = join(ROOT, "www")) {
  const read = (/** @type {string} */ path) => readFileSync(join(source, path), "utf8");
  /** @type {(path: string) => string} */
  const withParts = (path) =>
    read(path).replace(/<!-- part: ([\w-]+) -->/g, (_, name) => withParts(`parts/${name}.html`));
  const page = withBaseUrl(withParts("index.html"), baseUrl);
  const paths = readdirSync(source, { recursive: true, encoding: "utf8" }).map((path) =>
    path.replaceAll("\\", "/"),
  );
  const matching = (/** @type {RegExp} */ pattern) => paths.filter((it) => pattern.test(it)).sort();
  /** @type {Map<string, string | Uint8Array>} */
  const files = new Map([
    ...siteBundles(source),
    ...standaloneBundles(source, page),
    ...bindings(source, matching(/^pkg\/.*\.js$/)),
  ]);
  matching(/\.(svg|wasm)$/).forEach((path) => files.set(path, readFileSync(join(source, path))));
  const hash = createHash("sha256").update(page);
  files.forEach((contents, path) => hash.update(path).update(contents));
  const release = `release-${hash.digest("hex").slice(0, 12)}`;

  rmSync(folder, { recursive: true, force: true });
  /** @type {(path: string, contents: string | Uint8Array) => void} */
  const write = (path, contents) => {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  };
  files.forEach((contents, path) => write(`${release}/${path}`, contents));
  manualFiles(release).forEach((file) => write(...file));
  write("manual/manual.css", manualStyles(source));
  const headers = Object.entries(ISOLATION).map(([name, value]) => `  ${name}: ${value}\n`);
  const written = {
    "index.html": page.replace(/(?<=(?:href|src)=")(?=[\w/-]+\.(?:css|js|svg)")/g, `${release}/`),
    "service-worker.js": read("service-worker.js")
      .replace('RELEASE = ""', `RELEASE = "${release}"`)
      .replace(
        "FILES = []",
        `FILES = ${JSON.stringify([...files.keys()].map((path) => `${release}/${path}`))}`,
      ),
    "api/evotab.js": `export * from "../${release}/module.js";\n`,
    "api/types.d.ts": read("api/types.d.ts"),
    _headers: `/*\n${headers.join("")}/${release}/*\n  Cache-Control: ${KEPT_FOR_GOOD}\n`,
  };
  Object.entries(written).forEach(([path, text]) => write(path, text));
}
