//! A cart-pole with a continuous force, with the sizes and rules of the MuJoCo task that
//! Mandlekar et al. (2017) used. The pole is a thin rod, and the rail ends in dead stops.

use super::motion::runge_kutta;
use super::{Descriptor, Dynamics, EnvEntry, EnvSpec, Environment, Episode, Family, StepResult};
use super::{PARAMETERS, Visibility, gravity, horizon, length, mass, observed, strength};
use crate::render::cart;
use crate::render::handles::{Handles, grip, names};
use crate::render::scene::{Scene, Shape, effort};
use crate::render::{Moment, Render};
use crate::settings::{Role, Values, config};
use crate::space::{Actions, Axis, Bounds};
use evotab_math::Wide;
use evotab_math::elementary::sin_cos;
use evotab_math::lanes::Lanes;
use evotab_math::random::EpisodeRng;
use evotab_text::error::Result;

config! {
    struct InvertedPendulum {
        gravity: f32 = gravity("9.81"),
        cart_mass: f32 = mass("Cart mass", "10.47").role(Role::Varied),
        pole_mass: f32 = mass("Pole mass", "5.02").role(Role::Varied),
        pole_length: f32 = length("Pole length", "0.6").help("End to end, in metres."),
        force: f32 = strength("Motor", "100")
            .help("Newtons for each unit of the action, which is within ±3."),
        damping: f32 = strength("Damping", "1")
            .help("Drag on the cart and at the hinge, in SI units."),
        parameters: Visibility = PARAMETERS,
        horizon: u32 = horizon("1000"),
    }
}

pub(crate) const INVERTED_PENDULUM: EnvEntry = EnvEntry {
    id: "InvertedPendulum",
    title: "Inverted pendulum",
    summary: "Keep a heavy pole upright on a short rail, choosing how hard to push the cart.",
    family: Family::Control,
    settings: InvertedPendulum::SETTINGS,
    method: "ars",
    preset: "policy=linear&squash=clip&episodes=2&iterations=80&validation=16&test=200",
    make,
};

/// An action lasts for two of these.
const DT: f32 = 0.02;
const RAIL: f32 = 1.0;
const STEEPEST: f32 = 0.2;
const STRONGEST: f32 = 3.0;
/// The picture's rail is longer.
const ZOOM: f32 = cart::RAIL / RAIL;

fn make(values: &Values) -> Result<Environment> {
    let env = InvertedPendulum::read(values);
    let observations = observed(&[
        ("position", 0.5),
        ("angle", 0.1),
        ("velocity", 1.0),
        ("angular velocity", 1.0),
    ]);
    let behaviour = vec![
        Descriptor::final_state(0, Axis::within("final position", RAIL)),
        Descriptor::final_state(1, Axis::within("final angle", 0.6)),
    ];
    let mut spec =
        EnvSpec::new(observations, Actions::within(STRONGEST, 1), behaviour, env.horizon);
    spec.scoring.reward_threshold = f64::from(env.horizon * 95) / 100.0;
    spec.scoring.return_range = [0.0, env.horizon.into()];
    spec.physics.shows_parameters = env.parameters == Visibility::Shown;
    spec.state.track = Some(Bounds { low: -RAIL, high: RAIL });
    spec.display.step_seconds = 2.0 * DT;
    env.environment(spec)
}

impl Dynamics<4, 4, 1> for InvertedPendulum {
    fn reset(&self, rng: &EpisodeRng) -> [Wide; 4] {
        rng.symmetric().map(|unit| unit * 0.01)
    }

    #[inline(always)]
    fn step(&self, state: &mut [Wide; 4], action: &[Wide; 1], episode: Episode) -> StepResult {
        let [cart_mass, pole_mass] = episode.varied([self.cart_mass, self.pole_mass]);
        let [gravity, pole_length, motor, damping] =
            [self.gravity, self.pole_length, self.force, self.damping].map(Wide::splat);
        let (force, total_mass) =
            (action[0].within(Wide::splat(STRONGEST)) * motor, cart_mass + pole_mass);
        // The pole's first and second moments about the hinge.
        let moment = pole_mass * pole_length * 0.5;
        let inertia = moment * pole_length * (2.0 / 3.0);
        for _ in 0..2 {
            *state = runge_kutta(
                state,
                DT,
                #[inline(always)]
                |&[_, angle, speed, spin]| {
                    let (sin, cos) = sin_cos(angle);
                    let coupling = moment * cos;
                    let drive = force - damping * speed + moment * spin * spin * sin;
                    let torque = moment * gravity * sin - damping * spin;
                    let per = Wide::splat(1.0) / (total_mass * inertia - coupling * coupling);
                    let acceleration = (inertia * drive - coupling * torque) * per;
                    [speed, spin, acceleration, (total_mass * torque - coupling * drive) * per]
                },
            );
            let [x, angle, speed, spin] = *state;
            let stopped =
                x.magnitude().above(Wide::splat(RAIL)) & (x * speed).above(Wide::splat(0.0));
            // The stop takes the cart's speed, and the pole carries on.
            let jolt = moment * sin_cos(angle).1 * speed / inertia;
            let spin = Wide::select(stopped, spin + jolt, spin);
            *state = [x.within(Wide::splat(RAIL)), angle, speed.masked(!stopped), spin];
        }
        let fallen = state[1].magnitude().above(Wide::splat(STEEPEST));
        StepResult { reward: Wide::splat(1.0), terminated: Some(fallen) }
    }
}

impl Render for InvertedPendulum {
    fn handles(&self) -> Option<Handles> {
        Some(Handles {
            state: vec![
                Axis::within("position", RAIL),
                Axis::within("angle", STEEPEST),
                Axis::within("velocity", 2.0),
                Axis::within("angular velocity", 2.0),
            ],
            plane: [1, 3],
            actions: names(&["push"]),
            keys: "Left and right push the cart.",
            vertical: false,
            grips: vec![grip(0, 2, 0.15), grip(1, 3, 0.5)],
            steer: |[right, _], _, _| vec![0.15 * right],
        })
    }

    fn scene(&self) -> Scene {
        cart::scene(0.0, ZOOM * self.pole_length)
    }

    fn figure(&self, moment: &Moment) -> Vec<Shape> {
        let push = effort(moment.action(0), STRONGEST);
        cart::figure(ZOOM * moment.state(0), moment.state(1), ZOOM * self.pole_length, push)
    }
}
