// In an iframe: train only while in view, and tell the host the state and the height.

import { addressOf } from "./classroom/places.js";
import { element } from "./views/dom.js";

/**
 * @param {import("./desk.js").Desk} desk
 * @param {string} spec
 */
export function embed(desk, spec) {
  document.documentElement.classList.add("embedded");
  desk.open({ spec, left: null }, { train: false });
  const waits = desk.room || desk.lesson || desk.activities.run.waits;

  /** What to do on coming into view. @type {(() => void) | null} */
  let onReturn =
    spec && !waits
      ? () => desk.active.state === "idle" && !desk.active.asking && desk.active.train()
      : null;
  new IntersectionObserver((entries) => {
    const activity = desk.active;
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
    const { state, status, address } = desk.active;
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
    const whole = desk.lesson ? addressOf(desk.lesson.lesson, desk.lesson.number) : address;
    Object.assign(element("open-in-full"), { href: `${location.pathname}#${whole}` });
  }
  desk.follow(["progress"], tell);
  new ResizeObserver(tell).observe(document.documentElement);
}
