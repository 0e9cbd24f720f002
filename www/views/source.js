// The card of a task's Python, or of a wrapper for it. Its editor is loaded when it first opens.

import { catalogue, compiler } from "../core.js";
import { draftOf, keepDraft } from "../drafts.js";
import { fetching } from "../files.js";
import { wrapperFor } from "../python/wrappers.js";
import { button, element, setText, showProblem, typed } from "./dom.js";
import { FileDraft } from "./file-draft.js";

/** @typedef {ReturnType<typeof import("../python/editor.js").showEditor>} Editor */

/**
 * @param {import("../router.js").Router} router
 */
export function showSource(router) {
  const session = router.activities.run;
  const card = typed("source-card", HTMLDetailsElement);
  const draft = new FileDraft(router, card, {
    key: "source",
    draftName: (env, word) => `source-${env}-${word?.slice(-40)}`,
    textOf: (description) => description.source?.text ?? wrapperFor(description),
  });
  /** @type {Editor | null} */
  let editor = null;
  /** @type {Promise<unknown> | null} */
  let loading = null;

  /**
   * Acts at once if the editor is there.
   * @param {(editor: Editor) => void} action
   */
  async function withEditor(action) {
    loading ??= Promise.all([fetching(import("../python/editor.js")), compiler.load()]).then(
      ([{ showEditor }]) => (editor = showEditor(router, draft)),
      (error) => {
        loading = null;
        showProblem(`The editor did not load (${error}).`);
      },
    );
    if (!editor) await loading;
    if (editor) action(editor);
  }
  card.addEventListener("toggle", () => {
    keepDraft("source-open", card.open ? "yes" : "");
    if (card.open) withEditor(() => {});
  });
  card.open = Boolean(draftOf("source-open"));

  session.editors.push({
    isPending: () => draft.isPending || Boolean(editor?.hasOtherChoice()),
    apply: (then) => withEditor(({ apply }) => apply(then)),
  });
  const original = button("source-original", () => showProblem(draft.dropForOriginal()));

  let shown = "";
  session.follow(["spec", "relabel"], () => {
    const { env, source, takesSource, fixed } = session.description;
    const isTask = source && !source.isWrapper;
    card.hidden = !takesSource;
    setText("source-name", isTask ? "The task’s Python" : "Edit the reward");
    setText("open-source-name", isTask ? "Edit the task and its reward" : "Edit the reward");
    element("source-note").textContent = source?.class ?? "";
    const isTemplate = catalogue.environments.some(({ id, isOwn }) => id === env && isOwn);
    original.textContent = isTemplate ? "Back to the original" : "Remove the wrapper";
    original.hidden = !draft.isOwn || fixed.includes("source");
    const isStarter = env === "Python" && !draft.isOwn;
    if ((shown !== (shown = env) && isStarter) || draft.isPending) card.open = true;
  });
  return {
    /** Trains a file, or shows what is wrong with it. @param {string | import("./offered.js").Offered} source */
    take: (source) => withEditor(({ take }) => take(source)),
    /** Whether the project in the open editor names this file. @param {string} name */
    mentions: (name) => card.open && !card.hidden && draft.text.includes(name),
  };
}
