// A robot's MJCF beside a preview.

import { changed } from "../changes.js";
import { compiler, core } from "../core.js";
import { Painter } from "../stage/painter.js";
import {
  bringIntoView,
  button,
  darkTheme,
  palette,
  download,
  element,
  setText,
  showProblem,
  typed,
} from "./dom.js";
import { FileDraft, STANDARD } from "./file-draft.js";
import { optionFor } from "./pickers.js";
import { unlessRefused } from "./refusals.js";
import { BASES, offerRules } from "./robot-rules.js";

/**
 * @param {import("../router.js").Router} router
 * @returns {(mjcf: string) => void} Trains a model, or shows what is wrong with it.
 */
export function showRobotEditor(router) {
  const session = router.activities.run;
  const card = typed("robot-card", HTMLDetailsElement);
  const field = typed("robot-text", HTMLTextAreaElement);
  const base = typed("robot-base", HTMLSelectElement);
  base.append(...BASES.map(optionFor));
  const painter = new Painter(typed("robot-preview", HTMLCanvasElement));
  const chooseBase = offerRules();
  const draft = new FileDraft(router, card, {
    key: "model",
    draftName: (env, word) => `robot-${env}-${word}`,
    textOf: ({ mjcf }) => mjcf ?? "",
  });

  /** Gives the settings that the text makes, if the model can be read. */
  function preview() {
    if (!card.open || card.hidden) return null;
    let [description, problem] = [session.description, ""];
    try {
      const word = draft.isPending ? core.packModel(draft.text) : (draft.word() ?? STANDARD);
      description = core.change(description.typed, "model", word);
      const playback = new core.Playback(description.typed, null, 0);
      const [{ surroundings, shapes }] = playback.poses(0);
      playback.free();
      painter.fit(description.scene);
      painter.clear();
      const [colour] = palette();
      painter.draw([...description.scene.shapes, ...surroundings, ...shapes], colour);
    } catch (error) {
      problem = String(error);
    }
    setText("robot-problem", problem);
    field.ariaInvalid = String(Boolean(problem));
    painter.canvas.classList.toggle("outdated", Boolean(problem));
    typed("robot-use", HTMLButtonElement).disabled = Boolean(problem);
    return problem ? null : description;
  }

  /** @param {() => void} then Is called once the settings hold the editor's text. */
  function apply(then) {
    card.open = true;
    const description = preview();
    if (!description) return bringIntoView(element("robot-problem"));
    draft.settleAs(description);
    then();
  }
  session.editors.push({ isPending: () => draft.isPending, apply });

  function train() {
    apply(() => {
      bringIntoView(element("train"));
      session.train();
    });
  }

  /**
   * @param {string} mjcf
   * @param {string} env The robot whose rules it is to follow.
   */
  async function take(mjcf, env) {
    await router.turnTo("run");
    if (env !== session.description.env) {
      await compiler.neededBy(() => changed(session.description, "env", env));
      const refusal = session.change("env", env);
      if (refusal) return showProblem(refusal);
    }
    if (card.hidden) return showProblem("The robot is fixed in this lesson.");
    draft.makeWayFor(() => {
      field.value = mjcf;
      edited();
      train();
    });
  }

  function edited() {
    draft.text = field.value;
    showChoices();
    preview();
  }

  function showChoices() {
    const { env, fixed } = session.description;
    const { title, rules } = BASES.find(({ id }) => id === env) ?? {};
    reset.hidden = !draft.isOwn && !draft.isPending;
    element("robot-base-row").hidden = reset.hidden || fixed.includes("env");
    base.value = env;
    setText("robot-rules", reset.hidden ? "" : (rules ?? ""));
    element("robot-note").textContent = draft.isOwn
      ? `your own model, under the rules of ${title}`
      : "";
  }

  const trainAsShown = unlessRefused(train);
  field.addEventListener("input", edited);
  field.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) trainAsShown();
  });
  base.addEventListener("change", () => take(field.value, base.value));
  new ResizeObserver(preview).observe(painter.canvas);
  darkTheme.addEventListener("change", preview);
  card.addEventListener("toggle", preview);
  button("robot-use", trainAsShown);
  button("robot-save", () => download("robot.xml", `${field.value.trimEnd()}\n`));
  const reset = button("robot-reset", () => showProblem(draft.dropForOriginal()));

  session.follow(["spec", "relabel"], () => {
    const { mjcf, fixed } = session.description;
    card.hidden = !mjcf || fixed.includes("model");
    if (!mjcf) return;
    field.value = draft.text;
    if (draft.isPending) card.open = true;
    showChoices();
    preview();
  });
  return (mjcf) => chooseBase(mjcf, session.description.env, (env) => take(mjcf, env));
}
