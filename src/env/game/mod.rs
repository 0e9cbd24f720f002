//! Environments that several agents play at once.

pub(crate) mod beauty;
pub(crate) mod differential;
pub(crate) mod matrix;
mod particles;
pub(crate) mod spread;
mod square;
pub(crate) mod tag;
#[cfg(test)]
mod tests;

use super::scene::{Scene, Shape};
use super::{Axis, Info};
use crate::math::Narrow;
use crate::math::lanes::Lanes;
use crate::math::random::EpisodeRng;
use crate::policy::Actions;
use crate::settings::{Setting, Values};

/// A game's entry in the registry.
pub(crate) struct GameBlueprint {
    pub info: Info,
    pub build: fn(&Values) -> Box<dyn Game>,
}

/// What counts as solving a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Goal {
    /// At least this reward for each agent in each step, where all want the same.
    Reward(f64),
    /// At most this much of the measure.
    Measure(f64),
    /// One side's gain is the other's loss, and no balance is known.
    None,
}

/// The quantity, beside the returns, that a game is about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Measure {
    pub name: &'static str,
    /// The heading of its chart.
    pub title: &'static str,
    /// Whether it is summed over an episode's steps, and not averaged.
    pub summed: bool,
}

pub(crate) struct Rules {
    /// For each agent, the names of what it sees.
    pub observations: Vec<Vec<String>>,
    /// The sizes of the teams, whose agents follow each other and want the same.
    pub teams: Vec<usize>,
    /// Each agent's outputs, and what they mean.
    pub outputs: usize,
    pub actions: Actions,
    pub state: usize,
    /// Whether an episode is a single play, after which nothing follows.
    pub one_shot: bool,
    pub measure: Measure,
    pub goal: Goal,
}

impl Rules {
    pub(crate) fn are_blind(&self) -> bool {
        self.observations == blind(self.observations.len())
    }
}

/// A game in each lane. Observations, actions and rewards run through the agents in order.
pub(crate) trait Game: Send + Sync {
    fn rules(&self) -> Rules;

    /// The state is all zero before.
    fn start(&self, _luck: &EpisodeRng<Narrow>, _state: &mut [Narrow]) {}

    fn observe(&self, _state: &[Narrow], obs: &mut [Narrow]) {
        obs.fill(Narrow::splat(1.0));
    }

    /// Gives the step's measure.
    fn step(&self, state: &mut [Narrow], actions: &[Narrow], rewards: &mut [Narrow]) -> Narrow;

    fn axes(&self) -> [Axis; 2];
    fn behaviour(&self, state: &[f32]) -> [f32; 2];

    fn scene(&self) -> Scene;
    /// The parts that move, this far from one state to the next.
    fn figure(&self, before: &[f32], after: &[f32], fraction: f32) -> Vec<Shape>;

    /// Whether the scene is the square of two players' strategies, and a behaviour a spot in it.
    fn is_square(&self) -> bool {
        false
    }

    /// For a matrix game: the payoffs as the players get them, and the actions' names.
    fn table(&self) -> Option<(&matrix::Payoffs, &'static [&'static str])> {
        None
    }
}

const REWARD: Setting = Setting::choice("reward", "Reward", &["individual", "global"])
    .help("Each agent gets its own reward, or the sum of everyone's.");

/// For games in which each agent sees nothing but a constant.
fn blind(agents: usize) -> Vec<Vec<String>> {
    vec![vec!["constant 1".to_owned()]; agents]
}
