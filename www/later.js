// The views that a first run does without. They load when they are needed.

import { showProblem } from "./views/dom.js";

/** After so long they are fetched anyway, for use offline. */
const IDLE_MS = 30_000;

/** @template Views */
export class Later {
  /** @type {Views | null} */
  views = null;
  /** @type {Promise<Views> | null} */
  #loading = null;
  #show;

  /** @param {() => Promise<() => Views>} fetchViews Gives what puts them on the page. */
  constructor(fetchViews) {
    this.#show = fetchViews;
    setTimeout(() => this.fetch(), IDLE_MS);
  }

  #load() {
    this.#loading ??= this.#show().then(
      (show) => (this.views = show()),
      (error) => {
        this.#loading = null;
        throw error;
      },
    );
    return this.#loading;
  }

  /** Nobody waits for it, so a failure is no news. */
  fetch() {
    this.#load().catch(() => {});
  }

  /**
   * Acts at once if they are there. If they cannot be had, it says so.
   * @param {(views: Views) => unknown} action
   */
  async use(action) {
    if (!this.views) {
      document.body.ariaBusy = "true";
      await this.#load().catch((error) =>
        showProblem(`This part of the page did not load (${error}).`),
      );
      document.body.ariaBusy = null;
    }
    if (this.views) await action(this.views);
  }
}
