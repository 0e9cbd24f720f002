// The editor of a study's arms, and the sweep that makes an arm of each value.

import { catalogue } from "../core.js";
import { keepField } from "../drafts.js";
import {
  button,
  darkTheme,
  element,
  make,
  onSubmit,
  option,
  options,
  palette,
  setText,
  typed,
} from "../views/dom.js";
import { optionFor } from "../views/pickers.js";

const MOST_ARMS = 100;

/**
 * @param {string} letter
 * @param {(key: string, input: HTMLInputElement | HTMLSelectElement | null, loss?: string) => void} change
 */
function makeRow(letter, change) {
  const name = `arm ${letter.toUpperCase()}`;
  /** @param {string} part @param {string} ariaLabel */
  const field = (part, ariaLabel) =>
    make("input", {
      id: `arm-${letter}-${part}`,
      ariaLabel,
      autocomplete: "off",
      spellcheck: false,
    });
  const parts = {
    algo: make(
      "select",
      { id: `arm-${letter}-algo`, ariaLabel: `Method of ${name}` },
      ...catalogue.methods.map(optionFor),
    ),
    settings: field("settings", `Settings of ${name}`),
    label: field("label", `Label of ${name}`),
  };
  for (const [key, input] of Object.entries(parts))
    input.addEventListener("change", () => change(`${letter}.${key}`, input));
  const badge = make("b", {}, letter.toUpperCase());
  const removed = `Arm ${letter.toUpperCase()} was removed.`;
  const remove = make("button", { ariaLabel: `Remove ${name}` }, "Remove");
  // The second half of a double click would hit the arm that has moved up.
  remove.onclick = ({ detail }) => detail < 2 && change(`${letter}.remove`, null, removed);
  return { ...parts, badge, remove, row: make("li", {}, badge, ...Object.values(parts), remove) };
}

/** @param {import("../router.js").Router} router */
export function showArms(router) {
  /** @type {ReturnType<typeof makeRow>[]} */
  const rows = [];
  const [first, second] = ["sweep", "second-sweep"].map((id) => ({
    key: typed(`${id}-key`, HTMLSelectElement),
    values: typed(`${id}-values`, HTMLInputElement),
  }));
  [first, second].forEach(({ values }) => keepField(values));
  const showSecond = () => (second.values.hidden = second.values.disabled = !second.key.value);
  second.key.addEventListener("change", showSecond);

  const hasRefusal = () => rows.some((row) => row.settings.ariaInvalid === "true");

  /** @param {string} key @param {HTMLInputElement | HTMLSelectElement | null} input */
  function change(key, input, loss = "", value = input?.value ?? "") {
    input?.removeAttribute("aria-invalid");
    const refusal = router.study?.change(key, value, loss) ?? "";
    // A refused choice is taken back, but what was typed stays to be corrected.
    if (refusal && input instanceof HTMLSelectElement) show();
    input?.setAttribute("aria-invalid", String(Boolean(refusal)));
    if (refusal || !hasRefusal()) setText("arms-problem", refusal);
  }
  const add = button("add-arm", () => change("add", null));
  onSubmit("sweep", () => {
    const chosen = [first, second].filter(({ key }) => key.value);
    const sweep = chosen.map(({ key, values }) => `${key.value}=${values.value}`).join("\n");
    change("sweep", first.values, "The sweep has replaced the arms.", sweep);
  });

  function show() {
    if (!router.study) return;
    const { arms } = router.study.description;
    const colours = palette();
    rows.splice(arms.length).forEach(({ row }) => row.remove());
    arms.forEach((arm, index) => {
      const own = (rows[index] ??= makeRow(arm.letter, change));
      if (!own.row.isConnected) element("arms").append(own.row);
      own.badge.style.background = arms.length > colours.length ? "var(--muted)" : colours[index];
      own.algo.value = arm.algo;
      // What was refused stays to be corrected, as long as the arm does.
      const isRefused =
        own.settings.ariaInvalid === "true" && own.settings.dataset.arm === arm.typed;
      if (!isRefused) Object.assign(own.settings, { value: arm.settings, ariaInvalid: null });
      own.settings.dataset.arm = arm.typed;
      own.settings.placeholder = `Its preset; or ${router.study?.description.tests ? "perturb=process&attack=adversarial" : "sigma=0.1&hidden=8"}, or a run's link`;
      Object.assign(own.label, { value: arm.ownLabel, placeholder: `Label: ${arm.label}` });
      own.remove.disabled = arms.length === 1;
    });
    add.disabled = arms.length === MOST_ARMS;
    const [{ keys }, before] = [arms[0], [first.key.value, second.key.value]];
    first.key.replaceChildren(...options(keys));
    first.key.value = [before[0], "sigma"].find((key) => keys.includes(key)) ?? keys[0];
    second.key.replaceChildren(option("", "nothing else"), ...options(keys));
    second.key.value = keys.includes(before[1]) ? before[1] : "";
    showSecond();
    if (!hasRefusal()) setText("arms-problem", "");
  }
  router.follow(["spec", "relabel"], show);
  darkTheme.addEventListener("change", show);
}
