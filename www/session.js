// The single run: the chosen spec, its progress, and the curves of earlier runs.

import { Activity, hasStarted } from "./activity.js";
import { changed, lossBetween } from "./changes.js";
import { core } from "./core.js";
import { keepDraft } from "./drafts.js";
import { addressFor, withOriginals } from "./originals.js";
import { Job } from "./training/pool.js";
import { formatTimeLeft } from "./views/format.js";

/** A run that trains for longer is not slowed down for watching, and tells the time left. */
const LONG_SECONDS = 10;

/** @import { Description } from "./pkg/single/evotab.js" */
/** @typedef {{ description: Description, history: import("./pkg/single/evotab.js").History }} EarlierRun */

/**
 * @typedef {object} Editor
 * @property {() => boolean} isPending Whether it shows something that the settings do not hold.
 * @property {(then: () => void) => void} apply Puts that into them and goes on, or shows why not.
 */

export const MAZE_DEMO = "env=MazeHard&algo=ns-ga&seed=1&beside=ga";
const MOST_EARLIER_RUNS = 3;

export class Session extends Activity {
  /** @type {import("./types.js").Progress | null} */
  progress = null;
  /** @type {EarlierRun[]} */
  earlier = [];
  description = core.describe(MAZE_DEMO);
  /** The lesson or homework as it was handed out, before anything was changed. */
  assignment = "";
  /** @type {Editor[]} */
  editors = [];
  /** As it was opened, so that a shared link keeps its claim. Empty for the first visit's. */
  #spec = "";
  /** Tells a report of this run from one that an earlier run still had on its way. */
  #run = 0;

  /**
   * @param {import("./training/pool.js").Pool} pool
   * @param {import("./types.js").Pace} pace
   */
  constructor(pool, pace) {
    super(pool);
    this.pace = pace;
    this.job = new Job(pool, "run", {
      report: (progress) => this.#advance(progress),
      failure: (cause) => this.fail(cause),
    });
    pool.addEventListener("change", () => this.tell("progress"));
  }

  /** While a link's own policy plays, there is nothing to watch in its retraining. */
  get #pace() {
    return this.description.carried ? "max" : this.pace;
  }

  /** At the pace of the latest fifth, since episodes grow longer as a policy learns. */
  #secondsLeft() {
    const { iteration = 0, seconds = 0, history } = this.progress?.main ?? {};
    if (!history || seconds < 1) return 0;
    const earlier = history.rows[Math.floor(0.8 * (history.rows.length - 1))] ?? [];
    const [from, since] = ["iteration", "seconds"].map((name) =>
      Number(earlier[history.columns.indexOf(name)]),
    );
    const each = iteration > from ? (seconds - since) / (iteration - from) : 0;
    return each * (this.description.iterations - iteration);
  }

  /** @returns {import("./activity.js").Status} */
  get status() {
    const { iteration = 0, steps = 0, seconds = 0, link = null } = this.progress?.main ?? {};
    const { iterations } = this.description;
    const reached = `iteration ${iteration} of ${iterations}`;
    const left = this.#secondsLeft();
    const isLong = left + seconds > LONG_SECONDS;
    const isSlowed = this.#pace === "watch" && !isLong;
    const breakout = this.progress?.breakout && `Novelty breaks out, at iteration ${iteration}`;
    const headlines = {
      idle: "Press Train to start.",
      running:
        breakout ||
        `Training${isSlowed ? ", slowed down for watching" : ""}: ${reached}${isLong ? `, ${formatTimeLeft(left)}` : ""}`,
      paused: `Paused at ${reached}`,
      done: `Finished ${iterations} iteration${iterations === 1 ? "" : "s"}`,
    };
    const headline = headlines[this.state === "error" ? "idle" : this.state];
    const isOutdated = this.progress && this.state !== "error" && this.isEdited;
    return {
      verb: "Train",
      headline: isOutdated ? `${headline}, without your latest changes in the editor` : headline,
      share: iteration / iterations,
      fingerprint: (iteration && this.progress?.main.fingerprint) || "",
      steps,
      seconds,
      link,
      linkNote: `It trains to iteration ${iteration}.`,
    };
  }

  /** The part after the # that stands for this run: once it is finished, its shared link. */
  get address() {
    // A link that was opened stays as it came.
    const finished = this.progress?.state === "done" && this.description.claim === "none";
    return (finished && this.progress?.main.link) || addressFor(this.#spec);
  }

  /** @returns {import("./journal.js").Left} */
  get left() {
    const { state, assignment, description } = this;
    const iteration = state === "paused" ? this.progress?.main.iteration : 0;
    const isOwnFile = description.claim === "none" && core.filesIn(this.#spec).length > 0;
    return { state, assignment, iteration, whole: isOwnFile ? description.typed : undefined };
  }

  get isEdited() {
    return this.editors.some((editor) => editor.isPending());
  }

  /**
   * Acts once the settings hold what the editors show. It does not act if that is refused.
   * @param {() => void} action
   */
  withEdits(action) {
    const editor = this.editors.find((each) => each.isPending());
    if (editor) editor.apply(() => this.withEdits(action));
    else action();
  }

  /** It differs as soon as other work has been chosen or started. */
  get errand() {
    return this.#run;
  }

  /**
   * Trains what an address holds, or with none waits behind the start page.
   * @param {string} spec
   * @param {import("./journal.js").Left | null} [left]
   */
  open(spec, train = true, left = null) {
    try {
      const description = left?.whole
        ? core.describe(left.whole)
        : withOriginals(core.describe(spec || MAZE_DEMO));
      const isOwnFile = description.claim === "none" && core.filesIn(spec).length > 0;
      this.#choose(description, isOwnFile ? description.typed : spec, false);
    } catch (error) {
      this.drop();
      this.refused = spec;
      return this.enter("error", String(error));
    }
    this.assignment = left?.assignment || (this.isHandedOut ? spec : "");
    this.asking = this.isCostly(this.description.cost);
    if (train) this.takeUp(left);
    this.tell("progress");
  }

  /**
   * Trains what was opened, to where it was left. The way there is no longer worth watching.
   * @param {import("./journal.js").Left | null} left
   */
  takeUp(left) {
    const halts = { running: Infinity, paused: left?.iteration, done: this.description.iterations };
    const halt = left ? new Map(Object.entries(halts)).get(left.state) : Infinity;
    const isUnread = this.waits && !left?.assignment;
    if (halt !== undefined && this.#spec && !this.asking && !isUnread) this.#start(halt);
  }

  /** A lesson or homework is to be read before it is trained. */
  get waits() {
    const { prompt, controls } = this.description.brief;
    return prompt !== null || controls !== null;
  }

  get isHandedOut() {
    const { budget, target } = this.description.brief;
    return this.waits || budget !== null || target !== null;
  }

  /** Offers the same settings on the whole page. */
  dropBrief() {
    this.open(core.briefed(this.description.typed, {}), false);
  }

  /** Drops the run, and keeps its settings. */
  drop() {
    this.#choose(this.description, this.#spec, true);
  }

  putAside() {
    if (this.state === "running") this.pause();
  }

  /**
   * Goes on from an .evotab file.
   * @param {Uint8Array} file
   * @param {string} spec The file's own, or the link that it was trained from.
   * @param {boolean} carryOn Whether to train at once, or to wait as paused.
   */
  load(file, spec, carryOn) {
    const description = core.describe(spec);
    if (description.typed !== this.description.typed) this.assignment = "";
    this.#choose(description, spec, false);
    this.#start(carryOn ? Infinity : 0, file);
  }

  /**
   * Changes one setting, and retrains if there was a run on the same task.
   * @param {string} key
   * @param {string} value
   * @returns {string} Why the change was refused, in which case nothing happened; else empty.
   */
  change(key, value) {
    try {
      const { description, loss } = changed(this.description, key, value);
      const started = hasStarted(this.state);
      if (description.typed === this.description.typed) {
        this.tell("relabel");
        return "";
      }
      const isLink = this.description.claim !== "none" || !this.#spec;
      if (started || loss || isLink || key === "env") this.tell("branching");
      this.#choose(description, description.typed, key !== "env");
      if (key === "env") this.assignment = "";
      else if (started) this.train();
      this.lose(loss);
      return "";
    } catch (error) {
      return String(error);
    }
  }

  /**
   * Takes other settings in place of its own, as a change does.
   * @param {string} spec
   * @param {string} key The setting that was meant to change.
   */
  adopt(spec, key) {
    if (spec === this.description.typed) return this.tell("progress");
    this.tell("branching");
    const description = core.describe(spec);
    const loss = lossBetween(this.description, description, key);
    if (description.env !== this.description.env) this.assignment = "";
    this.#choose(description, spec, description.source?.class === this.description.source?.class);
    this.asking = this.isCostly(description.cost);
    this.tell("progress");
    this.lose(loss);
  }

  newSeed() {
    this.change("seed", String(core.newSeed()));
    if (this.state === "idle") this.train();
  }

  /** Trains what is on show from the start. */
  train(stepping = false) {
    this.withEdits(() => {
      if (!this.#spec) this.tell("branching");
      this.#spec ||= MAZE_DEMO;
      this.#start(stepping ? 1 : Infinity);
    });
  }

  step() {
    if (this.state === "idle" || this.state === "error" || this.isEdited) return this.train(true);
    this.job.send("step");
  }

  pause() {
    this.job.send("pause");
  }

  resume() {
    if (this.isEdited) return this.train();
    this.job.send("resume");
    this.enter("running");
  }

  trainLonger() {
    if (this.isEdited) return this.train();
    this.tell("branching");
    try {
      this.description = core.change(
        this.description.typed,
        "iterations",
        String(2 * this.description.iterations),
      );
    } catch (error) {
      this.problem = String(error);
      return this.tell("progress");
    }
    this.#spec = this.description.typed;
    // Until the next report, the finished run's link would pass for this one's.
    if (this.progress) this.progress.state = "running";
    const { iterations, rival } = this.description;
    const rivalIterations = rival ? core.describe(rival).iterations : 0;
    this.job.send("extend", { iterations, rivalIterations, run: ++this.#run });
    this.tell("relabel");
    this.enter("running");
  }

  /** @param {import("./types.js").Pace} pace */
  setPace(pace) {
    this.pace = pace;
    keepDraft("pace", pace);
    this.job.send("setPace", pace);
  }

  /**
   * @param {Description} description
   * @param {string} spec
   * @param {boolean} comparable Whether the curves so far are worth keeping beside the next.
   */
  #choose(description, spec, comparable) {
    this.tell("leaving");
    [this.asking, this.refused] = [false, null];
    const history = this.progress?.main.history;
    const earlier = [
      ...this.earlier,
      ...(history?.rows.length ? [{ description: this.description, history }] : []),
    ];
    const others = earlier.filter((run) => run.description.typed !== description.typed);
    this.earlier = comparable ? others.slice(-MOST_EARLIER_RUNS) : [];
    this.job.stop();
    this.#run++;
    this.description = description;
    this.#spec = spec;
    this.progress = null;
    this.tell("spec");
    this.enter("idle");
  }

  /**
   * @param {number} halt The iteration at which to pause.
   * @param {Uint8Array | null} file
   */
  #start(halt, file = null) {
    this.tell("leaving");
    [this.asking, this.refused] = [false, null];
    const { rival } = this.description;
    this.job.send("start", {
      run: ++this.#run,
      spec: this.#spec,
      rival,
      pace: this.#pace,
      lingers: Boolean(rival && this.description.control && this.description.spatial),
      file,
      halt,
    });
    this.progress = null;
    this.tell("restart");
    this.enter("running");
  }

  /** @param {import("./types.js").Progress} progress */
  #advance(progress) {
    if (progress.run !== this.#run) return;
    this.progress = progress;
    this.enter(progress.state);
    this.tell("report");
  }
}
