// Numbers and names for people.

import { catalogue, core } from "../core.js";

const compact = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });

/** @param {number} value */
export const formatCount = (value) => compact.format(value);

/** @param {number} seconds */
export const formatSeconds = (seconds) =>
  `${seconds.toFixed(seconds < 0.01 ? 3 : seconds < 10 ? 2 : 1)} s`;

/** @param {number} seconds Only roughly known. */
export function formatDuration(seconds) {
  /** @type {[string, number][]} */
  const units = [
    ["days", 86_400],
    ["hours", 3600],
    ["minutes", 60],
  ];
  const [name, size] = units.find(([, length]) => seconds >= 1.5 * length) ?? [];
  return name && size
    ? `about ${formatCount(Math.round(seconds / size))} ${name}`
    : "a minute or so";
}

/** @param {number} value To its significant digits, as the command line writes it. */
export const formatReturn = (value) => core.significant(value, value);

/** @param {number | null} score */
export const formatScore = (score) => (score === null ? "diverged" : formatReturn(score));

/** @param {string} id */
export const taskOf = (id) => catalogue.environments.find((task) => task.id === id);

/** A saved run may name one that this release lacks. @param {string} id */
export const taskTitle = (id) => taskOf(id)?.title ?? id;

/** @param {string} id */
export const methodTitle = (id) => catalogue.methods.find((it) => it.id === id)?.title ?? id;

/**
 * A setting as `key=value`, or by name alone if its value is long.
 * @param {import("../pkg/single/evotab.js").Control} control
 */
export function formatControl({ setting, value }) {
  return value.length > 16 ? `other ${setting.key}` : `${setting.key}=${value}`;
}

/** @param {number} value A return or a count. */
export function formatFigure(value) {
  const isCount = Math.abs(value) >= 1000 && Math.abs(value) < 1e12;
  return isCount ? Math.round(value).toLocaleString("en").replace("-", "−") : core.precise(value);
}

/** @param {number} seconds */
export function formatTimeLeft(seconds) {
  return `${seconds < 90 ? `about ${5 * Math.ceil(seconds / 5) || 5} s` : formatDuration(seconds)} left`;
}

/** With true minus signs before its numbers. @param {string} text */
export const withMinus = (text) => text.replace(/(^|[ (])-(?=\d)/g, "$1−");

const PREVIEWED_LINES = 40;

/**
 * The start of a project's file of data, and a line that says how much more it has.
 * @param {string} path
 * @param {string} text A binary file is in base 64.
 */
export function previewOf(path, text) {
  if (/\.np[yz]$/i.test(path))
    return `NumPy’s arrays, in ${Math.round(0.75 * text.length).toLocaleString("en")} bytes`;
  const lines = text.trimEnd().split("\n");
  const more = (lines.length - PREVIEWED_LINES).toLocaleString("en");
  const ending = lines.length > PREVIEWED_LINES + 1 ? [`… and ${more} more lines`] : [];
  return [...lines.slice(0, PREVIEWED_LINES + 1 - ending.length), ...ending]
    .map((it) => it.slice(0, 500))
    .join("\n");
}
