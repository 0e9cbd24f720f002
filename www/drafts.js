// What the user has typed, drawn or ticked. It survives a reload, and is gone with the tab.

import { EMBEDDED } from "./address.js";

/** It is all there is where a browser refuses storage. @type {Map<string, string>} */
const atHand = new Map();

/**
 * @template T
 * @param {(storage: Storage) => T} action
 */
function withStorage(action) {
  try {
    return EMBEDDED ? null : action(sessionStorage);
  } catch {
    return null;
  }
}

/** @param {string} name */
export const draftOf = (name) =>
  atHand.get(name) ?? withStorage((storage) => storage.getItem(`evotab-${name}`));

/**
 * @param {string} name
 * @param {string} text
 */
export function keepDraft(name, text) {
  if (atHand.get(name) === text) return;
  atHand.set(name, text);
  withStorage((storage) => storage.setItem(`evotab-${name}`, text));
}

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */

/** @param {Field} field */
export function keepField(field) {
  field.value = draftOf(field.id) ?? field.value;
  field.addEventListener("input", () => keepDraft(field.id, field.value));
}

/**
 * As if the user had typed it.
 * @param {Field} field
 * @param {string} text
 */
export function fillField(field, text) {
  field.value = text;
  field.dispatchEvent(new Event("input"));
}
