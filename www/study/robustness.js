// The Robustness view's own parts: the grids, the scan and the matrix, whose cells can be played.

import { catalogue, core } from "../core.js";
import { frameOf, place } from "../views/charts.js";
import { darkTheme, element, makeButton, options, typed } from "../views/dom.js";
import { CellStage } from "./cell-stage.js";
import { showDamage } from "./damage.js";
import { GridCard } from "./grid-card.js";
import { makeMatrix } from "./matrix.js";

/**
 * Replaces the options if they differ, and keeps the choice where it can.
 * @param {HTMLSelectElement} select
 * @param {string[]} labels
 */
function offerChoices(select, labels, usual = 0) {
  if ([...select.options].map(({ text }) => text).join("\n") === labels.join("\n")) return;
  const before = labels.indexOf(select.selectedOptions[0]?.text);
  select.replaceChildren(...options(labels));
  select.selectedIndex = before >= 0 ? before : Math.min(usual, labels.length - 1);
}

/** @param {import("../router.js").Router} router */
export function showRobustness(router) {
  const study = router.activities.robustness;
  showDamage(router);
  for (const [name, label, spec] of catalogue.studies) {
    const loss = `“${label}” has replaced the study.`;
    const offer = () => study.isShowing(spec) || router.offer(spec, loss);
    element("ready-studies").append(makeButton(label, offer, { id: `ready-${name}` }));
  }

  const stage = new CellStage(router, draw);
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
    const wanted = JSON.stringify([spec, chosenFamily, profiles, stage.chosen]);
    if (wanted === matrixShown) return;
    matrixShown = wanted;
    const hadFocus = matrix.contains(document.activeElement);
    matrix.replaceChildren(makeMatrix(study, chosenFamily, stage));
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
}
