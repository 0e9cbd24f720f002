// Pointer input on the stage: drawing a maze where the task allows it, and clicks elsewhere.

import { EMBEDDED } from "../address.js";
import { button, element, setText } from "../views/dom.js";

/** @import { Spot } from "../pkg/single/evotab.js" */

/** In pixels: a shorter drag is a click, and a nearer wall is the one meant. */
const SHORTEST_DRAG = 8;
const ERASER_REACH = 14;

/**
 * @param {Spot} spot
 * @param {number[]} wall Its ends as x, y, x, y.
 */
function distanceToWall([x, y], [fromX, fromY, toX, toY]) {
  const [spanX, spanY] = [toX - fromX, toY - fromY];
  const along = ((x - fromX) * spanX + (y - fromY) * spanY) / (spanX ** 2 + spanY ** 2 || 1);
  const share = Math.min(1, Math.max(0, along));
  return Math.hypot(x - fromX - share * spanX, y - fromY - share * spanY);
}

/**
 * @param {import("../session.js").Session} session
 * @param {import("./stage.js").Stage} stage
 * @param {(spot: Spot) => void} onClick For a click that edits nothing.
 */
export function attachMazeEditor(session, stage, onClick) {
  const { painter } = stage;
  /** Each edit's key, and the value that it replaced. @type {[string, string][]} */
  let edits = [];
  /** @type {Spot | null} */
  let pressed = null;
  /** The drawing that `edits` lead to, and whether they are changing it now. */
  let [drawing, editing] = ["", false];
  /** A finger scrolls the page until its owner has shown that they mean to draw. */
  let armed = false;
  const fingers = matchMedia("(pointer: coarse)");
  const tools = [...element("tool").querySelectorAll("input")];
  let tool = "wall";
  const takesFingers = () =>
    armed || (session.state === "idle" && session.description.claim === "none" && !session.waits);

  const controlOf = (/** @type {string} */ key) =>
    session.description.controls.find(({ setting }) => setting.key === key);
  const valueOf = (/** @type {string} */ key) => controlOf(key)?.value;
  const editable = () =>
    !EMBEDDED && valueOf("walls") !== undefined && !session.description.fixed.includes("walls");

  function walls() {
    const numbers = controlOf("walls")?.numbers ?? [];
    return Array.from({ length: numbers.length / 4 }, (_, index) =>
      numbers.slice(4 * index, 4 * index + 4),
    );
  }

  /** The nearest whole spot in the arena. @param {Spot} spot */
  function snapped(spot) {
    const within = session.description.axes.map(({ low, high }, axis) =>
      Math.min(high, Math.max(low, Math.round(spot[axis]))),
    );
    return /** @type {Spot} */ (within);
  }

  /**
   * @param {string} key
   * @param {string} value
   */
  function redraw(key, value) {
    armed = editing = true;
    const refusal = session.change(key, value);
    editing = false;
    return refusal;
  }

  /**
   * @param {string} key
   * @param {number[]} numbers
   */
  function edit(key, numbers) {
    const before = valueOf(key) ?? "";
    const refusal = redraw(key, numbers.join("x") || "none");
    if (valueOf(key) !== before) edits.push([key, before]);
    setText("problem", refusal && `That change was not made: ${refusal}`);
    show();
  }

  /**
   * @param {Spot} from
   * @param {Spot} to
   * @param {string} tool
   */
  function release(from, to, tool) {
    const dragged = Math.hypot(to[0] - from[0], to[1] - from[1]) * painter.unit >= SHORTEST_DRAG;
    if (tool === "start" || tool === "goal") {
      edit(tool, snapped(to));
    } else if (tool === "erase") {
      const gaps = walls().map((wall) => distanceToWall(to, wall));
      const nearest = gaps.indexOf(Math.min(...gaps, ERASER_REACH / painter.unit));
      if (nearest >= 0)
        edit(
          "walls",
          walls()
            .filter((_, index) => index !== nearest)
            .flat(),
        );
    } else if (!dragged) {
      onClick(to);
    } else if (tool === "wall") {
      edit("walls", [...walls().flat(), ...snapped(from), ...snapped(to)]);
    }
  }

  /** @param {PointerEvent} event */
  const toolOf = ({ pointerType }) =>
    editable() && (pointerType !== "touch" || takesFingers()) ? tool : "";

  painter.canvas.addEventListener("pointerdown", (event) => {
    // Hands on takes the pointer first.
    if (event.button !== 0 || event.defaultPrevented) return;
    pressed = painter.spotOf(event);
    painter.canvas.setPointerCapture(event.pointerId);
  });
  painter.canvas.addEventListener("pointermove", (event) => {
    if (!pressed || toolOf(event) !== "wall") return;
    stage.overlay = [
      {
        shape: "line",
        points: [snapped(pressed), snapped(painter.spotOf(event))],
        width: 2.2,
        paint: "body",
      },
    ];
  });
  for (const type of /** @type {const} */ (["pointerup", "pointercancel"])) {
    painter.canvas.addEventListener(type, (event) => {
      const from = pressed;
      pressed = null;
      stage.overlay = [];
      if (from && type === "pointerup") release(from, painter.spotOf(event), toolOf(event));
    });
  }

  const clear = button("clear", () => edit("walls", []));
  const undo = button("undo", () => {
    const last = edits.pop();
    if (last) redraw(...last);
    show();
  });

  element("tool").addEventListener("click", ({ target }) => {
    if (!(target instanceof HTMLInputElement)) return;
    [tool, armed] = [target.value, true];
    show();
  });

  function show() {
    const present = editable() ? ["walls", "start", "goal"].map(valueOf).join() : "";
    if (present !== drawing && !editing) [edits, armed] = [[], false];
    drawing = present;
    element("editor").hidden = !editable();
    painter.canvas.classList.toggle("drawing", editable());
    painter.canvas.classList.toggle("takes-fingers", editable() && takesFingers());
    const isInHand = takesFingers() || !fingers.matches;
    tools.forEach((input) => (input.checked = isInHand && input.value === tool));
    undo.disabled = edits.length === 0;
    clear.disabled = walls().length === 0;
  }
  session.follow(["spec", "restart"], show);
  // The state is idle only after the new settings have been told.
  let wasIdle = true;
  session.follow(["progress"], () => wasIdle !== (wasIdle = session.state === "idle") && show());
}
