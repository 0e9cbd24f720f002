// What has been typed into the editor of a task's Python or model, and is not yet in the settings.

import { draftOf, keepDraft } from "../drafts.js";

/** @import { Description } from "../pkg/single/evotab.js" */

/** The value that leaves a task its own file. */
export const STANDARD = "standard";

/**
 * @typedef {object} KindOfFile
 * @property {"source" | "model"} key
 * @property {(env: string, word: string | undefined) => string} draftName
 * @property {(description: Description) => string} textOf What its editor starts from.
 */

export class FileDraft {
  #router;
  #session;
  #card;
  #kind;

  /**
   * @param {import("../router.js").Router} router
   * @param {HTMLElement} card The editor's.
   * @param {KindOfFile} kind
   */
  constructor(router, card, kind) {
    this.#router = router;
    this.#session = router.activities.run;
    this.#card = card;
    this.#kind = kind;
  }

  /** The file as the settings hold it. A task that has no wrapper has none. */
  word(description = this.#session.description) {
    return description.controls.find(({ setting }) => setting.key === this.#kind.key)?.value;
  }

  /** Each version of a file has a draft of its own, so that Back finds it as it was left. */
  name(description = this.#session.description) {
    return this.#kind.draftName(description.env, this.word(description));
  }

  /** Whether the settings hold a file of the user's. */
  get isOwn() {
    return (this.word() ?? STANDARD) !== STANDARD;
  }

  /** The text that the settings hold. */
  get settled() {
    return this.#kind.textOf(this.#session.description);
  }

  /** The text for the editor. */
  get text() {
    return draftOf(this.name()) || this.settled;
  }

  set text(text) {
    const wasPending = this.isPending;
    // An empty draft stands for none, so an emptied editor is kept as one blank line.
    keepDraft(this.name(), text === this.settled ? "" : text || "\n");
    if (this.isPending !== wasPending) this.#session.tell("progress");
  }

  /** Whether the editor is on the page, with another text than the settings hold. */
  get isPending() {
    const isOffered = !this.#card.hidden && !this.#card.classList.contains("concealed");
    return isOffered && this.text.trimEnd() !== this.settled.trimEnd();
  }

  /** @param {Description} description Settings that hold the editor's text. */
  settleAs(description) {
    [this.name(), this.name(description)].forEach((name) => keepDraft(name, ""));
    this.#session.adopt(description.typed, this.#kind.key);
  }

  /**
   * Lets a whole file take the editor, without losing what was typed there before.
   * @param {() => void} take
   */
  makeWayFor(take) {
    const [name, earlier] = [this.name(), this.isPending && this.text];
    this.#router.offerUndo("", () => {});
    take();
    if (!earlier) return;
    if (this.name() !== name) keepDraft(name, earlier);
    else this.#offerUndo("The file has replaced your changes.", name, earlier);
  }

  /**
   * Goes back to the task as it is built in.
   * @returns {string} Why that was refused, if it was.
   */
  dropForOriginal() {
    const { env } = this.#session.description;
    const names = [STANDARD, undefined].map((word) => this.#kind.draftName(env, word));
    const name = names.find(draftOf) ?? names[0];
    const earlier = draftOf(name);
    keepDraft(name, "");
    const refusal = this.#session.change(this.#kind.key, STANDARD);
    this.#session.tell("progress");
    if (earlier) this.#offerUndo("Your changes were dropped.", name, earlier);
    return refusal;
  }

  /**
   * An offer that the same action has made already is undone together with this one.
   * @param {string} words
   * @param {string} name
   * @param {string} earlier The draft's text.
   */
  #offerUndo(words, name, earlier) {
    const { loss } = this.#router;
    this.#router.offerUndo(loss?.text ?? words, () => {
      keepDraft(name, earlier);
      if (loss) return loss.undo();
      this.#session.tell("relabel");
      this.#session.tell("progress");
    });
  }
}
