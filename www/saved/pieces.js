// The finished pieces of studies. They can all be trained again, so a failure to store them is
// no loss worth a notice.

import { EMBEDDED } from "../address.js";
import { database } from "./database.js";

/** @import { Piece } from "../pkg/single/evotab.js" */

const KEPT_MS = 30 * 86_400_000;

const inDatabase = database("evotab-pieces", (fresh) =>
  fresh.createObjectStore("pieces", { keyPath: ["series", "name"] }).createIndex("age", "savedAt"),
);

/** @param {string} series */
const stored = (series) =>
  inDatabase((opened) => opened.getAll("pieces", IDBKeyRange.bound([series], [series, []])));

/** @param {Piece[]} pieces */
const store = (pieces) =>
  inDatabase(async (opened) => {
    const { store: shelf, done } = opened.transaction("pieces", "readwrite");
    const savedAt = Date.now();
    const written = pieces.map((piece) => shelf.put({ ...piece, savedAt }));
    const old = shelf.index("age").getAllKeys(IDBKeyRange.upperBound(savedAt - KEPT_MS));
    const swept = old.then((keys) => Promise.all(keys.map((key) => shelf.delete(key))));
    await Promise.all([...written, swept, done]);
  });

export class Pieces {
  /** Those of the present study, for a browser that stores nothing. @type {Piece[]} */
  #atHand = [];

  /** @param {Piece[]} pieces */
  keep(pieces) {
    this.#atHand.push(...pieces);
    if (pieces.length && !EMBEDDED) store(pieces).catch(() => {});
  }

  /**
   * For now only, so that it does not replace a stored piece that has come further.
   * @param {Piece} piece
   */
  lend(piece) {
    this.#atHand.push(piece);
  }

  /** @param {string[]} series */
  atHand(series) {
    return this.#atHand.filter((piece) => series.includes(piece.series));
  }

  /** @param {string[]} series */
  async of(series) {
    const found = EMBEDDED ? [] : await Promise.all(series.map(stored)).catch(() => []);
    const all = [...found.flat(), ...this.atHand(series)];
    this.#atHand = [...new Map(all.map((piece) => [piece.text, piece])).values()];
    return this.#atHand.map((piece) => piece.text);
  }
}
