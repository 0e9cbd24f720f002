// The files that the user has offered: loose ones, a folder or a zip. Each is read only if it is needed.

import { compiler } from "../core.js";
import { fetching } from "../files.js";

/** The core's limits. A longer file is not even read, since it would only stall an editor. */
const [LONGEST_MODEL, LONGEST_CODE, LONGEST_DATA] = [1_000_000, 2_000_000, 12_000_000];
const LONGEST_MESH = 60_000_000;
const LONGEST_ZIP = 500_000_000;
const MOST_LISTED = 20_000;
/** Hidden files, and what tools put in a project's folder. */
const IGNORED = /(^|\/)(\.|__pycache__|__MACOSX|node_modules|site-packages|venv)/;

/** @param {string} path */
export const isModel = (path) => /\.(xml|mjcf)$/i.test(path);

/** Whether it is a robot's mesh or height field. @param {string} path */
export const isAsset = (path) => /\.(stl|obj|png)$/i.test(path);

/** @typedef {{ size: number, blob: () => Blob }} Entry */

/**
 * @param {string} name
 * @param {number} size
 * @param {number} longest
 */
function checkSize(name, size, longest) {
  const [own, most] = [size, longest].map((bytes) => bytes.toLocaleString("en"));
  const wayOn =
    longest === LONGEST_DATA ? " The command line and the Python package take more." : "";
  if (size > longest) throw `${name} has ${own} bytes, and the limit is ${most}.${wayOn}`;
}

export class Offered {
  #entries;

  /** @param {[string, Entry][]} entries */
  constructor(entries) {
    const kept = entries.filter(([path]) => !IGNORED.test(path));
    const top = kept[0]?.[0].replace(/(?<=\/).*|^[^/]*$/, "") ?? "";
    // The folder that holds everything is the project's own, unless it is a package.
    const isOwn = kept.every(([path]) => path.startsWith(top) && path !== `${top}__init__.py`);
    this.#entries = new Map(kept.map(([path, it]) => [path.slice(isOwn ? top.length : 0), it]));
    this.paths = [...this.#entries.keys()].sort();
  }

  /**
   * Gives a robot's mesh as its digest, and any other binary file in base 64.
   * @param {string} path
   * @returns {Promise<string>}
   */
  async read(path) {
    const { size, blob } = /** @type {Entry} */ (this.#entries.get(path));
    if (isAsset(path)) {
      checkSize(path, size, LONGEST_MESH);
      return compiler.digested(path, new Uint8Array(await blob().arrayBuffer()));
    }
    const longest = /\.py(\.txt)?$/i.test(path) ? LONGEST_CODE : LONGEST_DATA;
    checkSize(path, size, /\.(xml|mjcf)(\.txt)?$/i.test(path) ? LONGEST_MODEL : longest);
    return new Promise((resolve, reject) => {
      // Unlike `blob.text()`, it heeds a byte-order mark, as Windows writes before UTF-16.
      const [reader, isBinary] = [new FileReader(), /\.np[yz]$/i.test(path)];
      reader.onerror = () => reject(`${path} could not be read. ${reader.error?.message}`);
      reader.onload = () => {
        const text = String(reader.result);
        resolve(isBinary ? (text.split(",")[1] ?? "") : text.replace(/\r\n?/g, "\n"));
      };
      if (isBinary) reader.readAsDataURL(blob());
      else reader.readAsText(blob());
    });
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  static ofText(name, text) {
    return new Offered([[name, { size: text.length, blob: () => new Blob([text]) }]]);
  }

  /** @param {[path: string, file: File][]} files */
  static async of(files) {
    const [[name, first]] = files;
    if (files.length > 1 || !/\.zip$/i.test(name))
      return new Offered(
        files.map(([path, file]) => [path, { size: file.size, blob: () => file }]),
      );
    checkSize(name, first.size, LONGEST_ZIP);
    const { entriesOf } = await fetching(import("../paper/zip.js"));
    const bytes = new Uint8Array(await first.arrayBuffer());
    try {
      return new Offered(entriesOf(bytes));
    } catch (error) {
      throw `${name} is damaged, or is no zip file (${error}).`;
    }
  }
}

/**
 * @param {FileSystemEntry} entry
 * @param {[string, File][]} found
 */
async function collect(entry, found) {
  const path = entry.fullPath.slice(1);
  if (IGNORED.test(path)) return;
  if (found.length >= MOST_LISTED)
    throw `The folder has over ${MOST_LISTED.toLocaleString("en")} files. Drop only the project's own.`;
  if (entry.isFile) {
    const own = /** @type {FileSystemFileEntry} */ (entry);
    found.push([path, await new Promise((resolve, reject) => own.file(resolve, reject))]);
    return;
  }
  // A folder's entries come in batches, of which the last is empty.
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  for (let isDone = false; !isDone;) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    for (const inner of batch) await collect(inner, found);
    isDone = !batch.length;
  }
}

/**
 * Call it during the event, after which a browser empties the transfer.
 * @param {DataTransfer} transfer
 * @returns {Promise<[string, File][]>}
 */
export async function droppedFiles(transfer) {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!entries.some((entry) => entry.isDirectory))
    return [...transfer.files].map((file) => [file.name, file]);
  /** @type {[string, File][]} */
  const found = [];
  for (const entry of entries) await collect(entry, found);
  return found;
}
