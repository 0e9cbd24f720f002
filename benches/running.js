// The time from opening a link to a robot that runs, beside other trainers.

import { pythonWith } from "../scripts/lib/toolchain.js";
import { gymnasiumFile, runPeer } from "./lib/peers.js";
import { median, printTable, solvedOf, withRange } from "./lib/tables.js";
import { firstRow, overSeeds, withChromium } from "./lib/training.js";

/** A peer is given up when it has had `lead` times our time. We train by a `stretch` of iterations. */
const ROBOTS = [
  { env: "Swimmer-v5", file: "swimmer.xml", target: 325, lead: 20, stretch: 5 },
  { env: "Hopper-v5", file: "hopper.xml", target: 3120, lead: 20, stretch: 40 },
  { env: "HalfCheetah-v5", file: "half_cheetah.xml", target: 3430, lead: 20, stretch: 12 },
  { env: "Walker2d-v5", file: "walker2d_v5.xml", target: 4390, lead: 5, stretch: 20 },
];
/** @typedef {(typeof ROBOTS)[number]} Robot */

/**
 * The preset's first iteration whose validation reaches the target, if there is one.
 * @param {Robot} robot
 * @param {number} seed
 */
async function reachedAt({ env, target, stretch }, seed) {
  const [spec, lengths] = [`env=${env}&seed=${seed}&test=1`, { stretch, most: 40 * stretch }];
  return (await firstRow(spec, lengths, (row) => row.best_validation >= target))?.iteration;
}

/**
 * A peer that works on one core plays a seed on each. `speedUp` is what it is taken to gain from both.
 * @type {Record<string, { needs: string, script: string, seeds: number, speedUp: number, first: (robot: Robot) => string }>}
 */
const PEERS = {
  "Stable-Baselines3's PPO": {
    needs: "sb3",
    script: "run_with_sb3.py",
    seeds: 2,
    speedUp: 1,
    first: () => "ppo",
  },
  "sb3-contrib's ARS": {
    needs: "sb3",
    script: "run_with_sb3.py",
    seeds: 2,
    speedUp: 2,
    first: () => "ars",
  },
  "evosax on MJX": {
    needs: "peers",
    script: "run_with_mjx.py",
    seeds: 1,
    speedUp: 1,
    first: ({ file }) => gymnasiumFile("mujoco", "assets", file),
  },
};

/**
 * @param {(typeof PEERS)[string]} peer
 * @param {Robot} robot
 * @param {number} ours In seconds.
 */
async function peerAgainst({ needs, script, seeds, speedUp, first }, robot, ours) {
  const env = { JAX_NUM_CPU_DEVICES: "2" };
  const outcomes = await overSeeds(seeds, async (seed) => {
    const given = [first(robot), robot.env, robot.target, seed, robot.lead * ours * speedUp];
    const { seconds, steps, best } = await runPeer(pythonWith(needs), script, given, env);
    const verdict = best >= robot.target ? "reached" : `best ${best.toFixed(0)}`;
    return `${verdict} after ${(seconds / speedUp / ours).toFixed(1)}×, ${(steps / 1000).toFixed(0)}k steps`;
  });
  return outcomes.join("; ");
}

/**
 * With `alone`, there are no peers.
 * @param {string[]} only
 */
export async function running(company = "peers", ...only) {
  const peers = company === "alone" ? [] : Object.entries(PEERS);
  const rows = [["Task", "Seconds", "Solved on the test", ...peers.map(([name]) => name)]];
  for (const robot of ROBOTS.filter(({ env }) => !only.length || only.includes(env))) {
    const lengths = await overSeeds(10, (seed) => reachedAt(robot, seed));
    /** @type {{ waited: number, solved: boolean }[]} */
    const runs = [];
    await withChromium(async (trainInTab) => {
      for (const [index, length] of lengths.entries()) {
        const spec = `env=${robot.env}&seed=${index + 1}&iterations=${length}`;
        runs.push(length ? await trainInTab(spec, 2) : { waited: Infinity, solved: false });
      }
    });
    const seconds = runs.map(({ waited }) => waited);
    const row = [robot.env, withRange(seconds), solvedOf(runs)];
    for (const [, peer] of peers) row.push(await peerAgainst(peer, robot, median(seconds)));
    console.error(row.join(" | "));
    rows.push(row);
  }
  printTable("From opening the link to the verdict, in Chromium on 2 threads", rows);
}
