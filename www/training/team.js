// Starts workers: a leader, which does the jobs, and the threads that share its memory.

import { EXPORTED } from "../files.js";
import { IN_NODE, fromNode } from "../platform.js";

/** @import { Reply } from "./jobs.js" */
/** @typedef {(call: import("./jobs.js").Call) => void} Post */
/** @typedef {Reply & { shared?: import("./worker.js").Shared, ready?: true }} Message */

export const LATE = "they took too long";

/**
 * Bundlers find the worker's script only if its address is spelled out where the worker is made.
 * @param {(message: Message) => void} receive
 * @returns {Promise<Pick<Worker, "postMessage" | "terminate">>}
 */
async function spawn(receive) {
  const onerror = (/** @type {{ message?: string }} */ error) =>
    receive({ crash: error.message || "the worker did not load" });
  if (IN_NODE) {
    const { Worker: Thread } = await fromNode("worker_threads");
    // The caller's flags, such as --input-type, are not meant for this file.
    const thread = new Thread(new URL("./worker.js", import.meta.url), { execArgv: [] });
    thread.on("message", receive).on("error", onerror).unref();
    return thread;
  }
  // A page that was opened from disk may start a worker only from a blob, and not as a module.
  const script = EXPORTED?.files["standalone/worker.js"];
  const worker = script
    ? new Worker(URL.createObjectURL(new Blob([script], { type: "text/javascript" })))
    : new Worker(new URL("./worker.js", import.meta.url), { type: "module" });
  const onmessage = (/** @type {MessageEvent} */ { data }) => receive(data);
  return Object.assign(worker, { onmessage, onerror });
}

/**
 * When one worker crashes, all are ended, since they share their memory. None keeps Node alive.
 * @param {number} threads
 * @param {(reply: Reply) => void} hear Is given all that comes once they have started.
 * @param {number} [deadline] In milliseconds.
 * @returns {Promise<Post>} Rejects with the cause, in words, if they do not start.
 */
export function startTeam(threads, hear, deadline) {
  return new Promise((resolve, reject) => {
    /** The leader comes first. @type {Awaited<ReturnType<typeof spawn>>[]} */
    const workers = [];
    /** @type {"starting" | "ready" | "ended"} */
    let state = "starting";
    // A thread that panics can tell of it in no other way.
    const panics = new BroadcastChannel(`evotab-${Math.random()}`);
    panics.onmessage = ({ data }) => end(String(data));
    Reflect.get(panics, "unref")?.call(panics);
    const timer = deadline && setTimeout(() => end(LATE), deadline);

    /** @param {string} cause */
    function end(cause) {
      clearTimeout(timer);
      panics.close();
      workers.splice(0).forEach((worker) => worker.terminate());
      if (state === "ready") hear({ crash: cause });
      else reject(cause);
      state = "ended";
    }

    /** @param {Omit<import("./worker.js").Role, "channel">} role */
    const add = (role) =>
      spawn(receive)
        .then((worker) => {
          workers.push(worker);
          if (state === "ended") end("");
          else worker.postMessage({ ...role, channel: panics.name });
        })
        .catch((error) => end(String(error)));

    /** @param {Message} message */
    function receive(message) {
      if (state === "ended") return;
      if (message.crash) return end(message.crash);
      if (state === "ready") return hear(message);
      if (message.ready) {
        clearTimeout(timer);
        state = "ready";
        resolve((call) => workers[0]?.postMessage(call));
      } else {
        for (let count = 0; count < threads; count++) add({ shared: message.shared });
      }
    }

    add({ threads, files: EXPORTED?.files });
  });
}
