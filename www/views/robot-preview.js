// A robot as it starts, beside the editor of its model.

import { core } from "../core.js";
import { Painter } from "../stage/painter.js";
import { darkTheme, palette } from "./dom.js";

export class RobotPreview {
  #painter;
  /** @type {() => void} */
  #paint = () => {};

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.#painter = new Painter(canvas);
    new ResizeObserver(() => this.#paint()).observe(canvas);
    darkTheme.addEventListener("change", () => this.#paint());
  }

  /**
   * Without settings, the last picture stays, faded.
   * @param {import("../pkg/single/evotab.js").Description | null} description
   */
  show(description) {
    const painter = this.#painter;
    painter.canvas.classList.toggle("outdated", !description);
    if (!description) return;
    const { typed, scene } = description;
    const playback = new core.Playback(typed, null, 0);
    const [{ surroundings, shapes }] = playback.poses(0);
    playback.free();
    this.#paint = () => {
      if (!painter.canvas.clientWidth) return;
      painter.fit(scene);
      painter.clear();
      painter.draw([...scene.shapes, ...surroundings, ...shapes], palette()[0]);
    };
    this.#paint();
  }
}
