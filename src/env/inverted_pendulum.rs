//! A cart-pole with a continuous force, with the sizes and rules of the MuJoCo task that
//! Mandlekar et al. (2017) used. The pole is a thin rod, and the rail ends in dead stops.

use super::handles::{Handles, grip, within};
use super::motion::runge_kutta;
use super::scene::{Scene, Shape, effort};
use super::{Axis, Blueprint, Ending, Env, Family, Info, PARAMETERS, Step, Tick, cart};
use super::{gravity, horizon, length, mass, strength};
use crate::math::elementary::sin_cos;
use crate::math::lanes::Lanes;
use crate::math::random::EpisodeRng;
use crate::policy::Actions;
use crate::settings::Setting;

const SETTINGS: &[Setting] = &[
    gravity("9.81"),
    mass("cart-mass", "Cart mass", "10.47"),
    mass("pole-mass", "Pole mass", "5.02"),
    length("pole-length", "Pole length", "0.6").help("End to end, in metres."),
    strength("force", "Motor", "100")
        .help("Newtons for each unit of the action, which is within ±3."),
    strength("damping", "Damping", "1").help("Drag on the cart and at the hinge, in SI units."),
    PARAMETERS,
    horizon("1000"),
];

pub(crate) const INVERTED_PENDULUM: Blueprint<InvertedPendulum> = Blueprint {
    info: Info {
        id: "InvertedPendulum",
        title: "Inverted pendulum",
        summary: "Keep a heavy pole upright on a short rail, choosing how hard to push the cart.",
        family: Family::Control,
        observation: &[("position", 0.5), ("angle", 0.1), ("speed", 1.0), ("spin", 1.0)],
        settings: SETTINGS,
        method: "ars",
        hints: "policy=linear&squash=clip&episodes=2&iterations=80&validation=16&test=200",
        step_seconds: 2.0 * DT,
    },
    build: |values| Ok(InvertedPendulum { physics: values.reals(SETTINGS) }),
};

/// An action lasts for two of these.
const DT: f32 = 0.02;
const RAIL: f32 = 1.0;
const STEEPEST: f32 = 0.2;
const STRONGEST: f32 = 3.0;
/// The picture's rail is longer.
const ZOOM: f32 = cart::RAIL / RAIL;

#[derive(Clone)]
pub(crate) struct InvertedPendulum {
    physics: [f32; 6],
}

impl Env for InvertedPendulum {
    type Physics<T: Copy + Send> = [T; 6];
    type State<T: Copy + Send> = [T; 4];
    type Observation<T: Copy> = [T; 4];
    type Action<T: Copy> = [T; 1];

    const VARIED: Option<[usize; 2]> = Some([1, 2]);
    const TRACK: Option<[f32; 2]> = Some([-RAIL, RAIL]);

    fn physics(&self) -> [f32; 6] {
        self.physics
    }

    fn actions(&self) -> Actions {
        Actions::Bounded(STRONGEST)
    }

    fn start<L: Lanes>(&self, rng: &EpisodeRng<L>) -> [L; 4] {
        rng.symmetric().map(|unit| unit * 0.01)
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L; 4]) -> [L; 4] {
        *state
    }

    #[inline(always)]
    fn step<L: Lanes>(
        &self,
        physics: &[L; 6],
        state: &mut [L; 4],
        action: &[L; 1],
        _: Tick<L>,
    ) -> Step<L> {
        let [gravity, cart_mass, pole_mass, pole_length, motor, damping] = *physics;
        let (force, total_mass) =
            (action[0].within(L::splat(STRONGEST)) * motor, cart_mass + pole_mass);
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
                    let per = L::splat(1.0) / (total_mass * inertia - coupling * coupling);
                    let acceleration = (inertia * drive - coupling * torque) * per;
                    [speed, spin, acceleration, (total_mass * torque - coupling * drive) * per]
                },
            );
            let [x, angle, speed, spin] = *state;
            let stopped = x.magnitude().above(L::splat(RAIL)) & (x * speed).above(L::splat(0.0));
            // The stop takes the cart's speed, and the pole carries on.
            let jolt = moment * sin_cos(angle).1 * speed / inertia;
            let spin = L::select(stopped, spin + jolt, spin);
            *state = [x.within(L::splat(RAIL)), angle, speed.masked(!stopped), spin];
        }
        let fallen = state[1].magnitude().above(L::splat(STEEPEST));
        Step { reward: L::splat(1.0), terminated: Some(fallen) }
    }

    fn target(&self, horizon: u32) -> f64 {
        f64::from(horizon * 95) / 100.0
    }

    fn possible_returns(&self, horizon: f64) -> [f64; 2] {
        [0.0, horizon]
    }

    fn axes(&self) -> [Axis; 2] {
        [
            Axis { name: "final position", low: -RAIL, high: RAIL },
            Axis { name: "final angle", low: -0.6, high: 0.6 },
        ]
    }

    fn behaviour(&self, ending: &Ending) -> [f32; 2] {
        [ending.state[0], ending.state[1]]
    }

    fn handles(&self) -> Handles {
        Handles {
            state: vec![
                within("position", RAIL),
                within("angle", STEEPEST),
                within("speed", 2.0),
                within("spin", 2.0),
            ],
            plane: [1, 3],
            actions: &["push"],
            keys: "Left and right push the cart.",
            vertical: false,
            grips: vec![grip(0, 2, 0.15), grip(1, 3, 0.5)],
            steer: |[right, _], _, _| vec![0.15 * right],
        }
    }

    fn scene(&self) -> Scene {
        cart::scene(0.0, ZOOM * self.physics[3])
    }

    fn figure(&self, state: &[f32; 4], action: &[f32; 1]) -> Vec<Shape> {
        cart::figure(
            ZOOM * state[0],
            state[1],
            ZOOM * self.physics[3],
            effort(action[0], STRONGEST),
        )
    }
}
