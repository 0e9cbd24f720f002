// The choice of method, and lists to choose from.

import { changed } from "../changes.js";
import { catalogue, compiler } from "../core.js";
import { element, make, option, setText, typed } from "./dom.js";
import { methodTitle } from "./format.js";

/** @import { Named } from "../pkg/single/evotab.js" */

const MOST_SUITED = 4;

/** @param {Pick<Named, "id" | "title">} item */
export const optionFor = ({ id, title }) => option(id, title);

/**
 * Options under their groups' headings.
 * @param {Named[]} items
 */
export function grouped(items) {
  return [...new Set(items.map(({ group }) => group))].map((label) =>
    make("optgroup", { label }, ...items.filter(({ group }) => group === label).map(optionFor)),
  );
}

/**
 * The task's own method, and the others that solved it most often.
 * @param {import("../pkg/single/evotab.js").Description} description
 */
function suited({ bestAlgo, rates }) {
  const reliable = rates.filter(
    (rate) => rate.solved >= 0.8 * rate.seeds && rate.method !== "random",
  );
  const ranked = reliable.sort((a, b) => b.solved / b.seeds - a.solved / a.seeds);
  return [...new Set([bestAlgo, ...ranked.map((rate) => rate.method)])].slice(0, MOST_SUITED);
}

/**
 * @param {import("../session.js").Session} session
 * @param {"env" | "algo"} key
 * @param {string} value
 */
export function pick(session, key, value) {
  compiler.after(
    () => changed(session.description, key, value),
    () => {
      const refusal = session.change(key, value);
      if (!refusal) return;
      session.tell("relabel");
      setText("problem", refusal);
    },
  );
}

/** @param {import("../session.js").Session} session */
export function showPickers(session) {
  const { methods } = catalogue;
  const algo = typed("algo", HTMLSelectElement);
  algo.addEventListener("change", () => pick(session, "algo", algo.value));

  function show() {
    const { description } = session;
    const first = suited(description);
    const rest = methods.filter(({ id }) => description.suited.includes(id) && !first.includes(id));
    algo.replaceChildren(
      make(
        "optgroup",
        { label: "Suited to this task" },
        ...first.map((id) => option(id, methodTitle(id))),
      ),
      make("optgroup", { label: "More" }, ...rest.map(optionFor)),
    );
    const fixed = description.fixed.includes("algo");
    algo.classList.toggle("fixed", fixed);
    algo.querySelectorAll("option").forEach((each) => (each.disabled = fixed));
    Object.assign(algo, { value: description.algo, ariaDisabled: String(fixed) });
    const method = methods.find(({ id }) => id === description.algo);
    setText("algo-name", `${method?.title}.`);
    setText("algo-summary", method?.summary ?? "");
    const papers = (method?.papers ?? []).flatMap(([cited, href]) => [
      "; ",
      make("a", { href, target: "_blank", rel: "noopener" }, cited),
    ]);
    element("algo-papers").replaceChildren(...papers.slice(1));
  }
  session.follow(["spec", "relabel"], show);
}
