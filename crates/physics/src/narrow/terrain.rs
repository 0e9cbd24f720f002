//! A solid on a height field. As in MuJoCo, each cell of the field is two prisms.

use super::{Shape, Solid, Touch, convex, patch};
use crate::geometry::{
    IDENTITY, Pose, Vec3, add_scaled, cross, dot, norm, normalized, rotate, scaled, sub, unrotate,
};
use crate::mesh::HeightField;

/// MuJoCo's `mjMAXCONPAIR`.
const MOST_CONTACTS: usize = 50;
/// Prisms that share a seam may each find a contact on it. Within this many metres, those are one.
const SAME_PLACE: f64 = 1e-4;

/// The upward normal of a triangle.
pub(super) fn normal_of([a, b, c]: [Vec3; 3]) -> Option<Vec3> {
    normalized(cross(sub(b, a), sub(c, a))).map(|it| scaled(it, it[2].signum()))
}

/// Whether a point is straight above or below a triangle.
fn is_over([a, b, c]: [Vec3; 3], point: Vec3) -> bool {
    let sides =
        [[a, b], [b, c], [c, a]].map(|[from, to]| cross(sub(to, from), sub(point, from))[2]);
    sides.iter().all(|it| *it >= -1e-12) || sides.iter().all(|it| *it <= 1e-12)
}

/// The triangles under a box between these corners.
fn triangles(field: &HeightField, low: Vec3, high: Vec3) -> impl Iterator<Item = [Vec3; 3]> {
    let cells = |axis: usize, points: usize| {
        let place = |at: f64| (at / field.size[axis] + 1.0) / 2.0 * (points - 1) as f64;
        place(low[axis]).floor() as usize..(place(high[axis]).ceil() as usize).min(points - 1)
    };
    let (columns, rows) = (cells(0, field.elevations.columns), cells(1, field.elevations.rows()));
    rows.flat_map(move |row| columns.clone().map(move |it| (row, it))).flat_map(|(row, column)| {
        let [a, b, c, d] =
            [[0, 1], [0, 0], [1, 1], [1, 0]].map(|[x, y]| field.point(column + x, row + y));
        [[a, b, c], [b, c, d]]
    })
}

/// The prisms' walls are inside the ground. So a contact keeps its normal only if no ground next to it
/// stands out along that. Any other is measured from its prism's top, unless the ground is flat there.
fn exposed(touch: Touch, (top, up): ([Vec3; 3], Vec3), field: &HeightField) -> Option<Touch> {
    let on_ground = add_scaled(touch.pos, -0.5 * touch.dist, touch.normal);
    let [low, high] = [-1e-9, 1e-9].map(|it| on_ground.map(|own| own + it));
    let around = || triangles(field, low, high).filter(|&it| is_over(it, on_ground)).flatten();
    let slope = |corner, normal| {
        let way = sub(corner, on_ground);
        dot(way, normal) / (norm(way) + 1e-4)
    };
    if dot(touch.normal, up) > 1.0 - 1e-9 || around().all(|it| slope(it, touch.normal) < 1e-3) {
        return Some(touch);
    }
    let on_solid = add_scaled(touch.pos, 0.5 * touch.dist, touch.normal);
    let dist = dot(sub(on_solid, top[0]), up);
    let is_flat = around().all(|it| dot(sub(it, top[0]), up).abs() < 1e-6);
    (!is_flat).then(|| Touch { dist, pos: add_scaled(on_solid, -0.5 * dist, up), normal: up })
}

/// Adds the contacts of one prism with a solid that is in the field's frame.
fn on_prism(
    (top, field): ([Vec3; 3], &HeightField),
    (solid, margin): (&Solid, f64),
    touches: &mut Vec<Touch>,
) {
    let Some(up) = normal_of(top) else { return };
    let lowest = add_scaled(solid.support(scaled(up, -1.0)), -solid.rounding(), up);
    let dist = dot(sub(lowest, top[0]), up);
    if dist > margin {
        return;
    }
    let prism = Solid { shape: Shape::Prism(top, -field.size[3]), pose: Pose::default() };
    let nearest = match is_over(top, add_scaled(lowest, -dist, up)) {
        true => Touch { dist, pos: add_scaled(lowest, -0.5 * dist, up), normal: up },
        false => convex::nearest(&prism, solid, margin),
    };
    if nearest.dist <= margin
        && let Some(own) = exposed(nearest, (top, up), field).filter(|it| it.dist <= margin)
        && !patch::add([&prism, solid], &own, margin, touches)
    {
        touches.push(own);
    }
}

pub(crate) fn on_terrain(
    (field, pose): (&HeightField, &Pose),
    mut solid: Solid,
    margin: f64,
    touches: &mut Vec<Touch>,
) {
    let into_field = |vector| unrotate(&pose.rotation, vector);
    solid.pose = Pose {
        pos: into_field(sub(solid.pose.pos, pose.pos)),
        rotation: solid.pose.rotation.map(into_field),
    };
    let [low, high] = [-1.0, 1.0].map(|way| {
        [0, 1, 2].map(|axis| {
            solid.support(scaled(IDENTITY[axis], way))[axis] + way * (solid.rounding() + margin)
        })
    });
    let may_touch =
        |top: &[Vec3; 3]| top.iter().any(|it| it[2] >= low[2]) && high[2] > -field.size[3];
    let (first, mut found) = (touches.len(), Vec::new());
    for top in triangles(field, low, high).filter(may_touch) {
        on_prism((top, field), (&solid, margin), &mut found);
        for touch in found.drain(..) {
            let (pos, normal) = (pose.transform(touch.pos), rotate(&pose.rotation, touch.normal));
            let is_new = touches[first..].iter().all(|it| norm(sub(it.pos, pos)) > SAME_PLACE);
            touches.extend(is_new.then_some(Touch { pos, normal, ..touch }));
            if touches.len() == first + MOST_CONTACTS {
                return;
            }
        }
    }
}
