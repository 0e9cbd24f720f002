// Drives a comparison or a robustness study in short slices.

import { makeAlarm } from "./alarm.js";

/**
 * @typedef {object} Start
 * @property {string} spec
 * @property {number} [run] Its reports carry this number.
 * @property {boolean} [isBrief] Whether it reports after every slice, with its share done only.
 * @property {string[]} [pieces] Those that were finished earlier.
 * @property {boolean} [trusting] Whether those may make up the whole study.
 */

const REPORT_EVERY_MS = 400;
/** The statistics take at most one part in this many of the time. */
const REPORTING_SHARE = 20;

export class StudyDriver {
  /** @type {import("../pkg/single/evotab.js").StudyWork | undefined} */
  #work;
  #run = 0;
  #isBrief = false;
  #working = false;
  #reportAt = 0;
  /** Finished since the last report. @type {import("../pkg/single/evotab.js").Piece[]} */
  #pieces = [];
  #host;
  #wake;

  /** @param {import("./jobs.js").Host} host */
  constructor(host) {
    this.#host = host;
    this.#wake = makeAlarm(() => this.#slice(), host);
  }

  /** @param {string} spec */
  #make(spec) {
    return new this.#host.core.StudyWork(spec, this.#host.threads);
  }

  /**
   * Loads the compiler if a spec from outside the page needs it.
   * @param {{ spec: string }} wanted
   * @returns {Promise<string>} The spec to start.
   */
  async prepare({ spec }) {
    await this.#host.compiler.neededBy(() => this.#make(spec).free());
    return spec;
  }

  /** @param {Start} start */
  start({ spec, run = 0, isBrief = false, pieces = [], trusting }) {
    this.stop();
    this.#work = this.#make(spec);
    for (const piece of pieces) this.#work.accept(piece);
    if (this.#work.done && !trusting) {
      this.stop();
      this.#work = this.#make(spec);
    }
    [this.#run, this.#isBrief] = [run, isBrief];
    this.resume();
  }

  stop() {
    if (this.#pieces.length) this.#report();
    this.#work?.free();
    this.#work = undefined;
  }

  pause() {
    this.#working = false;
    this.#report();
  }

  resume() {
    this.#working = true;
    this.#report();
    this.#wake();
  }

  /** Pauses, and frees the memory of the runs that are under way. */
  putAside() {
    this.#work?.putAside();
    this.pause();
  }

  /** @param {string} spec The same work under other labels. */
  relabel(spec) {
    this.#work?.relabel(spec);
    this.#report();
  }

  result = () => this.#work?.outcome();
  /** @param {string} name @param {number} cell */
  detail = (name, cell) => this.#work?.detail(name, cell);
  /** @param {number} arm @param {number} cell */
  seedsIn = (arm, cell) => this.#work?.seedsIn(arm, cell);
  /** @param {string} name @param {number} injury */
  contest = (name, injury) => this.#work?.contest(name, injury);
  /** @param {string} quantity */
  curvesOf = (quantity) => this.#work?.curvesOf(quantity);
  /** @param {string} link */
  export = (link) => this.#work?.export(link);

  #slice() {
    if (!this.#work || !this.#working || this.#work.done) return;
    this.#pieces.push(...this.#work.advance());
    if (this.#isBrief || this.#work.done || performance.now() > this.#reportAt) this.#report();
    this.#wake();
  }

  #report() {
    if (!this.#work) return;
    const [started, pieces] = [performance.now(), this.#pieces.splice(0)];
    const state = this.#work.done ? "done" : this.#working ? "running" : "paused";
    if (this.#isBrief) return this.#host.report({ state, share: this.#work.share });
    /** @type {import("../types.js").StudyProgress} */
    const progress = { run: this.#run, state, report: this.#work.report(), pieces };
    this.#host.report(progress);
    const taken = performance.now() - started;
    this.#reportAt = started + Math.max(REPORT_EVERY_MS, taken * REPORTING_SHARE);
  }
}
