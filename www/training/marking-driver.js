// Marks homework, a little further each time that the page asks.

const SPELL_MS = 250;

export class MarkingDriver {
  /** @type {import("../pkg/single/evotab.js").MarkingWork | undefined} */
  #work;
  #host;

  /** @param {import("./jobs.js").Host} host */
  constructor(host) {
    this.#host = host;
  }

  /**
   * @param {string} assignment
   * @param {import("../pkg/single/evotab.js").ClassList} list
   * @param {string} page The address that the report's links get.
   */
  start(assignment, list, page) {
    this.stop();
    this.#work = new this.#host.core.MarkingWork(assignment, list, this.#host.threads);
    return this.advance(page, 0);
  }

  stop() {
    this.#work?.free();
    this.#work = undefined;
  }

  /** @param {string} page */
  advance(page, milliseconds = SPELL_MS) {
    if (!this.#work) return null;
    const until = performance.now() + milliseconds;
    while (performance.now() < until) if (this.#work.advance()) break;
    const marks = this.#work.report(page);
    if (marks.csv) this.stop();
    return marks;
  }
}
