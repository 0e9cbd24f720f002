//! One episode after another, a step at a time, with actions that come from outside.

use super::Task;
use super::episodes::is_set;
use super::worlds::{Mask, Worlds};
use crate::env::Tick;
use crate::math::Narrow;
use crate::math::lanes::{Bits, Lanes};
use crate::math::random::{EpisodeRng, Key};
use serde::{Deserialize, Serialize};

/// Its saved form is the open episode's actions, which lead back to the same state.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Stepper {
    /// The episodes that have ended.
    pub episodes: u64,
    actions: Vec<Vec<f32>>,
    #[serde(skip)]
    worlds: Option<Box<dyn Worlds>>,
}

pub(crate) struct Stepped {
    pub rewards: Vec<f32>,
    pub next_obs: Vec<f32>,
    pub terminated: bool,
    /// Whether the episode is over, for any reason.
    pub over: bool,
    pub finite: bool,
}

fn take(
    worlds: &mut dyn Worlds,
    task: &dyn Task,
    rng: EpisodeRng<Narrow>,
    t: usize,
    action: &[f32],
) -> Stepped {
    let action: Vec<Narrow> = action.iter().copied().map(Narrow::splat).collect();
    let last = t as u32 + 1 == task.horizon();
    let step = worlds.step(&action, Tick { rng: rng.at(t as u32), last });
    let own = [step.reward];
    let rewards = task.game().map_or(&own[..], |game| game.rewards(worlds.state()));
    let rewards: Vec<f32> = rewards.iter().map(|reward| reward.lane(0)).collect();
    let next_obs = look(worlds, task);
    let terminated = step.terminated.is_some_and(|ended| is_set(ended, 0));
    let finite = rewards.iter().chain(&next_obs).all(|value| value.is_finite());
    Stepped { rewards, next_obs, terminated, over: terminated || last || !finite, finite }
}

fn look(worlds: &dyn Worlds, task: &dyn Task) -> Vec<f32> {
    let mut obs = vec![Narrow::splat(0.0); task.observations()];
    worlds.observe(worlds.state(), &mut obs);
    obs.iter().map(|value| value.lane(0)).collect()
}

impl Stepper {
    /// The steps taken in the open episode.
    pub(crate) fn t(&self) -> usize {
        self.actions.len()
    }

    pub(crate) fn fits(&self, task: &dyn Task) -> bool {
        let width = task.architecture().outputs();
        self.t() < task.horizon() as usize && self.actions.iter().all(|it| it.len() == width)
    }

    fn open(&mut self, task: &dyn Task, key: Key) -> (&mut dyn Worlds, EpisodeRng<Narrow>) {
        let episode = self.episodes as u32;
        let rng = EpisodeRng::new(key, Mask::splat(episode));
        let worlds = self.worlds.get_or_insert_with(|| {
            let mut worlds = task.worlds(key, episode, &rng);
            for (t, action) in self.actions.iter().enumerate() {
                take(&mut *worlds, task, rng, t, action);
            }
            worlds
        });
        (&mut **worlds, rng)
    }

    /// What all agents see now. It starts an episode if none is open.
    pub(crate) fn obs(&mut self, task: &dyn Task, key: Key) -> Vec<f32> {
        look(self.open(task, key).0, task)
    }

    pub(crate) fn step(&mut self, task: &dyn Task, key: Key, action: Vec<f32>) -> Stepped {
        let t = self.t();
        let (worlds, rng) = self.open(task, key);
        let stepped = take(worlds, task, rng, t, &action);
        self.actions.push(action);
        if stepped.over {
            *self = Self { episodes: self.episodes + 1, ..Self::default() };
        }
        stepped
    }
}
