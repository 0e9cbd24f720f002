//! Gymnasium's `Acrobot-v1`, with the equations of Sutton and Barto's book.

use super::handles::{Handles, angle, grip, within};
use super::motion::runge_kutta;
use super::scene::{Paint, Scene, Shape, disc, label, line, towards, twist};
use super::{Axis, Blueprint, Ending, Env, Family, Info, PARAMETERS, Step, Tick};
use super::{gravity, horizon, length, mass, strength};
use crate::math::elementary::{sin_cos, wrap_angle};
use crate::math::lanes::Lanes;
use crate::math::random::EpisodeRng;
use crate::policy::Actions;
use crate::settings::Setting;
use std::f32::consts::{FRAC_PI_2, PI};

const SETTINGS: &[Setting] = &[
    gravity("9.8"),
    mass("mass-1", "Upper link's mass", "1"),
    mass("mass-2", "Lower link's mass", "1"),
    length("length-1", "Upper link's length", "1"),
    length("centre-1", "Upper centre of mass", "0.5").help("Its distance from the bar, in metres."),
    length("centre-2", "Lower centre of mass", "0.5")
        .help("Its distance from the elbow, in metres."),
    strength("torque", "Motor", "1").help("The torque at the elbow, in newton metres."),
    PARAMETERS,
    horizon("500"),
];

pub(crate) const ACROBOT: Blueprint<Acrobot> = Blueprint {
    info: Info {
        id: "Acrobot-v1",
        title: "Acrobot",
        summary: "Swing the tip above the line as soon as possible, with a motor only at the elbow.",
        family: Family::Control,
        observation: &[
            ("cos shoulder", 1.0),
            ("sin shoulder", 1.0),
            ("cos elbow", 1.0),
            ("sin elbow", 1.0),
            ("shoulder spin", 2.0),
            ("elbow spin", 4.0),
        ],
        settings: SETTINGS,
        method: "ga",
        hints: "policy=linear&population=64&episodes=8&iterations=100&sigma=0.5\
                &validation=128&floor=-501",
        step_seconds: 0.1,
    },
    build: |values| Ok(Acrobot { physics: values.reals(SETTINGS) }),
};

const DT: f32 = 0.2;
/// Each link's moment of inertia about its centre of mass.
const INERTIA: f32 = 1.0;

#[derive(Clone)]
pub(crate) struct Acrobot {
    physics: [f32; 7],
}

/// The state's rate of change.
#[inline(always)]
fn rates<L: Lanes>(physics: &[L; 7], state: &[L; 4], torque: L) -> [L; 4] {
    let [gravity, mass_1, mass_2, length_1, centre_1, centre_2, _] = *physics;
    let [shoulder, elbow, spin_1, spin_2] = *state;
    let ((sin_1, cos_1), (sin_2, cos_2)) = (sin_cos(shoulder), sin_cos(elbow));
    let coupling = mass_2 * length_1 * centre_2;
    let lower = mass_2 * centre_2 * centre_2 + INERTIA;
    let upper = mass_1 * centre_1 * centre_1 + mass_2 * length_1 * length_1 + INERTIA;
    let mixed = lower + coupling * cos_2;
    let per_whole = L::splat(1.0) / (upper + mixed + coupling * cos_2);
    let load_2 = mass_2 * centre_2 * gravity * (sin_1 * cos_2 + cos_1 * sin_2);
    let load_1 = (mass_1 * centre_1 + mass_2 * length_1) * gravity * sin_1 + load_2
        - coupling * sin_2 * spin_2 * (spin_2 + spin_1 + spin_1);
    let share = mixed * per_whole;
    let turning_2 = (torque + share * load_1 - coupling * sin_2 * spin_1 * spin_1 - load_2)
        / (lower - share * mixed);
    [spin_1, spin_2, -(mixed * turning_2 + load_1) * per_whole, turning_2]
}

/// The tip's height above the bar, were both links one unit long.
#[inline(always)]
fn height<L: Lanes>(shoulder: L, elbow: L) -> L {
    -sin_cos(shoulder).1 - sin_cos(shoulder + elbow).1
}

impl Env for Acrobot {
    type Physics<T: Copy + Send> = [T; 7];
    type State<T: Copy + Send> = [T; 4];
    type Observation<T: Copy> = [T; 6];
    type Action<T: Copy> = [T; 3];

    const VARIED: Option<[usize; 2]> = Some([1, 2]);
    const WRAPPED: &[usize] = &[0, 1];

    fn physics(&self) -> [f32; 7] {
        self.physics
    }

    fn actions(&self) -> Actions {
        Actions::Discrete
    }

    fn start<L: Lanes>(&self, rng: &EpisodeRng<L>) -> [L; 4] {
        rng.symmetric().map(|unit| unit * 0.1)
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L; 4]) -> [L; 6] {
        let ((sin_1, cos_1), (sin_2, cos_2)) = (sin_cos(state[0]), sin_cos(state[1]));
        [cos_1, sin_1, cos_2, sin_2, state[2], state[3]]
    }

    #[inline(always)]
    fn step<L: Lanes>(
        &self,
        physics: &[L; 7],
        state: &mut [L; 4],
        action: &[L; 3],
        _: Tick<L>,
    ) -> Step<L> {
        let torque = (action[0] - 1.0) * physics[6];
        let next = runge_kutta(
            state,
            DT,
            #[inline(always)]
            |state| rates(physics, state, torque),
        );
        let spins = [next[2].within(L::splat(4.0 * PI)), next[3].within(L::splat(9.0 * PI))];
        *state = [wrap_angle(next[0]), wrap_angle(next[1]), spins[0], spins[1]];
        let reached = height(state[0], state[1]).above(L::splat(1.0));
        Step { reward: L::splat(-1.0).masked(!reached), terminated: Some(reached) }
    }

    fn target(&self, _: u32) -> f64 {
        -100.0
    }

    fn possible_returns(&self, horizon: f64) -> [f64; 2] {
        [-horizon, 0.0]
    }

    fn axes(&self) -> [Axis; 2] {
        [
            Axis { name: "final elbow angle", low: -PI, high: PI },
            Axis { name: "final height of the tip", low: -2.0, high: 2.0 },
        ]
    }

    fn behaviour(&self, ending: &Ending) -> [f32; 2] {
        [ending.state[1], height(ending.state[0], ending.state[1])]
    }

    fn handles(&self) -> Handles {
        Handles {
            state: vec![
                angle("shoulder"),
                angle("elbow"),
                within("shoulder spin", 5.0),
                within("elbow spin", 10.0),
            ],
            plane: [2, 3],
            actions: &["bend left", "rest", "bend right"],
            keys: "Left and right bend the elbow.",
            vertical: false,
            grips: vec![grip(0, 2, 1.6), grip(1, 3, 1.0)],
            steer: |[right, _], _, _| vec![1.0 + right],
        }
    }

    fn scene(&self) -> Scene {
        let shapes = vec![
            line([-2.3, 1.0], [2.3, 1.0], 0.03, Paint::Goal),
            label([1.95, 1.17], "goal", Paint::Goal),
            line([-0.45, 0.0], [0.45, 0.0], 0.06, Paint::Wall),
        ];
        Scene { x: [-2.4, 2.4], y: [-2.2, 2.0], shapes }
    }

    fn figure(&self, state: &[f32; 4], action: &[f32; 3]) -> Vec<Shape> {
        let bar = [0.0, 0.0];
        let elbow = towards(bar, state[0] - FRAC_PI_2, 1.0);
        let tip = towards(elbow, state[0] + state[1] - FRAC_PI_2, 1.0);
        let mut shapes = twist(elbow, 0.3, (action[0] - 1.0) * 0.7, 0.035);
        shapes.push(Shape::Line { points: vec![bar, elbow, tip], width: 0.15, paint: Paint::Body });
        for joint in [bar, elbow] {
            shapes.extend([disc(joint, 0.12, Paint::Support), disc(joint, 0.045, Paint::Joint)]);
        }
        shapes
    }
}
