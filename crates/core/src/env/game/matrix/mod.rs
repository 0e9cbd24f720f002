//! Matrix games. Each player names a mix of its actions, and gets the exact expected payoff.

mod cells;
mod named;
mod payoffs;

use super::square::{Square, marker};
use super::{Game, Goal, Measure, REWARD, Reward, Rules, blind};
use crate::env::Environment;
use crate::render::scene::{Scene, Shape, Spot};
use crate::render::{Moment, Render};
use crate::settings::{Kind, Role, Setting, Values, config};
use crate::space::Axis;
use evotab_math::Wide;
use evotab_math::lanes::Lanes;
use evotab_math::stats::sum;
pub use named::*;
pub use payoffs::Payoffs;

const LETTERS: [&str; 4] = ["A", "B", "C", "D"];
/// Within this share of the payoffs' range, a goal counts as reached.
const TOLERANCE: f64 = 0.05;

config! {
    struct Config {
        payoffs: Vec<f64> = Setting::new("Payoffs", Kind::Payoffs { largest: 1e4, most_rows: LETTERS.len() })
            .role(Role::Drawn)
            .help("Cell by cell along each row: agent 1's payoff and then agent 2's. Agent 1 picks the row."),
        horizon: u32 = Setting::whole("Rounds", 1, 1000)
            .default("1")
            .role(Role::Horizon)
            .help("How often the game is played in an episode."),
        memory: Option<bool> =  Setting::switch("Memory", false)
            .help("Whether the players see what both did in the last round.")
            .idle(|run| run.one_shot.then_some("to a game of one round")),
        reward: Reward = REWARD,
    }
}

struct MatrixGame {
    payoffs: Payoffs,
    /// What the players are after, which under a global reward is the sum.
    sought: Payoffs,
    names: &'static [&'static str],
    one_shot: bool,
    remembers: bool,
}

impl MatrixGame {
    fn made(values: &Values, names: &'static [&'static str]) -> Environment {
        let Config { payoffs, horizon, memory, reward } = Config::read(values);
        let payoffs = Payoffs::new(&payoffs);
        let game = Self {
            sought: if reward == Reward::Global { payoffs.pooled() } else { payoffs.clone() },
            names: if names.len() == payoffs.size { names } else { &LETTERS[..payoffs.size] },
            one_shot: horizon == 1,
            remembers: memory == Some(true),
            payoffs,
        };
        game.environment(reward, horizon).with_step_seconds(0.2)
    }

    /// Where an action lies along its player's axis. The first is at the far end.
    fn place(&self, action: usize) -> f32 {
        let size = self.payoffs.size as f32;
        if self.payoffs.size == 2 {
            1.0 - action as f32
        } else {
            1.0 - (action as f32 + 0.5) / size
        }
    }

    /// Between two actions, a spot is a pair of mixes.
    fn rewards_at(&self, spot: Spot) -> [f32; 2] {
        let mixes = spot.map(|chance| [chance, 1.0 - chance]);
        [0, 1].map(|agent| expected(&mixes[agent], &self.sought.values(agent, &mixes[1 - agent])))
    }
}

fn expected<L: Lanes>(mix: &[L], values: &[L]) -> L {
    sum(mix.iter().zip(values).map(|(&chance, &value)| chance * value))
}

impl Game for MatrixGame {
    fn rules(&self) -> Rules {
        let last =
            |agent| self.names.iter().map(move |name| format!("last {name} of agent {agent}"));
        let remembered = ["constant 1".to_owned()].into_iter().chain(last(1)).chain(last(2));
        let actions = self.payoffs.actions();
        let [low, high] = self.payoffs.range().map(f64::from);
        let common = self.payoffs.is_common();
        Rules {
            observations: if self.remembers { vec![remembered.collect(); 2] } else { blind(2) },
            teams: if common { vec![2] } else { vec![1, 1] },
            actions,
            state: 2 * self.payoffs.size,
            one_shot: self.one_shot,
            measure: Measure {
                name: "gain from switching",
                title: "How far from an equilibrium",
                summed: false,
            },
            goal: if common {
                Goal::Reward(high - TOLERANCE * (high - low))
            } else {
                Goal::Measure(TOLERANCE * (high - low))
            },
        }
    }

    fn observe(&self, state: &[Wide], obs: &mut [Wide]) {
        for own in obs.chunks_mut(obs.len() / 2) {
            own[0] = Wide::splat(1.0);
            own[1..].iter_mut().zip(state).for_each(|(obs, &chance)| *obs = chance);
        }
    }

    /// The measure is what the two could gain in this round, each by a best reply to the other.
    fn step(&self, state: &mut [Wide], actions: &[Wide], rewards: &mut [Wide]) -> Wide {
        let mixes: Vec<_> = actions.chunks(actions.len() / 2).map(Payoffs::mix_of).collect();
        state.copy_from_slice(&mixes.concat());
        sum([0, 1].map(|agent| {
            let (own, other) = (&mixes[agent], &mixes[1 - agent]);
            rewards[agent] = expected(own, &self.payoffs.values(agent, other));
            let values = self.sought.values(agent, other);
            let best = values.iter().copied().fold(values[0], Wide::at_least);
            (best - expected(own, &values)).at_least(Wide::splat(0.0))
        }))
    }

    fn axes(&self) -> [Axis; 2] {
        ["agent 1 leans to its first action", "agent 2 leans to its first action"]
            .map(|name| Axis::new(name, 0.0, 1.0))
    }

    fn behaviour(&self, state: &[f32]) -> Spot {
        let size = self.payoffs.size;
        [0, size]
            .map(|first| sum((0..size).map(|action| state[first + action] * self.place(action))))
    }

    fn is_square(&self) -> bool {
        true
    }

    fn table(&self) -> Option<(Payoffs, &'static [&'static str])> {
        Some((self.sought.clone(), self.names))
    }
}

impl Render for MatrixGame {
    fn scene(&self) -> Scene {
        let size = self.payoffs.size;
        if size > 2 {
            return self.table_scene();
        }
        let square = Square { axes: self.axes(), rewards: &|spot| self.rewards_at(spot) };
        let tick = |action: usize| (self.place(action), self.names[action].to_owned());
        let ticks: Vec<_> = (0..size).map(tick).collect();
        let mut scene = square.scene(&ticks, self.sought.is_common());
        scene.shapes.extend(square.arrows());
        let pure =
            self.sought.pure_equilibria().into_iter().map(|cell| cell.map(|it| self.place(it)));
        scene.shapes.extend(pure.chain(self.sought.mixed_equilibrium()).map(|at| square.ring(at)));
        scene
    }

    fn figure(&self, &Moment { after, .. }: &Moment) -> Vec<Shape> {
        match self.payoffs.size {
            2 => marker(self.behaviour(after), &self.axes()[0]),
            size => self.played([&after[..size], &after[size..]]),
        }
    }
}
