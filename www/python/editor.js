// The editor of a task's Python: it is compiled as it is typed, and its problems are marked.

import { catalogue, core } from "../core.js";
import { keepDraft } from "../drafts.js";
import {
  bringIntoView,
  button,
  download,
  element,
  make,
  option,
  setText,
  showProblem,
  typed,
} from "../views/dom.js";
import { grouped } from "../views/pickers.js";
import { unlessRefused } from "../views/refusals.js";
import { PythonField } from "./code-mirror.js";

const OWN_TASK = "Python";
const USUAL_BASE = "CartPole-v1";
const TYPING_MS = 300;

/**
 * The file's own settings that the user has set. The others follow the file, so that a new default counts.
 * @param {import("../pkg/single/evotab.js").Description} description
 */
function chosenForFile({ controls }) {
  const chosen = controls.filter((it) => it.group === "File" && it.changed && !it.isFile);
  return Object.fromEntries(chosen.map(({ setting, value }) => [setting.key, value]));
}

/**
 * @param {import("../router.js").Router} router
 * @param {import("../views/file-draft.js").FileDraft} draft
 */
export function showEditor(router, draft) {
  const session = router.activities.run;
  const card = typed("source-card", HTMLDetailsElement);
  const [classes, base] = ["class", "base"].map((id) => typed(`source-${id}`, HTMLSelectElement));
  const bases = catalogue.environments.filter(({ isGame, isOwn }) => !isGame && !isOwn);
  base.append(...grouped(bases));
  const trainAsShown = unlessRefused(train);
  const field = new PythonField(element("source-text"), { change: edited, submit: trainAsShown });
  /** A file that has arrived is no edit of a template, whose preset would not suit it. */
  let hasArrived = false;
  /** Settings that a refusal suggested and the user accepted. @type {Record<string, string>} */
  let accepted = {};
  /** Whether another class or base is chosen than the settings hold. */
  let hasOtherChoice = false;
  /** The file whose choices are on show. A closed card is not kept up to date. */
  let [shown, isStale] = ["", true];
  let timer = 0;
  /** The line of the first problem, or 0. */
  let faultyLine = 0;

  /** Fills the choice of class, and gives the chosen one with the task that it is or goes round. */
  function chooseTask() {
    const { env, source } = session.description;
    const [all, name] = [core.classesOf(field.text), classes.selectedOptions[0]?.text];
    classes.replaceChildren(
      option("", "Choose one"),
      ...all.map(([id, title]) => option(id, title)),
    );
    const chosen =
      all.length === 1 ? all[0] : all.find(([, own]) => own === (name ?? source?.class));
    classes.value = all.length > 1 ? (chosen?.[0] ?? "") : "";
    const isAlone = all.every(([, , isWrapper]) => isWrapper);
    const wraps = all.length ? isAlone : !source || source.isWrapper;
    const isTemplate = !hasArrived && source && !bases.some(({ id }) => id === env);
    const isKept = isTemplate && source.isWrapper === wraps;
    element("source-class-row").hidden = all.length < 2;
    element("source-base-row").hidden = !wraps || Boolean(isKept);
    return { env: isKept ? env : wraps ? base.value : OWN_TASK, name: chosen?.[1] };
  }

  function describeText() {
    const { description } = session;
    const { text, class: former } = description.source ?? {};
    const { env, name = former } = chooseTask();
    if (env === description.env && field.text === text && name === former) return description;
    // A file that arrives with the same class is a later version of the one on show.
    const kept = hasArrived && name !== former ? {} : chosenForFile(description);
    const chosen = { ...kept, ...accepted, ...(classes.value && { class: classes.value }) };
    const pairs = Object.entries(chosen).map((pair) => pair.join("="));
    return core.withFile(description.typed, env, field.text, pairs.join("&"));
  }

  /** Gives the settings that the text makes, if it compiles. */
  function check() {
    clearTimeout(timer);
    let [description, problem] = [session.description, ""];
    /** @type {import("../pkg/single/evotab.js").Diagnostic[]} */
    let diagnostics;
    try {
      description = describeText();
      diagnostics = description.diagnostics;
    } catch (error) {
      const refusal = /** @type {Partial<import("../pkg/single/evotab.js").Refusal>} */ (error);
      [problem, diagnostics] = [refusal.message ?? String(error), refusal.diagnostics ?? []];
    }
    const placed = diagnostics.filter(({ line }) => line > 0);
    field.mark(placed, problem ? "error" : "warning");
    faultyLine = (problem && placed[0]?.line) || 0;
    setText("source-problem", problem);
    const remedies = problem ? diagnostics.flatMap((it) => it.remedies) : [];
    const unlike = new Map(remedies.map((remedy) => [remedy.join("="), remedy]));
    element("source-ways").replaceChildren(...[...unlike.values()].map(makeWayOn));
    use.disabled = Boolean(problem);
    reset.hidden = field.text === draft.settled;
    return problem ? null : description;
  }

  /**
   * A file that is refused has no controls under Settings yet.
   * @param {[key: string, value: string]} setting
   */
  function makeWayOn([key, value]) {
    const onclick = () => {
      accepted[key] = value;
      train();
    };
    return make("button", { onclick }, `Train it with ${key}=${value}`);
  }

  function edited() {
    draft.text = field.text;
    clearTimeout(timer);
    timer = window.setTimeout(check, TYPING_MS);
  }

  function revealProblem() {
    if (faultyLine) field.reveal(faultyLine);
  }

  function open() {
    card.open = true;
    // The card's own event comes later, and a reload may come sooner.
    keepDraft("source-open", "yes");
    if (isStale) show();
  }

  /** @param {() => void} then Is called once the settings hold the editor's text. */
  function apply(then) {
    open();
    const description = check();
    if (!description) {
      revealProblem();
      bringIntoView(card);
      return bringIntoView(element("source-problem"));
    }
    [hasArrived, hasOtherChoice, accepted] = [false, false, {}];
    draft.settleAs(description);
    then();
  }

  function train() {
    apply(() => {
      bringIntoView(element(session.asking ? "cost" : "train"));
      if (!session.asking) session.train();
    });
  }

  /**
   * Trains a file, or shows what is wrong with it.
   * @param {string} source
   */
  async function take(source) {
    await router.turnTo("run");
    if (card.hidden || router.isHome) showProblem(session.change("env", OWN_TASK));
    if (card.hidden) return;
    open();
    [hasArrived, accepted] = [true, {}];
    draft.makeWayFor(() => {
      field.replace(source.replace(/^\ufeff/, ""));
      train();
    });
  }

  function show() {
    const { env, source } = session.description;
    const isOther = shown !== (shown = `${draft.name()} ${source?.class}`);
    if (isOther) {
      [hasArrived, hasOtherChoice, accepted] = [false, false, {}];
      classes.replaceChildren();
      base.value = bases.some(({ id }) => id === env) ? env : USUAL_BASE;
    }
    isStale = card.hidden || !card.open;
    if (isStale) return;
    field.show(draft.text);
    if (!check()) revealProblem();
  }

  function choose() {
    // The wrapper that the editor starts from is not in the settings until it has been trained.
    hasOtherChoice = check() !== session.description && Boolean(session.description.source);
    session.tell("progress");
  }

  const use = button("source-use", trainAsShown);
  const reset = button("source-reset", () => {
    [hasArrived, accepted] = [false, {}];
    classes.replaceChildren();
    field.replace(draft.settled);
  });
  button("source-save", () => {
    const name = core.classesOf(field.text).at(-1)?.[1] ?? "task";
    download(
      `${name.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase()}.py`,
      `${field.text.trimEnd()}\n`,
    );
  });
  [classes, base].forEach((choice) => choice.addEventListener("change", choose));
  card.addEventListener("toggle", () => isStale && show());
  session.follow(["spec", "relabel"], show);
  return { take, apply, hasOtherChoice: () => hasOtherChoice };
}
