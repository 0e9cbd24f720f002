// Starts the service worker, and on a host without the headers reloads once to get threads.

import { EMBEDDED } from "./address.js";
import { EXPORTED } from "./files.js";

/** On a slow line the first visit goes without threads, and does not wait. */
const PATIENCE_MS = 4000;
const RELOADED = "evotab-reloaded";

/** @returns {Promise<boolean>} Whether the page is about to reload. */
export async function reloadsForThreads() {
  try {
    // An embed has threads only if its host has, whatever is done here.
    if (EMBEDDED || EXPORTED || !navigator.serviceWorker) return false;
    const registering = navigator.serviceWorker.register("service-worker.js");
    registering.catch(() => {});
    if (crossOriginIsolated || sessionStorage.getItem(RELOADED)) return false;
    const active = registering.then(() => navigator.serviceWorker.ready);
    if (!(await Promise.race([active, new Promise((resolve) => setTimeout(resolve, PATIENCE_MS))])))
      return false;
    sessionStorage.setItem(RELOADED, "yes");
    location.reload();
    return true;
  } catch {
    return false;
  }
}
