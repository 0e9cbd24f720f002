// Where the wasm comes from: beside the scripts, or from an exported page that holds all it needs.

import { fromNode } from "./platform.js";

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

/** Bundlers find these files only if each address is spelled out. */
const WASM = {
  single: new URL("./pkg/single/evotab_bg.wasm", import.meta.url),
  threads: new URL("./pkg/threads/evotab_bg.wasm", import.meta.url),
  compiler: new URL("./pkg/compiler/evotab_bg.wasm", import.meta.url),
};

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
 * Loads the wasm behind these bindings, unless that has been done.
 * @template {{ default: (options: { module_or_path: any }) => Promise<unknown> }} Bindings
 * @param {Bindings} bindings
 * @param {keyof typeof WASM} build
 */
export async function instantiate(bindings, build) {
  const address = WASM[build];
  const read = async () => (await fromNode("fs/promises")).readFile(address);
  const wasm =
    held?.[`pkg/${build}/evotab_bg.wasm`] ??
    (address.protocol === "file:" ? await read() : address);
  await bindings.default({ module_or_path: wasm });
  return bindings;
}
