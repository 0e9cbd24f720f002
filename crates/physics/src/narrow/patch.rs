//! The several contacts of a face with a face or an edge that lies flat on it.

use super::feature::{Face, Feature};
use super::{Shape, Solid, Touch};
use crate::geometry::{Vec3, add_scaled, cross, dot, norm, scaled, sub};

/// As in MuJoCo, a face or an edge lies flat on a face if it is within about 5° of doing so. These are
/// that angle's cosine and its sine.
pub(super) const FLAT_FACES: f64 = 0.996;
const FLAT_EDGE: f64 = 0.0888;
const MOST_SEARCHES: usize = 16;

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
        // A convex polygon gains at most one corner. A damaged digest's could go on doubling.
        kept.truncate(corners.len() + 2);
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

/// Of these pairs, the one that is best aligned, if it is so well enough.
fn best<A, B>(
    pairs: impl Iterator<Item = (A, B)>,
    askew: impl Fn(&(A, B)) -> f64,
    most: f64,
) -> Option<(A, B)> {
    pairs.min_by(|a, b| askew(a).total_cmp(&askew(b))).filter(|it| askew(it) < most)
}

/// A face, and the other solid's face or edge that lies flat on it.
struct Lying<'a> {
    /// Which of the two solids has the face.
    owner: usize,
    face: &'a Face,
    corners: Vec<Vec3>,
    normal: Vec3,
}

fn face_on_face([first, second]: &[Feature; 2]) -> Option<Lying<'_>> {
    let pairs = first.faces.iter().flat_map(|own| second.faces.iter().map(move |it| (own, it)));
    let (face, other) = best(pairs, |(a, b)| dot(a.normal, b.normal), -FLAT_FACES)?;
    Some(Lying {
        owner: 0,
        face,
        corners: other.corners.clone(),
        normal: scaled(other.normal, -1.0),
    })
}

fn edge_on_face<'a>(
    (solids, features): ([&Solid; 2], &'a [Feature; 2]),
    owner: usize,
    normal: Vec3,
) -> Option<Lying<'a>> {
    let (way, edges) = ([1.0, -1.0][owner], &features[1 - owner].edges);
    let faces = features[owner].faces.iter().filter(|it| way * dot(it.normal, normal) > FLAT_FACES);
    let slope = |(face, [from, to]): &(&Face, &[Vec3; 2])| {
        dot(face.normal, sub(*to, *from)).abs() / norm(sub(*to, *from))
    };
    let (face, mut edge) =
        best(faces.flat_map(|face| edges.iter().map(move |it| (face, it))), slope, FLAT_EDGE)?;
    // A cylinder's side has a straight line for each direction, and the one under the face counts.
    let turned;
    if let Shape::Cylinder { .. } = solids[1 - owner].shape {
        turned = Feature::of(solids[1 - owner], scaled(face.normal, -1.0));
        edge = turned.edges.first()?;
    }
    Some(Lying { owner, face, corners: edge.to_vec(), normal: scaled(face.normal, way) })
}

/// The four corners of a convex polygon that span the largest area. One with very many corners is
/// searched from only some of them, since each search takes a pass round it.
fn largest_four(mut corners: Vec<Vec3>) -> Vec<Vec3> {
    if corners.len() <= 4 {
        return corners;
    }
    let area = |it: &Vec<Vec3>| norm(cross(sub(it[2], it[0]), sub(it[3], it[1])));
    let stride = corners.len().div_ceil(MOST_SEARCHES);
    let from_each = (0..corners.len() / stride).map(|_| {
        let own = widest_four(corners.clone());
        corners.rotate_left(stride);
        own
    });
    let larger = |best, own| if area(&own) > area(&best) * (1.0 + 1e-9) { own } else { best };
    from_each.reduce(larger).unwrap_or_default()
}

/// Adds the contacts round the `nearest` one, and says whether there were any.
pub(super) fn add(
    solids: [&Solid; 2],
    nearest: &Touch,
    margin: f64,
    touches: &mut Vec<Touch>,
) -> bool {
    let outwards = [nearest.normal, scaled(nearest.normal, -1.0)];
    let features = [0, 1].map(|side| Feature::of(solids[side], outwards[side]));
    let flatter = usize::from(features[0].dimension <= features[1].dimension);
    let with_edge = |owner| edge_on_face((solids, &features), owner, nearest.normal);
    let lying =
        face_on_face(&features).or_else(|| with_edge(flatter)).or_else(|| with_edge(1 - flatter));
    let Some(Lying { owner, face, corners, normal }) = lying else { return false };
    let (count, rounding) = (touches.len(), solids[1 - owner].rounding());
    let touch = |corner| {
        let height = dot(sub(corner, face.corners[0]), face.normal);
        let dist = height * dot(face.normal, normal).abs() - rounding;
        let on_face = add_scaled(corner, -height, face.normal);
        Touch { dist, pos: add_scaled(on_face, [0.5, -0.5][owner] * dist, normal), normal }
    };
    let mut corners = clipped(corners, &face.corners, face.normal);
    corners.retain(|&it| touch(it).dist <= margin);
    touches.extend(largest_four(corners).into_iter().map(touch));
    touches.len() > count
}
