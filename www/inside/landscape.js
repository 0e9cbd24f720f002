// The landscape's panel: it follows the run, or the iteration on the timeline.

import { core } from "../core.js";
import { frameOf, place } from "../views/charts.js";
import { chosen, darkTheme, element, setText } from "../views/dom.js";

/** @import { Landscape } from "../pkg/single/evotab.js" */

/** While it trains, the worker spends at most one part in this many on landscapes. */
const SHARE = 2;
const LEAST_GAP_MS = 120;
/** A larger run has no room for one more copy, on which to go back. */
const REPLAYED_MEBIBYTES = 50;

/**
 * @param {Landscape} landscape
 * @param {boolean} stepped
 */
function caption({ whole, samples, noise }, stepped) {
  const parts = [
    whole
      ? "The return of every policy: brighter is higher."
      : "The return on a slice through the policy: brighter is higher.",
    samples.length &&
      `Light dots are the better half of the candidates${whole ? "" : ", seen from above the slice"}.`,
    stepped && "The arrow is the update.",
    noise[0] &&
      (stepped ? "The ring is the noise, and the dashed one the next." : "The ring is the noise."),
    !noise[0] && noise[1] && stepped && "The dashed ring is the next noise.",
  ];
  return parts.filter(Boolean).join(" ");
}

/**
 * @param {import("../session.js").Session} session
 * @param {import("../views/layout.js").Layout} layout
 * @param {import("../stage/staging.js").Staging} staging
 */
export function showLandscape(session, layout, staging) {
  const box = element("landscape");
  /** @type {{ landscape: Landscape, spec: string, stepped: boolean } | null} */
  let shown = null;
  let [askedFor, busy] = ["", false];

  function draw() {
    if (!shown || !box.clientWidth) return;
    const { landscape, spec, stepped } = shown;
    place(box, core.landscapeChart(spec, landscape, stepped, frameOf(box)));
    box.dataset.iteration = String(stepped ? landscape.iteration : 0);
    setText(
      "landscape-title",
      `Fitness landscape, ${stepped ? `iteration ${landscape.iteration}` : "at the start"}`,
    );
    setText("landscape-caption", caption(landscape, stepped));
  }

  function wanted() {
    const { progress, description, state, pace, asking } = session;
    const reached = progress?.main.iteration ?? 0;
    const hurried = state === "running" && (pace === "max" || reached === 0);
    if (!session.shown || !layout.shows("landscape") || hurried || asking || state === "error")
      return null;
    const canReplay = description.cost.mebibytes <= REPLAYED_MEBIBYTES;
    const at = (canReplay ? staging.choice.iteration : undefined) ?? reached;
    const lead = (progress?.main.ending?.best ?? progress?.main.staged)?.actors[0].member;
    const member = staging.choice.member ?? lead ?? 0;
    return {
      spec: description.typed,
      at,
      isLast: at === reached && at > 0,
      member,
      close: chosen("zoom") === "close",
    };
  }

  async function update() {
    const want = wanted();
    if (busy || !want || askedFor === (askedFor = JSON.stringify(want))) return;
    busy = true;
    const [{ spec, at, isLast, member, close }, started] = [want, performance.now()];
    const iteration = isLast ? null : Math.max(1, at);
    const answer = await session.job
      .ask("landscape", { spec, iteration, member, close })
      .catch(() => null);
    if (answer && spec === session.description.typed) {
      shown = { landscape: answer, spec, stepped: at > 0 };
      draw();
    }
    const rest = Math.max(LEAST_GAP_MS, (performance.now() - started) * (SHARE - 1));
    setTimeout(
      () => {
        busy = false;
        update();
      },
      session.state === "running" ? rest : 0,
    );
  }

  session.follow(["spec"], () => {
    [shown, askedFor] = [null, ""];
    box.replaceChildren();
    delete box.dataset.iteration;
    setText("landscape-title", "Landscape");
  });
  session.follow(["restart"], () => (askedFor = ""));
  // A new spec is announced before the run that it replaces is gone from the page's state.
  const soon = () => queueMicrotask(update);
  [staging, layout, element("zoom")].forEach((source) => source.addEventListener("change", soon));
  darkTheme.addEventListener("change", draw);
  new ResizeObserver(() => {
    draw();
    update();
  }).observe(box);
}
