// A robot's MJCF beside a preview.

import { changed } from "../changes.js";
import { compiler, core } from "../core.js";
import { fetching } from "../files.js";
import { bringIntoView, button, download, element, setText, showProblem, typed } from "./dom.js";
import { FileDraft, STANDARD } from "./file-draft.js";
import { Offered } from "./offered.js";
import { optionFor } from "./pickers.js";
import { unlessRefused } from "./refusals.js";
import { RobotPreview } from "./robot-preview.js";
import { BASES, offerRules } from "./robot-rules.js";

/**
 * @param {import("../router.js").Router} router
 * @param {(project: Offered) => void} takeProject
 * @returns {(mjcf: string) => void} Trains a model, or shows what is wrong with it.
 */
export function showRobotEditor(router, takeProject) {
  const session = router.activities.run;
  const card = typed("robot-card", HTMLDetailsElement);
  /** It is loaded when the card first opens. @type {import("../python/code-mirror.js").CodeField | null} */
  let field = null;
  const base = typed("robot-base", HTMLSelectElement);
  base.append(...BASES.map(optionFor));
  const picture = new RobotPreview(typed("robot-preview", HTMLCanvasElement));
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
    } catch (error) {
      problem = String(error);
    }
    setText("robot-problem", problem);
    const [, line] = /^Line (\d+) of the model/.exec(problem) ?? [];
    field?.mark(line ? [{ line: Number(line), message: problem }] : [], "error");
    element("robot-script").hidden = !problem || session.description.fixed.includes("env");
    picture.show(problem ? null : description);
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
      field?.show(mjcf, "mjcf");
      edited(mjcf);
      train();
    });
  }

  /** @param {string} text */
  function edited(text) {
    draft.text = text;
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
  async function opened() {
    preview();
    if (!card.open || field) return;
    const { CodeField } = await fetching(import("../python/code-mirror.js"));
    const change = () => edited(field?.text ?? "");
    field ??= new CodeField(element("robot-text"), "robot-problem", {
      change,
      submit: trainAsShown,
    });
    field.show(draft.text, "mjcf");
    preview();
  }
  base.addEventListener("change", () => take(draft.text, base.value));
  card.addEventListener("toggle", () =>
    opened().catch((error) => showProblem(`The editor did not load (${error}).`)),
  );
  button("robot-script", () => takeProject(Offered.ofText("robot.xml", draft.text)));
  button("robot-use", trainAsShown);
  button("robot-save", () => download("robot.xml", `${draft.text.trimEnd()}\n`));
  const reset = button("robot-reset", () => showProblem(draft.dropForOriginal()));

  session.follow(["spec", "relabel"], () => {
    const { mjcf, fixed } = session.description;
    card.hidden = !mjcf || fixed.includes("model");
    if (!mjcf) return;
    if (field?.text.trimEnd() !== draft.text.trimEnd()) field?.show(draft.text, "mjcf");
    if (draft.isPending) card.open = true;
    showChoices();
    preview();
  });
  return (mjcf) => chooseBase(mjcf, session.description.env, (env) => take(mjcf, env));
}
