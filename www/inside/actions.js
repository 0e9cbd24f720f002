// The action map of the policy on the stage, with a dot that follows its episode.

import { frameOf, place } from "../views/charts.js";
import { darkTheme, element, options, setText, typed } from "../views/dom.js";

const TRAIL_SPOTS = 90;

/**
 * @param {import("../session.js").Session} session
 * @param {import("../views/layout.js").Layout} layout
 * @param {import("../stage/stage.js").Stage} stage
 */
export function showActions(session, layout, stage) {
  const box = element("actions");
  const [across, up, output] = ["across", "up", "output"].map((name) =>
    typed(`actions-${name}`, HTMLSelectElement),
  );
  const overlay = typed("actions-overlay", HTMLTemplateElement).content.children[0].cloneNode(true);
  const [path, dot] = /** @type {SVGElement} */ (overlay).children;
  /** @type {number[] | null} */
  let area = null;
  /** What the map was drawn for: the staged episodes, or the settings of an untrained policy. @type {unknown} */
  let drawnFor;
  /** @type {number[][]} */
  let trail = [];
  let builtFor = "";

  function build() {
    const { env, handles } = session.description;
    if (!handles || builtFor === (builtFor = env)) return;
    [across, up].forEach((select, axis) => {
      select.replaceChildren(...options(handles.state.map(({ name }) => name)));
      select.selectedIndex = handles.plane[axis];
    });
    output.replaceChildren(...options(handles.actions));
  }

  function draw() {
    const { playback, description } = stage;
    const figure = playback?.actionMap(
      across.selectedIndex,
      up.selectedIndex,
      output.selectedIndex,
      frameOf(box),
    );
    if (!figure || !playback) return;
    area = place(box, figure).area;
    box.append(overlay);
    output.hidden = output.length < 2 || playback.wiring().discrete;
    const others =
      (description.handles?.state.length ?? 0) > 2 ? ", with the rest of the state at 0" : "";
    setText(
      "actions-caption",
      `What the policy would do in each state${others}. The dot is where it is now.`,
    );
  }

  /** @param {number[]} state */
  function follow(state) {
    const { handles, spatial, scene } = stage.description;
    if (!area || !handles) return;
    const [x, y] = [across, up].map(({ selectedIndex }) => {
      const { low, high } = handles.state[selectedIndex];
      return Math.min(1, Math.max(0, (state[selectedIndex] - low) / (high - low)));
    });
    const downwards = spatial && up.selectedIndex === 1 && scene.y[0] > scene.y[1];
    const [left, top, right, bottom] = area;
    const spot = [left + x * (right - left), top + (downwards ? y : 1 - y) * (bottom - top), x, y];
    if (String(spot) === String(trail.at(-1))) return;
    trail = [...trail.slice(-TRAIL_SPOTS), spot];
    // An angle that wraps round jumps across the map.
    const jumps = (/** @type {number} */ index) =>
      index === 0 ||
      [2, 3].some((part) => Math.abs(trail[index][part] - trail[index - 1][part]) > 0.5);
    path.setAttribute(
      "d",
      trail.map((at, index) => `${jumps(index) ? "M" : "L"}${at[0]} ${at[1]}`).join(""),
    );
    dot.setAttribute("transform", `translate(${spot[0]} ${spot[1]})`);
  }

  stage.addEventListener("turn", () => (trail = []));
  stage.addEventListener("frame", () => {
    if (!layout.shows("actions")) return;
    build();
    if (drawnFor !== (drawnFor = stage.staged ?? stage.description)) draw();
    const moment = stage.playback?.moment();
    if (moment) follow(moment.state);
  });

  const outdate = () => ([drawnFor, trail] = [undefined, []]);
  for (const select of [across, up]) {
    const other = select === across ? up : across;
    select.addEventListener("change", () => {
      if (other.selectedIndex === select.selectedIndex)
        other.selectedIndex = select.selectedIndex === 0 ? 1 : 0;
    });
  }
  [across, up, output, darkTheme].forEach((source) => source.addEventListener("change", outdate));
  new ResizeObserver(outdate).observe(box);
}
