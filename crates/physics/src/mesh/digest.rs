//! All that the physics needs of a mesh, and its form as text.

use crate::geometry::{Rotation, Vec3, add, add_scaled, cross, dot, norm, normalized, scaled, sub};
use crate::polytope::Polytope;
use std::array::from_fn;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

const HEADING: &str = "evotab mesh 1";
/// A finer hull is cut short. It is then within about a ten-thousandth of its size of the whole one.
const MOST_CORNERS: usize = 4000;
/// MuJoCo joins the triangles whose normals round to the same multiples of this angle.
const SAME_DIRECTION: f64 = 0.01;

/// The ways in which MuJoCo may weigh a mesh.
#[derive(Clone, Copy, PartialEq)]
pub enum Weighing {
    Legacy,
    Exact,
    Convex,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Moments {
    pub volume: f64,
    pub centre: Vec3,
    /// The integral of x xᵀ, about the centre.
    pub spread: Rotation,
}

#[derive(Clone, Default)]
pub struct Digest {
    /// There is one for each [`Weighing`].
    pub(crate) moments: [Moments; 3],
    pub(crate) vertices: Vec<Vec3>,
    /// The corners of each of the hull's flat faces, anticlockwise from outside.
    pub(crate) polygons: Vec<Vec<usize>>,
}

/// It adds up the tetrahedra between each triangle and an apex. The legacy way takes each volume as
/// positive, and so overcounts a mesh that is not convex.
fn moments(triangles: &[[Vec3; 3]], is_legacy: bool) -> Moments {
    let mean = |weight: &dyn Fn(&[Vec3; 3]) -> f64, place: &dyn Fn(Vec3) -> Vec3| {
        let total: f64 = triangles.iter().map(weight).sum();
        let share = |sum, it: &[Vec3; 3]| {
            add_scaled(sum, weight(it) / total, place(add(add(it[0], it[1]), it[2])))
        };
        if total > 0.0 { triangles.iter().fold([0.0; 3], share) } else { [0.0; 3] }
    };
    let volume = |triangle: &[Vec3; 3], apex| {
        let [a, b, c] = triangle.map(|it| sub(it, apex));
        let signed = dot(a, cross(b, c)) / 6.0;
        if is_legacy { signed.abs() } else { signed }
    };
    let area = |&[a, b, c]: &[Vec3; 3]| norm(cross(sub(b, a), sub(c, a)));
    let apex = mean(&area, &|sum| scaled(sum, 1.0 / 3.0));
    let centre = mean(&|it| volume(it, apex), &|sum| scaled(add(sum, apex), 0.25));
    let mut all = Moments { centre, ..Moments::default() };
    for triangle in triangles {
        let ([a, b, c], own) = (triangle.map(|it| sub(it, centre)), volume(triangle, centre));
        for point in [a, b, c, add(add(a, b), c)] {
            all.spread = from_fn(|row| add_scaled(all.spread[row], own / 20.0 * point[row], point));
        }
        all.volume += own;
    }
    all
}

/// The corners of the outline of points that lie near one plane, by Andrew's monotone chain.
fn outline(mut corners: Vec<usize>, points: &[Vec3], normal: Vec3) -> Vec<usize> {
    let along = normalized(cross(normal, [0.48, 0.6, 0.64])).unwrap_or([0.8, -0.64, 0.0]);
    corners
        .sort_by(|&a, &b| dot(along, points[a]).total_cmp(&dot(along, points[b])).then(a.cmp(&b)));
    corners.dedup();
    let mut all = Vec::new();
    for _ in 0..2 {
        let mut chain: Vec<usize> = Vec::new();
        for &next in &corners {
            while let [.., a, b] = chain[..] {
                let (first, second) = (sub(points[b], points[a]), sub(points[next], points[b]));
                if dot(normal, cross(first, second)) > 1e-6 * norm(first) * norm(second) {
                    break;
                }
                chain.pop();
            }
            chain.push(next);
        }
        all.extend(&chain[..chain.len() - 1]);
        corners.reverse();
    }
    all
}

impl Digest {
    /// A mesh without triangles is taken as its hull. The error completes a sentence about the mesh.
    pub fn of(points: Vec<Vec3>, triangles: &[[usize; 3]]) -> Result<Self, String> {
        if triangles.as_flattened().iter().any(|&it| it >= points.len()) {
            return Err("has a face with a vertex that it lacks".into());
        }
        if points.as_flattened().iter().any(|it| !it.is_finite() || it.abs() > 1e9) {
            return Err("has a vertex that is not within ±1e9".into());
        }
        let Polytope { points, faces, .. } =
            Polytope::hull(points, MOST_CORNERS).ok_or("is flat, or has fewer than 4 vertices")?;
        let placed = |corners: &[usize; 3]| corners.map(|it| points[it]);
        let convex: Vec<_> = faces.iter().map(|it| placed(&it.corners)).collect();
        let own: Vec<_> = triangles.iter().map(placed).collect();
        let own = if own.is_empty() { &convex } else { &own };
        let moments = [moments(own, true), moments(own, false), moments(&convex, false)];

        let mut planes: BTreeMap<[i32; 2], (Vec3, Vec<usize>)> = BTreeMap::new();
        for face in &faces {
            let [x, y, z] = face.normal.map(|it| if it.abs() < 1e-6 { 0.0 } else { it });
            let longitude = if z.abs() > 1.0 - 1e-7 { 0.0 } else { libm::atan2(y, x) };
            let key = [longitude, libm::acos(z.clamp(-1.0, 1.0))];
            let key = key.map(|it| (it / SAME_DIRECTION).round() as i32);
            planes.entry(key).or_insert((face.normal, Vec::new())).1.extend(face.corners);
        }
        let (mut vertices, mut numbers) = (Vec::new(), BTreeMap::new());
        let mut renumbered = |corner: usize| {
            *numbers.entry(corner).or_insert_with(|| {
                vertices.push(points[corner].map(|it| f64::from(it as f32)));
                vertices.len() - 1
            })
        };
        let outlines = planes.into_values().map(|(normal, all)| outline(all, &points, normal));
        let outlines = outlines.filter(|it| it.len() > 2);
        let polygons = outlines.map(|it| it.into_iter().map(&mut renumbered).collect()).collect();
        Ok(Self { moments, vertices, polygons })
    }

    pub fn written(&self) -> String {
        let mut text = HEADING.to_owned();
        for Moments { volume, centre, spread } in &self.moments {
            text += "\nm";
            let numbers = [volume].into_iter().chain(centre).chain(spread.as_flattened());
            numbers.for_each(|it| _ = write!(text, " {it:e}"));
        }
        for [x, y, z] in self.vertices.iter().map(|it| it.map(|part| part as f32)) {
            _ = write!(text, "\nv {x} {y} {z}");
        }
        for polygon in &self.polygons {
            text += "\nf";
            polygon.iter().for_each(|it| _ = write!(text, " {it}"));
        }
        text
    }

    pub(crate) fn read(text: &str) -> Option<Self> {
        let (mut lines, mut own, mut moments) = (text.lines(), Self::default(), Vec::new());
        lines.next().filter(|it| *it == HEADING)?;
        for line in lines {
            let (kind, rest) = line.split_once(' ')?;
            let number = |it: &str| it.parse().ok().filter(|it: &f64| it.abs() < 1e60);
            let numbers: Vec<f64> = rest.split(' ').map(number).collect::<Option<_>>()?;
            match (kind, &numbers[..]) {
                ("m", &[volume, x, y, z, ref rest @ ..]) => {
                    let spread = rest.as_chunks().0.try_into().ok()?;
                    moments.push(Moments { volume, centre: [x, y, z], spread });
                }
                ("v", &[x, y, z]) => own.vertices.push([x, y, z].map(|it| f64::from(it as f32))),
                ("f", _) if numbers.len() <= MOST_CORNERS => {
                    let (corners, mut seen) =
                        (numbers.iter().map(|&it| it as usize), BTreeSet::new());
                    let corners: Vec<usize> = corners.filter(|&it| seen.insert(it)).collect();
                    own.polygons.extend((corners.len() > 2).then_some(corners));
                }
                _ => return None,
            }
        }
        own.moments = moments.try_into().ok()?;
        let is_whole = own.polygons.iter().flatten().all(|&it| it < own.vertices.len());
        let corners: usize = own.polygons.iter().map(Vec::len).sum();
        (is_whole && (12..=8 * MOST_CORNERS).contains(&corners)).then_some(own)
    }
}
