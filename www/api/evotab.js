// The npm package's module, for browsers and Node. types.d.ts documents it.

import * as core from "../pkg/single/evotab.js";
import { perform } from "./jobs.js";
import { loadSingle } from "./single.js";
import { Team, threadsFor } from "./team.js";

/** @typedef {typeof import("./types.js")} Api */

/** The core refuses with plain strings. @param {unknown} error */
const asError = (error) => (typeof error === "string" ? new Error(error) : error);

/**
 * @template T
 * @param {() => T} action
 */
function checked(action) {
  try {
    return action();
  } catch (error) {
    throw asError(error);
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

/**
 * In workers, or where none will start, on this thread.
 * @template Progress
 * @param {import("./jobs.js").Job} job
 * @param {{ onProgress?: (progress: Progress) => void, signal?: AbortSignal, threads?: number }} options
 */
async function carryOut(job, { onProgress, signal, threads }) {
  const team = await Team.of(await threadsFor(threads));
  signal?.throwIfAborted();
  const tell = (/** @type {unknown} */ progress) =>
    onProgress?.(/** @type {Progress} */ (progress));
  const work =
    team?.perform(job, tell, signal) ??
    perform(await loadSingle(), job, tell, () => !signal?.aborted);
  const result = await work.catch((error) =>
    Promise.reject(signal?.aborted ? signal.reason : asError(error)),
  );
  signal?.throwIfAborted();
  return result;
}

/** @type {Api["train"]} */
export async function train(spec, options = {}) {
  const source = options.source === undefined ? undefined : text("source", options.source);
  const result = /** @type {import("./types.js").Summary & { policy: Uint8Array }} */ (
    await carryOut({ kind: "train", spec: text("spec", spec), source }, options)
  );
  return { ...result, policy: await loadPolicy(result.policy) };
}

/** @type {Api["compare"]} */
export async function compare(spec, options = {}) {
  const isWhole = /(^|[#&])kind=/i.test(text("spec", spec));
  const job = /** @type {const} */ ({
    kind: "compare",
    spec: isWhole ? spec : `kind=comparison&${spec}`,
  });
  return /** @type {import("./types.js").Comparison} */ (await carryOut(job, options));
}

/** @type {Api["loadPolicy"]} */
export async function loadPolicy(json) {
  await loadSingle();
  const source = json instanceof Uint8Array ? new TextDecoder().decode(json) : text("json", json);
  return wrapPolicy(checked(() => new core.Policy(source)));
}

/** @type {Api["createOptimizer"]} */
export async function createOptimizer(settings, start) {
  await loadSingle();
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
