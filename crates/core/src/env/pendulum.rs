//! Gymnasium's `Pendulum-v1`.

use super::{Descriptor, Dynamics, EnvEntry, EnvSpec, Environment, Episode, Family, StepResult};
use super::{PARAMETERS, Visibility, gravity, horizon, length, mass, observed, strength};
use crate::render::handles::{Handles, grip, names};
use crate::render::scene::{Paint, Scene, Shape, disc, effort, label, line, ring, towards, twist};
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
    struct Pendulum {
        gravity: f32 = gravity("10"),
        mass: f32 = mass("Mass", "1").role(Role::Varied),
        length: f32 = length("Length", "1").role(Role::Varied),
        torque: f32 = strength("Motor", "2").help("The largest torque, in newton metres."),
        parameters: Visibility = PARAMETERS,
        horizon: u32 = horizon("200"),
    }
}

pub(crate) const PENDULUM: EnvEntry = EnvEntry {
    id: "Pendulum-v1",
    title: "Pendulum",
    summary: "Swing the pendulum up and hold it there, with a motor too weak to lift it.",
    family: Family::Control,
    settings: Pendulum::SETTINGS,
    method: "ga",
    preset: "policy=mlp&hidden=16&init=lecun&population=128&episodes=4&iterations=300\
                &sigma=1&validation=256&floor=-2000",
    make,
};

const DT: f32 = 0.05;
const FASTEST: f32 = 8.0;

fn make(values: &Values) -> Result<Environment> {
    let env = Pendulum::read(values);
    let observations =
        observed(&[("cos angle", 1.0), ("sin angle", 1.0), ("angular velocity", 4.0)]);
    let behaviour = vec![
        Descriptor::mean_observation(2, Axis::within("mean angular velocity", FASTEST)),
        Descriptor::mean_observation(0, Axis::within("mean height", 1.0)),
    ];
    let mut spec =
        EnvSpec::new(observations, Actions::within(env.torque, 1), behaviour, env.horizon);
    spec.scoring.reward_threshold = -200.0;
    spec.scoring.threshold_is_fixed = true;
    spec.scoring.return_range = [f64::NEG_INFINITY, 0.0];
    spec.physics.shows_parameters = env.parameters == Visibility::Shown;
    spec.display.step_seconds = DT;
    env.environment(spec)
}

impl Dynamics<2, 3, 1> for Pendulum {
    const FUSED: bool = true;

    fn reset(&self, rng: &EpisodeRng) -> [Wide; 2] {
        let [angle, spin, ..] = rng.symmetric();
        [angle * PI, spin]
    }

    #[inline(always)]
    fn observe(&self, &[angle, spin]: &[Wide; 2]) -> [Wide; 3] {
        let (sin, cos) = sin_cos(angle);
        [cos, sin, spin]
    }

    #[inline(always)]
    fn step(&self, state: &mut [Wide; 2], action: &[Wide; 1], episode: Episode) -> StepResult {
        let [mass, length] = episode.varied([self.mass, self.length]);
        let [gravity, strongest] = [self.gravity, self.torque].map(Wide::splat);
        let [angle, spin] = *state;
        let torque = action[0].within(strongest);
        let lean = wrap_angle(angle);
        let reward = spin * spin * -0.1 - lean * lean - torque * torque * 0.001;
        let falling = gravity / length * (1.5 * DT) * sin_cos(angle).0;
        let driven = Wide::splat(3.0 * DT) / (mass * length * length) * torque;
        let spin = (spin + falling + driven).within(Wide::splat(FASTEST));
        *state = [angle + spin * DT, spin];
        StepResult { reward, terminated: None }
    }
}

impl Render for Pendulum {
    fn handles(&self) -> Option<Handles> {
        Some(Handles {
            state: vec![Axis::angle("angle"), Axis::within("angular velocity", FASTEST)],
            plane: [0, 1],
            actions: names(&["torque"]),
            keys: "Right turns it clockwise, and left the other way.",
            vertical: false,
            grips: vec![grip(0, 1, 1.2)],
            steer: |[right, _], _, _| vec![-right],
        })
    }

    fn scene(&self) -> Scene {
        let shapes = vec![
            ring([0.0, 0.0], 1.0, 72, 0.0, Paint::Guide),
            disc([0.0, 1.0], 0.15, Paint::Goal),
            label([0.0, 1.26], "upright", Paint::Goal),
        ];
        Scene { x: [-1.25, 1.25], y: [-1.2, 1.38], shapes }
    }

    fn figure(&self, moment: &Moment) -> Vec<Shape> {
        let hub = [0.0, 0.0];
        let tip = towards(hub, FRAC_PI_2 + moment.state(0), 1.0);
        let mut shapes = twist(hub, 0.27, effort(moment.action(0), self.torque), 0.025);
        shapes.push(line(hub, tip, 0.11, Paint::Body));
        shapes.extend([disc(hub, 0.1, Paint::Support), disc(hub, 0.035, Paint::Joint)]);
        shapes
    }
}
