//! The deceptive Point task of Parker-Holder et al. (2020): a cup-shaped wall stands between a
//! ball and its goal. This is a planar model of their MuJoCo body, without its idle yaw.

use super::handles::{Handles, grip, within};
use super::scene::{Paint, Scene, Shape, arrow, disc, label, rectangle};
use super::{Axis, Blueprint, Ending, Env, Family, Info, PARAMETERS, Step, Tick, horizon, mass};
use crate::error::Result;
use crate::math::lanes::Lanes;
use crate::math::random::EpisodeRng;
use crate::policy::Actions;
use crate::settings::{Setting, Values};

const fn settings(width: &'static str) -> [Setting; 5] {
    [
        mass("mass", "Mass", "56.36"),
        Setting::real("force", "Thrust", 0.0, 100_000.0)
            .default("2000")
            .help("The largest force along each axis, in newtons."),
        Setting::real("width", "Wall width", 2.0, 40.0)
            .default(width)
            .help("From one arm of the cup to the other, in metres. The original has 4."),
        PARAMETERS,
        horizon("50"),
    ]
}

const INFO: Info = Info {
    id: "Point",
    title: "Point and wall",
    summary: "Stay as near to the goal as possible. The straight way ends in a cup.",
    family: Family::Deceptive,
    observation: &[("x", 12.0), ("y", 12.0), ("x speed", 20.0), ("y speed", 20.0)],
    settings: &settings("4"),
    method: "dvd",
    hints: "policy=mlp&hidden=16x16&bias=hidden&init=small&population=200&episodes=1\
            &iterations=250&validation=8&test=100&floor=-2500",
    step_seconds: 2.0 * DT,
};

pub(crate) const ORIGINAL: Blueprint<Point> = Blueprint { info: INFO, build: Point::new };

pub(crate) const WIDE: Blueprint<Point> = Blueprint {
    info: Info {
        id: "PointWide",
        title: "Point and wide wall (our variant)",
        summary: "Stay as near to the goal as possible. The straight way ends in a cup, \
                  twice as wide as the original.",
        settings: &settings("8"),
        ..INFO
    },
    build: Point::new,
};

/// Half a step.
const DT: f32 = 0.02;
const RADIUS: f32 = 0.5;
const GOAL: [f32; 2] = [25.0, 0.0];

/// A wall's extent along x and along y, grown by the ball's radius.
type WallBox = [[f32; 2]; 2];

#[derive(Clone)]
pub(crate) struct Point {
    physics: [f32; 2],
    blocks: [WallBox; 3],
}

impl Point {
    fn new(values: &Values) -> Result<Self> {
        let half = values.real("width") as f32 / 2.0;
        let back = [[13.2, 14.8], [-half - 0.5, half + 0.5]];
        let arm = |y: f32| [[11.5, 14.5], [y - 0.8, y + 0.8]];
        Ok(Self { physics: values.reals(INFO.settings), blocks: [back, arm(half), arm(-half)] })
    }

    /// Moves along one axis. It tests whether a face is crossed, not where the move ends,
    /// because at speed one move can jump a wall.
    #[inline(always)]
    fn slide<L: Lanes>(&self, state: &mut [L; 4], axis: usize, acceleration: L) {
        let (from, across, speed) = (state[axis], state[1 - axis], state[2 + axis]);
        let free = from + speed * DT + acceleration * (0.5 * DT * DT);
        let mut to = free;
        for block in &self.blocks {
            let ([low, high], [near, far]) =
                (block[axis].map(L::splat), block[1 - axis].map(L::splat));
            let in_line = across.above(near) & across.below(far);
            to = L::select(in_line & from.not_above(low), to.at_most(low), to);
            to = L::select(in_line & from.not_below(high), to.at_least(high), to);
        }
        state[axis] = to;
        state[2 + axis] = (speed + acceleration * DT).masked(!(to.below(free) | to.above(free)));
    }
}

impl Env for Point {
    type Physics<T: Copy + Send> = [T; 2];
    type State<T: Copy + Send> = [T; 4];
    type Observation<T: Copy> = [T; 4];
    type Action<T: Copy> = [T; 2];

    const VARIED: Option<[usize; 2]> = Some([0, 1]);
    const FIXED_LENGTH: bool = true;

    fn physics(&self) -> [f32; 2] {
        self.physics
    }

    fn actions(&self) -> Actions {
        Actions::Bounded(1.0)
    }

    fn start<L: Lanes>(&self, rng: &EpisodeRng<L>) -> [L; 4] {
        let (position, speed) = (rng.symmetric(), rng.normal());
        [position[0], position[1], speed[0], speed[1]].map(|unit| unit * 0.1)
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L; 4]) -> [L; 4] {
        *state
    }

    #[inline(always)]
    fn step<L: Lanes>(
        &self,
        physics: &[L; 2],
        state: &mut [L; 4],
        action: &[L; 2],
        _: Tick<L>,
    ) -> Step<L> {
        let [mass, force] = *physics;
        let thrust = |axis: usize| action[axis].within(L::splat(1.0)) * (force / mass);
        let (along_x, along_y) = (thrust(0), thrust(1));
        for _ in 0..2 {
            self.slide(state, 0, along_x);
            self.slide(state, 1, along_y);
        }
        let (x, y) = (state[0] - GOAL[0], state[1] - GOAL[1]);
        Step { reward: -(x * x + y * y).sqrt(), terminated: None }
    }

    /// The best return inside the cup is about -770.
    fn target(&self, _: u32) -> f64 {
        -740.0
    }

    fn possible_returns(&self, _: f64) -> [f64; 2] {
        [f64::NEG_INFINITY, 0.0]
    }

    fn axes(&self) -> [Axis; 2] {
        [
            Axis { name: "final x", low: -10.0, high: 40.0 },
            Axis { name: "final y", low: -18.0, high: 18.0 },
        ]
    }

    fn behaviour(&self, ending: &Ending) -> [f32; 2] {
        [ending.state[0], ending.state[1]]
    }

    fn position(&self, state: &[f32; 4]) -> Option<[f32; 2]> {
        Some([state[0], state[1]])
    }

    fn handles(&self) -> Handles {
        Handles {
            state: vec![
                Axis { name: "x", low: -4.0, high: 33.0 },
                within("y", 12.5),
                within("x speed", 30.0),
                within("y speed", 30.0),
            ],
            plane: [0, 1],
            actions: &["thrust along x", "thrust along y"],
            keys: "The arrows give thrust.",
            vertical: true,
            grips: vec![grip(0, 2, 2.5), grip(1, 3, 2.5)],
            steer: |keys, _, _| keys.to_vec(),
        }
    }

    fn scene(&self) -> Scene {
        let shrunk = |[low, high]: [f32; 2]| [low + RADIUS, high - RADIUS];
        let mut shapes =
            self.blocks.map(|[x, y]| rectangle(shrunk(x), shrunk(y), Paint::Wall)).to_vec();
        shapes.extend([disc(GOAL, 1.1, Paint::Goal), label([GOAL[0], -2.3], "goal", Paint::Goal)]);
        shapes
            .extend([disc([0.0, 0.0], 0.2, Paint::Wall), label([0.0, -1.7], "start", Paint::Wall)]);
        let reach = (self.blocks[1][1][1] + 3.0).at_least(12.5);
        Scene { x: [-4.0, 33.0], y: [-reach, reach], shapes }
    }

    fn figure(&self, state: &[f32; 4], action: &[f32; 2]) -> Vec<Shape> {
        let centre = [state[0], state[1]];
        let mut shapes = arrow(centre, action.map(|thrust| 1.6 * thrust), 0.13);
        shapes.push(disc(centre, RADIUS, Paint::Body));
        shapes
    }
}
