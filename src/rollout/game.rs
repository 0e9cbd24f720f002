//! A game as a task. Its policy is joint, and its return is the mean of the agents' returns.
//!
//! The state starts with a ledger, so that every record and trace carries it: each agent's last
//! reward, each agent's return so far, and the sum of the game's measure.

use super::worlds::{Mask, Worlds};
use super::{Batch, Environment, PolicyBatch, Record, Task, Transition, general};
use crate::env::game::{Game, GameBlueprint, Goal, Rules};
use crate::env::scene::{Scene, Shape, Spot};
use crate::env::{Axis, Ending, Info, Step, Tick};
use crate::error::Result;
use crate::math::Narrow;
use crate::math::lanes::{Bits, Lanes};
use crate::math::random::{EpisodeRng, Key};
use crate::math::stats::sum;
use crate::policy::Architecture;
use crate::settings::Values;
use std::ops::Range;
use std::sync::Arc;

pub(crate) struct Match {
    pub game: Arc<dyn Game>,
    pub rules: Rules,
    /// For a search: the agents of each population.
    pub populations: Vec<Range<usize>>,
    horizon: u32,
    global: bool,
    architecture: Architecture,
}

/// How a joint policy did, as means over some episodes.
#[derive(Clone, Debug)]
pub(crate) struct Standing {
    pub returns: Vec<f64>,
    pub measure: f64,
    /// The behaviour of the first episode.
    pub play: Spot,
}

impl Environment for GameBlueprint {
    fn info(&self) -> &Info {
        &self.info
    }

    fn task(&self, values: &Values) -> Result<Arc<dyn Task>> {
        let game: Arc<dyn Game> = (self.build)(values).into();
        let rules = game.rules();
        let apart = values.is("team", "separate");
        let sizes = if apart { &vec![1; rules.observations.len()] } else { &rules.teams };
        let mut end = 0;
        let agents = sizes.iter().map(|size| {
            end += size;
            end - size..end
        });
        let populations: Vec<Range<usize>> = agents.collect();
        let networks = rules.observations.iter().enumerate().map(|(agent, obs)| {
            let leads = populations.iter().any(|own| own.start == agent);
            let network = Architecture::new(values, obs.len(), rules.outputs, rules.actions);
            (network, !leads && values.is("team", "shared"))
        });
        Ok(Arc::new(Match {
            architecture: Architecture::joint(networks),
            horizon: if rules.one_shot { 1 } else { values.whole("horizon") },
            global: values.is("reward", "global"),
            game,
            rules,
            populations,
        }))
    }
}

impl Match {
    fn ledger(&self) -> usize {
        2 * self.agents() + 1
    }

    /// Each agent's reward in the step that led to this state.
    pub(crate) fn rewards<'a, T>(&self, state: &'a [T]) -> &'a [T] {
        &state[..self.agents()]
    }

    /// The return so far of each team's first agent.
    pub(crate) fn teams_returns(&self, state: &[f32]) -> Vec<f32> {
        let firsts =
            self.rules.teams.iter().scan(0, |end, size| Some(std::mem::replace(end, *end + size)));
        firsts.map(|agent| state[self.agents() + agent]).collect()
    }

    /// The game's own part of a state.
    pub(crate) fn world<'a>(&self, state: &'a [f32]) -> &'a [f32] {
        &state[self.ledger()..]
    }

    /// Whether all agents always get the same reward.
    pub(crate) fn is_common(&self) -> bool {
        self.global || self.rules.teams.len() == 1
    }

    /// None if an episode of that policy was not finite.
    pub(crate) fn standing(&self, batch: &Batch, policy: usize) -> Option<Standing> {
        let mut sums = vec![0.0; self.agents() + 1];
        for record in batch.episodes_of(policy) {
            record.total_reward()?;
            let ledger = &record.final_state()[self.agents()..];
            sums.iter_mut().zip(ledger).for_each(|(sum, &value)| *sum += f64::from(value));
        }
        sums.iter_mut().for_each(|sum| *sum /= batch.policies.episodes as f64);
        let steps = if self.rules.measure.summed { 1 } else { self.horizon };
        let measure = sums.pop()? / f64::from(steps);
        let play = self.game.behaviour(self.world(batch.episodes_of(policy).next()?.final_state()));
        Some(Standing { returns: sums, measure, play })
    }

    /// The most of the measure that solves the game, if that is how it is solved.
    pub(crate) fn limit(&self) -> Option<f64> {
        if let Goal::Measure(most) = self.rules.goal { Some(most) } else { None }
    }
}

struct Table {
    game: Arc<dyn Game>,
    agents: usize,
    global: bool,
    one_shot: bool,
    state: Vec<Narrow>,
}

impl Worlds for Table {
    fn state(&self) -> &[Narrow] {
        &self.state
    }

    fn observe(&self, state: &[Narrow], obs: &mut [Narrow]) {
        self.game.observe(&state[2 * self.agents + 1..], obs);
    }

    fn step(&mut self, action: &[Narrow], _: Tick<Narrow>) -> Step<Narrow> {
        let (rewards, rest) = self.state.split_at_mut(self.agents);
        let (returns, rest) = rest.split_at_mut(self.agents);
        let (measure, world) = rest.split_at_mut(1);
        measure[0] = measure[0] + self.game.step(world, action, rewards);
        let total = sum(rewards.iter().copied());
        if self.global {
            rewards.fill(total);
        }
        returns.iter_mut().zip(rewards).for_each(|(sum, reward)| *sum = *sum + *reward);
        Step {
            reward: if self.global { total } else { total / self.agents as f32 },
            terminated: self.one_shot.then(|| Mask::splat(u32::MAX)),
        }
    }
}

impl Task for Match {
    fn architecture(&self) -> &Architecture {
        &self.architecture
    }

    fn game(&self) -> Option<&Match> {
        Some(self)
    }

    fn horizon(&self) -> u32 {
        self.horizon
    }

    fn record_size(&self) -> usize {
        Record::size(self.ledger() + self.rules.state, self.observations())
    }

    fn play(&self, policies: &PolicyBatch, first: usize, records: &mut [f32]) {
        general::play(self, policies, first, records);
    }

    fn worlds(&self, _: Key, _: u32, rng: &EpisodeRng<Narrow>) -> Box<dyn Worlds> {
        let mut state = vec![Narrow::splat(0.0); self.ledger() + self.rules.state];
        self.game.start(rng, &mut state[self.ledger()..]);
        let (game, agents, one_shot) = (self.game.clone(), self.agents(), self.rules.one_shot);
        Box::new(Table { game, agents, global: self.global, one_shot, state })
    }

    fn lanes(&self) -> usize {
        Narrow::WIDTH
    }

    fn observe(&self, state: &[f32]) -> Vec<f32> {
        let world: Vec<Narrow> = self.world(state).iter().copied().map(Narrow::splat).collect();
        let mut obs = vec![Narrow::splat(0.0); self.observations()];
        self.game.observe(&world, &mut obs);
        obs.iter().map(|value| value.lane(0)).collect()
    }

    fn target(&self) -> f64 {
        let Goal::Reward(each) = self.rules.goal else { return f64::INFINITY };
        each * f64::from(self.horizon) * if self.global { self.agents() as f64 } else { 1.0 }
    }

    fn axes(&self) -> [Axis; 2] {
        self.game.axes()
    }

    fn behaviour(&self, ending: &Ending) -> [f32; 2] {
        self.game.behaviour(self.world(ending.state))
    }

    fn scene(&self) -> Scene {
        self.game.scene()
    }

    fn figure(&self, step: &Transition, fraction: f32) -> Vec<Shape> {
        self.game.figure(self.world(&step.state), self.world(&step.next_state), fraction)
    }

    fn step_cost(&self) -> u64 {
        // A short episode pays for setting up its pack at every few steps.
        const SETTING_UP: usize = 4000;
        let physics = 30 * self.observations() + SETTING_UP / self.horizon as usize;
        (self.architecture.connections() + physics) as u64
    }

    fn is_spatial(&self) -> bool {
        self.game.is_square()
    }
}
