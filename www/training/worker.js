// The worker that owns the run, the studies and the thread pool. Its first message says how many threads to start.

import { Compiler } from "../compiler.js";
import { holdFiles, loadBuild, loadCompiler } from "../files.js";
import { Coordinator } from "./coordinator.js";
import { Marker } from "./marker.js";
import { StudyRunner } from "./study-runner.js";

/** @param {import("../types.js").News} news */
const post = (news) => self.postMessage(news);

/** After a crash, the core's memory is not to be trusted. */
let broken = false;

/** @param {unknown} error */
function fail(error) {
  broken = true;
  post({ type: "failure", message: error instanceof Error ? error.message : String(error) });
}

/** @param {() => void} action */
function guarded(action) {
  try {
    if (!broken) action();
  } catch (error) {
    fail(error);
  }
}

/**
 * @param {number} id
 * @param {() => unknown} answer
 */
async function reply(id, answer) {
  try {
    post({ type: "answer", id, value: await answer() });
  } catch (error) {
    // The core refuses with a string; anything else is a crash.
    if (typeof error === "string") post({ type: "answer", id, value: null, refusal: error });
    else fail(error);
  }
}

/** @param {{ threads: number, channel: string, files?: import("../files.js").Exported["files"] }} options */
async function start({ threads, channel, files }) {
  holdFiles(files);
  const core = await loadBuild(threads > 1 ? "threads" : "single");
  if (threads > 1) {
    if (!core.reserveMemory()) throw new Error("the browser refused the shared memory");
    await core.initThreadPool(threads);
  }
  core.reportPanics(channel);
  const coordinator = new Coordinator(
    {
      make: (spec) => new core.Trainer(spec, threads),
      load: (file) => core.Trainer.load(file, threads),
    },
    post,
    guarded,
  );
  const runner = (/** @type {import("../study/types.js").Kind} */ kind) =>
    new StudyRunner(
      (spec) => new core.StudyWork(spec, threads),
      (news) => post({ ...news, kind }),
      guarded,
    );
  const runners = { comparison: runner("comparison"), robustness: runner("robustness") };
  const marker = new Marker((assignment, list) => new core.MarkingWork(assignment, list, threads));
  /** @param {import("../types.js").Question} asked */
  function answer(asked) {
    if (asked.ask === "study") return runners[asked.kind].answer(asked.question);
    return asked.ask === "marks" ? marker.answer(asked) : coordinator.answer(asked);
  }
  /** @param {import("../types.js").Order} order */
  function obey(order) {
    if (order.type === "question") reply(order.id, () => answer(order.question));
    else if (order.type === "study") runners[order.kind].obey(order.order);
    else coordinator.obey(order);
  }
  const compiler = new Compiler(core, loadCompiler);
  /** Orders keep their turn while the compiler loads, which it does once the page has needed it. */
  let turn = Promise.resolve();
  self.onmessage = ({ data: { order, compiles } }) => {
    turn = turn.then(async () => {
      if (compiles) await compiler.load();
      guarded(() => obey(order));
    });
  };
  post({ type: "ready" });
}

self.onmessage = ({ data }) => start(data).catch(fail);
