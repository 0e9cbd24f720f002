// The script of every worker. Its first message makes it the leader, or one of the leader's threads.
// Its imports are static, because Vite bundles a worker as one script.

import { holdFiles, instantiate } from "../files.js";
import * as single from "../pkg/single/evotab.js";
import * as threaded from "../pkg/threads/evotab.js";
import { IN_NODE, NODE, fromNode } from "../platform.js";
import { serveJobs } from "./jobs.js";

/** @typedef {{ module: WebAssembly.Module, memory: WebAssembly.Memory, receiver: number }} Shared */
/** @typedef {{ channel: string, threads?: number, files?: import("../files.js").Exported["files"], shared?: Shared }} Role */

/**
 * @param {MessagePort} port
 * @param {number} threads
 */
async function startThreads(port, threads) {
  // The baseline compiler of Node 20 leaves the threads spinning in their first wait.
  if (NODE < 22) (await fromNode("v8")).setFlagsFromString("--no-liftoff");
  await instantiate(threaded, "threads");
  if (!threaded.reserveMemory()) throw new Error("the shared memory was refused");
  // The build replaces wasm-bindgen-rayon's own starter of workers with one that returns these.
  const { module, memory, builder } = await threaded.initThreadPool(threads);
  port.postMessage({ shared: { module, memory, receiver: builder.receiver() } });
  // This blocks until every thread has joined.
  builder.build();
  return threaded;
}

/**
 * @param {MessagePort} port
 * @param {Role} role
 */
async function lead(port, { channel, threads = 1, files }) {
  holdFiles(files);
  const core = await (threads > 1 ? startThreads(port, threads) : instantiate(single, "single"));
  core.reportPanics(channel);
  const call = serveJobs(core, threads, (reply) => port.postMessage(reply));
  port.onmessage = ({ data }) => call(data);
  port.postMessage({ ready: true });
}

/** @param {Shared} shared */
async function join({ module, memory, receiver }) {
  await threaded.default({ module_or_path: module, memory });
  threaded.wbg_rayon_start_worker(receiver);
}

/** @param {MessagePort} port */
function awaitRole(port) {
  port.onmessage = (/** @type {MessageEvent<Role>} */ { data: role }) => {
    if (!role.shared)
      return lead(port, role).catch((error) => port.postMessage({ crash: String(error) }));
    // A thread's failure goes the same way as a panic's message, so that it cannot overtake one.
    join(role.shared).catch((error) =>
      new BroadcastChannel(role.channel).postMessage(String(error)),
    );
  };
}

if (IN_NODE) fromNode("worker_threads").then(({ parentPort }) => awaitRole(parentPort));
else awaitRole(/** @type {MessagePort} */ (/** @type {unknown} */ (self)));
