// An IndexedDB database that is opened on first use.

import { openDB } from "idb";

/** @import { IDBPDatabase as Database } from "idb" */

/**
 * @param {string} name
 * @param {(fresh: Database) => void} upgrade
 * @returns {<T>(work: (opened: Database) => Promise<T>) => Promise<T>}
 */
export function database(name, upgrade) {
  /** @type {Promise<Database> | undefined} */
  let opening;
  function close() {
    opening?.then((opened) => opened.close()).catch(() => {});
    opening = undefined;
  }
  // An open connection would block a later release's upgrade in another tab.
  const open = async () => (opening ??= openDB(name, 1, { upgrade, blocking: close }));
  // iOS closes the connection of a page in the background, so failed work gets a fresh one.
  return (work) =>
    open()
      .then(work)
      .catch(() => {
        close();
        return open().then(work);
      });
}
