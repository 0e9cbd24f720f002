// The page's address: options before the #, and the spec after it.

import { EXPORTED } from "./files.js";

/**
 * @param {number} mostThreads
 * @returns {{ threads: number, pace: import("./types.js").Pace, complaints: string[] }}
 */
export function readOptions(mostThreads) {
  const options = new URLSearchParams(location.search);
  const [threads, pace] = [options.get("threads"), options.get("pace") ?? "watch"];
  const fits =
    /^\d+$/.test(threads ?? "") && Number(threads) >= 1 && Number(threads) <= mostThreads;
  const complaints = [];
  if (threads !== null && !fits) {
    complaints.push(
      `threads must be a whole number from 1 to ${mostThreads}, not "${threads.slice(0, 40)}". It is ignored.`,
    );
  }
  if (pace !== "watch" && pace !== "max") {
    complaints.push(`pace must be watch or max, not "${pace.slice(0, 40)}". It is ignored.`);
  }
  const cores = EXPORTED ? 1 : Math.min(navigator.hardwareConcurrency || 1, mostThreads);
  return {
    threads: fits ? Number(threads) : cores,
    pace: pace === "max" ? "max" : "watch",
    complaints,
  };
}

/** An embedded page leaves its host's history and scrolling, and the saved runs, alone. */
export const EMBEDDED = self !== top;

const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (
  performance.getEntriesByType("navigation")
);
/** Whether the user has been on this page just now. */
export const RETURNING = ["reload", "back_forward"].includes(navigation?.type);

export const specInAddress = () => location.hash.slice(1);

/** Where the site is published, if the build was told. */
const BASE_URL =
  EXPORTED?.site ?? document.querySelector("meta[name=evotab-base-url]")?.getAttribute("content");

/** @param {string} spec */
export const linkTo = (spec) => `${BASE_URL || location.href.split(/[?#]/)[0]}#${spec}`;
