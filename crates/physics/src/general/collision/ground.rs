//! Geoms on a plane or a height field.

use super::{by_lane, extent};
use crate::fields::Field;
use crate::general::data::Data;
use crate::general::plan::Plan;
use crate::geometry::{Vec3, add, add_scaled, cross, dot, scaled, sub, unrotate};
use crate::mj_model::GeomType;
use crate::quaternion::split;
use crate::rigid::Frame;
use evotab_math::lanes::{Bits, Lanes};

/// The points of a geom that may touch a plane, each as the way to it from the geom's centre.
struct Points<L> {
    all: [Vec3<L>; 4],
    count: usize,
}

impl<L: Lanes> Points<L> {
    #[inline(always)]
    fn add(&mut self, arm: Vec3<L>) {
        (self.all[self.count], self.count) = (arm, self.count + 1);
    }

    /// The lowest point of each rim, and two more that make a triangle with the first on the lower rim.
    #[inline(always)]
    fn of_cylinder(&mut self, axes: [Vec3<L>; 3], normal: Vec3<L>, [radius, half, _]: Vec3<f32>) {
        let [x, y, z] = unrotate(&axes, normal);
        let ([mut x, y, _], tilt) = split([-x, -y, L::splat(0.0)]);
        x = L::select(tilt.below(L::splat(1e-12)), L::splat(1.0), x);
        let out = scaled(add_scaled(scaled(axes[0], x), y, axes[1]), L::splat(radius));
        let down =
            scaled(axes[2], L::select(z.above(L::splat(0.0)), L::splat(-1.0), L::splat(1.0)));
        let (end, aside) =
            (scaled(down, L::splat(half)), scaled(cross(out, down), L::splat(0.75_f32.sqrt())));
        let back = add_scaled(end, L::splat(-0.5), out);
        for arm in [add(out, end), sub(out, end), add(back, aside), sub(back, aside)] {
            self.add(arm);
        }
    }

    /// Of two opposite corners, only the lower can touch. That makes four.
    #[inline(always)]
    fn of_box(&mut self, axes: [Vec3<L>; 3], normal: Vec3<L>, [a, b, c]: Vec3<f32>) {
        let frame = Frame { axes, pos: normal };
        for [x, y] in [[-a, -b], [a, -b], [-a, b], [a, b]] {
            let corner = frame.rotate([L::splat(x), L::splat(y), L::splat(-c)]);
            let is_upper = dot(corner, normal).above(L::splat(0.0));
            self.add(scaled(corner, L::select(is_upper, L::splat(-1.0), L::splat(1.0))));
        }
    }
}

#[inline(always)]
pub(super) fn collide<L: Lanes>(plan: &Plan, data: &mut Data<L>) {
    for (index, pair) in plan.pairs[..plan.ground_pairs].iter().enumerate() {
        let ([ground, own], range) = (pair.geoms, L::splat(pair.range));
        let (geom, normal, centre) =
            (&plan.geoms[own], data.geom_axes(plan, ground)[2], data.collisions.geoms[own].centre);
        let mut height = dot(normal, sub(centre, data.collisions.geoms[ground].centre));
        let is_plane = plan.geoms[ground].kind == GeomType::Plane;
        if !is_plane {
            height = height
                - plan.model.height_fields[plan.model.id(Field::GeomDataid, ground)].size[2] as f32;
        }
        if !((height - geom.reach).not_above(range) & data.live).any() {
            continue;
        }
        let axes = data.geom_axes(plan, own);
        let lanes = (height - extent(geom, &axes, normal) - 1e-5).not_above(range) & data.live;
        let (mut points, [a, b, c], mut along) =
            (Points { all: [normal; 4], count: 0 }, geom.size, None);
        match geom.kind {
            _ if !lanes.any() => {}
            _ if !is_plane || geom.kind == GeomType::Mesh => {
                _ = by_lane::collide(plan, data, index, (lanes, normal))
            }
            GeomType::Sphere => points.add(scaled(normal, L::splat(-a))),
            GeomType::Capsule => {
                along = Some(axes[2]);
                for end in [b, -b] {
                    points.add(add_scaled(scaled(normal, L::splat(-a)), L::splat(end), axes[2]));
                }
            }
            GeomType::Ellipsoid => {
                let [x, y, z] = unrotate(&axes, normal);
                let [x, y, z] = split([x * a, y * b, z * c]).0;
                points.add(Frame { axes, pos: centre }.rotate([x * -a, y * -b, z * -c]));
            }
            GeomType::Cylinder => points.of_cylinder(axes, normal, geom.size),
            _ => points.of_box(axes, normal, geom.size),
        }
        for &arm in &points.all[..points.count] {
            let dist = height + dot(arm, normal);
            let pos = add(centre, add_scaled(arm, dist * -0.5, normal));
            data.collisions.add(plan, (index, lanes), (dist, pos, normal), along);
        }
    }
}
