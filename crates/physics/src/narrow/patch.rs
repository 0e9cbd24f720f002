//! The several contacts of a face with a face or an edge that lies flat on it.

use super::{Solid, Touch};
use crate::geometry::{Vec3, add_scaled, cross, dot, norm, scaled, sub};

/// The part of a polygon or a segment that is over a convex face, seen along the normal. This is
/// Sutherland and Hodgman's clipping (1974).
pub(super) fn clipped(mut corners: Vec<Vec3>, face: &[Vec3], normal: Vec3) -> Vec<Vec3> {
    let turn = dot(cross(sub(face[1], face[0]), sub(face[2], face[1])), normal);
    for (&from, &to) in face.iter().zip(face.iter().cycle().skip(1)) {
        let outwards = scaled(cross(sub(to, from), normal), turn.signum());
        let beyond = |point| dot(sub(point, from), outwards);
        let mut kept = Vec::with_capacity(corners.len() + 1);
        for (&own, &next) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let [here, there] = [own, next].map(beyond);
            kept.extend((here <= 0.0).then_some(own));
            if here * there < 0.0 {
                kept.push(add_scaled(own, here / (here - there), sub(next, own)));
            }
        }
        corners = kept;
    }
    let is_same = |a: Vec3, b: Vec3| norm(sub(a, b)) < 1e-7 * norm(sub(face[2], face[0]));
    corners.dedup_by(|a, b| is_same(*a, *b));
    if corners.len() > 1 && is_same(corners[0], corners[corners.len() - 1]) {
        corners.pop();
    }
    corners
}

/// The first corner of a convex polygon, and the three others that span the largest area with it.
pub(super) fn widest_four(corners: Vec<Vec3>) -> Vec<Vec3> {
    if corners.len() <= 4 {
        return corners;
    }
    let area = |[b, c, d]: [usize; 3]| {
        norm(cross(sub(corners[c], corners[0]), sub(corners[d], corners[b])))
    };
    let mut chosen = [1, 2, 3];
    loop {
        let moved = |which: usize| {
            let mut own = chosen;
            own[which] += 1;
            let is_free = own[which] < chosen.get(which + 1).copied().unwrap_or(corners.len());
            (is_free && area(own) > area(chosen) * (1.0 + 1e-9)).then_some(own)
        };
        match [1, 0, 2].into_iter().find_map(moved) {
            Some(better) => chosen = better,
            None => return [0].into_iter().chain(chosen).map(|at| corners[at]).collect(),
        }
    }
}

/// Adds the contacts round the `nearest` one, and says whether there were any.
pub(super) fn add(
    solids: [&Solid; 2],
    nearest: &Touch,
    margin: f64,
    touches: &mut Vec<Touch>,
) -> bool {
    let outwards = [nearest.normal, scaled(nearest.normal, -1.0)];
    let features = [0, 1].map(|side| solids[side].feature(outwards[side]));
    let owner = usize::from(features[0].len() < 3);
    let (face, other, out) = (&features[owner], &features[1 - owner], outwards[owner]);
    if face.len() < 3 || other.len() < 2 {
        return false;
    }
    let (count, rounding) = (touches.len(), solids[1 - owner].rounding());
    let touch = |corner| {
        let dist = dot(sub(corner, face[0]), out) - rounding;
        Touch { dist, pos: add_scaled(corner, -rounding - 0.5 * dist, out), normal: nearest.normal }
    };
    let mut corners = clipped(other.clone(), face, out);
    corners.retain(|&it| touch(it).dist <= margin);
    touches.extend(widest_four(corners).into_iter().map(touch));
    touches.len() > count
}
