//! A mesh's convex hull in its geom's frame, as collisions need it.

use super::support::BoxTree;
use crate::geometry::{Vec3, add, cross, dot, normalized, scaled, sub};

#[derive(Debug)]
pub struct Hull {
    pub vertices: Vec<Vec3>,
    /// Each flat face's normal, and its corners anticlockwise from outside.
    pub polygons: Vec<(Vec3, Vec<usize>)>,
    /// The polygons at each vertex.
    pub(crate) incident: Vec<Vec<usize>>,
    tree: BoxTree,
}

impl Hull {
    pub(crate) fn new(vertices: Vec<Vec3>, polygons: Vec<Vec<usize>>) -> Self {
        let mut incident = vec![Vec::new(); vertices.len()];
        for (polygon, corners) in polygons.iter().enumerate() {
            corners.iter().for_each(|&corner| incident[corner].push(polygon));
        }
        let with_normal = |corners: Vec<usize>| {
            let arm = |at: usize| sub(vertices[at], vertices[corners[0]]);
            let area = corners
                .windows(2)
                .fold([0.0; 3], |sum, it| add(sum, cross(arm(it[0]), arm(it[1]))));
            (normalized(scaled(area, 1e12)).unwrap_or_default(), corners)
        };
        let polygons = polygons.into_iter().map(with_normal).collect();
        Self { tree: BoxTree::new(&vertices), vertices, polygons, incident }
    }

    /// The hull of some points, unless they lie in one plane.
    pub fn around(points: Vec<Vec3>) -> Option<Self> {
        super::Digest::of(points, &[]).ok().map(|it| Self::new(it.vertices, it.polygons))
    }

    /// The vertex that is furthest in this direction.
    pub fn support(&self, direction: Vec3) -> usize {
        self.tree.furthest(direction)
    }

    /// Of the faces at a vertex, the corners of the one that faces most nearly in this direction.
    /// They start at that vertex.
    pub(crate) fn face_at(&self, vertex: usize, direction: Vec3) -> (Vec3, Vec<Vec3>) {
        let faces = self.incident[vertex].iter().map(|&it| &self.polygons[it]);
        let best = faces.max_by(|a, b| dot(a.0, direction).total_cmp(&dot(b.0, direction)));
        let Some((normal, corners)) = best else { return (direction, vec![self.vertices[vertex]]) };
        let from_vertex =
            corners.iter().cycle().skip_while(|&&it| it != vertex).take(corners.len());
        (*normal, from_vertex.map(|&it| self.vertices[it]).collect())
    }
}
