// Small helpers for the document. Text only ever goes in as text.

import { catalogue } from "../core.js";

/** @param {string} id */
export function element(id) {
  return typed(id, HTMLElement);
}

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function typed(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no ${type.name} #${id}`);
  return found;
}

/**
 * @param {string} id
 * @param {() => void} action
 */
export function button(id, action) {
  const found = typed(id, HTMLButtonElement);
  found.addEventListener("click", action);
  return found;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const made = document.createElement(tag);
  Object.assign(made, properties).append(...children);
  return made;
}

/**
 * @param {string} label
 * @param {(event: MouseEvent) => unknown} onclick
 * @param {Partial<HTMLButtonElement>} [properties]
 */
export const makeButton = (label, onclick, properties) =>
  make("button", { onclick, ...properties }, label);

/**
 * Hides the element while it has nothing to say. An alert that has news is brought into view.
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  const target = element(id);
  const isNews = target.textContent !== text;
  if (isNews) target.textContent = text;
  if (target.hidden !== !text) target.hidden = !text;
  // Its caller may still have to unfold the card that it is in.
  if (isNews && text && target.matches("[role=alert]")) queueMicrotask(() => reveal(target));
}

/** @param {HTMLElement} alert */
function reveal(alert) {
  if (alert.getClientRects().length === 0) return;
  // The box of Share floats over the page, and scrolls by itself.
  if (alert.closest("#link-box")) alert.scrollIntoView({ block: "nearest" });
  else bringIntoView(alert);
}

/**
 * Says why the user's last action failed, also if the one before failed in the same words.
 * @param {string} text Empty if it did not fail.
 */
export function showProblem(text) {
  setText("problem", "");
  setText("problem", text);
}

/**
 * The value that is chosen in a group of radio buttons.
 * @param {string} id
 */
export function chosen(id) {
  return /** @type {HTMLInputElement} */ (element(id).querySelector(":checked")).value;
}

/** What the type in pictures is multiplied by. */
export const typeScale = () => (document.body.classList.contains("projector") ? 1.7 : 1);

export const darkTheme = matchMedia("(prefers-color-scheme: dark)");

/** @param {string} name A task's, which may have any characters. */
export const fileNameOf = (name) => name.match(/[\p{L}\p{N}_-]+/gu)?.join("-") ?? "task";

/**
 * @param {string} name
 * @param {Blob | Uint8Array | string} contents
 */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([/** @type {BlobPart} */ (contents)]));
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} id A form's.
 * @param {() => void} action
 */
export function onSubmit(id, action) {
  element(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

/**
 * @param {string} id A button's, which opens the file input.
 * @param {string} inputId
 * @param {(file: File) => unknown} take Is awaited for each chosen file in turn.
 */
export function fileButton(id, inputId, take) {
  const input = typed(inputId, HTMLInputElement);
  button(id, () => input.click());
  input.addEventListener("change", async () => {
    for (const file of input.files ?? []) await take(file);
    input.value = "";
  });
}

/**
 * Scrolls this document alone. `scrollIntoView` would move an embed's host too.
 * @param {Element} target
 */
export function bringIntoView(target) {
  const { top, bottom } = target.getBoundingClientRect();
  const margin = 12;
  scrollBy(0, Math.min(top - margin, Math.max(0, bottom + margin - innerHeight)));
}

/** The colours of members and arms, in the theme on show. */
export const palette = () => catalogue[darkTheme.matches ? "dark" : "light"];

/**
 * A button that downloads what `produce` makes, or says why it could not.
 * @param {string} id
 * @param {() => Promise<Parameters<typeof download> | null>} produce
 */
export function downloadButton(id, produce) {
  const own = button(id, async () => {
    if (own.ariaBusy === "true") return;
    own.ariaBusy = "true";
    try {
      const file = await produce();
      if (file) download(...file);
      setText("download-problem", "");
    } catch (error) {
      setText(
        "download-problem",
        `That did not work: ${error instanceof Error ? error.message : error}`,
      );
      element("link-box").hidden = false;
    }
    own.ariaBusy = "false";
  });
  return own;
}

/** @param {string} value @param {string} [label] */
export const option = (value, label = value) => make("option", { value }, label);

/** @param {string[]} names */
export const options = (names) => names.map((name) => option(name));

/** @param {string} text */
export const caption = (text) => make("p", { className: "caption" }, text);

/** @param {string} text */
export const warning = (text) => make("p", { className: "notice warning" }, text);

/** @param {Node | string} name */
export const rowHeading = (name) => make("th", { scope: "row" }, name);

/**
 * @param {string[]} header
 * @param {HTMLElement[][]} rows The cells of each.
 */
export function table(header, rows) {
  const head = make("tr", {}, ...header.map((name) => make("th", { scope: "col" }, name)));
  const body = rows.map((cells) => make("tr", {}, ...cells));
  return make("table", {}, make("thead", {}, head), make("tbody", {}, ...body));
}
