//! The linear quadratic regulator of Mania, Guy and Recht (2018), from Dean et al. (2017):
//! three coupled, slightly unstable quantities that are cheap to let drift and dear to steer.

use super::{Descriptor, Dynamics, EnvEntry, EnvSpec, Environment, Episode, Family, StepResult};
use super::{horizon, observed};
use crate::render::handles::{Handles, names, slide};
use crate::render::scene::{Paint, Scene, Shape, arrow, disc, label, line};
use crate::render::{Moment, Render};
use crate::settings::{Role, Setting, Values, config};
use crate::space::{Actions, Axis};
use evotab_math::Wide;
use evotab_math::lanes::Lanes;
use evotab_math::random::EpisodeRng;
use evotab_text::error::Result;
use std::f64::consts::SQRT_2;

config! {
    struct Lqr {
        growth: f32 = Setting::real("Growth", 0.0, 2.0)
            .default("1.01")
            .help("What each quantity is multiplied by in a step; above 1 it is unstable.")
            .role(Role::Physical),
        coupling: f32 = Setting::real("Coupling", 0.0, 1.0)
            .default("0.01")
            .help("The share of each quantity that its neighbours gain in a step.")
            .role(Role::Physical),
        noise: f32 = Setting::real("Disturbance", 0.0, 100.0)
            .default("1")
            .help("The standard deviation of the random push at each step.")
            .role(Role::Physical),
        horizon: u32 = horizon("300"),
    }
}

pub const LQR: EnvEntry = EnvEntry {
    id: "LQR",
    title: "Linear regulator",
    summary: "Keep three unstable, noisy quantities near zero with as little effort as possible.",
    family: Family::Control,
    settings: Lqr::SETTINGS,
    method: "ars",
    preset: "policy=linear&bias=none&filter=off&population=32&episodes=4&iterations=150\
                &sigma=0.002&validation=128&floor=-400",
    make,
};

const STATE_COST: f32 = 0.001;
const COLUMNS: [f32; 3] = [-16.0, 0.0, 16.0];
const REACH: f32 = 14.0;

impl Lqr {
    /// The expected cost of an episode under the gain that is best in the long run. Along each
    /// eigenvector of the dynamics the problem is scalar, and its Riccati equation a quadratic.
    fn optimal_cost(&self, horizon: u32) -> f64 {
        let [growth, coupling, noise] = [self.growth, self.coupling, self.noise].map(f64::from);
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

fn make(values: &Values) -> Result<Environment> {
    let env = Lqr::read(values);
    let optimal_cost = env.optimal_cost(env.horizon);
    let observations = observed(&[("x1", 4.0), ("x2", 4.0), ("x3", 4.0)]);
    let behaviour = vec![
        Descriptor::mean_observation(0, Axis::within("mean x1", 8.0)),
        Descriptor::mean_observation(2, Axis::within("mean x3", 8.0)),
    ];
    let mut spec = EnvSpec::new(observations, Actions::Unbounded(3), behaviour, env.horizon);
    spec.scoring.reward_threshold = -1.05 * optimal_cost;
    spec.display.chart_floor = Some(-4.0 * optimal_cost);
    spec.scoring.return_range = [f64::NEG_INFINITY, 0.0];
    spec.display.step_seconds = 1.0 / 30.0;
    env.environment(spec)
}

impl Dynamics<3, 3, 3> for Lqr {
    fn reset(&self, rng: &EpisodeRng) -> [Wide; 3] {
        let [a, b, c, _] = rng.normal();
        [a, b, c]
    }

    #[inline(always)]
    fn step(&self, state: &mut [Wide; 3], action: &[Wide; 3], episode: Episode) -> StepResult {
        let (&Self { growth, coupling, noise, .. }, [a, b, c]) = (self, *state);
        let squared = |[x, y, z]: [Wide; 3]| x * x + y * y + z * z;
        let reward = -(squared(*state) * STATE_COST + squared(*action));
        let push = episode.context.rng.normal();
        *state = [
            a * growth + b * coupling + action[0] + push[0] * noise,
            b * growth + (a + c) * coupling + action[1] + push[1] * noise,
            c * growth + b * coupling + action[2] + push[2] * noise,
        ];
        StepResult { reward, terminated: None }
    }
}

impl Render for Lqr {
    fn handles(&self) -> Option<Handles> {
        Some(Handles {
            state: ["x1", "x2", "x3"].map(|name| Axis::within(name, REACH)).to_vec(),
            plane: [0, 1],
            actions: names(&["push on x1", "push on x2", "push on x3"]),
            keys: "Up and down push all three.",
            vertical: true,
            grips: (0..3).map(|position| slide(position, 2.0)).collect(),
            steer: |[_, up], _, _| vec![0.3 * up; 3],
        })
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

    fn figure(&self, moment: &Moment) -> Vec<Shape> {
        let spots = [0, 1, 2].map(|i| [COLUMNS[i], moment.state(i).within(REACH)]);
        let mut shapes =
            vec![Shape::Line { points: spots.to_vec(), width: 0.15, paint: Paint::Support }];
        for ([x, y], push) in spots.into_iter().zip([0, 1, 2].map(|i| moment.action(i))) {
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
        let lqr = Lqr { growth: 1.01, coupling: 0.01, noise: 1.0, horizon: 1 };
        assert!((lqr.optimal_cost(300) - 39.3185).abs() < 1e-3);
        assert!((lqr.optimal_cost(1001) - lqr.optimal_cost(1000) - 0.137_287).abs() < 1e-6);
    }
}
