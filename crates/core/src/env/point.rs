//! The deceptive Point task of Parker-Holder et al. (2020): a cup-shaped wall stands between a
//! ball and its goal. This is a planar model of their MuJoCo body, without its idle yaw.

use super::{Descriptor, Dynamics, EnvEntry, EnvSpec, Environment, Episode, Family, StepResult};
use super::{PARAMETERS, Visibility, horizon, mass, observed};
use crate::render::handles::{Handles, grip, names};
use crate::render::scene::{Paint, Scene, Shape, Spot, arrow, disc, label, rectangle};
use crate::render::{Moment, Render};
use crate::settings::{Role, Setting, Values, config, defaults};
use crate::space::{Actions, Axis};
use evotab_math::Wide;
use evotab_math::lanes::Lanes;
use evotab_math::random::EpisodeRng;
use evotab_text::error::Result;

config! {
    struct Config {
        mass: f32 = mass("Mass", "56.36").role(Role::Varied),
        force: f32 = Setting::real("Thrust", 0.0, 100_000.0)
            .default("2000")
            .role(Role::Varied)
            .help("The largest force along each axis, in newtons."),
        width: f32 = Setting::real("Wall width", 2.0, 40.0)
            .default("4")
            .help("From one arm of the cup to the other, in metres. The original has 4."),
        parameters: Visibility = PARAMETERS,
        horizon: u32 = horizon("50"),
    }
}

pub(crate) const ORIGINAL: EnvEntry = EnvEntry {
    id: "Point",
    title: "Point and wall",
    summary: "Stay as near to the goal as possible. The straight way ends in a cup.",
    family: Family::Deceptive,
    settings: Config::SETTINGS,
    method: "dvd",
    preset: "policy=mlp&hidden=16x16&bias=hidden&init=small&population=200&episodes=1\
            &iterations=250&validation=8&test=100&floor=-2500",
    make,
};

pub(crate) const WIDE: EnvEntry = EnvEntry {
    id: "PointWide",
    title: "Point and wide wall (our variant)",
    summary: "Stay as near to the goal as possible. The straight way ends in a cup, \
                  twice as wide as the original.",
    settings: defaults!(Config, width = "8"),
    ..ORIGINAL
};

/// An action lasts for two of these time steps.
const DT: f32 = 0.02;
const RADIUS: f32 = 0.5;
const GOAL: [f32; 2] = [25.0, 0.0];

/// A wall's extent along x and along y, grown by the ball's radius.
type WallBox = [[f32; 2]; 2];

#[derive(Clone)]
struct Point {
    config: Config,
    walls: [WallBox; 3],
}

impl Point {
    /// Moves along one axis. It tests whether a face is crossed, not where the move ends,
    /// because at speed one move can jump a wall.
    #[inline(always)]
    fn slide<L: Lanes>(&self, state: &mut [L; 4], axis: usize, acceleration: L) {
        let (from, across, speed) = (state[axis], state[1 - axis], state[2 + axis]);
        let free = from + speed * DT + acceleration * (0.5 * DT * DT);
        let mut to = free;
        for wall in &self.walls {
            let ([low, high], [near, far]) =
                (wall[axis].map(L::splat), wall[1 - axis].map(L::splat));
            let in_line = across.above(near) & across.below(far);
            to = L::select(in_line & from.not_above(low), to.at_most(low), to);
            to = L::select(in_line & from.not_below(high), to.at_least(high), to);
        }
        state[axis] = to;
        state[2 + axis] = (speed + acceleration * DT).masked(!(to.below(free) | to.above(free)));
    }
}

fn make(values: &Values) -> Result<Environment> {
    let config = Config::read(values);
    let half = config.width / 2.0;
    let back = [[13.2, 14.8], [-half - 0.5, half + 0.5]];
    let arm = |y: f32| [[11.5, 14.5], [y - 0.8, y + 0.8]];
    let observations =
        observed(&[("x", 12.0), ("y", 12.0), ("x velocity", 20.0), ("y velocity", 20.0)]);
    let behaviour = vec![
        Descriptor::final_state(0, Axis::new("final x", -10.0, 40.0)),
        Descriptor::final_state(1, Axis::within("final y", 18.0)),
    ];
    let mut spec = EnvSpec::new(observations, Actions::within(1.0, 2), behaviour, config.horizon);
    // The best return inside the cup is about -770.
    spec.scoring.reward_threshold = -740.0;
    spec.scoring.threshold_is_fixed = true;
    spec.scoring.return_range = [f64::NEG_INFINITY, 0.0];
    spec.behaviour.spatial = true;
    spec.physics.shows_parameters = config.parameters == Visibility::Shown;
    spec.state.can_be_pushed = false;
    spec.display.step_seconds = 2.0 * DT;
    Point { config, walls: [back, arm(half), arm(-half)] }.environment(spec)
}

impl Dynamics<4, 4, 2> for Point {
    fn reset(&self, rng: &EpisodeRng) -> [Wide; 4] {
        let (position, speed) = (rng.symmetric(), rng.normal());
        [position[0], position[1], speed[0], speed[1]].map(|unit| unit * 0.1)
    }

    #[inline(always)]
    fn step(&self, state: &mut [Wide; 4], action: &[Wide; 2], episode: Episode) -> StepResult {
        let [mass, force] = episode.varied([self.config.mass, self.config.force]);
        let thrust = |axis: usize| action[axis].within(Wide::splat(1.0)) * (force / mass);
        let (along_x, along_y) = (thrust(0), thrust(1));
        for _ in 0..2 {
            self.slide(state, 0, along_x);
            self.slide(state, 1, along_y);
        }
        let (x, y) = (state[0] - GOAL[0], state[1] - GOAL[1]);
        StepResult { reward: -(x * x + y * y).sqrt(), terminated: None }
    }
}

impl Render for Point {
    fn handles(&self) -> Option<Handles> {
        Some(Handles {
            state: vec![
                Axis::new("x", -4.0, 33.0),
                Axis::within("y", 12.5),
                Axis::within("x velocity", 30.0),
                Axis::within("y velocity", 30.0),
            ],
            plane: [0, 1],
            actions: names(&["thrust along x", "thrust along y"]),
            keys: "The arrows give thrust.",
            vertical: true,
            grips: vec![grip(0, 2, 2.5), grip(1, 3, 2.5)],
            steer: |keys, _, _| keys.to_vec(),
        })
    }

    fn position(&self, state: &[f32]) -> Option<Spot> {
        Some([state[0], state[1]])
    }

    fn scene(&self) -> Scene {
        let shrunk = |[low, high]: [f32; 2]| [low + RADIUS, high - RADIUS];
        let mut shapes =
            self.walls.map(|[x, y]| rectangle(shrunk(x), shrunk(y), Paint::Wall)).to_vec();
        shapes.extend([disc(GOAL, 1.1, Paint::Goal), label([GOAL[0], -2.3], "goal", Paint::Goal)]);
        shapes
            .extend([disc([0.0, 0.0], 0.2, Paint::Wall), label([0.0, -1.7], "start", Paint::Wall)]);
        let reach = (self.walls[1][1][1] + 3.0).at_least(12.5);
        Scene { x: [-4.0, 33.0], y: [-reach, reach], shapes }
    }

    fn figure(&self, moment: &Moment) -> Vec<Shape> {
        let centre = [moment.state(0), moment.state(1)];
        let mut shapes = arrow(centre, [0, 1].map(|axis| 1.6 * moment.action(axis)), 0.13);
        shapes.push(disc(centre, RADIUS, Paint::Body));
        shapes
    }
}
