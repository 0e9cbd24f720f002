// A table of the core's, in the document.

import { make } from "../views/dom.js";

/** @param {import("../pkg/single/evotab.js").Table} table */
export function makeTable({ header, rows }) {
  /** An interval in brackets is set smaller. @param {string} text */
  function cell(text) {
    const [, figure, brackets] = text.match(/^(.*) (\(.*\))$/) ?? [];
    const minus = (/** @type {string} */ part) => part.replace(/(^|[ (])-(?=\d)/g, "$1−");
    return make(
      "td",
      {},
      ...(brackets ? [`${minus(figure)} `, make("small", {}, minus(brackets))] : [minus(text)]),
    );
  }
  const line = (/** @type {string[]} */ [name, ...cells]) =>
    make("tr", {}, make("th", { scope: "row" }, name), ...cells.map(cell));
  const head = make("tr", {}, ...header.map((name) => make("th", { scope: "col" }, name)));
  const table = make("table", {}, make("thead", {}, head), make("tbody", {}, ...rows.map(line)));
  return make("div", { className: "scrolls", tabIndex: 0 }, table);
}
