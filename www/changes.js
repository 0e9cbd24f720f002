// What becomes of a run's settings when one control is changed.

import { core } from "./core.js";
import { draftOf, keepDraft } from "./drafts.js";

/** @import { Description } from "./pkg/single/evotab.js" */

const list = new Intl.ListFormat("en-GB");

/** It is asked to keep them with every report. */
let lastKept = "";

/**
 * Notes how a task was left, with any drawing or file.
 * @param {Description} description
 */
export function keepTask({ env, typed }) {
  if (lastKept !== (lastKept = typed)) keepDraft(`task-${env}`, core.briefed(typed, {}));
}

/**
 * A task as it was left, if it has been on show in this tab.
 * @param {string} env
 */
export function taskAsLeft(env) {
  const spec = draftOf(`task-${env}`);
  try {
    return spec ? core.describe(spec) : null;
  } catch {
    return null;
  }
}

/**
 * What a change of one setting took away beside that setting's value, in words.
 * @param {Description} before
 * @param {Description} after
 * @param {string} key
 */
export function lossBetween(before, after, key) {
  if (after.env !== before.env) return "";
  const lost = before.controls.filter(
    ({ setting, value: old, numbers, changed: wasChosen, isFile }) => {
      const { value: now = "", numbers: left = [] } =
        after.controls.find((each) => each.setting.key === setting.key) ?? {};
      if (setting.key !== key) return wasChosen && now !== old && setting.key !== "class";
      if (isFile) return wasChosen && ["standard", ""].includes(now);
      return key === "payoffs" && left.length < numbers.length;
    },
  );
  const names = lost.map(({ setting, value: old }) =>
    old.length > 16 ? `the former ${setting.key}` : `${setting.key}=${old}`,
  );
  return lost.length ? `That dropped ${list.format(names)}.` : "";
}

/**
 * @param {Description} before
 * @param {string} key
 * @param {string} value
 * @returns {{ description: Description, loss: string }} With what else it took away, in words.
 */
export function changed(before, key, value) {
  const description = core.change(before.typed, key, value);
  if (key !== "env") return { description, loss: lossBetween(before, description, key) };
  keepTask(before);
  return { description: taskAsLeft(value) ?? description, loss: "" };
}
