//! One episode, step by step, to the same bits as in a batch.

use super::conditions::{Conditions, Target};
use super::episodes::{Episodes, is_set};
use super::{PolicyBatch, Task};
use crate::math::Narrow;
use crate::math::lanes::Lanes;
use crate::math::random::Key;
use crate::policy::Policy;

/// One step of an episode.
#[derive(Clone, Debug, Default)]
pub(crate) struct Transition {
    pub state: Vec<f32>,
    pub observation: Vec<f32>,
    /// A discrete action is its index alone.
    pub action: Vec<f32>,
    pub reward: f32,
    pub next_state: Vec<f32>,
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "only `rollout` prints it"))]
    pub terminated: bool,
    /// Whether the time limit falls on this step.
    #[cfg_attr(target_arch = "wasm32", expect(dead_code, reason = "only `rollout` prints it"))]
    pub truncated: bool,
    /// What was perturbed just before it, and the state until then.
    pub perturbed: Option<(Target, Vec<f32>)>,
    /// What the varied parameters are multiplied by.
    pub factors: [f32; 2],
}

impl Transition {
    pub(crate) fn is_finite(&self) -> bool {
        let values = self.observation.iter().chain(&self.action).chain(&self.next_state);
        values.chain([&self.reward]).all(|value| value.is_finite())
    }
}

pub(crate) struct Trace {
    episodes: Episodes,
    horizon: u32,
    target: Option<Target>,
}

pub(crate) fn trace(
    task: &dyn Task,
    policy: &Policy,
    key: Key,
    episode: u32,
    conditions: Conditions,
) -> Trace {
    let slot = episode as usize;
    let policies = PolicyBatch::of(std::slice::from_ref(policy), key, slot + 1).under(conditions);
    Trace {
        episodes: Episodes::new(task, &policies, slot..slot + 1),
        horizon: task.horizon(),
        target: conditions.perturbation.map(|how| how.target),
    }
}

fn first(lanes: &[Narrow]) -> Vec<f32> {
    lanes.iter().map(|value| value.lane(0)).collect()
}

impl Trace {
    pub(crate) fn state(&self) -> Vec<f32> {
        first(self.episodes.worlds.state())
    }

    pub(crate) fn put(&mut self, state: &[f32]) {
        self.episodes.worlds.put(state);
    }

    /// Goes on from where the same episode stands in other physics.
    pub(crate) fn carry_on(&mut self, other: &Self) {
        self.put(&other.state());
        (self.episodes.t, self.episodes.alive) = (other.episodes.t, other.episodes.alive);
    }

    /// With this action in place of the policy's, if one is given. None once the episode is over.
    pub(crate) fn step(&mut self, action: Option<&[f32]>) -> Option<Transition> {
        let episodes = &mut self.episodes;
        let before = (!episodes.is_over()).then(|| first(episodes.worlds.state()))?;
        let struck = is_set(episodes.prepare(), 0);
        let state = first(episodes.worlds.state());
        for (lanes, &given) in episodes.player.action.iter_mut().zip(action.unwrap_or_default()) {
            *lanes = Narrow::splat(given);
        }
        let reward = if action.is_some() { episodes.move_on() } else { episodes.advance() };
        Some(Transition {
            state,
            observation: first(&episodes.obs),
            action: first(&episodes.player.action[..episodes.player.drawn.len()]),
            reward: reward.lane(0),
            next_state: first(episodes.worlds.state()),
            terminated: !is_set(episodes.alive, 0),
            truncated: episodes.t == self.horizon,
            perturbed: self.target.filter(|_| struck).map(|target| (target, before)),
            factors: episodes.factors.map(|factor| factor.lane(0)),
        })
    }
}

impl Iterator for Trace {
    type Item = Transition;

    fn next(&mut self) -> Option<Transition> {
        self.step(None)
    }
}
