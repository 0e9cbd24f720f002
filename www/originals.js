// A link holds only what training reaches of a user's file. This keeps the whole text beside it.

import { core } from "./core.js";
import { draftOf, keepDraft } from "./drafts.js";

/** @import { Description } from "./pkg/single/evotab.js" */

/** The address is asked for with every report, and cutting a file means compiling it. */
let last = { spec: "", address: "" };

/**
 * The spec as the address may hold it, since people copy the address as they would a link.
 * @param {string} spec
 */
export function addressFor(spec) {
  if (spec === last.spec) return last.address;
  if (core.filesIn(spec).length === 0) return spec;
  last = {
    spec,
    address: core.kindOf(spec) === "run" ? core.shared(spec) : core.sharedStudy(spec),
  };
  return last.address;
}

/**
 * Notes which whole files the files in this address were cut from.
 * @param {Description} description
 * @param {string} address
 */
export function keepOriginals({ env, typed, claim }, address) {
  const [cut, whole] = [address, typed].map(core.filesIn);
  if (claim !== "none" || whole.length === 0) return;
  keepDraft(`originals-${env}`, JSON.stringify(cut.map((file, at) => [file, whole[at]])));
}

/**
 * A link that this tab made comes back with its whole files, for the editors and for any change.
 * @param {Description} description
 * @returns {Description}
 */
export function withOriginals(description) {
  /** @type {[cut: string, whole: string][]} */
  const originals = JSON.parse(draftOf(`originals-${description.env}`) ?? "[]");
  const whole = originals.reduce(
    (spec, [cut, file]) => spec.replace(cut, file ?? cut),
    description.typed,
  );
  if (whole === description.typed) return description;
  const { typed, source, mjcf, controls } = core.describe(whole);
  return { ...description, typed, source, mjcf, controls };
}
