// The one owner of what is on show. The address, the history and each view's draft follow from it.

import { Announcer } from "./activity.js";
import { EMBEDDED } from "./address.js";
import { keepTask, taskAsLeft } from "./changes.js";
import { addressOf, findStep } from "./classroom/places.js";
import { catalogue, compiler, core } from "./core.js";
import { draftOf, keepDraft } from "./drafts.js";
import { addressFor, keepOriginals } from "./originals.js";
import { MAZE_DEMO } from "./session.js";

/** @import { Kind } from "./types.js" */
/** @import { Entry } from "./journal.js" */
/** @import { Study } from "./study/study.js" */
/** @typedef {{ run: import("./session.js").Session, comparison: Study, robustness: Study }} Activities */

/** @type {(kind: Kind) => Entry | null} */
const viewAsLeft = (kind) => JSON.parse(draftOf(`view-${kind}`) ?? "null");

/** Passes on the changes of the activity that is on show. */
export class Router extends Announcer {
  /** @type {Kind} */
  kind = "run";
  /** A view that trains no link of its own, in front of that. @type {"classroom" | "check" | null} */
  room = null;
  /** Why the classroom is on show in place of the lesson that was asked for. */
  complaint = "";
  /** The step of a lesson whose run is on show. @type {import("./classroom/places.js").Place | null} */
  lesson = null;
  /** Saved runs come before training, once they are known. @type {import("./saved/library.js").Library | null} */
  library = null;
  /** An embedded page has none. @type {import("./journal.js").Journal | null} */
  journal = null;
  /** The last thing that was taken away, and how to get it back. @type {{ text: string, undo: () => void } | null} */
  loss = null;
  /** Whether the spec in the address waits for the compiler of Python, while the last one is still on show. */
  isWaiting = false;
  #roomSpec = "";
  /** The views whose activity does not hold their draft, after a reload or a lesson. */
  #displaced = new Set(["run", "comparison", "robustness"]);
  /** What was on show before the next entry of the history. @type {Entry | null} */
  #branchedFrom = null;
  /** While a saved run is looked for, the entry that asked for it must stay as it is. */
  #lookups = 0;
  #isDue = false;
  /** The last that was asked for. @type {Entry | null} */
  #opening = null;

  /** @param {Activities} activities */
  constructor(activities) {
    super();
    this.activities = activities;
    const session = activities.run;
    session.shown = true;
    for (const [kind, activity] of Object.entries(activities)) {
      for (const change of /** @type {const} */ (["spec", "relabel", "restart", "progress"]))
        activity.addEventListener(change, () => activity.shown && this.tell(change));
      activity.addEventListener("branching", () => this.#branch());
      activity.addEventListener("loss", () => {
        const before = this.#branchedFrom;
        if (before) this.offerUndo(activity.loss, () => this.#go(before));
      });
      activity.addEventListener("restart", () => {
        this.#show(/** @type {Kind} */ (kind));
        const together = session.description.cost.mebibytes + activity.description.cost.mebibytes;
        if (activity !== session && together > catalogue.mebibytes) session.drop();
      });
    }
    this.follow(["spec", "relabel"], () => this.offerUndo("", () => {}));
    this.follow(["spec", "relabel", "progress"], () => this.#recordSoon());
  }

  /** @param {import("./saved/library.js").Library} library */
  useLibrary(library) {
    this.library = library;
    library.addEventListener("change", () => this.#recordSoon());
  }

  get active() {
    return this.activities[this.kind];
  }

  /** Whether nothing has been chosen yet. */
  get isHome() {
    const { address, refused } = this.activities.run;
    return this.kind === "run" && !this.room && !address && refused === null && !EMBEDDED;
  }

  /** The study on show, if it is one. */
  get study() {
    return this.kind === "run" || this.room ? null : this.activities[this.kind];
  }

  /** @returns {Entry} */
  get #entry() {
    const { active, lesson } = this;
    if (this.room) return { spec: this.#roomSpec, left: null };
    if (lesson) {
      const inLesson = active.description.typed;
      return { spec: addressOf(lesson.lesson, lesson.number), left: { state: "idle", inLesson } };
    }
    if (active.refused !== null) return { spec: active.refused, left: null };
    const { address, left } = active;
    if (this.kind === "run")
      return { spec: address, left: { ...left, saved: this.library?.current?.id } };
    const spec = addressFor(address);
    return { spec, left: { ...left, whole: spec === address ? undefined : address } };
  }

  #branch() {
    this.#branchedFrom ??= this.#entry;
    this.#recordSoon();
  }

  /** One action makes several changes, and only where they end belongs in the history. */
  #recordSoon() {
    if (this.#isDue) return;
    this.#isDue = true;
    queueMicrotask(() => {
      this.#isDue = false;
      if (this.isWaiting || (this.#lookups > 0 && !this.#branchedFrom)) return;
      const entry = this.#entry;
      this.journal?.write(entry, this.#branchedFrom !== null);
      this.#branchedFrom = null;
      if (this.journal && !this.lesson && entry.left && entry.spec) this.#keep(entry);
    });
  }

  /**
   * However the work on show is left, its view and its task come back as they are now.
   * @param {Entry} entry
   */
  #keep(entry) {
    this.#displaced.delete(this.kind);
    keepDraft(`view-${this.kind}`, JSON.stringify(entry));
    if (this.kind !== "run") return;
    keepTask(this.activities.run.description);
    keepOriginals(this.activities.run.description, entry.spec);
  }

  /**
   * @param {string} text What was taken away. Empty withdraws the offer.
   * @param {() => void} undo
   */
  offerUndo(text, undo) {
    this.loss = text ? { text, undo } : null;
    this.tell("loss");
  }

  /**
   * Like `follow`, while a study is on show.
   * @param {import("./activity.js").Change[]} changes
   * @param {(study: Study) => void} listener
   */
  followStudy(changes, listener) {
    this.follow(changes, () => this.study && listener(this.study));
  }

  /**
   * @param {Kind} kind
   * @param {Router["room"]} room
   */
  #show(kind, room = null) {
    if (kind === this.kind && room === null && this.room === null) return;
    this.active.putAside();
    this.active.shown = false;
    [this.kind, this.room] = [kind, room];
    this.active.shown = !room;
    if (!room) this.active.tell("shown");
    this.tell("spec");
    this.tell("progress");
  }

  /** The run stays, without the lesson's choice of panels and controls. */
  #leaveLesson() {
    if (!this.lesson) return;
    this.lesson = null;
    if (this.kind === "run") this.activities.run.dropBrief();
    this.tell("spec");
  }

  /** @param {Entry} entry */
  #openLesson({ spec, left }) {
    const { place, complaint } = findStep(spec);
    this.complaint = complaint;
    if (!place) return this.#show(this.kind, "classroom");
    const kind = /** @type {Kind} */ (core.kindOf(place.step.spec));
    this.#displaced.add(kind);
    this.#show(kind);
    this.lesson = place;
    this.active.open(left?.inLesson ?? place.step.spec, false);
  }

  /**
   * @param {string} spec
   * @returns {Promise<unknown> | null} What must load before it can be opened, if anything.
   */
  prepare(spec) {
    return compiler.neededBy(() => this.describe(spec));
  }

  /**
   * Shows a study from results that came with an exported page.
   * @param {string} spec
   * @param {import("./pkg/single/evotab.js").Piece[]} pieces
   */
  async openResults(spec, pieces) {
    await this.open({ spec, left: { state: "idle" } });
    this.study?.takeOnTrust(pieces);
  }

  /**
   * Shows what an entry holds: as it was left, or else afresh.
   * @param {Entry} entry
   * @param {{ train?: boolean, saved?: boolean }} [how] Without `saved`, no saved run is taken up.
   */
  async open(entry, { train = true, saved = true } = {}) {
    const { spec, left } = (this.#opening = entry);
    const loading = this.prepare(spec);
    this.isWaiting = Boolean(loading);
    if (loading) {
      this.#lookups++;
      this.tell("progress");
      await loading.finally(() => this.#lookups--);
      if (this.#opening !== entry) return;
      this.isWaiting = false;
    }
    const [kind, before] = [core.kindOf(spec), this.room ?? this.kind];
    this.#leaveLesson();
    this.#roomSpec = spec;
    if (kind === "lesson") return this.#openLesson(entry);
    if (kind === "check") return this.#show(this.kind, kind);
    this.#show(kind);
    const { active, library } = this;
    const isAtHand =
      active.state !== "idle" && active.state !== "error" && this.#entry.spec === spec;
    if (saved && kind !== before && isAtHand) return;
    if (kind !== "run") return active.open(left?.whole ?? spec, train, left);
    if (!library || !saved) return active.open(spec, train, left);
    this.#lookups++;
    await library.openAddress(spec, left).finally(() => this.#lookups--);
    this.#recordSoon();
  }

  /**
   * @param {Entry} entry
   * @param {{ saved?: boolean }} [how]
   */
  #go(entry, how) {
    this.#branch();
    return this.open(entry, how);
  }

  /**
   * Goes to another view, as it was left.
   * @param {Kind} kind
   * @returns {Promise<void> | void}
   */
  turnTo(kind) {
    const isRefused = this.activities[kind].refused !== null;
    if (kind === this.kind && !this.room && !this.lesson && !isRefused) return;
    const draft = viewAsLeft(kind);
    if (draft?.spec && (this.#displaced.has(kind) || isRefused)) return this.#go(draft);
    this.#branch();
    this.#leaveLesson();
    this.#show(kind);
    if (isRefused) this.active.drop();
  }

  /** Like `turnTo`, but where no run has been chosen it shows one, and not the start page. */
  turnToRun() {
    if (this.activities.run.address) return this.turnTo("run");
    const draft = viewAsLeft("run");
    return draft?.spec ? this.#go(draft) : this.offer(MAZE_DEMO);
  }

  /**
   * Offers a task as it was left.
   * @param {string} env
   * @param {string} fresh The spec to offer if the task has not been on show yet.
   */
  async offerTask(env, fresh = `env=${env}&seed=1`) {
    await compiler.neededBy(() => taskAsLeft(env));
    return this.offer(taskAsLeft(env)?.typed ?? fresh);
  }

  /**
   * Opens a spec afresh, and leaves what is on show for the Back button.
   * @param {string} spec
   */
  visit(spec) {
    const opening = this.#go({ spec, left: null }, { saved: false });
    scrollTo({ top: 0 });
    return opening;
  }

  /**
   * Offers a spec without training it yet.
   * @param {string} spec
   * @param {string} [loss] What that takes away.
   */
  offer(spec, loss = "") {
    const opening = this.#go({ spec, left: { state: "idle" } }, { saved: false });
    this.active.lose(loss);
    return opening;
  }

  /** Makes room for a saved run or a file. */
  turnToSaved() {
    this.#branch();
    this.#leaveLesson();
    this.#show("run");
  }

  /**
   * Throws the reason if the spec cannot be opened. Null is for a lesson or a room.
   * @param {string} spec
   */
  describe(spec) {
    const kind = core.kindOf(spec);
    if (kind === "lesson" || kind === "check") return null;
    return kind === "run" ? core.describe(spec) : core.describeStudy(spec);
  }
}
