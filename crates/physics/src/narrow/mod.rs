//! Collisions that branch too much for lanes. Each takes one pair of geoms in one lane, in `f64`.
//!
//! Where MuJoCo chooses among several fair sets of contacts, these choose the same set.

mod boxes;
mod capsule_box;
mod convex;
mod feature;
mod patch;
mod solid;
mod spheres;
mod terrain;

use crate::geometry::{Pose, Vec3, add_scaled, dot, scaled, sub};
use crate::mesh::Hull;
pub(crate) use solid::{Shape, Solid};
pub(crate) use terrain::on_terrain;

/// The normal points from the first geom to the second, and `pos` is midway between their surfaces.
#[derive(Clone, Copy, Default)]
pub(crate) struct Touch {
    pub dist: f64,
    pub pos: Vec3,
    pub normal: Vec3,
}

/// Adds the contacts within the margin. The first solid's type must not come after the second's.
///
/// It gives a direction, and a distance by which the solids are at least apart along it. The
/// direction that it gave last time is tried first, which saves time and changes no contact.
pub(crate) fn collide(
    [first, second]: [&Solid; 2],
    (margin, may_be_several): (f64, bool),
    last_direction: Vec3,
    touches: &mut Vec<Touch>,
) -> Touch {
    let nearest = match (&first.shape, &second.shape) {
        (&Shape::Capsule { radius, half: 0.0 }, &Shape::Box(size)) => {
            spheres::on_box(first.pose.pos, radius, &second.pose, size)
        }
        (&Shape::Capsule { radius, half: 0.0 }, &Shape::Cylinder { radius: wide, half }) => {
            spheres::on_cylinder(first.pose.pos, radius, &second.pose, [wide, half])
        }
        (&Shape::Capsule { radius, half }, &Shape::Box(size)) => {
            let capsule = (&first.pose, [radius, half]);
            return capsule_box::collide(capsule, (&second.pose, size), margin, touches);
        }
        (&Shape::Box(a), &Shape::Box(b)) => {
            return boxes::collide([(&first.pose, a), (&second.pose, b)], margin, touches);
        }
        _ => {
            if let Some(apart) = convex::apart_along([first, second], last_direction, margin) {
                return apart;
            }
            let nearest = convex::nearest(first, second, margin);
            if nearest.dist <= margin
                && may_be_several
                && patch::add([first, second], &nearest, margin, touches)
            {
                return nearest;
            }
            nearest
        }
    };
    touches.extend((nearest.dist <= margin).then_some(nearest));
    nearest
}

/// A mesh touches a plane at its lowest vertex, and at up to three more of the face that lies flattest there.
pub(crate) fn on_plane(
    plane: &Pose,
    (hull, pose): (&Hull, &Pose),
    margin: f64,
    touches: &mut Vec<Touch>,
) {
    let normal = plane.rotation[2];
    let down = crate::geometry::unrotate(&pose.rotation, scaled(normal, -1.0));
    let touch = |corner| {
        let point = pose.transform(corner);
        let dist = dot(normal, sub(point, plane.pos));
        Touch { dist, pos: add_scaled(point, -0.5 * dist, normal), normal }
    };
    let lowest = hull.support(down);
    if touch(hull.vertices[lowest]).dist <= margin {
        let corners = patch::widest_four(hull.face_at(lowest, down).1);
        touches.extend(corners.into_iter().map(touch).filter(|it| it.dist <= margin));
    }
}
