// The robots: how well their presets learn, and how near their steps are to MuJoCo's.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { run } from "../scripts/lib/shell.js";
import { pythonWith } from "../scripts/lib/toolchain.js";
import { printTable, withRange } from "./lib/tables.js";
import { trainSeeds } from "./lib/training.js";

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
  const rows = [["Task", "Test return", "Solved", "Seconds on one core"]];
  for (const env of only.length ? only : ROBOTS) {
    const runs = await trainSeeds(`env=${env}`, 10);
    const [returns, seconds] = [runs.map((it) => it.return), runs.map((it) => it.seconds)];
    const solved = `${runs.filter((it) => it.solved).length} of 10`;
    rows.push([env, withRange(returns), solved, withRange(seconds)]);
  }
  printTable("Presets over seeds 1 to 10", rows);
}

export function mujoco() {
  const [python, folder] = [pythonWith("fixtures"), mkdtempSync(join(tmpdir(), "evotab-"))];
  const script = join("scripts", "fixtures", "record_robots.py");
  try {
    run(python, [script, "files", folder]);
    run(python, [script, "models", folder, String(RANDOM_MODELS)]);
    console.log("| Model | Steps | Within 1e-3 | Median error | Worst |\n|---|---|---|---|---|");
    const tests = ["live_recordings", "take_mujocos_steps", "takes_gymnasiums_steps"];
    run(
      "cargo",
      ["test", "--locked", "--lib", "--", "--include-ignored", "--nocapture", ...tests],
      {
        EVOTAB_RECORDINGS: folder,
      },
    );
  } finally {
    rmSync(folder, { recursive: true });
  }
}
