// Turns the run on show into a lesson or homework.

import { catalogue, core } from "../core.js";
import { draftOf, fillField, keepDraft, keepField } from "../drafts.js";
import { button, element, make, onSubmit, setText, typed } from "../views/dom.js";
import { formatReturn } from "../views/format.js";

const FIRST_CONTROLS = ["all-run", "all-method"];

/**
 * @param {string} value
 * @param {string} label
 * @param {boolean} checked
 */
const tick = (value, label, checked) =>
  make("label", { className: "tick" }, make("input", { type: "checkbox", value, checked }), label);

/** @param {Element} box */
const ticks = (box) => [...box.querySelectorAll("input")];

/** @param {Element} box */
const ticked = (box) => ticks(box).flatMap(({ checked, value }) => (checked ? [value] : []));

/**
 * A group that is ticked whole goes by its own name, which also frees what another method has in it.
 * @param {Element} box
 */
function chosenControls(box) {
  return [...box.querySelectorAll("fieldset")].flatMap((group) =>
    group.name && ticked(group).length === ticks(group).length ? [group.name] : ticked(group),
  );
}

/**
 * @param {import("../pkg/single/evotab.js").Control[]} controls
 * @param {string[]} chosen
 */
function controlGroups(controls, chosen) {
  const groups = [...new Set(controls.map(({ group }) => group))].map((heading) => {
    const name = `all-${heading.toLowerCase()}`;
    const own = controls.filter(({ group }) => group === heading);
    const boxes = own.map(({ setting: { key, label } }) =>
      tick(key, label, chosen.includes(key) || chosen.includes(name)),
    );
    return make("fieldset", { name }, make("legend", {}, heading), ...boxes);
  });
  const method = tick("algo", "The choice of method", chosen.includes("algo"));
  return [make("fieldset", {}, method), ...groups];
}

/**
 * The rules that a link has come to hold, and a warning if its own run already meets them.
 * @param {string} link
 * @param {import("../pkg/single/evotab.js").RunReport | undefined} report
 */
function noteOn(link, report) {
  const { brief, homeworkTarget } = core.describe(link);
  const invitation = "Open it to see what your class will see.";
  if (!report || (brief.budget === null && brief.target === null)) return invitation;
  const used = { steps: report.steps, episodes: report.episodes, iterations: report.iteration };
  const passes =
    (report.ending?.score ?? -Infinity) >= (homeworkTarget ?? Infinity) &&
    (!brief.budget || used[brief.budget[1]] <= brief.budget[0]);
  const warning =
    "These settings already pass, so a student need only press Train: start from worse ones, or ask for more.";
  return `${core.describeAssignment(link).summary} ${passes ? warning : invitation}`;
}

/**
 * @param {import("../router.js").Router} router
 * @param {import("../views/layout.js").Layout} layout
 * @param {import("../views/sharing.js").Share} share
 */
export function showMaker(router, layout, share) {
  const session = router.activities.run;
  const card = typed("maker", HTMLDetailsElement);
  const [panels, controls] = [element("maker-panels"), element("maker-controls")];
  const field = (/** @type {string} */ key) =>
    /** @type {HTMLInputElement} */ (element(`maker-${key}`));
  /** What was last ticked, or came with a link. @type {{ panels: string[] | null, controls: string[] }} */
  const chosen = {
    panels: null,
    controls: FIRST_CONTROLS,
    ...JSON.parse(draftOf("maker-ticks") ?? "{}"),
  };
  /** @param {Partial<typeof chosen>} ticks */
  const choose = (ticks) => keepDraft("maker-ticks", JSON.stringify(Object.assign(chosen, ticks)));
  panels.addEventListener("change", () => choose({ panels: ticked(panels) }));
  controls.addEventListener("change", () => choose({ controls: chosenControls(controls) }));
  ["title", "prompt", "budget", "unit", "target"].map(field).forEach(keepField);
  /** The pace to go back to, while the run is being trained for its link. @type {import("../types.js").Pace | null} */
  let usualPace = null;

  const fields = () => ({
    ...Object.fromEntries(
      ["title", "prompt", "budget", "target"].map((key) => [key, field(key).value]),
    ),
    unit: field("budget").value.trim() && field("unit").value,
    panels: ticked(panels).join(".") || "none",
    controls: chosenControls(controls).join(".") || "none",
  });

  function makeLink() {
    try {
      const { state, status, description } = session;
      const link = core.briefed((state === "done" && status.link) || description.typed, fields());
      setText("maker-problem", "");
      if (state === "done")
        return share(link, noteOn(link, session.progress?.main), {
          everything: true,
          opens: "brief",
        });
      usualPace ??= session.pace;
      session.setPace("max");
      if (state === "paused") session.resume();
      else if (state !== "running") session.train();
    } catch (error) {
      setText("maker-problem", String(error));
    }
  }
  onSubmit("maker-form", () => session.withEdits(makeLink));
  button("open-maker", () => {
    router.turnTo("run");
    if (!layout.shows("tools") || router.isHome)
      router.offer(core.briefed(session.description.typed, {}));
    card.open = true;
    card.scrollIntoView();
    field("title").focus({ preventScroll: true });
  });

  function build() {
    if (!card.open) return;
    const offered = catalogue.panels.filter(([name]) => layout.has(name));
    const wanted = (/** @type {string} */ name) =>
      chosen.panels?.includes(name) ?? (layout.shows(name) && name !== "tools");
    panels.replaceChildren(...offered.map(([name, label]) => tick(name, label, wanted(name))));
    controls.replaceChildren(...controlGroups(session.description.controls, chosen.controls));
  }
  card.addEventListener("toggle", build);
  layout.addEventListener("change", build);

  session.follow(["spec"], () => {
    // A lesson that is opened fills the form, so that its teacher can change it.
    const { title, brief } = session.description;
    const taken = JSON.stringify([title, brief]);
    if (router.lesson || !session.waits || taken === draftOf("maker-taken")) return;
    keepDraft("maker-taken", taken);
    const [budget, unit] = brief.budget ?? ["", "steps"];
    const values = { title, prompt: brief.prompt, budget, unit, target: brief.target };
    Object.entries(values).forEach(([key, value]) => fillField(field(key), String(value ?? "")));
    choose({ panels: brief.panels, controls: brief.controls ?? FIRST_CONTROLS });
    build();
  });
  session.follow(["progress"], () => {
    const { state, progress } = session;
    const score = state === "done" ? progress?.main.ending?.score : null;
    const { scoredMeasure } = session.description;
    const steps = progress?.main.steps;
    const meaning = scoredMeasure ? ` (minus the ${scoredMeasure})` : "";
    setText(
      "maker-run",
      typeof score === "number"
        ? `The run on show scores ${formatReturn(score)}${meaning} after ${steps} steps.`
        : "",
    );
    if (usualPace && state !== "running") {
      session.setPace(usualPace);
      usualPace = null;
      if (state === "done") makeLink();
    }
    setText(
      "maker-make",
      usualPace ? "Training…" : state === "done" ? "Make the link" : "Train it and make the link",
    );
  });
}
