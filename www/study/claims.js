// The papers' ready experiments: the choice among them, and the verdict on each claim.

import { catalogue } from "../core.js";
import { element, make, makeButton, setText } from "../views/dom.js";
import { withMinus } from "../views/format.js";

const SIZES = ["Quick", "Full size"];
/** @type {Record<string, string>} */
const LOOKS = { holds: "pass", "does not hold": "fail" };

/**
 * @param {string} claim
 * @param {import("../pkg/single/evotab.js").Verdict} [verdict]
 */
function makeClaim(claim, verdict) {
  const outcome = verdict?.outcome ?? "";
  return make(
    "li",
    {},
    make("p", {}, claim),
    make("span", { className: `mark ${LOOKS[outcome] ?? ""}` }, outcome),
    make("p", { className: "caption" }, withMinus(verdict?.found ?? "")),
  );
}

/** @param {import("../router.js").Router} router */
export function showClaims(router) {
  /** @param {string} spec */
  const offer = (spec) =>
    router.study?.isShowing(spec) ||
    router.offer(spec, "The paper’s experiment has replaced the study.");
  for (const { title, robots } of catalogue.experiments) {
    const buttons = robots.map(([name, value]) => makeButton(name, () => offer(value), { value }));
    const group = make("div", { role: "group", ariaLabel: title }, make("small", {}, title));
    group.append(...buttons);
    element("experiment-list").append(group);
  }

  let shown = "";
  router.followStudy(["spec", "relabel", "progress"], ({ description: { ready }, report }) => {
    const shortfall = report?.shortfall ?? "";
    if (shown === (shown = JSON.stringify([ready, report?.verdicts, shortfall]))) return;
    element("claims-card").hidden = !ready;
    if (!ready) return;
    setText("claims-title", ready.title);
    setText("claims-paper", `The claims of ${ready.paper}:`);
    setText("claims-departures", `Our departures: ${ready.departures}`);
    setText("claims-shortfall", withMinus(shortfall));
    const claims = ready.claims.map((claim, index) => makeClaim(claim, report?.verdicts[index]));
    element("claims").replaceChildren(...claims);
    const sizes = ready.sizes.map(([spec, isChosen], index) =>
      makeButton(SIZES[index], () => isChosen || offer(spec), { ariaPressed: String(isChosen) }),
    );
    element("claims-sizes").replaceChildren(...sizes);
  });
}
