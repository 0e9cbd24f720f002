// What the views of both kinds of study have: a task, settings, a conclusion, tables and an export.

import { catalogue, compiler, core } from "../core.js";
import { Controls } from "../views/controls.js";
import { caption, element, setText, typed } from "../views/dom.js";
import { withMinus } from "../views/format.js";
import { checkOf } from "../views/notices.js";
import { grouped } from "../views/pickers.js";
import { summaryOf } from "../views/task-summary.js";
import { showArms } from "./arms.js";
import { showClaims } from "./claims.js";
import { offerExports } from "./exports.js";
import { makeTable } from "./table.js";

/** @import { Router } from "../router.js" */

/** The groups of controls that are not among the folded settings. @type {Record<string, string>} */
const PLACES = { Main: "study-main", Figure: "study-figure" };

/**
 * Only training all of a link again verifies it.
 * @param {import("./study.js").Study} study
 */
function checkOfStudy({ report, isSecondHand, hasEarlierPieces, status }) {
  const { reproduced = null, fingerprint, correction } = report ?? {};
  if (correction) return correction;
  const check = checkOf("result", reproduced, fingerprint);
  if (!isSecondHand && !(hasEarlierPieces && check)) return check;
  const cause = isSecondHand
    ? "these results came with the file"
    : "runs that this browser had kept were used, and not trained again";
  const doubt = `Not yet verified: ${cause}. “${status.verb} again” trains all of them here.`;
  return reproduced === false ? `${check} ${doubt}` : doubt;
}

/** @param {Router} router */
function showFindings(router) {
  let shown = "";
  router.followStudy(["progress"], (study) => {
    const { conclusion, cautions = [], tables = [], reproduced, correction } = study.report ?? {};
    element("study-ending").hidden = !conclusion;
    element("study-ending").className =
      `notice ${reproduced === false && !correction ? "problem" : ""}`;
    setText("study-verdict", withMinus(conclusion ?? ""));
    setText("study-check", checkOfStudy(study));
    // Building anew would undo a selection or a scroll.
    if (shown === (shown = JSON.stringify([tables, cautions]))) return;
    element("study-tables-card").hidden = tables.length === 0;
    element("study-tables").replaceChildren(...tables.map(makeTable), ...cautions.map(caption));
  });
}

/** @param {Router} router */
export function showStudies(router) {
  /** @param {string} key @param {string} value */
  const change = (key, value) => router.study?.change(key, value) ?? "";
  const env = typed("study-env", HTMLSelectElement);
  env.addEventListener("change", () => {
    const { value } = env;
    compiler.after(
      () => core.describe(`env=${value}`),
      () => {
        setText("problem", change("env", value));
        env.value = router.active.description.env;
      },
    );
  });
  const controls = new Controls("study", change, (group) =>
    element(PLACES[group] ?? "study-controls"),
  );
  router.followStudy(["spec", "relabel"], ({ description }) => {
    const { differences } = description;
    const tasks = catalogue.environments.filter(
      ({ isGame }) => !isGame || router.kind === "comparison",
    );
    if (env.length !== tasks.length) env.replaceChildren(...grouped(tasks));
    env.value = description.env;
    const own = description.ownName && `This study trains on ${description.ownName}.`;
    setText("study-env-summary", own ?? summaryOf(description));
    controls.show(description.controls);
    element("differences-card").hidden = !differences;
    element("differences").replaceChildren(differences ? makeTable(differences) : "");
    element("differences-note").textContent =
      differences?.rows.map(([key]) => key).join(", ") ?? "";
    setText("methods", description.methods);
    setText("figure-caption", description.caption);
    setText("bibtex", description.bibtex);
  });
  showArms(router);
  showClaims(router);
  showFindings(router);
  offerExports(router);
}
