// A run's folded-away settings and presets.

import { Controls } from "./controls.js";
import { button, element, makeButton, setText, typed } from "./dom.js";
import { formatControl } from "./format.js";

/** So many controls of a lesson fit above its panels. */
const FEW = 8;

/** @param {import("../session.js").Session} session */
export function showSettings(session) {
  const beside = typed("beside", HTMLInputElement);
  beside.addEventListener("change", () => {
    const rival = beside.checked ? session.description.control : null;
    const refusal = session.change("beside", rival ?? "");
    if (refusal) beside.checked = false;
    setText("problem", refusal);
  });
  const reset = button("reset", () => session.change("reset", ""));
  const card = typed("settings", HTMLDetailsElement);
  const rule = element("settings-rule");
  let wasNarrowed = false;
  const inputs = new Controls(
    "setting",
    (key, value) => session.change(key, value),
    () => element("controls"),
  );

  session.follow(["spec", "relabel"], () => {
    const { presets, control, rival, fixed } = session.description;
    const controls = session.description.controls.filter((each) => !each.fixed);
    inputs.show(controls);
    const narrowed = fixed.length > 0;
    const methods = element("controls").querySelector("[data-group=Method]");
    if (methods && !narrowed && rule.parentElement !== methods) methods.firstChild?.after(rule);
    if (!rule.isConnected || narrowed) card.append(rule);
    rule.hidden = element("settings-top").hidden = narrowed;
    card.hidden = controls.every(({ setting }) => setting.key === "payoffs");
    const few = narrowed && controls.length <= FEW;
    if (few !== card.classList.contains("few")) element(few ? "run-panels" : "maker").before(card);
    card.classList.toggle("few", few);
    card.classList.toggle("narrowed", narrowed);
    if (narrowed !== wasNarrowed) card.open = wasNarrowed = narrowed;
    const chips = presets.map(({ id, label, active }) =>
      makeButton(label, () => session.change("preset", id), { ariaPressed: String(active) }),
    );
    element("presets").replaceChildren(...chips);
    element("beside-row").hidden = !control && !rival;
    beside.checked = Boolean(rival);
    reset.disabled = !controls.some(({ changed }) => changed);
    const notable = controls.filter(({ setting, changed }) => changed || setting.key === "seed");
    element("settings-note").textContent = notable.map(formatControl).join(", ");
  });
}
