// The bar that says what was just taken away, and gives it back.

import { button, element, setText } from "./dom.js";

/** @param {import("../router.js").Router} router */
export function showUndo(router) {
  const withdraw = () => router.offerUndo("", () => {});
  button("loss-undo", () => {
    const { loss } = router;
    withdraw();
    loss?.undo();
  });
  button("loss-close", withdraw);
  router.follow(["loss"], () => {
    element("loss").hidden = !router.loss;
    setText("loss-text", router.loss?.text ?? "");
  });
}
