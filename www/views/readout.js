// A chart's numbers: under the pointer, by the arrow keys, and in its label for a screen reader.

import { ARROWS } from "../stage/arrow-keys.js";
import { element, make } from "./dom.js";
import { formatFigure } from "./format.js";

/** @import { Figure } from "../pkg/single/evotab.js" */
/** @typedef {{ at: number[], name: string, values: number[] }} Row `at` is in the box's pixels. */

/** A dot that is further off than this many pixels is not the one meant. */
const REACH = 40;
/** A named dot may be this many times as far off as the ground, and still be the one meant. */
const FAVOUR = 3;
const MOST_LINES = 12;

/**
 * @param {Figure} figure
 * @returns {Row[]}
 */
function rowsOf({ area: [left, top, right, bottom], readout: { columns, numbers, names } }) {
  const size = 2 + columns.length;
  return Array.from({ length: numbers.length / size }, (_, index) => {
    const [across, up, ...values] = numbers.slice(index * size, (index + 1) * size);
    const at = [left + across * (right - left), bottom - up * (bottom - top)];
    return { at, name: names[index] ?? "", values };
  });
}

/**
 * @param {string[]} columns
 * @param {Row} row
 */
const pairs = (columns, { values }) =>
  columns.flatMap((name, at) =>
    Number.isFinite(values[at]) ? [[name, formatFigure(values[at])]] : [],
  );

/**
 * @param {string[]} columns
 * @param {Row} row
 */
const spoken = (columns, row) =>
  [row.name, ...pairs(columns, row).map((pair) => pair.join(" "))].filter(Boolean).join(", ");

/**
 * The chart in a few sentences.
 * @param {import("../pkg/single/evotab.js").Readout} readout
 * @param {Row[]} rows
 */
function summary({ columns, alongX, names }, rows) {
  if (rows.length === 0) return "It is still empty.";
  if (alongX) {
    const lines = columns.slice(1, MOST_LINES).map((name, line) => {
      const own = rows.filter(({ values }) => Number.isFinite(values[line + 1]));
      const point = (/** @type {Row} */ { values }) =>
        `${formatFigure(values[line + 1])} at ${columns[0]} ${formatFigure(values[0])}`;
      return own.length ? `${name}: from ${point(own[0])} to ${point(own[own.length - 1])}.` : "";
    });
    return lines.join(" ");
  }
  if (names.length === rows.length && columns.length === 2) {
    const share = (/** @type {string} */ name) =>
      Math.round((100 * names.filter((it) => it === name).length) / names.length);
    return `${[...new Set(names)].map((name) => `${name} in ${share(name)}%`).join(", ")} of it.`;
  }
  const last = (/** @type {Row} */ { values }) => values[values.length - 1];
  const sorted = rows.filter((row) => Number.isFinite(last(row))).sort((a, b) => last(a) - last(b));
  const ends = sorted.length
    ? { Highest: sorted[sorted.length - 1], Lowest: sorted[0] }
    : { First: rows[0] };
  return Object.entries(ends)
    .map(([word, row]) => `${word}: ${spoken(columns, row)}.`)
    .join(" ");
}

class Reader {
  /** @type {Row[]} */
  #rows = [];
  /** @type {Figure | null} */
  #figure = null;
  /** Where the pointer or the keys last were. @type {number[] | null} */
  #spot = null;
  #tip = make("div", { className: "readout" });
  #mark = make("i", {});
  #label;

  /** @param {HTMLElement} box */
  constructor(box) {
    this.box = box;
    this.#label = (box.ariaLabel ?? "").replace(/\.?$/, ".");
    const point = (/** @type {PointerEvent} */ { clientX, clientY }) => {
      const { x, y } = box.getBoundingClientRect();
      this.#show([clientX - x, clientY - y]);
    };
    box.addEventListener("pointermove", point);
    box.addEventListener("pointerdown", point);
    box.addEventListener(
      "pointerleave",
      ({ pointerType }) => pointerType === "mouse" && this.#show(null),
    );
    box.addEventListener("blur", () => this.#show(null));
    // The others have their own use for the arrow keys.
    if (box.role !== "img") return;
    box.tabIndex = 0;
    box.addEventListener("keydown", (event) => this.#key(event));
  }

  /** @param {Figure} figure The one that has just been put in the box. */
  take(figure) {
    [this.#figure, this.#rows] = [figure, rowsOf(figure)];
    this.box.ariaLabel = `${this.#label} ${summary(figure.readout, this.#rows)}`;
    this.#show(this.#spot);
  }

  /** @param {(row: Row) => number} gap */
  #least(gap) {
    const gaps = this.#rows.map(gap);
    const least = Math.min(...gaps);
    return Number.isFinite(least) ? this.#rows[gaps.indexOf(least)] : undefined;
  }

  /** @param {number[]} spot */
  #nearest([x, y]) {
    return this.#least(({ at, name }) => {
      if (this.#figure?.readout.alongX) return Math.abs(at[0] - x);
      const gap = Math.hypot(at[0] - x, at[1] - y);
      return gap > REACH ? Infinity : gap / (name ? FAVOUR : 1);
    });
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.key === "Escape") return this.#show(null);
    const way = ARROWS[event.key];
    if (!way || !this.#figure || (way[1] && this.#figure.readout.alongX)) return;
    event.preventDefault();
    const from = this.#spot && this.#nearest(this.#spot);
    const onward = (/** @type {Row} */ { at }) => {
      const [right, down] = at.map((pixel, axis) => pixel - (from?.at[axis] ?? 0));
      const [ahead, aside] = [right * way[0] - down * way[1], Math.abs(way[0] ? down : right)];
      return ahead > 0.01 ? ahead + 3 * aside : Infinity;
    };
    const row = from ? (this.#least(onward) ?? from) : this.#rows.at(way[0] < 0 ? -1 : 0);
    if (!row) return;
    this.#show(row.at);
    element("spoken").textContent = spoken(this.#figure.readout.columns, row);
  }

  /** @param {number[] | null} spot */
  #show(spot) {
    this.#spot = spot;
    const [row, tip, mark] = [spot && this.#nearest(spot), this.#tip, this.#mark];
    if (!row || !this.#figure) return [tip, mark].forEach((each) => each.remove());
    const {
      area: [, top, , bottom],
      readout: { columns, alongX },
    } = this.#figure;
    const lines = pairs(columns, row).slice(0, MOST_LINES);
    tip.replaceChildren(
      ...(row.name ? [make("strong", {}, row.name)] : []),
      ...lines.flatMap(([name, value]) => [make("span", {}, name), make("b", {}, value)]),
    );
    const [x, y] = [row.at[0], alongX ? top : row.at[1]];
    mark.className = alongX ? "readout-line" : "readout-dot";
    mark.style.cssText = `left: ${x}px; top: ${y}px; ${alongX ? `height: ${bottom - top}px` : ""}`;
    this.box.append(mark, tip);
    const width = this.box.clientWidth - tip.offsetWidth;
    const height = this.box.clientHeight - tip.offsetHeight;
    tip.style.left = `${Math.max(0, x + 12 <= width ? x + 12 : x - 12 - tip.offsetWidth)}px`;
    tip.style.top = `${Math.max(0, Math.min(height, y + 10))}px`;
  }
}

/** @type {WeakMap<HTMLElement, Reader>} */
const readers = new WeakMap();

/**
 * @param {HTMLElement} box
 * @param {Figure} figure
 */
export function readOut(box, figure) {
  if (!readers.has(box)) readers.set(box, new Reader(box));
  readers.get(box)?.take(figure);
}
