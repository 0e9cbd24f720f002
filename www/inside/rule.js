// The method's update rule, with the present values of its settings in it.

import { element, make } from "../views/dom.js";

/**
 * @param {string} text A setting's key stands in backticks, and an underscore lowers the next character.
 * @param {import("../pkg/single/evotab.js").Control[]} controls
 * @param {boolean} named Whether a setting is given by its key too.
 */
function typeset(text, controls, named) {
  return text.split("`").flatMap((part, index) => {
    if (index % 2 === 0)
      return part.split(/_(.)/u).map((piece, at) => (at % 2 ? make("sub", {}, piece) : piece));
    // A setting that does not apply, such as the discount in a game of one round, counts as 0.
    const control = controls.find(({ setting }) => setting.key === part);
    const title = control?.setting.label ?? "It does not apply here";
    const value = control?.value ?? "0";
    return make("var", { title }, ...(named ? [`${part} `, make("b", {}, value)] : [value]));
  });
}

/** @param {import("../session.js").Session} session */
export function showRule(session) {
  session.follow(["spec", "relabel"], () => {
    const { rule, controls, heading } = session.description;
    const lines = () =>
      rule.map(([formula, words]) =>
        make(
          "li",
          {},
          make("p", { className: "formula" }, ...typeset(formula, controls, true)),
          make("p", { className: "caption" }, ...typeset(words, controls, false)),
        ),
      );
    element("rule-method").textContent = heading;
    ["rule", "settings-rule"].forEach((id) => element(id).replaceChildren(...lines()));
  });
}
