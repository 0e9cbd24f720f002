// The classroom: a card for each lesson and each ready run.

import { catalogue, compiler, core } from "../core.js";
import { Thumbnails } from "../stage/thumbnails.js";
import { caption, element, make, setText } from "../views/dom.js";
import { GALLERY } from "./gallery.js";
import { LESSONS } from "./lessons/index.js";
import { addressOf } from "./places.js";

/** @param {string} link */
const firstRunOf = (link) =>
  core.kindOf(link) === "run" ? link : core.describeStudy(link).arms[0].typed;

/** @param {import("../router.js").Router} router */
export function showShelves(router) {
  const thumbnails = new Thumbnails();

  /** @type {(words: { title: string, summary: string }, address: string, pictured: string) => HTMLElement} */
  function card({ title, summary }, address, pictured) {
    const canvas = thumbnails.make(async () => {
      const loading = compiler.neededBy(() => firstRunOf(pictured));
      await loading;
      return loading && !compiler.isLoaded ? "" : firstRunOf(pictured);
    });
    const words = [make("h3", {}, title), caption(summary)];
    const link = make("a", { href: `#${address}`, className: "card" }, canvas, ...words);
    link.addEventListener("click", (event) => {
      if (event.ctrlKey || event.metaKey || event.shiftKey) return;
      event.preventDefault();
      router.visit(address);
    });
    return make("li", {}, link);
  }

  const numbered = LESSONS.map((lesson, index) =>
    card(
      { ...lesson, title: `${index + 1}. ${lesson.title}` },
      addressOf(lesson),
      lesson.steps[lesson.pictured ?? 0].spec,
    ),
  );
  element("lessons").append(...numbered);
  const papers = catalogue.experiments.map(({ title, paper, robots: [[, spec]] }) =>
    card({ title, summary: paper }, spec, spec),
  );
  element("papers").append(...papers);
  element("gallery").append(...GALLERY.map((run) => card(run, run.spec, run.spec)));
  router.follow(["spec"], () => setText("classroom-problem", router.complaint));
}
