//! A capsule meets a box as one or two spheres on its axis. The first is the nearest to the box. The
//! second is as far along the axis as that stays over the same face or edge, so that a capsule can lie.

use super::solid::signed;
use crate::geometry::{Pose, Vec3, add_scaled, dot, scaled, sub, unrotate};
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
        match level {
            _ if self.beyond(middle) != [0.0; 3] => level[0],
            [-1.0, _] => -1.0,
            [_, 1.0] => 1.0,
            _ => middle,
        }
    }

    /// The way from the nearest point to the second sphere, and the axes whose ends stop that way.
    fn way_on(&self, along: f64) -> Option<(f64, [bool; 3])> {
        let (point, half) = (add_scaled(self.centre, along, self.half), self.half);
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

    fn second(&self, along: f64) -> Option<f64> {
        let (way, bounds) = self.way_on(along)?;
        let on_box = sub(add_scaled(self.centre, along, self.half), self.beyond(along));
        let room = |axis: usize| {
            (self.size[axis] - signed(on_box[axis], way * self.half[axis])) / self.half[axis].abs()
        };
        let rooms = (0..3).filter(|&it| bounds[it] && self.half[it] != 0.0).map(room);
        Some(along + way * rooms.fold(1.0 - way * along, smaller))
    }
}

pub(super) fn centres(capsule: &Pose, half: f64, pose: &Pose, size: Vec3) -> [Option<Vec3>; 2] {
    let axis = scaled(capsule.rotation[2], half);
    let centre = unrotate(&pose.rotation, sub(capsule.pos, pose.pos));
    let segment = Segment { centre, half: unrotate(&pose.rotation, axis), size };
    let nearest = segment.nearest();
    [Some(nearest), segment.second(nearest)]
        .map(|along| along.map(|it| add_scaled(capsule.pos, it, axis)))
}
