//! Gymnasium's `Acrobot-v1`, with the equations of Sutton and Barto's book.

use super::motion::runge_kutta;
use super::{Descriptor, Dynamics, EnvEntry, EnvSpec, Environment, Episode, Family, StepResult};
use super::{PARAMETERS, Visibility, gravity, horizon, length, mass, observed, strength};
use crate::render::handles::{Handles, grip, names};
use crate::render::scene::{Paint, Scene, Shape, disc, label, line, towards, twist};
use crate::render::{Moment, Render};
use crate::settings::{Role, Values, config};
use crate::space::{Actions, Axis};
use evotab_math::Wide;
use evotab_math::elementary::{sin_cos, wrap_angle};
use evotab_math::lanes::Lanes;
use evotab_math::random::EpisodeRng;
use evotab_text::error::Result;
use std::f32::consts::{FRAC_PI_2, PI};

config! {
    struct Acrobot {
        gravity: f32 = gravity("9.8"),
        mass_1: f32 = mass("Upper link's mass", "1").role(Role::Varied),
        mass_2: f32 = mass("Lower link's mass", "1").role(Role::Varied),
        length_1: f32 = length("Upper link's length", "1"),
        centre_1: f32 = length("Upper centre of mass", "0.5")
            .help("Its distance from the bar, in metres."),
        centre_2: f32 = length("Lower centre of mass", "0.5")
            .help("Its distance from the elbow, in metres."),
        torque: f32 = strength("Motor", "1").help("The torque at the elbow, in newton metres."),
        parameters: Visibility = PARAMETERS,
        horizon: u32 = horizon("500"),
    }
}

pub(crate) const ACROBOT: EnvEntry = EnvEntry {
    id: "Acrobot-v1",
    title: "Acrobot",
    summary: "Swing the tip above the line as soon as possible, with a motor only at the elbow.",
    family: Family::Control,
    settings: Acrobot::SETTINGS,
    method: "ga",
    preset: "policy=linear&population=64&episodes=8&iterations=100&sigma=0.5\
                &validation=128&floor=-501",
    make,
};

const DT: f32 = 0.2;
/// Each link's moment of inertia about its centre of mass.
const INERTIA: f32 = 1.0;

/// The state's rate of change.
#[inline(always)]
fn rates(env: &Acrobot, episode: Episode, state: &[Wide; 4], torque: Wide) -> [Wide; 4] {
    let [mass_1, mass_2] = episode.varied([env.mass_1, env.mass_2]);
    let Acrobot { gravity, length_1, centre_1, centre_2, .. } = *env;
    let [shoulder, elbow, spin_1, spin_2] = *state;
    let ((sin_1, cos_1), (sin_2, cos_2)) = (sin_cos(shoulder), sin_cos(elbow));
    let coupling = mass_2 * length_1 * centre_2;
    let lower = mass_2 * centre_2 * centre_2 + INERTIA;
    let upper = mass_1 * centre_1 * centre_1 + mass_2 * length_1 * length_1 + INERTIA;
    let mixed = lower + coupling * cos_2;
    let per_whole = Wide::splat(1.0) / (upper + mixed + coupling * cos_2);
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

fn make(values: &Values) -> Result<Environment> {
    let env = Acrobot::read(values);
    let observations = observed(&[
        ("cos shoulder", 1.0),
        ("sin shoulder", 1.0),
        ("cos elbow", 1.0),
        ("sin elbow", 1.0),
        ("shoulder angular velocity", 2.0),
        ("elbow angular velocity", 4.0),
    ]);
    let behaviour = vec![
        Descriptor::final_state(1, Axis::angle("final elbow angle")),
        Descriptor::new(Axis::within("final height of the tip", 2.0), |ending| {
            height(ending.state[0], ending.state[1])
        }),
    ];
    let mut spec = EnvSpec::new(observations, Actions::Discrete(3), behaviour, env.horizon);
    spec.scoring.reward_threshold = -100.0;
    spec.scoring.threshold_is_fixed = true;
    spec.scoring.return_range = [-f64::from(env.horizon), 0.0];
    spec.physics.shows_parameters = env.parameters == Visibility::Shown;
    spec.display.step_seconds = 0.1;
    env.environment(spec)
}

impl Dynamics<4, 6, 3> for Acrobot {
    fn reset(&self, rng: &EpisodeRng) -> [Wide; 4] {
        rng.symmetric().map(|unit| unit * 0.1)
    }

    #[inline(always)]
    fn observe(&self, state: &[Wide; 4]) -> [Wide; 6] {
        let ((sin_1, cos_1), (sin_2, cos_2)) = (sin_cos(state[0]), sin_cos(state[1]));
        [cos_1, sin_1, cos_2, sin_2, state[2], state[3]]
    }

    #[inline(always)]
    fn step(&self, state: &mut [Wide; 4], action: &[Wide; 3], episode: Episode) -> StepResult {
        let torque = (action[0] - 1.0) * self.torque;
        let next = runge_kutta(
            state,
            DT,
            #[inline(always)]
            |state| rates(self, episode, state, torque),
        );
        let spins = [next[2].within(Wide::splat(4.0 * PI)), next[3].within(Wide::splat(9.0 * PI))];
        *state = [wrap_angle(next[0]), wrap_angle(next[1]), spins[0], spins[1]];
        let reached = height(state[0], state[1]).above(Wide::splat(1.0));
        StepResult { reward: Wide::splat(-1.0).masked(!reached), terminated: Some(reached) }
    }
}

impl Render for Acrobot {
    fn handles(&self) -> Option<Handles> {
        Some(Handles {
            state: vec![
                Axis::angle("shoulder"),
                Axis::angle("elbow"),
                Axis::within("shoulder angular velocity", 5.0),
                Axis::within("elbow angular velocity", 10.0),
            ],
            plane: [2, 3],
            actions: names(&["bend left", "rest", "bend right"]),
            keys: "Left and right bend the elbow.",
            vertical: false,
            grips: vec![grip(0, 2, 1.6), grip(1, 3, 1.0)],
            steer: |[right, _], _, _| vec![1.0 + right],
        })
    }

    fn scene(&self) -> Scene {
        let shapes = vec![
            line([-2.3, 1.0], [2.3, 1.0], 0.03, Paint::Goal),
            label([1.95, 1.17], "goal", Paint::Goal),
            line([-0.45, 0.0], [0.45, 0.0], 0.06, Paint::Wall),
        ];
        Scene { x: [-2.4, 2.4], y: [-2.2, 2.0], shapes }
    }

    fn figure(&self, moment: &Moment) -> Vec<Shape> {
        let bar = [0.0, 0.0];
        let elbow = towards(bar, moment.wrapped_angle(0) - FRAC_PI_2, 1.0);
        let tip =
            towards(elbow, moment.wrapped_angle(0) + moment.wrapped_angle(1) - FRAC_PI_2, 1.0);
        let mut shapes = twist(elbow, 0.3, (moment.action(0) - 1.0) * 0.7, 0.035);
        shapes.push(Shape::Line { points: vec![bar, elbow, tip], width: 0.15, paint: Paint::Body });
        for joint in [bar, elbow] {
            shapes.extend([disc(joint, 0.12, Paint::Support), disc(joint, 0.045, Paint::Joint)]);
        }
        shapes
    }
}
