//! Convex polygons. An edge of the ground is one with two corners, and a face on either side.

use super::plane::{Frame, Vec2};
use evotab_math::lanes::Lanes;

const MAX_CORNERS: usize = 6;

/// The corners run anticlockwise, and each face runs from the corner of its index to the next.
#[derive(Clone, Copy)]
pub struct Polygon {
    count: usize,
    corners: [Vec2; MAX_CORNERS],
    normals: [Vec2; MAX_CORNERS],
}

impl Polygon {
    pub fn new(corners: &[Vec2]) -> Self {
        let next = |index: usize| corners[(index + 1) % corners.len()];
        let normal = |index: usize| (next(index) - corners[index]).clockwise().unit();
        Self::with_normals(corners, &(0..corners.len()).map(normal).collect::<Vec<_>>())
    }

    #[inline(always)]
    pub fn with_normals(corners: &[Vec2], normals: &[Vec2]) -> Self {
        let (count, blank) = (corners.len(), [Vec2::default(); MAX_CORNERS]);
        let mut polygon = Self { count, corners: blank, normals: blank };
        polygon.corners[..count].copy_from_slice(corners);
        polygon.normals[..count].copy_from_slice(normals);
        polygon
    }

    #[inline(always)]
    pub fn corners(&self) -> &[Vec2] {
        &self.corners[..self.count]
    }

    #[inline(always)]
    pub fn normals(&self) -> &[Vec2] {
        &self.normals[..self.count]
    }

    #[inline(always)]
    pub fn is_edge(&self) -> bool {
        self.count == 2
    }

    #[inline(always)]
    pub fn after(&self, corner: usize) -> usize {
        if corner + 1 < self.count { corner + 1 } else { 0 }
    }

    #[inline]
    pub fn placed(&self, frame: Frame) -> Self {
        let mut placed = *self;
        for index in 0..self.count {
            placed.corners[index] = frame.to_world(self.corners[index]);
            placed.normals[index] = frame.rotation.turn(self.normals[index]);
        }
        placed
    }

    /// How far the polygon stays in front of the line through `point` that has this normal.
    #[inline(always)]
    pub fn clearance(&self, point: Vec2, normal: Vec2) -> f32 {
        let heights = self.corners().iter().map(|&corner| normal.dot(corner - point));
        heights.fold(f32::MAX, Lanes::at_most)
    }

    /// The face that the other polygon is furthest in front of, and how far that is.
    #[inline]
    pub fn widest_gap(&self, other: &Self) -> (usize, f32) {
        let gap = |face: usize| (face, other.clearance(self.corners[face], self.normals[face]));
        let wider = |best: (usize, f32), it: (usize, f32)| if it.1 > best.1 { it } else { best };
        (0..self.count).map(gap).fold((0, f32::MIN), wider)
    }
}

/// The index of the vector that points most against a direction.
#[inline(always)]
pub fn most_against(vectors: &[Vec2], direction: Vec2) -> usize {
    let lower = |best: (usize, f32), it: (usize, f32)| if it.1 < best.1 { it } else { best };
    vectors.iter().map(|it| it.dot(direction)).enumerate().fold((0, f32::MAX), lower).0
}
