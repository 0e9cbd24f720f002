// The shapes of a study's data. src/wasm/study.rs and study_work.rs make them.

/** @typedef {"comparison" | "robustness"} Kind */
/** @typedef {{ series: string, name: string, text: string }} Piece A finished run. */
/** @typedef {{ header: string[], rows: string[][] }} Table */

/**
 * @typedef {object} Arm
 * @property {string} letter
 * @property {string} algo
 * @property {string} typed As a run's spec.
 * @property {string} settings What its preset does not give.
 * @property {string} label
 * @property {string} ownLabel Empty if the label is made from its settings.
 * @property {string[]} keys The settings that can be swept.
 */

/**
 * A robustness study's cells are the nominal one, each family's, and then the grid's.
 * @typedef {object} Tests
 * @property {string[]} families
 * @property {boolean[]} applicable Whether each family applies to any arm.
 * @property {string[]} columns For the nominal cell, and then for each of a family's.
 * @property {number | null} firstGridCell
 */

/**
 * @typedef {object} Description
 * @property {string} env
 * @property {string} heading
 * @property {string | null} title
 * @property {string} typed
 * @property {import("../types.js").Description["claim"]} claim
 * @property {string} identity All that its fingerprint depends on.
 * @property {string[]} series The names under which its pieces are kept.
 * @property {number} pieces
 * @property {Arm[]} arms
 * @property {import("../types.js").Control[]} controls
 * @property {Table | null} differences
 * @property {string} methods
 * @property {Tests | null} tests
 * @property {import("../types.js").Cost} cost
 * @property {string} sideEffects What else the change that led to it has changed.
 */

/** @typedef {{ seed: number, score: number | null, solved: boolean }} Seed */
/** @typedef {{ arm: number, fresh: boolean, seeds: Seed[] }} Row */
/** @typedef {{ seeds: number[], cells: ([number, number] | null)[], efforts: number[] }} Profile */

/**
 * What is null waits for the last piece.
 * @typedef {object} Report
 * @property {number} finished
 * @property {number} share
 * @property {number} steps
 * @property {number} seconds
 * @property {string | null} fingerprint
 * @property {string | null} link
 * @property {boolean | null} reproduced
 * @property {string | null} conclusion
 * @property {string[]} cautions
 * @property {Table[]} tables
 * @property {Row[]} rows A comparison's.
 * @property {Profile[]} profiles A robustness study's.
 * @property {[number, number]} scale The returns at the ends of the heat scale.
 */

/** @typedef {{ link: string, cast: import("../types.js").Cast | null, failure: number | null }} Detail `failure` is an episode below the threshold. */

/**
 * @typedef {{ do: "start", run: number, spec: string, pieces: string[], trusting: boolean }
 *   | { do: "relabel", spec: string }
 *   | { do: "stop" }
 *   | { do: "pause" | "resume" | "put-aside" }} Order
 */

/**
 * @typedef {{ ask: "detail", name: string, cell: number }
 *   | { ask: "seeds", arm: number, cell: number }
 *   | { ask: "export", link: string, whole: boolean }} Question
 */

/**
 * @typedef {{ type: "studied", kind: Kind, run: number, state: import("../types.js").State,
 *   report: Report, pieces: Piece[] }} News
 */

export {};
