// The time until a task is solved: for each Gymnasium preset, and beside other libraries.

import { pythonWith } from "../scripts/lib/toolchain.js";
import { GYMNASIUM } from "./learning.js";
import { runPeer } from "./lib/peers.js";
import { median, printTable, withRange } from "./lib/tables.js";
import { train, withChromium } from "./lib/training.js";

const SEEDS = Array.from({ length: 10 }, (_, index) => index + 1);
const MOST_ITERATIONS = 1000;
const JAX = { needs: "peers", script: "solve_with_jax.py" };
const SB3 = { needs: "sb3", script: "solve_with_sb3.py" };
const PEERS = [
  { algo: "es", library: "evosax", ...JAX, name: "evosax" },
  { algo: "map-elites", library: "pyribs", ...JAX, name: "pyribs" },
  { algo: "ars", library: "sb3-contrib", ...SB3, name: "ars" },
  { algo: "trpo", library: "sb3-contrib", ...SB3, name: "trpo" },
];

/**
 * For each seed, the shortest run that is solved, to within a quarter of its iterations, as
 * trained in the tab. A seed that is never solved takes forever.
 * @param {import("./lib/training.js").TrainInTab} trainInTab
 * @param {string} spec
 */
async function shortestSolved(trainInTab, spec) {
  const ofSeed = async (/** @type {number} */ seed) => {
    for (let length = 1; length <= MOST_ITERATIONS; length = Math.ceil(length * 1.25)) {
      const whole = `${spec}&seed=${seed}&iterations=${length}`;
      if ((await train(whole, 2)).solved) return trainInTab(whole, 2);
    }
    return { seconds: Infinity, waited: Infinity };
  };
  const runs = [];
  for (const seed of SEEDS) runs.push(await ofSeed(seed));
  return runs;
}

export const solving = () =>
  withChromium(async (trainInTab) => {
    const rows = [["Task", "Seconds from the link to the verdict"]];
    for (const env of GYMNASIUM) {
      const runs = await shortestSolved(trainInTab, `env=${env}`);
      const seconds = runs.map(({ waited }) => waited);
      rows.push([env, withRange(seconds, 2)]);
    }
    printTable("Until solved, in Chromium on 2 threads", rows);
  });

export const race = () =>
  withChromium(async (trainInTab) => {
    const rows = [["Method", "Peer", "Chromium, ms", "Peer, ms", "Ratio of the medians"]];
    for (const { algo, library, needs, script, name } of PEERS) {
      const runs = await shortestSolved(trainInTab, `env=CartPole-v1&algo=${algo}&test=100`);
      const ours = runs.map(({ seconds }) => 1000 * seconds);
      /** @type {(number | null)[]} */
      const found = await runPeer(pythonWith(needs), script, [name, SEEDS.length]);
      const theirs = found.map((seconds) => 1000 * (seconds ?? Infinity));
      const ratio = (median(theirs) / median(ours)).toFixed(1);
      rows.push([algo, library, withRange(ours, 0), withRange(theirs, 0), ratio]);
    }
    printTable("Training until CartPole-v1 is solved", rows);
  });
