// The shapes of the classroom's data.

/**
 * @typedef {object} Step
 * @property {string} spec An ordinary link of any kind.
 * @property {string} intro
 * @property {string} question
 * @property {string[]} options
 * @property {number} answer
 * @property {string[]} seen What this very run shows.
 * @property {string} why
 */

/**
 * @typedef {object} Lesson
 * @property {string} id
 * @property {string} title
 * @property {string} summary
 * @property {number} [pictured] The index of the step whose task is on its card, if not the first.
 * @property {Step[]} steps
 */

/**
 * What a teacher has added to a run's link.
 * @typedef {object} Brief
 * @property {string | null} prompt
 * @property {string[] | null} controls
 * @property {string[] | null} panels
 * @property {[number, "steps" | "episodes" | "iterations"] | null} budget
 * @property {number | null} target
 */

/** @typedef {{ table: import("../study/types.js").Table, cautions: string[] }} Preview */

/** @typedef {{ summary: string, fixed: string, edited: boolean }} Rules */

/**
 * @typedef {object} Marks
 * @property {number} marked
 * @property {import("../study/types.js").Table} table
 * @property {(string | null)[]} links
 * @property {string} tally
 * @property {string | null} csv Once every row is marked.
 */

/** @typedef {{ ask: "marks", page: string, start?: { assignment: string, list: string } }} Question */

export {};
