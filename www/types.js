// The shapes of what the page and its worker tell each other. Those of the core are generated.

/** @typedef {Extract<import("./pkg/single/evotab.js").Shape, { shape: "surface" }>} Surface */

/** @typedef {"watch" | "max"} Pace */
/** @typedef {"idle" | "running" | "paused" | "done" | "error"} State */

/** @typedef {{ state: State, breakout: boolean, main: import("./pkg/single/evotab.js").RunReport, rival: import("./pkg/single/evotab.js").RunReport | null }} Progress */

/** @typedef {{ file: Uint8Array, iteration: number }} Checkpoint */

/**
 * @typedef {{ ask: "member" | "archived" | "earlier" | "replayed", index: number }
 *   | { ask: "rival", index: number }
 *   | { ask: "history" }
 *   | { ask: "linkForAFile" }
 *   | { ask: "checkpoint" }
 *   | { ask: "agent", study: string }
 *   | import("./inside/types.js").Question
 *   | { ask: "policy", staged: import("./pkg/single/evotab.js").StagedEpisodes, extension: string }} RunQuestion
 */

/** @typedef {"run" | import("./study/types.js").Kind} Kind */
/** @typedef {RunQuestion | import("./classroom/types.js").Question | { ask: "study", kind: import("./study/types.js").Kind, question: import("./study/types.js").Question }} Question */

/**
 * @typedef {{ type: "start", run: number, spec: string, rival: string | null, pace: Pace,
 *     lingers: boolean, file: Uint8Array | null, halt: number }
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
