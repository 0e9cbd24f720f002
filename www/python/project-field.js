// The editor's field with a tab for each file of a project. Its text is that of the whole project.

import { core } from "../core.js";
import { element, makeButton } from "../views/dom.js";
import { previewOf } from "../views/format.js";
import { CodeField } from "./code-mirror.js";
import { isAsset, isModel } from "../views/offered.js";
import { isCode } from "./project.js";

/**
 * @typedef {import("./project.js").ProjectFile} ProjectFile
 * @typedef {{ file: string, line: number, message: string }} Mark
 */

export class ProjectField {
  /** The environment's own file is the first. @type {ProjectFile[]} */
  files = [["", ""]];
  #text = "";
  #shown = 0;
  /** @type {[Mark[], "error" | "warning"]} */
  #marks = [[], "error"];
  #field;
  #onChange;

  /** @param {{ change: () => void, submit: () => void }} on */
  constructor({ change, submit }) {
    this.#onChange = change;
    this.#field = new CodeField(element("source-text"), "source-problem", {
      change: () => this.#typed(),
      submit,
    });
  }

  get text() {
    return this.#text;
  }

  #typed() {
    this.files[this.#shown][1] = this.#field.text;
    this.#text = core.projectText(this.files);
    this.#onChange();
  }

  /** @param {ProjectFile[]} files */
  #hold(files) {
    const path = this.files[this.#shown][0];
    this.#text = core.projectText(files);
    // A single file's text has no path, but the commands that the page suggests need one.
    this.files = files.length > 1 ? core.projectFiles(this.#text) : files;
    this.#shown = Math.max(0, this.#indexOf(path));
  }

  /** @param {string} path */
  #indexOf(path) {
    return path ? this.files.findIndex(([own]) => own === path) : 0;
  }

  /**
   * Shows another project, with a history of its own.
   * @param {string} text
   */
  show(text) {
    if (text.trimEnd() !== this.#text.trimEnd()) this.#hold(core.projectFiles(text));
    else if (this.files.length === 1) this.#hold([[this.files[0][0], text]]);
    this.#draw();
  }

  /**
   * As an edit, which can be undone in the file on show.
   * @param {ProjectFile[]} files
   */
  replace(files) {
    this.#hold(files);
    const [path, text] = this.files[this.#shown];
    if ((isCode(path) || isModel(path)) && text !== this.#field.text) this.#field.replace(text);
    else this.#onChange();
    this.#draw();
  }

  /** @param {string} path */
  turnTo(path) {
    this.#shown = Math.max(0, this.#indexOf(path));
    this.#draw();
  }

  /**
   * @param {Mark[]} marks
   * @param {"error" | "warning"} severity
   */
  mark(marks, severity) {
    this.#marks = [marks, severity];
    this.#draw();
  }

  /** @param {Mark} mark */
  reveal({ file, line }) {
    this.turnTo(file);
    this.#field.reveal(line);
  }

  #draw() {
    const [[path, text], [marks, severity]] = [this.files[this.#shown], this.#marks];
    const marksIn = (/** @type {number} */ index) =>
      marks.filter(({ file }) => this.#indexOf(file) === index);
    const isData = this.#shown > 0 && !isCode(path) && !isModel(path);
    element("source-text").hidden = isData;
    Object.assign(element("source-data"), {
      hidden: !isData,
      textContent: isData ? previewOf(path, text) : "",
    });
    if (!isData) {
      this.#field.show(text, isModel(path) ? "mjcf" : "python");
      this.#field.mark(marksIn(this.#shown), severity);
    }
    const tabs = element("source-files");
    tabs.hidden = this.files.length < 2;
    // Building them anew would take the focus from the one that was just pressed.
    if (this.files.map(([own]) => own).join("") !== tabs.textContent)
      tabs.replaceChildren(...this.files.map(([own]) => makeButton(own, () => this.turnTo(own))));
    [...tabs.children].forEach((tab, index) => {
      tab.toggleAttribute("hidden", isAsset(this.files[index][0]));
      tab.ariaPressed = String(index === this.#shown);
      tab.classList.toggle("faulty", severity === "error" && marksIn(index).length > 0);
    });
  }
}
