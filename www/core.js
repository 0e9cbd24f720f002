// The page thread's instance of the core, for the controls, the stage and the charts.

import { Compiler } from "./compiler.js";
import { instantiate } from "./files.js";

/**
 * Set before the page is put together.
 * @type {import("./types.js").Core}
 */
export let core;
/** The tasks, the methods and whatever else the core offers. @type {import("./pkg/single/evotab.js").Catalogue} */
export let catalogue;
/** @type {Compiler} */
export let compiler;

/** @param {"single" | "threads"} build */
async function load(build) {
  const bindings =
    build === "threads" ? import("./pkg/threads/evotab.js") : import("./pkg/single/evotab.js");
  core = await instantiate(await bindings, build);
  catalogue = core.catalogue();
  compiler = new Compiler(core, () => import("./pkg/compiler/evotab.js"));
}

/**
 * Takes the build that the worker will take, so that only one is downloaded.
 * @param {boolean} threaded
 */
export const loadCore = (threaded) =>
  threaded ? load("threads").catch(() => load("single")) : load("single");
