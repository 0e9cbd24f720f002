// An IndexedDB database that is opened on first use.

/**
 * @param {string} name
 * @param {number} version
 * @param {(fresh: IDBDatabase) => void} setUp
 */
export function database(name, version, setUp) {
  /** @type {Promise<IDBDatabase> | undefined} */
  let opening;
  const open = () =>
    (opening ??= new Promise((resolve, reject) => {
      const request = indexedDB.open(name, version);
      request.onupgradeneeded = () => setUp(request.result);
      request.onsuccess = () => {
        // An open connection would block a later release's upgrade in another tab.
        request.result.onversionchange = () => request.result.close();
        resolve(request.result);
      };
      request.onerror = () => reject(request.error);
    }));

  /**
   * Resolves once all of it has been written, or none.
   * @template T
   * @param {IDBTransactionMode} mode
   * @param {(transaction: IDBTransaction) => IDBRequest<T>} work
   * @returns {Promise<T>}
   */
  async function attempt(mode, work) {
    const opened = await open();
    const transaction = opened.transaction([...opened.objectStoreNames], mode);
    const request = work(transaction);
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(request.result);
      transaction.onabort = () => reject(transaction.error);
    });
  }

  /** iOS closes the connection of a page in the background. @type {typeof attempt} */
  const transact = (mode, work) =>
    attempt(mode, work).catch(() => {
      opening?.then((stale) => stale.close()).catch(() => {});
      opening = undefined;
      return attempt(mode, work);
    });
  return transact;
}
