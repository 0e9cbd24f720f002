// The payoff table of a matrix game, to read and to edit.

import { button, element, make, setText } from "./dom.js";

const SIZES = { fewest: 2, most: 4 };

/** @param {import("../session.js").Session} session */
export function showPayoffs(session) {
  const table = element("payoffs");
  /** @type {HTMLInputElement[]} In the order of the setting. */
  let inputs = [];
  let builtFor = "";

  const actions = () => session.description.game?.actions ?? [];
  const numbers = () =>
    session.description.controls
      .find(({ setting }) => setting.key === "payoffs")
      ?.numbers.map(String) ?? [];

  /** @param {number} place */
  function edit(place) {
    const input = inputs[place];
    const edited = numbers();
    edited[place] = input.value.trim();
    // An x would pass for the gap between two numbers.
    const refused = /[x×]/i.test(input.value) || session.change("payoffs", edited.join("x"));
    input.ariaInvalid = String(Boolean(refused));
    const why = `A payoff must be a number from −10000 to 10000, not “${input.value}”.`;
    setText("payoffs-refusal", refused ? why : "");
  }

  /** @param {number} by The number of actions to add. New cells pay nothing. */
  function resize(by) {
    const [old, before] = [numbers(), actions().length];
    const size = before + by;
    const cell = (/** @type {number} */ row, /** @type {number} */ column) =>
      row < before && column < before ? old.slice(2 * (row * before + column)).slice(0, 2) : [0, 0];
    const cells = Array.from({ length: size * size }, (_, at) =>
      cell(Math.floor(at / size), at % size),
    );
    setText("payoffs-refusal", session.change("payoffs", cells.flat().join("x")));
  }
  const add = button("add-action", () => resize(1));
  const remove = button("remove-action", () => resize(-1));

  /** @param {string[]} names */
  function build(names) {
    inputs = [];
    /** @type {(row: string, column: string, agent: number) => HTMLInputElement} */
    const field = (row, column, agent) => {
      const place = inputs.length;
      inputs[place] = make("input", {
        id: `payoff-${place}`,
        className: `agent-${agent}`,
        ariaLabel: `Agent ${agent}'s payoff when agent 1 plays ${row} and agent 2 plays ${column}`,
        autocomplete: "off",
        onchange: () => edit(place),
      });
      return inputs[place];
    };
    /** @type {(scope: string, agent: number, name: string) => HTMLElement} */
    const heading = (scope, agent, name) =>
      make("th", { scope, className: `agent-${agent}` }, make("small", {}, `agent ${agent}`), name);
    const rows = names.map((row) =>
      make(
        "tr",
        {},
        heading("row", 1, row),
        ...names.map((column) => make("td", {}, field(row, column, 1), field(row, column, 2))),
      ),
    );
    const top = make("tr", {}, make("td", {}), ...names.map((name) => heading("col", 2, name)));
    table.replaceChildren(top, ...rows);
  }

  session.follow(["spec", "relabel"], () => {
    const names = actions();
    element("payoffs-card").hidden = names.length === 0;
    // Building anew only for other actions leaves the keyboard where it was going.
    if (names.join() !== builtFor) build(names);
    builtFor = names.join();
    const readOnly = (add.hidden = remove.hidden = session.description.fixed.includes("payoffs"));
    numbers().forEach((value, place) =>
      Object.assign(inputs[place], { value, readOnly, ariaInvalid: null }),
    );
    setText("payoffs-refusal", "");
    add.disabled = names.length >= SIZES.most;
    remove.disabled = names.length <= SIZES.fewest;
  });
}
