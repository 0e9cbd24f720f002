// The page's scripts and styles, bundled for the site and for an exported page.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join, relative } from "node:path";
import { ROOT } from "./shell.js";

/** jsPDF asks for these only to draw HTML. */
const UNUSED = ["canvg", "dompurify", "html2canvas"];
/**
 * This takes the place of wasm-bindgen-rayon's starter of workers, which neither Node nor bundlers
 * can follow. It hands what the threads need to the caller of `initThreadPool`.
 */
const RAYON_HELPER =
  "export const startWorkers = async (module, memory, builder) => ({ module, memory, builder });";
/** The page names these when it cannot start. Newer syntax, such as nested styles, is rewritten. */
export const OLDEST_BROWSERS = ["chrome105", "firefox121", "safari16.4"];

/**
 * @param {string} source
 * @param {import("esbuild").BuildOptions} options
 * @returns {[string, Uint8Array][]} Paths and contents.
 */
function built(source, options) {
  // A fresh machine installs esbuild after this module has loaded.
  const esbuild = /** @type {import("esbuild")} */ (createRequire(import.meta.url)("esbuild"));
  const { outputFiles = [] } = esbuild.buildSync({
    absWorkingDir: source,
    // Each output's path is then also where it finds what was left outside it.
    outdir: ".",
    outbase: ".",
    allowOverwrite: true,
    write: false,
    minify: true,
    target: OLDEST_BROWSERS,
    charset: "utf8",
    loader: { ".ttf": "base64" },
    nodePaths: [join(ROOT, "node_modules")],
    ...options,
  });
  return outputFiles.map(({ path, contents }) => [
    relative(source, path).replaceAll("\\", "/"),
    contents,
  ]);
}

/**
 * @param {string} source
 * @param {string[]} paths
 */
export const bindings = (source, paths) =>
  built(source, { entryPoints: paths }).map(
    ([path, contents]) =>
      /** @type {const} */ ([path, path.includes("workerHelpers") ? RAYON_HELPER : contents]),
  );

/** @param {string} source */
export const manualStyles = (source) =>
  built(source, { entryPoints: ["styles/manual.css"], bundle: true })[0][1];

/**
 * Every script lies in the release's own folder, from which `files.js` finds the wasm.
 * @param {string} source
 */
export function siteBundles(source) {
  const external = [...UNUSED, "./pkg/*"];
  return [
    ...built(source, {
      entryPoints: { main: "main.js" },
      bundle: true,
      format: "esm",
      splitting: true,
      external,
    }),
    ...built(source, {
      entryPoints: { worker: "training/worker.js", module: "api/evotab.js" },
      // These keep the comments that speak to users' bundlers.
      minify: false,
      bundle: true,
      format: "esm",
      external,
    }),
    ...built(source, { entryPoints: ["styles/all.css"], bundle: true }),
  ];
}

/**
 * The scripts of an exported page, and its markup with a gap for them.
 * @param {string} source
 * @param {string} page
 * @returns {[string, Uint8Array | string][]}
 */
export function standaloneBundles(source, page) {
  /** @type {import("esbuild").BuildOptions} */
  const options = {
    bundle: true,
    format: "iife",
    define: { "import.meta.url": '"file:///"' },
    // An exported page does without workbooks.
    external: [...UNUSED, "./pkg/unpack/*"],
  };
  const text = (/** @type {string} */ path) =>
    Buffer.from(built(source, { entryPoints: [path], bundle: true })[0][1]).toString();
  const icon = `data:image/svg+xml;base64,${readFileSync(join(source, "icon.svg"), "base64")}`;
  const scripts = `<script type="application/json" id="evotab-export">EVOTAB_EXPORT</script><script>${text("standalone/start.js")}</script>`;
  const whole = page
    .replace(/<link rel="stylesheet".*>/, () => `<style>${text("styles/all.css")}</style>`)
    .replace(/<script type="module".*<\/script>/, "")
    .replaceAll('"icon.svg"', `"${icon}"`)
    .replace("</body>", () => `${scripts}</body>`);
  const entryPoints = { "standalone/main": "main.js", "standalone/worker": "training/worker.js" };
  return [...built(source, { entryPoints, ...options }), ["standalone/page.html", whole]];
}
