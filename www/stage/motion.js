// Whether the stages move, and how fast. They start still for someone who asks for less motion.

import { make } from "../views/dom.js";

const reduced = matchMedia("(prefers-reduced-motion: reduce)");
/** @type {HTMLButtonElement[]} */
const switches = [];
let playing = !reduced.matches;

export const motion = {
  /** Below 1 is slow motion. */
  rate: 1,
  get playing() {
    return playing;
  },
  set playing(value) {
    playing = value;
    for (const each of switches) {
      each.ariaLabel = each.title = playing ? "Hold the picture still" : "Play the episode";
      each.classList.toggle("still", !playing);
    }
  },
};
reduced.addEventListener("change", () => (motion.playing = !reduced.matches));

export function makeMotionSwitch() {
  const made = make("button", { className: "motion", onclick: () => (motion.playing = !playing) });
  switches.push(made);
  motion.playing = playing;
  return made;
}

/**
 * The milliseconds that a stage rests after a frame, to leave the cores to the training. A report
 * ends a rest early, so that one frame shows both.
 */
export const REST_MS = { none: 0, short: 20, moving: 70, hurried: 600 };

/**
 * Draws while the activity is on show.
 * @param {import("../activity.js").Activity} activity
 * @param {() => number} rest One of {@link REST_MS}.
 * @param {(seconds: number) => void} draw Is given the time since the last frame.
 * @returns {() => void} Asks for a frame now.
 */
export function animate(activity, rest, draw) {
  let drawnAt = performance.now();
  let timer = 0;
  let asked = false;

  function ask() {
    clearTimeout(timer);
    if (asked || !activity.shown) return;
    asked = true;
    requestAnimationFrame(frame);
  }

  /** @param {number} now */
  function frame(now) {
    asked = false;
    if (rest()) timer = window.setTimeout(ask, rest());
    else ask();
    // After a spell in a hidden tab, the episode goes on where it was.
    const seconds = Math.min(REST_MS.hurried, Math.max(0, now - drawnAt)) / 1000;
    drawnAt = now;
    if (activity.shown) draw(seconds);
  }

  activity.follow(["progress", "shown"], ask);
  return ask;
}
