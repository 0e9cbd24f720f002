//! The lander and the walker on the stage. The ground differs between episodes, so it is a part of
//! the figure. Ghosts leave it out, and are seen over the ground of the episode that leads.

use super::figure::{BODY, FEET, TERRAIN};
use super::lander::{self, Throttle};
use super::terrain::{self, FINISH, HEIGHT, LEVEL, STEP, Terrain, WIDTH};
use super::walker;
use crate::render::handles::{Grip, Handles, grip, names};
use crate::render::scene::{Paint, Scene, Shape, Spot, disc, label, line, rectangle};
use crate::render::{Moment, Render};
use crate::space::Axis;
use evotab_math::lanes::Lanes;
use evotab_physics::impulse::{Body, Ground, Model, Rotation, Vec2};
use std::sync::Arc;

/// The ground is drawn this far beyond its ends and below zero, so that it fills a stage of any shape.
const OVERHANG: f32 = 40.0;

fn spot(Vec2 { x, y }: Vec2) -> Spot {
    [x, y]
}

fn body(moment: &Moment, index: usize) -> Body {
    Body::from_numbers(std::array::from_fn(|number| moment.state(BODY * index + number)))
}

fn outline(model: &Model, moment: &Moment, index: usize, paint: Paint) -> Shape {
    let points = model.shapes[index].outline(&body(moment, index)).map(spot).collect();
    Shape::Polygon { points, paint }
}

fn landscape(ground: &Ground) -> Vec<Shape> {
    let surface: Vec<_> = ground.points().iter().copied().map(spot).collect();
    let ([left, first], [right, last]) = (surface[0], surface[surface.len() - 1]);
    let (left, right) = (left - OVERHANG, right + OVERHANG);
    let rim = [[right, last], [right, -OVERHANG], [left, -OVERHANG], [left, first]];
    let mut shapes = vec![
        Shape::Polygon { points: [&surface[..], &rim].concat(), paint: Paint::Ground },
        Shape::Line { points: surface, width: 0.05, paint: Paint::Wall },
    ];
    let boxes = ground.boxes().iter();
    shapes.extend(
        boxes.map(|it| rectangle([it.low.x, it.high.x], [it.low.y, it.high.y], Paint::Wall)),
    );
    shapes
}

fn flag(Vec2 { x, y }: Vec2) -> [Shape; 2] {
    let cloth = vec![[x, y + 1.7], [x, y + 1.3], [x + 0.8, y + 1.5]];
    [
        line([x, y], [x, y + 1.7], 0.05, Paint::Support),
        Shape::Polygon { points: cloth, paint: Paint::Goal },
    ]
}

fn hull_axes(x: [f32; 2], y: [f32; 2]) -> Vec<Axis> {
    vec![
        Axis::new("x", x[0], x[1]),
        Axis::new("height", y[0], y[1]),
        Axis::within("angle", 1.0),
        Axis::within("x velocity", 5.0),
        Axis::within("vertical velocity", 5.0),
        Axis::within("angular velocity", 2.0),
    ]
}

/// The hardest pull is a little over twice as strong as gravity.
fn hull_grips() -> Vec<Grip> {
    vec![grip(0, 3, 0.5), grip(1, 4, 0.5)]
}

pub struct LanderPicture {
    pub model: Arc<Model>,
    pub is_continuous: bool,
}

impl LanderPicture {
    fn flames(&self, moment: &Moment) -> Vec<Shape> {
        let Throttle { main, side } =
            Throttle::of(self.is_continuous, |index| moment.action(index));
        let hull = body(moment, 0);
        let (origin, rotation) = (self.model.shapes[0].origin(&hull), Rotation::new(hull.angle));
        let flame = |corners: [Spot; 3]| Shape::Polygon {
            points: corners.map(|[x, y]| spot(origin + rotation.turn(Vec2::new(x, y)))).into(),
            paint: Paint::Force,
        };
        let wall = -0.48 * side.sign();
        let flames = [
            (main > 0.0).then(|| flame([[-0.2, -0.33], [0.2, -0.33], [0.0, -0.33 - 1.2 * main]])),
            (side != 0.0).then(|| flame([[wall, 0.3], [wall, 0.5], [wall - 0.7 * side, 0.4]])),
        ];
        flames.into_iter().flatten().collect()
    }
}

impl Render for LanderPicture {
    fn scene(&self) -> Scene {
        Scene { x: [0.0, WIDTH], y: [0.0, HEIGHT + 1.0], shapes: Vec::new() }
    }

    fn figure(&self, moment: &Moment) -> Vec<Shape> {
        let ground = terrain::moon(moment.after[lander::NOTES + TERRAIN]);
        let mut shapes = landscape(&ground);
        shapes.extend([4, 6].into_iter().flat_map(|pad_end| flag(ground.points()[pad_end])));
        shapes.extend(self.flames(moment));
        let parts = [(1, Paint::Limb), (2, Paint::Limb), (0, Paint::Body)];
        shapes.extend(parts.map(|(index, paint)| outline(&self.model, moment, index, paint)));
        shapes
    }

    fn handles(&self) -> Option<Handles> {
        let discrete = Handles {
            state: hull_axes([0.0, WIDTH], [LEVEL, HEIGHT]),
            plane: [0, 1],
            actions: names(&["coast", "steer left", "main engine", "steer right"]),
            keys: "Up fires the main engine. Left and right tilt the lander.",
            vertical: true,
            grips: hull_grips(),
            // Only one engine fires at a time, so two keys that are held together take turns.
            steer: |[right, up], _, steps| {
                let lifts = up > 0.0 && (right == 0.0 || steps % 2 == 0);
                vec![if lifts || right != 0.0 {
                    2.0 + f32::from(!lifts) * right.sign()
                } else {
                    0.0
                }]
            },
        };
        if !self.is_continuous {
            return Some(discrete);
        }
        let actions = names(&["main engine", "side engines"]);
        Some(Handles { actions, steer: |[right, up], _, _| vec![up, right], ..discrete })
    }

    fn position(&self, state: &[f32]) -> Option<Spot> {
        Some([state[0], state[1]])
    }
}

pub struct WalkerPicture {
    pub model: Arc<Model>,
    pub terrain: Terrain,
}

impl Render for WalkerPicture {
    fn scene(&self) -> Scene {
        Scene { x: [-7.0, 7.0], y: [0.5, 8.5], shapes: Vec::new() }
    }

    fn figure(&self, moment: &Moment) -> Vec<Shape> {
        let ground = (self.terrain)(moment.after[walker::NOTES + TERRAIN]);
        let mut shapes = landscape(&ground);
        let surface = |x: f32| ground.points()[(x / STEP + 0.5) as usize];
        shapes.extend([3.0 * STEP, FINISH].into_iter().flat_map(|x| flag(surface(x))));
        shapes.extend((5..90_u8).step_by(5).map(|metres| {
            let x = f32::from(metres);
            label([x, surface(x).y - 0.7], format!("{metres} m"), Paint::Guide)
        }));

        let (origin, rays) = (self.model.shapes[0].origin(&body(moment, 0)), walker::rays());
        for (ray, share) in rays.into_iter().zip(ground.cast(origin, &rays)) {
            let end = spot(origin + ray * share);
            shapes.push(line(spot(origin), end, 0.0, Paint::Sensor));
            shapes.extend((share < 1.0).then(|| disc(end, 0.05, Paint::Sensor)));
        }
        let parts = [
            (1, Paint::Far),
            (2, Paint::Far),
            (3, Paint::Limb),
            (4, Paint::Limb),
            (0, Paint::Body),
        ];
        shapes.extend(parts.map(|(index, paint)| outline(&self.model, moment, index, paint)));
        shapes
    }

    /// The camera looks a little ahead. It follows a part of each climb, since stairs can lead far.
    fn camera(&self, moment: &Moment) -> Option<Spot> {
        let climb = moment.state(1) - (LEVEL + 2.0);
        Some([moment.state(0) + 2.5, climb - climb.within(1.5)])
    }

    fn stance(&self, state: &[f32]) -> u32 {
        let is_down = |foot: usize| u32::from(state[walker::NOTES + FEET + foot] > 0.0);
        is_down(0) | is_down(1) << 1
    }

    fn handles(&self) -> Option<Handles> {
        Some(Handles {
            state: hull_axes([0.0, FINISH], [LEVEL + 1.0, LEVEL + 3.0]),
            plane: [2, 5],
            actions: names(&["far hip", "far knee", "near hip", "near knee"]),
            keys: "Left and right swing the legs apart. Up and down straighten and bend the knees.",
            vertical: true,
            grips: hull_grips(),
            steer: |[right, up], _, _| vec![-right, up, right, up],
        })
    }
}
