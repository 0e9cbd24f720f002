// What a second thread gains, and how much of a run no thread can share.

import { spawnSync } from "node:child_process";
import { printTable, withRange } from "./lib/tables.js";
import { EVOTAB, withBrowser } from "./lib/training.js";
import { WORKLOADS, specOf } from "./speed.js";

const SEARCH = "algo=ars&policy=linear&population=126&test=1";
const SPECS = {
  Hopper: `env=Hopper-v5&${SEARCH}&iterations=60`,
  Walker2d: `env=Walker2d-v5&${SEARCH}&iterations=60`,
  Swimmer: `env=Swimmer-v5&${SEARCH}&iterations=20`,
  HalfCheetah: `env=HalfCheetah-v5&${SEARCH}&iterations=15`,
  "Walker2d, `ppo`": "env=Walker2d-v5&algo=ppo&iterations=15&test=1",
  "Pendulum, linear": specOf(WORKLOADS[0]),
};

/**
 * The command line times the stretches outside shared work.
 * @param {string} spec
 * @param {number} threads
 */
function natively(spec, threads) {
  const args = ["train", spec, "--json", "--threads", String(threads)];
  const env = { ...process.env, EVOTAB_BENCH: "1" };
  const { stdout, stderr } = spawnSync(EVOTAB, args, { env, encoding: "utf8" });
  const serial = Number(/serial seconds: (.*)/.exec(stderr)?.[1]);
  return { seconds: Number(JSON.parse(stdout).seconds), serial };
}

export const threads = (rounds = "5") =>
  withBrowser("chromium", async (trainInTab, trainUnseen) => {
    const rows = [["", "Chromium", "Chromium, no drawing", "Command line", "Serial fraction"]];
    for (const [name, workload] of Object.entries(SPECS)) {
      /** @type {number[][]} */
      const [inTab, unseen, native, serial] = [[], [], [], []];
      for (let round = 1; round <= Number(rounds); round++) {
        const spec = `${workload}&seed=${round}`;
        const gain = async (/** @type {typeof trainUnseen} */ train) =>
          (await train(spec, 1)).seconds / (await train(spec, 2)).seconds;
        inTab.push(await gain(trainInTab));
        unseen.push(await gain(trainUnseen));
        const [one, two] = [natively(spec, 1), natively(spec, 2)];
        native.push(one.seconds / two.seconds);
        serial.push(two.serial / one.seconds);
      }
      const gains = [inTab, unseen, native].map((all) => withRange(all, 2));
      rows.push([name, ...gains, withRange(serial, 3)]);
    }
    printTable("Two threads over one", rows);
  });
