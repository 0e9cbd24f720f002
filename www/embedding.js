// In an iframe: train only while in view, and tell the host the state and the height.

import { addressOf } from "./classroom/places.js";
import { element } from "./views/dom.js";

/**
 * @param {import("./router.js").Router} router
 * @param {string} spec
 */
export function embed(router, spec) {
  document.documentElement.classList.add("embedded");
  router.open({ spec, left: null }, { train: false });
  const waits = router.room || router.lesson || router.activities.run.waits;

  /** What to do on coming into view. @type {(() => void) | null} */
  let onReturn =
    spec && !waits
      ? () => router.active.state === "idle" && !router.active.asking && router.active.train()
      : null;
  new IntersectionObserver((entries) => {
    const activity = router.active;
    if (entries.at(-1)?.isIntersecting) {
      onReturn?.();
      onReturn = null;
    } else if (activity.state === "running") {
      activity.pause();
      onReturn = () => activity.state !== "done" && activity.resume();
    }
  }).observe(document.body);

  let told = "";
  function tell() {
    const { state, status, address } = router.active;
    const height = Math.ceil(document.documentElement.getBoundingClientRect().height);
    const message = {
      type: "evotab",
      state,
      height,
      fingerprint: state === "done" ? status.fingerprint : null,
    };
    // Nothing in it is private, and the host may be any site.
    if (told !== JSON.stringify(message)) parent.postMessage(message, "*");
    told = JSON.stringify(message);
    const whole = router.lesson ? addressOf(router.lesson.lesson, router.lesson.number) : address;
    Object.assign(element("open-in-full"), { href: `${location.pathname}#${whole}` });
  }
  router.follow(["progress"], tell);
  new ResizeObserver(tell).observe(document.documentElement);
}
