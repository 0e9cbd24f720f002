// Small pictures of tasks.

import { core } from "../core.js";
import { darkTheme, make, palette } from "../views/dom.js";
import { Painter } from "./painter.js";

/** @import { Shape } from "../pkg/single/evotab.js" */

/** Far enough into an episode for the figures to have left their starts. */
const POSED_AFTER_STEPS = 12;

/** @param {Shape[]} shapes */
export const wordless = (shapes) => shapes.filter(({ shape }) => shape !== "label");

/**
 * Without the room that the scene keeps free for labels and for figures to move in.
 * @param {import("../pkg/single/evotab.js").Scene} scene
 * @param {Shape[]} shapes
 */
export function cropped(scene, shapes) {
  const spots = shapes.flatMap((shape) =>
    "points" in shape
      ? shape.points
      : "centre" in shape
        ? [-shape.radius, shape.radius].map((by) => shape.centre.map((at) => at + by))
        : [],
  );
  const [x, y] = [scene.x, scene.y].map((ends, axis) => {
    const [places, margin] = [spots.map((spot) => spot[axis]), 0.07 * Math.abs(ends[1] - ends[0])];
    const [low, high] = [Math.min(...places) - margin, Math.max(...places) + margin];
    return /** @type {import("../pkg/single/evotab.js").Spot} */ (
      ends.map((end) => Math.min(high, Math.max(low, end)))
    );
  });
  return { ...scene, x, y };
}

/**
 * A run's task, with its untrained policy.
 * @param {HTMLCanvasElement} canvas
 * @param {string} spec
 * @param {string} colour
 */
function paintTask(canvas, spec, colour) {
  const [painter, { scene, hasPicture }] = [new Painter(canvas), core.describe(spec)];
  const playback = new core.Playback(spec, null, 0);
  const [{ shapes, surroundings }] = playback.poses(POSED_AFTER_STEPS);
  playback.free();
  const drawn = wordless([...scene.shapes, ...shapes]);
  /** @type {Shape} */
  const code = { shape: "label", text: "gym.Env", at: [0.5, 0.5], paint: "body" };
  painter.fit(hasPicture ? cropped(scene, drawn) : { x: [0, 1], y: [0, 1], shapes: [] });
  painter.clear();
  painter.draw(hasPicture ? [...wordless(surroundings), ...drawn] : [code], colour);
}

/** Paints each canvas once it is in view, and again when its size or the theme changes. */
export class Thumbnails {
  /** @type {Map<Element, () => void>} */
  #pictures = new Map();
  /** @param {{ target: Element }[]} entries */
  #paint = (entries) =>
    entries.forEach(({ target }) => setTimeout(() => this.#pictures.get(target)?.()));
  #sizes = new ResizeObserver(this.#paint);
  #views = new IntersectionObserver((entries) =>
    entries.forEach(({ target, isIntersecting }) => isIntersecting && this.#sizes.observe(target)),
  );

  constructor() {
    darkTheme.addEventListener("change", () => this.#pictures.forEach((paint) => paint()));
  }

  /** @param {() => string | Promise<string>} spec */
  make(spec) {
    const canvas = make("canvas", { ariaHidden: "true" });
    const paint = async () => {
      const own = canvas.clientWidth && (await spec());
      if (own) paintTask(canvas, own, palette()[0]);
    };
    this.#pictures.set(canvas, paint);
    this.#views.observe(canvas);
    return canvas;
  }
}
