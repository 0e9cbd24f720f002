// The npm package's module, for browsers and Node. types.d.ts documents it.

import { instantiate } from "../files.js";
import * as core from "../pkg/single/evotab.js";
import { IN_NODE, fromNode } from "../platform.js";
import { serveJobs } from "../training/jobs.js";
import { Job, Pool } from "../training/pool.js";

/** @typedef {typeof import("./types.js")} Api */

const MOST_THREADS = 16;

/** @type {Promise<unknown> | undefined} */
let loading;

/** Loads the core on the caller's thread. A failed download may work the next time. */
function loadCore() {
  loading ??= instantiate(core, "single");
  loading.catch(() => (loading = undefined));
  return loading;
}

/**
 * @template T
 * @param {() => T} action
 */
function checked(action) {
  try {
    return action();
  } catch (error) {
    // The core refuses with plain strings.
    throw typeof error === "string" ? new Error(error) : error;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
function text(name, value) {
  if (typeof value !== "string") throw new TypeError(`${name} must be a string.`);
  return value;
}

/**
 * @param {string} name
 * @param {ArrayLike<number>} values
 */
function numbers(name, values) {
  const list = typeof values?.length === "number" ? Array.from(values) : [undefined];
  if (!list.every((value) => typeof value === "number"))
    throw new TypeError(`${name} must be an array of numbers.`);
  return list;
}

/**
 * @param {core.Policy} policy
 * @returns {import("./types.js").Policy}
 */
function wrapPolicy(policy) {
  return {
    act(observation) {
      const action = checked(() =>
        policy.act(Float32Array.from(numbers("observation", observation))),
      );
      return policy.discrete ? action[0] : Array.from(action);
    },
    export: (format) => checked(() => policy.file(text("format", format))),
  };
}

/** By their numbers of threads. Each lasts from call to call. @type {Map<number, Pool>} */
const pools = new Map();

/** @param {number | undefined} asked */
async function poolOf(asked) {
  if (asked !== undefined && !(Number.isInteger(asked) && asked >= 1 && asked <= MOST_THREADS))
    throw new RangeError(`threads must be a whole number from 1 to ${MOST_THREADS}.`);
  const cores = IN_NODE
    ? (await fromNode("os")).availableParallelism()
    : navigator.hardwareConcurrency;
  const threads = asked ?? Math.min(cores || 1, MOST_THREADS);
  const pool =
    pools.get(threads) ??
    new Pool(threads, { serveHere: (hear) => loadCore().then(() => serveJobs(core, 1, hear)) });
  pools.set(threads, pool);
  return pool;
}

/**
 * Drives a run or a study to its end.
 * @param {"run" | "study"} kind
 * @param {string} spec
 * @param {Omit<import("./types.js").TrainOptions, "onProgress"> & { onProgress?: (progress: any) => void }} options
 * @returns {Promise<any>} Its driver's result.
 */
async function complete(kind, spec, { source, onProgress, signal, threads }) {
  const pool = await poolOf(threads);
  signal?.throwIfAborted();
  let cleanUp = () => {};
  return new Promise((resolve, reject) => {
    let isWanted = true;
    /** @param {{ state: import("../types.js").State }} report */
    async function hear({ state, ...progress }) {
      if (!signal?.aborted) onProgress?.(progress);
      if (state === "done") resolve(await job.ask("result"));
    }
    const job = new Job(pool, kind, {
      report: (report) => hear(report).catch(reject),
      failure: (cause, isCrash) =>
        reject(new Error(isCrash ? `Training stopped: ${cause}.` : cause)),
    });
    const abort = () => reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    // The pool's workers do not keep Node alive, so a timer does while the job lasts.
    const keepAlive = setInterval(() => {}, 60_000);
    cleanUp = () => {
      isWanted = false;
      clearInterval(keepAlive);
      signal?.removeEventListener("abort", abort);
      job.close();
    };
    job
      .ask("prepare", { spec, source })
      .then(
        (whole) => isWanted && whole !== null && job.send("start", { spec: whole, isBrief: true }),
        reject,
      );
  }).finally(() => cleanUp());
}

/** @type {Api["train"]} */
export async function train(spec, options = {}) {
  const source = options.source === undefined ? undefined : text("source", options.source);
  let told = 0;
  /** @param {import("./types.js").Progress} progress */
  function onProgress(progress) {
    if (progress.iteration > told) options.onProgress?.(progress);
    told = progress.iteration;
  }
  const result = await complete("run", text("spec", spec), { ...options, source, onProgress });
  return { ...result, policy: await loadPolicy(result.policy) };
}

/** @type {Api["compare"]} */
export async function compare(spec, options = {}) {
  return complete("study", text("spec", spec), options);
}

/** @type {Api["loadPolicy"]} */
export async function loadPolicy(json) {
  await loadCore();
  const source = json instanceof Uint8Array ? new TextDecoder().decode(json) : text("json", json);
  return wrapPolicy(checked(() => new core.Policy(source)));
}

/** @type {Api["createOptimizer"]} */
export async function createOptimizer(settings, start) {
  await loadCore();
  /** @type {core.Optimizer | null} */
  let optimizer = checked(
    () =>
      new core.Optimizer(text("settings", settings), Float32Array.from(numbers("start", start))),
  );
  function alive() {
    if (!optimizer) throw new Error("This optimizer was freed.");
    return optimizer;
  }
  return {
    ask: () => alive().ask(),
    tell: (scores) => checked(() => alive().tell(Float64Array.from(numbers("scores", scores)))),
    current: () => Array.from(alive().current()),
    best: () => Array.from(alive().best()),
    bestScore: () => alive().bestScore() ?? null,
    converged: () => alive().converged(),
    free() {
      optimizer?.free();
      optimizer = null;
    },
  };
}
