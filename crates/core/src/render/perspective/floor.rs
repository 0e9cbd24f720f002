//! The chequered floor that passes under the camera.

use super::camera::Camera;
use crate::render::scene::{Paint, Scene, Shape, label};

/// The tiles shrink from the first of these distances to nothing at the
/// second, so that the floor fades out and has no edge.
const FADING: [f32; 2] = [5.0, 13.0];
/// A distance is written on the floor every so many tiles.
const MARKED: i32 = 2;

/// The picture's unit of length is one tile, which is this many metres.
pub(crate) fn shapes(camera: &Camera, scene: &Scene, metres: f32) -> Vec<Shape> {
    let [x, y, _] = camera.target;
    // A robot that has been thrown out of the world has no floor.
    if !(x.abs() < 1e6 && y.abs() < 1e6) {
        return Vec::new();
    }
    let around = |middle: f32| middle as i32 - FADING[1] as i32..=middle as i32 + FADING[1] as i32;
    // The canvas may be much wider than the scene, or somewhat taller.
    let is_in_view = |&[across, up]: &[f32; 2]| {
        across.abs() < 3.0 * scene.x[1] && (2.5 * scene.y[0]..2.5 * scene.y[1]).contains(&up)
    };
    let tile = |(column, row): (i32, i32)| {
        let centre = [column as f32 + 0.5, row as f32 + 0.5];
        let away = libm::hypotf(centre[0] - x, centre[1] - y);
        let reach = 0.5 * ((FADING[1] - away) / (FADING[1] - FADING[0])).clamp(0.0, 1.0);
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
            .map(|[a, b]| [centre[0] + reach * a, centre[1] + reach * b, 0.0]);
        let points =
            camera.outline(corners).filter(|it| reach > 0.0 && it.iter().any(is_in_view))?;
        Some(Shape::Polygon { points, paint: Paint::Ground })
    };
    let cells = around(x).flat_map(|column| around(y).map(move |row| (column, row)));
    let tiles = cells.filter(|(column, row)| (column + row) % 2 == 0).filter_map(tile);
    let mark = |tiles: i32| {
        let at = camera.see([tiles as f32, y - 1.0, 0.0])?.spot;
        let distance = (tiles as f32 * metres * 1000.0).round() / 1000.0;
        Some(label(at, format!("{distance} m"), Paint::Wall))
    };
    let marked = around(x).filter(|&it| it % MARKED == 0 && (it as f32 - x).abs() < FADING[0]);
    tiles.chain(marked.filter_map(mark)).collect()
}
