// The page's end of the worker: starts it, falls back on one thread, and replaces it after a crash.

import { compiler } from "../core.js";
import { EXPORTED, addressOfFile } from "../files.js";

/** @typedef {import("../types.js").Order} Order */
/** @typedef {import("../types.js").News} News */

/** For each attempt. A pool that fails to start never says so, and in Firefox a second try helps. */
const POOL_DEADLINES_MS = [5000, 10_000];

/**
 * @typedef {object} Listener
 * @property {(run: number, progress: import("../types.js").Progress) => void} [progress]
 * @property {(news: import("../study/types.js").News) => void} [studied]
 * @property {(message: string) => void} failure
 * @property {() => void} [threadsChanged]
 */

export class Engine {
  /** @type {Worker | null} */
  #worker = null;
  /** Orders that wait for the worker to be ready. @type {Order[] | null} */
  #waiting = [];
  /** @type {Map<number, (value: unknown, refusal?: string) => void>} */
  #questions = new Map();
  /** @type {Listener[]} */
  #listeners = [];
  #asked = 0;
  #deadline = 0;
  #panics = new BroadcastChannel(`evotab-${Math.random()}`);
  /** Why there are fewer threads than were wanted, if there are. */
  limitation = "";

  /** @param {number} threads */
  constructor(threads) {
    this.threads = crossOriginIsolated ? threads : 1;
    if (this.threads < threads) this.limitation = "this page is not cross-origin isolated";
    this.#panics.onmessage = (event) => this.#broke(String(event.data));
  }

  /** @param {Listener} listener */
  listen(listener) {
    this.#listeners.push(listener);
  }

  /** Starts the worker ahead of the first run. */
  warmUp() {
    if (!this.#worker) this.#launch();
  }

  /** @param {Order} order */
  send(order) {
    if (!this.#worker && order.type === "stop") return;
    this.warmUp();
    if (this.#waiting) this.#waiting.push(order);
    else this.#worker?.postMessage({ order, compiles: compiler.isLoaded });
  }

  /**
   * @param {import("../types.js").Question} question
   * @returns {Promise<unknown>} Null if there is no run to ask.
   */
  ask(question) {
    const id = ++this.#asked;
    this.send({ type: "question", id, question });
    return new Promise((resolve, reject) =>
      this.#questions.set(id, (value, refusal) =>
        refusal ? reject(new Error(refusal)) : resolve(value),
      ),
    );
  }

  #launch(attempt = 0) {
    const files = EXPORTED?.files;
    // A page that was opened from disk may start a worker only from a blob, and not as a module.
    this.#worker = files
      ? new Worker(
          URL.createObjectURL(
            new Blob([files["standalone/worker.js"]], { type: "text/javascript" }),
          ),
        )
      : new Worker(addressOfFile("worker.js"), { type: "module" });
    this.#worker.postMessage({ threads: this.threads, channel: this.#panics.name, files });
    this.#worker.onmessage = (event) => this.#hear(event.data);
    this.#worker.onerror = (event) => this.#broke(event.message || "the worker did not load");
    if (this.threads > 1)
      this.#deadline = window.setTimeout(() => this.#late(attempt), POOL_DEADLINES_MS[attempt]);
  }

  /** @param {number} attempt */
  #late(attempt) {
    if (attempt + 1 === POOL_DEADLINES_MS.length) return this.#broke("they took too long");
    this.#worker?.terminate();
    this.#launch(attempt + 1);
  }

  /** @param {News} news */
  #hear(news) {
    if (news.type === "ready") {
      clearTimeout(this.#deadline);
      const orders = this.#waiting ?? [];
      this.#waiting = null;
      orders.forEach((order) => this.send(order));
    } else if (news.type === "progress") {
      this.#listeners.forEach((listener) => listener.progress?.(news.run, news.progress));
    } else if (news.type === "studied") {
      this.#listeners.forEach((listener) => listener.studied?.(news));
    } else if (news.type === "answer") {
      this.#questions.get(news.id)?.(news.value, news.refusal);
      this.#questions.delete(news.id);
    } else {
      this.#broke(news.message);
    }
  }

  /** @param {string} cause */
  #broke(cause) {
    if (!this.#worker) return;
    clearTimeout(this.#deadline);
    this.#worker.terminate();
    this.#worker = null;
    if (this.#waiting && this.threads > 1) {
      this.threads = 1;
      this.limitation = `threads did not start: ${cause}`;
      this.#launch();
      return this.#listeners.forEach((listener) => listener.threadsChanged?.());
    }
    this.#waiting = [];
    this.#questions.forEach((resolve) => resolve(null));
    this.#questions.clear();
    const message = `Training stopped: ${cause}. The settings are kept, so you can start again.`;
    this.#listeners.forEach((listener) => listener.failure(message));
  }
}
