// Naming the present run, the list of saved ones, and opening a link or a file.

import { core } from "../core.js";
import { fillField, keepDraft, keepField } from "../drafts.js";
import {
  caption,
  download,
  element,
  fileButton,
  fileNameOf,
  make,
  makeButton,
  onSubmit,
  setText,
  showProblem,
  typed,
} from "./dom.js";
import { methodTitle, taskTitle } from "./format.js";

/** @import { SavedRun } from "../saved/store.js" */
/** @import { Library } from "../saved/library.js" */

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/**
 * @param {SavedRun} run
 * @param {import("../router.js").Router} router
 * @param {Library} library
 */
function makeRow(run, router, library) {
  const { env = "", algo = "", seed } = core.pairsOf(run.typed);
  const what = `${run.task ?? taskTitle(env)}, ${methodTitle(algo)}`;
  const name = make("input", {
    value: run.name,
    placeholder: what,
    maxLength: 120,
    ariaLabel: `Name of the saved run: ${what}`,
  });
  name.addEventListener("change", () => library.rename(run, name.value.trim()));
  const facts = caption("");
  const remove = make("button", {}, "Delete");
  remove.addEventListener("blur", () => (remove.textContent = "Delete"));
  remove.addEventListener("click", async ({ detail }) => {
    if (remove.textContent === "Delete") remove.textContent = "Really delete?";
    // The second half of a double click is no answer.
    else if (detail < 2) {
      const putBack = await library.remove(run);
      if (putBack) router.offerUndo(`“${run.name || what}” was deleted.`, putBack);
    }
  });
  const save = () =>
    library.download(run, (file) =>
      download(`${run.name || `${fileNameOf(run.task ?? env)}-${algo}`}.evotab`, file),
    );
  const prepare = () => {
    router.turnToSaved();
    scrollTo({ top: 0 });
    return true;
  };
  const open = () => library.open(run, prepare);
  const actions = [makeButton("Open", open), makeButton("Download", save), remove];
  const row = make("li", {}, name, facts, make("div", { className: "actions" }, ...actions));

  /** Rows are updated in place, so that a save under way does not take a click or the keyboard. */
  function update(/** @type {SavedRun} */ latest) {
    if (latest.name !== run.name && document.activeElement !== name) name.value = latest.name;
    run = latest;
    const reached = `iteration ${run.iteration} of ${run.iterations}`;
    facts.textContent = [
      what,
      `seed ${seed}`,
      reached,
      when.format(run.savedAt),
      run.bytes < 1e6 ? `${Math.ceil(run.bytes / 1e3)} kB` : `${(run.bytes / 1e6).toFixed(1)} MB`,
    ].join(" · ");
  }
  return { row, update };
}

/**
 * @param {import("../router.js").Router} router
 * @param {Library} library
 */
export function showSavedRuns(router, library) {
  const { session } = library;
  const [name, link] = ["run-name", "open-link"].map((id) => typed(id, HTMLInputElement));
  /** @type {Map<string, ReturnType<typeof makeRow>>} */
  const rows = new Map();

  [name, link].forEach(keepField);
  /** The present run's. Anything else in the field is a draft, and stays. */
  let given = "";
  onSubmit("name-form", () => {
    keepDraft(name.id, "");
    library.nameCurrent((given = name.value = name.value.trim()));
  });
  onSubmit("link-form", () => router.prepare(link.value)?.then(openLink) ?? openLink());
  function openLink() {
    try {
      const found = router.describe(link.value);
      // A shared link goes into the address whole, with its fingerprint.
      const spec =
        found?.claim === "none"
          ? found.typed
          : link.value.slice(link.value.lastIndexOf("#") + 1).replace(/\s/g, "");
      setText("link-problem", "");
      fillField(link, "");
      router.visit(spec);
    } catch (error) {
      setText("link-problem", String(error));
    }
  }
  fileButton("import", "import-file", (file) => library.import(file, () => router.turnToSaved()));

  function show() {
    setText("storage-notice", library.notice);
    const card = typed("library", HTMLDetailsElement);
    const isNews = library.problem && library.problem !== element("library-problem").textContent;
    setText("library-problem", library.problem);
    if (isNews) card.open = true;
    // A lesson may conceal the list, and a file can still be dropped on the page.
    if (isNews && card.getClientRects().length === 0) showProblem(library.problem);
    const isDraft = name.value !== given;
    given = library.current?.name ?? "";
    if (!isDraft) name.value = given;
    const { runs } = library;
    for (const [id, { row }] of rows) {
      if (runs.every((run) => run.id !== id) && rows.delete(id)) row.remove();
    }
    for (const run of [...runs].reverse()) {
      const entry = rows.get(run.id) ?? makeRow(run, router, library);
      if (!rows.has(run.id)) element("saved-runs").prepend(entry.row);
      rows.set(run.id, entry);
      entry.update(run);
      entry.row.ariaCurrent = String(run.id === library.current?.id);
    }
    element("library-note").textContent = runs.length ? `${runs.length} saved` : "";
  }
  library.addEventListener("change", show);
  element("library").addEventListener("toggle", () => library.refresh());
  session.follow(
    ["progress"],
    () => (typed("keep", HTMLButtonElement).disabled = !session.progress),
  );
  show();
}
