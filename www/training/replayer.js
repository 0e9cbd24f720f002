// Finds an iteration that the run has left behind, by training up to it again.

import { breathe } from "./alarm.js";

/** @import { Trainer } from "../pkg/single/evotab.js" */

export class Replayer {
  /** Kept, so that going further on costs only the difference. @type {Trainer | undefined} */
  #again;
  #errand = 0;

  /** Gives up the search under way. */
  cancel() {
    this.#errand++;
  }

  discard() {
    this.cancel();
    this.#again?.free();
    this.#again = undefined;
  }

  /**
   * @template T
   * @param {() => Trainer | undefined} start Gives the run from its start, if there is room.
   * @param {number} iteration
   * @param {(run: Trainer) => T} look Is given the run at that iteration.
   * @returns {Promise<T | null>} Null if it was cancelled, or has no room.
   */
  async find(start, iteration, look) {
    if (this.#again && (this.#again.iteration > iteration || this.#again.iterations < iteration))
      this.discard();
    const errand = ++this.#errand;
    const again = (this.#again ??= start());
    while (again && errand === this.#errand) {
      if (again.iteration >= iteration) return look(again);
      again.advance(iteration);
      await breathe();
    }
    return null;
  }
}
