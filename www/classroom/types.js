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

export {};
