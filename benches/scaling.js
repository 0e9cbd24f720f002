// How the time grows with the work.

import { footprint } from "./lib/footprint.js";
import { snake, taskWith } from "./lib/made-tasks.js";
import { printTable, withRange } from "./lib/tables.js";
import { train } from "./lib/training.js";

const ROUNDS = 5;
const SIZES = { population: 128, horizon: 100, iterations: 100 };

export async function scaling() {
  const rows = [["Method", ...Object.keys(SIZES)]];
  for (const algo of ["es", "ars", "ga", "map-elites"]) {
    const seconds = async (/** @type {typeof SIZES} */ { population, horizon, iterations }) => {
      const sizes = `population=${population}&horizon=${horizon}&iterations=${iterations}`;
      const spec = `env=Pendulum&algo=${algo}&episodes=1&validation=8&test=1&${sizes}`;
      return (await train(spec)).seconds;
    };
    const row = [algo];
    for (const [key, size] of Object.entries(SIZES)) {
      const ratios = [];
      for (let round = 0; round < ROUNDS; round++)
        ratios.push((await seconds({ ...SIZES, [key]: 10 * size })) / (await seconds(SIZES)));
      row.push(withRange(ratios));
    }
    rows.push(row);
  }
  printTable("The time for ten times as much, on the command line with one thread", rows);
}

const SHORT = "algo=es&policy=linear&sigma=0.1&episodes=1&validation=1&test=1&seed=1";
const lines = (/** @type {number} */ count) =>
  Array.from({ length: count }, (_, line) => `a = abs(a * 0.9 - ${line / count})`).join("\n");

/** @type {Record<string, (times: number) => ReturnType<typeof footprint>>} */
const GROWING = {
  "A robot's links, from 3": (times) =>
    footprint(`${SHORT}&population=62&iterations=2&horizon=500`, snake(3 * times)),
  "The same, if they collide with each other": (times) =>
    footprint(`${SHORT}&population=62&iterations=2&horizon=500`, snake(3 * times, true)),
  "A file's lines, from 300": (times) =>
    footprint(`${SHORT}&population=62&iterations=30&horizon=200`, taskWith(lines(300 * times))),
  "HalfCheetah's population, from 1,600": (times) =>
    footprint(`env=HalfCheetah-v5&${SHORT}&population=${1600 * times}&iterations=2&horizon=50`),
};

/** Of the whole command, with reading and compiling the file. */
export async function growth() {
  const rows = [];
  for (const [name, measure] of Object.entries(GROWING)) {
    /** @type {Awaited<ReturnType<typeof footprint>>[][]} */
    const rounds = [];
    while (rounds.length < ROUNDS) rounds.push([await measure(1), await measure(10)]);
    const failed = rounds.flat().find(({ status }) => status !== 0);
    if (failed) throw new Error(`${name}: ${failed.printed}`);
    const ratio = (/** @type {"seconds" | "mebibytes"} */ key) =>
      withRange(rounds.map(([small, large]) => large[key] / small[key]));
    rows.push([name, ratio("seconds"), ratio("mebibytes")]);
  }
  printTable("For ten times as much, on one thread", [["", "Time", "Peak memory"], ...rows]);
}
