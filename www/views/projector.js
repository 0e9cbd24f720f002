// The stage and the curve alone, on the whole screen.

import { button, element } from "./dom.js";

/** @param {import("../router.js").Router} router */
export function offerProjector(router) {
  /** @param {boolean} isOn */
  function project(isOn) {
    if (document.body.classList.contains("projector") === isOn) return;
    document.body.classList.toggle("projector", isOn);
    dispatchEvent(new Event("resize"));
    scrollTo({ top: 0 });
    element(isOn ? "leave-projector" : "train").focus();
    // Without leave to fill the screen, it fills the window.
    if (isOn) document.documentElement.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement) document.exitFullscreen();
  }
  button("projector", () => project(true));
  button("leave-projector", () => project(false));
  document.addEventListener("fullscreenchange", () => document.fullscreenElement || project(false));
  addEventListener("keydown", ({ key }) => key === "Escape" && project(false));
  router.follow(
    ["spec"],
    () => (router.kind !== "run" || router.room || router.isHome) && project(false),
  );
}
