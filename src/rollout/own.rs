//! Users' own environments: a small scalar trait, played one episode at a time on each thread.

use super::worlds::{Mask, Worlds};
use super::{PolicyBatch, Record, Task, general};
use crate::env::{self, Axis, Ending, Family, Info, Tick, horizon};
use crate::error::{Error, Result};
use crate::math::Narrow;
use crate::math::lanes::{Bits, Lanes};
use crate::math::random::{Draw, EpisodeRng, Key, Stream};
use crate::policy::{Actions, Architecture};
use crate::settings::Values;
use std::sync::Arc;

/// What an [`Env`] accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ActionSpace {
    /// One of this many choices. The action is its index alone.
    Discrete(usize),
    /// This many numbers, each between -1 and 1.
    Continuous(usize),
}

/// What one step of an [`Env`] came to.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// Training maximises the sum of these.
    pub reward: f32,
    /// Whether the episode ends here. The time limit, the `horizon` setting, ends it anyway.
    pub terminated: bool,
}

/// An episode's random numbers. All candidates of an iteration draw the same ones.
pub struct Random(Stream);

impl Random {
    /// Uniform from 0 to 1.
    pub fn uniform(&mut self) -> f32 {
        self.0.uniform() as f32
    }

    /// Normal, with mean 0 and spread 1.
    pub fn normal(&mut self) -> f32 {
        self.0.normal()
    }
}

/// Your own environment, for [`Spec::with_env`](crate::Spec::with_env). Each episode plays on a clone.
///
/// A run gives the same bits on any number of threads if all randomness comes from [`Random`].
/// Methods that seek diversity take the first two final observations, from -1 to 1, as the behaviour.
pub trait Env: Clone + Send + Sync + 'static {
    /// What [`Self::step`] accepts.
    fn actions(&self) -> ActionSpace;
    /// Starts an episode.
    fn reset(&mut self, random: &mut Random);
    /// What the policy sees. It must have the same length at all times, also before a reset.
    fn observe(&self) -> Vec<f32>;
    /// Takes one action.
    fn step(&mut self, action: &[f32], random: &mut Random) -> Step;

    /// The mean return at which the task counts as solved. By default it never does.
    fn target(&self) -> f64 {
        f64::INFINITY
    }
}

pub(crate) const OWN: Info = Info {
    id: "custom",
    title: "",
    summary: "",
    family: Family::Control,
    observation: &[],
    settings: &[horizon("1000")],
    method: "cma-es",
    hints: "",
    step_seconds: 0.0,
};

struct Own<E> {
    env: E,
    observations: usize,
    horizon: u32,
    architecture: Architecture,
}

pub(crate) fn own_task(env: &impl Env, values: &Values) -> Result<Arc<dyn Task>> {
    const MOST: usize = 10_000;
    let (outputs, actions) = match env.actions() {
        ActionSpace::Discrete(count) => (count, Actions::Discrete),
        ActionSpace::Continuous(count) => (count, Actions::Bounded(1.0)),
    };
    let observations = env.observe().len();
    if ![observations, outputs].iter().all(|count| (1..=MOST).contains(count)) {
        let counts = format!("{observations} observations and {outputs} actions");
        return Err(Error::new(format!(
            "The environment has {counts}; each must be from 1 to {MOST}."
        )));
    }
    let architecture = Architecture::new(values, observations, outputs, actions);
    Ok(Arc::new(Own {
        env: env.clone(),
        observations,
        horizon: values.whole("horizon"),
        architecture,
    }))
}

/// One episode, in the first lane. The observation stands in for the state, which is the user's
/// own business.
struct OwnWorld<E> {
    env: E,
    random: Random,
    obs: Vec<Narrow>,
    action: Vec<f32>,
}

impl<E: Env> OwnWorld<E> {
    /// An observation of the wrong length counts as a diverged episode.
    fn look(&mut self) {
        let observation = Some(self.env.observe()).filter(|all| all.len() == self.obs.len());
        for (index, obs) in self.obs.iter_mut().enumerate() {
            *obs = Narrow::splat(observation.as_ref().map_or(f32::NAN, |all| all[index]));
        }
    }
}

impl<E: Env> Worlds for OwnWorld<E> {
    fn state(&self) -> &[Narrow] {
        &self.obs
    }

    fn observe(&self, state: &[Narrow], obs: &mut [Narrow]) {
        obs.copy_from_slice(state);
    }

    fn step(&mut self, action: &[Narrow], _: Tick<Narrow>) -> env::Step<Narrow> {
        self.action.iter_mut().zip(action).for_each(|(own, lanes)| *own = lanes.lane(0));
        let Step { reward, terminated } = self.env.step(&self.action, &mut self.random);
        self.look();
        env::Step {
            reward: Narrow::splat(reward),
            terminated: terminated.then(|| Mask::splat(u32::MAX)),
        }
    }
}

impl<E: Env> Task for Own<E> {
    fn architecture(&self) -> &Architecture {
        &self.architecture
    }

    fn horizon(&self) -> u32 {
        self.horizon
    }

    fn record_size(&self) -> usize {
        Record::size(self.observations, self.observations)
    }

    fn play(&self, policies: &PolicyBatch, first: usize, records: &mut [f32]) {
        general::play(self, policies, first, records);
    }

    fn worlds(&self, key: Key, episode: u32, _: &EpisodeRng<Narrow>) -> Box<dyn Worlds> {
        let mut world = OwnWorld {
            env: self.env.clone(),
            random: Random(key.stream(episode as usize)),
            obs: vec![Narrow::splat(0.0); self.observations],
            action: vec![0.0; self.architecture.distribution().draw_size()],
        };
        world.env.reset(&mut world.random);
        world.look();
        Box::new(world)
    }

    fn lanes(&self) -> usize {
        1
    }

    fn observe(&self, state: &[f32]) -> Vec<f32> {
        state.to_vec()
    }

    fn target(&self) -> f64 {
        self.env.target()
    }

    fn axes(&self) -> [Axis; 2] {
        ["final x1", "final x2"].map(|name| Axis { name, low: -1.0, high: 1.0 })
    }

    fn behaviour(&self, ending: &Ending) -> [f32; 2] {
        [0, 1].map(|index| ending.state.get(index).copied().unwrap_or(0.0))
    }
}
