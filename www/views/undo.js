// The bar that says what was just taken away, and gives it back.

import { button, element, setText } from "./dom.js";

/** @param {import("../desk.js").Desk} desk */
export function showUndo(desk) {
  const withdraw = () => desk.offerUndo("", () => {});
  button("loss-undo", () => {
    const { loss } = desk;
    withdraw();
    loss?.undo();
  });
  button("loss-close", withdraw);
  desk.follow(["loss"], () => {
    element("loss").hidden = !desk.loss;
    setText("loss-text", desk.loss?.text ?? "");
  });
}
