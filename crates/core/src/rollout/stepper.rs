//! One episode after another, a step at a time, with actions that come from outside.

use super::Task;
use super::episodes::{Episodes, first_lane};
use crate::policy::GivenAction;
use evotab_math::lanes::Lanes;
use evotab_math::random::Key;
use serde::{Deserialize, Serialize};

/// Its saved form is the open episode's actions, which lead back to the same state.
#[derive(Default, Serialize, Deserialize)]
pub struct Stepper {
    /// The episodes that have ended.
    pub episodes: u64,
    actions: Vec<Vec<f32>>,
    #[serde(skip)]
    open: Option<Box<Episodes>>,
}

pub struct JointOutcome {
    pub rewards: Vec<f32>,
    pub next_obs: Vec<f32>,
    pub terminated: bool,
    /// Whether the episode is over, for any reason.
    pub over: bool,
    pub finite: bool,
}

fn take(episode: &mut Episodes, task: &Task, action: &[f32]) -> JointOutcome {
    let (reward, dones) = episode.step(&mut GivenAction(action));
    let rewards = match task.game() {
        Some(game) => first_lane(game.rewards(episode.env.state())),
        None => vec![reward.lane(0)],
    };
    let next_obs = first_lane(episode.observe());
    let finite = rewards.iter().chain(&next_obs).all(|value| value.is_finite());
    let (terminated, over) = (dones.terminated.is_set(0), dones.done.is_set(0) || !finite);
    JointOutcome { rewards, next_obs, terminated, over, finite }
}

impl Stepper {
    /// The steps taken in the open episode.
    pub fn t(&self) -> usize {
        self.actions.len()
    }

    pub fn fits(&self, task: &Task) -> bool {
        let width = task.architecture().outputs();
        self.t() < task.horizon() as usize && self.actions.iter().all(|it| it.len() == width)
    }

    fn open(&mut self, task: &Task, key: Key) -> &mut Episodes {
        self.open.get_or_insert_with(|| {
            let mut episode = Episodes::single(task, key, self.episodes as u32);
            self.actions.iter().for_each(|action| _ = take(&mut episode, task, action));
            Box::new(episode)
        })
    }

    /// What all agents see now. It starts an episode if none is open.
    pub fn obs(&mut self, task: &Task, key: Key) -> Vec<f32> {
        first_lane(self.open(task, key).observe())
    }

    pub fn step(&mut self, task: &Task, key: Key, action: Vec<f32>) -> JointOutcome {
        let outcome = take(self.open(task, key), task, &action);
        self.actions.push(action);
        if outcome.over {
            *self = Self { episodes: self.episodes + 1, ..Self::default() };
        }
        outcome
    }
}
