// The Compare view's own parts: its charts, and each seed.

import { core } from "../core.js";
import { frameOf, place } from "../views/charts.js";
import { darkTheme, element, make, makeButton, option, setText, typed } from "../views/dom.js";
import { formatScore } from "../views/format.js";

/** @import { Point } from "../pkg/single/evotab.js" */

const MOST_SHOWN = 10;

/**
 * @param {import("../pkg/single/evotab.js").Row} row
 * @param {import("../pkg/single/evotab.js").ArmDescription} arm
 * @param {(arm: number, seed: number) => void} open
 */
function seedButtons({ arm, seeds, fresh }, { label }, open) {
  const chips = seeds.map(({ seed, score, solved }) => {
    const text = `${formatScore(score)}${solved ? " ✓" : ""}`;
    const chip = makeButton(text, () => open(arm, seed), { value: `${arm}-${seed}` });
    chip.classList.toggle("solved", solved);
    chip.prepend(make("small", {}, `seed ${seed}`));
    return chip;
  });
  return [
    make("h3", {}, `${label}${fresh ? ", fresh seeds" : ""}`),
    make("div", { className: "chips" }, ...chips),
  ];
}

/** @param {import("../router.js").Router} router */
export function showComparison(router) {
  const study = router.activities.comparison;
  const [curves, scores, sweep] = ["median-curves", "last-scores", "sweep-chart"].map(element);
  const plotted = typed("plotted", HTMLSelectElement);

  /** @param {HTMLElement} box @param {string} chart @param {Point[][]} [points] */
  function drawIn(box, chart, points = []) {
    const [{ typed: spec }, rows] = [study.description, study.report?.rows ?? []];
    place(box, core.comparisonChart(spec, rows, chart, points, frameOf(box)));
  }

  let offered = "";
  function offerQuantities() {
    const [names, chosen] = [study.report?.quantities ?? [], plotted.value];
    if (offered === (offered = names.join())) return;
    const options = names.map((value) => option(value, value.replaceAll("_", " ")));
    plotted.replaceChildren(plotted.options[0], ...options);
    plotted.value = names.includes(chosen) ? chosen : "";
  }

  async function draw() {
    if (!study.shown) return;
    const { arms, sweepCaption, hasTails, ready } = study.description;
    scores.style.minHeight = `max(var(--picture), ${48 * (Math.min(arms.length, MOST_SHOWN) + 2)}px)`;
    drawIn(scores, "scores");
    const tails = hasTails ? "The paler ones hold four fifths of them, and all." : "";
    const best = `The best ${MOST_SHOWN} of ${arms.length} arms are drawn.`;
    setText("curves-note", arms.length > MOST_SHOWN ? best : tails);
    element("sweep-card").hidden = !sweepCaption || Boolean(ready);
    setText("sweep-caption", sweepCaption ?? "");
    if (sweepCaption && !ready) drawIn(sweep, "sweep");
    offerQuantities();
    const quantity = plotted.value;
    if (!quantity) return drawIn(curves, "");
    const points = await study.job.ask("curvesOf", quantity);
    if (quantity === plotted.value) drawIn(curves, quantity, points ?? []);
  }
  plotted.addEventListener("change", draw);

  let listed = "";
  function list() {
    if (!study.shown) return;
    const [{ arms, typed: spec }, report] = [study.description, study.report];
    const wanted = typed("seeds-card", HTMLDetailsElement).open
      ? JSON.stringify([spec, report?.rows.map((row) => row.seeds)])
      : "";
    if (wanted === listed) return;
    listed = wanted;
    element("seeds").replaceChildren(
      ...(report?.rows ?? []).flatMap((row) => seedButtons(row, arms[row.arm], open)),
    );
  }

  /** @param {number} arm @param {number} seed */
  async function open(arm, seed) {
    const detail = await study.detail(arm, seed);
    if (detail) router.visit(detail.link);
  }
  element("seeds-card").addEventListener("toggle", list);
  study.follow(["progress", "relabel", "shown"], () => {
    draw();
    list();
  });
  darkTheme.addEventListener("change", draw);
  new ResizeObserver(draw).observe(curves);
}
