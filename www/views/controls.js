// Labelled inputs, built from the core's tables of settings.

import { element, make, options, setText } from "./dom.js";

/** @import { Control } from "../pkg/single/evotab.js" */

export class Controls {
  #built = "";
  /** @type {Set<HTMLElement>} */
  #boxes = new Set();

  /**
   * @param {string} prefix Each input's id is this, a dash and its key.
   * @param {(key: string, value: string) => string} change Gives the reason for a refusal.
   * @param {(group: string) => HTMLElement} boxOf Where a group goes.
   */
  constructor(prefix, change, boxOf) {
    this.prefix = prefix;
    this.change = change;
    this.boxOf = boxOf;
  }

  /** @param {Control[]} all */
  show(all) {
    const controls = all.filter(({ isFile }) => !isFile);
    // Building anew only when the list changes leaves the keyboard where it was going.
    const list = JSON.stringify(controls.map(({ setting, group }) => [setting, group]));
    if (list !== this.#built) this.#build(controls);
    this.#built = list;
    for (const { setting, value, changed } of controls) {
      const input = /** @type {HTMLInputElement} */ (element(`${this.prefix}-${setting.key}`));
      input.value = value;
      input.parentElement?.classList.toggle("changed", changed);
      this.#markRefused(input.id, "");
    }
  }

  /** @param {Control[]} controls */
  #build(controls) {
    const focused = document.activeElement?.id;
    this.#boxes.forEach((box) => box.replaceChildren());
    for (const group of new Set(controls.map((control) => control.group))) {
      const own = controls.filter((control) => control.group === group);
      const inputs = own.map((control) => this.#make(control));
      const box = this.boxOf(group);
      this.#boxes.add(box);
      const fields = make(
        "fieldset",
        { className: "controls" },
        make("legend", {}, group),
        ...inputs,
      );
      fields.dataset.group = group;
      box.append(fields);
    }
    if (focused) document.getElementById(focused)?.focus();
  }

  /** @param {Control} control */
  #make({ setting: { key, label, help, kind } }) {
    const id = `${this.prefix}-${key}`;
    /** @type {HTMLInputElement | HTMLSelectElement} */
    const input =
      "options" in kind
        ? make("select", { id }, ...options(kind.options))
        : make("input", { id, autocomplete: "off", spellcheck: false });
    const refusal = make("p", {
      className: "refusal",
      id: `${id}-refusal`,
      role: "alert",
      hidden: true,
    });
    input.setAttribute("aria-describedby", `${id}-help ${id}-refusal`);
    input.addEventListener("change", () => {
      const why = this.change(key, input.value);
      if (why) this.#markRefused(id, why);
    });
    const name = make("label", { htmlFor: id }, label, make("code", {}, key));
    const explanation = make("p", { className: "caption", id: `${id}-help` }, help);
    return make("div", { className: `control ${kind.type}` }, name, input, explanation, refusal);
  }

  /**
   * @param {string} id
   * @param {string} why Empty clears the mark.
   */
  #markRefused(id, why) {
    element(id).setAttribute("aria-invalid", String(Boolean(why)));
    setText(`${id}-refusal`, why);
  }
}
