// A worker of the module: the leader, which does the jobs, or one of its pool.
// Its imports are static, because Vite bundles a worker as one script.

import "./node-self.js";
import { Compiler } from "../compiler.js";
import * as core from "../pkg/threads/evotab.js";
import { perform } from "./jobs.js";
import { IN_NODE, NODE, fromNode, readWasm } from "./platform.js";
import { loadCompiler, loadSingle } from "./single.js";

/** @typedef {{ module: WebAssembly.Module, memory: WebAssembly.Memory, receiver: number }} Pool */
/** @typedef {{ lead?: number, channel: string, join?: Pool, pooled?: true, id: number, job?: import("./jobs.js").Job }} Order */

/** @param {Pick<MessagePort, "postMessage" | "addEventListener">} port */
function serve(port) {
  /** @type {Parameters<typeof perform>[0]} */
  let engine;
  let whenPooled = () => {};
  /** @type {Set<number>} */
  const wanted = new Set();

  /** @param {number} threads */
  async function loadThreads(threads) {
    // The baseline compiler of Node 20 leaves the pool's threads spinning in their first wait.
    if (NODE < 22) (await fromNode("v8")).setFlagsFromString("--no-liftoff");
    const first = new URL("../pkg/threads/evotab_bg.wasm", import.meta.url);
    await core.default({ module_or_path: await readWasm(first) });
    if (!core.reserveMemory()) throw new Error("the shared memory was refused");
    core.usePool(async (module, memory, builder) => {
      port.postMessage({ pool: { module, memory, receiver: builder.receiver() } });
      await new Promise((resolve) => (whenPooled = () => resolve(null)));
      builder.build();
    });
    await core.initThreadPool(threads);
    return { core, compiler: new Compiler(core, loadCompiler), threads };
  }

  /** @param {Order} order */
  async function obey({ lead, channel, join, pooled, id, job }) {
    if (lead) {
      engine = await (lead > 1 ? loadThreads(lead) : loadSingle());
      engine.core.reportPanics(channel);
      port.postMessage({ ready: true });
    } else if (join) {
      await core.default({ module_or_path: join.module, memory: join.memory });
      port.postMessage({ ready: true });
      core.wbg_rayon_start_worker(join.receiver);
    } else if (pooled) {
      whenPooled();
    } else if (job) {
      wanted.add(id);
      const tell = (/** @type {unknown} */ progress) => port.postMessage({ id, progress });
      const result = await perform(engine, job, tell, () => wanted.has(id));
      port.postMessage({ id, result });
      wanted.delete(id);
    } else {
      wanted.delete(id);
    }
  }

  port.addEventListener("message", ({ data }) =>
    obey(data).catch((error) =>
      // The core refuses with a string; anything else is a crash.
      port.postMessage(
        data.job && typeof error === "string"
          ? { id: data.id, refusal: error }
          : { crash: String(error) },
      ),
    ),
  );
}

if (IN_NODE) fromNode("worker_threads").then(({ parentPort }) => serve(parentPort));
else serve(/** @type {MessagePort} */ (/** @type {unknown} */ (self)));
