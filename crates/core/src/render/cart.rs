//! The picture of a pole on a cart, which three environments share.

use super::scene::{Paint, Scene, Shape, arrow, disc, line, rectangle, towards};

/// The distance from the middle of the rail to each end.
pub(crate) const RAIL: f32 = 2.4;
const FLOOR: f32 = -0.26;

/// `below` and `above` are how far the pole can reach from its hinge.
pub fn scene(below: f32, above: f32) -> Scene {
    let end = RAIL + 0.36;
    let stop = |x: f32| line([x, FLOOR], [x, 0.0], 0.05, Paint::Wall);
    let rail = line([-end, FLOOR], [end, FLOOR], 0.05, Paint::Wall);
    let middle = line([0.0, FLOOR], [0.0, above + 0.15], 0.0, Paint::Guide);
    Scene {
        x: [-end - 0.1, end + 0.1],
        y: [-below - 0.45, above + 0.3],
        shapes: vec![middle, rail, stop(-end), stop(end)],
    }
}

/// `lean` is the pole's angle from upright towards the right, and `push` is between -1 and 1.
pub fn figure(x: f32, lean: f32, length: f32, push: f32) -> Vec<Shape> {
    let tip = towards([x, 0.0], std::f32::consts::FRAC_PI_2 - lean, length);
    let mut shapes = vec![line([x - 0.22, -0.04], [x + 0.22, -0.04], 0.22, Paint::Support)];
    shapes.push(rectangle([x - 0.33, x + 0.33], [-0.15, -0.04], Paint::Support));
    for wheel in [[x - 0.19, -0.16], [x + 0.19, -0.16]] {
        shapes.extend([disc(wheel, 0.08, Paint::Support), disc(wheel, 0.035, Paint::Joint)]);
    }
    shapes.extend(arrow([x + 0.4 * push.signum(), -0.05], [0.35 * push, 0.0], 0.035));
    shapes.extend([line([x, 0.0], tip, 0.085, Paint::Body), disc([x, 0.0], 0.028, Paint::Joint)]);
    shapes
}
