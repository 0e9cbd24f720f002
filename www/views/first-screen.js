// Gives the stage and the curve of a plain run what is left of the first screen.

import { EMBEDDED } from "../address.js";
import { element } from "./dom.js";

/** The edge of the next card shows, as a sign that there is more. */
const MARGIN = 22;

/** @param {import("../router.js").Router} router */
export function fitFirstScreen(router) {
  const panels = element("run-panels");
  function fit() {
    const isPlain = !EMBEDDED && !router.lesson && !router.activities.run.isHandedOut;
    const isProjected = document.body.classList.contains("projector");
    document.body.classList.toggle("fitted", isProjected || (isPlain && router.kind === "run"));
    const top = panels.getBoundingClientRect().top + scrollY;
    // Unlike `innerHeight`, this stays as it is when a phone's bars slide away.
    const room = document.documentElement.clientHeight - top - MARGIN;
    panels.style.setProperty("--room", `${Math.floor(room)}px`);
  }
  const sizes = new ResizeObserver(() => requestAnimationFrame(fit));
  document.querySelectorAll(".masthead, main").forEach((it) => sizes.observe(it));
  addEventListener("resize", fit);
  router.follow(["spec"], fit);
}
