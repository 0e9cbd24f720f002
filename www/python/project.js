// A project in the editor: its files, and the gathering of those that its code wants.

import { core } from "../core.js";
import { isAsset, isModel } from "../views/offered.js";

/**
 * @typedef {[path: string, text: string]} ProjectFile
 * @typedef {import("../views/offered.js").Offered} Offered
 */

export const ARGUMENTS = "evotab_arguments.py";
const FIRST_TASK = "robot_task.py";
const MOST_FILES = 1000;
/** The core takes this and a cause for a file of data that could not be read. */
const UNREAD = "\x15";

/** @param {string} path */
export const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {string} path */
export const isCode = (path) => /^$|\.(py|ipynb)$/i.test(path);

/**
 * A notebook's cells are saved as the one Python file that they have become.
 * @param {ProjectFile} file
 * @returns {[string, string | Uint8Array]}
 */
export const asSaved = ([path, text]) =>
  /\.np[yz]$/i.test(path)
    ? [path, Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0))]
    : [path.replace(/\.ipynb$/i, ".py"), `${text.trimEnd()}\n`];

/**
 * Whether it seems to define an environment or a wrapper.
 * @param {string} text
 */
const holdsTask = (text) =>
  /^\s*class \w+\(.*(Env|Wrapper)\b/m.test(text) || /^\s+def _?step\(/m.test(text);

/**
 * A notebook gives its cells as one file, and then the modules that they write.
 * @param {Offered} offered
 * @param {string} path
 * @returns {Promise<ProjectFile[]>}
 */
export async function filesAt(offered, path) {
  const text = await offered.read(path);
  if (!/\.ipynb$/i.test(path)) return [[path, text]];
  const [code, modules] = core.notebookCode(text);
  return [[path, code], ...modules];
}

/**
 * The offered files that could be the task, with the likeliest first.
 * @param {Offered} offered
 */
export async function tasksAmong(offered) {
  const found = [];
  for (const path of offered.paths.filter(isCode).slice(0, MOST_FILES)) {
    const files = await filesAt(offered, path).catch(() => []);
    if (files.some(([, text]) => holdsTask(text))) found.push({ path, text: files[0][1] });
  }
  const doubt = (/** @type {{ path: string, text: string }} */ { path, text }) =>
    [/test|base|old|wrap|\.ipynb$/i.test(path), !/class \w+\(.*Env\b/.test(text)].filter(Boolean)
      .length;
  return found.sort((a, b) => doubt(a) - doubt(b)).map(({ path }) => path);
}

/**
 * The offered models that no other one includes, with the likeliest first.
 * @param {Offered} offered
 */
export async function modelsAmong(offered) {
  const paths = offered.paths.filter(isModel).slice(0, MOST_FILES);
  if (paths.length < 2) return paths;
  const texts = await Promise.all(paths.map((path) => offered.read(path).catch(() => "")));
  const includes = texts.join("").matchAll(/<include\s+file\s*=\s*["']([^"']*)/g);
  const included = [...includes].map(([, path]) => nameOf(path));
  const whole = paths.filter(
    (path, at) => /<mujoco\b/.test(texts[at]) && !included.includes(nameOf(path)),
  );
  // By custom, `scene.xml` puts a robot on a floor.
  const doubt = (/** @type {string} */ path) => Number(nameOf(path) !== "scene.xml");
  return whole.sort((a, b) => doubt(a) - doubt(b));
}

/**
 * The project that starts from this one of the offered files. A model gets a first task.
 * @param {Offered} offered
 * @param {string} path
 * @param {(files: ProjectFile[]) => string[]} wantedBy
 * @returns {Promise<ProjectFile[]>}
 */
export async function projectAt(offered, path, wantedBy) {
  const own = await filesAt(offered, path);
  if (!isModel(path)) return gathered(own, offered, wantedBy);
  const [, ...files] = await gathered(
    [[FIRST_TASK, core.firstTask(own)], ...own],
    offered,
    wantedBy,
  );
  // Only with all of its files does the model show which task suits it.
  return [[FIRST_TASK, core.firstTask(files)], ...files];
}

/**
 * The first task that a project's model would get now, if the project began as a model alone.
 * @param {ProjectFile[]} files
 */
export function firstTaskOf([[path, task], ...others]) {
  const model = others.find(([own]) => isModel(own) && task.includes(`"${own}"`));
  if (path !== FIRST_TASK || !model) return null;
  return core.firstTask([model, ...others.filter((it) => it !== model)]);
}

/**
 * Adds the offered files that the code wants, until it wants no more of them.
 * @param {ProjectFile[]} present
 * @param {Offered} offered
 * @param {(files: ProjectFile[]) => string[]} wantedBy
 */
export async function gathered(present, offered, wantedBy) {
  const files = [...present];
  while (files.length < MOST_FILES) {
    const wanted = wantedBy(files).filter((path) => files.every(([own]) => own !== path));
    let found = wanted.filter((path) => offered.paths.includes(path)).map((path) => [path, path]);
    if (!found.length) {
      // Files that come without their folders are known by their names alone.
      const isLoose = (/** @type {string} */ name) =>
        offered.paths.includes(name) && files.every(([own]) => nameOf(own) !== name);
      const loose = wanted.filter((it) => nameOf(it) !== "__init__.py" && isLoose(nameOf(it)));
      // One import may be looked for in several places, but each mesh is wanted for itself.
      const isOther = (/** @type {string} */ path, /** @type {number} */ at) =>
        isAsset(path) && loose.findIndex((it) => nameOf(it) === nameOf(path)) === at;
      found = loose.filter((path, at) => !at || isOther(path, at)).map((it) => [it, nameOf(it)]);
    }
    if (!found.length) break;
    for (const [path, from] of found) {
      const text = offered.read(from);
      files.push([path, await (isCode(path) ? text : text.catch((why) => UNREAD + why))]);
    }
  }
  return files;
}

/**
 * Takes the new version of each file that has been offered again.
 * @param {ProjectFile[]} present
 * @param {Offered} offered
 * @returns {Promise<ProjectFile[]>}
 */
export const renewed = (present, offered) =>
  Promise.all(
    present.map(async ([path, text], index) => {
      const from = [path, nameOf(path)].find((it) => index > 0 && offered.paths.includes(it));
      return /** @type {ProjectFile} */ ([path, from ? await offered.read(from) : text]);
    }),
  );

/**
 * Adds a line for each of these arguments to the project's file of arguments.
 * @param {ProjectFile[]} files
 * @param {string[]} names
 * @param {string | undefined} table The path of a table that may be meant.
 * @returns {ProjectFile[]}
 */
export function withArguments(files, names, table) {
  const head = `# Give each argument any Python value, such as {"gain": 2}, or a table's path in quotes.
import numpy as np
import pandas as pd
`;
  const earlier = files.find(([path]) => path === ARGUMENTS)?.[1] ?? head;
  const value = names.length === 1 && table ? JSON.stringify(table) : "None";
  const text = [earlier, ...names.map((name) => `${name} = ${value}`)].join("\n");
  return [...files.filter(([path]) => path !== ARGUMENTS), [ARGUMENTS, text]];
}
