// The editor of a task's Python: it is compiled as it is typed, and its problems are marked.

import { catalogue, core } from "../core.js";
import { keepDraft } from "../drafts.js";
import { fetching } from "../files.js";
import {
  bringIntoView,
  button,
  download,
  element,
  make,
  makeButton,
  option,
  setText,
  showProblem,
  typed,
} from "../views/dom.js";
import { isAsset } from "../views/offered.js";
import { grouped } from "../views/pickers.js";
import { unlessRefused } from "../views/refusals.js";
import { RobotPreview } from "../views/robot-preview.js";
import { ProjectField } from "./project-field.js";
import * as project from "./project.js";

/** @import { Diagnostic, Refusal } from "../pkg/single/evotab.js" */
/** @import { Offered } from "../views/offered.js" */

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
  const [classes, base, mains] = ["class", "base", "main"].map((id) =>
    typed(`source-${id}`, HTMLSelectElement),
  );
  const bases = catalogue.environments.filter(({ isGame, isOwn }) => !isGame && !isOwn);
  base.append(...grouped(bases));
  const trainAsShown = unlessRefused(train);
  const field = new ProjectField({ change: edited, submit: trainAsShown });
  const preview = new RobotPreview(typed("source-preview", HTMLCanvasElement));
  /** A file that has arrived is no edit of a template, whose preset would not suit it. */
  let hasArrived = false;
  /** Settings that a refusal suggested and the user accepted. @type {Record<string, string>} */
  let accepted = {};
  /** Whether another class or base is chosen than the settings hold. */
  let hasOtherChoice = false;
  /** The file whose choices are on show. A closed card is not kept up to date. */
  let [shown, isStale] = ["", true];
  let [timer, waysOn] = [0, ""];
  /** @type {Diagnostic | undefined} */
  let firstProblem;
  /** What was last dropped or opened. An edit may come to want more of it. @type {Offered | null} */
  let offered = null;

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

  /** Gives the task that the text is or goes round, and the file's own settings as pairs. */
  function choices() {
    const { description } = session;
    const { text, class: former } = description.source ?? {};
    const { env, name = former } = chooseTask();
    const isSettled = env === description.env && field.text === text && name === former;
    // A file that arrives with the same class is a later version of the one on show.
    const kept = hasArrived && name !== former ? {} : chosenForFile(description);
    const chosen = { ...kept, ...accepted, ...(classes.value && { class: classes.value }) };
    const pairs = Object.entries(chosen).map((pair) => pair.join("="));
    return { env, settings: pairs.join("&"), isSettled };
  }

  function describeText() {
    const [{ description }, { env, settings, isSettled }] = [session, choices()];
    return isSettled
      ? description
      : core.withFile(description.typed, env, field.text, settings, fileName());
  }

  /** The path of the environment's own file, or else a name for it. */
  function fileName() {
    const name = core.classesOf(field.text).at(-1)?.[1] ?? "task";
    return field.files[0][0] || `${name.replace(/(?<=[a-z])(?=[A-Z])/g, "_").toLowerCase()}.py`;
  }

  /**
   * These files, with the offered ones that the code wants under the choices on show.
   * @param {project.ProjectFile[]} files
   * @param {Offered} from
   */
  function withWanted(files, from) {
    const { env, settings } = choices();
    return project.gathered(files, from, (own) => core.wantedBy(env, own, settings));
  }

  /** Adds the offered files that the code has come to want. */
  async function gather() {
    if (!offered) return;
    const before = field.text;
    const all = await withWanted(field.files, offered);
    if (field.text === before && core.projectText(all) !== before) field.replace(all);
  }

  /** Gives the settings that the text makes, if it compiles. */
  function check() {
    clearTimeout(timer);
    let [description, problem] = [session.description, ""];
    /** @type {Partial<Refusal>} */
    let refusal = {};
    /** @type {Diagnostic[]} */
    let diagnostics;
    try {
      description = describeText();
      diagnostics = description.diagnostics;
    } catch (error) {
      refusal = /** @type {Partial<Refusal>} */ (error);
      [problem, diagnostics] = [refusal.message ?? String(error), refusal.diagnostics ?? []];
    }
    const placed = diagnostics.filter(({ line }) => line > 0);
    field.mark(placed, problem ? "error" : "warning");
    firstProblem = problem ? placed[0] : undefined;
    setText("source-problem", problem);
    const [lead, command] = refusal.throughPython ?? [];
    setText("source-python", lead ?? "");
    if (command) element("source-python").append(make("code", {}, command));
    const remedies = problem ? diagnostics.flatMap((it) => it.remedies) : [];
    const unlike = new Map(remedies.map((remedy) => [remedy.join("="), remedy]));
    const ways = [...unlike.values()].map(makeWayOn);
    const lacking = (refusal.diagnostics ?? []).flatMap(
      ({ setting }) => setting?.match(/(?<=^arg-).*/) ?? [],
    );
    if (lacking.length) ways.push(makeButton("Give its arguments", () => giveArguments(lacking)));
    // A button that is replaced between a press and its release loses the click.
    if (waysOn !== (waysOn = JSON.stringify([[...unlike.keys()], lacking])))
      element("source-ways").replaceChildren(...ways);
    const isRobot = description.canOrbit && description.source?.isWrapper === false;
    element("source-preview").hidden = !isRobot;
    preview.show(isRobot && !problem ? description : null);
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

  /** @param {string[]} keys */
  function giveArguments(keys) {
    const table = offered?.paths.find((path) => /\.(csv|tsv|npy)$/i.test(path));
    const [[, text], ...others] = field.files;
    const names = keys.map((key) => key.replaceAll("-", "_"));
    field.replace(project.withArguments([[fileName(), text], ...others], names, table));
    field.turnTo(project.ARGUMENTS);
  }

  function edited() {
    draft.text = field.text;
    clearTimeout(timer);
    timer = window.setTimeout(() => gather().catch(showProblemOfFiles).then(check), TYPING_MS);
  }

  /** @param {unknown} error */
  function showProblemOfFiles(error) {
    offered = null;
    showProblem(String(error));
  }

  function revealProblem() {
    if (firstProblem) field.reveal(firstProblem);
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
   * @param {project.ProjectFile[]} files
   * @param {() => void} then
   */
  async function arrive(files, then) {
    await router.turnTo("run");
    if (card.hidden || router.isHome) showProblem(session.change("env", OWN_TASK));
    if (card.hidden) return;
    open();
    [hasArrived, accepted] = [true, {}];
    draft.makeWayFor(() => {
      field.replace(files);
      field.turnTo("");
      then();
    });
  }

  /**
   * Starts from this one of the offered files.
   * @param {Offered} from
   * @param {string} path
   * @param {() => void} then
   */
  async function arriveFrom(from, path, then) {
    const files = await project.projectAt(from, path, (all) => core.wantedBy(OWN_TASK, all, ""));
    offered = from;
    await arrive(files, then);
  }

  /**
   * Takes those of the offered files that the project has or lacks, and gives whether any was news.
   * @param {Offered} from
   */
  async function renew(from) {
    const [before, [[path, task]]] = [field.text, field.files];
    const isUnedited = project.firstTaskOf(field.files)?.trimEnd() === task.trimEnd();
    const files = await withWanted(await project.renewed(field.files, from), from);
    if (field.text !== before || core.projectText(files) === before) return false;
    // A first task has numbers from its model, so it follows a new one unless the user has changed it.
    if (isUnedited) files[0] = [path, project.firstTaskOf(files) ?? task];
    draft.makeWayFor(() => field.replace(files));
    return true;
  }

  /** @param {Offered} from */
  async function takeFiles(from) {
    let tasks = await project.tasksAmong(from);
    const models = tasks.length ? [] : await project.modelsAmong(from);
    if (!tasks.length && !card.hidden && card.open) {
      // They may be what the project on show lacks, or new versions of its files.
      offered = from;
      if (await renew(from)) return train();
      if (!check() && !from.paths.some(project.isCode) && !models.length)
        return bringIntoView(element("source-problem"));
    }
    if (models.length) tasks = models;
    const [[own], ...others] = field.files;
    const isNewVersion = from.paths.length === 1 && project.nameOf(own) === tasks[0];
    // The new version of a task's own file keeps the model and the data that came with the old one.
    if (isNewVersion && others.length && !card.hidden && !/\.ipynb$/i.test(own))
      return arrive([[own, await from.read(tasks[0])], ...others], train);
    const [first = from.paths.find(project.isCode)] = tasks;
    if (!first)
      throw `The page has no environment that reads ${from.paths.length === 1 ? from.paths[0] : "these files"}. Drop data together with the Python file that reads it.`;
    mains.replaceChildren(...tasks.map((path) => option(path, path)));
    await arriveFrom(from, first, tasks.length < 2 ? train : offerChoice);
    element("source-main-row").hidden = tasks.length < 2;
  }

  function offerChoice() {
    element("source-main-row").hidden = false;
    apply(() => bringIntoView(element("source-main-row")));
    mains.focus({ preventScroll: true });
  }

  /**
   * Trains a file or a project, or shows what is wrong with it.
   * @param {string | Offered} source
   */
  function take(source) {
    if (typeof source !== "string") return takeFiles(source).catch(showProblemOfFiles);
    [offered, element("source-main-row").hidden] = [null, true];
    return arrive([["", source.replace(/^\ufeff/, "").replace(/\r\n?/g, "\n")]], train);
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
    field.replace(core.projectFiles(draft.settled));
  });
  button("source-save", async () => {
    const [name, files] = [
      fileName()
        .replace(/.*\//, "")
        .replace(/\.\w+$/, ""),
      field.files.filter(([path]) => !isAsset(path)),
    ];
    if (files.length === 1) return download(`${name}.py`, `${field.text.trimEnd()}\n`);
    const { zipped } = await fetching(import("../paper/zip.js"));
    if (files.length < field.files.length)
      showProblem(
        "The zip has no meshes, since the page keeps only their hulls. Add your own files to it.",
      );
    download(`${name}.zip`, zipped(files.map(project.asSaved)));
  });
  mains.addEventListener("change", () => {
    if (offered) arriveFrom(offered, mains.value, offerChoice).catch(showProblemOfFiles);
  });
  [classes, base].forEach((choice) => choice.addEventListener("change", choose));
  card.addEventListener("toggle", () => isStale && show());
  session.follow(["spec", "relabel"], show);
  return { take, apply, hasOtherChoice: () => hasOtherChoice };
}
