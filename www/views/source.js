// The card of a task's Python, or of a wrapper for it. Its editor is loaded when it first opens.

import { compiler } from "../core.js";
import { draftOf, keepDraft } from "../drafts.js";
import { element, setText, typed } from "./dom.js";

/**
 * @param {import("../router.js").Router} router
 * @param {import("../pkg/single/evotab.js").Catalogue} catalogue
 * @returns {(source: string) => void} Trains a file, or shows what is wrong with it.
 */
export function showSource(router, catalogue) {
  const session = router.activities.run;
  const card = typed("source-card", HTMLDetailsElement);
  /** @type {Promise<((source: string) => void) | void> | null} */
  let editor = null;

  function load() {
    editor ??= Promise.all([import("../python/editor.js"), compiler.load()]).then(
      ([{ showEditor }]) => showEditor(router, catalogue),
      (error) => {
        editor = null;
        setText("source-problem", `The editor did not load (${error}).`);
      },
    );
    return editor;
  }
  card.addEventListener("toggle", () => {
    keepDraft("source-open", card.open ? "yes" : "");
    if (card.open) load();
  });
  card.open = Boolean(draftOf("source-open"));

  let shown = "";
  session.follow(["spec", "relabel"], () => {
    const { env, source, takesSource, controls } = session.description;
    card.hidden = !takesSource;
    setText("source-name", source && !source.isWrapper ? "The task’s Python" : "Edit the reward");
    setText(
      "open-source-name",
      source && !source.isWrapper ? "Edit the task and its reward" : "Edit the reward",
    );
    element("source-note").textContent = source?.class ?? "";
    const isStarter = env === "Python" && !controls.some((it) => it.isFile && it.changed);
    if (shown !== (shown = env) && isStarter) card.open = true;
  });
  return async (source) => (await load())?.(source);
}
