//! What passes by a robot that the camera follows, in the camera's own view.

use crate::render::scene::{Paint, Scene, Shape, Spot, disc, label, line, rectangle};

/// The footfall diagram spans this long.
const SHOWN_SECONDS: f32 = 3.0;
/// The canvas may be much wider or taller than the scene, so the world is drawn this many scenes out.
pub(super) const OVERHANG: f32 = 3.0;

/// A power of ten, in metres, of which a few fit across.
fn spacing(scene: &Scene) -> f32 {
    libm::exp10f(libm::floorf(libm::log10f((scene.x[1] - scene.x[0]) / 2.0)))
}

/// The multiples of `step` that are in sight, each with its place in the view.
fn marks(
    camera: f32,
    step: f32,
    scene: &Scene,
) -> impl Iterator<Item = (i64, f32)> + Clone + use<> {
    let (middle, reach) =
        (i64::from((camera / step) as i32), i64::from((scene.x[1] * 2.0 / step) as u8) + 1);
    (middle - reach..=middle + reach).map(move |index| (index, index as f32 * step - camera))
}

fn metres(index: i64, step: f32) -> String {
    format!("{:.*} m", libm::roundf(-libm::log10f(step)) as usize, index as f32 * step)
}

pub(super) fn ground(camera: Spot, scene: &Scene) -> Vec<Shape> {
    let (step, depth, mut shapes) = (spacing(scene), -scene.y[0], Vec::new());
    for (index, x) in marks(camera[0], step / 4.0, scene) {
        let is_whole = index % 4 == 0;
        let length = depth * if is_whole { 0.16 } else { 0.07 };
        shapes.push(line([x, 0.0], [x, -length], 0.0, Paint::Wall));
        if is_whole {
            shapes.push(line([x, 0.0], [x, OVERHANG * scene.y[1]], 0.0, Paint::Ground));
            shapes.push(label([x, -0.32 * depth], metres(index / 4, step), Paint::Wall));
        }
    }
    shapes
}

/// Dots that stand still in the fluid, seen from above.
pub(super) fn water(camera: Spot, scene: &Scene) -> Vec<Shape> {
    let (step, mut shapes) = (spacing(scene), Vec::new());
    for (index, x) in marks(camera[0], step, scene) {
        shapes.extend(
            marks(camera[1], step, scene)
                .map(|(_, y)| disc([x, y], 0.07 * scene.hand(), Paint::Sensor)),
        );
        shapes.push(label([x, 0.9 * scene.y[0]], metres(index, step), Paint::Wall));
    }
    shapes
}

/// A row for each foot under the ground's marks, with the present on the right.
pub(super) fn footfalls(
    names: &[String],
    stances: &[u32],
    step_seconds: f32,
    scene: &Scene,
) -> Vec<Shape> {
    let (depth, left, right) = (-scene.y[0], 0.55 * scene.x[0], 0.94 * scene.x[1]);
    let steps = (SHOWN_SECONDS / step_seconds) as usize + 1;
    let shown = &stances[stances.len().saturating_sub(steps)..];
    let place = |step: usize| right - (right - left) * (shown.len() - step) as f32 / steps as f32;
    let (pitch, mut shapes) = (0.44 * depth / names.len().max(2) as f32, Vec::new());
    for (foot, name) in names.iter().enumerate() {
        let middle = -0.52 * depth - pitch * (foot as f32 + 0.5);
        let band = [middle - 0.3 * pitch, middle + 0.3 * pitch];
        shapes.push(rectangle([left, right], band, Paint::Paper));
        if names.len() <= 2 {
            shapes.push(label([0.77 * scene.x[0], middle], name.clone(), Paint::Wall));
        }
        let (is_down, mut first) = (|stance: &u32| stance >> foot & 1 == 1, 0);
        for run in shown.chunk_by(|a, b| is_down(a) == is_down(b)) {
            if is_down(&run[0]) {
                shapes.push(rectangle([place(first), place(first + run.len())], band, Paint::Goal));
            }
            first += run.len();
        }
    }
    shapes
}
