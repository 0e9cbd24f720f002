// A robot or a Gymnasium project that is dropped, pasted or opened anywhere on the page.

import { EMBEDDED } from "../address.js";
import { core } from "../core.js";
import { button, fileButton, showProblem, typed } from "./dom.js";
import { Offered, droppedFiles, isAsset, isModel } from "./offered.js";

const KINDS =
  "a Gymnasium file (.py), a notebook, a project’s folder or zip, a robot’s model (.xml) or a saved run (.evotab), which are the files that the page opens";
const OF_PROJECTS = /\.(py|ipynb|zip|csv|tsv|dat|data|np[yz]|stl|obj)$/i;

/** @param {string} text */
const kindOfText = (text) =>
  /^\s*class \w+.*:/m.test(text) ? "python" : text.includes("<mujoco") ? "robot" : null;

/**
 * @param {import("../router.js").Router} router
 * @param {(mjcf: string) => void} takeRunner
 * @param {ReturnType<typeof import("./source.js").showSource>} source
 */
export function takeTaskFiles(router, takeRunner, source) {
  const take = {
    python: source.take,
    /** A planar runner follows a built-in robot's rules, and any other model needs a task in Python. */
    robot: (/** @type {string} */ mjcf, name = "robot.xml") =>
      core.isRunner(mjcf) && !source.mentions(name)
        ? takeRunner(mjcf)
        : source.take(Offered.ofText(name, mjcf)),
  };

  /** @param {[path: string, file: File][]} files */
  async function open(files) {
    if (!files.length) throw "The folder is empty.";
    const [[name, first]] = files;
    if (/\.evotab$/i.test(name) && !name.includes("/"))
      return router.library?.import(first, () => router.turnToSaved());
    const isProject = files.length > 1 && files.some(([path]) => isModel(path));
    if (
      isProject ||
      files.some(([path]) => OF_PROJECTS.test(path)) ||
      (isAsset(name) && source.mentions(name))
    )
      return take.python(await Offered.of(files));
    const model = first.name.replace(/\.txt$/i, "");
    if (!isModel(model) && !/\.txt$/i.test(name)) throw `${name} is not ${KINDS}.`;
    const offered = await Offered.of([[first.name, first]]);
    const text = await offered.read(first.name);
    if (isModel(model)) return take.robot(text, model);
    const kind = /\.py\.txt$/i.test(name) ? "python" : kindOfText(text);
    if (kind) return take[kind](text);
    if (!/^[\s#]*[-+.\d]/m.test(text)) throw `${name} is not ${KINDS}.`;
    take.python(offered);
  }

  /** @param {Promise<[string, File][]> | [string, File][]} files */
  const tryToOpen = (files) =>
    Promise.resolve(files)
      .then(open)
      .catch((error) => showProblem(String(error)));

  fileButton("robot-open", "robot-file", (file) => tryToOpen([[file.name, file]]));
  for (const [id, inputId] of [
    ["source-open", "source-file"],
    ["source-open-folder", "source-folder"],
  ]) {
    const input = typed(inputId, HTMLInputElement);
    button(id, () => input.click());
    input.addEventListener("change", () => {
      const files = [...(input.files ?? [])];
      input.value = "";
      if (files.length)
        tryToOpen(files.map((file) => [file.webkitRelativePath || file.name, file]));
    });
  }

  const takesFiles = () => !EMBEDDED && !router.room;
  addEventListener("dragover", (event) => {
    if (takesFiles() && event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  // Before the editor, which would put the file's text in the middle of its own.
  addEventListener(
    "drop",
    (event) => {
      if (!takesFiles() || !event.dataTransfer?.files.length) return;
      event.preventDefault();
      event.stopPropagation();
      tryToOpen(droppedFiles(event.dataTransfer));
    },
    { capture: true },
  );
  addEventListener("paste", (event) => {
    const [text, { target }] = [event.clipboardData?.getData("text") ?? "", event];
    const isTyping = target instanceof Element && target.closest("input, textarea, .cm-editor");
    if (!takesFiles() || isTyping || event.defaultPrevented) return;
    const kind = kindOfText(text);
    if (kind) take[kind](text);
  });
}
