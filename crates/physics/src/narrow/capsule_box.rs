//! A capsule meets a box as one or two spheres on its axis. The first is the nearest to the box. The
//! second is as far along the axis as that stays over the same face or edge, so that a capsule can lie.

use super::solid::signed;
use super::{Touch, spheres};
use crate::capsules::nearest_on_segments;
use crate::geometry::{
    IDENTITY, Pose, Vec3, add_scaled, cross, dot, normalized, rotate, scaled, sub, unrotate,
};
use evotab_math::stats::{larger, smaller};
use std::array::from_fn;

/// The axis in the box's frame. Its points are `centre` plus from −1 to 1 times `half`.
struct Segment {
    centre: Vec3,
    half: Vec3,
    size: Vec3,
}

impl Segment {
    /// How far the point at `along` is beyond the box, on each axis.
    fn beyond(&self, along: f64) -> Vec3 {
        let point = add_scaled(self.centre, along, self.half);
        from_fn(|axis| point[axis] - point[axis].clamp(-self.size[axis], self.size[axis]))
    }

    /// The squared distance is convex, and its slope is linear between the planes of the faces.
    fn nearest(&self) -> f64 {
        let slope = |along| dot(self.beyond(along), self.half);
        let mut ends = [-1.0, 1.0];
        if slope(-1.0) > 0.0 || slope(1.0) < 0.0 {
            return signed(1.0, -slope(-1.0));
        }
        let crossing = |at: usize| {
            (signed(self.size[at / 2], (at % 2) as f64 - 0.5) - self.centre[at / 2])
                / self.half[at / 2]
        };
        let mut level = [f64::INFINITY, f64::NEG_INFINITY];
        for along in (0..6).map(crossing).chain([-1.0, 1.0]).filter(|it| it.abs() <= 1.0) {
            match slope(along) {
                own if own.abs() < 1e-14 => {
                    level = [smaller(level[0], along), larger(level[1], along)]
                }
                own if own < 0.0 => ends[0] = larger(ends[0], along),
                _ => ends[1] = smaller(ends[1], along),
            }
        }
        if level[0] > level[1] {
            let [low, high] = ends.map(slope);
            return ends[0] + (ends[1] - ends[0]) * low / (low - high);
        }
        // It runs level with a face, or through the box.
        let middle = f64::midpoint(level[0], level[1]);
        if self.beyond(middle) == [0.0; 3] { middle } else { level[0] }
    }

    /// The distance from the box along a direction, which is turned to point at the box.
    fn gap(&self, direction: Vec3) -> (f64, Vec3) {
        let reach = dot(self.size, direction.map(f64::abs)) + dot(self.half, direction).abs();
        let out = dot(self.centre, direction);
        (out.abs() - reach, scaled(direction, signed(1.0, -out)))
    }

    /// The ends of the part that is over the faces across this axis.
    fn over(&self, face: usize) -> [f64; 2] {
        let sides = (0..3).filter(|&it| it != face && self.half[it] != 0.0);
        sides.fold([-1.0, 1.0], |[low, high], axis| {
            let (middle, reach) =
                (-self.centre[axis] / self.half[axis], self.size[axis] / self.half[axis].abs());
            [larger(low, middle - reach), smaller(high, middle + reach)]
        })
    }

    /// The contacts of a capsule whose very axis is in the box, and the place of a further sphere. It
    /// leaves by the shortest way, which is through a face or across an edge.
    fn inside(&self, radius: f64) -> (Vec<Touch>, Option<f64>) {
        let across = |axis| normalized(cross(IDENTITY[axis], self.half));
        let ways = (0..6).filter_map(|at| {
            Some((self.gap(if at < 3 { IDENTITY[at] } else { across(at - 3)? }), at))
        });
        let best = ways.reduce(|best, own| if own.0.0 > best.0.0 + 1e-9 { own } else { best });
        let ((_, normal), way) = best.unwrap_or_default();
        let corner: Vec3 = from_fn(|axis| signed(self.size[axis], -normal[axis]));
        let touch = |along| {
            let point = add_scaled(self.centre, along, self.half);
            let dist = dot(sub(corner, point), normal) - radius;
            Touch { dist, pos: add_scaled(point, radius + 0.5 * dist, normal), normal }
        };
        if way < 3 {
            return (self.over(way).map(touch).into(), None);
        }
        let half_edge = scaled(IDENTITY[way - 3], self.size[way - 3]);
        let middle = from_fn(|axis| if axis == way - 3 { 0.0 } else { corner[axis] });
        let [own, on_edge] = nearest_on_segments([(self.centre, self.half), (middle, half_edge)]);
        let along = dot(sub(own, self.centre), self.half) / dot(self.half, self.half);
        (vec![touch(along)], self.second(along, on_edge))
    }

    /// The box's point that is nearest to the one at `along`. If that is on an edge, but the whole line
    /// comes nearest to that edge beyond a corner, MuJoCo goes on from the corner.
    fn start(&self, along: f64) -> Vec3 {
        let beyond = self.beyond(along);
        let mut point = sub(add_scaled(self.centre, along, self.half), beyond);
        let mut within = (0..3).filter(|&it| beyond[it] == 0.0);
        if let (Some(edge), None) = (within.next(), within.next()) {
            let across: Vec3 = from_fn(|axis| if axis == edge { 0.0 } else { self.half[axis] });
            let passing = point[edge] - self.half[edge] * dot(beyond, across) / dot(across, across);
            if passing.abs() > self.size[edge] && along.abs() == 1.0 {
                point[edge] = signed(self.size[edge], passing);
            }
        }
        point
    }

    /// The way from the nearest point to the second sphere, and the axes whose ends stop that way.
    fn way_on(&self, along: f64, point: Vec3) -> Option<(f64, [bool; 3])> {
        let half = self.half;
        let outside: Vec<usize> =
            (0..3).filter(|&it| point[it].abs() > self.size[it] - 1e-12).collect();
        let inwards = |axis: usize| signed(1.0, -half[axis] * point[axis]);
        match outside[..] {
            [face] => Some((-signed(1.0, along), from_fn(|axis| axis != face))),
            [a, b] if inwards(a) != inwards(b) || half[a] * half[b] == 0.0 => {
                let (over, face) = if half[a].abs() > half[b].abs() { (a, b) } else { (b, a) };
                Some((inwards(over), from_fn(|axis| axis != face)))
            }
            [_, _, _] => {
                let is_odd =
                    |&axis: &usize| (0..3).all(|it| it == axis || inwards(it) != inwards(axis));
                let odd = (0..3).find(is_odd)?;
                let is_along_edge = half[odd] * half[odd] > 0.5 * dot(half, half);
                let way = if is_along_edge { inwards(odd) } else { -inwards(odd) };
                Some((way, from_fn(|axis| (axis == odd) == is_along_edge)))
            }
            _ => None,
        }
    }

    fn second(&self, along: f64, on_box: Vec3) -> Option<f64> {
        let (way, bounds) = self.way_on(along, on_box)?;
        let room = |axis: usize| {
            (self.size[axis] - signed(on_box[axis], way * self.half[axis])) / self.half[axis].abs()
        };
        let rooms = (0..3).filter(|&it| bounds[it] && self.half[it] != 0.0).map(room);
        Some(along + way * rooms.fold(1.0 - way * along, smaller))
    }
}

/// Adds the contacts within the margin, and gives the nearest.
pub(super) fn collide(
    (capsule, [radius, half]): (&Pose, [f64; 2]),
    (pose, size): (&Pose, Vec3),
    margin: f64,
    touches: &mut Vec<Touch>,
) -> Touch {
    let axis = scaled(capsule.rotation[2], half);
    let centre = unrotate(&pose.rotation, sub(capsule.pos, pose.pos));
    let segment = Segment { centre, half: unrotate(&pose.rotation, axis), size };
    let sphere = |along| spheres::on_box(add_scaled(capsule.pos, along, axis), radius, pose, size);
    let (along, mut nearest) =
        (segment.nearest(), Touch { dist: f64::INFINITY, ..Touch::default() });
    let mut add = |touch: Touch| {
        touches.extend((touch.dist <= margin).then_some(touch));
        nearest = if touch.dist < nearest.dist { touch } else { nearest };
    };
    let second = if segment.beyond(along) == [0.0; 3] {
        let (all, second) = segment.inside(radius);
        for Touch { dist, pos, normal } in all {
            add(Touch { dist, pos: pose.transform(pos), normal: rotate(&pose.rotation, normal) });
        }
        second
    } else {
        add(sphere(along));
        segment.second(along, segment.start(along))
    };
    second.map(sphere).into_iter().for_each(add);
    nearest
}
