// The Python package and the JS module, beside the command line.

import { execFile } from "node:child_process";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { ROOT } from "../scripts/lib/shell.js";
import { DIST, buildSite } from "../scripts/lib/site.js";
import { requirementsOf } from "../scripts/lib/toolchain.js";
import { withPythonPackage } from "../scripts/lib/wheel.js";
import { printTable, withRange } from "./lib/tables.js";
import { EVOTAB, overSeeds, rate } from "./lib/training.js";

const ROUNDS = 5;
const SLOW_ROUNDS = 3;
const ROBOT = "env=HalfCheetah-v5&seed=1&iterations=30&test=4";
const SPECS = [ROBOT, "env=Pendulum-v1&algo=es&seed=1&iterations=1000"];

/** @type {(program: string, args: string[]) => Promise<Record<string, any>>} */
const printedBy = async (program, args) =>
  JSON.parse((await promisify(execFile)(program, args)).stdout);

/** @type {(python: string, ...args: string[]) => Promise<Record<string, any>>} */
const inPython = (python, ...args) =>
  printedBy(python, ["-I", join(ROOT, "benches", "python_package.py"), ...args]);

/** @param {string} python */
export async function pythonSpeed(python) {
  const rows = [["Run", "Python's speed over the command line's"]];
  for (const spec of SPECS) {
    const ratios = [];
    for (let round = 0; round < ROUNDS; round++) {
      const args = ["train", spec, "--json", "--threads", "2"];
      const started = performance.now();
      const { steps, fingerprint } = await printedBy(EVOTAB, args);
      const seconds = (performance.now() - started) / 1000;
      const own = await inPython(python, "speed", spec);
      if (own.fingerprint !== fingerprint) throw new Error(`${spec} differs in Python.`);
      ratios.push(own.rate / rate({ steps, seconds }));
    }
    rows.push([`\`${spec}\``, withRange(ratios, 2)]);
  }
  printTable("Whole calls, on 2 threads", rows);
}

/** @param {string} python */
export async function lander(python) {
  const runs = await overSeeds(4, (seed) => inPython(python, "lander", String(seed)));
  const columns = ["own", "judged", "seconds", "steps"].map((name) => {
    const figures = runs.map((run) => run[name]);
    return withRange(figures, 0);
  });
  printTable("LunarLander-v3 on the slow path", [
    ["Test return", "By evaluate_policy", "Seconds", "Steps"],
    columns,
  ]);
}

export const python = () =>
  withPythonPackage(
    { beside: ["-r", requirementsOf("sb3"), "gymnasium[box2d]"] },
    async (program) => {
      await pythonSpeed(program);
      await lander(program);
    },
  );

/** @type {Record<string, [title: string, ours: string, rival: string]>} */
const RIVALS = {
  ars: ["A step of 100 µs", "The slow path", "sb3-contrib's ARS"],
  battery: ["The home battery", "Compiled", "The slow path"],
};

/** @param {string[]} names */
export const slow = (...names) =>
  withPythonPackage({ beside: ["-r", requirementsOf("sb3"), "pandas"] }, async (program) => {
    for (const [name, [title, ...sides]] of Object.entries(RIVALS)) {
      if (names.length && !names.includes(name)) continue;
      const args = ["-I", join(ROOT, "benches", "slow_path.py"), name, String(SLOW_ROUNDS)];
      const rounds = /** @type {number[][]} */ (await printedBy(program, args));
      const rates = [0, 1].map((side) => rounds.map((round) => round[side]));
      const ratios = rounds.map(([ours, rival]) => ours / rival);
      printTable(`${title}: steps a second of whole calls, on all cores`, [
        [...sides, "Ratio"],
        [...rates.map((own) => withRange(own, 0)), withRange(ratios, 2)],
      ]);
    }
  });

export async function node() {
  await buildSite();
  /** @type {import("../www/api/types.js")} */
  const { train } = await import(pathToFileURL(join(DIST, "api", "evotab.js")).href);
  const ratios = [];
  // The first round warms the compiler up.
  for (let round = 0; round <= ROUNDS; round++) {
    const [one, two] = [await train(ROBOT, { threads: 1 }), await train(ROBOT, { threads: 2 })];
    if (one.fingerprint !== two.fingerprint) throw new Error("The threads changed the result.");
    ratios.push(one.seconds / two.seconds);
  }
  printTable("The module in Node", [
    ["Run", "Two threads over one"],
    [`\`${ROBOT}\``, withRange(ratios.slice(1), 2)],
  ]);
}
