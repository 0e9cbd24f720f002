// Where the page's wasm comes from: the site, or an exported page that holds all that it needs.

/**
 * @typedef {object} Exported
 * @property {Record<string, Uint8Array<ArrayBuffer>>} files
 * @property {string} link What it shows, after the #.
 * @property {string} site The public address that it came from, if there was one.
 * @property {import("./pkg/single/evotab.js").Piece[]} pieces A study's results.
 */

/** `standalone/start.js` leaves it there. @type {Exported | undefined} */
export const EXPORTED = Reflect.get(globalThis, "evotabExport");

let held = EXPORTED?.files;

/** A worker is handed them. @param {Exported["files"] | undefined} files */
export const holdFiles = (files) => void (held = files);

/** @param {string} path In the release's folder. */
export const addressOfFile = (path) => new URL(path, import.meta.url);

/** @param {string} path */
const located = (path) => held?.[path] ?? addressOfFile(path);

/** Its words go into a sentence that says what did not load. */
class Unreachable extends Error {
  message = "the site could not be reached: check the connection, and then reload the page";

  toString() {
    return this.message;
  }
}

/**
 * Browsers word a failed download for programmers, each in its own way, but all as a TypeError.
 * @template T
 * @param {Promise<T>} download
 */
export const fetching = (download) =>
  download.catch((cause) => {
    throw cause instanceof TypeError ? Object.assign(new Unreachable(), { cause }) : cause;
  });

/**
 * @param {"single" | "threads"} build
 * @returns {Promise<typeof import("./pkg/threads/evotab.js")>}
 */
export async function loadBuild(build) {
  const core = /** @type {typeof import("./pkg/threads/evotab.js")} */ (
    await (build === "threads"
      ? import("./pkg/threads/evotab.js")
      : import("./pkg/single/evotab.js"))
  );
  await core.default({ module_or_path: located(`pkg/${build}/evotab_bg.wasm`) });
  return core;
}

export async function loadCompiler() {
  const module = await fetching(import("./pkg/compiler/evotab.js"));
  await fetching(module.default({ module_or_path: located("pkg/compiler/evotab_bg.wasm") }));
  return module.compile;
}
