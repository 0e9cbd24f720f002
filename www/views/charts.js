// Puts the core's SVG charts on the page, at the size of their boxes.

import { core } from "../core.js";
import { chosen, darkTheme, element, make, typeScale } from "./dom.js";
import { formatControl, methodTitle } from "./format.js";
import { readOut } from "./readout.js";

/** @import { Description, Figure } from "../pkg/single/evotab.js" */
/** @import { Session } from "../session.js" */

/** Charts take at most one part in this many of the page's time, by pace. */
const SHARE = { watch: 8, max: 40 };
const CLICK_REACH = 14;

/** @param {Element} box */
export function frameOf(box) {
  return {
    width: box.clientWidth / typeScale(),
    height: box.clientHeight / typeScale(),
    theme: /** @type {import("../pkg/single/evotab.js").Theme} */ (
      darkTheme.matches ? "dark" : "light"
    ),
  };
}

export const chosenAxis = () =>
  /** @type {import("../pkg/single/evotab.js").XAxis} */ (chosen("axis"));

/**
 * @param {HTMLElement} box
 * @param {Figure} figure Its text was escaped when the SVG was written.
 */
export function place(box, figure) {
  box.innerHTML = figure.svg;
  figure.area.forEach((edge, index) => (figure.area[index] = edge * typeScale()));
  readOut(box, figure);
  return figure;
}

/**
 * What sets an earlier run apart from the present one.
 * @param {Description} earlier
 * @param {Description} present
 */
function difference(earlier, present) {
  const now = new Map(present.controls.map(({ setting, value }) => [setting.key, value]));
  const differing = earlier.controls.filter(
    ({ setting, value }) => now.has(setting.key) && now.get(setting.key) !== value,
  );
  const sameMethod = earlier.algo === present.algo;
  const own = differing.filter(
    ({ setting, changed }) => sameMethod || changed || setting.key === "seed",
  );
  const parts = [...(sameMethod ? [] : [methodTitle(earlier.algo)]), ...own.map(formatControl)];
  return `was ${parts.slice(0, 2).join(", ") || "the same"}${parts.length > 2 ? ", …" : ""}`;
}

/**
 * The other runs that the learning curve shows.
 * @param {Session} session
 */
export function curveGhosts({ description, progress, earlier }) {
  const ghosts = earlier.map((run) => ({
    label: difference(run.description, description),
    history: run.history,
  }));
  if (progress?.rival && description.rival) {
    ghosts.push({
      label: methodTitle(core.describe(description.rival).algo),
      history: progress.rival.history,
    });
  }
  return ghosts;
}

/** @param {Session} session */
function drawCurve(session) {
  const { description, progress } = session;
  const [box, history, ghosts] = [element("curve"), progress?.main.history, curveGhosts(session)];
  place(box, core.learningCurve(description.typed, history, ghosts, chosenAxis(), frameOf(box)));
}

/** @param {Session} session */
function drawSmallCharts({ description, progress }) {
  const shelf = element("small-charts");
  const draw = (/** @type {Element} */ box) => {
    const { history, map } = progress?.main ?? {};
    if (!history) return [];
    const distances = new Float64Array(map?.distances ?? []);
    return core.methodCharts(description.typed, history, distances, chosenAxis(), frameOf(box));
  };
  const firstBox = () => shelf.querySelector(".chart") ?? shelf;
  let charts = draw(firstBox());
  const titles = charts.map(({ title }) => title);
  if (shelf.dataset.titles !== titles.join()) {
    shelf.dataset.titles = titles.join();
    shelf.hidden = titles.length === 0;
    const card = (/** @type {string} */ title) =>
      make(
        "section",
        { className: "card panel" },
        make("h2", {}, title),
        make("div", { className: "chart", role: "img", ariaLabel: title }),
      );
    shelf.replaceChildren(...titles.map(card));
    charts = draw(firstBox());
  }
  /** @type {NodeListOf<HTMLElement>} */ (shelf.querySelectorAll(".chart")).forEach((box, index) =>
    place(box, charts[index].figure),
  );
}

/**
 * @param {Session} session
 * @param {import("../stage/stages.js").MainStage} stage
 */
export function showCharts(session, stage) {
  const mapBox = element("map");
  /** @type {Figure | null} */
  let mapFigure = null;
  let timer = 0;
  let freeAt = 0;

  function draw() {
    const started = performance.now();
    timer = 0;
    const map = session.description.control ? session.progress?.main.map : null;
    element("map-card").hidden = !map;
    drawSmallCharts(session);
    drawCurve(session);
    mapFigure = map
      ? place(mapBox, core.behaviourMap(session.description.typed, map, frameOf(mapBox)))
      : null;
    const kept = map?.side
      ? "Each cell of the archive holds the fittest policy that behaved that way."
      : "Each dot is a policy in the archive.";
    const marks = map?.marks.length ? `${kept} ` : "Small dots are the last candidates. ";
    element("map-caption").textContent =
      `${marks}The large dots are the current policies. Click one to play it.`;
    freeAt = started + (performance.now() - started) * SHARE[session.pace];
  }

  // A run that is too soon for the charts will report again, and one frame then shows both.
  function schedule() {
    if (session.state === "running" && performance.now() < freeAt) return;
    timer ||= window.setTimeout(draw);
  }

  mapBox.addEventListener("click", (event) => {
    if (!mapFigure) return;
    const [left, top, right, bottom] = mapFigure.area;
    const box = mapBox.getBoundingClientRect();
    const across = (event.clientX - box.left - left) / (right - left);
    const down = (event.clientY - box.top - top) / (bottom - top);
    const { spatial, scene } = session.description;
    const downwards = spatial && scene.y[0] > scene.y[1];
    stage.pickNear(
      [across, downwards ? down : 1 - down],
      [CLICK_REACH / (right - left), CLICK_REACH / (bottom - top)],
    );
  });
  mapBox.addEventListener("keydown", (event) => {
    const by = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
    if (!by) return;
    event.preventDefault();
    stage.pickNext(by);
  });

  session.follow(["progress", "relabel"], schedule);
  element("axis").addEventListener("change", schedule);
  darkTheme.addEventListener("change", schedule);
  const sizes = new ResizeObserver(schedule);
  [element("curve"), element("small-charts"), mapBox].forEach((box) => sizes.observe(box));
}
