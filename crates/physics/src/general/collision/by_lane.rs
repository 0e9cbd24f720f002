//! Hands a pair of geoms to the collisions of `narrow/`, one lane at a time.

use crate::fields::Field;
use crate::general::data::Data;
use crate::general::plan::Plan;
use crate::geometry::{Pose, Vec3, sub};
use crate::mj_model::GeomType;
use crate::narrow::{self, Shape, Solid, Touch};
use evotab_math::lanes::Lanes;

fn solid(plan: &Plan, geom: usize, pose: Pose) -> Solid<'_> {
    let size @ [radius, half, _] = plan.geoms[geom].size.map(f64::from);
    let shape = match (plan.geoms[geom].kind, plan.model.hull_of(geom)) {
        (GeomType::Sphere | GeomType::Capsule, _) => Shape::Capsule { radius, half },
        (GeomType::Ellipsoid, _) => Shape::Ellipsoid(size),
        (GeomType::Cylinder, _) => Shape::Cylinder { radius, half },
        (_, Some(hull)) => Shape::Mesh(hull),
        _ => Shape::Box(size),
    };
    Solid { shape, pose }
}

#[inline(never)]
fn in_one_lane(
    plan: &Plan,
    pair: usize,
    (poses, direction): ([Pose; 2], Vec3),
    touches: &mut Vec<Touch>,
) -> Touch {
    let ([first, second], range) = (plan.pairs[pair].geoms, plan.pairs[pair].range.into());
    let is_sane =
        |pose: &Pose| pose.rotation.iter().chain([&pose.pos]).flatten().all(|it| it.abs() < 1e7);
    match (plan.geoms[first].kind, plan.model.hull_of(second)) {
        _ if !poses.iter().all(is_sane) => {}
        (GeomType::Plane, Some(hull)) => {
            narrow::on_plane(&poses[0], (hull, &poses[1]), range, touches)
        }
        (GeomType::HeightField, _) => {
            let field = &plan.model.height_fields[plan.model.id(Field::GeomDataid, first)];
            narrow::on_terrain((field, &poses[0]), solid(plan, second, poses[1]), range, touches);
        }
        _ => {
            let solids = [&solid(plan, first, poses[0]), &solid(plan, second, poses[1])];
            return narrow::collide(solids, (range, plan.has_multiccd), direction, touches);
        }
    }
    Touch::default()
}

/// The numbers of a [`Touch`] for each lane, of which there are at most 16.
type Numbers = [[f32; 16]; 7];

fn put(all: &mut Numbers, lane: usize, Touch { dist, pos: [x, y, z], normal: [i, j, k] }: Touch) {
    all.iter_mut()
        .zip([dist, x, y, z, i, j, k])
        .for_each(|(own, number)| own[lane] = number as f32);
}

#[inline(always)]
fn gathered<L: Lanes>(all: &Numbers) -> (L, Vec3<L>, Vec3<L>) {
    let mut own = [L::splat(0.0); 7];
    for (own, numbers) in own.iter_mut().zip(all) {
        *own = L::from_fn(
            #[inline(always)]
            |lane| numbers[lane],
        );
    }
    let [dist, x, y, z, i, j, k] = own;
    (dist, [x, y, z], [i, j, k])
}

#[inline(always)]
fn of_lane<L: Lanes>([x, y, z]: &Vec3<L>, lane: usize) -> Vec3 {
    [x.lane(lane).into(), y.lane(lane).into(), z.lane(lane).into()]
}

/// Adds the pair's contacts in these lanes, and gives a distance and a direction that part the geoms.
#[inline(always)]
pub(super) fn collide<L: Lanes>(
    plan: &Plan,
    data: &mut Data<L>,
    pair: usize,
    (lanes, direction): (L::Bits, Vec3<L>),
) -> (L, Vec3<L>) {
    out_of_line!({
        let ([a, b], is_wanted) = (plan.pairs[pair].geoms, L::splat(1.0).masked(lanes));
        let axes = [data.geom_axes(plan, a), data.geom_axes(plan, b)];
        // Both are measured from the second, which may be far from the world's origin.
        let centre = data.collisions.geoms[b].centre;
        let first = data.collisions.geoms[a].centre;
        let (mut nearest, mut most) = (Numbers::default(), 0);
        for (lane, touches) in data.collisions.touches.iter_mut().enumerate() {
            touches.clear();
            if is_wanted.lane(lane) > 0.0 {
                let mut poses = [Pose::default(); 2];
                poses[0].pos = sub(of_lane(&first, lane), of_lane(&centre, lane));
                for (pose, [x, y, z]) in poses.iter_mut().zip(&axes) {
                    pose.rotation = [of_lane(x, lane), of_lane(y, lane), of_lane(z, lane)];
                }
                put(
                    &mut nearest,
                    lane,
                    in_one_lane(plan, pair, (poses, of_lane(&direction, lane)), touches),
                );
                most = most.max(touches.len());
            }
        }
        for at in 0..most {
            let (mut numbers, absent) =
                (Numbers::default(), Touch { dist: f64::INFINITY, ..Touch::default() });
            for (lane, touches) in data.collisions.touches.iter().enumerate() {
                put(&mut numbers, lane, touches.get(at).copied().unwrap_or(absent));
            }
            let (dist, pos, normal) = gathered(&numbers);
            data.collisions.add(
                plan,
                (pair, lanes),
                (dist, crate::geometry::add(centre, pos), normal),
                None,
            );
        }
        let (dist, _, normal) = gathered(&nearest);
        (dist, normal)
    })
}
