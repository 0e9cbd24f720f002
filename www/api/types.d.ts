/** What a finished run came to. */
export interface Summary {
  /** The shared link's part after the `#`, which spells out every setting. */
  link: string;
  /** Sixteen hex digits that are the same wherever the link is trained. */
  fingerprint: string;
  /** The task's name. A user's own task has its class's name, or its model's. */
  task: string;
  /** The result in words. */
  verdict: string;
  iterations: number;
  /** Environment steps taken by candidates. */
  steps: number;
  /** Wall time of the training. */
  seconds: number;
  /** The best policy's mean return on test episodes; null if any of them diverged. Under a wrapper it is in the wrapper's reward. */
  return: number | null;
  /** Whether it reaches the task's target. Under a wrapper, that is a target for `base_return`. */
  solved: boolean;
  /** The test episodes in which a number grew beyond any bound. */
  diverged: number;
  /** Where the task sets no time limit, the test episodes that evotab cut at `horizon` steps. */
  cut_episodes?: number;
  /** In a game, each agent's mean return on those episodes. `return` is their mean. */
  returns?: number[];
  /** In a game, its own measure on those episodes, such as the landmark distance. */
  measure?: number;
  /** Under a wrapper, the mean on those episodes of the base task's own return. */
  base_return?: number;
  /** Under a wrapper, the same as `return`. */
  shaped_return?: number;
  /** Under a wrapper, or where a task has no target, the mean return of random actions. */
  random_return?: number;
  /** The exception, with its line, at which a Gymnasium file stopped the run. */
  error?: string;
  /** Why an earlier release's link came out differently, or has another score than it had then. */
  correction?: string;
}

export interface Progress {
  iteration: number;
  iterations: number;
  steps: number;
  /** The current policy's return in the last iteration, if it was finite. */
  return: number | null;
}

export interface TrainOptions {
  /**
   * The text of a Gymnasium file, which is then the task. The spec has no `env`, and may have
   * `class`, a wrapper's `base`, and an `arg-NAME` for each argument of `__init__`.
   */
  source?: string;
  /** Called after each slice of work that completed an iteration. */
  onProgress?: (progress: Progress) => void;
  /** Aborting rejects the promise with the signal's reason. */
  signal?: AbortSignal;
  /**
   * From 1 to 16; the default is one for each core. A page that is not cross-origin isolated has
   * one. The result is the same.
   */
  threads?: number;
}

export interface CompareOptions extends Pick<TrainOptions, "signal" | "threads"> {
  /** Called with the share of the work that is done, from 0 to 1. */
  onProgress?: (progress: { share: number }) => void;
}

/** What a finished comparison or robustness study came to. */
export interface Comparison {
  /** The shared link's part after the `#`. */
  link: string;
  fingerprint: string;
  /** Whether it came out as its link said; null if it was typed. */
  verified: boolean | null;
  /** Why an earlier release's link came out differently, if a correction since then accounts for it. */
  correction: string | null;
  /** The result in words. */
  conclusion: string;
  cautions: string[];
  /** The tables, as Markdown. */
  tables: string;
  /** For each arm, the fields of `evotab compare --json`. */
  arms: ({ label: string; spec: string } & Record<string, unknown>)[];
  /** The figures as SVG, the tables as CSV, the report and its BibTeX, by their names. */
  files: Record<string, string>;
}

/** A trained policy with its observation filter. */
export interface Policy {
  /** The action for a raw observation: an index if actions are discrete, or else numbers. */
  act(observation: ArrayLike<number>): number | number[];
  /** The bytes of a file in this format. */
  export(format: "json" | "npy" | "onnx" | "py" | "h"): Uint8Array;
}

/** Maximises any function of a vector. */
export interface Optimizer {
  /** The population, and after it the current solution. Until `tell`, always the same ones. */
  ask(): number[][];
  /** A score for each vector asked, in order. Higher is better; one that is not finite ranks last. */
  tell(scores: ArrayLike<number>): void;
  /** The method's present solution. It wanders off again when CMA-ES restarts. */
  current(): number[];
  /** The vector with the highest score so far; before any, the start. */
  best(): number[];
  /** The score of `best`, once a finite one was told. */
  bestScore(): number | null;
  /**
   * Whether the candidates have shrunk to a point or all scored alike since the last better
   * score, or none came for 100 rounds and one more for each variable.
   */
  converged(): boolean;
  /** Gives its memory back now, which garbage collection does only late. Nothing works after it. */
  free(): void;
}

/** Trains a spec or a whole link, in workers. */
export function train(spec: string, options?: TrainOptions): Promise<Summary & { policy: Policy }>;

/**
 * Trains a study's link, a name from `evotab studies`, or a spec such as
 * `env=CartPole-v1&a.algo=es&b.algo=ars&seeds=10`.
 */
export function compare(spec: string, options?: CompareOptions): Promise<Comparison>;

/** Reads the text or the bytes of a `policy.json`. */
export function loadPolicy(json: string | Uint8Array): Promise<Policy>;

/**
 * @param settings A spec with `algo`, `seed` and that method's own keys, such as
 *   `algo=cma-es&seed=1&sigma=0.5`. The method must be one that follows reward alone.
 * @param start The first solution.
 */
export function createOptimizer(settings: string, start: ArrayLike<number>): Promise<Optimizer>;
