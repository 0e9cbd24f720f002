// The panel of the episode's observations, actions and reward.

import { Painter } from "../stage/painter.js";
import { darkTheme, options, typed } from "../views/dom.js";
import { plotSignals, signalsOf } from "./signals.js";

/**
 * @param {import("../views/layout.js").Layout} layout
 * @param {import("../stage/stage.js").Stage} stage
 */
export function showEpisode(layout, stage) {
  const painter = new Painter(typed("episode", HTMLCanvasElement));
  const axes = ["up", "across"].map((name) => typed(`signal-${name}`, HTMLSelectElement));
  const redraw = () => stage.dispatchEvent(new Event("wanted"));
  function fit() {
    painter.fit({ x: [0, 1], y: [0, 1], shapes: [] });
    redraw();
  }
  new ResizeObserver(fit).observe(painter.canvas);
  darkTheme.addEventListener("change", fit);
  axes.forEach((axis) => axis.addEventListener("change", redraw));

  let listed = "";
  stage.addEventListener("turn", () => {
    const names = signalsOf(stage.description).map(({ name }) => name);
    if (listed === (listed = names.join())) return;
    axes.forEach((axis, index) => {
      axis.replaceChildren(...options(names));
      axis.selectedIndex = 1 - index;
    });
  });
  const plane = () => axes.map((axis) => axis.selectedIndex);
  plotSignals(stage, painter, () => layout.shows("episode"), plane);
}
