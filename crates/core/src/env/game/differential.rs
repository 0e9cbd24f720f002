//! Differential games: two players each name one number, once. The two quadratics are those of
//! Panait, Luke and Wiegand (2006), as Wen et al. use them in "Probabilistic recursive reasoning
//! for multi-agent reinforcement learning" (2019).

use super::square::{Square, marker};
use super::{Game, Goal, Measure, REWARD, Reward, Rules, blind};
use crate::env::{EnvEntry, Family};
use crate::render::scene::{Paint, Scene, Shape, Spot, label};
use crate::render::{Moment, Render};
use crate::settings::{Setting, config};
use crate::space::{Actions, Axis};
use evotab_math::Wide;
use evotab_math::elementary::sin_cos;
use evotab_math::lanes::Lanes;

config! {
    struct Config {
        reward: Reward = REWARD,
    }
}

config! {
    struct HillsConfig {
        width: f32 = Setting::real("Width of the low hill", 0.1, 100.0)
            .default("9")
            .help("What its squared distances are divided by: 9 in the paper, 3 in its code."),
        usual: Config,
    }
}

pub(crate) const TWO_QUADRATICS: EnvEntry = EnvEntry {
    id: "TwoQuadratics",
    title: "Two hills",
    summary: "Two players each pick a number and share the reward. The higher hill is narrow, \
              and only pays if both go there.",
    settings: HillsConfig::SETTINGS,
    method: "masql",
    make: |values| {
        let HillsConfig { width, usual } = HillsConfig::read(values);
        Ok(Differential::TwoQuadratics { width }.environment(usual.reward, 1))
    },
    ..ZERO_SUM
};

pub(crate) const ZERO_SUM: EnvEntry = EnvEntry {
    id: "ZeroSum",
    title: "Saddle",
    summary: "One player wins the product of their two numbers, and the other loses it.",
    make: |values| {
        Ok(Differential::Saddle { centre: 0.0 }.environment(Config::read(values).reward, 1))
    },
    family: Family::Differential,
    settings: Config::SETTINGS,
    method: "maddpg",
    preset: "policy=linear&bias=none&init=lecun&team=joint&population=32&sigma=0.1&lr=0.02\
             &validation=1&test=1&floor=-100",
};

pub(crate) const SMOOTH_PENNIES: EnvEntry = EnvEntry {
    id: "SmoothPennies",
    title: "Smooth pennies",
    summary: "Matching pennies with numbers: one player wants both on the same side of a half.",
    make: |values| {
        Ok(Differential::Saddle { centre: 0.5 }.environment(Config::read(values).reward, 1))
    },
    ..ZERO_SUM
};

pub(crate) const TRIGONOMETRIC: EnvEntry = EnvEntry {
    id: "Trigonometric",
    title: "Waves",
    summary: "One player gets x cos y and the other y sin x, so the best move keeps flipping.",
    make: |values| Ok(Differential::Trigonometric.environment(Config::read(values).reward, 1)),
    ..ZERO_SUM
};

pub(crate) const ROTATIONAL: EnvEntry = EnvEntry {
    id: "Rotational",
    title: "Whirl",
    summary: "Each player's best move turns the other's round, and both are drawn outwards.",
    make: |values| Ok(Differential::Rotational.environment(Config::read(values).reward, 1)),
    ..ZERO_SUM
};

const REACH: f32 = 10.0;
const HIGH_PEAK: f32 = 5.0;

#[derive(Clone, Copy)]
enum Differential {
    TwoQuadratics { width: f32 },
    Saddle { centre: f32 },
    Trigonometric,
    Rotational,
}

impl Differential {
    fn rewards<L: Lanes>(self, [x, y]: [L; 2]) -> [L; 2] {
        let squared_from = |at: f32| (x - at) * (x - at) + (y - at) * (y - at);
        match self {
            Self::TwoQuadratics { width } => {
                let low = squared_from(-HIGH_PEAK) * -0.8 / width;
                [low.at_least(-squared_from(HIGH_PEAK) + 10.0); 2]
            }
            Self::Saddle { centre } => {
                let product = (x - centre) * (y - centre);
                [product, -product]
            }
            Self::Trigonometric => [x * sin_cos(y).1, y * sin_cos(x).0],
            Self::Rotational => [x * x * 0.5 + x * y * 10.0, y * y * 0.5 - x * y * 10.0],
        }
    }

    fn is_common(self) -> bool {
        matches!(self, Self::TwoQuadratics { .. })
    }

    /// Both coordinates of the spot that the measure is taken from.
    fn landmark(self) -> f32 {
        match self {
            Self::TwoQuadratics { .. } => HIGH_PEAK,
            Self::Saddle { centre } => centre,
            Self::Trigonometric | Self::Rotational => 0.0,
        }
    }
}

impl Game for Differential {
    fn rules(&self) -> Rules {
        let (name, goal) = match self {
            Self::TwoQuadratics { .. } => ("distance from the high peak", Goal::Reward(5.0)),
            Self::Saddle { .. } => ("distance from the equilibrium", Goal::Measure(1.0)),
            Self::Trigonometric | Self::Rotational => ("distance from the centre", Goal::None),
        };
        Rules {
            observations: blind(2),
            teams: if self.is_common() { vec![2] } else { vec![1, 1] },
            actions: Actions::within(REACH, 1),
            state: 2,
            one_shot: true,
            measure: Measure { name, title: "How far off they are", summed: false },
            goal,
        }
    }

    fn step(&self, state: &mut [Wide], actions: &[Wide], rewards: &mut [Wide]) -> Wide {
        state.copy_from_slice(actions);
        rewards.copy_from_slice(&self.rewards([actions[0], actions[1]]));
        let [x, y] = [0, 1].map(|agent| actions[agent] - self.landmark());
        (x * x + y * y).sqrt()
    }

    fn axes(&self) -> [Axis; 2] {
        ["agent 1's number", "agent 2's number"].map(|name| Axis::new(name, -REACH, REACH))
    }

    fn behaviour(&self, state: &[f32]) -> Spot {
        [state[0], state[1]]
    }

    fn is_square(&self) -> bool {
        true
    }
}

impl Render for Differential {
    fn scene(&self) -> Scene {
        let square = Square { axes: self.axes(), rewards: &|spot| self.rewards(spot) };
        let ticks = [(0.0, "−10"), (0.5, "0"), (1.0, "10")].map(|(at, name)| (at, name.to_owned()));
        let mut scene = square.scene(&ticks, self.is_common());
        if self.is_common() {
            scene.shapes.push(label([HIGH_PEAK, HIGH_PEAK + 1.7], "peak 10", Paint::Support));
            scene.shapes.push(label([-HIGH_PEAK, -HIGH_PEAK - 1.7], "peak 0", Paint::Support));
            scene.shapes.push(square.ring([-HIGH_PEAK; 2]));
        } else {
            scene.shapes.extend(square.arrows());
        }
        if self.rules().goal != Goal::None {
            scene.shapes.push(square.ring([self.landmark(); 2]));
        }
        scene
    }

    fn figure(&self, &Moment { after, .. }: &Moment) -> Vec<Shape> {
        marker(self.behaviour(after), &self.axes()[0])
    }
}
