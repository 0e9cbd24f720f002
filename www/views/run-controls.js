// The menus that only a single run has.

import { EMBEDDED } from "../address.js";
import { core } from "../core.js";
import { button, chosen, element, showProblem, typed } from "./dom.js";
import { unlessRefused } from "./refusals.js";

const DAMAGE_ALONE = "&test-damage=both&test-perturb=none&grid=off&test-episodes=16";

/** @param {string} id */
export function unfold(id) {
  const card = typed(id, HTMLDetailsElement);
  card.open = true;
  card.querySelector("summary")?.focus({ preventScroll: true });
  // An editor grows once it has loaded, and only then can its top reach the top.
  const sizes = new ResizeObserver(() => card.scrollIntoView({ block: "start" }));
  sizes.observe(card);
  for (const input of ["pointerdown", "keydown", "wheel", "click", "popstate"])
    setTimeout(() =>
      addEventListener(input, () => sizes.disconnect(), { once: true, capture: true }),
    );
}

/**
 * Tests the run as far as it is on show: paused or rewound, it is not trained to its end.
 * @param {import("../router.js").Router} router
 * @param {number | undefined} rewoundTo
 * @param {string} tests Keys for the study.
 */
async function testTheRun(router, rewoundTo, tests) {
  const { run: session, robustness: study } = router.activities;
  const { description, progress, state } = session;
  const reached = Math.max(1, rewoundTo ?? progress?.main.iteration ?? description.iterations);
  const shown = core.change(core.briefed(description.typed, {}), "iterations", String(reached));
  const spec = core.robustnessOf(shown.typed) + tests;
  // A finished run need not be trained again.
  const isWhole = state === "done" && reached === description.iterations;
  const agent = isWhole && (await session.job.ask("agent", spec));
  if (agent) study.adopt(agent);
  router.visit(spec);
}

/**
 * @param {import("../router.js").Router} router
 * @param {import("../stage/staging.js").Staging} staging
 */
export function showRunControls(router, staging) {
  const session = router.activities.run;
  /** @type {(id: string, action: () => void) => HTMLButtonElement} */
  const training = (id, action) => button(id, unlessRefused(action));
  const step = training("step", () => session.step());
  const replay = training("replay", () => session.train());
  const longer = training("longer", () => session.trainLonger());
  const newSeed = button("new-seed", () => session.newSeed());
  if (EMBEDDED) element("adjust-menu").before(step, replay, newSeed, longer);
  for (const each of [step, replay, newSeed, longer]) each.dataset.for = "run";
  /** @param {() => Promise<unknown>} study Opens a study of the run. */
  const testing = (study) =>
    unlessRefused(() =>
      session.withEdits(() => study().catch((error) => showProblem(String(error)))),
    );
  const overSeeds = async () => router.visit(core.overSeeds(session.description.typed));
  const robustness = (tests = "") =>
    testing(() => testTheRun(router, staging.choice.iteration, tests));
  button("try-seeds", testing(overSeeds));
  const stress = button("test-robustness", robustness());
  const damage = button("test-damage", robustness(DAMAGE_ALONE));
  const cards = { source: "source-card", robot: "robot-card", settings: "settings" };
  const openers = Object.entries(cards).map(([name, id]) => ({
    card: element(id),
    opener: button(`open-${name}`, () => unfold(id)),
  }));

  const pace = element("pace");
  pace.querySelectorAll("input").forEach((input) => (input.checked = input.value === session.pace));
  pace.addEventListener("change", () =>
    session.setPace(chosen("pace") === "max" ? "max" : "watch"),
  );

  session.follow(["spec"], () => {
    const { game, fixed, controls } = session.description;
    const has = (/** @type {string} */ key) => controls.some(({ setting }) => setting.key === key);
    stress.hidden = Boolean(game);
    damage.hidden = !has("cells") || !has("damage");
    newSeed.hidden = fixed.includes("seed");
    longer.hidden = fixed.includes("iterations");
    openers.forEach(({ card, opener }) => (opener.hidden = card.hidden));
  });
  session.follow(["progress"], () => {
    const { state, progress } = session;
    step.disabled = state === "done";
    longer.disabled = !progress || state === "error";
    // Once it is done, the main button starts it again.
    replay.disabled = longer.disabled || state === "done";
  });
}
