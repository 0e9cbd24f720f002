//! A convex polytope that grows a point at a time. Convex hulls and the depth of a penetration are
//! both found with it.
//!
//! Which side of a face a point lies on is decided exactly, in integers on a fine grid. So the faces
//! always form a closed surface, however many points lie in one plane.

use crate::geometry::{Vec3, cross, dot, norm, normalized, sub};

/// The points' reach is this many steps of the grid. A triple product then fits in an `i128`.
const GRID: f64 = (1_u64 << 40) as f64;

pub(crate) struct Face {
    /// They run anticlockwise, seen from outside.
    pub corners: [usize; 3],
    /// It has unit length and points outwards.
    pub normal: Vec3,
    /// The distance of its plane from the origin, along the normal.
    pub offset: f64,
    exact_normal: Vec3<i128>,
    /// Points that are beyond it, and are yet to be added.
    pub beyond: Vec<usize>,
}

pub(crate) struct Polytope {
    pub points: Vec<Vec3>,
    pub faces: Vec<Face>,
    steps_per_length: f64,
}

impl Polytope {
    /// Starts from a tetrahedron among the points, if they span one. No coordinate of any point,
    /// now or later, may be larger than `reach`.
    pub(crate) fn among(points: Vec<Vec3>, reach: f64) -> Option<Self> {
        let furthest = |measure: &dyn Fn(Vec3) -> f64| {
            let own = |at: usize| measure(sub(points[at], points[0]));
            (0..points.len()).max_by(|&a, &b| own(a).total_cmp(&own(b)))
        };
        let b = furthest(&norm)?;
        let along = sub(points[b], points[0]);
        let c = furthest(&|it| norm(cross(along, it)))?;
        let across = cross(along, sub(points[c], points[0]));
        let d = furthest(&|it| dot(across, it).abs())?;
        let mut own = Self { points, faces: Vec::new(), steps_per_length: GRID / reach };
        let height = own.height(&own.face([0, b, c]), d);
        let (b, c) = if height > 0 { (c, b) } else { (b, c) };
        own.faces = [[0, b, c], [b, 0, d], [c, b, d], [0, c, d]].map(|it| own.face(it)).into();
        (height != 0).then_some(own)
    }

    fn on_grid(&self, point: usize) -> Vec3<i128> {
        self.points[point].map(|it| ((it * self.steps_per_length).clamp(-GRID, GRID) as i64).into())
    }

    fn face(&self, corners: [usize; 3]) -> Face {
        let [a, b, c] = corners.map(|it| self.on_grid(it));
        let exact_normal = cross(sub(b, a), sub(c, a));
        let normal = normalized(exact_normal.map(|it| it as f64)).unwrap_or_default();
        let offset = dot(normal, self.points[corners[0]]);
        Face { corners, normal, offset, exact_normal, beyond: Vec::new() }
    }

    fn height(&self, face: &Face, point: usize) -> i128 {
        dot(face.exact_normal, sub(self.on_grid(point), self.on_grid(face.corners[0])))
    }

    /// Makes one of its points a corner. It gives the index of the first new face, and the points
    /// that were beyond the faces that have gone.
    pub(crate) fn add(&mut self, point: usize) -> (usize, Vec<usize>) {
        let (place, rounding) = (self.points[point], 1e-9 * GRID / self.steps_per_length);
        let mut faces = std::mem::take(&mut self.faces);
        let sees = |face: &mut Face| {
            dot(face.normal, place) - face.offset > -rounding && self.height(face, point) > 0
        };
        let seen: Vec<Face> = faces.extract_if(.., sees).collect();
        let sides = |&Face { corners: [a, b, c], .. }: &Face| [[a, b], [b, c], [c, a]];
        let mut edges: Vec<[usize; 2]> = seen.iter().flat_map(sides).collect();
        edges.sort_unstable();
        let horizon = edges.iter().filter(|[from, to]| edges.binary_search(&[*to, *from]).is_err());
        let first = faces.len();
        faces.extend(horizon.map(|&[from, to]| self.face([from, to, point])));
        self.faces = faces;
        (first, seen.into_iter().flat_map(|it| it.beyond).collect())
    }

    /// The convex hull, by Quickhull (Barber, Dobkin and Huhdanpaa, 1996). It gives up adding
    /// corners at `most`, and takes the furthest points first.
    pub(crate) fn hull(points: Vec<Vec3>, most: usize) -> Option<Self> {
        let reach = points.iter().map(|&it| norm(it)).fold(1e-30, evotab_math::stats::larger);
        let mut own = Self::among(points, reach)?;
        let (mut first, mut waiting) = (0, (0..own.points.len()).collect());
        for _ in 4..most {
            let Self { points, faces, .. } = &mut own;
            let height = |face: &Face, point: usize| dot(face.normal, points[point]) - face.offset;
            for point in std::mem::take::<Vec<usize>>(&mut waiting) {
                let Some(face) =
                    faces[first..].iter_mut().find(|it| height(it, point) > 1e-7 * reach)
                else {
                    continue;
                };
                // The furthest point is kept first.
                face.beyond.push(point);
                if height(face, point) > height(face, face.beyond[0]) {
                    let last = face.beyond.len() - 1;
                    face.beyond.swap(0, last);
                }
            }
            let tops =
                faces.iter().filter_map(|it| it.beyond.first().map(|&top| (height(it, top), top)));
            let Some((_, top)) = tops.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            (first, waiting) = own.add(top);
        }
        Some(own)
    }
}
