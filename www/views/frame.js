// What every view has: the menu of views, the title, the main button, the status and the problems.

import { CLASSROOM } from "../classroom/places.js";
import { EXPORTED } from "../files.js";
import { button, element, setText, typed, warning } from "./dom.js";
import { formatCount, formatDuration, formatSeconds, taskTitle } from "./format.js";
import { unlessRefused } from "./refusals.js";
import { unfold } from "./run-controls.js";
import { summaryOf } from "./task-summary.js";

/** @import { Router } from "../router.js" */
/** @import { Kind } from "../types.js" */

const PLACES = {
  run: "evotab",
  comparison: "Compare",
  robustness: "Robustness",
  classroom: "Classroom",
  check: "Check homework",
};
const EDITED =
  "This link was edited after it was shared, so this is another run and there is nothing to check it against.";

/** @param {Router["active"]} activity */
function figures({ status: { steps, seconds }, pool, description }) {
  const parts = [];
  if ("pieces" in description) {
    // A study's time goes to tests too, and some of its steps may have been trained earlier.
    if (seconds > 0) parts.push(formatSeconds(seconds));
  } else if (steps && seconds > 0) {
    parts.push(`${formatCount(steps)} steps in ${formatSeconds(seconds)} of training`);
    parts.push(`${formatCount(steps / seconds)} steps a second`);
  }
  const threads = pool.threads === 1 ? "1 thread" : `${pool.threads} threads`;
  parts.push(
    pool.limitation ? `${threads}, as ${pool.limitation}; the result is the same` : threads,
  );
  return parts.join(" · ");
}

/** @param {Router["active"]} activity */
function cost({ description, pool }) {
  const { steps, seconds, mebibytes } = description.cost;
  const time = formatDuration(seconds / pool.threads);
  return `This link asks for a large run: up to ${formatCount(steps)} steps, which may take ${time} here, and up to ${mebibytes} MiB of memory.`;
}

/** @param {Router} router */
function showStatus({ active: activity, kind, lesson, room, isWaiting, isHome }) {
  const isReady = !typed("train", HTMLButtonElement).disabled;
  document.body.classList.toggle("home", isHome && !isWaiting && (isReady || !location.hash));
  if (isWaiting || !isReady) {
    element("headline").textContent = "Loading…";
    Object.assign(element("status").dataset, { state: "idle", fingerprint: "" });
    return;
  }
  document.body.classList.toggle("refused", !room && activity.refused !== null);
  const { state, status, pool, asking, isEdited } = activity;
  const { verb, fingerprint, steps, seconds } = status;
  const labels = {
    idle: verb,
    running: "Pause",
    paused: "Resume",
    done: `${verb} again`,
    error: verb,
  };
  // This leaves the same text alone: replacing it would swallow a click under way in Safari.
  setText("train", isEdited && state !== "running" ? verb : labels[state]);
  typed("progress", HTMLProgressElement).value = status.share;
  element("headline").textContent = lesson && state === "idle" ? "Ready to run." : status.headline;
  const isUnstarted = state === "idle" && kind === "run" && !lesson && !pool.limitation;
  const summary = activity.description.ownName ? "" : summaryOf(activity.description);
  element("figures").textContent = isUnstarted ? summary : figures(activity);
  element("cost").hidden = !asking;
  setText("cost-text", asking ? cost(activity) : "");
  const { threads } = pool;
  Object.assign(element("status").dataset, { fingerprint, steps, seconds, threads, state });
}

/**
 * Other views say there why an action failed. That outlasts the reports of a run, but not the
 * next action.
 * @param {Router} router
 */
function followProblem(router) {
  let shown = "";
  const show = () => setText("problem", (shown = router.active.problem));
  router.follow(["spec", "restart"], show);
  router.follow(["progress"], () => router.active.problem === shown || show());
  addEventListener(
    "click",
    ({ target }) => target instanceof Element && target.closest("button") && show(),
    { capture: true },
  );
}

/**
 * @param {Router} router
 * @param {string[]} complaints About the address's options.
 */
export function showFrame(router, complaints) {
  const tabs = Object.keys(router.activities).map((kind) => ({
    kind,
    tab: button(`tab-${kind}`, () =>
      kind === "run" ? router.turnToRun() : router.turnTo(/** @type {Kind} */ (kind)),
    ),
  }));
  tabs.push({ kind: "classroom", tab: button("tab-classroom", () => router.visit(CLASSROOM)) });
  tabs.push({ kind: "home", tab: button("tab-home", () => router.visit("")) });
  button("open-library", async () => {
    if (router.room || router.lesson) await router.turnTo("run");
    unfold("library");
  });
  for (const link of document.querySelectorAll(".manual")) {
    if (EXPORTED) Object.assign(link, { href: `${EXPORTED.site}manual/`, hidden: !EXPORTED.site });
  }
  button(
    "accept",
    unlessRefused(() => router.active.train()),
  );
  button("leave-refused", () => router.turnTo(router.kind));
  // A phone's buttons do not take the focus, so a field would keep its edit to itself.
  addEventListener(
    "click",
    ({ target }) => {
      const field = document.activeElement;
      const isButton = target instanceof Element && target.closest("button:not(form *)");
      if (isButton && field instanceof HTMLInputElement) field.blur();
    },
    { capture: true },
  );
  // Pressing it leaves a field, whose change may start the work before the click is over.
  let stateWhenPressed = "";
  element("train").addEventListener("pointerdown", () => (stateWhenPressed = router.active.state));
  const goOn = unlessRefused(() =>
    router.active.state === "paused" ? router.active.resume() : router.active.train(),
  );
  button("train", () => {
    const [{ active }, before] = [router, stateWhenPressed];
    stateWhenPressed = "";
    if (before && before !== "running" && active.state === "running") return;
    if (active.state === "running") active.pause();
    else goOn();
  });

  router.follow(["spec", "relabel"], () => {
    const { room, lesson } = router;
    const { title, env, ownName, heading, claim } = router.active.description;
    document.body.dataset.view = room ?? router.kind;
    const current = room || lesson ? "classroom" : router.isHome ? "home" : router.kind;
    setText("place", PLACES[room ?? (lesson ? "classroom" : router.kind)]);
    tabs.forEach(({ kind, tab }) => (tab.ariaPressed = String(kind === current)));
    setText("title", title ?? "");
    const name = room ? PLACES[room] : (lesson?.lesson.title ?? title);
    const subject = name ?? `${ownName ?? taskTitle(env)}, ${heading}`;
    document.title = router.isHome ? "evotab: evolution in a browser tab" : `${subject} · evotab`;
    const warnings = [...complaints, ...(claim === "edited" ? [EDITED] : [])];
    element("link-warnings").replaceChildren(...warnings.map(warning));
  });
  router.follow(["progress"], () => showStatus(router));
  followProblem(router);
}
