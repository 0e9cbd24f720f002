// How well the presets learn, over many seeds.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT, output } from "../scripts/lib/shell.js";
import { median, printTable, returnsOf, solvedOf, withRange } from "./lib/tables.js";
import { EVOTAB, trainSeeds } from "./lib/training.js";
import { TEMPLATES } from "./own-tasks.js";

export const GYMNASIUM = [
  "CartPole-v1",
  "Acrobot-v1",
  "MountainCar-v0",
  "MountainCarContinuous-v0",
  "Pendulum-v1",
];
const RATES_FILE = join(ROOT, "crates/core/src/registry/solved_rates.csv");
/** By method, or else by task. @type {Record<string, number>} */
const SEEDS = { MazeMedium: 20, MazeHard: 20, Maze: 5, ddpg: 5 };
const LQR_DYNAMICS = [
  [1.01, 0.01, 0],
  [0.01, 1.01, 0.01],
  [0, 0.01, 1.01],
];
const LQR_OPTIMUM = 0.137287166;

/**
 * The long-run cost of a step under a linear gain: the trace of P = 0.001 I + W'W + M'PM, with M = A + W.
 * @param {number[][]} gain
 */
function regulatorCost(gain) {
  const axes = [0, 1, 2];
  const closed = axes.map((i) => axes.map((j) => LQR_DYNAMICS[i][j] + gain[i][j]));
  const sum = (/** @type {(k: number) => number} */ term) => term(0) + term(1) + term(2);
  let value = axes.map(() => [0, 0, 0]);
  for (let step = 0; step < 20_000; step++) {
    const now = (/** @type {number} */ i, /** @type {number} */ j) =>
      (i === j ? 0.001 : 0) + sum((k) => gain[k][i] * gain[k][j]);
    value = axes.map((i) =>
      axes.map(
        (j) => now(i, j) + sum((k) => sum((l) => closed[k][i] * value[k][l] * closed[l][j])),
      ),
    );
  }
  return sum((k) => value[k][k]);
}

/** Each task with only `env` and `seed` given. */
export async function targets() {
  const rows = [["Task", "Mean return on 1,000 episodes", "Solved", "Most steps, in millions"]];
  for (const env of GYMNASIUM) {
    const runs = await trainSeeds(`env=${env}`, 10);
    const most = Math.max(...runs.map((run) => run.steps)) / 1e6;
    rows.push([env, returnsOf(runs), solvedOf(runs), most.toFixed(0)]);
  }
  printTable("Presets over seeds 1 to 10", rows);
  const regulators = await trainSeeds("env=LQR&algo=ars", 10);
  const excess = regulators.map(
    (run) => 100 * (regulatorCost(run.policy.layers[0].weights) / LQR_OPTIMUM - 1),
  );
  console.log(`\nARS on LQR, per cent above the exact optimum: ${withRange(excess, 2)}`);
}

/** @type {(method: string, env: string) => boolean} */
const suits = (method, env) => output(EVOTAB, ["list", `env=${env}&algo=${method}`]) !== undefined;

/**
 * Measures every pair's solved rate, and records it for the page.
 * @param {string[]} only Environments or methods; any other pair keeps its recorded rate.
 */
export async function presets(...only) {
  const listing = output(EVOTAB, ["list"]) ?? "";
  const [everyEnv, everyMethod] = [/^env=(.+)$/gm, /^algo=(.+)$/gm].map((line) =>
    [...listing.matchAll(line)].map((match) => match[1]),
  );
  // Games, robots and templates have benchmarks of their own.
  const envs = everyEnv.filter(
    (env) => !suits("maddpg", env) && !env.endsWith("-v5") && !TEMPLATES.includes(env),
  );
  const methods = everyMethod.filter((method) => envs.some((env) => suits(method, env)));
  const wanted = (/** @type {string[]} */ all) =>
    all.some((id) => only.includes(id)) ? all.filter((id) => only.includes(id)) : all;
  const [heading, ...lines] = readFileSync(RATES_FILE, "utf8").trim().split("\n");
  const rows = new Map(lines.map((line) => [line.split(",", 2).join(), line]));
  const pairs = envs.flatMap((env) => methods.map((method) => `${env},${method}`));
  for (const env of wanted(envs)) {
    for (const method of wanted(methods).filter((id) => suits(id, env))) {
      const seeds = SEEDS[method] ?? SEEDS[env] ?? 10;
      const runs = await trainSeeds(`env=${env}&algo=${method}`, seeds);
      const solved = runs.filter((run) => run.solved).length;
      const middle = median(runs.map((run) => run.return)).toPrecision(4);
      const line = [env, method, solved, runs.length, middle].join();
      rows.set(`${env},${method}`, line);
      console.error(line);
      writeFileSync(
        RATES_FILE,
        [heading, ...pairs.flatMap((pair) => rows.get(pair) ?? []), ""].join("\n"),
      );
    }
  }
  const field = (/** @type {string} */ pair, /** @type {number} */ index) =>
    rows.get(pair)?.split(",")[index] ?? "";
  const table = envs.map((env) => [
    env,
    field(`${env},es`, 3),
    ...methods.map((method) => field(`${env},${method}`, 2)),
  ]);
  printTable("Seeds solved", [["Task", "Seeds", ...methods], ...table]);
}
