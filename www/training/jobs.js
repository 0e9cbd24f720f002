// Carries out the pool's calls: in its leading worker, or on the caller's thread if none starts.

import { Compiler } from "../compiler.js";
import * as compilerBindings from "../pkg/compiler/evotab.js";
import { MarkingDriver } from "./marking-driver.js";
import { RunDriver } from "./run-driver.js";
import { StudyDriver } from "./study-driver.js";

const DRIVERS = { run: RunDriver, study: StudyDriver, marking: MarkingDriver };

/** @typedef {{ [Kind in keyof typeof DRIVERS]: InstanceType<(typeof DRIVERS)[Kind]> }} Drivers */
/** @typedef {{ job: number, kind: keyof Drivers, method: string, args: unknown[], question?: number, compiles?: boolean }} Call */
/** @typedef {{ job?: number, report?: unknown, question?: number, value?: any, refusal?: string, crash?: string }} Reply */

/**
 * What a driver works with.
 * @typedef {object} Host
 * @property {import("../types.js").Core} core
 * @property {number} threads
 * @property {Compiler} compiler
 * @property {(report: unknown) => void} report
 * @property {(error: unknown) => void} fail
 * @property {() => boolean} hasCrashed Without a worker to end, only this stops the other jobs.
 */

/** The core refuses with a string. Anything else is a crash. @param {unknown} error */
const isRefusal = (error) => typeof error === "string";

/** A thread has one core, and so one compiler, however many pools it serves. @type {Compiler} */
let compiler;

/**
 * @param {Host["core"]} core
 * @param {number} threads
 * @param {(reply: Reply) => void} post
 * @returns {(call: Call) => void}
 */
export function serveJobs(core, threads, post) {
  compiler ??= new Compiler(core, async () => compilerBindings);
  /** @type {Map<number, Drivers[keyof Drivers]>} */
  const drivers = new Map();
  let hasCrashed = false;
  /** @type {(job: number, error: unknown, question?: number) => void} */
  function fail(job, error, question) {
    if (isRefusal(error)) return post({ job, question, refusal: String(error) });
    hasCrashed = true;
    post({ crash: String(error) });
  }

  /** @param {Call} call */
  async function carryOut({ job, kind, method, args, question }) {
    const driver =
      drivers.get(job) ??
      new DRIVERS[kind]({
        core,
        threads,
        compiler,
        report: (report) => post({ job, report }),
        fail: (error) => fail(job, error),
        hasCrashed: () => hasCrashed,
      });
    if (method === "stop") drivers.delete(job);
    else drivers.set(job, driver);
    try {
      const value = await Reflect.get(driver, method).apply(driver, args);
      if (question) post({ question, value });
    } catch (error) {
      fail(job, error, question);
    }
  }

  // Calls keep their turn while the compiler loads, but do not wait for each other's answers.
  let turn = Promise.resolve();
  return (call) => {
    turn = turn.then(async () => {
      if (call.compiles) await compiler.load();
      carryOut(call);
    });
  };
}
