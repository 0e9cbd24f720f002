// What a click on the map of behaviours means.

/** @import { Spot } from "../pkg/single/evotab.js" */

/**
 * The member, or else the place in the archive, that is nearest to a spot and within reach of it.
 * @param {import("../pkg/single/evotab.js").BehaviourMap} map
 * @param {Spot} at As shares of the behaviour axes.
 * @param {Spot} reach Likewise.
 * @returns {{ member: number } | { place: number } | undefined}
 */
export function nearest({ members, marks, side }, at, reach) {
  const inside = (/** @type {number} */ share) => Math.min(1, Math.max(0, share));
  const gap = (/** @type {Spot} */ spot) =>
    Math.hypot(...spot.map((share, axis) => (inside(share) - at[axis]) / reach[axis]));
  const memberGaps = members.map(gap);
  if (Math.min(...memberGaps) < 0.6) return { member: memberGaps.indexOf(Math.min(...memberGaps)) };
  if (side !== null) {
    const place = Math.floor(at[1] * side) * side + Math.floor(at[0] * side);
    return at.every((share) => share >= 0 && share < 1) ? { place } : undefined;
  }
  const [mark] = marks.filter((each) => gap(each.at) < 1).sort((a, b) => gap(a.at) - gap(b.at));
  return mark && { place: mark.place };
}
