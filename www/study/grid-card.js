// One arm's heat map over the two varied parameters, on which a cell can be chosen.

import { ARROWS } from "../stage/arrow-keys.js";
import { element, make, typed } from "../views/dom.js";

const GRID_SIDE = 11;

/** @param {number} index Among the grid's cells. @returns {number[]} Across and up. */
export const placeInGrid = (index) => [index % GRID_SIDE, Math.floor(index / GRID_SIDE)];

export class GridCard {
  /** The cells' edges in pixels. */
  #area = [0, 0, 1, 1];
  #firstCell = 0;

  /**
   * @param {string} id
   * @param {import("./cell-stage.js").CellStage} stage
   */
  constructor(id, stage) {
    this.card = element(`${id}-card`);
    this.box = element(id);
    this.arm = typed(`${id}-arm`, HTMLSelectElement);
    this.stage = stage;
    this.box.addEventListener("click", ({ clientX, clientY }) => {
      const [{ x, y }, [left, top, right, bottom]] = [this.box.getBoundingClientRect(), this.#area];
      const shares = [
        (clientX - x - left) / (right - left),
        (bottom - clientY + y) / (bottom - top),
      ];
      this.#choose(shares.map((share) => Math.floor(share * GRID_SIDE)));
    });
    this.box.addEventListener("keydown", (event) => {
      const [by, middle] = [ARROWS[event.key], Math.floor(GRID_SIDE / 2)];
      if (!by) return;
      event.preventDefault();
      this.#choose(this.#chosenPlace()?.map((place, axis) => place + by[axis]) ?? [middle, middle]);
    });
  }

  /** @param {number[]} place Across and up. */
  #choose(place) {
    if (place.some((index) => index < 0 || index >= GRID_SIDE)) return;
    this.stage.choose(this.arm.selectedIndex, this.#firstCell + place[0] + GRID_SIDE * place[1]);
  }

  #chosenPlace() {
    const { arm, cell } = this.stage.chosen;
    const index = cell - this.#firstCell;
    return arm === this.arm.selectedIndex && index >= 0 ? placeInGrid(index) : null;
  }

  /**
   * @param {import("../pkg/single/evotab.js").Figure} figure The one that has just been put in the box.
   * @param {number} firstCell
   */
  show({ area }, firstCell) {
    [this.#area, this.#firstCell] = [area, firstCell];
    const [place, [left, , right, bottom]] = [this.#chosenPlace(), area];
    if (!place) return;
    const [side, ring] = [(right - left) / GRID_SIDE, make("i", { className: "ring" })];
    const [x, y] = [left + place[0] * side, bottom - (place[1] + 1) * side];
    ring.style.cssText = `left: ${x}px; top: ${y}px; width: ${side}px; height: ${side}px`;
    this.box.append(ring);
  }
}
