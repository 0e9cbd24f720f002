// npm run bench [-- PART [ARGUMENTS]]: prints the tables of docs/benchmarks.md.

import { cpus } from "node:os";
import { join } from "node:path";
import { Stop, TOOLS, main, run } from "../scripts/lib/shell.js";
import { ensureNodeModules } from "../scripts/lib/toolchain.js";
import { comparison } from "./comparison.js";
import { archives, deception, harm, sphere } from "./diversity.js";
import { everywhere } from "./everywhere.js";
import { games } from "./games.js";
import { presets, targets } from "./learning.js";
import { lessons } from "./lessons.js";
import { notingTheHost } from "./lib/host.js";
import { classes, templates } from "./own-robots.js";
import { defaults, files, precisions, programs, refusals } from "./own-tasks.js";
import { models } from "./models.js";
import { node, python, slow } from "./packages.js";
import { page } from "./page.js";
import { gaits, papers } from "./papers.js";
import { ppo } from "./ppo.js";
import { mujoco, robots, spatial, waits } from "./robots.js";
import { robustness, trpo } from "./robustness.js";
import { running } from "./running.js";
import { growth, scaling } from "./scaling.js";
import { race, solving } from "./solving.js";
import { simulators } from "./simulators.js";
import { activations, speed } from "./speed.js";
import { auto, memory, optimizer, warm } from "./steering.js";
import { threads } from "./threads.js";

/** @type {Record<string, (...filters: string[]) => Promise<void> | void>} */
const PARTS = {
  speed,
  activations,
  threads,
  running,
  everywhere,
  targets,
  robots,
  spatial,
  waits,
  mujoco,
  simulators,
  files,
  precisions,
  programs,
  models,
  classes,
  templates,
  defaults,
  auto,
  memory,
  warm,
  optimizer,
  refusals,
  deception,
  harm,
  papers,
  gaits,
  archives,
  sphere,
  comparison,
  trpo,
  ppo,
  robustness,
  games,
  lessons,
  page,
  python,
  slow,
  node,
  scaling,
  growth,
  solving,
  race,
  presets,
};

await main(async () => {
  const [name = "speed", ...rest] = process.argv.slice(2);
  if (name !== "all" && !Object.hasOwn(PARTS, name)) {
    throw new Stop(`The parts are all, ${Object.keys(PARTS).join(", ")}; there is no "${name}".`);
  }
  ensureNodeModules();
  // Stable-Baselines3 would leave a new folder for each call of `learn`.
  process.env.SB3_LOGDIR = join(TOOLS, "sb3-logs");
  run("cargo", ["build", "--release", "--locked"]);
  console.log(`${cpus().length} × ${cpus()[0].model}, Node ${process.version}`);
  for (const part of name === "all" ? Object.values(PARTS) : [PARTS[name]])
    await notingTheHost(() => part(...rest));
});
