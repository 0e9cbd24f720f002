// Names against links, and what may have been misread, before anything is marked.

import { core } from "../core.js";
import { draftOf, keepDraft } from "../drafts.js";
import { makeTable } from "../study/table.js";
import { element, make } from "../views/dom.js";

/** @param {HTMLTextAreaElement} list */
export function showPreview(list) {
  /** About the file that the list came from. @type {string[]} */
  let doubts = JSON.parse(draftOf("list-doubts") ?? "[]");

  function read() {
    try {
      return list.value.trim() ? core.previewList(list.value) : null;
    } catch (error) {
      return { table: null, cautions: [String(error)] };
    }
  }

  function show() {
    const { table = null, cautions = [] } = read() ?? {};
    const notice = (/** @type {string} */ text) => make("p", { className: "notice warning" }, text);
    element("list-cautions").replaceChildren(...[...doubts, ...cautions].map(notice));
    const heading = make("h2", {}, "Is each link beside the right name?");
    element("preview").replaceChildren(...(table ? [heading, makeTable(table)] : []));
  }

  /** @param {string[]} texts */
  function doubt(texts) {
    keepDraft("list-doubts", JSON.stringify((doubts = texts)));
    show();
  }
  list.addEventListener("input", () => doubt([]));
  show();
  return { doubt };
}
