//! Gymnasium's `CartPole-v1`, after Barto, Sutton and Anderson (1983).

use super::handles::{Handles, grip, within};
use super::scene::{Scene, Shape};
use super::{Axis, Blueprint, Ending, Env, Family, Info, PARAMETERS, Step, Tick, cart};
use super::{gravity, horizon, length, mass, strength};
use crate::math::elementary::sin_cos;
use crate::math::lanes::Lanes;
use crate::math::random::EpisodeRng;
use crate::policy::Actions;
use crate::settings::Setting;

const SETTINGS: &[Setting] = &[
    gravity("9.8"),
    mass("cart-mass", "Cart mass", "1"),
    mass("pole-mass", "Pole mass", "0.1"),
    length("pole-length", "Pole length", "1").help("End to end, in metres."),
    strength("force", "Push", "10").help("The force of each push, in newtons."),
    PARAMETERS,
    horizon("500"),
];

pub(crate) const CART_POLE: Blueprint<CartPole> = Blueprint {
    info: Info {
        id: "CartPole-v1",
        title: "Cart-pole",
        summary: "Push the cart left or right to keep the pole upright.",
        family: Family::Control,
        observation: &[("position", 1.0), ("speed", 1.0), ("angle", 0.1), ("spin", 1.0)],
        settings: SETTINGS,
        method: "es",
        hints: "policy=linear&episodes=4&iterations=60&validation=32",
        step_seconds: DT,
    },
    build: |values| Ok(CartPole { physics: values.reals(SETTINGS) }),
};

const DT: f32 = 0.02;
const STEEPEST: f32 = 12.0 * std::f32::consts::PI / 180.0;

#[derive(Clone)]
pub(crate) struct CartPole {
    physics: [f32; 5],
}

impl Env for CartPole {
    type Physics<T: Copy + Send> = [T; 5];
    type State<T: Copy + Send> = [T; 4];
    type Observation<T: Copy> = [T; 4];
    type Action<T: Copy> = [T; 2];

    const VARIED: Option<[usize; 2]> = Some([1, 2]);
    const TRACK: Option<[f32; 2]> = Some([-cart::RAIL, cart::RAIL]);

    fn physics(&self) -> [f32; 5] {
        self.physics
    }

    fn actions(&self) -> Actions {
        Actions::Discrete
    }

    fn start<L: Lanes>(&self, rng: &EpisodeRng<L>) -> [L; 4] {
        rng.symmetric().map(|unit| unit * 0.05)
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L; 4]) -> [L; 4] {
        *state
    }

    #[inline(always)]
    fn step<L: Lanes>(
        &self,
        physics: &[L; 5],
        state: &mut [L; 4],
        action: &[L; 2],
        _: Tick<L>,
    ) -> Step<L> {
        let [gravity, cart_mass, pole_mass, pole_length, force] = *physics;
        let [x, speed, angle, spin] = *state;
        let (sin, cos) = sin_cos(angle);
        let per_mass = L::splat(1.0) / (cart_mass + pole_mass);
        let half_length = pole_length * 0.5;
        let lever = pole_mass * half_length * per_mass;
        let drive = (action[0] * 2.0 - 1.0) * (force * per_mass) + lever * spin * spin * sin;
        let turning =
            (gravity * sin - cos * drive) / (half_length * (4.0 / 3.0) - lever * cos * cos);
        let acceleration = drive - lever * turning * cos;
        *state =
            [x + speed * DT, speed + acceleration * DT, angle + spin * DT, spin + turning * DT];
        let off_rail = state[0].magnitude().above(L::splat(cart::RAIL));
        let fallen = state[2].magnitude().above(L::splat(STEEPEST));
        Step { reward: L::splat(1.0), terminated: Some(off_rail | fallen) }
    }

    fn target(&self, horizon: u32) -> f64 {
        f64::from(horizon * 95) / 100.0
    }

    fn possible_returns(&self, horizon: f64) -> [f64; 2] {
        [0.0, horizon]
    }

    fn axes(&self) -> [Axis; 2] {
        [
            Axis { name: "final position", low: -2.5, high: 2.5 },
            Axis { name: "final angle", low: -0.28, high: 0.28 },
        ]
    }

    fn behaviour(&self, ending: &Ending) -> [f32; 2] {
        [ending.state[0], ending.state[2]]
    }

    fn handles(&self) -> Handles {
        Handles {
            state: vec![
                within("position", cart::RAIL),
                within("speed", 2.0),
                within("angle", STEEPEST),
                within("spin", 2.0),
            ],
            plane: [2, 3],
            actions: &["push left", "push right"],
            keys: "Left and right push the cart.",
            vertical: false,
            grips: vec![grip(0, 1, 0.12), grip(2, 3, 0.2)],
            // The cart cannot coast, so without a key it is pushed each way in turn.
            steer: |[right, _], _, t| {
                vec![if right == 0.0 { (t % 2) as f32 } else { f32::from(right > 0.0) }]
            },
        }
    }

    fn scene(&self) -> Scene {
        cart::scene(0.0, self.physics[3])
    }

    fn figure(&self, state: &[f32; 4], action: &[f32; 2]) -> Vec<Shape> {
        cart::figure(state[0], state[2], self.physics[3], action[0] * 1.2 - 0.6)
    }
}
