//! A game as an environment. Its policy is joint, and its reward the mean of the agents' rewards.

use super::matrix::Payoffs;
use super::rules::{GameSpec, Goal, Rules};
use crate::env::{Descriptor, EnvSpec, Environment, Observed, StepContext, StepResult, VectorEnv};
use crate::render::{InnerPicture, Render};
use crate::settings::{Setting, choice};
use crate::space::Axis;
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::random::EpisodeRng;
use evotab_math::stats::sum;
use evotab_math::{Mask, Wide};
use std::sync::Arc;

choice! {
    pub(super) enum Reward {
        Individual = "individual",
        Global = "global",
    }
}

pub(super) const REWARD: Setting =
    Setting::choice("Reward").help("Each agent gets its own reward, or the sum of everyone's.");

/// A game in each lane. Observations, actions and rewards run through the agents in order.
pub(super) trait Game: Render + 'static {
    fn rules(&self) -> Rules;

    /// Draws the start state into `state`, which is all zero.
    fn start(&self, _rng: &EpisodeRng, _state: &mut [Wide]) {}

    fn observe(&self, _state: &[Wide], obs: &mut [Wide]) {
        obs.fill(Wide::splat(1.0));
    }

    /// Gives the step's measure.
    fn step(&self, state: &mut [Wide], actions: &[Wide], rewards: &mut [Wide]) -> Wide;

    fn axes(&self) -> [Axis; 2];
    fn behaviour(&self, state: &[f32]) -> [f32; 2];

    /// Whether a behaviour is a pair of two players' strategies.
    fn is_square(&self) -> bool {
        false
    }

    fn table(&self) -> Option<(Payoffs, &'static [&'static str])> {
        None
    }

    fn environment(self, reward: Reward, horizon: u32) -> Environment
    where
        Self: Sized,
    {
        environment(Arc::new(self), reward, horizon)
    }
}

fn environment(game: Arc<dyn Game>, reward: Reward, horizon: u32) -> Environment {
    /// A short episode pays for being set up at every few steps.
    const SETTING_UP: u64 = 4000;
    let known =
        GameSpec { rules: game.rules(), global: reward == Reward::Global, table: game.table() };
    let (ledger, agents, global) = (known.ledger(), known.agents(), known.global);
    let Rules { observations, actions, state, one_shot, goal, .. } = known.rules.clone();
    let observations = (1..).zip(&observations).flat_map(|(agent, names)| {
        names.iter().map(move |name| Observed::unit(format!("agent {agent}: {name}")))
    });
    let behaviour = game.axes().into_iter().enumerate().map(|(index, axis)| {
        let game = game.clone();
        Descriptor::new(axis, move |ending| game.behaviour(&ending.state[ledger..])[index])
    });
    let mut spec = EnvSpec::new(observations.collect(), actions, behaviour.collect(), horizon);
    spec.state.size = ledger + state;
    spec.scoring.reward_threshold = match goal {
        Goal::Reward(each) => each * f64::from(horizon) * if global { agents as f64 } else { 1.0 },
        Goal::Measure(_) | Goal::None => f64::INFINITY,
    };
    spec.behaviour.spatial = game.is_square();
    spec.state.can_be_pushed = false;
    spec.step_cost += SETTING_UP / u64::from(horizon);
    spec.game = Some(known);
    let picture =
        InnerPicture { inner: game.clone(), part: ledger..ledger + state, has_its_actions: true };
    let factory = Arc::new(move || -> Box<dyn VectorEnv> {
        let state = vec![Wide::splat(0.0); ledger + state];
        let (game, starts) = (game.clone(), state.clone());
        Box::new(GameTable { game, agents, global, one_shot, state, starts })
    });
    Environment { spec, factory, render: Some(Arc::new(picture)) }
}

struct GameTable {
    game: Arc<dyn Game>,
    agents: usize,
    global: bool,
    one_shot: bool,
    state: Vec<Wide>,
    /// Room for start states.
    starts: Vec<Wide>,
}

impl VectorEnv for GameTable {
    fn reset(&mut self, lanes: Mask, rng: &EpisodeRng) {
        self.starts.fill(Wide::splat(0.0));
        self.game.start(rng, &mut self.starts[2 * self.agents + 1..]);
        for (value, &start) in self.state.iter_mut().zip(&self.starts) {
            *value = Wide::select(lanes, start, *value);
        }
    }

    fn observe(&mut self, obs: &mut [Wide]) {
        self.game.observe(&self.state[2 * self.agents + 1..], obs);
    }

    fn step(&mut self, action: &[Wide], _: &StepContext) -> StepResult {
        let (rewards, rest) = self.state.split_at_mut(self.agents);
        let (returns, rest) = rest.split_at_mut(self.agents);
        let (measure, world) = rest.split_at_mut(1);
        measure[0] = measure[0] + self.game.step(world, action, rewards);
        let total = sum(rewards.iter().copied());
        if self.global {
            rewards.fill(total);
        }
        returns.iter_mut().zip(rewards).for_each(|(sum, reward)| *sum = *sum + *reward);
        StepResult {
            reward: if self.global { total } else { total / self.agents as f32 },
            terminated: self.one_shot.then(|| Mask::splat(u32::MAX)),
        }
    }

    fn state(&self) -> &[Wide] {
        &self.state
    }

    fn state_mut(&mut self) -> &mut [Wide] {
        &mut self.state
    }
}
