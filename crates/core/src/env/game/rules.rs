//! What there is to know of a game beyond its [`EnvSpec`](crate::env::EnvSpec).

use super::matrix::Payoffs;
use crate::space::Actions;

/// What counts as solving a game.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    /// At least this reward for each agent in each step, where all want the same.
    Reward(f64),
    /// At most this much of the measure.
    Measure(f64),
    /// One side's gain is the other's loss, and no balance is known.
    None,
}

/// The quantity, beside the returns, that a game is about.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    pub name: &'static str,
    /// The heading of its chart.
    pub title: &'static str,
    /// Whether it is summed over an episode's steps, and not averaged.
    pub summed: bool,
}

#[derive(Clone)]
pub struct Rules {
    /// For each agent, the names of what it sees.
    pub observations: Vec<Vec<String>>,
    /// The sizes of the teams, whose agents follow each other and want the same.
    pub teams: Vec<usize>,
    /// Every agent has this action space.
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

/// The observations of a game in which each agent sees nothing but a constant.
pub(super) fn blind(agents: usize) -> Vec<Vec<String>> {
    vec![vec!["constant 1".to_owned()]; agents]
}

/// A game's state starts with a ledger, so that every record and trace carries it: each agent's
/// last reward, each agent's return so far, and the sum of the game's measure.
#[derive(Clone)]
pub struct GameSpec {
    pub rules: Rules,
    /// Whether each agent gets the sum of everyone's rewards.
    pub global: bool,
    /// A matrix game has the payoffs as the players get them, and the actions' names.
    pub table: Option<(Payoffs, &'static [&'static str])>,
}

impl GameSpec {
    pub fn agents(&self) -> usize {
        self.rules.observations.len()
    }

    pub(super) fn ledger(&self) -> usize {
        2 * self.agents() + 1
    }

    /// Each agent's reward in the step that led to this state.
    pub fn rewards<'a, T>(&self, state: &'a [T]) -> &'a [T] {
        &state[..self.agents()]
    }

    /// Each agent's return so far, and then the sum of the measure.
    pub(crate) fn sums<'a>(&self, state: &'a [f32]) -> &'a [f32] {
        &state[self.agents()..self.ledger()]
    }

    /// The return so far of each team's first agent.
    pub(crate) fn teams_returns(&self, state: &[f32]) -> Vec<f32> {
        let firsts =
            self.rules.teams.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size)));
        firsts.map(|agent| self.sums(state)[agent]).collect()
    }

    /// The game's own part of a state.
    pub fn world<'a, T>(&self, state: &'a [T]) -> &'a [T] {
        &state[self.ledger()..]
    }

    /// Whether all agents always get the same reward.
    pub fn is_common(&self) -> bool {
        self.global || self.rules.teams.len() == 1
    }

    /// The most of the measure that solves the game, if that is how it is solved.
    pub fn limit(&self) -> Option<f64> {
        if let Goal::Measure(most) = self.rules.goal { Some(most) } else { None }
    }
}
