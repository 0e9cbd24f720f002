// Running other programs from the scripts.

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { accessSync, constants, readdirSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** Where tools that the machine lacks are put. */
export const TOOLS = join(ROOT, ".toolchain");
export const EXE = process.platform === "win32" ? ".exe" : "";

/** A failure whose message says all there is to say. */
export class Stop extends Error {}

/**
 * The full path of a program on PATH.
 * @param {string} name
 * @returns {string | undefined}
 */
export function which(name) {
  const paths = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name + EXE));
  return paths.find(isProgram);
}

/** @param {string} path */
export function isProgram(path) {
  try {
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * Runs a program with its output in view, and says whether it succeeded.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
export function attempt(program, args, env = {}) {
  const shell = process.platform === "win32" && program === "npm";
  const options = { cwd: ROOT, env: { ...process.env, ...env }, shell };
  return spawnSync(program, args, { ...options, stdio: "inherit" }).status === 0;
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
export function run(program, args, env) {
  if (!attempt(program, args, env)) throw new Stop(`Failed: ${program} ${args.join(" ")}`);
}

/**
 * Like `run`, but others may run meanwhile.
 * @param {string} program
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} env
 */
export async function runAlongside(program, args, env) {
  const options = { cwd: ROOT, env: { ...process.env, ...env } };
  const [status] = await once(spawn(program, args, { ...options, stdio: "inherit" }), "close");
  if (status !== 0) throw new Stop(`Failed: ${program} ${args.join(" ")}`);
}

/**
 * @param {number} atOnce
 * @param {string[]} folders Whose `.test.js` files are run, so many at once.
 */
export function runNodeTests(atOnce, ...folders) {
  const paths = folders.flatMap((folder) =>
    readdirSync(join(ROOT, folder)).map((name) => join(folder, name)),
  );
  const files = paths.filter((path) => path.endsWith(".test.js"));
  run(process.execPath, [
    "--test",
    `--test-concurrency=${atOnce}`,
    "--test-reporter=spec",
    ...files,
  ]);
}

/**
 * What a program prints, or nothing if it fails.
 * @param {string} program
 * @param {string[]} args
 * @returns {string | undefined}
 */
export function output(program, args) {
  const result = spawnSync(program, args, { cwd: ROOT, encoding: "utf8", maxBuffer: 1 << 28 });
  return result.status === 0 ? result.stdout.trim() : undefined;
}

/**
 * Runs a script's body, and reports a Stop without a stack trace.
 * @param {() => void | Promise<void>} body
 */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    console.error(`\n${error.message}`);
    process.exit(1);
  }
}
