//! Gymnasium's `CartPole-v1`, after Barto, Sutton and Anderson (1983).

use super::{Descriptor, Dynamics, EnvEntry, EnvSpec, Environment, Episode, Family, StepResult};
use super::{PARAMETERS, Visibility, gravity, horizon, length, mass, observed, strength};
use crate::render::cart;
use crate::render::handles::{Handles, grip, names};
use crate::render::scene::{Scene, Shape};
use crate::render::{Moment, Render};
use crate::settings::{Role, Values, config};
use crate::space::{Actions, Axis, Bounds};
use evotab_math::Wide;
use evotab_math::elementary::sin_cos;
use evotab_math::lanes::Lanes;
use evotab_math::random::EpisodeRng;
use evotab_text::error::Result;

config! {
    struct CartPole {
        gravity: f32 = gravity("9.8"),
        cart_mass: f32 = mass("Cart mass", "1").role(Role::Varied),
        pole_mass: f32 = mass("Pole mass", "0.1").role(Role::Varied),
        pole_length: f32 = length("Pole length", "1").help("End to end, in metres."),
        force: f32 = strength("Push", "10").help("The force of each push, in newtons."),
        parameters: Visibility = PARAMETERS,
        horizon: u32 = horizon("500"),
    }
}

pub(crate) const CART_POLE: EnvEntry = EnvEntry {
    id: "CartPole-v1",
    title: "Cart-pole",
    summary: "Push the cart left or right to keep the pole upright.",
    family: Family::Control,
    settings: CartPole::SETTINGS,
    method: "es",
    preset: "policy=linear&episodes=4&iterations=60&validation=32",
    make,
};

/// The distance from the middle of the rail to each end.
const RAIL: f32 = 2.4;
const DT: f32 = 0.02;
const STEEPEST: f32 = 12.0 * std::f32::consts::PI / 180.0;

fn make(values: &Values) -> Result<Environment> {
    let env = CartPole::read(values);
    let observations = observed(&[
        ("position", 1.0),
        ("velocity", 1.0),
        ("angle", 0.1),
        ("angular velocity", 1.0),
    ]);
    let behaviour = vec![
        Descriptor::final_state(0, Axis::within("final position", 2.5)),
        Descriptor::final_state(2, Axis::within("final angle", 0.28)),
    ];
    let mut spec = EnvSpec::new(observations, Actions::Discrete(2), behaviour, env.horizon);
    spec.scoring.reward_threshold = f64::from(env.horizon * 95) / 100.0;
    spec.scoring.return_range = [0.0, env.horizon.into()];
    spec.physics.shows_parameters = env.parameters == Visibility::Shown;
    spec.state.track = Some(Bounds { low: -RAIL, high: RAIL });
    spec.display.step_seconds = DT;
    env.environment(spec)
}

impl Dynamics<4, 4, 2> for CartPole {
    const FUSED: bool = true;

    fn reset(&self, rng: &EpisodeRng) -> [Wide; 4] {
        rng.symmetric().map(|unit| unit * 0.05)
    }

    #[inline(always)]
    fn step(&self, state: &mut [Wide; 4], action: &[Wide; 2], episode: Episode) -> StepResult {
        let [cart_mass, pole_mass] = episode.varied([self.cart_mass, self.pole_mass]);
        let [gravity, pole_length, force] =
            [self.gravity, self.pole_length, self.force].map(Wide::splat);
        let [x, speed, angle, spin] = *state;
        let (sin, cos) = sin_cos(angle);
        let per_mass = Wide::splat(1.0) / (cart_mass + pole_mass);
        let half_length = pole_length * 0.5;
        let lever = pole_mass * half_length * per_mass;
        let drive = (action[0] * 2.0 - 1.0) * (force * per_mass) + lever * spin * spin * sin;
        let turning =
            (gravity * sin - cos * drive) / (half_length * (4.0 / 3.0) - lever * cos * cos);
        let acceleration = drive - lever * turning * cos;
        *state =
            [x + speed * DT, speed + acceleration * DT, angle + spin * DT, spin + turning * DT];
        let off_rail = state[0].magnitude().above(Wide::splat(RAIL));
        let fallen = state[2].magnitude().above(Wide::splat(STEEPEST));
        StepResult { reward: Wide::splat(1.0), terminated: Some(off_rail | fallen) }
    }
}

impl Render for CartPole {
    fn handles(&self) -> Option<Handles> {
        Some(Handles {
            state: vec![
                Axis::within("position", RAIL),
                Axis::within("velocity", 2.0),
                Axis::within("angle", STEEPEST),
                Axis::within("angular velocity", 2.0),
            ],
            plane: [2, 3],
            actions: names(&["push left", "push right"]),
            keys: "Left and right push the cart.",
            vertical: false,
            grips: vec![grip(0, 1, 0.12), grip(2, 3, 0.2)],
            // The cart cannot coast, so without a key it is pushed each way in turn.
            steer: |[right, _], _, t| {
                vec![if right == 0.0 { (t % 2) as f32 } else { f32::from(right > 0.0) }]
            },
        })
    }

    fn scene(&self) -> Scene {
        cart::scene(0.0, self.pole_length)
    }

    fn figure(&self, moment: &Moment) -> Vec<Shape> {
        let push = moment.action(0) * 1.2 - 0.6;
        cart::figure(moment.state(0), moment.state(2), self.pole_length, push)
    }
}
