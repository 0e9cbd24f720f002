// Where attempts have ended. Thousands of dots pile up, so each is painted once, on a layer that is kept.

/** @import { Spot } from "../pkg/single/evotab.js" */
/** @import { Painter } from "./painter.js" */

const MOST = 4000;
const MOST_A_REPORT = 60;
const OPACITY = 0.3;

export class Landings {
  /** @type {{ at: Spot, iteration: number }[]} */
  #spots = [];
  /** @type {Painter | null} */
  #layer = null;
  /** How many of the spots are on the layer. */
  #painted = 0;

  /**
   * @param {Spot[]} spots
   * @param {number} iteration
   */
  add(spots, iteration = 0) {
    const stride = Math.ceil(spots.length / MOST_A_REPORT);
    const some = spots.filter((_, index) => index % stride === 0);
    this.#spots.push(...some.map((at) => ({ at, iteration })));
    if (this.#spots.length <= MOST) return;
    this.#spots = this.#spots.filter((_, index) => index % 2 === 0);
    this.#layer = null;
  }

  /**
   * @param {Painter} painter
   * @param {(at: Spot) => import("../pkg/single/evotab.js").Shape} dot
   * @param {number} [until] The last iteration whose spots are shown.
   */
  draw(painter, dot, until = Infinity) {
    const shown = this.#spots.findLastIndex(({ iteration }) => iteration <= until) + 1;
    if (this.#layer?.view !== painter.view || shown < this.#painted)
      [this.#layer, this.#painted] = [painter.layer(), 0];
    const dots = this.#spots.slice(this.#painted, shown).map(({ at }) => dot(at));
    this.#layer.draw(dots, painter.colours.wall, OPACITY);
    this.#painted = shown;
    painter.copy(this.#layer.canvas);
  }
}
