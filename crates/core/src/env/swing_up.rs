//! The cart-pole swing-up of PILCO (Deisenroth and Rasmussen, 2011), with the reward, start
//! states and limits that David Ha's estool gives it.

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
use std::f32::consts::{FRAC_PI_2, PI};

config! {
    struct SwingUp {
        gravity: f32 = gravity("9.82"),
        cart_mass: f32 = mass("Cart mass", "0.5").role(Role::Varied),
        pole_mass: f32 = mass("Pole mass", "0.5").role(Role::Varied),
        pole_length: f32 = length("Pole length", "0.6").help("End to end, in metres."),
        force: f32 = strength("Push", "10").help("The largest force, in newtons."),
        friction: f32 = strength("Friction", "0.1")
            .help("Drag on the cart, in newtons for each m/s."),
        parameters: Visibility = PARAMETERS,
        horizon: u32 = horizon("1000"),
    }
}

pub(crate) const SWING_UP: EnvEntry = EnvEntry {
    id: "CartPoleSwingUp",
    title: "Cart-pole swing-up",
    summary: "Swing the hanging pole up, then balance it in the middle of the rail.",
    family: Family::Control,
    settings: SwingUp::SETTINGS,
    method: "ars",
    preset: "policy=mlp&hidden=8&init=lecun&population=128&episodes=1&iterations=300\
                &sigma=1&validation=64",
    make,
};

/// The distance from the middle of the rail to each end.
const RAIL: f32 = 2.4;
const DT: f32 = 0.01;

fn make(values: &Values) -> Result<Environment> {
    let env = SwingUp::read(values);
    let observations = observed(&[
        ("position", 1.0),
        ("velocity", 2.0),
        ("cos angle", 1.0),
        ("sin angle", 1.0),
        ("angular velocity", 6.0),
    ]);
    let behaviour = vec![
        Descriptor::mean_observation(0, Axis::within("mean position", RAIL)),
        Descriptor::mean_observation(2, Axis::within("mean height of the pole", 1.0)),
    ];
    let mut spec = EnvSpec::new(observations, Actions::within(1.0, 1), behaviour, env.horizon);
    spec.scoring.reward_threshold = f64::from(env.horizon * 80) / 100.0;
    spec.scoring.return_range = [0.0, env.horizon.into()];
    spec.physics.shows_parameters = env.parameters == Visibility::Shown;
    spec.state.track = Some(Bounds { low: -RAIL, high: RAIL });
    spec.scoring.threshold_is_fixed = true;
    spec.display.step_seconds = DT;
    env.environment(spec)
}

impl Dynamics<4, 5, 1> for SwingUp {
    fn reset(&self, rng: &EpisodeRng) -> [Wide; 4] {
        let [x, speed, angle, spin] = rng.normal().map(|noise| noise * 0.2);
        [x, speed, angle + PI, spin]
    }

    #[inline(always)]
    fn observe(&self, &[x, speed, angle, spin]: &[Wide; 4]) -> [Wide; 5] {
        let (sin, cos) = sin_cos(angle);
        [x, speed, cos, sin, spin]
    }

    #[inline(always)]
    fn step(&self, state: &mut [Wide; 4], action: &[Wide; 1], episode: Episode) -> StepResult {
        let [cart_mass, pole_mass] = episode.varied([self.cart_mass, self.pole_mass]);
        let [gravity, pole_length, force, friction] =
            [self.gravity, self.pole_length, self.force, self.friction].map(Wide::splat);
        let [x, speed, angle, spin] = *state;
        let (sin, cos) = sin_cos(angle);
        let total_mass = cart_mass + pole_mass;
        let push = action[0].within(Wide::splat(1.0)) * force - friction * speed;
        let drive = push - pole_mass * pole_length * 0.5 * spin * spin * sin;
        let per_inertia = Wide::splat(1.0) / (total_mass * 4.0 - pole_mass * 3.0 * cos * cos);
        let acceleration = (drive * 4.0 + pole_mass * gravity * 3.0 * sin * cos) * per_inertia;
        let turning = (drive * cos + total_mass * gravity * sin)
            * per_inertia
            * (Wide::splat(6.0) / pole_length);
        *state =
            [x + speed * DT, speed + acceleration * DT, angle + spin * DT, spin + turning * DT];
        let height = (sin_cos(state[2]).1 + 1.0) * 0.5;
        let centring = sin_cos(state[0] * (FRAC_PI_2 / RAIL)).1;
        let off_rail = state[0].magnitude().above(Wide::splat(RAIL));
        StepResult { reward: height * centring, terminated: Some(off_rail) }
    }
}

impl Render for SwingUp {
    fn handles(&self) -> Option<Handles> {
        Some(Handles {
            state: vec![
                Axis::within("position", RAIL),
                Axis::within("velocity", 4.0),
                Axis::angle("angle"),
                Axis::within("angular velocity", 12.0),
            ],
            plane: [2, 3],
            actions: names(&["push"]),
            keys: "Left and right push the cart.",
            vertical: false,
            grips: vec![grip(0, 1, 0.15), grip(2, 3, 0.45)],
            steer: |[right, _], _, _| vec![right],
        })
    }

    fn scene(&self) -> Scene {
        cart::scene(self.pole_length, self.pole_length)
    }

    fn figure(&self, moment: &Moment) -> Vec<Shape> {
        cart::figure(moment.state(0), -moment.state(2), self.pole_length, moment.action(0))
    }
}
