//! Finds the furthest of many points in a direction, with a tree of boxes. Climbing from face to face
//! would stop short where nearly flat faces have been joined, and would trust a digest's faces.

use crate::geometry::{Vec3, dot};
use evotab_math::stats::{larger, smaller};
use std::array::from_fn;

const LEAF: usize = 12;

#[derive(Debug, Default)]
pub(super) struct BoxTree {
    /// Each point with its index. Every box holds a run of them, and its two halves are its children's.
    points: Vec<(Vec3, usize)>,
    /// Each box's centre and half sizes. The children of box n are 2n and 2n + 1.
    boxes: Vec<[Vec3; 2]>,
}

impl BoxTree {
    pub fn new(points: &[Vec3]) -> Self {
        let mut own = Self { points: points.iter().copied().zip(0..).collect(), boxes: Vec::new() };
        own.split(1, [0, points.len()]);
        own
    }

    fn split(&mut self, node: usize, [start, end]: [usize; 2]) {
        let points = &mut self.points[start..end];
        let along = |axis: usize| points.iter().map(move |it| it.0[axis]);
        let low: Vec3 = from_fn(|axis| along(axis).fold(f64::INFINITY, smaller));
        let half: Vec3 = from_fn(|axis| 0.5 * (along(axis).fold(low[axis], larger) - low[axis]));
        self.boxes.resize(self.boxes.len().max(node + 1), Default::default());
        self.boxes[node] = [from_fn(|axis| low[axis] + half[axis]), half];
        if end - start > LEAF {
            let widest = (0..3).max_by(|&a, &b| half[a].total_cmp(&half[b])).unwrap_or_default();
            points.sort_by(|a, b| a.0[widest].total_cmp(&b.0[widest]));
            self.split(2 * node, [start, start.midpoint(end)]);
            self.split(2 * node + 1, [start.midpoint(end), end]);
        }
    }

    fn search(
        &self,
        node: usize,
        [start, end]: [usize; 2],
        way: &[Vec3; 2],
        best: &mut (f64, usize),
    ) {
        if end - start <= LEAF {
            for &(point, index) in &self.points[start..end] {
                if dot(way[0], point) > best.0 {
                    *best = (dot(way[0], point), index);
                }
            }
            return;
        }
        let reach =
            |child: usize| dot(way[0], self.boxes[child][0]) + dot(way[1], self.boxes[child][1]);
        let reaches = [reach(2 * node), reach(2 * node + 1)];
        let (first, ends) =
            (usize::from(reaches[1] > reaches[0]), [start, start.midpoint(end), end]);
        for side in [first, 1 - first] {
            if reaches[side] > best.0 {
                self.search(2 * node + side, [ends[side], ends[side + 1]], way, best);
            }
        }
    }

    pub fn furthest(&self, direction: Vec3) -> usize {
        let mut best = (f64::NEG_INFINITY, 0);
        self.search(1, [0, self.points.len()], &[direction, direction.map(f64::abs)], &mut best);
        best.1
    }
}
