//! Gymnasium's `MountainCar-v0` and `MountainCarContinuous-v0`, after Moore (1990).

use super::{Descriptor, Dynamics, EnvEntry, EnvSpec, Environment, Episode, Family, StepResult};
use super::{PARAMETERS, Visibility, horizon, observed};
use crate::render::handles::{Handles, grip, names};
use crate::render::scene::{Paint, Scene, Shape, Spot, arrow, disc, line};
use crate::render::{Moment, Render};
use crate::settings::{Role, Setting, Values, config, defaults};
use crate::space::{Actions, Axis, Bounds};
use evotab_math::Wide;
use evotab_math::elementary::sin_cos;
use evotab_math::lanes::Lanes;
use evotab_math::random::EpisodeRng;
use evotab_text::error::Result;

config! {
    struct Config {
        gravity: f32 = Setting::real("Gravity", 0.0, 1.0)
            .default("0.0025")
            .role(Role::Varied)
            .help("The speed lost in a step on the steepest slope."),
        force: f32 = Setting::real("Engine", 0.0, 1.0)
            .default("0.001")
            .role(Role::Varied)
            .help("The speed gained in a step at full throttle."),
        parameters: Visibility = PARAMETERS,
        horizon: u32 = horizon("200"),
    }
}

pub(crate) const DISCRETE: EnvEntry = EnvEntry {
    id: "MountainCar-v0",
    title: "Mountain car",
    summary: "Reach the flag as soon as possible, in a car too weak to drive straight up.",
    family: Family::Control,
    settings: Config::SETTINGS,
    method: "cma-es",
    preset: "policy=mlp&hidden=8&init=lecun&population=32&episodes=16&iterations=200\
                &sigma=1&validation=128&floor=-201",
    make: make::<3>,
};

pub(crate) const CONTINUOUS: EnvEntry = EnvEntry {
    id: "MountainCarContinuous-v0",
    title: "Mountain car, with a throttle",
    summary: "Reach the flag on as little fuel as possible. Standing still costs nothing.",
    family: Family::Control,
    settings: defaults!(Config, force = "0.0015", horizon = "999"),
    method: "snes",
    preset: "policy=mlp&hidden=4&init=lecun&population=64&episodes=4&iterations=150\
                &sigma=0.5&validation=32&floor=-100",
    make: make::<1>,
};

const LEFT: f32 = -1.2;
const RIGHT: f32 = 0.6;
const FASTEST: f32 = 0.07;

/// Three outputs choose back, coast or forward; one output is a throttle.
#[derive(Clone)]
struct MountainCar<const OUTPUTS: usize>(Config);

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

fn make<const OUTPUTS: usize>(values: &Values) -> Result<Environment> {
    let config = Config::read(values);
    let (actions, reward_threshold, return_range, frames) = if MountainCar::<OUTPUTS>::THROTTLE {
        (Actions::within(1.0, 1), 90.0, [f64::NEG_INFINITY, 100.0], 60.0)
    } else {
        (Actions::Discrete(OUTPUTS), -110.0, [-f64::from(config.horizon), 0.0], 30.0)
    };
    let observations = observed(&[("position", 0.5), ("velocity", 0.03)]);
    let behaviour = vec![
        Descriptor::final_state(0, Axis::new("final position", LEFT, RIGHT)),
        Descriptor::final_state(1, Axis::within("final velocity", FASTEST)),
    ];
    let mut spec = EnvSpec::new(observations, actions, behaviour, config.horizon);
    spec.scoring.reward_threshold = reward_threshold;
    spec.scoring.threshold_is_fixed = true;
    spec.scoring.return_range = return_range;
    spec.physics.shows_parameters = config.parameters == Visibility::Shown;
    spec.state.track = Some(Bounds { low: LEFT, high: RIGHT });
    spec.display.step_seconds = 1.0 / frames;
    MountainCar::<OUTPUTS>(config).environment(spec)
}

impl<const OUTPUTS: usize> Dynamics<2, 2, OUTPUTS> for MountainCar<OUTPUTS> {
    fn reset(&self, rng: &EpisodeRng) -> [Wide; 2] {
        [rng.symmetric()[0] * 0.1 - 0.5, Wide::splat(0.0)]
    }

    #[inline(always)]
    fn step(
        &self,
        state: &mut [Wide; 2],
        action: &[Wide; OUTPUTS],
        episode: Episode,
    ) -> StepResult {
        let [gravity, force] = episode.varied([self.0.gravity, self.0.force]);
        let [x, speed] = *state;
        let zero = Wide::splat(0.0);
        let gained = Self::push(action[0]) * force - sin_cos(x * 3.0).1 * gravity;
        let speed = (speed + gained).within(Wide::splat(FASTEST));
        let x = (x + speed).at_least(Wide::splat(LEFT)).at_most(Wide::splat(RIGHT));
        let speed = speed.masked(!(x.not_above(Wide::splat(LEFT)) & speed.below(zero)));
        *state = [x, speed];
        let reached = x.not_below(Wide::splat(Self::GOAL)) & speed.not_below(zero);
        let reward = if Self::THROTTLE {
            Wide::splat(100.0).masked(reached) - action[0] * action[0] * 0.1
        } else {
            Wide::splat(-1.0)
        };
        StepResult { reward, terminated: Some(reached) }
    }
}

impl<const OUTPUTS: usize> Render for MountainCar<OUTPUTS> {
    fn handles(&self) -> Option<Handles> {
        Some(Handles {
            state: vec![Axis::new("position", LEFT, RIGHT), Axis::within("velocity", FASTEST)],
            plane: [0, 1],
            actions: names(if Self::THROTTLE {
                &["throttle"]
            } else {
                &["back", "coast", "forward"]
            }),
            keys: "Left and right drive the car.",
            vertical: false,
            grips: vec![grip(0, 1, 0.004)],
            steer: |[right, _], _, _| vec![right + f32::from(!Self::THROTTLE)],
        })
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

    fn figure(&self, moment: &Moment) -> Vec<Shape> {
        let spot = |along, above| beside_road(moment.state(0), along, above);
        let outline =
            [[-7.0, 2.0], [7.0, 2.0], [7.0, 5.0], [3.8, 5.8], [2.0, 8.6], [-4.0, 8.6], [-7.0, 5.5]];
        let points = outline.map(|[along, above]| spot(along / 100.0, above / 100.0)).to_vec();
        let mut shapes = vec![Shape::Polygon { points, paint: Paint::Body }];
        for wheel in [spot(-0.04, 0.02), spot(0.04, 0.02)] {
            shapes.extend([disc(wheel, 0.019, Paint::Support), disc(wheel, 0.007, Paint::Joint)]);
        }
        let (tail, head) = (spot(0.0, 0.125), spot(0.09 * Self::push(moment.action(0)), 0.125));
        shapes.extend(arrow(tail, [head[0] - tail[0], head[1] - tail[1]], 0.009));
        shapes
    }
}
