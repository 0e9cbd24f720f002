// Menus close when something is chosen, and on a click elsewhere or Escape.

export function showMenus() {
  const open = () => [...document.querySelectorAll(".menu[open]")];
  /** @param {Element} menu */
  function close(menu) {
    if (menu.contains(document.activeElement))
      menu.querySelector("summary")?.focus({ preventScroll: true });
    menu.removeAttribute("open");
  }
  addEventListener("click", ({ target }) => {
    const stays =
      target instanceof Element && !target.closest("button, a") && target.closest(".menu");
    open().forEach((menu) => menu !== stays && close(menu));
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && open().forEach(close));
  addEventListener("focusin", ({ target }) =>
    open().forEach((menu) => target instanceof Node && !menu.contains(target) && close(menu)),
  );
}
