//! The cart-pole swing-up of PILCO (Deisenroth and Rasmussen, 2011), with the reward, start
//! states and limits that David Ha's estool gives it.

use super::handles::{Handles, angle, grip, within};
use super::scene::{Scene, Shape};
use super::{Axis, Blueprint, Ending, Env, Family, Info, PARAMETERS, Step, Tick, cart};
use super::{gravity, horizon, length, mass, strength};
use crate::math::elementary::sin_cos;
use crate::math::lanes::Lanes;
use crate::math::random::EpisodeRng;
use crate::policy::Actions;
use crate::settings::Setting;
use std::f32::consts::{FRAC_PI_2, PI};

const SETTINGS: &[Setting] = &[
    gravity("9.82"),
    mass("cart-mass", "Cart mass", "0.5"),
    mass("pole-mass", "Pole mass", "0.5"),
    length("pole-length", "Pole length", "0.6").help("End to end, in metres."),
    strength("force", "Push", "10").help("The largest force, in newtons."),
    strength("friction", "Friction", "0.1").help("Drag on the cart, in newtons for each m/s."),
    PARAMETERS,
    horizon("1000"),
];

pub(crate) const SWING_UP: Blueprint<SwingUp> = Blueprint {
    info: Info {
        id: "CartPoleSwingUp",
        title: "Cart-pole swing-up",
        summary: "Swing the hanging pole up, then balance it in the middle of the rail.",
        family: Family::Control,
        observation: &[
            ("position", 1.0),
            ("speed", 2.0),
            ("cos angle", 1.0),
            ("sin angle", 1.0),
            ("spin", 6.0),
        ],
        settings: SETTINGS,
        method: "ars",
        hints: "policy=mlp&hidden=8&init=lecun&population=128&episodes=1&iterations=300\
                &sigma=1&validation=64",
        step_seconds: DT,
    },
    build: |values| Ok(SwingUp { physics: values.reals(SETTINGS) }),
};

const DT: f32 = 0.01;

#[derive(Clone)]
pub(crate) struct SwingUp {
    physics: [f32; 6],
}

impl Env for SwingUp {
    type Physics<T: Copy + Send> = [T; 6];
    type State<T: Copy + Send> = [T; 4];
    type Observation<T: Copy> = [T; 5];
    type Action<T: Copy> = [T; 1];

    const VARIED: Option<[usize; 2]> = Some([1, 2]);
    const TRACK: Option<[f32; 2]> = Some([-cart::RAIL, cart::RAIL]);

    fn physics(&self) -> [f32; 6] {
        self.physics
    }

    fn actions(&self) -> Actions {
        Actions::Bounded(1.0)
    }

    fn start<L: Lanes>(&self, rng: &EpisodeRng<L>) -> [L; 4] {
        let [x, speed, angle, spin] = rng.normal().map(|noise| noise * 0.2);
        [x, speed, angle + PI, spin]
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, &[x, speed, angle, spin]: &[L; 4]) -> [L; 5] {
        let (sin, cos) = sin_cos(angle);
        [x, speed, cos, sin, spin]
    }

    #[inline(always)]
    fn step<L: Lanes>(
        &self,
        physics: &[L; 6],
        state: &mut [L; 4],
        action: &[L; 1],
        _: Tick<L>,
    ) -> Step<L> {
        let [gravity, cart_mass, pole_mass, pole_length, force, friction] = *physics;
        let [x, speed, angle, spin] = *state;
        let (sin, cos) = sin_cos(angle);
        let total_mass = cart_mass + pole_mass;
        let push = action[0].within(L::splat(1.0)) * force - friction * speed;
        let drive = push - pole_mass * pole_length * 0.5 * spin * spin * sin;
        let per_inertia = L::splat(1.0) / (total_mass * 4.0 - pole_mass * 3.0 * cos * cos);
        let acceleration = (drive * 4.0 + pole_mass * gravity * 3.0 * sin * cos) * per_inertia;
        let turning = (drive * cos + total_mass * gravity * sin)
            * per_inertia
            * (L::splat(6.0) / pole_length);
        *state =
            [x + speed * DT, speed + acceleration * DT, angle + spin * DT, spin + turning * DT];
        let height = (sin_cos(state[2]).1 + 1.0) * 0.5;
        let centring = sin_cos(state[0] * (FRAC_PI_2 / cart::RAIL)).1;
        let off_rail = state[0].magnitude().above(L::splat(cart::RAIL));
        Step { reward: height * centring, terminated: Some(off_rail) }
    }

    fn target(&self, horizon: u32) -> f64 {
        f64::from(horizon * 80) / 100.0
    }

    fn possible_returns(&self, horizon: f64) -> [f64; 2] {
        [0.0, horizon]
    }

    fn axes(&self) -> [Axis; 2] {
        [
            Axis { name: "mean position", low: -2.4, high: 2.4 },
            Axis { name: "mean height of the pole", low: -1.0, high: 1.0 },
        ]
    }

    fn behaviour(&self, ending: &Ending) -> [f32; 2] {
        [ending.mean_observation[0], ending.mean_observation[2]]
    }

    fn handles(&self) -> Handles {
        Handles {
            state: vec![
                within("position", cart::RAIL),
                within("speed", 4.0),
                angle("angle"),
                within("spin", 12.0),
            ],
            plane: [2, 3],
            actions: &["push"],
            keys: "Left and right push the cart.",
            vertical: false,
            grips: vec![grip(0, 1, 0.15), grip(2, 3, 0.45)],
            steer: |[right, _], _, _| vec![right],
        }
    }

    fn scene(&self) -> Scene {
        cart::scene(self.physics[3], self.physics[3])
    }

    fn figure(&self, state: &[f32; 4], action: &[f32; 1]) -> Vec<Shape> {
        cart::figure(state[0], -state[2], self.physics[3], action[0])
    }
}
