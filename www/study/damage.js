// A damaged robot's champion beside the best gait of its map, and the choice of the damage.

import { core } from "../core.js";
import { REST_MS, animate, makeMotionSwitch } from "../stage/motion.js";
import { Stage } from "../stage/stage.js";
import { button, element, make, option, typed } from "../views/dom.js";
import { makeTable } from "./table.js";

/** @param {import("../router.js").Router} router */
export function showDamage(router) {
  const study = router.activities.robustness;
  const untrained = () => core.describe(study.description.arms[0].typed);
  const stages = ["champion", "gait"].map((side) => new Stage(`${side}-stage`, side, untrained()));
  stages[0].score.after(makeMotionSwitch());
  const [panels, injuries] = ["damage-panels", "injuries"].map(element);
  const agents = typed("damaged-agent", HTMLSelectElement);
  let [injury, errand, listed] = [0, 0, ""];

  /** The arm and the seed of each option. @type {number[][]} */
  let onOffer = [];
  const chosenAgent = () => onOffer[agents.selectedIndex];
  const open = button("open-map", async () => {
    const [arm, seed] = chosenAgent();
    const detail = await study.detail(arm, seed);
    if (detail) router.visit(detail.link);
  });

  async function play() {
    const [[arm, seed], own] = [chosenAgent(), ++errand];
    const harms = study.report?.profiles[arm].harms.slice(0, -1) ?? [];
    injury = Math.min(injury, harms.length - 1);
    if (injuries.textContent !== harms.map(({ name }) => name).join(""))
      injuries.replaceChildren(...harms.map(({ name }) => make("button", {}, name)));
    [...injuries.children].forEach((chip, at) => (chip.ariaPressed = String(at === injury)));
    const name = `${study.description.arms[arm].letter}-${seed}`;
    const contest = await study.job.ask("contest", name, injury);
    if (own !== errand || !contest) return;
    element("gait-card").hidden = contest.sides.length < 2;
    contest.sides.forEach(([staged, caption], side) => {
      stages[side].reset(core.describe(contest.world));
      stages[side].play({ staged, caption });
    });
  }
  agents.addEventListener("change", play);
  injuries.addEventListener("click", ({ target }) => {
    const clicked = [...injuries.children].findIndex((chip) => chip === target);
    if (clicked < 0) return;
    injury = clicked;
    play();
  });

  study.follow(["spec", "restart"], () => {
    errand++;
    panels.hidden = !study.description.tests?.hasDamage;
    [agents, injuries].forEach((each) => each.replaceChildren());
    if (!panels.hidden) stages.forEach((stage) => stage.reset(untrained()));
  });

  study.follow(["progress", "relabel"], () => {
    const { description, report } = study;
    if (listed === (listed = JSON.stringify(report?.damage ?? null))) return;
    element("harms").replaceChildren(report?.damage ? makeTable(report.damage) : "");
    onOffer = (report?.profiles ?? []).flatMap(({ seeds, harms }, arm) =>
      harms.length ? seeds.map((seed) => [arm, seed]) : [],
    );
    const choices = onOffer.map(([arm, seed]) =>
      option(`${arm}-${seed}`, `${description.arms[arm].label}, seed ${seed}`),
    );
    const before = agents.value;
    agents.replaceChildren(...choices);
    open.disabled = choices.length === 0;
    if (before) agents.value = before;
    else if (choices.length) play();
  });

  animate(
    study,
    () => (study.state === "running" ? REST_MS.hurried : REST_MS.none),
    (seconds) => panels.hidden || stages.forEach((stage) => stage.frame(seconds)),
  );
}
