// The sentence that describes the task on show.

import { core } from "../core.js";
import { taskOf } from "./format.js";

/**
 * A game's own sentence is about its payoffs, and may be false of any others.
 * @param {import("../router.js").Router["active"]["description"]} description
 */
export function summaryOf(description) {
  const hasOwnPayoffs =
    "arms" in description
      ? description.arms.some(({ settings }) => "payoffs" in core.pairsOf(settings))
      : description.controls.some(({ setting, changed }) => changed && setting.key === "payoffs");
  return hasOwnPayoffs
    ? "The payoffs have been edited, so this may be another kind of game than its name says."
    : (taskOf(description.env)?.summary ?? "");
}
