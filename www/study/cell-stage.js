// Plays one agent in the world of one cell, on the episodes that it was scored on.

import { EMBEDDED } from "../address.js";
import { core } from "../core.js";
import { REST_MS, animate, makeMotionSwitch } from "../stage/motion.js";
import { Stage } from "../stage/stage.js";
import { button, element, option, typed } from "../views/dom.js";
import { formatReturn, formatScore } from "../views/format.js";
import { placeInGrid } from "./grid-card.js";

/**
 * @param {import("../pkg/single/evotab.js").Tests} tests
 * @param {number} cell
 * @param {string[]} varied
 */
function worldOf({ families, columns, firstGridCell }, cell, varied) {
  if (cell === 0) return "unperturbed";
  if (firstGridCell !== null && cell >= firstGridCell) {
    const factors = placeInGrid(cell - firstGridCell).map((place) => ((place + 5) / 10).toFixed(1));
    return `with ${varied.map((name, axis) => `${name.toLowerCase()} ×${factors[axis]}`).join(" and ")}`;
  }
  const levels = columns.length - 1;
  const [family, level] = [Math.floor((cell - 1) / levels), (cell - 1) % levels];
  const when = level ? `with probability ${columns[level + 1]}` : "once at the start";
  return `under ${families[family]} perturbations ${when}`;
}

export class CellStage {
  chosen = { arm: 0, cell: 0 };
  seeds = typed("agent", HTMLSelectElement);
  /** The link of the agent on the stage; empty while there is none. */
  #link = "";
  #errand = 0;
  #started = false;
  /** How many seeds are on offer. */
  #listed = 0;

  /**
   * @param {import("../router.js").Router} router
   * @param {() => void} onChoice
   */
  constructor(router, onChoice) {
    const study = (this.study = router.activities.robustness);
    const untrained = () => core.describe(study.description.arms[0].typed);
    this.onChoice = onChoice;
    this.stage = new Stage("cell-stage", "cell", untrained());
    this.stage.score.after(makeMotionSwitch());
    this.open = button("open-agent", () => router.visit(this.#link));
    this.seeds.addEventListener("change", () => this.#play(Number(this.seeds.value)));
    study.follow(["spec", "restart"], () => {
      [this.chosen, this.#link, this.#started] = [{ arm: 0, cell: 0 }, "", false];
      this.#errand++;
      this.open.disabled = true;
      this.seeds.replaceChildren();
      this.stage.reset(untrained());
    });
    animate(
      study,
      () => (study.state === "running" ? REST_MS.hurried : REST_MS.none),
      (seconds) => element("cell-panels").hidden || this.stage.frame(seconds),
    );
  }

  /** The average changes as more agents come in. */
  #caption() {
    const [{ arm, cell }, { tests, arms }] = [this.chosen, this.study.description];
    const { seeds = [], cells = [] } = this.study.report?.profiles[arm] ?? {};
    const mean = `${seeds.length > 1 ? "Its agents average" : "It averages"} ${formatReturn(cells[cell]?.[0] ?? 0)}`;
    return `${arms[arm].label}, ${tests ? worldOf(tests, cell, this.stage.description.varied ?? []) : ""}. ${mean} there.`;
  }

  /** Follows the study. Once there is an agent, it is shown under a mild perturbation. */
  update() {
    const [first] = this.study.report?.profiles ?? [];
    if (this.#link) this.stage.recaption(this.#caption());
    const agents = this.study.report?.profiles[this.chosen.arm]?.seeds.length;
    if (this.#link && agents !== this.#listed) this.#listSeeds(Number(this.seeds.value));
    if (this.#started || !first?.seeds.length) return;
    const { applicable = [], columns = [] } = this.study.description.tests ?? {};
    const mild = 2 + applicable.indexOf(true) * (columns.length - 1);
    this.chosen = { arm: 0, cell: applicable.includes(true) && first.cells[mild] ? mild : 0 };
    this.#play();
  }

  /**
   * Offers each seed with its score in the chosen cell.
   * @param {number} [wanted] Without it, the seed that did worst is chosen.
   */
  async #listSeeds(wanted) {
    const [{ arm, cell }, errand] = [this.chosen, this.#errand];
    this.#listed = this.study.report?.profiles[arm].seeds.length ?? 0;
    const scores = await this.study.job.ask("seedsIn", arm, cell);
    if (errand !== this.#errand || !scores?.length) return undefined;
    const choices = scores.map(([seed, score]) =>
      option(String(seed), `seed ${seed}: ${formatScore(score)}`),
    );
    const [worst] = scores.reduce((a, b) => ((b[1] ?? -Infinity) < (a[1] ?? -Infinity) ? b : a));
    this.seeds.replaceChildren(...choices);
    this.seeds.value = String(wanted ?? worst);
    return wanted ?? worst;
  }

  /** @param {number} arm @param {number} cell */
  choose(arm, cell) {
    if (!this.study.report?.profiles[arm].cells[cell]) return;
    this.chosen = { arm, cell };
    this.#play();
    if (!EMBEDDED) this.stage.painter.canvas.scrollIntoView({ block: "nearest" });
  }

  /** @param {number} [wanted] A seed. */
  async #play(wanted) {
    this.#started = true;
    this.onChoice();
    const [{ arm, cell }, errand] = [this.chosen, ++this.#errand];
    const seed = await this.#listSeeds(wanted);
    const detail = seed !== undefined && (await this.study.detail(arm, seed, cell));
    if (errand !== this.#errand || !detail || !detail.staged) return;
    [this.#link, this.open.disabled] = [detail.link, false];
    this.stage.reset(core.describe(this.study.description.arms[arm].typed));
    const episode = detail.failure ?? 0;
    this.stage.play({ staged: detail.staged, caption: this.#caption(), episode });
  }
}
