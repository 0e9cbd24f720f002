// Keeps the present run as it goes, and brings saved ones back.

import { compiler, core } from "../core.js";
import * as store from "./store.js";

/** @import { SavedRun } from "./store.js" */
/** @typedef {Partial<SavedRun> & Pick<SavedRun, "id" | "name" | "own">} Identity */

/** A shorter run is quicker to train again than to find in a list. */
const WORTH_KEEPING_SECONDS = 10;
const SAVE_EVERY_MS = 2000;
/** A large run is saved less often, so that saving takes at most one part in this many. */
const SAVING_SHARE = 20;
const LARGEST_FILE = 100 << 20;
const FORKED =
  "Another tab has saved this run too, so this tab now keeps a copy of its own. Both are in the list.";

const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
const causeOf = (/** @type {unknown} */ error) =>
  error instanceof Error ? error.message || error.name : String(error);

/** @param {Uint8Array} file */
async function describeFile(file) {
  await compiler.neededBy(() => core.describeFile(file));
  return core.describeFile(file);
}

/** Fires `change` when the list, or what is known of the present run, has changed. */
export class Library extends EventTarget {
  /** @type {SavedRun[]} */
  runs = [];
  /** What the present run is saved as. @type {Identity | null} */
  current = null;
  /** Why the user's last action on the list failed. */
  problem = "";
  /** What the user should know of the saving that goes on by itself. */
  notice = "";
  /** The present run's id once the user has deleted it, so that it does not come back by itself. */
  #declined = "";
  #dueAt = 0;
  /** Saves wait for each other, so that an older one cannot land last. */
  #queue = Promise.resolve();

  /** @param {import("../session.js").Session} session */
  constructor(session) {
    super();
    this.session = session;
    session.follow(["spec", "restart"], () => {
      this.current = null;
      this.notice = "";
      this.#declined = "";
      this.dispatchEvent(new Event("change"));
    });
    // Reports, unlike timers, keep coming in a hidden tab.
    session.follow(
      ["report"],
      () => (session.state !== "running" || performance.now() > this.#dueAt) && this.#save(),
    );
    session.addEventListener("leaving", () => session.state === "running" && this.#save());
    document.addEventListener(
      "visibilitychange",
      () => document.hidden && session.state === "running" && this.#save(),
    );
  }

  async refresh() {
    this.runs = await store.listRuns().catch(() => this.runs);
    this.dispatchEvent(new Event("change"));
  }

  /**
   * @param {string} what Completes "Could not".
   * @param {() => Promise<unknown>} action
   */
  async #attempt(what, action) {
    // The same failure twice is news both times.
    this.problem = "";
    this.dispatchEvent(new Event("change"));
    this.problem = await action().then(
      () => "",
      (error) => `Could not ${what}: ${causeOf(error)}`,
    );
    await this.refresh();
  }

  /** Saves the present run if it has a name or has trained for long. */
  #save() {
    const { progress, description, job, state, address } = this.session;
    if (!progress || state === "error") return;
    if (progress.main.seconds > WORTH_KEEPING_SECONDS && !this.#declined)
      this.current ??= { id: newId(), name: "", own: true };
    const run = this.current;
    // Merely looking at a saved run must not pass for a change to other tabs.
    const unchanged =
      run?.iteration === progress.main.iteration && run.iterations === description.iterations;
    if (!run || (unchanged && (state === run.state || state === "running"))) return;
    const started = performance.now();
    const asked = job.ask("checkpoint");
    const { typed, iterations, claim, ownName } = description;
    const write = async () => {
      const checkpoint = await asked;
      if (!checkpoint || !run.id) return;
      const { file, iteration } = checkpoint;
      const facts = {
        task: ownName,
        typed,
        address,
        claimed: claim !== "none",
        state,
        iteration,
        iterations,
        bytes: file.length,
        savedAt: Date.now(),
      };
      while (!(await store.writeRun({ ...run, ...facts }, file, run.savedAt))) {
        run.id = newId();
        this.notice = FORKED;
      }
      Object.assign(run, facts);
      if (this.notice !== FORKED) this.notice = "";
    };
    this.#dueAt = Infinity;
    this.#queue = this.#queue.then(async () => {
      await write().catch((error) => {
        this.notice = `The run could not be saved in this browser (${causeOf(error)}). Export it under Share.`;
      });
      this.#dueAt = started + Math.max(SAVE_EVERY_MS, (performance.now() - started) * SAVING_SHARE);
      await this.refresh();
    });
  }

  /** @param {string} name */
  nameCurrent(name) {
    this.current ??= { id: newId(), name, own: true };
    this.rename(this.current, name);
    this.#save();
  }

  /**
   * @param {Identity} run
   * @param {string} name
   */
  rename({ id, savedAt }, name) {
    if (this.current?.id === id) this.current.name = name;
    if (savedAt) this.#attempt("rename the run", () => store.amendRun(id, { name }));
  }

  /**
   * @param {SavedRun} run
   * @returns {Promise<(() => void) | null>} Puts it back.
   */
  async remove({ id }) {
    if (this.current?.id === id) {
      // Without an id, a save that is under way writes nothing.
      this.current.id = "";
      this.current = null;
      this.#declined = id;
    }
    await this.#queue;
    /** @type {(() => void) | null} */
    let putBack = null;
    await this.#attempt("delete the run", async () => {
      const run = (await store.listRuns()).find((each) => each.id === id);
      if (!run) return;
      const file = await store.readRun(id);
      await store.deleteRun(id);
      putBack = () => this.#attempt("restore the run", () => this.#restore(run, file));
    });
    return putBack;
  }

  /**
   * If the run is still the present one, it is saved again as it goes.
   * @param {SavedRun} run
   * @param {Uint8Array} file
   */
  async #restore(run, file) {
    await store.writeRun(run, file, undefined);
    if (this.#declined !== run.id) return;
    this.#declined = "";
    this.current ??= run;
    this.#save();
  }

  /**
   * @param {SavedRun} run
   * @param {(file: Uint8Array) => void} take
   */
  download({ id }, take) {
    return this.#attempt("download the run", async () => take(await store.readRun(id)));
  }

  /**
   * @param {SavedRun} listed
   * @param {() => boolean} prepare Is called just before it is shown. False calls it off.
   */
  open(listed, prepare, carryOn = listed.state === "running") {
    return this.#attempt("open the run", async () => {
      await this.#queue;
      const run = (await store.listRuns()).find(({ id }) => id === listed.id) ?? listed;
      const file = await store.readRun(run.id);
      // The file spells out every setting, while a default may have changed under the record.
      const { typed } = await describeFile(file);
      if (!prepare()) return;
      this.session.load(file, run.claimed ? run.address : typed, carryOn);
      this.current = { ...run, typed };
      if (typed !== run.typed) await store.amendRun(run.id, { typed });
    });
  }

  /**
   * @param {File} chosen
   * @param {() => void} prepare Is called just before it is shown.
   */
  import(chosen, prepare) {
    return this.#attempt(`import ${chosen.name}`, async () => {
      if (chosen.size > LARGEST_FILE)
        throw new Error("it is over 100 MiB, more than a tab can hold.");
      const file = new Uint8Array(await chosen.arrayBuffer());
      // Opening saves it, and still works where the browser refuses storage.
      const { typed } = await describeFile(file);
      prepare();
      this.session.load(file, typed, false);
      this.current = {
        id: newId(),
        name: chosen.name.replace(/\.evotab$/i, "").slice(0, 120),
        own: false,
      };
    });
  }

  /**
   * Goes on with the saved run that this address was left at, or else trains it. A finished run
   * comes back only to one who left it here: opening its link again must train it again.
   * @param {string} address
   * @param {import("../journal.js").Left | null} left
   */
  async openAddress(address, left) {
    const { session } = this;
    session.open(address, false, left);
    if (left?.state === "idle" || session.refused !== null) return;
    const { errand } = session;
    const isWanted = () => session.errand === errand && session.shown;
    await this.#queue;
    await this.refresh();
    // One spec has many spellings, and a saved run comes back under the shortest.
    const { typed, claim } = session.description;
    const isSame = (/** @type {SavedRun} */ run) =>
      (run.typed === typed && claim === "none" && !run.claimed) ||
      (run.address === address && !left?.whole);
    const found = this.runs.filter(
      (each) => isSame(each) && (left || (each.own && each.state !== "done")),
    );
    const run = found.find(({ id }) => id === left?.saved) ?? found[0];
    if (run) await this.open(run, isWanted, !left || left.state === "running");
    if (isWanted()) session.takeUp(left);
  }
}
