//! Two boxes, by the separating-axis test (Gottschalk, Lin and Manocha, 1996). If a face separates them
//! best, the other box's facing side is cut to that face, and its corners are the contacts. If two
//! edges do, there is one contact between them.

use super::Touch;
use super::patch::clipped;
use super::solid::signed;
use crate::capsules::nearest_on_segments;
use crate::geometry::{Pose, Vec3, add, add_scaled, cross, dot, norm, scaled, sub};

type Block<'a> = (&'a Pose, Vec3);

/// MuJoCo prefers a face to two edges whose direction is within this cosine of its normal, unless the
/// edges are better by this share.
const NEARLY_THE_FACE: f64 = 0.99;
const CLEARLY_BETTER: f64 = 0.05;

fn extent((pose, size): Block, direction: Vec3) -> f64 {
    dot(size, pose.rotation.map(|axis| dot(axis, direction).abs()))
}

/// The corners of the side that faces most nearly in this direction, in their order round it.
fn side((pose, size): Block, direction: Vec3) -> Vec<Vec3> {
    let along = pose.rotation.map(|axis| dot(axis, direction));
    let axis = [1, 2]
        .into_iter()
        .fold(0, |best, own| if along[own].abs() > along[best].abs() { own } else { best });
    let [out, u, v] =
        [0, 1, 2].map(|it| scaled(pose.rotation[(axis + it) % 3], size[(axis + it) % 3]));
    let centre = add_scaled(pose.pos, signed(1.0, along[axis]), out);
    let corner = |[a, b]: [f64; 2]| add_scaled(add_scaled(centre, a, u), b, v);
    [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].map(corner).into()
}

/// The centre and the half of the edge along this axis that is furthest in a direction.
fn edge((pose, size): Block, along: usize, direction: Vec3) -> (Vec3, Vec3) {
    let out = |axis: usize| {
        scaled(pose.rotation[axis], signed(size[axis], dot(pose.rotation[axis], direction)))
    };
    (
        add(pose.pos, add(out((along + 1) % 3), out((along + 2) % 3))),
        scaled(pose.rotation[along], size[along]),
    )
}

pub(super) fn collide(boxes: [Block; 2], margin: f64, touches: &mut Vec<Touch>) -> Touch {
    let apart = sub(boxes[1].0.pos, boxes[0].0.pos);
    let gap = |axis: Vec3| {
        let (normal, between) =
            (scaled(axis, signed(1.0, dot(axis, apart))), dot(axis, apart).abs());
        Touch {
            dist: between - extent(boxes[0], axis) - extent(boxes[1], axis),
            normal,
            ..Touch::default()
        }
    };
    let faces = (0..6).map(|at| (gap(boxes[at / 3].0.rotation[at % 3]), at / 3));
    let (face, owner) = faces
        .reduce(|best, own| if own.0.dist > best.0.dist + 1e-12 { own } else { best })
        .unwrap_or_default();
    let (mut best, mut edges) = (face, None);
    for [a, b] in (0..9).map(|at| [at / 3, at % 3]).filter(|_| face.dist <= margin) {
        let across = cross(boxes[0].0.rotation[a], boxes[1].0.rotation[b]);
        let own = (norm(across) > 1e-4).then(|| gap(scaled(across, 1.0 / norm(across))));
        if let Some(own) = own.filter(|it| it.dist - 1e-6 * it.dist.abs() > best.dist) {
            (best, edges) = (own, Some([a, b]));
        }
    }
    if best.dist > margin {
        return best;
    }
    let is_the_face = dot(best.normal, face.normal).abs() > NEARLY_THE_FACE
        && best.dist < face.dist + CLEARLY_BETTER * face.dist.abs() + 1e-15;
    if let (Some([a, b]), false) = (edges, is_the_face) {
        let normal = best.normal;
        let [from, to] = nearest_on_segments([
            edge(boxes[0], a, normal),
            edge(boxes[1], b, scaled(normal, -1.0)),
        ]);
        touches.push(Touch {
            dist: dot(sub(to, from), normal),
            pos: scaled(add(from, to), 0.5),
            normal,
        });
        return best;
    }
    let out = scaled(face.normal, if owner == 0 { 1.0 } else { -1.0 });
    let (own, other) = (side(boxes[owner], out), side(boxes[1 - owner], scaled(out, -1.0)));
    let touch = |corner| {
        let dist = dot(sub(corner, own[0]), out);
        Touch { dist, pos: add_scaled(corner, -0.5 * dist, out), normal: face.normal }
    };
    touches.extend(clipped(other, &own, out).into_iter().map(touch).filter(|it| it.dist <= margin));
    best
}
