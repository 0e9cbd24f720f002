// What the panels that look into a run ask the worker.

/**
 * @typedef {object} Question
 * @property {"landscape"} ask
 * @property {string} spec For when no run has started.
 * @property {number | null} iteration Null is the last one.
 * @property {number} member
 * @property {boolean} close
 */

export {};
