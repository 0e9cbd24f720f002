// The learners in games, and DDPG alone.

import { printTable, returnsOf, solvedOf, withRange } from "./lib/tables.js";
import { trainSeeds, withChromium } from "./lib/training.js";

const REPLAYING = ["ddpg", "maddpg", "ddpg-om", "masql", "pr2-ac"];

async function cycling() {
  const rows = [["Learner", "Ends within 0.1", "Last distance", "Turns round the equilibrium"]];
  for (const algo of ["pr2-q", "gradient-ascent"]) {
    const runs = await trainSeeds(`env=Cycling&algo=${algo}`, 100);
    const paths = runs.map(({ history }) =>
      history.map((row) => [row.play_1 - 0.5, row.play_2 - 0.5]),
    );
    const distances = paths.map((path) => Math.hypot(...path[path.length - 1]));
    const turns = paths.map((path) => {
      const angles = path.slice(1).map(([x, y], index) => {
        const [fromX, fromY] = path[index];
        return Math.atan2(fromX * y - fromY * x, fromX * x + fromY * y);
      });
      return Math.abs(angles.reduce((sum, angle) => sum + angle)) / (2 * Math.PI);
    });
    const near = distances.filter((distance) => distance <= 0.1).length;
    rows.push([algo, `${near} of ${runs.length}`, withRange(distances, 3), withRange(turns)]);
  }
  printTable("Cycling, after 1,000 plays", rows);
}

async function twoQuadratics() {
  const variants = ["", "&width=3", "&warm-up=0"];
  const rows = [["Learner", "Preset", ...variants.slice(1).map((variant) => variant.slice(1))]];
  for (const algo of [
    ...REPLAYING,
    "es",
    "es&team=separate",
    "dvd",
    "dvd&lambda=0",
    "cma-es",
    "map-elites",
  ]) {
    const row = [algo];
    for (const variant of variants) {
      const applies = REPLAYING.includes(algo) || !variant.includes("warm-up");
      row.push(
        applies ? solvedOf(await trainSeeds(`env=TwoQuadratics&algo=${algo}${variant}`, 20)) : "",
      );
    }
    rows.push(row);
  }
  printTable("TwoQuadratics: seeds that end on the high peak", rows);
}

async function inTheTab() {
  await withChromium(async (trainInTab) => {
    const rows = [["Spec", "Landmark distance", "Return", "Solved", "Seconds in the tab"]];
    for (const spec of [
      "env=Spread&algo=es",
      "env=Spread&algo=maddpg",
      "env=Pendulum-v1&algo=ddpg",
    ]) {
      const runs = await trainSeeds(spec, 5);
      const seconds = [];
      for (const [index, { fingerprint }] of runs.entries()) {
        const inTab = await trainInTab(`${spec}&seed=${index + 1}`, 2);
        if (inTab.fingerprint !== fingerprint)
          throw new Error(`${spec} came out differently in the tab.`);
        seconds.push(inTab.waited);
      }
      const distances = runs.flatMap((run) => run.measure ?? []);
      const distance = distances.length ? withRange(distances) : "";
      rows.push([spec, distance, returnsOf(runs), solvedOf(runs), withRange(seconds)]);
      console.error(rows.at(-1)?.join(" | "));
    }
    printTable("On 1,000 test episodes", rows);
  });
}

/** @param {string[]} only Of cycling, quadratics and tab; none is all. */
export async function games(...only) {
  for (const [name, part] of Object.entries({ cycling, quadratics: twoQuadratics, tab: inTheTab }))
    if (only.length === 0 || only.includes(name)) await part();
}
