// The workers that the module trains in. A team lasts from call to call, and never keeps Node alive.

import { IN_NODE, fromNode } from "./platform.js";

const MOST_THREADS = 16;
/** A worker that fails to start may never say so. */
const PATIENCE_MS = 20_000;

/** @typedef {{ postMessage: (order: unknown) => void, terminate: () => unknown, ref?: () => void, unref?: () => void }} Thread */
/** @typedef {{ ready?: true, pool?: unknown, crash?: string, id: number, progress?: unknown, result?: unknown, refusal?: string }} News */

/**
 * @param {(news: News) => void} hear
 * @returns {Promise<Thread>}
 */
async function spawn(hear) {
  const crashed = (/** @type {{ message?: string }} */ error) =>
    hear({ id: 0, crash: error.message || "a worker did not load" });
  if (!IN_NODE) {
    const worker = new Worker(new URL("./thread.js", import.meta.url), { type: "module" });
    return Object.assign(worker, {
      onmessage: (/** @type {MessageEvent} */ { data }) => hear(data),
      onerror: crashed,
    });
  }
  const { Worker: Thread } = await fromNode("worker_threads");
  // The caller's flags, such as --input-type, are not meant for this file.
  const worker = new Thread(new URL("./thread.js", import.meta.url), { execArgv: [] });
  worker.on("message", hear).on("error", crashed).unref();
  return worker;
}

/** @param {number | undefined} asked */
export async function threadsFor(asked) {
  if (asked !== undefined && !(Number.isInteger(asked) && asked >= 1 && asked <= MOST_THREADS))
    throw new RangeError(`threads must be a whole number from 1 to ${MOST_THREADS}.`);
  if (!IN_NODE && !globalThis.crossOriginIsolated) return 1;
  const cores = IN_NODE
    ? (await fromNode("os")).availableParallelism()
    : navigator.hardwareConcurrency;
  return asked ?? Math.min(cores || 1, MOST_THREADS);
}

/** @type {Map<number, Promise<Team | null>>} */
const teams = new Map();

export class Team {
  /** The leader comes first. @type {Thread[]} */
  #threads = [];
  /** @type {Map<number, (news: News) => void>} */
  #jobs = new Map();
  #asked = 0;
  #size = 0;
  #hasStarted = false;
  /** A thread of the pool can tell of its panic in no other way. */
  #panics = new BroadcastChannel(`evotab-${Math.random()}`);

  /**
   * One of this size, or else of one thread; null where no worker starts.
   * @param {number} size
   * @returns {Promise<Team | null>}
   */
  static of(size) {
    const fresh = () => new Team().#start(size).catch(() => (size > 1 ? Team.of(1) : null));
    const team = teams.get(size) ?? fresh();
    teams.set(size, team);
    return team;
  }

  /** @param {unknown} order */
  #add(order) {
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => hear({ id: 0, crash: "it took too long" }), PATIENCE_MS);
      /** @param {News} news */
      const hear = (news) => {
        if (news.ready || news.crash) clearTimeout(timer);
        if (news.ready) resolve(null);
        else if (news.crash) reject(this.#disband(news.crash));
        else if (news.pool)
          this.#addPool(news.pool).catch((error) => hear({ id: 0, crash: String(error) }));
        else this.#jobs.get(news.id)?.(news);
      };
      spawn(hear).then(
        (thread) => {
          this.#threads.push(thread);
          thread.postMessage(order);
        },
        (error) => hear({ id: 0, crash: String(error) }),
      );
    });
  }

  /** @param {unknown} join */
  async #addPool(join) {
    await Promise.all(Array.from({ length: this.#size }, () => this.#add({ join })));
    this.#threads[0].postMessage({ pooled: true });
  }

  /** @param {number} size */
  async #start(size) {
    this.#size = size;
    this.#panics.onmessage = ({ data }) => this.#disband(String(data));
    /** @type {Partial<Thread>} */ (this.#panics).unref?.();
    await this.#add({ lead: size, channel: this.#panics.name });
    this.#hasStarted = true;
    return this;
  }

  /** @param {string} cause */
  #disband(cause) {
    this.#threads.splice(0).forEach((thread) => thread.terminate());
    this.#panics.close();
    // After a crash, the next call gets a fresh team.
    if (this.#hasStarted)
      teams.forEach(async (team, size) => (await team) === this && teams.delete(size));
    this.#jobs.forEach((hear, id) => hear({ id, refusal: `Training stopped: ${cause}.` }));
    return new Error(cause);
  }

  /**
   * @param {import("./jobs.js").Job} job
   * @param {(progress: unknown) => void} tell
   * @param {AbortSignal} [signal]
   */
  perform(job, tell, signal) {
    const [id, [leader]] = [++this.#asked, this.#threads];
    let abort = () => {};
    const promise = new Promise((resolve, reject) => {
      abort = () => reject(signal?.reason);
      this.#jobs.set(id, ({ progress, result, refusal }) => {
        try {
          if (refusal) reject(refusal);
          else if (!progress) resolve(result);
          else if (!signal?.aborted) tell(progress);
        } catch (error) {
          reject(error);
        }
      });
    });
    signal?.addEventListener("abort", abort);
    leader.ref?.();
    leader.postMessage({ id, job });
    return promise.finally(() => {
      signal?.removeEventListener("abort", abort);
      this.#jobs.delete(id);
      leader.postMessage({ id });
      if (this.#jobs.size === 0) leader.unref?.();
    });
  }
}
