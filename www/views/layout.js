// Which of a run's panels are on show: the usual ones, a lesson's, and those that were asked for.

import { EMBEDDED } from "../address.js";
import { catalogue } from "../core.js";
import { element, make } from "./dom.js";

const USUAL = EMBEDDED
  ? ["stage", "curve"]
  : ["stage", "curve", "map", "charts", "payoffs", "tools"];
/** Each has a button, and is off until that is pressed. */
const EXTRAS = new Map([
  ["hands", "Push it, drive it, or change its physics"],
  ["episode", "Observations, actions and reward over time"],
  ["landscape", "The return of nearby policies"],
  ["actions", "What it does in each state"],
  ["network", "Its units at work"],
  ["rule", "The method’s formulas"],
]);

/** Fires `change`. */
export class Layout extends EventTarget {
  /** @type {Map<string, boolean>} */
  #asked = new Map();
  #lessons = "";
  #buttons;

  /** @param {import("../session.js").Session} session */
  constructor(session) {
    super();
    this.session = session;
    this.#buttons = catalogue.panels
      .filter(([name]) => EXTRAS.has(name))
      .map(([value, label]) =>
        make(
          "button",
          { id: `show-${value}`, value, onclick: () => this.#toggle(value) },
          label,
          make("small", {}, EXTRAS.get(value) ?? ""),
        ),
      );
    element("extras").append(...this.#buttons);
    session.follow(["spec"], () => {
      if (this.#lessons !== (this.#lessons = String(session.description.brief.panels)))
        this.#asked.clear();
      this.#apply();
    });
  }

  /** Whether this run has such a panel at all. @param {string} name */
  has(name) {
    const { handles, hasLandscape, control, game } = this.session.description;
    const needs = {
      landscape: hasLandscape,
      actions: handles,
      network: handles,
      map: control,
      payoffs: game?.actions,
    };
    return Object.entries(needs).every(([panel, need]) => panel !== name || need);
  }

  /** @param {string} name */
  shows(name) {
    const listed = this.session.description.brief.panels ?? USUAL;
    const wanted = (/** @type {string} */ panel) =>
      this.#asked.get(panel) ?? listed.includes(panel);
    return this.has(name) && (wanted(name) || (name === "stage" && wanted("hands")));
  }

  /** @param {string} name */
  #toggle(name) {
    this.#asked.set(name, !this.shows(name));
    this.#apply();
    document.querySelector(`[data-panel=${name}]`)?.scrollIntoView({ block: "nearest" });
  }

  #apply() {
    for (const panel of document.querySelectorAll("[data-panel]"))
      panel.classList.toggle("concealed", !this.shows(panel.getAttribute("data-panel") ?? ""));
    for (const button of this.#buttons)
      Object.assign(button, {
        hidden: !this.has(button.value),
        ariaPressed: String(this.shows(button.value)),
      });
    const cards = element("run-panels").querySelectorAll(
      ":scope > :not(.concealed, #story, #rival-card)",
    );
    element("run-panels").classList.toggle(
      "single",
      cards.length === 1 && !this.session.description.rival,
    );
    this.dispatchEvent(new Event("change"));
  }
}
