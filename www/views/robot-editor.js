// A robot's MJCF beside a preview.

import { core } from "../core.js";
import { draftOf, keepDraft } from "../drafts.js";
import { Painter } from "../stage/painter.js";
import {
  bringIntoView,
  button,
  darkTheme,
  paletteOf,
  download,
  element,
  setText,
  typed,
} from "./dom.js";
import { textOf } from "./task-files.js";

/** The task of a model that arrives while no running robot is on show. */
const USUAL_BASE = "HalfCheetah-v5";
const STANDARD = "standard";

/**
 * @param {import("../router.js").Router} router
 * @param {import("../pkg/single/evotab.js").Catalogue} catalogue
 * @returns {(mjcf: string) => void} Trains a model, or shows what is wrong with it.
 */
export function showRobotEditor(router, catalogue) {
  const session = router.activities.run;
  const card = typed("robot-card", HTMLDetailsElement);
  const field = typed("robot-text", HTMLTextAreaElement);
  const picker = typed("robot-file", HTMLInputElement);
  const painter = new Painter(typed("robot-preview", HTMLCanvasElement));
  const model = () => session.description.controls.find(({ setting }) => setting.key === "model");
  const draftName = () => `robot-${session.description.env}-${model()?.value}`;
  const wordOfField = () =>
    field.value === session.description.mjcf ? (model()?.value ?? "") : core.packModel(field.value);

  function preview() {
    if (!card.open || card.hidden) return;
    let problem = "";
    try {
      const { typed: spec, scene } = core.change(session.description.typed, "model", wordOfField());
      const playback = new core.Playback(spec, null, 0);
      const [{ surroundings, shapes }] = playback.poses(0);
      playback.free();
      painter.fit(scene);
      painter.clear();
      const [colour] = paletteOf(catalogue);
      painter.draw([...scene.shapes, ...surroundings, ...shapes], colour);
    } catch (error) {
      problem = String(error);
    }
    setText("robot-problem", problem);
    field.ariaInvalid = String(Boolean(problem));
    painter.canvas.classList.toggle("outdated", Boolean(problem));
    typed("robot-use", HTMLButtonElement).disabled = Boolean(problem);
    return !problem;
  }

  function train() {
    if (!preview()) return;
    const [word, name] = [wordOfField(), draftName()];
    setText("robot-problem", session.change("model", word));
    if (model()?.value !== word) return;
    keepDraft(name, "");
    if (session.state === "idle") session.train();
    bringIntoView(element("train"));
  }

  /** @param {string} mjcf */
  function take(mjcf) {
    router.turnTo("run");
    if (!session.description.mjcf) setText("problem", session.change("env", USUAL_BASE));
    if (card.hidden) return;
    keepDraft(draftName(), (field.value = mjcf));
    card.open = true;
    if (preview()) train();
    else bringIntoView(card);
  }

  field.addEventListener("input", () => {
    keepDraft(draftName(), field.value);
    preview();
  });
  field.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
    if (key === "Enter" && (ctrlKey || metaKey)) train();
  });
  new ResizeObserver(preview).observe(painter.canvas);
  darkTheme.addEventListener("change", preview);
  card.addEventListener("toggle", preview);
  button("robot-use", train);
  button("robot-open", () => picker.click());
  button("robot-save", () => download("robot.xml", `${field.value.trimEnd()}\n`));
  const reset = button("robot-reset", () => session.change("model", STANDARD));
  picker.addEventListener("change", async () => {
    for (const file of picker.files ?? []) take(await textOf(file));
    picker.value = "";
  });

  session.follow(["spec", "relabel"], () => {
    const { mjcf, fixed } = session.description;
    card.hidden = !mjcf || fixed.includes("model");
    if (!mjcf) return;
    field.value = draftOf(draftName()) || mjcf;
    reset.hidden = model()?.value === STANDARD;
    element("robot-note").textContent = reset.hidden ? "" : "your own model";
    preview();
  });
  return take;
}
