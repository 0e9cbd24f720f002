// Whether seeking different behaviour pays, and what it costs.

import { output } from "../scripts/lib/shell.js";
import { median, printTable, returnsOf, withRange } from "./lib/tables.js";
import { train, trainSeeds, withChromium } from "./lib/training.js";

const POINT_ARMS = [
  "algo=dvd",
  "algo=dvd&leader=mixed",
  "algo=dvd&lambda=0",
  "algo=dvd&preset=paper",
  "algo=dvd&bandit=paper",
  "algo=dvd&bandit=release",
  "algo=dvd&scale=standardised",
  "algo=nsr-es",
  "algo=es",
];
const MAZE_TARGET = 295;
/** From pyribs' documentation, as means of 20 trials. @type {Record<string, number>} */
const PUBLISHED_QD_SCORES = { "map-elites": 416_112, "cma-mae": 633_369 };

export async function deception() {
  const rows = [["Spec", "PointWide: escaped", "return", "Point: escaped", "return"]];
  for (const arm of POINT_ARMS) {
    const row = [`\`${arm}\``];
    for (const env of ["PointWide", "Point"]) {
      const runs = await trainSeeds(`env=${env}&${arm}`, 30);
      if (runs.some((run) => run.history.at(-1)?.episodes !== 50_000))
        throw new Error(`${arm} has another budget.`);
      row.push(String(runs.filter((run) => run.solved).length), returnsOf(runs, 0));
    }
    rows.push(row);
  }
  printTable(
    "Seeds of 30 whose best policy passes -740 on test episodes, after 50,000 episodes",
    rows,
  );

  const firstSolves = (await trainSeeds("env=MazeHard", 20)).map((run) =>
    run.history.find((row) => row.best_validation >= MAZE_TARGET),
  );
  await withChromium(async (trainInTab) => {
    const seconds = [];
    for (const [index, row] of firstSolves.entries()) {
      const spec = `env=MazeHard&seed=${index + 1}&iterations=${row?.iteration}`;
      seconds.push(row ? (await trainInTab(spec, 2)).seconds : Infinity);
    }
    const episodes = firstSolves.map((row) => row?.episodes ?? Infinity);
    console.log(
      `\nMazeHard's first solve over 20 seeds: ${withRange(episodes, 0)} episodes, ${withRange(seconds, 2)} s in the tab`,
    );
  });
}

/** A run ten times its preset's length, by which time the archive has long been full. */
export async function archives() {
  const rows = [["Spec", "Time for a step in the last tenth, over that in the first"]];
  for (const spec of [
    "env=MazeHard&algo=ns-ga&iterations=2000",
    "env=PointWide&algo=nsr-es&iterations=500",
  ]) {
    const ratios = [];
    for (let seed = 1; seed <= 5; seed++) {
      const { history } = await train(`${spec}&seed=${seed}`, 2);
      const costs = history
        .slice(1)
        .map(
          (row, before) =>
            (row.seconds - history[before].seconds) / (row.steps - history[before].steps),
        );
      ratios.push(
        median(costs.slice(-history.length / 10)) / median(costs.slice(0, history.length / 10)),
      );
    }
    rows.push([`\`${spec}\``, withRange(ratios, 2)]);
  }
  printTable("Long runs, 5 seeds", rows);
}

export function sphere() {
  const command = "test --locked -p evotab-core --lib sphere_benchmark -- --ignored --nocapture";
  const printed = output("cargo", command.split(" "));
  if (!printed) throw new Error("The sphere benchmark failed.");
  const rows = Object.entries(PUBLISHED_QD_SCORES).map(([method, published]) => {
    const runs = [...printed.matchAll(new RegExp(`sphere,${method},\\d+,(.+),(.+)`, "g"))];
    const [scores, coverage] = [1, 2].map((field) => runs.map((run) => Number(run[field])));
    return [
      method,
      withRange(scores, 0),
      withRange(coverage.map((share) => 100 * share)),
      published,
      (median(scores) / published).toFixed(3),
    ];
  });
  printTable("The sphere, 4 seeds", [
    ["Method", "QD score", "Coverage, %", "pyribs' QD score", "Ratio"],
    ...rows,
  ]);
}

/** Whether seeking diversity does harm on the robots. Each member has as many iterations as `es`. */
export async function harm() {
  const methods = ["es", "dvd", "nsra-es"];
  const rows = [["Task", ...methods]];
  for (const env of ["Swimmer-v5", "Hopper-v5", "HalfCheetah-v5"]) {
    const row = [env];
    for (const method of methods) {
      const runs = await trainSeeds(`env=${env}&algo=${method}`, 10);
      const members = method === "es" ? 1 : 5;
      const steps = median(runs.map((run) => run.steps)) / members / 1e6;
      row.push(`${returnsOf(runs, 0)}, ${steps.toFixed(1)}M`);
      console.error(row.join(" | "));
    }
    rows.push(row);
  }
  printTable("Test return over 10 seeds, and the steps for each member", rows);
}
