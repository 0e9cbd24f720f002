// Where attempts have ended and where learners have been, as shapes under the figures of a task that has a map.

import { catalogue } from "../core.js";
import { Landings } from "./landings.js";

/** @import { Spot } from "../pkg/single/evotab.js" */

export class Traces {
  #landings = new Landings();
  /** @type {import("../pkg/single/evotab.js").BehaviourMap | null} */
  #map = null;
  /** @type {Spot[][]} */
  #paths = [];
  #iteration = 0;
  /** The last iteration that is shown. */
  #until = Infinity;

  /**
   * @param {import("../pkg/single/evotab.js").RunReport} report
   * @returns {boolean} Whether there is anything new to draw.
   */
  take({ map, paths, iteration }) {
    if (!map || iteration === this.#iteration) return false;
    this.#map = map;
    this.#paths = paths;
    this.#iteration = iteration;
    this.#landings.add(map.landings, iteration);
    return true;
  }

  /**
   * @param {number} iteration
   * @returns {boolean} Whether that changes the picture.
   */
  rewind(iteration) {
    return this.#until !== (this.#until = iteration);
  }

  /**
   * @param {import("./painter.js").Painter} painter
   * @param {string[]} colours The members'.
   */
  drawPaths(painter, colours) {
    const share = Math.min(1, this.#until / this.#iteration);
    this.#paths.forEach((whole, member) => {
      const points = whole.slice(0, Math.ceil(share * whole.length));
      const [start] = points;
      if (!start) return;
      /** @type {import("../pkg/single/evotab.js").Shape[]} */
      const shapes = [
        { shape: "line", points, width: 2 / painter.unit, paint: "body" },
        { shape: "disc", centre: start, radius: 3.5 / painter.unit, paint: "body" },
      ];
      painter.draw(shapes, colours[member], 0.8);
    });
  }

  /**
   * @param {import("./painter.js").Painter} painter
   * @param {import("../pkg/single/evotab.js").Description} description
   * @param {string[]} members Their colours.
   */
  draw(painter, { axes }, members) {
    const { heat } = catalogue;
    const inScene = (/** @type {Spot} */ shares) =>
      /** @type {Spot} */ (axes.map(({ low, high }, axis) => low + shares[axis] * (high - low)));
    /** @type {(at: Spot, pixels: number) => import("../pkg/single/evotab.js").Shape} */
    const dot = (at, pixels) => ({
      shape: "disc",
      centre: inScene(at),
      radius: pixels / painter.unit,
      paint: "body",
    });
    const { marks: all = [], side = null } = this.#map ?? {};
    const marks = all.filter(({ iteration }) => iteration <= this.#until);
    if (side === null) {
      this.#landings.draw(painter, (at) => dot(at, 1.4), this.#until);
      marks.forEach((mark) => painter.draw([dot(mark.at, 2.2)], members[mark.member], 0.5));
      return;
    }
    const scores = all.map((mark) => mark.score);
    const [low, high] = [Math.min(...scores), Math.max(...scores)];
    for (const { place, score } of marks) {
      const [column, row] = [place % side, Math.floor(place / side)];
      const corners = [
        [0, 0],
        [1, 0],
        [1, 1],
        [0, 1],
      ];
      const points = corners.map(([right, up]) =>
        inScene([(column + right) / side, (row + up) / side]),
      );
      const colour = heat[Math.round(((score - low) / (high - low || 1)) * (heat.length - 1))];
      painter.draw([{ shape: "polygon", points, paint: "body" }], colour, 0.35);
    }
  }
}
