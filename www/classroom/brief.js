// A teacher's prompt, and how the run on show measures up to the homework.

import { core } from "../core.js";
import { button, element, make, setText } from "../views/dom.js";

/** @import { Session } from "../session.js" */

const COLUMNS = { steps: "steps", episodes: "episodes", iterations: "iteration" };
const count = (/** @type {number} */ number) => number.toLocaleString("en");

/**
 * @param {string} name
 * @param {string} text
 * @param {boolean | null} met
 */
function requirement(name, text, met) {
  const [className, sign] = met === null ? ["", "○"] : met ? ["met", "✓"] : ["missed", "✗"];
  return make(
    "li",
    { className },
    make("i", { ariaHidden: "true" }, sign),
    make("b", {}, name),
    text,
  );
}

/** @param {Session} session */
function budgetLine({ description, progress, state }) {
  if (!description.brief.budget) return [];
  const [most, unit] = description.brief.budget;
  const { steps = 0, episodes = 0, iteration = 0 } = progress?.main ?? {};
  const used = { steps, episodes, iterations: iteration }[unit];
  const text = used
    ? `${count(used)} of ${count(most)} ${unit} used${used > most ? ": too many" : ""}`
    : `at most ${count(most)} ${unit}`;
  return [requirement("Budget", text, used > most ? false : state === "done" || null)];
}

/** @param {Session} session */
function targetLine({ description: { homeworkTarget: target, scoredMeasure }, progress, state }) {
  if (target === null) return [];
  const ending = state === "done" ? progress?.main.ending : null;
  const scored = ending?.score ?? target;
  const meaning = scoredMeasure ? ` (the score is minus the ${scoredMeasure})` : "";
  const wanted = core.significant(target, scored) + meaning;
  if (!ending) return [requirement("Target", `a test score of at least ${wanted}`, null)];
  const met = ending.score !== null && ending.score >= target;
  const score =
    ending.score === null ? "it diverged" : `it scores ${core.significant(scored, target)}`;
  return [requirement("Target", `${score}, ${met ? "which reaches" : "short of"} ${wanted}`, met)];
}

/**
 * The last iteration within the budget, if the run has gone beyond it.
 * @param {Session} session
 */
function affordable({ description: { brief, fixed }, progress }) {
  if (!brief.budget || !progress || fixed.includes("iterations")) return 0;
  const [[most, unit], { columns, rows }] = [brief.budget, progress.main.history];
  const within = rows.filter((row) => Number(row[columns.indexOf(COLUMNS[unit])]) <= most);
  return within.length < rows.length
    ? Number(within.at(-1)?.[columns.indexOf("iteration")] ?? 0)
    : 0;
}

/**
 * @param {import("../router.js").Router} router
 * @param {import("../views/sharing.js").Share} share
 * @param {(assignment: string) => void} check Opens the Check view.
 */
export function showBrief(router, share, check) {
  const session = router.activities.run;
  const trim = button("trim", () => session.change("iterations", String(affordable(session))));
  const handIn = button("hand-in", () =>
    share(
      core.briefed(session.status.link ?? "", {}),
      "Hand in the whole link, however long it is.",
    ),
  );
  const mark = button("mark-class", () => check(session.assignment || session.address));
  button("whole-page", () => router.offer(core.briefed(session.description.typed, {})));

  let listed = "";
  router.follow(["spec", "relabel", "progress"], () => {
    const { brief, fixed } = session.description;
    const isHomework = brief.budget !== null || brief.target !== null;
    const narrowed = fixed.length > 0 || (brief.panels !== null && !brief.panels.includes("tools"));
    element("brief").hidden = Boolean(router.lesson) || !(session.waits || narrowed);
    document.body.classList.toggle("homework", isHomework);
    setText("prompt", brief.prompt ?? "");
    const lines = isHomework ? [...targetLine(session), ...budgetLine(session)] : [];
    if (listed !== (listed = lines.map((line) => line.textContent).join()))
      element("requirements").replaceChildren(...lines);
    const last = affordable(session);
    trim.hidden = !last;
    if (last) setText("trim", `Stop after iteration ${last}`);
    handIn.hidden = mark.hidden = !isHomework;
    handIn.disabled = session.state !== "done" || session.isEdited;
  });
}
