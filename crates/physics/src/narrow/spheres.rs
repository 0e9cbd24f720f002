//! A sphere against a box or a cylinder.

use super::Touch;
use super::solid::signed;
use crate::geometry::{
    IDENTITY, Pose, Vec3, add_scaled, norm, normalized, rotate, scaled, sub, unrotate,
};
use std::array::from_fn;

/// Takes how far the centre is outside the other solid, and the way from it into that solid's frame.
fn touch(centre: Vec3, radius: f64, pose: &Pose, (outside, inwards): (f64, Vec3)) -> Touch {
    let (dist, normal) = (outside - radius, rotate(&pose.rotation, inwards));
    Touch { dist, pos: add_scaled(centre, radius + 0.5 * dist, normal), normal }
}

fn towards(from: Vec3, to: Vec3) -> Option<(f64, Vec3)> {
    normalized(sub(to, from)).map(|way| (norm(sub(to, from)), way))
}

pub(super) fn on_box(centre: Vec3, radius: f64, pose: &Pose, size: Vec3) -> Touch {
    let local = unrotate(&pose.rotation, sub(centre, pose.pos));
    let from_inside = || {
        let outside = |axis: usize| local[axis].abs() - size[axis];
        let axis = [1, 2]
            .into_iter()
            .fold(0, |best, own| if outside(own) > outside(best) { own } else { best });
        (outside(axis), scaled(IDENTITY[axis], signed(1.0, -local[axis])))
    };
    let nearest = from_fn(|axis| local[axis].clamp(-size[axis], size[axis]));
    touch(centre, radius, pose, towards(local, nearest).unwrap_or_else(from_inside))
}

pub(super) fn on_cylinder(centre: Vec3, radius: f64, pose: &Pose, [wide, half]: [f64; 2]) -> Touch {
    let local @ [x, y, z] = unrotate(&pose.rotation, sub(centre, pose.pos));
    let (out, outwards) = towards([0.0; 3], [x, y, 0.0]).unwrap_or((0.0, IDENTITY[0]));
    let from_inside = || match (z.abs() - half, out - wide) {
        (end, side) if end > side => (end, [0.0, 0.0, signed(1.0, -z)]),
        (_, side) => (side, scaled(outwards, -1.0)),
    };
    let nearest = add_scaled([0.0, 0.0, z.clamp(-half, half)], out.clamp(0.0, wide), outwards);
    touch(centre, radius, pose, towards(local, nearest).unwrap_or_else(from_inside))
}
