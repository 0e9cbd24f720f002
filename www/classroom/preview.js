// How a class list is read, before anything is marked: its columns, which the teacher can change,
// and each name against its link.

import { core } from "../core.js";
import { draftOf, keepDraft } from "../drafts.js";
import { makeTable } from "../study/table.js";
import { caption, element, make, option, typed, warning } from "../views/dom.js";

/** @import { ColumnChoice } from "../pkg/single/evotab.js" */

const menu = (/** @type {string} */ name) => typed(`list-${name}`, HTMLSelectElement);

/**
 * @param {string} name
 * @param {string[]} labels Each option's value is its place among them.
 * @param {number} chosen
 */
function fillMenu(name, labels, chosen) {
  menu(name).replaceChildren(...labels.map((label, at) => option(String(at), label)));
  menu(name).selectedIndex = chosen;
}

/** @param {import("../pkg/single/evotab.js").Preview} preview */
function showColumns({ columns, names, link, firstRows, headerRows }) {
  const titles = columns.map((title) => `Column ${title}`);
  fillMenu("name", ["Choose…", ...titles], names[0] ?? 0);
  fillMenu("second-name", ["No second column", ...titles], names[1] ?? 0);
  fillMenu("link", ["Choose…", ...titles], link ?? 0);
  fillMenu("start", firstRows, headerRows);
}

/** The columns that these menus show. @param {string[]} names */
const columnsIn = (...names) => names.map((name) => menu(name).value).filter(Number);

/**
 * @param {HTMLTextAreaElement} field
 * @param {() => void} onChoice Called when the teacher changes how the list is read.
 */
export function showPreview(field, onChoice) {
  /** About the file that the list came from. @type {string[]} */
  let doubts = JSON.parse(draftOf("list-doubts") ?? "[]");
  /** @type {ColumnChoice} */
  let choice = JSON.parse(draftOf("list-choice") ?? "{}");
  const list = () => ({ text: field.value, choice });

  function read() {
    try {
      const preview = field.value.trim() ? core.previewList(list()) : null;
      return { preview, notices: preview?.notices ?? [] };
    } catch (error) {
      return { preview: null, notices: [String(error)] };
    }
  }

  function show() {
    keepDraft("list-doubts", JSON.stringify(doubts));
    keepDraft("list-choice", JSON.stringify(choice));
    const { preview, notices } = read();
    element("list-cautions").replaceChildren(...[...doubts, ...notices].map(warning));
    // The menus stay after a choice that was refused, so that it can be taken back.
    element("list-columns").hidden = !preview && Object.keys(choice).length === 0;
    if (preview) showColumns(preview);
    const heading = make("h2", {}, "Is each link beside the right name?");
    element("preview").replaceChildren(
      ...(preview?.table
        ? [heading, ...preview.summaries.map(caption), makeTable(preview.table)]
        : []),
    );
  }

  const chosenNames = () => ({ names: columnsIn("name", "second-name") });
  /** @type {Record<string, () => ColumnChoice>} */
  const choices = {
    name: chosenNames,
    "second-name": chosenNames,
    link: () => ({ link: columnsIn("link")[0] }),
    start: () => ({ headerRows: menu("start").selectedIndex }),
  };
  for (const [name, chosen] of Object.entries(choices))
    menu(name).addEventListener("change", () => {
      Object.assign(choice, chosen());
      show();
      onChoice();
    });

  /** @param {string[]} texts */
  function doubt(texts) {
    doubts = texts;
    show();
  }
  field.addEventListener("input", () => {
    choice = {};
    doubt([]);
  });
  show();
  return { doubt, list };
}
