//! Any two convex solids. Both methods work on the set of differences between a point of the first and
//! a point of the second, which holds the origin if the solids overlap.
//!
//! If they are apart, GJK (Gilbert, Johnson and Keerthi, 1988) finds the difference that is nearest to
//! the origin. If not, the expanding polytope algorithm (van den Bergen, 2001) finds the nearest way out.

use super::{Solid, Touch};
use crate::geometry::{IDENTITY, Vec3, add_scaled, cross, dot, norm, normalized, scaled, sub};
use crate::polytope::Polytope;

const TOLERANCE: f64 = 1e-9;
/// Solids that are this far beyond their margin have no contact, however the rounding falls.
const CLEARLY: f64 = 1e-6;
const MOST_ITERATIONS: usize = 60;

#[derive(Clone, Copy, Default)]
struct Corner {
    difference: Vec3,
    on_first: Vec3,
}

/// Up to four corners, with the weights that give their point nearest to the origin.
#[derive(Clone, Copy, Default)]
struct Simplex {
    corners: [(Corner, f64); 4],
    count: usize,
}

impl Simplex {
    fn point(&self) -> Corner {
        self.corners[..self.count].iter().fold(Corner::default(), |sum, &(own, weight)| Corner {
            difference: add_scaled(sum.difference, weight, own.difference),
            on_first: add_scaled(sum.on_first, weight, own.on_first),
        })
    }

    /// The weights for the nearest point of the whole line, plane or space that the corners span.
    fn spanned(corners: &[Corner]) -> Self {
        let point = |at: usize| corners[at % corners.len()].difference;
        let [a, b, c, d] = [0, 1, 2, 3].map(point);
        let weights = match corners.len() {
            1 => [1.0, 0.0, 0.0, 0.0],
            2 => [dot(b, sub(b, a)), dot(a, sub(a, b)), 0.0, 0.0],
            3 => [cross(b, c), cross(c, a), cross(a, b), [0.0; 3]]
                .map(|it| dot(it, cross(sub(b, a), sub(c, a)))),
            _ => [
                dot(b, cross(c, d)),
                -dot(a, cross(c, d)),
                dot(a, cross(b, d)),
                -dot(a, cross(b, c)),
            ],
        };
        let total: f64 = weights.iter().sum();
        Self {
            corners: [0, 1, 2, 3].map(|at| (corners[at % corners.len()], weights[at] / total)),
            count: corners.len(),
        }
    }

    /// The part of it that is nearest to the origin, once it has one more corner.
    fn with(&self, new: Corner) -> Self {
        let mut best = (f64::INFINITY, *self);
        for subset in 0..1_usize << self.count {
            let (mut corners, mut count) = ([new; 4], 1);
            for at in (0..self.count).filter(|at| subset >> at & 1 == 1) {
                (corners[count], count) = (self.corners[at].0, count + 1);
            }
            let own = Self::spanned(&corners[..count]);
            if own.corners[..count].iter().all(|it| (0.0..=1.0).contains(&it.1)) {
                let point = own.point().difference;
                if dot(point, point) < best.0 {
                    best = (dot(point, point), own);
                }
            }
        }
        best.1
    }
}

struct Differences<'a>([&'a Solid<'a>; 2]);

impl Differences<'_> {
    fn support(&self, direction: Vec3) -> Corner {
        let on_first = self.0[0].support(direction);
        Corner { difference: sub(on_first, self.0[1].support(scaled(direction, -1.0))), on_first }
    }

    /// Gives the distance, the normal and the first solid's nearest point, or else a simplex at the origin.
    /// Beyond `far`, it may give only a part of the distance.
    fn distance(&self, far: f64) -> Result<(f64, Vec3, Vec3), Box<Simplex>> {
        let start = normalized(sub(self.0[1].pose.pos, self.0[0].pose.pos)).unwrap_or(IDENTITY[2]);
        let (mut simplex, mut before) = (Simplex::spanned(&[self.support(start)]), f64::INFINITY);
        for iteration in 0.. {
            let Corner { difference, on_first } = simplex.point();
            let distance = norm(difference);
            if simplex.count == 4 || distance < 100.0 * TOLERANCE {
                break;
            }
            let normal = scaled(difference, -1.0 / distance);
            let new = self.support(normal);
            let at_least = -dot(new.difference, normal);
            if at_least > far && at_least - far > 0.7 * (distance - far) {
                return Ok((at_least, normal, on_first));
            }
            let is_near = distance - at_least < TOLERANCE;
            if is_near || distance >= before || iteration == MOST_ITERATIONS || distance.is_nan() {
                return Ok((distance, normal, on_first));
            }
            (simplex, before) = (simplex.with(new), distance);
        }
        Err(Box::new(simplex))
    }

    fn depth(&self, simplex: &Simplex) -> Option<(f64, Vec3, Vec3)> {
        let mut corners: Vec<Corner> =
            simplex.corners[..simplex.count].iter().map(|it| it.0).collect();
        let directions = self.0[0].pose.rotation.into_iter().flat_map(|it| [it, scaled(it, -1.0)]);
        corners.extend(directions.map(|it| self.support(it)));
        let points: Vec<Vec3> = corners.iter().map(|it| it.difference).collect();
        let reach = 2.0 * points.iter().map(|&it| norm(it)).fold(0.0, evotab_math::stats::larger);
        let mut polytope = Polytope::among(points, reach)?;
        (0..corners.len()).for_each(|point| _ = polytope.add(point));
        for iteration in 0.. {
            let face = polytope.faces.iter().min_by(|a, b| a.offset.total_cmp(&b.offset))?;
            let new = self.support(face.normal);
            if dot(new.difference, face.normal) - face.offset < TOLERANCE
                || iteration == MOST_ITERATIONS
            {
                // A flat side may be cut into several triangles, of which one holds the nearest point.
                let alike = polytope.faces.iter().filter(|it| it.offset < face.offset + TOLERANCE);
                let spans =
                    alike.map(|it| (it, Simplex::spanned(&it.corners.map(|at| corners[at]))));
                let inside = |own: &Simplex| {
                    own.corners[..3].iter().map(|it| it.1).fold(1.0, evotab_math::stats::smaller)
                };
                let (face, span) = spans.max_by(|a, b| inside(&a.1).total_cmp(&inside(&b.1)))?;
                return Some((-face.offset, face.normal, span.point().on_first));
            }
            corners.push(new);
            polytope.points.push(new.difference);
            polytope.add(corners.len() - 1);
        }
        None
    }
}

/// The direction and the distance by which two solids are apart, if that is clearly beyond the margin.
pub(super) fn apart_along(solids: [&Solid; 2], direction: Vec3, margin: f64) -> Option<Touch> {
    let normal = normalized(direction)?;
    let between = -dot(Differences(solids).support(normal).difference, normal);
    let dist = between - solids[0].rounding() - solids[1].rounding();
    (dist > margin + CLEARLY).then_some(Touch { dist, normal, ..Touch::default() })
}

/// Beyond the margin, it gives a distance that the solids are at least apart, and no exact place.
pub(super) fn nearest<'a>(first: &'a Solid, second: &'a Solid, margin: f64) -> Touch {
    let differences = Differences([first, second]);
    let far = margin + CLEARLY + first.rounding() + second.rounding();
    let (between, normal, on_first) = differences.distance(far).unwrap_or_else(|simplex| {
        differences.depth(&simplex).unwrap_or((0.0, IDENTITY[2], simplex.point().on_first))
    });
    let dist = between - first.rounding() - second.rounding();
    Touch { dist, pos: add_scaled(on_first, first.rounding() + 0.5 * dist, normal), normal }
}
