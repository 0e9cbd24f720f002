// A table of the core's, in the document.

import { make, rowHeading, table } from "../views/dom.js";
import { withMinus } from "../views/format.js";

/** @param {import("../pkg/single/evotab.js").Table} table */
export function makeTable({ header, rows }) {
  /** @param {import("../pkg/single/evotab.js").TableCell} cell */
  function makeCell(cell) {
    if (typeof cell === "string") return make("td", {}, withMinus(cell));
    const [figure, aside] = cell.map(withMinus);
    return make("td", {}, `${figure} `, make("small", {}, `(${aside})`));
  }
  const lines = rows.map(([name, ...cells]) => [rowHeading(String(name)), ...cells.map(makeCell)]);
  return make("div", { className: "scrolls", tabIndex: 0 }, table(header, lines));
}
