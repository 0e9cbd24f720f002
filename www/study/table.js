// A table of the core's, in the document.

import { make, rowHeading, table } from "../views/dom.js";
import { withMinus } from "../views/format.js";

/** @param {import("../pkg/single/evotab.js").Table} table */
export function makeTable({ header, rows }) {
  /** An interval in brackets is set smaller. @param {string} text */
  function cell(text) {
    const [, figure, brackets] = text.match(/^(.*) (\(.*\))$/) ?? [];
    return make(
      "td",
      {},
      ...(brackets
        ? [`${withMinus(figure)} `, make("small", {}, withMinus(brackets))]
        : [withMinus(text)]),
    );
  }
  const lines = rows.map(([name, ...cells]) => [rowHeading(name), ...cells.map(cell)]);
  return make("div", { className: "scrolls", tabIndex: 0 }, table(header, lines));
}
