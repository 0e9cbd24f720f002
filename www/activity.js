// What a single run and a study over many have in common, so that one bar serves both.

/**
 * `spec`: other settings were chosen. `relabel`: the same work has other settings to show.
 * `leaving`: the work is about to be dropped. `restart`: other work has started.
 * `branching`: what comes next should leave the present for the Back button.
 * `shown`: its view has come to the front.
 * `loss`: a change has taken something away.
 * `report`: the worker has reported. `progress`: that, or anything else.
 * @typedef {"spec" | "relabel" | "leaving" | "branching" | "restart" | "shown" | "loss" | "report" | "progress"} Change
 */

/**
 * @typedef {object} Status
 * @property {string} verb What the main button says before the work has started.
 * @property {string} headline
 * @property {number} share Of the work that is done.
 * @property {string} fingerprint
 * @property {number} steps
 * @property {number} seconds
 * @property {string | null} link The shared link, after its #.
 * @property {string} linkNote
 */

/** A link that may cost more than this waits for a yes. */
const FREELY = { seconds: 60, mebibytes: 100 };

/** @param {import("./types.js").State} [state] */
export const hasStarted = (state) => state === "running" || state === "paused" || state === "done";

export class Announcer extends EventTarget {
  /** @param {Change} change */
  tell(change) {
    this.dispatchEvent(new Event(change));
  }

  /**
   * Calls the listener now and after each of these changes.
   * @param {Change[]} changes
   * @param {() => void} listener
   */
  follow(changes, listener) {
    changes.forEach((change) => this.addEventListener(change, listener));
    listener();
  }
}

export class Activity extends Announcer {
  /** @type {import("./types.js").State} */
  state = "idle";
  problem = "";
  /** Whether a link was opened that is too costly to train unasked. */
  asking = false;
  shown = false;
  /** The address that it was last given, if that could not be opened. @type {string | null} */
  refused = null;
  /** What the last change took away, if the user may want it back. */
  loss = "";

  /** @param {import("./training/pool.js").Pool} pool */
  constructor(pool) {
    super();
    this.pool = pool;
  }

  /** Whether an editor shows something that the settings do not hold yet. */
  get isEdited() {
    return false;
  }

  /** @param {import("./pkg/single/evotab.js").Cost} cost */
  isCostly({ seconds, mebibytes }) {
    return seconds / this.pool.threads > FREELY.seconds || mebibytes > FREELY.mebibytes;
  }

  /**
   * Says that the change just made took something away.
   * @param {string} loss Empty if it did not.
   */
  lose(loss) {
    this.loss = loss;
    if (loss) this.tell("loss");
  }

  /** @param {string} cause Why its job in the pool has ended. */
  fail(cause) {
    const advice = "The settings are kept, so you can start again.";
    this.enter("error", `Training stopped: ${cause}. ${advice}`);
  }

  /** @param {import("./types.js").State} state */
  enter(state, problem = "") {
    this.state = state;
    this.problem = problem;
    this.tell("progress");
  }
}
