//! Gymnasium's `MountainCar-v0` and `MountainCarContinuous-v0`, after Moore (1990).

use super::handles::{Handles, grip, within};
use super::scene::{Paint, Scene, Shape, Spot, arrow, disc, line};
use super::{Axis, Blueprint, Ending, Env, Family, Info, PARAMETERS, Step, Tick, horizon};
use crate::math::elementary::sin_cos;
use crate::math::lanes::Lanes;
use crate::math::random::EpisodeRng;
use crate::policy::Actions;
use crate::settings::Setting;

const fn settings(force: &'static str, steps: &'static str) -> [Setting; 4] {
    [
        Setting::real("gravity", "Gravity", 0.0, 1.0)
            .default("0.0025")
            .help("The speed lost in a step on the steepest slope."),
        Setting::real("force", "Engine", 0.0, 1.0)
            .default(force)
            .help("The speed gained in a step at full throttle."),
        PARAMETERS,
        horizon(steps),
    ]
}

const OBSERVATION: &[(&str, f32)] = &[("position", 0.5), ("speed", 0.03)];

pub(crate) const DISCRETE: Blueprint<MountainCar<3>> = Blueprint {
    info: Info {
        id: "MountainCar-v0",
        title: "Mountain car",
        summary: "Reach the flag as soon as possible, in a car too weak to drive straight up.",
        family: Family::Control,
        observation: OBSERVATION,
        settings: &settings("0.001", "200"),
        method: "cma-es",
        hints: "policy=mlp&hidden=8&init=lecun&population=32&episodes=16&iterations=200\
                &sigma=1&validation=128&floor=-201",
        step_seconds: 1.0 / 30.0,
    },
    build: |values| Ok(MountainCar { physics: values.reals(DISCRETE.info.settings) }),
};

pub(crate) const CONTINUOUS: Blueprint<MountainCar<1>> = Blueprint {
    info: Info {
        id: "MountainCarContinuous-v0",
        title: "Mountain car, with a throttle",
        summary: "Reach the flag on as little fuel as possible. Standing still costs nothing.",
        family: Family::Control,
        observation: OBSERVATION,
        settings: &settings("0.0015", "999"),
        method: "snes",
        hints: "policy=mlp&hidden=4&init=lecun&population=64&episodes=4&iterations=150\
                &sigma=0.5&validation=32&floor=-100",
        step_seconds: 1.0 / 60.0,
    },
    build: |values| Ok(MountainCar { physics: values.reals(CONTINUOUS.info.settings) }),
};

const LEFT: f32 = -1.2;
const RIGHT: f32 = 0.6;
const FASTEST: f32 = 0.07;

/// Three outputs choose back, coast or forward; one output is a throttle.
#[derive(Clone)]
pub(crate) struct MountainCar<const OUTPUTS: usize> {
    physics: [f32; 2],
}

impl<const OUTPUTS: usize> MountainCar<OUTPUTS> {
    const THROTTLE: bool = OUTPUTS == 1;
    const GOAL: f32 = if Self::THROTTLE { 0.45 } else { 0.5 };

    #[inline(always)]
    fn push<L: Lanes>(action: L) -> L {
        if Self::THROTTLE { action.within(L::splat(1.0)) } else { action - 1.0 }
    }
}

/// A spot `along` the road and `above` it, seen from the road at `x`.
fn beside_road(x: f32, along: f32, above: f32) -> Spot {
    const HILL: f32 = 0.36;
    let (height, slope) = sin_cos(3.0 * x);
    let (sin, cos) = sin_cos(libm::atanf(3.0 * HILL * slope));
    [x + along * cos - above * sin, HILL * height + along * sin + above * cos]
}

impl<const OUTPUTS: usize> Env for MountainCar<OUTPUTS> {
    type Physics<T: Copy + Send> = [T; 2];
    type State<T: Copy + Send> = [T; 2];
    type Observation<T: Copy> = [T; 2];
    type Action<T: Copy> = [T; OUTPUTS];

    const VARIED: Option<[usize; 2]> = Some([0, 1]);
    const TRACK: Option<[f32; 2]> = Some([LEFT, RIGHT]);

    fn physics(&self) -> [f32; 2] {
        self.physics
    }

    fn actions(&self) -> Actions {
        if Self::THROTTLE { Actions::Bounded(1.0) } else { Actions::Discrete }
    }

    fn start<L: Lanes>(&self, rng: &EpisodeRng<L>) -> [L; 2] {
        [rng.symmetric()[0] * 0.1 - 0.5, L::splat(0.0)]
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L; 2]) -> [L; 2] {
        *state
    }

    #[inline(always)]
    fn step<L: Lanes>(
        &self,
        physics: &[L; 2],
        state: &mut [L; 2],
        action: &[L; OUTPUTS],
        _: Tick<L>,
    ) -> Step<L> {
        let ([gravity, force], [x, speed]) = (*physics, *state);
        let zero = L::splat(0.0);
        let gained = Self::push(action[0]) * force - sin_cos(x * 3.0).1 * gravity;
        let speed = (speed + gained).within(L::splat(FASTEST));
        let x = (x + speed).at_least(L::splat(LEFT)).at_most(L::splat(RIGHT));
        let speed = speed.masked(!(x.not_above(L::splat(LEFT)) & speed.below(zero)));
        *state = [x, speed];
        let reached = x.not_below(L::splat(Self::GOAL)) & speed.not_below(zero);
        let reward = if Self::THROTTLE {
            L::splat(100.0).masked(reached) - action[0] * action[0] * 0.1
        } else {
            L::splat(-1.0)
        };
        Step { reward, terminated: Some(reached) }
    }

    fn target(&self, _: u32) -> f64 {
        if Self::THROTTLE { 90.0 } else { -110.0 }
    }

    fn possible_returns(&self, horizon: f64) -> [f64; 2] {
        if Self::THROTTLE { [f64::NEG_INFINITY, 100.0] } else { [-horizon, 0.0] }
    }

    fn axes(&self) -> [Axis; 2] {
        [
            Axis { name: "final position", low: LEFT, high: RIGHT },
            Axis { name: "final speed", low: -FASTEST, high: FASTEST },
        ]
    }

    fn behaviour(&self, ending: &Ending) -> [f32; 2] {
        [ending.state[0], ending.state[1]]
    }

    fn handles(&self) -> Handles {
        Handles {
            state: vec![
                Axis { name: "position", low: LEFT, high: RIGHT },
                within("speed", FASTEST),
            ],
            plane: [0, 1],
            actions: if Self::THROTTLE { &["throttle"] } else { &["back", "coast", "forward"] },
            keys: "Left and right drive the car.",
            vertical: false,
            grips: vec![grip(0, 1, 0.004)],
            steer: |[right, _], _, _| vec![right + f32::from(!Self::THROTTLE)],
        }
    }

    fn scene(&self) -> Scene {
        let spot = |step: u8| beside_road(-2.0 + f32::from(step) * 0.02, 0.0, 0.0);
        let road: Vec<Spot> = (0..=170).map(spot).collect();
        let hill = road.iter().copied().chain([[1.4, -3.0], [-2.0, -3.0]]).collect();
        let [x, y] = beside_road(Self::GOAL, 0.0, 0.0);
        let flag = vec![[x, y + 0.19], [x + 0.1, y + 0.155], [x, y + 0.12]];
        let shapes = vec![
            Shape::Polygon { points: hill, paint: Paint::Ground },
            Shape::Line { points: road, width: 0.008, paint: Paint::Wall },
            line(beside_road(LEFT, -0.08, 0.0), beside_road(LEFT, -0.08, 0.09), 0.016, Paint::Wall),
            Shape::Polygon { points: flag, paint: Paint::Goal },
            line([x, y], [x, y + 0.19], 0.008, Paint::Wall),
        ];
        Scene { x: [LEFT - 0.12, RIGHT + 0.08], y: [-0.44, 0.62], shapes }
    }

    fn figure(&self, state: &[f32; 2], action: &[f32; OUTPUTS]) -> Vec<Shape> {
        let spot = |along, above| beside_road(state[0], along, above);
        let outline =
            [[-7.0, 2.0], [7.0, 2.0], [7.0, 5.0], [3.8, 5.8], [2.0, 8.6], [-4.0, 8.6], [-7.0, 5.5]];
        let points = outline.map(|[along, above]| spot(along / 100.0, above / 100.0)).to_vec();
        let mut shapes = vec![Shape::Polygon { points, paint: Paint::Body }];
        for wheel in [spot(-0.04, 0.02), spot(0.04, 0.02)] {
            shapes.extend([disc(wheel, 0.019, Paint::Support), disc(wheel, 0.007, Paint::Joint)]);
        }
        let (tail, head) = (spot(0.0, 0.125), spot(0.09 * Self::push(action[0]), 0.125));
        shapes.extend(arrow(tail, [head[0] - tail[0], head[1] - tail[1]], 0.009));
        shapes
    }
}
