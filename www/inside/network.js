// The network of the policy on the stage, with each unit's value at this very step.

import { darkTheme, palette, setText, typed } from "../views/dom.js";

/** @import { PresentStep as Moment, Wiring } from "../pkg/single/evotab.js" */
/** @typedef {{ negative: string, positive: string, paper: string, ink: string, muted: string, font: string }} Look */

const EDGE = 10;
const LABEL_GAP = 7;
/** With less room than this, a name goes without its value. */
const TWO_LINES = 30;

const figure = (/** @type {number} */ value) =>
  (Math.abs(value) >= 100
    ? value.toFixed(0)
    : value.toFixed(Math.abs(value) < 0.1 ? 3 : 2)
  ).replace("-", "−");

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Wiring} wiring
 * @param {Moment} moment
 * @param {string[]} outputs Their names.
 * @param {Look} look
 */
function paint(
  context,
  { inputs, matrices, discrete },
  { observation, activations, action },
  outputs,
  look,
) {
  const { clientWidth: width, clientHeight: height } = context.canvas;
  const rows = Math.max(...activations.map((layer) => layer.length));
  const radius = Math.min(13, Math.max(0, 0.4 * (height - 2 * EDGE)) / rows);
  context.font = `12px ${look.font}`;
  const room = (/** @type {string[]} */ names) =>
    Math.max(44, ...names.map((name) => context.measureText(name).width)) + LABEL_GAP + radius + 4;
  const [left, right] = [room(inputs), width - room(outputs)];
  const gaps = activations.map(({ length }) => Math.min(64, (height - 2 * EDGE) / length));
  const spots = activations.map((layer, depth) =>
    layer.map((_, unit) => [
      left + ((right - left) * depth) / matrices.length,
      height / 2 + (unit - (layer.length - 1) / 2) * gaps[depth],
    ]),
  );
  const signed = (/** @type {number} */ value) => (value < 0 ? look.negative : look.positive);

  matrices.forEach((matrix, depth) => {
    const signals = matrix.map((row) =>
      row.map((weight, from) => weight * activations[depth][from]),
    );
    const [heaviest, loudest] = [matrix, signals].map((all) =>
      Math.max(1e-9, ...all.flat().map(Math.abs)),
    );
    const thickest = matrix.length * matrix[0].length > 40 ? 2.2 : 5;
    signals.forEach((row, to) =>
      row.forEach((signal, from) => {
        const [[fromX, fromY], [toX, toY]] = [spots[depth][from], spots[depth + 1][to]];
        context.strokeStyle = signal === 0 ? look.muted : signed(signal);
        context.globalAlpha = 0.12 + (0.75 * Math.abs(signal)) / loudest;
        context.lineWidth = 0.5 + (thickest * Math.abs(matrix[to][from])) / heaviest;
        context.beginPath();
        context.moveTo(fromX, fromY);
        context.bezierCurveTo((fromX + toX) / 2, fromY, (fromX + toX) / 2, toY, toX, toY);
        context.stroke();
      }),
    );
  });

  activations.forEach((layer, depth) =>
    layer.forEach((value, unit) => {
      const chosen = discrete && depth === matrices.length && unit === action[0];
      context.beginPath();
      context.arc(spots[depth][unit][0], spots[depth][unit][1], radius, 0, 2 * Math.PI);
      Object.assign(context, { globalAlpha: 1, fillStyle: look.paper }).fill();
      Object.assign(context, {
        globalAlpha: Math.min(1, Math.abs(value)),
        fillStyle: signed(value),
      }).fill();
      const outline = {
        globalAlpha: 1,
        lineWidth: chosen ? 3 : 1,
        strokeStyle: chosen ? look.ink : look.muted,
      };
      Object.assign(context, outline).stroke();
    }),
  );

  /** @type {(names: string[], depth: number, value: (unit: number) => string) => void} */
  function label(names, depth, value) {
    Object.assign(context, { textAlign: depth ? "left" : "right", textBaseline: "middle" });
    const shift = gaps[depth] >= TWO_LINES ? 7 : 0;
    spots[depth].forEach(([x, y], unit) => {
      const beside = x + (depth ? 1 : -1) * (radius + LABEL_GAP);
      Object.assign(context, { fillStyle: look.ink }).fillText(names[unit], beside, y - shift);
      if (shift)
        Object.assign(context, { fillStyle: look.muted }).fillText(value(unit), beside, y + shift);
    });
  }
  label(inputs, 0, (unit) => figure(observation[unit]));
  label(outputs, matrices.length, (unit) =>
    figure((discrete ? activations[matrices.length] : action)[unit]),
  );
}

/**
 * @param {import("../views/layout.js").Layout} layout
 * @param {import("../stage/stage.js").Stage} stage
 */
export function showNetwork(layout, stage) {
  const canvas = typed("network", HTMLCanvasElement);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  /** @type {{ wiring: Wiring, look: Look } | null} */
  let prepared = null;

  /** @param {Wiring} wiring */
  function prepare(wiring) {
    const { widths, inputs, matrices, discrete } = wiring;
    const style = getComputedStyle(canvas);
    const [paper, ink, muted] = ["paper", "ink", "muted"].map((name) =>
      style.getPropertyValue(`--${name}`),
    );
    const [negative, positive] = palette();
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    context.scale(devicePixelRatio, devicePixelRatio);
    const hidden = widths.slice(1, -1);
    const cut = matrices.find((matrix, depth) => matrix.length < widths[depth + 1]);
    const size = hidden.length ? `${hidden.join(" × ")} hidden units` : "no hidden units";
    setText("network-size", `${size}${cut ? `, ${cut.length} of a layer shown` : ""}`);
    canvas.ariaLabel = `A network with ${size}, from ${inputs.join(", ")} to ${stage.description.handles?.actions.join(", ")}.`;
    const choice = discrete ? " The largest output is chosen." : "";
    setText(
      "network-caption",
      `Orange is positive and blue negative. A thick line is a large weight, and a bright one carries much now.${choice}`,
    );
    return { wiring, look: { negative, positive, paper, ink, muted, font: style.fontFamily } };
  }

  stage.addEventListener("frame", () => {
    const { playback, description } = stage;
    const moment = layout.shows("network") && playback?.moment();
    if (!moment || !playback || !description.handles) return;
    prepared ??= prepare(playback.wiring());
    context.clearRect(0, 0, canvas.clientWidth, canvas.clientHeight);
    paint(context, prepared.wiring, moment, description.handles.actions, prepared.look);
  });
  const outdate = () => (prepared = null);
  stage.addEventListener("turn", outdate);
  darkTheme.addEventListener("change", outdate);
  new ResizeObserver(outdate).observe(canvas);
}
