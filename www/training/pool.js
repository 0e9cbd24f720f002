// The workers that the page and the npm module train in, and the calls to the jobs in them.

import { LATE, startTeam } from "./team.js";

/** @import { Drivers, Reply } from "./jobs.js" */
/** @import { Post } from "./team.js" */

/**
 * @typedef {object} Listener
 * @property {(report: any) => void} [report] Each driver says what its reports hold.
 * @property {(cause: string, isCrash: boolean) => void} [failure]
 */

/** For each attempt. Threads that fail to start never say so, and in Firefox a second try helps. */
const DEADLINES_MS = [5000, 15_000];

/** It starts at the first call, and again after a crash. Fires `change` if it loses its threads. */
export class Pool extends EventTarget {
  /** Why there are fewer threads than were wanted, if there are. */
  limitation = "";
  /** By their jobs' numbers. @type {Map<number, Listener>} */
  listeners = new Map();
  /** @type {Promise<Post | void> | null} */
  #post = null;
  /** @type {Map<number, (reply: Reply) => void>} */
  #questions = new Map();
  #asked = 0;
  #options;

  /**
   * @param {number} threads
   * @param {object} options
   * @param {() => boolean} [options.compiles] Whether calls must wait for the compiler of Python.
   * @param {(hear: (reply: Reply) => void) => Promise<Post>} [options.serveHere] Does the jobs on
   *   this thread, where no worker starts.
   */
  constructor(threads, options) {
    super();
    this.#options = options;
    this.threads = globalThis.crossOriginIsolated === false ? 1 : threads;
    if (this.threads < threads) this.limitation = "this page is not cross-origin isolated";
  }

  get isStarted() {
    return this.#post !== null;
  }

  start() {
    this.#post ??= this.#launch().catch((cause) => this.#hear({ crash: String(cause) }));
    return this.#post;
  }

  /** @returns {Promise<Post>} */
  async #launch(attempt = 0) {
    const { serveHere } = this.#options;
    // With nothing to fall back on, it waits for as long as a slow download takes.
    const lastDeadline = serveHere && DEADLINES_MS.at(-1);
    const deadline = this.threads > 1 ? DEADLINES_MS[attempt] : lastDeadline;
    return startTeam(this.threads, this.#hear, deadline).catch((cause) => {
      if (this.threads === 1) return serveHere?.(this.#hear) ?? Promise.reject(cause);
      if (cause === LATE && attempt + 1 < DEADLINES_MS.length) return this.#launch(attempt + 1);
      [this.threads, this.limitation] = [1, `threads did not start: ${cause}`];
      this.dispatchEvent(new Event("change"));
      return this.#launch();
    });
  }

  /**
   * Calls are carried out in the order in which they were made.
   * @param {import("./jobs.js").Call} call
   * @param {(reply: Reply) => void} [answer]
   */
  call(call, answer) {
    const question = answer && ++this.#asked;
    if (question) this.#questions.set(question, answer);
    const compiles = this.#options.compiles?.();
    this.start().then((post) => post?.({ ...call, question, compiles }));
  }

  /** @param {Reply} reply */
  #hear = (reply) => {
    const { crash, question, job = 0, refusal, report } = reply;
    if (crash) {
      this.#post = null;
      this.#questions.forEach((answer) => answer({}));
      this.#questions.clear();
      [...this.listeners.values()].forEach((listener) => listener.failure?.(crash, true));
    } else if (question) {
      this.#questions.get(question)?.(reply);
      this.#questions.delete(question);
    } else if (refusal) {
      this.listeners.get(job)?.failure?.(refusal, false);
    } else {
      this.listeners.get(job)?.report?.(report);
    }
  };
}

let jobsMade = 0;

/**
 * A run, a study or a marking in the pool. Its calls go to the methods of its driver there.
 * @template {keyof Drivers} Kind
 */
export class Job {
  #pool;
  #address;

  /**
   * @param {Pool} pool
   * @param {Kind} kind
   * @param {Listener} [listener]
   */
  constructor(pool, kind, listener = {}) {
    this.#pool = pool;
    this.#address = { job: ++jobsMade, kind };
    pool.listeners.set(jobsMade, listener);
  }

  /**
   * Waits for no answer. A refusal goes to the listener.
   * @template {keyof Drivers[Kind] & string} Name
   * @param {Name} method
   * @param {Drivers[Kind][Name] extends (...args: infer Args) => unknown ? Args : never} args
   */
  send(method, ...args) {
    this.#pool.call({ ...this.#address, method, args });
  }

  /**
   * Rejects if the core refuses, and gives null if there is no work to ask or the pool crashes.
   * @template {keyof Drivers[Kind] & string} Name
   * @param {Name} method
   * @param {Drivers[Kind][Name] extends (...args: infer Args) => unknown ? Args : never} args
   * @returns {Promise<Drivers[Kind][Name] extends (...args: any) => infer Value ? NonNullable<Awaited<Value>> | null : never>}
   */
  ask(method, ...args) {
    return new Promise((resolve, reject) =>
      this.#pool.call({ ...this.#address, method, args }, ({ value, refusal }) =>
        refusal ? reject(new Error(refusal)) : resolve(value ?? null),
      ),
    );
  }

  /** Drops its work. It starts no worker for that. */
  stop() {
    if (this.#pool.isStarted) this.#pool.call({ ...this.#address, method: "stop", args: [] });
  }

  /** Stops it for good. */
  close() {
    this.stop();
    this.#pool.listeners.delete(this.#address.job);
  }
}
