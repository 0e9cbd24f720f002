// The page thread's instance of the core, for the controls, the stage and the charts.

import { Compiler } from "./compiler.js";
import { loadBuild, loadCompiler } from "./files.js";

/**
 * Set before the page is put together.
 * @type {typeof import("./pkg/threads/evotab.js")}
 */
export let core;
/** @type {Compiler} */
export let compiler;

/** @param {"single" | "threads"} build */
async function load(build) {
  core = await loadBuild(build);
  compiler = new Compiler(core, loadCompiler);
}

/**
 * Takes the build that the worker will take, so that only one is downloaded.
 * @param {boolean} threaded
 */
export const loadCore = (threaded) =>
  threaded ? load("threads").catch(() => load("single")) : load("single");
