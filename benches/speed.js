// Whole training, in steps a second, beside evosax and plain JavaScript.

import { pythonWith } from "../scripts/lib/toolchain.js";
import { runPeer } from "./lib/peers.js";
import { printTable, rowOver, withRange } from "./lib/tables.js";
import { rate, train, withBrowser } from "./lib/training.js";

/** Iterations are chosen so that each contender runs for a second or more. */
export const WORKLOADS = [
  {
    name: "Pendulum, linear",
    env: "Pendulum-v1",
    policy: "linear",
    ours: 8000,
    evosax: 400,
    plain: 150,
  },
  {
    name: "Pendulum, 16x16",
    env: "Pendulum-v1",
    policy: "mlp",
    ours: 1000,
    evosax: 200,
    plain: 10,
  },
  {
    name: "CartPole, linear",
    env: "CartPole-v1",
    policy: "linear",
    ours: 2500,
    evosax: 400,
    plain: 120,
  },
];

/** @param {(typeof WORKLOADS)[number]} workload */
export const specOf = ({ env, policy, ours }) =>
  `env=${env}&algo=es&population=256&episodes=1&iterations=${ours}` +
  `&policy=${policy === "mlp" ? "mlp&hidden=16x16" : "linear"}`;

const PLAIN_JS = [process.execPath, "plain-es.js"];
const RATIOS = [
  ["Chromium, 2 threads", "evosax"],
  ["Chromium, 2 threads", "evosax, sharded by hand"],
  ["Chromium, 2 threads", "Chromium, 1 thread"],
  ["Chromium, 2 threads", "Chromium, 2 threads, no drawing"],
  ["Firefox, 2 threads", "Chromium, 2 threads"],
  ["Chromium, 1 thread", "plain JS, 1 thread"],
  ["native, 2 threads", "Chromium, 2 threads"],
];

/**
 * @param {string[]} command
 * @param {(typeof WORKLOADS)[number]} workload
 * @param {number} iterations
 * @param {NodeJS.ProcessEnv} [variables]
 * @returns {Promise<{ steps: number, seconds: number }>}
 */
async function peer([program, script, ...flags], { env, policy }, iterations, variables) {
  const options = { env, policy, population: 256, iterations, sigma: 0.1, lr: 0.05, repeats: 1 };
  const args = Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);
  return (await runPeer(program, script, [...args, ...flags], variables)).runs[0];
}

/** @param {(typeof WORKLOADS)[number]} workload */
function inEvosax(workload, devices = 1, activation = "tanh") {
  const command = [pythonWith("peers"), "evosax_es.py", "--activation", activation];
  return peer(command, workload, workload.evosax, { JAX_NUM_CPU_DEVICES: String(devices) });
}

/**
 * Firefox is open only for its turn, since it keeps working when it is idle.
 * @param {string} spec
 */
const inFirefox = (spec) =>
  withBrowser("firefox", async (trainInTab) => {
    // The first run shares the cores with the browser's start.
    await trainInTab(spec, 2);
    return trainInTab(spec, 2);
  });

/** The contenders take turns, and each ratio is taken within a round, to even out a busy machine. */
export async function speed(rounds = "5") {
  /** For each workload and round, each contender's steps a second. @type {Record<string, number>[][]} */
  const measured = WORKLOADS.map(() => []);
  await withBrowser("chromium", async (trainInTab, trainUnseen) => {
    for (let round = 1; round <= Number(rounds); round++) {
      for (const [index, workload] of WORKLOADS.entries()) {
        const spec = specOf(workload);
        console.error(`Round ${round} of ${rounds}: ${workload.name}`);
        const results = {
          "Chromium, 1 thread": await trainInTab(spec, 1),
          "Chromium, 2 threads": await trainInTab(spec, 2),
          "Chromium, 2 threads, no drawing": await trainUnseen(spec, 2),
          "Firefox, 2 threads": await inFirefox(spec),
          evosax: await inEvosax(workload),
          "evosax, sharded by hand": await inEvosax(workload, 2),
          "native, 1 thread": await train(spec, 1),
          "native, 2 threads": await train(spec, 2),
          "plain JS, 1 thread": await peer(PLAIN_JS, workload, workload.plain),
        };
        measured[index].push(
          Object.fromEntries(Object.entries(results).map(([name, run]) => [name, rate(run)])),
        );
      }
    }
  });
  const names = WORKLOADS.map(({ name }) => name);
  const contenders = Object.keys(measured[0][0]).map((name) =>
    rowOver(name, measured, (round) => round[name] / 1e6, 1),
  );
  printTable("Millions of steps a second", [["", ...names], ...contenders]);
  const ratios = RATIOS.map(([top, bottom]) =>
    rowOver(`${top} / ${bottom}`, measured, (round) => round[top] / round[bottom], 2),
  );
  printTable("Ratios", [["", ...names], ...ratios]);
}

/** The 16x16 network with each activation, beside evosax with the same. */
export async function activations(rounds = "5") {
  const workload = WORKLOADS[1];
  /** @type {Record<string, number[]>} */
  const found = {};
  await withBrowser("chromium", async (trainInTab) => {
    for (let round = 0; round < Number(rounds); round++) {
      const [tanh, relu] = ["tanh", "relu"].map((it) => `${specOf(workload)}&activation=${it}`);
      const [usual, ours] = [rate(await trainInTab(tanh, 2)), rate(await trainInTab(relu, 2))];
      const figures = {
        "Millions of steps a second": ours / 1e6,
        "Over tanh": ours / usual,
        "Over evosax": ours / rate(await inEvosax(workload, 1, "relu")),
        "Over evosax, sharded by hand": ours / rate(await inEvosax(workload, 2, "relu")),
        "Over tanh, on the command line": rate(await train(relu, 2)) / rate(await train(tanh, 2)),
      };
      Object.entries(figures).forEach(([name, value]) => (found[name] ??= []).push(value));
    }
  });
  const rows = Object.entries(found).map(([name, values]) => [name, withRange(values, 2)]);
  printTable("With relu, in Chromium on 2 threads", [["", workload.name], ...rows]);
}
