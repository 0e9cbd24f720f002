// The Compare view's own parts: its charts, and each seed.

import { core } from "../core.js";
import { frameOf, place } from "../views/charts.js";
import { button, darkTheme, element, make, setText, typed } from "../views/dom.js";
import { formatReturn } from "../views/format.js";

/**
 * @param {import("../pkg/single/evotab.js").Row} row
 * @param {import("../pkg/single/evotab.js").ArmDescription} arm
 */
function seedButtons({ arm, seeds, fresh }, { label }) {
  const chips = seeds.map(({ seed, score, solved }) =>
    make(
      "button",
      { className: solved ? "solved" : "", value: `${arm}-${seed}` },
      make("small", {}, `seed ${seed}`),
      `${score === null ? "diverged" : formatReturn(score)}${solved ? " ✓" : ""}`,
    ),
  );
  return [
    make("h3", {}, `${label}${fresh ? ", fresh seeds" : ""}`),
    make("div", { className: "chips" }, ...chips),
  ];
}

/** @param {import("../router.js").Router} router */
export function showComparison(router) {
  const { run: session, comparison: study } = router.activities;
  button("try-seeds", () => {
    try {
      router.visit(core.overSeeds(session.description.typed));
    } catch (error) {
      setText("problem", String(error));
    }
  });
  const [curves, scores, seeds] = ["median-curves", "last-scores", "seeds"].map(element);

  function draw() {
    if (!study.shown) return;
    const [{ typed: spec, arms }, rows] = [study.description, study.report?.rows ?? []];
    scores.style.minHeight = `max(var(--picture), ${48 * (arms.length + 2)}px)`;
    for (const box of [curves, scores])
      place(box, core.comparisonChart(spec, rows, box === scores, frameOf(box)));
  }

  let listed = "";
  function list() {
    const [{ arms, typed: spec }, report] = [study.description, study.report];
    const wanted = typed("seeds-card", HTMLDetailsElement).open
      ? JSON.stringify([spec, report?.rows.map((row) => row.seeds)])
      : "";
    if (wanted === listed) return;
    listed = wanted;
    seeds.replaceChildren(
      ...(report?.rows ?? []).flatMap((row) => seedButtons(row, arms[row.arm])),
    );
  }

  seeds.addEventListener("click", async ({ target }) => {
    const name = target instanceof Element && target.closest("button")?.value;
    const [arm, seed] = name ? name.split("-").map(Number) : [];
    const detail = name && (await study.detail(arm, seed));
    if (detail) router.visit(detail.link);
  });
  element("seeds-card").addEventListener("toggle", list);
  study.follow(["progress", "relabel"], () => {
    draw();
    list();
  });
  darkTheme.addEventListener("change", draw);
  new ResizeObserver(draw).observe(curves);
}
