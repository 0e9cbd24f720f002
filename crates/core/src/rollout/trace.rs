//! One episode, step by step, to the same bits as in a batch.

use super::conditions::{Conditions, Target};
use super::episodes::{Episodes, first_lane};
use super::runner::EnvRunner;
use super::{PolicyBatch, Task};
use crate::policy::Policy;
use evotab_math::Wide;
use evotab_math::lanes::Lanes;
use evotab_math::random::{Key, Purpose};

/// One step of an episode.
#[derive(Clone, Debug, Default)]
pub struct Transition {
    pub state: Vec<f32>,
    pub observation: Vec<f32>,
    /// A discrete action is its index alone.
    pub action: Vec<f32>,
    pub reward: f32,
    pub next_state: Vec<f32>,
    pub terminated: bool,
    /// Whether the time limit falls on this step, or the task itself cut the episode short.
    pub truncated: bool,
    /// What was perturbed just before it, and the state until then.
    pub perturbed: Option<(Target, Vec<f32>)>,
    /// What the varied parameters are multiplied by.
    pub factors: [f32; 2],
}

impl Transition {
    pub fn is_finite(&self) -> bool {
        let values = self.observation.iter().chain(&self.action).chain(&self.next_state);
        values.chain([&self.reward]).all(|value| value.is_finite())
    }
}

pub struct Trace {
    runner: EnvRunner,
    target: Option<Target>,
}

pub fn trace(
    task: &Task,
    policy: &Policy,
    key: Key,
    episode: u32,
    conditions: Conditions,
) -> Trace {
    let slot = episode as usize;
    let batch = PolicyBatch::of(std::slice::from_ref(policy), key, slot + 1).under(conditions);
    let mut runner = EnvRunner::new(task, &batch, 1);
    runner.start(&batch, &mut [(0, slot)].into_iter());
    Trace { runner, target: conditions.perturbation.map(|how| how.target) }
}

impl Trace {
    pub fn state(&self) -> Vec<f32> {
        first_lane(self.runner.episodes.env.state())
    }

    pub fn put(&mut self, state: &[f32]) {
        self.runner.episodes.set_state(state);
    }

    /// Goes on from where the same episode stands in other physics.
    pub fn carry_on(&mut self, other: &Self) {
        self.put(&other.state());
        self.runner.episodes.context = other.runner.episodes.context;
    }

    /// With this action in place of the policy's, if one is given. None once the episode is over.
    pub fn step(&mut self, action: Option<&[f32]>) -> Option<Transition> {
        let before = self.runner.episodes.context.live.is_set(0).then(|| self.state())?;
        let struck = self.runner.observe().is_set(0);
        let (state, runner) = (self.state(), &mut self.runner);
        let is_last = runner.episodes.context.is_last();
        let (reward, endings) = match action {
            Some(given) => {
                let own = &mut runner.policy.action;
                own.iter_mut().zip(given).for_each(|(own, &given)| *own = Wide::splat(given));
                runner.episodes.step(own)
            }
            None => runner.act(),
        };
        let EnvRunner { episodes, policy, .. } = runner;
        Some(Transition {
            state,
            observation: first_lane(&episodes.obs),
            action: first_lane(&policy.action[..policy.drawn.len()]),
            reward: reward.lane(0),
            next_state: first_lane(episodes.env.state()),
            terminated: endings.terminated.is_set(0),
            truncated: (is_last | endings.over & !endings.terminated).is_set(0),
            perturbed: self.target.filter(|_| struck).map(|target| (target, before)),
            factors: episodes.env.factors().map(|factor| factor.lane(0)),
        })
    }
}

impl Task {
    /// Gives the observation in any state.
    pub fn observer(&self) -> impl FnMut(&[f32]) -> Vec<f32> + use<> {
        let mut episodes =
            Episodes::new(self, Key::new(0, Purpose::Rollout), Conditions::default());
        move |state| {
            episodes.set_state(state);
            first_lane(episodes.observe())
        }
    }

    /// One step from any state.
    pub fn step_from(&self, state: &[f32], action: &[f32]) -> Transition {
        let mut episodes = Episodes::single(self, Key::new(0, Purpose::Rollout), 0);
        episodes.set_state(state);
        let observation = first_lane(episodes.observe());
        let mut padded: Vec<Wide> = action.iter().copied().map(Wide::splat).collect();
        padded.resize(self.architecture().outputs(), Wide::splat(0.0));
        let (reward, endings) = episodes.step(&padded);
        Transition {
            state: state.to_vec(),
            observation,
            action: action.to_vec(),
            reward: reward.lane(0),
            next_state: first_lane(episodes.env.state()),
            terminated: endings.terminated.is_set(0),
            ..Transition::default()
        }
    }
}

impl Iterator for Trace {
    type Item = Transition;

    fn next(&mut self) -> Option<Transition> {
        self.step(None)
    }
}
