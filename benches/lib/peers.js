// Runs the scripts in benches/peers/.

import { execFile, execFileSync } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { ROOT } from "../../scripts/lib/shell.js";
import { pythonWith } from "../../scripts/lib/toolchain.js";

/**
 * What a peer prints as JSON on its last line. A library may print other lines before that.
 * @param {string} program
 * @param {string} script
 * @param {(string | number)[]} args
 * @param {NodeJS.ProcessEnv} [variables]
 */
export async function runPeer(program, script, args, variables) {
  const words = [join(ROOT, "benches", "peers", script), ...args.map(String)];
  const env = { ...process.env, ...variables };
  const { stdout } = await promisify(execFile)(program, words, { env });
  return JSON.parse(stdout.trim().split("\n").at(-1) ?? "");
}

/** @type {(peer: "envpool" | "gymnasium" | "async", task: string) => Promise<number>} */
export const rateInPython = (peer, task) =>
  runPeer(pythonWith("simulators"), "step_in_python.py", [peer, task, 3]);

/**
 * The path of one of the installed Gymnasium's files.
 * @param {string[]} parts Within its `envs` folder.
 */
export function gymnasiumFile(...parts) {
  const script = "import gymnasium.envs as envs; print(envs.__path__[0])";
  const folder = execFileSync(pythonWith("simulators"), ["-c", script], { encoding: "utf8" });
  return join(folder.trim(), ...parts);
}
