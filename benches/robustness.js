// TRPO and the grid in the tab, and the ready robustness studies.

import { execFileSync } from "node:child_process";
import { printTable, returnsOf, solvedOf, withRange } from "./lib/tables.js";
import { EVOTAB, inScratchFolder, trainSeeds, waitsInTab, withChromium } from "./lib/training.js";

const SEEDS = 10;
const GRID =
  "kind=robustness&env=InvertedPendulum&algo=trpo&hidden=16x16&seeds=1&unit=iterations&budget=100&test-perturb=none";

export async function trpo() {
  await withChromium(async (trainInTab) => {
    const rows = [["Task", "Mean test return", "Solved", "Seconds in the tab"]];
    for (const env of ["CartPole-v1", "InvertedPendulum", "Pendulum-v1"]) {
      const spec = `env=${env}&algo=trpo`;
      const runs = await trainSeeds(spec, SEEDS);
      const seconds = await waitsInTab(trainInTab, spec, SEEDS);
      rows.push([env, returnsOf(runs), solvedOf(runs), withRange(seconds)]);
    }
    printTable("trpo from its preset", rows);

    const [alone, all] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([])];
    for (let seed = 1; seed <= 5; seed++) {
      // The first leaves the trained agent in the browser's storage, so the others only test it.
      await trainInTab(`${GRID}&first-seed=${seed}&grid=off`, 2);
      alone.push((await trainInTab(`${GRID}&first-seed=${seed}`, 2)).waited);
      all.push((await trainInTab(`${GRID.replace("=none", "=all")}&first-seed=${seed}`, 2)).waited);
    }
    printTable("Testing a trained 16x16 policy on InvertedPendulum, 100 episodes a cell", [
      ["Tests", "Seconds in the tab"],
      ["The grid", withRange(alone, 2)],
      ["The grid and every perturbation", withRange(all, 2)],
    ]);
  });
}

/** @param {string[]} args */
function printStudy(...args) {
  console.log(`\nevotab robustness ${args.join(" ")}\n`);
  execFileSync(EVOTAB, ["robustness", ...args], { stdio: "inherit" });
}

export const robustness = () =>
  inScratchFolder((folder) => {
    printStudy("pushes");
    printStudy("arpl", "--out", folder);
    printStudy(folder, ..."--norm max --strength 0.05 --perturb process --grid off".split(" "));
  });
