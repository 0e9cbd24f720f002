// The editor of a task's Python: it is compiled as it is typed, and its problems are marked.

import { core } from "../core.js";
import { draftOf, keepDraft } from "../drafts.js";
import { bringIntoView, button, download, element, setText, typed } from "../views/dom.js";
import { grouped, option } from "../views/pickers.js";
import { textOf } from "../views/task-files.js";
import { PythonField } from "./code-mirror.js";
import { wrapperFor } from "./wrappers.js";

const OWN_TASK = "Python";
const USUAL_BASE = "CartPole-v1";
const TYPING_MS = 300;

/**
 * @param {string[]} messages
 * @param {"error" | "warning"} severity
 */
const marksOf = (messages, severity) =>
  messages.flatMap((text) => {
    const [, line, message] = /^Line (\d+): (.*)/.exec(text) ?? [];
    return line ? [{ line: Number(line), message, severity }] : [];
  });

/**
 * @param {import("../router.js").Router} router
 * @param {import("../pkg/single/evotab.js").Catalogue} catalogue
 * @returns {(source: string) => void} Trains a file, or shows what is wrong with it.
 */
export function showEditor(router, { environments }) {
  const session = router.activities.run;
  const card = typed("source-card", HTMLDetailsElement);
  const [classes, base] = ["class", "base"].map((id) => typed(`source-${id}`, HTMLSelectElement));
  const picker = typed("source-file", HTMLInputElement);
  const bases = environments.filter(({ isGame, isOwn }) => !isGame && !isOwn);
  base.append(...grouped(bases));
  const field = new PythonField(element("source-text"), { change: edited, submit: train });
  const settled = () => session.description.source?.text ?? wrapperFor(session.description);
  const word = () => session.description.controls.find((it) => it.setting.key === "source")?.value;
  const draftName = () => `source-${session.description.env}-${word()?.slice(-40)}`;
  /** A file that has arrived is no edit of a template, whose preset would not suit it. */
  let hasArrived = false;
  let timer = 0;

  /** Fills the choice of class, and gives the task that the chosen one is or goes round. */
  function chooseTask() {
    const { env, source } = session.description;
    const [all, name] = [core.classesOf(field.text), classes.selectedOptions[0]?.text];
    const options = all.map(([id, title]) => option({ id, title }));
    classes.replaceChildren(option({ id: "", title: "Choose one" }), ...options);
    const chosen =
      all.length === 1 ? all[0] : all.find(([, own]) => own === (name ?? source?.class));
    classes.value = all.length > 1 ? (chosen?.[0] ?? "") : "";
    const isAlone = all.every(([, , isWrapper]) => isWrapper);
    const wraps = all.length ? isAlone : !source || source.isWrapper;
    const isTemplate = !hasArrived && source && !bases.some(({ id }) => id === env);
    const isKept = isTemplate && source.isWrapper === wraps;
    element("source-class-row").hidden = all.length < 2;
    element("source-base-row").hidden = !wraps || Boolean(isKept);
    return isKept ? env : wraps ? base.value : OWN_TASK;
  }

  /** Gives the spec that the text makes, if it compiles. */
  function check() {
    clearTimeout(timer);
    const { description } = session;
    let [spec, problem, cautions] = ["", "", description.cautions];
    try {
      const env = chooseTask();
      const name = classes.value ? classes.selectedOptions[0].text : description.source?.class;
      const { text, class: own } = description.source ?? {};
      const isSame = env === description.env && field.text === text && name === own;
      ({ typed: spec, cautions } = isSame
        ? description
        : core.withFile(description.typed, env, field.text, classes.value));
    } catch (error) {
      [problem, cautions] = [String(error), []];
    }
    field.mark([...marksOf(problem.split("\n"), "error"), ...marksOf(cautions, "warning")]);
    setText("source-problem", problem);
    use.disabled = Boolean(problem);
    reset.hidden = field.text === settled();
    return spec;
  }

  function edited() {
    keepDraft(draftName(), field.text === settled() ? "" : field.text);
    clearTimeout(timer);
    timer = window.setTimeout(check, TYPING_MS);
  }

  function revealProblem() {
    const [first] = marksOf([element("source-problem").textContent ?? ""], "error");
    if (first) field.reveal(first.line);
  }

  function train() {
    const spec = check();
    if (!spec) {
      revealProblem();
      return bringIntoView(card);
    }
    keepDraft(draftName(), "");
    session.adopt(spec);
    if (!session.asking) session.train();
    bringIntoView(element(session.asking ? "cost" : "train"));
  }

  /** @param {string} source */
  function take(source) {
    router.turnTo("run");
    if (card.hidden) setText("problem", session.change("env", OWN_TASK));
    if (card.hidden) return;
    [card.open, hasArrived] = [true, true];
    // The card's own event comes later, and a reload may come sooner.
    keepDraft("source-open", "yes");
    field.replace(source.replace(/^\ufeff/, ""));
    train();
  }

  function show() {
    const { env } = session.description;
    if (card.hidden || !card.open) return;
    hasArrived = false;
    field.show(draftOf(draftName()) || settled());
    classes.replaceChildren();
    base.value = bases.some(({ id }) => id === env) ? env : USUAL_BASE;
    if (!check()) revealProblem();
  }

  const use = button("source-use", train);
  const reset = button("source-reset", () => field.replace(settled()));
  button("source-open", () => picker.click());
  button("source-save", () => {
    const name = core.classesOf(field.text).at(-1)?.[1] ?? "task";
    download(
      `${name.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase()}.py`,
      `${field.text.trimEnd()}\n`,
    );
  });
  picker.addEventListener("change", async () => {
    for (const file of picker.files ?? []) take(await textOf(file));
    picker.value = "";
  });
  [classes, base].forEach((choice) => choice.addEventListener("change", check));
  card.addEventListener("toggle", () => hasArrived || show());
  session.follow(["spec", "relabel"], show);
  show();
  return take;
}
