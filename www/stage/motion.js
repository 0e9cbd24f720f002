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

/** A hurried stage draws when a report comes, so that one frame shows both; else this often. */
const HURRIED_FRAME_MS = 600;

/**
 * Draws while the activity is on show. While it is in a hurry, the stage leaves the cores to it.
 * @param {import("../activity.js").Activity} activity
 * @param {() => boolean} hurried
 * @param {(seconds: number) => void} draw Is given the time since the last frame.
 * @returns {() => void} Asks for a frame now.
 */
export function animate(activity, hurried, draw) {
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
    if (hurried()) timer = window.setTimeout(ask, HURRIED_FRAME_MS);
    else ask();
    // After a spell in a hidden tab, the episode goes on where it was.
    const seconds = Math.min(HURRIED_FRAME_MS, Math.max(0, now - drawnAt)) / 1000;
    drawnAt = now;
    if (activity.shown) draw(seconds);
  }

  activity.follow(["progress", "shown"], ask);
  return ask;
}
