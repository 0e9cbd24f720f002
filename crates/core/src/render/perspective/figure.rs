//! A robot's capsules as lit, solid shapes, with their shadow and their contacts.

use super::camera::Camera;
use crate::render::scene::{Paint, Shape, Spot, disc, line, towards};
use evotab_physics::geometry::{Vec3, add_scaled, dot, sub};
use evotab_physics::spatial::PlacedCapsule;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

/// A sphere this near the floor is drawn as on it.
const TOUCHING: f32 = 0.02;
/// How far a shadow falls along x and y, for each metre of height.
const SLANT: [f32; 2] = [0.25, 0.3];
/// The direction on the screen from which the light comes.
const LIGHT: Spot = [-0.55, 0.75];
/// A capsule is shaded by translucent strokes of these shares of its width, each nearer the light.
const HIGHLIGHTS: [f32; 6] = [0.87, 0.72, 0.56, 0.4, 0.25, 0.12];

/// Some points of an arc on the floor.
fn arc(
    centre: Spot,
    radius: f32,
    [from, by]: [f32; 2],
    sides: u8,
) -> impl Iterator<Item = Vec3<f32>> {
    (0..=sides).map(move |step| {
        let [x, y] = towards(centre, from + by * f32::from(step) / f32::from(sides), radius);
        [x, y, 0.0]
    })
}

/// It is one polygon, so that it is no darker where the shadows of two limbs overlap. Each limb is
/// a loop of its outline, which leaves from the first point and comes back to it the same way.
pub(crate) fn shadow(camera: &Camera, capsules: &[PlacedCapsule]) -> Shape {
    let mut points: Vec<Spot> = Vec::new();
    for &PlacedCapsule { ends, radius, .. } in capsules {
        let [a, b] = ends.map(|[x, y, z]| [x + SLANT[0] * z, y + SLANT[1] * z]);
        let across = libm::atan2f(b[1] - a[1], b[0] - a[0]) + FRAC_PI_2;
        let caps = arc(a, radius, [across, PI], 6).chain(arc(b, radius, [across + PI, PI], 6));
        let Some(own) = camera.outline(caps) else { continue };
        let way_back = [own[0], points.first().copied().unwrap_or(own[0])];
        points.extend(own.into_iter().chain(way_back));
    }
    Shape::Polygon { points, paint: Paint::Shadow }
}

/// The ends of capsules that are on the floor, each with its capsule.
fn contacts(capsules: &[PlacedCapsule]) -> impl Iterator<Item = (&PlacedCapsule, Spot)> {
    let ends = capsules.iter().flat_map(|capsule| capsule.ends.map(|end| (capsule, end)));
    ends.filter(|(it, end)| end[2] - it.radius < TOUCHING).map(|(it, [x, y, _])| (it, [x, y]))
}

pub(crate) fn contact_marks(camera: &Camera, capsules: &[PlacedCapsule]) -> Vec<Shape> {
    let mark = |(capsule, at): (&PlacedCapsule, Spot)| {
        let points = camera.outline(arc(at, 1.6 * capsule.radius, [0.0, TAU], 14))?;
        Some(Shape::Polygon { points, paint: Paint::Goal })
    };
    contacts(capsules).filter_map(mark).collect()
}

/// A capsule's ends, but one at the centre of a larger sphere is moved out to that sphere's surface.
/// Whole shapes are drawn over each other, so the part inside the sphere would otherwise show.
fn ends_in_sight(capsule: &PlacedCapsule, all: &[PlacedCapsule]) -> [Vec3<f32>; 2] {
    let distance = |a: Vec3<f32>, b| dot(sub(a, b), sub(a, b)).sqrt();
    let [a, b] = capsule.ends;
    [(a, b), (b, a)].map(|(end, other)| {
        let holds = |it: &&PlacedCapsule| it.ends.iter().all(|&own| distance(own, end) < 1e-3);
        let sphere = all.iter().filter(|it| it.radius > capsule.radius).find(holds);
        sphere.map_or(end, |it| add_scaled(end, it.radius / distance(a, b), sub(other, end)))
    })
}

/// One solid in a picture. Those with a smaller `scale` are further away, and are drawn first.
pub(crate) struct Drawn {
    pub scale: f32,
    pub shapes: Vec<Shape>,
}

pub(crate) fn in_order(mut all: Vec<Drawn>) -> Vec<Shape> {
    all.sort_by(|a, b| a.scale.total_cmp(&b.scale));
    all.into_iter().flat_map(|it| it.shapes).collect()
}

/// Draws one of `all` the capsules, unless it is out of sight.
pub(crate) fn capsule(
    camera: &Camera,
    own: &PlacedCapsule,
    all: &[PlacedCapsule],
    paint: Paint,
) -> Option<Drawn> {
    let [a, b] = ends_in_sight(own, all);
    let scale = camera.see(add_scaled(a, 1.0, b).map(|sum| 0.5 * sum))?.scale;
    let (ends, radius) = ([camera.see(a)?.spot, camera.see(b)?.spot], scale * own.radius);
    let stroke = move |share: f32, paint| {
        let lift = 0.62 * (1.0 - share) * radius;
        let [a, b] = ends.map(|[x, y]| [x + lift * LIGHT[0], y + lift * LIGHT[1]]);
        if a == b {
            disc(a, share * radius, paint)
        } else {
            line(a, b, 2.0 * share * radius, paint)
        }
    };
    let (base, lit) = (
        [stroke(1.0, paint), stroke(1.0, Paint::Shadow), stroke(0.9, paint)],
        HIGHLIGHTS.map(|share| stroke(share, Paint::Light)),
    );
    Some(Drawn { scale, shapes: base.into_iter().chain(lit).collect() })
}

/// A capsule of the `damaged` link has the colour of a perturbation.
pub(crate) fn limbs(
    camera: &Camera,
    capsules: &[PlacedCapsule],
    damaged: Option<usize>,
) -> Vec<Shape> {
    let paint =
        |own: &PlacedCapsule| if damaged == Some(own.link) { Paint::Push } else { Paint::Limb };
    in_order(capsules.iter().filter_map(|own| capsule(camera, own, capsules, paint(own))).collect())
}
