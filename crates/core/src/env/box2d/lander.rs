//! The rules of Gymnasium's `LunarLander`, by Oleg Klimov.

use super::figure::{self, BODY, FEET, Figure, OWN_NOTES, Outcome, SPLAY, STEPS_PER_SECOND};
use super::terrain::{self, HEIGHT, LEVEL, SCALE, WIDTH};
use evotab_math::elementary::{sin_cos, tanh};
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::random::EpisodeRng;
use evotab_math::{Mask, Wide};
use evotab_physics::impulse::{Body, Hinge, Inputs, Model, Motor, Rotation, Shape, Vec2};
use std::f32::consts::PI;
use std::sync::Arc;

const HULL: [[f32; 2]; 6] =
    [[17.0, -10.0], [17.0, 0.0], [14.0, 17.0], [-14.0, 17.0], [-17.0, 0.0], [-17.0, -10.0]];
const LEG_AWAY: f32 = 20.0 / SCALE;
const LEG_DOWN: f32 = 18.0 / SCALE;
/// The largest force, along each axis, with which the lander is thrown in.
const THROW: f32 = 1000.0;

/// The notes of how far the wind and the turbulence have come in their patterns.
const GUSTS: usize = OWN_NOTES;
const HAS_TOUCHED: usize = OWN_NOTES + 2;
/// The observed x and vertical velocity just before the first touch, or else before the last step.
const TOUCHDOWN: usize = OWN_NOTES + 3;
pub const NOTES: usize = 3 * BODY;
pub const TOUCHDOWN_IN_STATE: usize = NOTES + TOUCHDOWN;
pub const STATE: usize = TOUCHDOWN_IN_STATE + 2;

pub fn model() -> Arc<Model> {
    // Box2D takes the geometric mean of two frictions, and the moon's is 0.1.
    let hull = Shape::new(&HULL.map(|corner| corner.map(|it| it / SCALE)), 5.0, 0.1);
    let leg = || Shape::rectangle([2.0 / SCALE, 8.0 / SCALE], 1.0, (0.2_f32 * 0.1).sqrt());
    let hinge = |leg: usize, side: f32, limits: [f32; 2]| Hinge {
        bodies: [0, leg],
        anchors: [[0.0; 2], [side * LEG_AWAY, LEG_DOWN]],
        limits: limits.map(|limit| limit + side * SPLAY),
    };
    // Box2D comes to the later joint first.
    let hinges = vec![hinge(2, 1.0, [-0.9, -0.4]), hinge(1, -1.0, [0.4, 0.9])];
    figure::model(vec![hull, leg(), leg()], hinges)
}

#[derive(Clone, Copy)]
pub struct Conditions {
    pub gravity: f32,
    pub main_engine: f32,
    pub side_engine: f32,
    /// The strongest force of the wind and the strongest torque of its turbulence, if there is wind.
    pub wind: Option<[f32; 2]>,
}

/// How hard the engines fire: the main one from 0 to 1, and the side ones from -1 to 1.
#[derive(Clone, Copy)]
pub struct Throttle<L> {
    pub main: L,
    pub side: L,
}

impl<L: Lanes> Throttle<L> {
    /// Reads an action of either kind, given each of its numbers by index.
    pub fn of(is_continuous: bool, action: impl Fn(usize) -> L) -> Self {
        if is_continuous {
            Self::continuous(action(0), action(1))
        } else {
            Self::discrete(action(0))
        }
    }

    /// The choices are nothing, the left engine, the main one and the right one.
    pub fn discrete(choice: L) -> Self {
        let is =
            |index: f32| L::splat(1.0).masked((choice - index).magnitude().below(L::splat(0.5)));
        Self { main: is(2.0), side: is(3.0) - is(1.0) }
    }

    /// No engine can run at less than half its power.
    pub fn continuous(main: L, side: L) -> Self {
        let (main, side) = (main.at_most(L::splat(1.0)), side.within(L::splat(1.0)));
        Self {
            main: ((main + 1.0) * 0.5).masked(main.above(L::splat(0.0))),
            side: side.masked(side.magnitude().above(L::splat(0.5))),
        }
    }
}

/// What is random about a start.
pub struct Launch {
    pub terrain: Wide,
    pub force: Vec2<Wide>,
    pub gusts: [Wide; 2],
}

impl Launch {
    pub fn draw(rng: &EpisodeRng) -> Self {
        /// Adding this and taking it away again rounds a number to a whole one.
        const ROUNDER: f32 = 12_582_912.0;
        let mut uniforms = rng.uniforms();
        let [terrain, x, y, wind, turbulence] =
            std::array::from_fn(|_| uniforms.next().expect("the numbers are endless"));
        let force = Vec2::new(x * 2.0 - 1.0, y * 2.0 - 1.0) * Wide::splat(THROW);
        let gusts = [wind, turbulence].map(|unit| unit * 19_998.0 - 9_999.5 + ROUNDER - ROUNDER);
        Self { terrain, force, gusts }
    }
}

pub struct Lander {
    pub figure: Figure,
    conditions: Conditions,
    /// What gravity and the main engine's power are multiplied by.
    pub factors: [Wide; 2],
}

impl Lander {
    pub fn new(model: Arc<Model>, conditions: Conditions) -> Self {
        let figure = Figure::new(model, terrain::moon, [1, 2], STATE);
        Self { figure, conditions, factors: [Wide::splat(1.0); 2] }
    }

    pub fn reset(&mut self, lanes: Mask, launch: &Launch) {
        let pose = |side: f32| (Vec2::new(WIDTH / 2.0 - side * LEG_AWAY, HEIGHT), side * SPLAY);
        self.figure.place(lanes, launch.terrain, &[0.0, -1.0, 1.0].map(pose));
        self.figure.set_note(GUSTS, lanes, launch.gusts[0]);
        self.figure.set_note(GUSTS + 1, lanes, launch.gusts[1]);
        let (mut hull, zero) = (self.figure.body(0), Wide::splat(0.0));
        let (impulse, centre) = (launch.force * Wide::splat(1.0 / STEPS_PER_SECOND), hull.centre);
        self.figure.hull_shape().strike(&mut hull, impulse, centre);
        self.figure.set_body(0, lanes, &hull);
        // Gymnasium's reset ends with an idle step, in which the joints pull the legs into place.
        self.step(Throttle { main: zero, side: zero }, [zero; 2], lanes);
    }

    pub fn observation(&self) -> [Wide; 8] {
        let hull = self.figure.body(0);
        let origin = self.figure.hull_shape().origin(&hull);
        [
            (origin.x - WIDTH / 2.0) / (WIDTH / 2.0),
            (origin.y - (LEVEL + LEG_DOWN)) / (HEIGHT / 2.0),
            hull.velocity.x * (WIDTH / 2.0 / STEPS_PER_SECOND),
            hull.velocity.y * (HEIGHT / 2.0 / STEPS_PER_SECOND),
            hull.angle,
            hull.spin * (20.0 / STEPS_PER_SECOND),
            self.figure.note(FEET),
            self.figure.note(FEET + 1),
        ]
    }

    /// Returns the reward and the lanes that end. `scatter` is from -1 to 1, and shakes the engines.
    pub fn step(
        &mut self,
        throttle: Throttle<Wide>,
        scatter: [Wide; 2],
        live: Mask,
    ) -> (Wide, Mask) {
        self.note_approach(live);
        let mut hull = self.figure.body(0);
        self.blow(&mut hull, live);
        self.fire(&mut hull, throttle, scatter.map(|it| it / SCALE));
        self.figure.set_body(0, live, &hull);

        // The legs' springs are motors that push them against their limits.
        let spring =
            |speed: f32| Motor { speed: Wide::splat(speed), max_torque: Wide::splat(40.0) };
        let (gravity, friction) = (self.factors[0] * self.conditions.gravity, Wide::splat(1.0));
        let inputs = Inputs { gravity, friction, motors: &[spring(0.3), spring(-0.3)] };
        let Outcome { hull_has_touched, fell_asleep } = self.figure.step(&inputs, live);

        let [x, y, along, up, angle, _, first_foot, second_foot] = self.observation();
        let faults = Vec2::new(x, y).length() + Vec2::new(along, up).length() + angle.magnitude();
        let gain = self.figure.gain((first_foot + second_foot) * 10.0 - faults * 100.0, live);
        let reward = gain - throttle.main * 0.3 - throttle.side.magnitude() * 0.03;
        let is_lost = hull_has_touched | x.magnitude().not_below(Wide::splat(1.0));
        let reward = Wide::select(is_lost, Wide::splat(-100.0), reward);
        (Wide::select(fell_asleep, Wide::splat(100.0), reward), is_lost | fell_asleep)
    }

    fn is_standing(&self) -> Mask {
        (self.figure.note(FEET) + self.figure.note(FEET + 1)).above(Wide::splat(0.0))
    }

    fn note_approach(&mut self, live: Mask) {
        self.figure.set_note(HAS_TOUCHED, live & self.is_standing(), Wide::splat(1.0));
        let is_approaching = live & self.figure.note(HAS_TOUCHED).below(Wide::splat(1.0));
        if is_approaching.any() {
            let [x, _, _, up, ..] = self.observation();
            self.figure.set_note(TOUCHDOWN, is_approaching, x);
            self.figure.set_note(TOUCHDOWN + 1, is_approaching, up);
        }
    }

    /// The wind holds its breath while a foot is on the ground.
    fn blow(&mut self, hull: &mut Body<Wide>, live: Mask) {
        let Some(strongest) = self.conditions.wind else { return };
        let is_flying = live & !self.is_standing();
        let [push, twist] = [0, 1].map(|index| {
            let time = self.figure.note(GUSTS + index);
            self.figure.set_note(GUSTS + index, is_flying, time + 1.0);
            let gust = tanh(sin_cos(time * 0.02).0 + sin_cos(time * (0.01 * PI)).0);
            (gust * (strongest[index] / STEPS_PER_SECOND)).masked(is_flying)
        });
        self.figure.hull_shape().strike(hull, Vec2::new(push, Wide::splat(0.0)), hull.centre);
        self.figure.hull_shape().twist(hull, twist);
    }

    fn fire(&self, hull: &mut Body<Wide>, throttle: Throttle<Wide>, [axial, lateral]: [Wide; 2]) {
        let (shape, rotation) = (self.figure.hull_shape(), Rotation::new(hull.angle));
        let origin = shape.origin(hull);
        let nozzle = rotation.turn(-Vec2::new(lateral, axial * 2.0 + 4.0 / SCALE));
        let power = throttle.main * self.factors[1] * self.conditions.main_engine;
        shape.strike(hull, -nozzle * power, origin + nozzle);

        let outward = lateral * 3.0 + throttle.side.sign() * (12.0 / SCALE);
        let nozzle = rotation.turn(-Vec2::new(outward, axial));
        // Gymnasium has two different heights here, so the side engines move as the lander tilts.
        let raised = Vec2::new(rotation.sin * (-17.0 / SCALE), rotation.cos * (14.0 / SCALE));
        let power = throttle.side.magnitude() * self.conditions.side_engine;
        shape.strike(hull, -nozzle * power, origin + nozzle + raised);
    }
}
