// The robots: how well their presets learn, and how near their steps are to MuJoCo's.

import { join } from "node:path";
import { run } from "../scripts/lib/shell.js";
import { pythonWith } from "../scripts/lib/toolchain.js";
import { printTable, returnsOf, solvedOf, withRange } from "./lib/tables.js";
import { inScratchFolder, trainSeeds, waitsInTab, withChromium } from "./lib/training.js";

const ROBOTS = [
  "InvertedPendulum-v5",
  "InvertedDoublePendulum-v5",
  "Reacher-v5",
  "Swimmer-v5",
  "Hopper-v5",
  "HalfCheetah-v5",
  "Walker2d-v5",
];
const RANDOM_MODELS = 200;

/**
 * Each with only `env` and `seed` given.
 * @param {string[]} only
 */
export async function robots(...only) {
  const rows = [["Task", "Test return", "Solved"]];
  for (const env of only.length ? only : ROBOTS) {
    const runs = await trainSeeds(`env=${env}`, 10);
    rows.push([env, returnsOf(runs), solvedOf(runs)]);
  }
  printTable("Presets over seeds 1 to 10", rows);
}

/**
 * From opening the link to the verdict.
 * @param {string[]} only
 */
export async function waits(seeds = "3", ...only) {
  const rows = [["Task", "Seconds"]];
  await withChromium(async (trainInTab) => {
    for (const env of only.length ? only : ROBOTS) {
      const seconds = await waitsInTab(trainInTab, `env=${env}`, Number(seeds));
      rows.push([env, withRange(seconds)]);
    }
  });
  printTable("Presets in Chromium on 2 threads", rows);
}

export function mujoco() {
  const python = pythonWith("fixtures");
  const script = join("scripts", "fixtures", "record_robots.py");
  return inScratchFolder((folder) => {
    run(python, [script, "files", folder]);
    run(python, [script, "models", folder, String(RANDOM_MODELS)]);
    console.log("| Model | Steps | Within 1e-3 | Median error | Worst |\n|---|---|---|---|---|");
    const tests = ["live_recordings", "take_mujocos_steps", "takes_gymnasiums_steps"];
    const command = "test --locked -p evotab-core --lib -- --include-ignored --nocapture";
    run("cargo", [...command.split(" "), ...tests], { EVOTAB_RECORDINGS: folder });
  });
}
