// Robots with a task in Python: how fast they train, and how the templates' presets do.

import { join } from "node:path";
import { ROOT } from "../scripts/lib/shell.js";
import { pythonWith } from "../scripts/lib/toolchain.js";
import { gymnasiumFile, rateInPython, runPeer } from "./lib/peers.js";
import { printTable, solvedOf, withRange } from "./lib/tables.js";
import { inScratchFolder, rate, train, trainInto, withChromium } from "./lib/training.js";

const ROUNDS = 3;
const TEMPLATES = ["Quadruped", "Arm", "Quadrotor", "Balancer"];
/** The same search on both sides of each ratio. */
const SEARCH =
  "algo=ars&policy=linear&init=zero&squash=clip&bias=all&population=126&episodes=1&sigma=0.025&lr=0.015&top=0.5&validation=2&test=2&iterations=100000&seed=1";

/** @param {string} name */
const fileOf = (name) =>
  join(ROOT, "crates", "compiler", "src", "templates", "robots", `${name.toLowerCase()}.py`);

/** @param {string} task */
const rateOf = async (task) => rate(await train(`${task}&${SEARCH}`, 2, ["--max-seconds", "3"]));

/** @param {() => Promise<number>} ratio */
async function overRounds(ratio) {
  const ratios = [];
  while (ratios.length < ROUNDS) ratios.push(await ratio());
  return withRange(ratios, 2);
}

export async function classes() {
  const rows = [["File", "Compared with", "Ratio of steps a second"]];
  for (const [name, horizon] of Object.entries({ Ant: 1000, Hopper: 1000, Reacher: 50 })) {
    const file = `env=${gymnasiumFile("mujoco", `${name.toLowerCase()}_v5.py`)}&horizon=${horizon}`;
    const builtIn = `env=${name}-v5${name === "Reacher" ? "" : "&trained-bonus=1"}`;
    const ratio = async () => (await rateOf(file)) / (await rateOf(builtIn));
    rows.push([`Gymnasium's ${name}`, "the built-in task", await overRounds(ratio)]);
  }
  for (const name of TEMPLATES) {
    const ratio = async () =>
      (await rateOf(`env=${name}`)) / (await rateInPython("gymnasium", fileOf(name)));
    rows.push([name, "the same files in Gymnasium", await overRounds(ratio)]);
  }
  printTable("Robots' files, on both cores", rows);
}

/** Each with only `env` and `seed` given. Seed 1's policy is then played in Gymnasium. */
export async function templates(seeds = "10") {
  const rows = [["Task", "Solved", "Seconds", "Seed 1", "Seed 1 in MuJoCo"]];
  await withChromium(async (trainInTab) => {
    for (const name of TEMPLATES) {
      const runs = [];
      while (runs.length < Number(seeds))
        runs.push(await trainInTab(`env=${name}&seed=${runs.length + 1}`, 2));
      const scores = await inScratchFolder(async (folder) => {
        const own = await trainInto(folder, `env=${name}&seed=1`, 2);
        const words = [fileOf(name), folder];
        const real = await runPeer(pythonWith("exports"), "play_in_gymnasium.py", words);
        return [own.return.toFixed(1), `${real.mean.toFixed(1)} ± ${real.error.toFixed(1)}`];
      });
      rows.push([name, solvedOf(runs), withRange(runs.map((run) => run.waited)), ...scores]);
    }
  });
  printTable("The templates' presets in Chromium on 2 threads", rows);
}
