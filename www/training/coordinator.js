// Drives a run in short slices inside the worker, so that orders are heard between them.

import { Alarm } from "./alarm.js";
import { Pacer } from "./pacer.js";
import { Replayer } from "./replayer.js";
import { Surveyor } from "./surveyor.js";

/** @typedef {import("../pkg/single/evotab.js").Trainer} Trainer */
/** @typedef {import("../types.js").Order} Order */

/** Milliseconds between reports, by pace. */
const REPORT_EVERY = { watch: 60, max: 500 };
const NAP_MS = 15;
/** How long a watched search rests on its first success, where that is the point of the run. */
const LINGER_MS = 6000;

export class Coordinator {
  /** @type {{ main: Trainer, rival: Trainer | null } | null} */
  #trainers = null;
  #run = 0;
  /** @type {import("../types.js").Pace} */
  #pace = "watch";
  #pacer = new Pacer(0, 1);
  /** The iteration at which to pause. */
  #halt = Infinity;
  #working = false;
  /** Infinity while that success is still to come. */
  #lingersUntil = 0;
  #replayer = new Replayer();
  #reportedAt = 0;
  #alarm;
  #surveyor;

  /**
   * @param {{ make: (spec: string) => Trainer, load: (file: Uint8Array) => Trainer }} factory
   * @param {(news: import("../types.js").News) => void} post
   * @param {(action: () => void) => void} guarded Reports a crash.
   */
  constructor(factory, post, guarded) {
    this.factory = factory;
    this.post = post;
    this.#surveyor = new Surveyor(factory.make, () => this.#trainers?.main.rest());
    this.#alarm = new Alarm(() => guarded(() => this.#work()));
  }

  /** @param {Order} order */
  obey(order) {
    if (order.type === "start" || order.type === "stop") this.#discard();
    if (order.type === "start") this.#start(order);
    else if (this.#trainers) this.#steer(order, this.#trainers.main);
  }

  #discard() {
    this.#replayer.discard();
    this.#surveyor.discard();
    this.#trainers?.main.free();
    this.#trainers?.rival?.free();
    this.#trainers = null;
  }

  /** @param {Order & { type: "start" }} order */
  #start({ run, spec, rival, pace, lingers, file, halt }) {
    const main = file ? this.factory.load(file) : this.factory.make(spec);
    if (file) main.claim(spec);
    this.#trainers = { main, rival: rival === null ? null : this.factory.make(rival) };
    this.#run = run;
    this.#pace = pace;
    this.#pacer = new Pacer(0, main.iterations);
    this.#reportedAt = 0;
    this.#lingersUntil = lingers ? Infinity : 0;
    this.#go(halt);
  }

  /**
   * @param {Order} order
   * @param {Trainer} main
   */
  #steer(order, main) {
    if (order.type === "pause") {
      this.#settle();
    } else if (order.type === "resume") {
      this.#go(Infinity);
    } else if (order.type === "step") {
      this.#go(main.iteration + 1);
    } else if (order.type === "pace") {
      this.#pace = order.pace;
      this.#pacer.resumeAt(main.iteration);
    } else if (order.type === "extend") {
      this.#trainers?.rival?.extend(order.rivalIterations);
      main.extend(order.iterations);
      this.#run = order.run;
      this.#pacer = new Pacer(main.iteration, main.iterations);
      this.#go(Infinity);
    }
  }

  /** @param {import("../types.js").RunQuestion} question */
  answer(question) {
    const main = this.#trainers?.main;
    if (question.ask === "landscape") return this.#surveyor.find(main, question);
    if (!main) return null;
    if (question.ask === "history") return main.historyCsv();
    if (question.ask === "linkForAFile") return main.linkForAFile();
    if (question.ask === "agent") return main.agent(question.study);
    if (question.ask === "checkpoint") return { file: main.save(), iteration: main.iteration };
    if (question.ask === "policy") return main.policyFile(question.staged, question.extension);
    const { ask, index } = question;
    if (ask === "rival") return this.#trainers?.rival?.earlier(index);
    if (ask === "replayed")
      return this.#replayer.find(
        () => main.again(),
        index,
        (again) => again.earlier(index),
      );
    this.#replayer.cancel();
    return main[ask](index);
  }

  /** @param {number} halt */
  #go(halt) {
    this.#halt = halt;
    this.#working = true;
    this.#pacer.resumeAt(this.#trainers?.main.iteration ?? 0);
    this.#alarm.set(0);
  }

  get #isLingering() {
    const left = this.#lingersUntil - performance.now();
    return this.#pace === "watch" && left > 0 && left < Infinity;
  }

  #work() {
    if (!this.#trainers || !this.#working) return;
    const { main, rival } = this.#trainers;
    const paced = this.#pace === "watch" && this.#halt === Infinity;
    if (this.#lingersUntil === Infinity && main.isOnTarget)
      this.#lingersUntil = paced ? performance.now() + LINGER_MS : 0;
    if (paced && this.#isLingering) this.#pacer.resumeAt(main.iteration - 1);
    const awaited = this.#lingersUntil === Infinity ? main.iteration + 1 : Infinity;
    const watched = this.#isLingering ? main.iteration : Math.min(awaited, this.#pacer.due());
    const due = Math.min(main.iterations, paced ? watched : this.#halt);
    const behind = (/** @type {Trainer} */ trainer, /** @type {number} */ goal) =>
      !trainer.done && (trainer.iteration < goal || trainer.iteration >= trainer.iterations);
    const rivalDue = Math.ceil(((rival?.iterations ?? 0) * main.iteration) / main.iterations);

    if (rival && behind(rival, rivalDue)) {
      main.rest();
      rival.advance(rivalDue);
      rival.rest();
    } else if (behind(main, due)) {
      main.advance(due);
    } else if (main.done || main.iteration >= this.#halt) {
      return this.#settle();
    } else {
      main.rest();
      return this.#carryOn(NAP_MS);
    }
    this.#carryOn(0);
  }

  /** @param {number} delay */
  #carryOn(delay) {
    if (performance.now() - this.#reportedAt > REPORT_EVERY[this.#pace]) this.#report("running");
    this.#alarm.set(delay);
  }

  #settle() {
    if (!this.#trainers) return;
    const { main, rival } = this.#trainers;
    this.#working = false;
    main.rest();
    this.#report(main.done && (rival?.done ?? true) ? "done" : "paused");
  }

  /** @param {import("../types.js").State} state */
  #report(state) {
    if (!this.#trainers) return;
    const { main, rival } = this.#trainers;
    const breakout = this.#isLingering;
    const progress = { state, breakout, main: main.report(), rival: rival?.report() ?? null };
    this.post({ type: "progress", run: this.#run, progress });
    this.#reportedAt = performance.now();
  }
}
