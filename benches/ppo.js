// PPO beside Stable-Baselines3's, with that library's default settings.

import { pythonWith } from "../scripts/lib/toolchain.js";
import { runPeer } from "./lib/peers.js";
import { median, printTable, withRange } from "./lib/tables.js";
import { overSeeds, rate, trainSeeds, withChromium } from "./lib/training.js";

const SEEDS = 10;
const ROLLOUT = 2048;
/** The library's noise is 1 in the action's own units, which on Pendulum is half its limit. */
const TASKS = [
  { env: "CartPole-v1", spec: "env=CartPole-v1&algo=ppo&preset=sb3", rollouts: 15 },
  { env: "Pendulum-v1", spec: "env=Pendulum-v1&algo=ppo&preset=sb3&std=0.5", rollouts: 30 },
];

/** @typedef {[number, number][]} Curve Steps so far, and a rollout's mean return. */

/** @type {(env: string, seed: number, rollouts: number, threads: number) => Promise<{ seconds: number, curve: Curve }>} */
const peer = (env, seed, rollouts, threads) =>
  runPeer(pythonWith("sb3"), "ppo_with_sb3.py", [env, seed, rollouts * ROLLOUT, threads]);

/**
 * The mean over the seeds, and its standard error, of each curve's point nearest to these steps.
 * @param {Curve[]} curves
 * @param {number} steps
 */
function at(curves, steps) {
  const returns = curves.map(
    (curve) => curve.reduce((a, b) => (Math.abs(b[0] - steps) < Math.abs(a[0] - steps) ? b : a))[1],
  );
  const mean = returns.reduce((sum, each) => sum + each) / SEEDS;
  const squares = returns.reduce((sum, each) => sum + (each - mean) ** 2, 0);
  return { mean, error: Math.sqrt(squares / (SEEDS - 1) / SEEDS) };
}

async function curves() {
  const rows = [["Task", "Steps", "Ours", "Stable-Baselines3", "Gap in standard errors"]];
  for (const { env, spec, rollouts } of TASKS) {
    const runs = await trainSeeds(`${spec}&iterations=${rollouts}`, SEEDS);
    /** @type {Curve[]} */
    const own = runs.map(({ history }) => history.map((row) => [row.steps, row.return]));
    const others = await overSeeds(
      SEEDS,
      async (seed) => (await peer(env, seed, rollouts, 1)).curve,
    );
    for (const steps of [1, 2, 3, 4, 5].map((fifths) => (fifths * rollouts * ROLLOUT) / 5)) {
      const [ours, theirs] = [at(own, steps), at(others, steps)];
      const gap = (ours.mean - theirs.mean) / Math.hypot(ours.error, theirs.error);
      const both = [ours, theirs].map(
        ({ mean, error }) => `${mean.toFixed(0)} ± ${error.toFixed(0)}`,
      );
      rows.push([env, steps.toLocaleString("en"), ...both, gap.toFixed(1)]);
    }
  }
  printTable("Mean training return over 10 seeds", rows);
}

const speed = () =>
  withChromium(async (trainInTab) => {
    const TIMED = 5;
    const rows = [
      ["Task", "Chromium, steps a second", "Stable-Baselines3", "Ratio of the medians"],
    ];
    for (const { env, spec } of TASKS) {
      const [ours, theirs] = /** @type {number[][]} */ ([[], []]);
      for (let seed = 1; seed <= 3; seed++) {
        ours.push(rate(await trainInTab(`${spec}&seed=${seed}&iterations=${TIMED}`, 2)));
        const times = [await peer(env, seed, TIMED, 1), await peer(env, seed, TIMED, 2)];
        theirs.push((TIMED * ROLLOUT) / Math.min(...times.map((each) => each.seconds)));
      }
      const ratio = (median(ours) / median(theirs)).toFixed(1);
      rows.push([env, withRange(ours, 0), withRange(theirs, 0), ratio]);
    }
    printTable("On 2 threads, against the better of the library's 1 and 2", rows);
  });

/** @param {string} [part] `curves` or `speed`; the default is both. */
export async function ppo(part) {
  if (part !== "speed") await curves();
  if (part !== "curves") await speed();
}
