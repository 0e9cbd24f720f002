// A comparison or a robustness study: its settings, and what has come of it so far.

import { Activity, hasStarted } from "../activity.js";
import { core } from "../core.js";
import { Pieces } from "../saved/pieces.js";
import { Job } from "../training/pool.js";

/** @import { StudyDescription as Description } from "../pkg/single/evotab.js" */

const WORDS = {
  comparison: { verb: "Compare", piece: "run" },
  robustness: { verb: "Test", piece: "agent" },
};

export class Study extends Activity {
  /** @type {import("../pkg/single/evotab.js").StudyReport | null} */
  report = null;
  /** As it was opened, so that a shared link keeps its claim. */
  #spec;
  #run = 0;
  #pieces = new Pieces();
  /**
   * Whether pieces from earlier may make up the whole study. A study that is opened afresh is
   * trained afresh, but one that was left unfinished goes on, unless it is a shared link's.
   */
  #trusting = false;
  /** Whether the results came with an exported page, and so prove nothing. */
  isSecondHand = false;
  /** Whether pieces from earlier were taken up, so that the link was not trained again in full. */
  hasEarlierPieces = false;

  /**
   * @param {import("../training/pool.js").Pool} pool
   * @param {keyof typeof WORDS} kind
   * @param {string} firstVisit The spec that its view offers.
   */
  constructor(pool, kind, firstVisit) {
    super(pool);
    this.kind = kind;
    this.#spec = firstVisit;
    this.description = core.describeStudy(firstVisit);
    this.job = new Job(pool, "study", {
      report: (progress) => this.#advance(progress),
      failure: (cause) => this.state !== "idle" && this.fail(cause),
    });
  }

  get address() {
    const finished = this.state === "done" && this.description.claim === "none";
    return (finished && this.report?.link) || this.#spec;
  }

  /** @returns {import("../journal.js").Left} */
  get left() {
    return { state: this.state };
  }

  /** @returns {import("../activity.js").Status} */
  get status() {
    const { finished = 0, share = 0, steps = 0, seconds = 0, link = null } = this.report ?? {};
    const { verb, piece } = WORDS[this.kind];
    const all = `${this.description.pieces} ${piece}${this.description.pieces === 1 ? "" : "s"}`;
    const headlines = {
      idle: `Press ${verb} to start ${all}.`,
      running: `Working: ${finished} of ${all} done`,
      paused: `Paused with ${finished} of ${all} done`,
      done: `Finished ${all}`,
    };
    const headline = headlines[this.state === "error" ? "idle" : this.state];
    const fingerprint = this.report?.fingerprint ?? "";
    const linkNote = `It trains ${all} again.`;
    return { verb, headline, share, fingerprint, steps, seconds, link, linkNote };
  }

  /**
   * @param {string} spec
   * @param {import("../journal.js").Left | null} [left]
   */
  open(spec, train = true, left = null) {
    try {
      this.#choose(core.describeStudy(spec), spec);
    } catch (error) {
      this.drop();
      this.refused = spec;
      return this.enter("error", String(error));
    }
    const wasStarted = hasStarted(left?.state);
    this.#trusting = wasStarted;
    this.asking =
      !["done", "paused"].includes(left?.state ?? "") && this.isCostly(this.description.cost);
    if (train && !this.asking && (wasStarted || !left)) this.#start(left?.state === "paused");
    else this.tell("progress");
  }

  /** Drops the work, and keeps its settings. */
  drop() {
    this.#choose(this.description, this.#spec);
  }

  /** Whether this spec has just the settings that are on show. @param {string} spec */
  isShowing(spec) {
    if (!this.shown || this.refused !== null) return false;
    return core.describeStudy(spec).typed === this.description.typed;
  }

  /**
   * Changes one setting. Work that was under way goes on, with the pieces that still apply.
   * @param {string} key
   * @param {string} value
   * @param {string} [removed] What the change takes away, in words.
   * @returns {string} Why the change was refused, in which case nothing happened; else empty.
   */
  change(key, value, removed = "") {
    try {
      const description = core.changeStudy(this.description.typed, key, value);
      const started = hasStarted(this.state);
      const loss = [removed, description.sideEffects].filter(Boolean).join(" ");
      if (description.typed === this.description.typed) {
        this.tell("relabel");
      } else if (started && description.identity === this.description.identity) {
        this.#relabel(description);
      } else {
        const goOn = this.state !== "paused" && key !== "env" && !this.isCostly(description.cost);
        if (started || loss || key === "env" || this.description.claim !== "none")
          this.tell("branching");
        this.#choose(description, description.typed);
        this.#trusting = true;
        if (started && goOn) this.train();
        this.lose(loss);
      }
      return "";
    } catch (error) {
      return String(error);
    }
  }

  /** @param {Description} description Of the same work. */
  #relabel(description) {
    [this.description, this.#spec] = [description, description.typed];
    // The link must not wait for the worker: Copy may come in the same tap.
    if (this.report?.fingerprint)
      this.report.link = core.studyLink(this.#spec, this.report.fingerprint);
    this.job.send("relabel", this.#spec);
    this.tell("relabel");
  }

  /**
   * Takes a piece that was finished elsewhere on the page.
   * @param {import("../pkg/single/evotab.js").Piece} piece
   */
  adopt(piece) {
    this.#pieces.lend(piece);
  }

  /**
   * @param {number} arm
   * @param {number} seed
   */
  detail(arm, seed, cell = 0) {
    return this.job.ask("detail", `${this.description.arms[arm].letter}-${seed}`, cell);
  }

  /** Its finished pieces. */
  get results() {
    return this.#pieces.atHand(this.description.series);
  }

  /** @param {import("../pkg/single/evotab.js").Piece[]} pieces */
  takeOnTrust(pieces) {
    pieces.forEach((piece) => this.adopt(piece));
    [this.#trusting, this.isSecondHand] = [true, true];
    this.#start();
  }

  #forgetSecondHand() {
    if (this.isSecondHand) [this.#pieces, this.isSecondHand] = [new Pieces(), false];
  }

  train() {
    this.#forgetSecondHand();
    if (this.state === "done") this.#trusting = false;
    this.#start();
  }

  pause() {
    this.job.send("pause");
  }

  resume() {
    this.job.send("resume");
    this.enter("running");
  }

  putAside() {
    if (this.state === "running" || this.state === "paused") this.job.send("putAside");
  }

  /**
   * @param {Description} description
   * @param {string} spec
   */
  #choose(description, spec) {
    if (this.state !== "idle") this.job.stop();
    this.#run++;
    this.#forgetSecondHand();
    [this.description, this.#spec, this.report, this.asking] = [description, spec, null, false];
    this.refused = null;
    this.tell("spec");
    this.enter("idle");
  }

  async #start(paused = false) {
    const run = ++this.#run;
    [this.report, this.asking, this.refused] = [null, false, null];
    this.tell("restart");
    this.enter("running");
    this.#trusting ||= !this.description.isTrainable;
    const isToBeVerified = !this.#trusting && this.description.claim === "fingerprint";
    const earlier = await this.#pieces.of(this.description.series);
    if (run !== this.#run) return;
    const pieces = isToBeVerified ? [] : earlier;
    this.hasEarlierPieces = pieces.length > 0;
    this.job.send("start", { run, spec: this.#spec, pieces, trusting: this.#trusting });
    if (!this.shown) this.putAside();
    else if (paused) this.pause();
  }

  /** @param {import("../types.js").StudyProgress} progress */
  #advance({ run, state, report, pieces }) {
    this.#pieces.keep(pieces);
    if (run !== this.#run) return;
    this.report = report;
    if (report.fingerprint) report.link = core.studyLink(this.#spec, report.fingerprint);
    this.enter(state);
    this.tell("report");
  }
}
