//! Solids with flat faces, each lit by how far it faces the light.

use super::camera::Camera;
use super::figure::Drawn;
use crate::render::scene::{Paint, Shape, Spot};
use evotab_physics::geometry::{Pose, Vec3, dot, rotate};
use evotab_physics::mesh::Hull;
use evotab_physics::mj_model::GeomType;
use std::f64::consts::{PI, TAU};

const TO_THE_LIGHT: Vec3 = [-0.3, -0.4, 0.87];
/// A face gets one more translucent layer for each of these cosines that it is above or below.
const LIT: [f64; 3] = [0.25, 0.6, 0.85];
const SHADED: [f64; 2] = [0.1, -0.35];
const SIDES: u8 = 16;

/// Directions that are spread evenly over a sphere, along a golden spiral.
fn directions(count: u8) -> impl Iterator<Item = Vec3> {
    (0..count).map(move |index| {
        let z = 1.0 - 2.0 * (f64::from(index) + 0.5) / f64::from(count);
        let ((sin, cos), level) =
            (libm::sincos(f64::from(index) * PI * (3.0 - 5.0_f64.sqrt())), (1.0 - z * z).sqrt());
        [level * cos, level * sin, z]
    })
}

/// A geom with few enough faces to draw. A mesh is shown as its hull, as it also collides.
pub(crate) fn faceted(kind: GeomType, [a, b, c]: Vec3, mesh: Option<&Hull>) -> Option<Hull> {
    let rim = |at: u8| {
        let (sin, cos) = libm::sincos(TAU * f64::from(at) / f64::from(SIDES));
        [[a * cos, a * sin, -b], [a * cos, a * sin, b]]
    };
    let corner = |at: u8| {
        [0, 1, 2].map(|axis| [a, b, c][axis] * if at >> axis & 1 == 1 { 1.0 } else { -1.0 })
    };
    Hull::around(match (kind, mesh) {
        (GeomType::Box, _) => (0..8).map(corner).collect(),
        (GeomType::Cylinder, _) => (0..SIDES).flat_map(rim).collect(),
        (GeomType::Ellipsoid, _) => directions(40).map(|[x, y, z]| [a * x, b * y, c * z]).collect(),
        (_, Some(hull)) => directions(32)
            .map(|[x, y, z]| hull.vertices[hull.support([x / a, y / b, z / c])])
            .collect(),
        _ => return None,
    })
}

/// Draws a face if it is turned to the camera. Its corners run anticlockwise from outside.
pub(crate) fn face(
    camera: &Camera,
    corners: &[Vec3],
    normal: Vec3,
    paint: Paint,
    shapes: &mut Vec<Shape>,
) {
    let Some(points) =
        camera.outline_of_near_part(corners.iter().map(|it| it.map(|part| part as f32)).collect())
    else {
        return;
    };
    let swept = |(a, b): (&Spot, &Spot)| a[0] * b[1] - a[1] * b[0];
    if points.iter().zip(points.iter().cycle().skip(1)).map(swept).sum::<f32>() <= 0.0 {
        return;
    }
    let facing = dot(normal, TO_THE_LIGHT);
    let lights = LIT.iter().filter(|it| facing > **it).map(|_| Paint::Light);
    let shadows = SHADED.iter().filter(|it| facing < **it).map(|_| Paint::Shadow);
    shapes.extend(
        [paint]
            .into_iter()
            .chain(lights)
            .chain(shadows)
            .map(|paint| Shape::Polygon { points: points.clone(), paint }),
    );
}

/// `placed` takes a point from the world into the picture's lengths.
pub(crate) fn solid(
    camera: &Camera,
    (hull, pose): (&Hull, &Pose),
    placed: &dyn Fn(Vec3) -> Vec3,
    paint: Paint,
) -> Drawn {
    let vertices: Vec<Vec3> = hull.vertices.iter().map(|&it| placed(pose.transform(it))).collect();
    let mut shapes = Vec::new();
    for (normal, corners) in &hull.polygons {
        let corners: Vec<Vec3> = corners.iter().map(|&it| vertices[it]).collect();
        face(camera, &corners, rotate(&pose.rotation, *normal), paint, &mut shapes);
    }
    let scale = camera.see(placed(pose.pos).map(|it| it as f32)).map_or(f32::MAX, |it| it.scale);
    Drawn { scale, shapes }
}
