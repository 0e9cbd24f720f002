// The Robustness view's own parts: the grids, the scan and the matrix, whose cells can be played.

import { core } from "../core.js";
import { frameOf, place } from "../views/charts.js";
import { darkTheme, element, make, setText, typed } from "../views/dom.js";
import { CellStage } from "./cell-stage.js";
import { showDamage } from "./damage.js";
import { GridCard } from "./grid-card.js";
import { makeMatrix } from "./matrix.js";

/** @typedef {import("../router.js").Router} Router */

const DAMAGE_ALONE = "&test-damage=both&test-perturb=none&grid=off&test-episodes=16";

/**
 * Replaces the options if they differ, and keeps the choice where it can.
 * @param {HTMLSelectElement} select
 * @param {string[]} labels
 */
function offerChoices(select, labels, usual = 0) {
  if ([...select.options].map(({ text }) => text).join("\n") === labels.join("\n")) return;
  const before = labels.indexOf(select.selectedOptions[0]?.text);
  select.replaceChildren(...labels.map((label) => make("option", {}, label)));
  select.selectedIndex = before >= 0 ? before : Math.min(usual, labels.length - 1);
}

/**
 * Tests the run as far as it is on show: paused or rewound, it is not trained to its end.
 * @param {Router} router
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
 * @param {Router} router
 * @param {import("../pkg/single/evotab.js").Catalogue} catalogue
 * @param {import("../stage/staging.js").Staging} staging
 */
export function showRobustness(router, catalogue, staging) {
  const study = router.activities.robustness;
  /** @param {string} tests */
  const testing = (tests) => () =>
    testTheRun(router, staging.choice.iteration, tests).catch((error) =>
      setText("problem", String(error)),
    );
  showDamage(router, catalogue);
  const ready = catalogue.studies.map(([name, label, spec]) =>
    make(
      "button",
      {
        id: `ready-${name}`,
        onclick: () =>
          study.isShowing(spec) || router.offer(spec, `“${label}” has replaced the study.`),
      },
      label,
    ),
  );
  element("ready-studies").append(...ready);

  const stage = new CellStage(router, catalogue, draw);
  const grids = ["first-grid", "second-grid"].map((id) => new GridCard(id, stage));
  const family = typed("family", HTMLSelectElement);
  const [scan, efforts, matrix] = ["scan", "efforts", "matrix"].map(element);
  let matrixShown = "";

  function draw() {
    const { description, report } = study;
    const { tests, arms, typed: spec } = description;
    if (!study.shown || !tests) return;
    const profiles = report?.profiles ?? [];
    const labels = arms.map(({ label }) => label);
    offerChoices(family, tests.families, 0);
    [...family.options].forEach((option, at) => (option.disabled = !tests.applicable[at]));
    if (!tests.applicable[family.selectedIndex])
      family.selectedIndex = tests.applicable.indexOf(true);
    grids.forEach((grid, index) => {
      offerChoices(grid.arm, labels, index);
      grid.card.hidden = tests.firstGridCell === null || index >= arms.length;
    });
    element("scan-card").hidden = element("matrix-card").hidden = !tests.applicable.includes(true);
    const isDamageAlone =
      tests.hasDamage && tests.firstGridCell === null && !tests.applicable.includes(true);
    element("cell-panels").hidden = isDamageAlone;
    element("efforts-card").hidden = isDamageAlone || !profiles.some((it) => it.efforts.length);
    efforts.style.minHeight = `${Math.max(140, 48 * (arms.length + 1))}px`;

    /** @param {HTMLElement} box @param {string} chart */
    const drawn = (box, chart, index = 0) =>
      place(box, core.robustnessChart(spec, profiles, chart, index, frameOf(box)));
    const [chosenFamily, first] = [Math.max(0, family.selectedIndex), tests.firstGridCell ?? 0];
    for (const grid of grids) grid.show(drawn(grid.box, "grid", grid.arm.selectedIndex), first);
    drawn(scan, "scan", chosenFamily);
    drawn(efforts, "efforts");
    if (
      matrixShown === (matrixShown = JSON.stringify([spec, chosenFamily, profiles, stage.chosen]))
    )
      return;
    const hadFocus = matrix.contains(document.activeElement);
    matrix.replaceChildren(makeMatrix(study, chosenFamily, stage, catalogue.heat));
    if (hadFocus)
      /** @type {HTMLElement | null} */ (matrix.querySelector("[aria-pressed=true]"))?.focus();
  }

  router.follow(["progress", "relabel"], () => {
    draw();
    if (study.shown) stage.update();
  });
  for (const select of [family, ...grids.map((grid) => grid.arm)])
    select.addEventListener("change", draw);
  darkTheme.addEventListener("change", draw);
  new ResizeObserver(draw).observe(element("robustness-panels"));
  return { stressTest: testing(""), damageTest: testing(DAMAGE_ALONE) };
}
