// The speed workloads beside an earlier release, and what the fused kernel gains.

import { existsSync } from "node:fs";
import { join } from "node:path";
import { EXE, ROOT, TOOLS, run } from "../scripts/lib/shell.js";
import { printTable, withRange } from "./lib/tables.js";
import { train, withBrowser } from "./lib/training.js";
import { WORKLOADS, specOf } from "./speed.js";

/** The same episodes behind a wrapper that changes nothing, which the kernel does not play. */
const WITHOUT_KERNEL = "&perturb=observation&probability=0&strength=0";

/** @param {string} commit */
function builtAt(commit) {
  const folder = join(TOOLS, `release-${commit}`);
  const [program, site] = [join(folder, "target", "release", `evotab${EXE}`), join(folder, "dist")];
  if (!existsSync(folder)) {
    run("git", ["clone", "--quiet", ROOT, folder]);
    run("git", ["-C", folder, "checkout", "--quiet", commit]);
  }
  if (!existsSync(program))
    run("cargo", ["build", "--release", "--locked", "--manifest-path", join(folder, "Cargo.toml")]);
  if (!existsSync(site)) run(process.execPath, [join(folder, "scripts", "build.js")]);
  return { program, site };
}

/** @typedef {(spec: string) => Promise<{ steps: number, seconds: number, fingerprint: string }>} Contender */

/**
 * A row of how many times as fast the first is. They take turns at going first.
 * @param {string} label
 * @param {Contender[]} pair
 * @param {number} rounds
 */
async function ratios(label, pair, rounds) {
  const row = [label];
  for (const workload of WORKLOADS) {
    const found = [];
    for (let round = 0; round < rounds; round++) {
      const runs = [];
      for (const index of round % 2 ? [1, 0] : [0, 1])
        runs[index] = await pair[index](specOf(workload));
      if (runs[0].fingerprint !== runs[1].fingerprint)
        throw new Error(`${label}: the runs differ.`);
      found.push(runs[1].seconds / runs[0].seconds);
    }
    row.push(withRange(found, 2));
  }
  return row;
}

export async function release(rounds = "5", commit = "927f902") {
  const [earlier, count] = [builtAt(commit), Number(rounds)];
  const rows = [["", ...WORKLOADS.map(({ name }) => name)]];
  const natively = [undefined, earlier.program].map(
    (it) => (/** @type {string} */ spec) => train(spec, 2, it),
  );
  rows.push(await ratios(`native / ${commit}`, natively, count));
  await withBrowser("chromium", async (today) => {
    /** @type {(tab: import("./lib/training.js").TrainInTab, more?: string) => Contender} */
    const inTab =
      (tab, more = "") =>
      (spec) =>
        tab(spec + more, 2);
    const compared = (/** @type {typeof today} */ then) =>
      ratios(`Chromium / ${commit}`, [inTab(today), inTab(then)], count);
    rows.push(await withBrowser("chromium", compared, earlier.site));
    const kernel = [inTab(today), inTab(today, WITHOUT_KERNEL)];
    rows.push(await ratios("Chromium / without the fused kernel", kernel, count));
  });
  printTable("Times as fast, on 2 threads", rows);
}
