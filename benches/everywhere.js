// The speed of every task and family of methods, in both browsers and on the command line.

import { GOLDEN_RUNS } from "../scripts/lib/golden.js";
import { printTable, withRange } from "./lib/tables.js";
import { rate, train, withBrowser } from "./lib/training.js";

const FAMILIES = [
  "env=Pendulum-v1&algo=es",
  "env=Pendulum-v1&algo=cma-es",
  "env=PointWide&algo=nsr-es",
  "env=MazeHard&algo=cma-mae",
  "env=Pendulum-v1&algo=trpo",
  "env=TwoQuadratics&algo=masql",
  "env=Cycling&algo=pr2-q",
];
/** About how long each spec trains on the command line. */
const SECONDS = 0.4;

/** @param {string} spec */
async function shortened(spec) {
  for (let iterations = 1; ; iterations *= 4) {
    const { seconds } = await train(`${spec}&test=1&iterations=${iterations}`, 2);
    if (seconds > SECONDS / 8)
      return `${spec}&test=1&iterations=${Math.ceil((iterations * SECONDS) / seconds)}`;
  }
}

export async function everywhere() {
  // The golden links cover every task.
  const tasks = new Set(GOLDEN_RUNS.join("\n").match(/(?<=&)env=[\w-]+/g));
  /** @type {{ name: string, spec: string, native: import("./lib/training.js").Trained }[]} */
  const cases = [];
  for (const name of [...tasks, ...FAMILIES]) {
    const spec = await shortened(name);
    cases.push({ name, spec, native: await train(spec, 2) });
  }
  // One browser at a time, since an idle one takes processor time too.
  const ratiosIn = (/** @type {"chromium" | "firefox"} */ browser) =>
    withBrowser(browser, async (trainInTab) => {
      const ratios = [];
      for (const { spec, native } of cases) {
        const { seconds, fingerprint } = await trainInTab(spec, 2);
        if (fingerprint !== native.fingerprint)
          throw new Error(`${spec} came out differently in ${browser}.`);
        ratios.push(native.seconds / seconds);
      }
      return ratios;
    });
  const columns = [await ratiosIn("chromium"), await ratiosIn("firefox")];
  printTable("On 2 threads", [
    ["Spec", "Native, thousand steps a second", "Chromium / native", "Firefox / native"],
    ...cases.map(({ name, native }, index) => [
      name,
      (rate(native) / 1000).toFixed(0),
      ...columns.map((ratios) => ratios[index].toFixed(2)),
    ]),
    ["All", "", ...columns.map((ratios) => withRange(ratios, 2))],
  ]);
}
