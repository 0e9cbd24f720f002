//! Gymnasium's `Pendulum-v1`.

use super::handles::{Handles, angle, grip, within};
use super::scene::{Paint, Scene, Shape, disc, effort, label, line, towards, twist};
use super::{Axis, Blueprint, Ending, Env, Family, Info, PARAMETERS, Step, Tick};
use super::{gravity, horizon, length, mass, strength};
use crate::math::elementary::{sin_cos, wrap_angle};
use crate::math::lanes::Lanes;
use crate::math::random::EpisodeRng;
use crate::policy::Actions;
use crate::settings::Setting;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

const SETTINGS: &[Setting] = &[
    gravity("10"),
    mass("mass", "Mass", "1"),
    length("length", "Length", "1"),
    strength("torque", "Motor", "2").help("The largest torque, in newton metres."),
    PARAMETERS,
    horizon("200"),
];

pub(crate) const PENDULUM: Blueprint<Pendulum> = Blueprint {
    info: Info {
        id: "Pendulum-v1",
        title: "Pendulum",
        summary: "Swing the pendulum up and hold it there, with a motor too weak to lift it.",
        family: Family::Control,
        observation: &[("cos angle", 1.0), ("sin angle", 1.0), ("spin", 4.0)],
        settings: SETTINGS,
        method: "ga",
        hints: "policy=mlp&hidden=16&init=lecun&population=128&episodes=4&iterations=300\
                &sigma=1&validation=256&floor=-2000",
        step_seconds: DT,
    },
    build: |values| Ok(Pendulum { physics: values.reals(SETTINGS) }),
};

const DT: f32 = 0.05;
const FASTEST: f32 = 8.0;

#[derive(Clone)]
pub(crate) struct Pendulum {
    physics: [f32; 4],
}

impl Env for Pendulum {
    type Physics<T: Copy + Send> = [T; 4];
    type State<T: Copy + Send> = [T; 2];
    type Observation<T: Copy> = [T; 3];
    type Action<T: Copy> = [T; 1];

    const VARIED: Option<[usize; 2]> = Some([1, 2]);
    const FIXED_LENGTH: bool = true;

    fn physics(&self) -> [f32; 4] {
        self.physics
    }

    fn actions(&self) -> Actions {
        Actions::Bounded(self.physics[3])
    }

    fn start<L: Lanes>(&self, rng: &EpisodeRng<L>) -> [L; 2] {
        let [angle, spin, ..] = rng.symmetric();
        [angle * PI, spin]
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, &[angle, spin]: &[L; 2]) -> [L; 3] {
        let (sin, cos) = sin_cos(angle);
        [cos, sin, spin]
    }

    #[inline(always)]
    fn step<L: Lanes>(
        &self,
        physics: &[L; 4],
        state: &mut [L; 2],
        action: &[L; 1],
        _: Tick<L>,
    ) -> Step<L> {
        let [gravity, mass, length, strongest] = *physics;
        let [angle, spin] = *state;
        let torque = action[0].within(strongest);
        let lean = wrap_angle(angle);
        let reward = spin * spin * -0.1 - lean * lean - torque * torque * 0.001;
        let falling = gravity / length * (1.5 * DT) * sin_cos(angle).0;
        let driven = L::splat(3.0 * DT) / (mass * length * length) * torque;
        let spin = (spin + falling + driven).within(L::splat(FASTEST));
        *state = [angle + spin * DT, spin];
        Step { reward, terminated: None }
    }

    fn target(&self, _: u32) -> f64 {
        -200.0
    }

    fn possible_returns(&self, _: f64) -> [f64; 2] {
        [f64::NEG_INFINITY, 0.0]
    }

    fn axes(&self) -> [Axis; 2] {
        [
            Axis { name: "mean spin", low: -FASTEST, high: FASTEST },
            Axis { name: "mean height", low: -1.0, high: 1.0 },
        ]
    }

    fn behaviour(&self, ending: &Ending) -> [f32; 2] {
        [ending.mean_observation[2], ending.mean_observation[0]]
    }

    fn handles(&self) -> Handles {
        Handles {
            state: vec![angle("angle"), within("spin", FASTEST)],
            plane: [0, 1],
            actions: &["torque"],
            keys: "Right turns it clockwise, and left the other way.",
            vertical: false,
            grips: vec![grip(0, 1, 1.2)],
            steer: |[right, _], _, _| vec![-right],
        }
    }

    fn scene(&self) -> Scene {
        let spot = |step: u8| towards([0.0, 0.0], f32::from(step) * TAU / 72.0, 1.0);
        let shapes = vec![
            Shape::Line { points: (0..=72).map(spot).collect(), width: 0.0, paint: Paint::Guide },
            disc([0.0, 1.0], 0.15, Paint::Goal),
            label([0.0, 1.26], "upright", Paint::Goal),
        ];
        Scene { x: [-1.25, 1.25], y: [-1.2, 1.38], shapes }
    }

    fn figure(&self, state: &[f32; 2], action: &[f32; 1]) -> Vec<Shape> {
        let hub = [0.0, 0.0];
        let tip = towards(hub, FRAC_PI_2 + state[0], 1.0);
        let mut shapes = twist(hub, 0.27, effort(action[0], self.physics[3]), 0.025);
        shapes.push(line(hub, tip, 0.11, Paint::Body));
        shapes.extend([disc(hub, 0.1, Paint::Support), disc(hub, 0.035, Paint::Joint)]);
        shapes
    }
}
