// Saved runs in IndexedDB: a short record of each, and apart from it its .evotab file.

import { database } from "./database.js";

/**
 * @typedef {object} SavedRun
 * @property {string} id
 * @property {string} name Empty until the user gives one.
 * @property {string | null} [task] The name of a user's own task.
 * @property {string} typed
 * @property {string} address The part after the # when it was saved.
 * @property {boolean} own Whether this browser trained it from its start.
 * @property {boolean} claimed Whether it was started from a shared link, to be verified.
 * @property {import("../types.js").State} state
 * @property {number} iteration
 * @property {number} iterations
 * @property {number} bytes
 * @property {number} savedAt
 */

/** @typedef {import("idb").IDBPObjectStore<unknown, string[], any, "readwrite">} Store */

const inDatabase = database("evotab", (fresh) => {
  fresh.createObjectStore("runs", { keyPath: "id" });
  fresh.createObjectStore("files");
});

/**
 * Resolves once all of it has been written, or none.
 * @template T
 * @param {(runs: Store, files: Store) => Promise<T>} work
 */
const write = (work) =>
  inDatabase(async (opened) => {
    const all = opened.transaction(["runs", "files"], "readwrite");
    const working = work(all.objectStore("runs"), all.objectStore("files"));
    return (await Promise.all([working, all.done]))[0];
  });

/** @returns {Promise<SavedRun[]>} The newest first. */
export async function listRuns() {
  const runs = await inDatabase((opened) => opened.getAll("runs"));
  return runs.sort((a, b) => b.savedAt - a.savedAt);
}

/**
 * @param {string} id
 * @returns {Promise<Uint8Array>}
 */
export async function readRun(id) {
  const file = await inDatabase((opened) => opened.get("files", id));
  if (!file) throw new Error("it has been deleted");
  return file;
}

/**
 * @param {SavedRun} run
 * @param {Uint8Array} file
 * @param {number | undefined} replacing The `savedAt` that this tab last saw.
 * @returns {Promise<boolean>} False, with nothing written, if another tab has saved the run since.
 */
export const writeRun = (run, file, replacing) =>
  write(async (runs, files) => {
    const present = await runs.get(run.id);
    if (present && present.savedAt !== replacing) return false;
    await Promise.all([files.put(file, run.id), runs.put(run)]);
    return true;
  });

/**
 * @param {string} id
 * @param {Partial<SavedRun>} facts Other tabs do not take these for a later save.
 */
export const amendRun = (id, facts) =>
  write(async (runs) => {
    const present = await runs.get(id);
    if (present) await runs.put({ ...present, ...facts });
  });

/** @param {string} id */
export const deleteRun = (id) =>
  write((runs, files) => Promise.all([runs.delete(id), files.delete(id)]));
