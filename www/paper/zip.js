// Several files as one download, and the files of a zip that was dropped.

import { strToU8, unzipSync, zipSync } from "fflate";

/** @param {[string, string | Uint8Array][]} files Names and contents. */
export function zipped(files) {
  const bytes = files.map(([name, it]) => [name, typeof it === "string" ? strToU8(it) : it]);
  return zipSync(Object.fromEntries(bytes));
}

/**
 * Each file is unpacked only when its blob is asked for.
 * @param {Uint8Array} zip
 * @returns {[string, { size: number, blob: () => Blob }][]}
 */
export function entriesOf(zip) {
  /** @type {import("fflate").UnzipFileInfo[]} */
  const listed = [];
  unzipSync(zip, { filter: (file) => listed.push(file) < 0 });
  const unpacked = (/** @type {string} */ name) =>
    unzipSync(zip, { filter: (file) => file.name === name })[name];
  return listed.map(({ name, originalSize }) => [
    name.replaceAll("\\", "/"),
    { size: originalSize, blob: () => new Blob([unpacked(name).slice()]) },
  ]);
}
