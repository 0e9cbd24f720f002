// The shapes of the data that the wasm modules and the worker hand over.

/** @typedef {[number, number]} Spot */
/** @typedef {"ground" | "wall" | "guide" | "goal" | "body" | "rival" | "support" | "joint" | "force" | "sensor" | "push"} Paint */

/**
 * @typedef {{ paint: Paint } & (
 *   | { shape: "line", points: Spot[], width: number }
 *   | { shape: "polygon", points: Spot[] }
 *   | { shape: "disc", centre: Spot, radius: number }
 *   | { shape: "label", at: Spot, text: string }
 *   | { shape: "shade", x: Spot, y: Spot, share: number }
 *   | Surface
 * )} Shape
 */

/** @typedef {{ shape: "surface", x: Spot, y: Spot, values: number[] }} Surface A square grid, row by row from the bottom. */

/** @typedef {{ name: string, low: number, high: number }} Axis */
/** @typedef {{ x: Spot, y: Spot, shapes: Shape[] }} Scene */
/** @typedef {{ id: string, title: string, summary: string, group?: string, isGame?: boolean }} Named */

/**
 * @typedef {object} Catalogue
 * @property {Named[]} environments
 * @property {Named[]} methods
 * @property {string[]} light The members' colours.
 * @property {string[]} dark
 * @property {string[]} heat
 * @property {number} mostThreads
 * @property {[string, string, string][]} studies The ready robustness studies: a name, a label and a spec.
 * @property {[string, string][]} panels Those that a lesson may show: a name and a label.
 * @property {string[]} homeworkControls
 */

/**
 * @typedef {object} Control
 * @property {{ key: string, label: string, help: string, kind: { type: string, options?: string[] } }} setting
 * @property {string} group
 * @property {string} value
 * @property {boolean} changed Whether the value differs from the preset's.
 * @property {boolean} fixed Whether a lesson keeps it from being changed.
 */

/**
 * @typedef {object} Description
 * @property {string} env
 * @property {string} algo
 * @property {string} heading The method's name.
 * @property {string} bestAlgo
 * @property {string | null} title
 * @property {string} typed The shortest spec with these settings.
 * @property {"none" | "edited" | "fingerprint"} claim
 * @property {Control[]} controls
 * @property {{ id: string, label: string, active: boolean }[]} presets
 * @property {{ method: string, solved: number, seeds: number }[]} rates
 * @property {string[]} cautions
 * @property {string | null} control The reward-only method to compare with, if this one seeks diversity.
 * @property {string | null} rival The spec of the run that is shown beside this one.
 * @property {Cost} cost
 * @property {number} iterations
 * @property {number} horizon
 * @property {number} stepSeconds
 * @property {Scene} scene
 * @property {Axis[]} axes
 * @property {string[] | null} varied The labels of the two varied parameters.
 * @property {string | null} company What the ghosts on the stage are, if there are any.
 * @property {string[]} suited The methods that can play this task.
 * @property {{ actions: string[] | null } | null} game With the actions' names, if it has a payoff table.
 * @property {boolean} spatial Whether a behaviour is a spot in the scene.
 * @property {import("./classroom/types.js").Brief} brief
 * @property {string[]} fixed The keys that the brief fixes.
 * @property {number | null} homeworkTarget
 * @property {string | null} scoredMeasure The game's measure, if the score is minus that.
 * @property {[string, string][]} rule The method's update, as formulas and words.
 * @property {import("./inside/types.js").Handles | null} handles
 * @property {string[]} physics The keys of the physical parameters.
 * @property {boolean} hasLandscape
 */

/** @typedef {{ actors: { member: number, ghost: boolean }[], iteration: number, episodes: number }} Cast */
/** @typedef {{ columns: string[], rows: (number | null)[][] }} History */
/** @typedef {{ place: number, at: Spot, score: number, member: number, iteration: number }} Mark */

/**
 * Spots are shares of the two behaviour axes.
 * @typedef {object} BehaviourMap
 * @property {Mark[]} marks
 * @property {number | null} side The cells along each axis, if the marks are a grid's elites.
 * @property {Spot[]} landings
 * @property {Spot[]} members
 * @property {number[]} distances
 */

/**
 * @typedef {object} Report
 * @property {number} iteration
 * @property {number} steps
 * @property {number} episodes
 * @property {number} seconds
 * @property {string} fingerprint
 * @property {string | null} link
 * @property {History} history
 * @property {Cast} cast
 * @property {BehaviourMap | null} map
 * @property {Spot[][]} paths Each member's way through a two-player game's square.
 * @property {{ verdict: string, score: number | null, solved: boolean | null, reproduced: boolean | null, best: Cast } | null} ending
 */

/**
 * @typedef {object} Pose
 * @property {Shape[]} shapes
 * @property {Spot[]} trail
 * @property {number} member
 * @property {boolean} ghost
 * @property {boolean} over
 * @property {number} steps
 * @property {number} earned
 * @property {number[]} teams Each team's return, if they differ.
 * @property {number[]} factors What the varied parameters are multiplied by.
 * @property {boolean} meddled Whether a hand has changed the episode.
 */

/**
 * A chart's numbers, row after row: a place as shares of the plot from its bottom left, and then
 * one for each column.
 * @typedef {{ columns: string[], alongX: boolean, numbers: number[], names: string[] }} Readout
 */

/** @typedef {{ svg: string, area: [number, number, number, number], readout: Readout }} Figure */
/** @typedef {"watch" | "max"} Pace */
/** @typedef {"idle" | "running" | "paused" | "done" | "error"} State */

/** @typedef {{ state: State, main: Report, rival: Report | null }} Progress */

/** @typedef {{ id: string, title: string, figure: Figure }} MethodChart */
/** @typedef {{ file: Uint8Array, iteration: number }} Checkpoint */

/**
 * @typedef {{ ask: "member" | "archived" | "earlier" | "replayed", index: number }
 *   | { ask: "rival", index: number }
 *   | { ask: "history" }
 *   | { ask: "checkpoint" }
 *   | { ask: "agent", study: string }
 *   | import("./inside/types.js").Question
 *   | { ask: "policy", cast: Cast, extension: string }} RunQuestion
 */

/** @typedef {{ steps: number, seconds: number, mebibytes: number }} Cost At most, and on one thread. */
/** @typedef {"run" | import("./study/types.js").Kind} Kind */
/** @typedef {Kind | "lesson" | "check"} LinkKind */
/** @typedef {RunQuestion | import("./classroom/types.js").Question | { ask: "study", kind: import("./study/types.js").Kind, question: import("./study/types.js").Question }} Question */

/**
 * @typedef {{ type: "start", run: number, spec: string, rival: string | null, pace: Pace,
 *     file: Uint8Array | null, halt: number }
 *   | { type: "stop" | "pause" | "resume" | "step" }
 *   | { type: "pace", pace: Pace }
 *   | { type: "extend", iterations: number, rivalIterations: number, run: number }
 *   | { type: "study", kind: import("./study/types.js").Kind, order: import("./study/types.js").Order }
 *   | { type: "question", id: number, question: Question }} Order
 */

/**
 * @typedef {{ type: "ready" }
 *   | { type: "progress", run: number, progress: Progress }
 *   | import("./study/types.js").News
 *   | { type: "answer", id: number, value: unknown, refusal?: string }
 *   | { type: "failure", message: string }} News
 */

export {};
