// Under Share: the code and the models that a link carries, unpacked from that very link.

import { core } from "../core.js";
import { element, make, setText, typed } from "./dom.js";
import { previewOf } from "./format.js";

/**
 * @param {string} link
 * @returns {[text: string, what: string][]} Each file once, however many arms have it.
 */
function unpacked(link) {
  const runs =
    core.kindOf(link) === "run" ? [link] : core.describeStudy(link).arms.map((arm) => arm.typed);
  const unlike = new Map(runs.map((run) => [core.filesIn(run).join(), run]));
  /** @type {Map<string, string>} */
  const texts = new Map();
  for (const run of unlike.values()) {
    const { source, mjcf, controls } = core.describe(run);
    const holds = (/** @type {string} */ key) =>
      controls.some(({ setting, changed }) => setting.key === key && changed);
    for (const [path, text] of source && holds("source") ? core.projectFiles(source.text) : []) {
      const isData = /\.(?!py$|ipynb$)\w+$/i.test(path);
      texts.set(isData ? previewOf(path, text) : text, path || `The Python of ${source?.class}`);
    }
    if (mjcf && holds("model")) texts.set(mjcf, "The robot’s model");
  }
  return [...texts];
}

/** @returns {(link: string) => void} Follows the link that is on offer. */
export function showCarried() {
  const card = typed("carried", HTMLDetailsElement);
  let [offered, shown] = ["", ""];

  function show() {
    const files = core.filesIn(offered).join();
    card.hidden = !files;
    // Building anew with each iteration would undo a selection or a scroll.
    if (card.hidden || !card.open || files === shown) return;
    shown = files;
    const blocks = unpacked(offered).flatMap(([text, what]) => [
      make("h3", {}, what),
      make("pre", { tabIndex: 0, role: "group", ariaLabel: what }, text),
    ]);
    element("carried-files").replaceChildren(...blocks);
  }
  card.addEventListener("toggle", show);

  return (link) => {
    offered = link;
    show();
    const whole = "The .evotab file also holds the whole text of your code, data or model.";
    setText("run-file-note", card.hidden ? "" : whole);
  };
}
