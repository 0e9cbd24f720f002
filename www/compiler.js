// The compiler of Gymnasium files. It is a wasm module of its own, loaded when a spec first needs it.

import { fetching, instantiate } from "./files.js";

export class Compiler {
  /** @type {typeof import("./pkg/compiler/evotab.js") | null} */
  #module = null;
  /** @type {Promise<void> | null} */
  #loading = null;
  #failure = "";
  #wasAsked = false;
  #importBindings;

  /**
   * @param {Pick<typeof import("./pkg/single/evotab.js"), "useCompiler">} core
   * @param {() => Promise<typeof import("./pkg/compiler/evotab.js")>} importBindings
   */
  constructor(core, importBindings) {
    this.#importBindings = importBindings;
    core.useCompiler((request) => this.#answer(request));
  }

  get isLoaded() {
    return this.#module !== null;
  }

  /**
   * The core takes a refusal as a plain string.
   * @param {Uint8Array} request
   */
  #answer(request) {
    if (!this.#module) {
      const failure = this.#failure;
      this.#wasAsked = true;
      this.load();
      throw failure || "The compiler of Python is still loading. Try again in a moment.";
    }
    try {
      return this.#module.compile(request);
    } catch (error) {
      throw `The compiler failed on this file (${error}). Is something in it nested very deeply?`;
    }
  }

  /**
   * The text that stands for a robot's mesh or height field in a project.
   * @param {string} path
   * @param {Uint8Array} bytes
   */
  async digested(path, bytes) {
    await this.load();
    if (!this.#module) throw this.#failure;
    return this.#module.digested(path, bytes);
  }

  /** It never rejects: a failure is the next answer, and the next need tries again. */
  load() {
    const fetched = async () => {
      this.#module = await instantiate(await this.#importBindings(), "compiler");
    };
    return (this.#loading ??= fetching(fetched()).catch((error) => {
      [this.#failure, this.#loading] = [`The compiler of Python did not load (${error}).`, null];
    }));
  }

  /**
   * @param {() => unknown} trial Something that changes nothing, and may throw.
   * @returns {Promise<void> | null} What to wait for before it can work, if anything.
   */
  neededBy(trial) {
    if (this.#module) return null;
    this.#wasAsked = false;
    try {
      trial();
    } catch {
      // The caller meets it again.
    }
    return this.#wasAsked ? this.load() : null;
  }

  /**
   * Acts at once, or else when the compiler that the trial needs has come.
   * @param {() => unknown} trial
   * @param {() => void} action
   */
  after(trial, action) {
    const loading = this.neededBy(trial);
    if (loading) loading.then(action);
    else action();
  }
}
