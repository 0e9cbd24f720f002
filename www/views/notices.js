// What the page says of a run in words: warnings, the verdict and the story of two stages.

import { button, element, setText, warning } from "./dom.js";
import { methodTitle, withMinus } from "./format.js";

/** @import { Session } from "../session.js" */

const BLANK_MAZE = "env=Maze&algo=ns-ga&seed=1&walls=none&beside=ga";
const UNVERIFIED = [
  "Not yet verified: this policy came with the link. Training checks it.",
  "Not yet verified: this policy came with the link, and is being retrained.",
];
const SWAPPED =
  "Not verified: the link’s policy is not the one that its run trains. The stage now shows the true one.";

/** @param {Session} session */
function warnings({ description, progress }) {
  const { algo, bestAlgo, rates, cautions, controls, fixed } = description;
  const list = [...cautions, ...(progress?.main.provenance ? [progress.main.provenance] : [])];
  const isMeasured =
    !controls.some(({ changed, group }) => changed && group !== "Run") &&
    !progress?.main.ending?.solved;
  const rate = rates.find(({ method }) => method === algo);
  if (isMeasured && fixed.length === 0 && rate && rate.solved < rate.seeds / 2) {
    const [weak, strong] = [algo, bestAlgo].map(methodTitle);
    list.push(
      `With its preset, ${weak} solved this task in ${rate.solved} of ${rate.seeds} seeds when we measured it. ${strong} does better here.`,
    );
  }
  return list;
}

/**
 * What the two stages show, by what has really happened on them.
 * @param {Session} session
 */
function story({ description, progress, state }) {
  if (!description.rival || !description.control || !description.spatial || description.game)
    return "";
  const [own, rival] = [progress?.main.ending, progress?.rival?.ending];
  if (state === "idle" && description.drawn.includes("walls")) {
    return "Drag on the second map to draw walls. Can you build a trap that fools the search for reward? Then press Train.";
  }
  if (state === "running" && progress?.breakout) {
    return "There! Novelty search has reached the goal without ever aiming for it, simply by running out of other new places to go.";
  }
  if (state !== "done" || !own || !rival) {
    return "Two searches, one task. The first selects for fitness: getting near the goal. The second selects for novelty: ending up somewhere new. Each dot is where one attempt ended.";
  }
  if (own.solved && rival.solved)
    return "Both searches got there: on this run, reward alone was not misleading enough to trap the first.";
  if (own.solved)
    return "Chasing reward got stuck in a dead end, where every way on first leads away from the goal. Seeking novelty spread out, and found the way.";
  if (rival.solved)
    return "This time the search for reward got there, and the search for novelty has not yet. Try a new seed, or train longer.";
  return "Neither search got there. Try a new seed, or train longer.";
}

/** @param {Session} session */
function showEnding({ state, progress, description }) {
  const { ending, fingerprint } = (state === "done" && progress?.main) || {};
  const waiting = description.carried && !ending ? UNVERIFIED[state === "running" ? 1 : 0] : "";
  const check =
    ending?.correction ??
    (ending?.swapped ? SWAPPED : checkOf("run", ending?.reproduced, fingerprint));
  element("ending").hidden = !ending && !waiting;
  setText("verdict", withMinus(ending?.verdict ?? ""));
  setText("check", waiting || check);
  element("verdict").className = ending?.solved === null ? "" : ending?.solved ? "good" : "warning";
  element("check").className =
    `notice ${waiting || ending?.correction ? "warning" : ending?.reproduced ? "good" : "problem"}`;
}

/**
 * Whether it came out as its link said, if the link said anything.
 * @param {string} thing
 * @param {boolean | null} [reproduced]
 * @param {string | null} [fingerprint]
 */
export function checkOf(thing, reproduced, fingerprint) {
  if (typeof reproduced !== "boolean") return "";
  return reproduced
    ? `Verified: this is the link's ${thing}, reproduced bit for bit (fingerprint ${fingerprint}).`
    : `This ${thing} came out differently from the link: its fingerprint is ${fingerprint}.`;
}

/** @param {import("../router.js").Router} router */
export function showNotices(router) {
  const session = router.activities.run;
  const draw = button("draw-wall", () => router.offerTask("Maze", BLANK_MAZE));
  let listed = "";
  session.follow(["relabel", "progress"], () => {
    const texts = warnings(session);
    if (listed === (listed = texts.join())) return;
    element("run-warnings").replaceChildren(...texts.map(warning));
  });
  session.follow(["progress"], () => {
    const done = session.state === "done";
    setText("story-text", story(session));
    element("story").hidden = element("story-text").hidden;
    draw.hidden =
      !done || session.description.fixed.length > 0 || session.description.drawn.includes("walls");
    showEnding(session);
  });
}
