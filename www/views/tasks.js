// The gallery in which a run's task is chosen.

import { catalogue, compiler } from "../core.js";
import { Thumbnails } from "../stage/thumbnails.js";
import { button, element, make, setText, typed } from "./dom.js";
import { taskTitle } from "./format.js";
import { pick } from "./pickers.js";
import { summaryOf } from "./task-summary.js";

const ORDER = [
  "Robots",
  "Classic control",
  "Landing and walking",
  "Deceptive",
  "Games",
  "Your own, in Python",
];
/** A robot at rest hides one leg behind the other. */
const RESTLESS = "&init=lecun&seed=2";

/** @param {import("../router.js").Router} router */
export function showTasks(router) {
  const session = router.activities.run;
  const [dialog, thumbnails] = [typed("tasks", HTMLDialogElement), new Thumbnails()];

  /** @param {import("../pkg/single/evotab.js").Named} task */
  function card({ id, title, summary, group, isOwn }) {
    const picture = thumbnails.make(async () => {
      if (isOwn) await compiler.load();
      return isOwn && !compiler.isLoaded ? "" : `env=${id}${group === ORDER[0] ? RESTLESS : ""}`;
    });
    const onclick = () => {
      dialog.close();
      if (router.isHome) router.offerTask(id);
      else pick(session, "env", id);
    };
    return make("button", { value: id, title: summary, onclick }, picture, title);
  }
  const groups = ORDER.map((heading) => {
    const own = catalogue.environments.filter((it) => (it.isGame ? "Games" : it.group) === heading);
    return make("section", {}, make("h3", {}, heading), make("div", {}, ...own.map(card)));
  });
  element("task-groups").append(...groups);

  function open() {
    for (const each of dialog.querySelectorAll("button"))
      each.ariaCurrent = each.value === chooser.value && !router.isHome ? "true" : null;
    dialog.showModal();
  }
  const chooser = button("env", () => chooser.ariaDisabled === "true" || open());
  button("home-tasks", open);
  button("close-tasks", () => dialog.close());
  // The backdrop counts as the dialog itself, and lies outside its box.
  dialog.addEventListener("click", ({ target, clientX: x, clientY: y }) => {
    const { left, top, right, bottom } = dialog.getBoundingClientRect();
    if (target === dialog && (x < left || x > right || y < top || y > bottom)) dialog.close();
  });

  session.follow(["spec"], () => {
    const { env, fixed, ownName } = session.description;
    const title = taskTitle(env);
    Object.assign(chooser, { value: env, ariaDisabled: String(fixed.includes("env")) });
    chooser.classList.toggle("fixed", fixed.includes("env"));
    setText("env-title", title);
    setText("env-name", `${ownName ?? title}.`);
    setText("env-summary", ownName ? "" : summaryOf(session.description));
  });
}
