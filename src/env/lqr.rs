//! The linear quadratic regulator of Mania, Guy and Recht (2018), from Dean et al. (2017):
//! three coupled, slightly unstable quantities that are cheap to let drift and dear to steer.

use super::handles::{Handles, slide, within};
use super::scene::{Paint, Scene, Shape, arrow, disc, label, line};
use super::{Axis, Blueprint, Ending, Env, Family, Info, Step, Tick, horizon};
use crate::math::lanes::Lanes;
use crate::math::random::EpisodeRng;
use crate::policy::Actions;
use crate::settings::Setting;
use std::f64::consts::SQRT_2;

const SETTINGS: &[Setting] = &[
    Setting::real("growth", "Growth", 0.0, 2.0)
        .default("1.01")
        .help("What each quantity is multiplied by in a step; above 1 it is unstable."),
    Setting::real("coupling", "Coupling", 0.0, 1.0)
        .default("0.01")
        .help("The share of each quantity that its neighbours gain in a step."),
    Setting::real("noise", "Disturbance", 0.0, 100.0)
        .default("1")
        .help("The spread of the random push at each step."),
    horizon("300"),
];

pub(crate) const LQR: Blueprint<Lqr> = Blueprint {
    info: Info {
        id: "LQR",
        title: "Linear regulator",
        summary: "Keep three unstable, noisy quantities near zero with as little effort as possible.",
        family: Family::Control,
        observation: &[("x1", 4.0), ("x2", 4.0), ("x3", 4.0)],
        settings: SETTINGS,
        method: "ars",
        hints: "policy=linear&bias=none&filter=off&population=32&episodes=4&iterations=150\
                &sigma=0.002&validation=128&floor=-400",
        step_seconds: 1.0 / 30.0,
    },
    build: |values| Ok(Lqr { physics: values.reals(SETTINGS) }),
};

const STATE_COST: f32 = 0.001;
const COLUMNS: [f32; 3] = [-16.0, 0.0, 16.0];
const REACH: f32 = 14.0;

#[derive(Clone)]
pub(crate) struct Lqr {
    physics: [f32; 3],
}

impl Lqr {
    /// The expected cost of an episode under the gain that is best in the long run. Along each
    /// eigenvector of the dynamics the problem is scalar, and its Riccati equation a quadratic.
    fn optimal_cost(&self, horizon: u32) -> f64 {
        let [growth, coupling, noise] = self.physics.map(f64::from);
        let state_cost = f64::from(STATE_COST);
        let cost_along = |rate: f64| {
            let slack = rate * rate + state_cost - 1.0;
            let value = (slack + (slack * slack + 4.0 * state_cost).sqrt()) / 2.0;
            let gain = rate * value / (1.0 + value);
            let next =
                |variance: &f64| Some((rate - gain) * (rate - gain) * variance + noise * noise);
            let variances = std::iter::successors(Some(1.0), next).take(horizon as usize);
            (state_cost + gain * gain) * variances.sum::<f64>()
        };
        [-SQRT_2, 0.0, SQRT_2].map(|shift| cost_along(growth + shift * coupling)).iter().sum()
    }
}

impl Env for Lqr {
    type Physics<T: Copy + Send> = [T; 3];
    type State<T: Copy + Send> = [T; 3];
    type Observation<T: Copy> = [T; 3];
    type Action<T: Copy> = [T; 3];

    const FIXED_LENGTH: bool = true;

    fn physics(&self) -> [f32; 3] {
        self.physics
    }

    fn actions(&self) -> Actions {
        Actions::Unbounded
    }

    fn start<L: Lanes>(&self, rng: &EpisodeRng<L>) -> [L; 3] {
        let [a, b, c, _] = rng.normal();
        [a, b, c]
    }

    #[inline(always)]
    fn observe<L: Lanes>(&self, state: &[L; 3]) -> [L; 3] {
        *state
    }

    #[inline(always)]
    fn step<L: Lanes>(
        &self,
        physics: &[L; 3],
        state: &mut [L; 3],
        action: &[L; 3],
        tick: Tick<L>,
    ) -> Step<L> {
        let ([growth, coupling, noise], [a, b, c]) = (*physics, *state);
        let squared = |[x, y, z]: [L; 3]| x * x + y * y + z * z;
        let reward = -(squared(*state) * STATE_COST + squared(*action));
        let push = tick.rng.normal();
        *state = [
            a * growth + b * coupling + action[0] + push[0] * noise,
            b * growth + (a + c) * coupling + action[1] + push[1] * noise,
            c * growth + b * coupling + action[2] + push[2] * noise,
        ];
        Step { reward, terminated: None }
    }

    fn target(&self, horizon: u32) -> f64 {
        -1.05 * self.optimal_cost(horizon)
    }

    fn chart_floor(&self, horizon: u32) -> Option<f64> {
        Some(-4.0 * self.optimal_cost(horizon))
    }

    fn possible_returns(&self, _: f64) -> [f64; 2] {
        [f64::NEG_INFINITY, 0.0]
    }

    fn axes(&self) -> [Axis; 2] {
        [
            Axis { name: "mean x1", low: -8.0, high: 8.0 },
            Axis { name: "mean x3", low: -8.0, high: 8.0 },
        ]
    }

    fn behaviour(&self, ending: &Ending) -> [f32; 2] {
        [ending.mean_observation[0], ending.mean_observation[2]]
    }

    fn handles(&self) -> Handles {
        Handles {
            state: ["x1", "x2", "x3"].map(|name| within(name, REACH)).to_vec(),
            plane: [0, 1],
            actions: &["push on x1", "push on x2", "push on x3"],
            keys: "Up and down push all three.",
            vertical: true,
            grips: (0..3).map(|position| slide(position, 2.0)).collect(),
            steer: |[_, up], _, _| vec![0.3 * up; 3],
        }
    }

    fn scene(&self) -> Scene {
        let mut shapes = vec![line([-23.0, 0.0], [23.0, 0.0], 0.2, Paint::Goal)];
        shapes.push(label([24.5, 0.0], "0", Paint::Goal));
        for (x, name) in COLUMNS.into_iter().zip(["x₁", "x₂", "x₃"]) {
            shapes.push(line([x, -REACH], [x, REACH], 0.0, Paint::Guide));
            shapes.push(label([x, -REACH - 2.6], name, Paint::Wall));
        }
        Scene { x: [-26.0, 26.0], y: [-REACH - 4.0, REACH + 2.0], shapes }
    }

    fn figure(&self, state: &[f32; 3], action: &[f32; 3]) -> Vec<Shape> {
        let spots = [0, 1, 2].map(|i| [COLUMNS[i], state[i].within(REACH)]);
        let mut shapes =
            vec![Shape::Line { points: spots.to_vec(), width: 0.15, paint: Paint::Support }];
        for ([x, y], push) in spots.into_iter().zip(action) {
            shapes.extend(arrow([x + 2.6, y], [0.0, (push * 12.0).within(6.0)], 0.3));
            shapes.push(disc([x, y], 1.2, Paint::Body));
        }
        shapes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_optimal_cost_is_the_riccati_solvers() {
        let lqr = Lqr { physics: [1.01, 0.01, 1.0] };
        assert!((lqr.optimal_cost(300) - 39.3185).abs() < 1e-3);
        assert!((lqr.optimal_cost(1001) - lqr.optimal_cost(1000) - 0.137_287).abs() < 1e-6);
    }
}
