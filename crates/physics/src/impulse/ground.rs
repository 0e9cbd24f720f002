//! One lane's ground: a chain of edges between evenly spaced heights, and upright boxes.

use super::plane::{Frame, Vec2};
use super::polygon::Polygon;
use evotab_math::lanes::Lanes;
use std::ops::Range;

/// A rectangle that is aligned with the axes.
#[derive(Clone, Copy, Debug)]
pub struct Bounds<L = f32> {
    pub low: Vec2<L>,
    pub high: Vec2<L>,
}

impl<L: Lanes> Bounds<L> {
    /// The bounds of a polygon, with room for all that its skin can touch.
    #[inline(always)]
    pub(super) fn around(polygon: &Polygon, frame: Frame<L>) -> Self {
        let mut bounds = Self { low: frame.centre, high: frame.centre };
        for &corner in polygon.corners() {
            let corner = frame.to_world(Vec2::splat(corner));
            bounds = bounds.with(Self { low: corner, high: corner });
        }
        let margin = Vec2::splat(Vec2::new(0.03, 0.03));
        Self { low: bounds.low - margin, high: bounds.high + margin }
    }

    #[inline(always)]
    pub(super) fn with(self, Self { low, high }: Self) -> Self {
        Self {
            low: Vec2::new(self.low.x.at_most(low.x), self.low.y.at_most(low.y)),
            high: Vec2::new(self.high.x.at_least(high.x), self.high.y.at_least(high.y)),
        }
    }

    #[inline(always)]
    pub(super) fn lane(&self, lane: usize) -> Bounds {
        Bounds { low: self.low.lane(lane), high: self.high.lane(lane) }
    }
}

/// Its boxes and edges are its pieces, and are numbered in that order.
#[derive(Clone, Default)]
pub struct Ground {
    points: Vec<Vec2>,
    /// Each edge's downward normal.
    normals: Vec<Vec2>,
    boxes: Vec<Bounds>,
    edges_per_metre: f32,
}

impl Ground {
    /// The first height is at x = 0. The boxes must be in order from left to right.
    pub fn new(spacing: f32, heights: &[f32], boxes: Vec<Bounds>) -> Self {
        let point = |(index, &height)| Vec2::new(index as f32 * spacing, height);
        let points: Vec<_> = heights.iter().enumerate().map(point).collect();
        let normals = points.windows(2).map(|it| (it[1] - it[0]).clockwise().unit()).collect();
        Self { points, normals, boxes, edges_per_metre: 1.0 / spacing }
    }

    pub fn points(&self) -> &[Vec2] {
        &self.points
    }

    pub fn boxes(&self) -> &[Bounds] {
        &self.boxes
    }

    #[inline(always)]
    fn edges_between(&self, left: f32, right: f32) -> Range<usize> {
        let edge = |x: f32| (x * self.edges_per_metre) as u16 as usize;
        edge(left)..(edge(right) + 1).min(self.normals.len())
    }

    #[inline(always)]
    fn boxes_between(&self, left: f32, right: f32) -> Range<usize> {
        let first = self.boxes.partition_point(|it| it.high.x < left);
        first..first + self.boxes[first..].iter().take_while(|it| it.low.x <= right).count()
    }

    /// Visits the pieces that may reach into these bounds, from the highest number down.
    #[inline(always)]
    pub(super) fn near(&self, Bounds { low, high }: Bounds, mut visit: impl FnMut(usize)) {
        for edge in self.edges_between(low.x, high.x).rev() {
            if low.y <= self.points[edge].y.at_least(self.points[edge + 1].y) {
                visit(self.boxes.len() + edge);
            }
        }
        for index in self.boxes_between(low.x, high.x).rev() {
            if low.y <= self.boxes[index].high.y {
                visit(index);
            }
        }
    }

    #[inline(always)]
    pub(super) fn is_near(&self, bounds: Bounds) -> bool {
        let mut is_near = false;
        self.near(bounds, |_| is_near = true);
        is_near
    }

    #[inline(always)]
    pub(super) fn piece(&self, piece: usize) -> Polygon {
        if let Some(&Bounds { low, high }) = self.boxes.get(piece) {
            let corners = [Vec2::new(high.x, low.y), high, Vec2::new(low.x, high.y), low];
            let (right, up) = (Vec2::new(1.0, 0.0), Vec2::new(0.0, 1.0));
            return Polygon::with_normals(&corners, &[right, up, -right, -up]);
        }
        let edge = piece - self.boxes.len();
        let down = self.normals[edge];
        Polygon::with_normals(&[self.points[edge], self.points[edge + 1]], &[down, -down])
    }

    /// How far a point is below the surface. It is zero for a point in the open.
    pub fn depth(&self, Vec2 { x, y }: Vec2) -> f32 {
        let of_edges = self.edges_between(x, x).map(|edge| {
            let (from, to) = (self.points[edge], self.points[edge + 1]);
            from.y + (to.y - from.y) * (x - from.x) * self.edges_per_metre
        });
        let of_boxes = self.boxes[self.boxes_between(x, x)].iter().map(|it| it.high.y);
        of_edges.chain(of_boxes).fold(y, Lanes::at_least) - y
    }

    /// The share of each ray that lies before the ground, for an origin above it. The rays must fan
    /// out anticlockwise, between straight down and level to the right. Each then meets the chain
    /// no sooner than the one before, so that one pass along the chain serves them all.
    pub fn cast<const N: usize>(&self, origin: Vec2, rays: &[Vec2; N]) -> [f32; N] {
        let reach = origin.x + rays.iter().map(|ray| ray.x).fold(0.0, Lanes::at_least);
        let mut edges = self.edges_between(origin.x, reach).peekable();
        let mut shares = [1.0; N];
        for (share, &ray) in shares.iter_mut().zip(rays) {
            while edges.next_if(|edge| ray.cross(self.points[edge + 1] - origin) < 0.0).is_some() {}
            let Some(&edge) = edges.peek() else { break };
            let normal = self.normals[edge];
            let hit = normal.dot(self.points[edge] - origin) / normal.dot(ray);
            if (0.0..1.0).contains(&hit) {
                *share = hit;
            }
        }
        for bounds in &self.boxes[self.boxes_between(origin.x, reach)] {
            let (low, high) = (bounds.low - origin, bounds.high - origin);
            for (share, ray) in shares.iter_mut().zip(rays) {
                let enters = (low.x / ray.x).at_least(high.y / ray.y);
                let leaves = (high.x / ray.x).at_most(low.y / ray.y);
                if 0.0 <= enters && enters <= leaves {
                    *share = share.at_most(enters);
                }
            }
        }
        shares
    }
}
