// Long work is done in slices, so that calls such as a pause are heard between them.

import { IN_NODE } from "../platform.js";

// Unlike a timer, a message is not delayed in a hidden tab.
const { port1, port2 } = new MessageChannel();
/** @type {(() => void)[]} */
const sleepers = [];

/** Lets the calls that have come in go first. @returns {Promise<void>} */
export const breathe = () =>
  new Promise((resolve) => {
    if (IN_NODE) return void globalThis.setImmediate(resolve);
    sleepers.push(resolve);
    port1.onmessage ??= () => sleepers.shift()?.();
    port2.postMessage(null);
  });

/**
 * @param {() => void} slice
 * @param {import("./jobs.js").Host} host
 * @returns {(delay?: number) => void} Asks for a slice after so many milliseconds, unless one is due.
 */
export function makeAlarm(slice, { fail, hasCrashed }) {
  let isSet = false;
  function ring() {
    isSet = false;
    if (!hasCrashed()) slice();
  }
  return (delay) => {
    if (isSet) return;
    isSet = true;
    const due = delay ? new Promise((resolve) => setTimeout(resolve, delay)) : breathe();
    due.then(ring).catch(fail);
  };
}
