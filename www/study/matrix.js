// Each arm's return at each probability of one family of perturbations, as buttons.

import { catalogue } from "../core.js";
import { make, makeButton, rowHeading, table } from "../views/dom.js";
import { formatReturn } from "../views/format.js";

/**
 * @param {import("./study.js").Study} study
 * @param {number} family
 * @param {import("./cell-stage.js").CellStage} stage
 */
export function makeMatrix({ description, report }, family, stage) {
  const { heat } = catalogue;
  const columns = description.tests?.columns ?? [];
  const [low, high] = report?.scale ?? [0, 1];

  /** @param {number} arm @param {number} column */
  function makeCell(arm, column) {
    const cell = column && column + family * (columns.length - 1);
    const profile = report?.profiles[arm];
    const found = profile?.cells[cell];
    if (!found) return make("td", {}, profile?.seeds.length ? "n/a" : "–");
    const share = Math.max(0, (found[0] - low) / (high - low));
    const ariaPressed = String(stage.chosen.arm === arm && stage.chosen.cell === cell);
    const play = makeButton(formatReturn(found[0]), () => stage.choose(arm, cell), { ariaPressed });
    if (profile.seeds.length > 1) play.append(make("small", {}, `± ${formatReturn(found[1])}`));
    play.style.background = heat[Math.round(share * (heat.length - 1))];
    play.style.color = share > 0.55 ? "#000" : "#fff";
    return make("td", {}, play);
  }

  const rows = description.arms.map(({ label }, arm) => [
    rowHeading(label),
    ...columns.map((_, column) => makeCell(arm, column)),
  ]);
  return table(["Trained as", ...columns], rows);
}
