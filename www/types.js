// The types that several parts of the page share. Those of the core are generated.

/** @typedef {Omit<typeof import("./pkg/single/evotab.js"), "default" | "initSync">} Core */
/** @typedef {Extract<import("./pkg/single/evotab.js").Shape, { shape: "surface" }>} Surface */

/** @typedef {"run" | "comparison" | "robustness"} Kind */
/** @typedef {"watch" | "max"} Pace */
/** @typedef {"idle" | "running" | "paused" | "done" | "error"} State */

/** @typedef {{ run: number, state: State, breakout: boolean, main: import("./pkg/single/evotab.js").RunReport, rival: import("./pkg/single/evotab.js").RunReport | null }} Progress */
/** @typedef {{ run: number, state: State, report: import("./pkg/single/evotab.js").StudyReport, pieces: import("./pkg/single/evotab.js").Piece[] }} StudyProgress */

export {};
