// A robot or a Gymnasium file that is dropped, pasted or opened anywhere on the page.

import { EMBEDDED } from "../address.js";
import { fileButton, showProblem } from "./dom.js";

/** The core's limits. A longer file is not even read, since it would only stall an editor. */
const [LONGEST_MODEL, LONGEST_SOURCE] = [200_000, 2_000_000];
const KINDS =
  "a Gymnasium file (.py), a robot’s model (.xml) or a saved run (.evotab), which are the files that the page opens";
const NOTEBOOK =
  "is a notebook. Copy the cells with your environment and its imports, and paste them on this page.";

/**
 * @param {File} file
 * @returns {Promise<string>}
 */
const textOf = (file) =>
  new Promise((resolve, reject) => {
    // Unlike `file.text()`, it heeds a byte-order mark, as Windows writes before UTF-16.
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result));
    reader.onerror = () => reject(reader.error);
    reader.readAsText(file);
  });

/** @param {string} name */
const kindOfName = (name) =>
  /\.(xml|mjcf)(\.txt)?$/i.test(name) ? "robot" : /\.py(\.txt)?$/i.test(name) ? "python" : null;

/** @param {string} text */
const kindOfText = (text) =>
  /^\s*class \w+.*:/m.test(text) ? "python" : text.includes("<mujoco") ? "robot" : null;

/**
 * @param {import("../router.js").Router} router
 * @param {{ robot: (mjcf: string) => void, python: (source: string) => void }} take
 */
export function takeTaskFiles(router, take) {
  /** @param {File} file */
  async function open(file) {
    const { name, size } = file;
    if (/\.evotab$/i.test(name)) return router.library?.import(file, () => router.turnToSaved());
    if (/\.ipynb$/i.test(name)) return showProblem(`${name} ${NOTEBOOK}`);
    const named = kindOfName(name);
    if (!named && !/\.txt$/i.test(name)) return showProblem(`${name} is not ${KINDS}.`);
    const longest = /\.py$/i.test(name) ? LONGEST_SOURCE : LONGEST_MODEL;
    if (size > longest) {
      const [own, most] = [size, longest].map((bytes) => bytes.toLocaleString("en"));
      return showProblem(`${name} has ${own} bytes, and the limit is ${most}.`);
    }
    const text = await textOf(file).catch((error) =>
      showProblem(`${name} could not be read. ${error.message}`),
    );
    if (text === undefined) return;
    const kind = named ?? kindOfText(text);
    if (kind) take[kind](text);
    else showProblem(`${name} is not ${KINDS}.`);
  }

  for (const editor of ["source", "robot"]) fileButton(`${editor}-open`, `${editor}-file`, open);

  const takesFiles = () => !EMBEDDED && !router.room;
  addEventListener("dragover", (event) => {
    if (takesFiles() && event.dataTransfer?.types.includes("Files")) event.preventDefault();
  });
  // Before the editor, which would put the file's text in the middle of its own.
  addEventListener(
    "drop",
    (event) => {
      const file = event.dataTransfer?.files[0];
      if (!takesFiles() || !file) return;
      event.preventDefault();
      event.stopPropagation();
      open(file);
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
