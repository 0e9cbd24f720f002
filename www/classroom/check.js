// The Check view: an assignment and a class list in, a mark for each row out.

import { linkTo } from "../address.js";
import { compiler, core } from "../core.js";
import { fillField, keepField } from "../drafts.js";
import { Job } from "../training/pool.js";
import {
  button,
  download,
  element,
  fileButton,
  make,
  onSubmit,
  rowHeading,
  setText,
  table,
  typed,
} from "../views/dom.js";
import { CHECK } from "./places.js";
import { showPreview } from "./preview.js";

/** @import { MarkingReport as Marks } from "../pkg/single/evotab.js" */

const LARGEST_FILE = 64 << 20;
/** A run that is set aside stays beside the marking only if it takes less than this. */
const SPARE_MEBIBYTES = 40;

/**
 * @param {File} file
 * @returns {Promise<string[]>} Its text, and then any cautions.
 */
async function readList(file) {
  if (file.size > LARGEST_FILE) throw new Error("The file is over 64 MiB.");
  const reader = await import("../pkg/unpack/evotab.js");
  await reader.default();
  return reader.unpacked(new Uint8Array(await file.arrayBuffer()));
}

/** @param {Marks} marks */
function makeTable({ table: { header, rows }, links }) {
  const lines = rows.map((row, index) => {
    const [number, name, verdict, ...cells] = row.map(String);
    const [href, label] = [links[index], name || "(no name)"];
    return [
      make("td", {}, number),
      rowHeading(href ? make("a", { href, target: "_blank", rel: "noopener" }, label) : label),
      make("td", {}, make("span", { className: `mark ${verdict}` }, verdict)),
      ...cells.map((text) => make("td", {}, text)),
    ];
  });
  return table(header, lines);
}

/**
 * @param {import("../router.js").Router} router
 * @returns {(assignment: string) => void} Opens the view with this assignment.
 */
export function showMarking(router) {
  const session = router.activities.run;
  const job = new Job(session.pool, "marking");
  const assignment = typed("assignment", HTMLInputElement);
  const list = typed("class-list", HTMLTextAreaElement);
  [assignment, list].forEach(keepField);
  const preview = showPreview(list, () => stop(false));
  /** @type {Marks | null} */
  let marks = null;
  let [errand, working] = [0, false];
  const save = button("save-marks", () => download("marks.csv", marks?.csv ?? ""));

  /** @param {string} problem */
  function show(problem = "") {
    const [marked, all] = [marks?.marked ?? 0, marks?.links.length ?? 0];
    setText("check-problem", problem);
    element("check-start").ariaBusy = String(working);
    element("check-stop").hidden = !working;
    element("marks-card").hidden = !marks;
    element("preview").hidden = Boolean(marks);
    element("marks").replaceChildren(marks ? makeTable(marks) : "");
    setText(
      "tally",
      marks?.csv
        ? marks.tally
        : `${working ? "Checking" : "Stopped"}: ${marked} of ${all} rows done.`,
    );
    Object.assign(element("check-progress"), { value: marked / (all || 1), hidden: !working });
    const state = problem ? "error" : working ? "running" : marks?.csv ? "done" : "idle";
    element("marks-card").dataset.state = state;
    element("marks-card").ariaBusy = String(working);
    save.disabled = !marks?.csv;
  }

  /** @param {boolean} keep Whether the marks so far still belong to what is in the form. */
  function stop(keep) {
    errand++;
    [working, marks] = [false, keep ? marks : null];
    show();
  }

  async function check() {
    const mine = ++errand;
    if (session.description.cost.mebibytes > SPARE_MEBIBYTES) session.drop();
    [working, marks] = [true, null];
    show();
    if (/source(=|%3d)/i.test(list.value)) await compiler.load();
    while (working && mine === errand) {
      /** @type {Promise<Marks | null>} */
      const asked = marks
        ? job.ask("advance", linkTo(""))
        : job.ask("start", assignment.value, preview.list(), linkTo(""));
      let problem = "The worker stopped. The list is kept, so you can check again.";
      const answer = await asked.catch((error) => void (problem = error.message));
      if (mine !== errand) return;
      marks = answer ?? marks;
      working = Boolean(answer && !answer.csv);
      show(answer ? "" : problem);
    }
  }

  function showRules() {
    let [words, refusal] = ["", ""];
    try {
      const rules = assignment.value.trim() ? core.describeAssignment(assignment.value) : null;
      if (rules)
        words = `${rules.summary} ${rules.fixed}${rules.edited ? " This link was edited after it was shared." : ""}`;
    } catch (error) {
      refusal = String(error);
    }
    setText("assignment-rules", words);
    setText("assignment-refusal", refusal);
    assignment.ariaInvalid = String(Boolean(refusal));
    return !refusal;
  }

  /** @param {File | undefined} chosen */
  const take = (chosen) =>
    chosen &&
    readList(chosen).then(
      ([text, ...cautions]) => {
        const before = list.value;
        fillField(list, text);
        preview.doubt(cautions);
        if (before)
          router.offerUndo("The file has replaced the list.", () => fillField(list, before));
      },
      (error) => show(`Could not read ${chosen.name}. ${error.message ?? error}`),
    );

  // Stop is a button of its own, so that the second click of a double click changes nothing.
  onSubmit("check-form", () => working || (showRules() ? check() : assignment.focus()));
  button("check-stop", () => stop(true));
  const readRules = () =>
    compiler.after(() => core.describeAssignment(assignment.value), showRules);
  assignment.addEventListener("input", readRules);
  [assignment, list].forEach((field) => field.addEventListener("input", () => stop(false)));
  fileButton("choose-list", "list-file", take);
  list.addEventListener(
    "drop",
    (event) => take(event.dataTransfer?.files[0]) && event.preventDefault(),
  );
  button("open-check", () => router.visit(CHECK));
  readRules();
  return (link) => {
    fillField(assignment, linkTo(link));
    router.visit(CHECK);
  };
}
