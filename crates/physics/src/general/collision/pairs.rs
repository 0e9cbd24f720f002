//! Contacts between two geoms that are neither planes nor height fields.
//!
//! Few pairs are ever close. So each keeps its *clearance*: how far it was beyond its range when it was
//! last measured, less the way that both geoms have come since. A pair is measured again only when that
//! is used up, and first only along two likely directions. These bounds are true ones, also across a
//! reset or a change of lanes, so they change no result.

use super::{by_lane, extent};
use crate::capsules::nearest;
use crate::general::data::Data;
use crate::general::plan::Plan;
use crate::geometry::{add_scaled, dot, scaled, sub};
use crate::mj_model::GeomType;
use crate::quaternion::split;
use evotab_math::lanes::{Bits, Lanes};

/// This much of a clearance is set aside for rounding.
const ROUNDING: f32 = 2e-4;
/// No clearance is wider, in metres. A robot that has blown up would leave one with too few digits.
const WIDEST: f32 = 4.0;

/// Adds the contacts of two spheres or capsules, and gives their distance.
#[inline(always)]
fn capsules<L: Lanes>(plan: &Plan, data: &mut Data<L>, index: usize) -> L {
    let ([a, b], live) = (plan.pairs[index].geoms, data.live);
    let ([first, first_half, _], [second, second_half, _]) =
        (plan.geoms[a].size, plan.geoms[b].size);
    let halves = [
        scaled(data.geom_axes(plan, a)[2], L::splat(first_half)),
        scaled(data.geom_axes(plan, b)[2], L::splat(second_half)),
    ];
    let centre = data.collisions.geoms[a].centre;
    let apart = sub(data.collisions.geoms[b].centre, centre);
    let (points, are_parallel) = nearest([([L::splat(0.0); 3], halves[0]), (apart, halves[1])]);
    let mut distance = L::splat(0.0);
    for (end, [from, to]) in points.into_iter().enumerate() {
        let lanes = if end == 0 { live } else { live & are_parallel };
        if lanes.any() {
            let (mut normal, length) = split(sub(to, from));
            normal[0] = L::select(length.above(L::splat(1e-12)), normal[0], L::splat(1.0));
            let dist = length - (first + second);
            let pos = crate::geometry::add(centre, add_scaled(from, dist * 0.5 + first, normal));
            data.collisions.add(plan, (index, lanes), (dist, pos, normal), None);
            // Nearly parallel capsules are measured at an end, which may not be their nearest point.
            distance = if end == 0 {
                dist - (L::splat(1e-3) * (first_half + second_half)).masked(are_parallel)
            } else {
                distance
            };
        }
    }
    distance
}

/// Adds the pair's contacts, and gives a distance that its geoms are at least apart.
#[inline(always)]
fn measure<L: Lanes>(plan: &Plan, data: &mut Data<L>, index: usize, due: L::Bits) -> L {
    let ([a, b], least) = (plan.pairs[index].geoms, L::splat(plan.pairs[index].range + ROUNDING));
    let (first, second) = (&plan.geoms[a], &plan.geoms[b]);
    let apart = sub(data.collisions.geoms[b].centre, data.collisions.geoms[a].centre);
    let (between, length) = split(apart);
    let mut distance = length - (first.reach + second.reach);
    if !(!distance.above(least + 0.25 * (first.reach + second.reach)) & due).any() {
        return distance;
    }
    if second.kind <= GeomType::Capsule {
        return capsules(plan, data, index);
    }
    let axes = [data.geom_axes(plan, a), data.geom_axes(plan, b)];
    for direction in [between, data.collisions.directions[index - plan.ground_pairs]] {
        let own = dot(direction, apart)
            - extent(first, &axes[0], direction)
            - extent(second, &axes[1], direction);
        distance = distance.at_least(own);
    }
    let near = due & !distance.above(least);
    if near.any() {
        let last = data.collisions.directions[index - plan.ground_pairs];
        let (found, normal) = by_lane::collide(plan, data, index, (near, last));
        for (own, found) in
            data.collisions.directions[index - plan.ground_pairs].iter_mut().zip(normal)
        {
            *own = L::select(near, found, *own);
        }
        distance = L::select(near, found, distance);
    }
    distance
}

#[inline(always)]
pub(super) fn collide<L: Lanes>(plan: &Plan, data: &mut Data<L>) {
    for (own, pair) in plan.pairs[plan.ground_pairs..].iter().enumerate() {
        let (geoms, [a, b]) = (&data.collisions.geoms, pair.geoms);
        let mut clearance = data.collisions.clearances[own] - (geoms[a].moved + geoms[b].moved);
        // A clearance that is not a number is due too.
        let due = !clearance.above(L::splat(ROUNDING)) & data.live;
        if due.any() {
            let found = (out_of_line!(measure(plan, data, plan.ground_pairs + own, due))
                - pair.range)
                .at_most(L::splat(WIDEST));
            clearance = L::select(due, found, clearance.at_least(found));
        }
        data.collisions.clearances[own] = clearance;
    }
}
