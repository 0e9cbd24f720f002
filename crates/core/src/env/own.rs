//! Users' own environments: a small scalar trait, played one episode at a time on each thread.

use super::{Descriptor, EnvEntry, EnvSpec, Environment, Family, Observed};
use super::{StepContext, StepResult, VectorEnv, horizon};
use crate::settings::{Kind, Setting, Values, config};
use crate::space::{Actions, Axis, Bounds};
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::random::{Draw, EpisodeRng, Stream};
use evotab_math::{Mask, Wide};
use evotab_tape::program::LONGEST_HORIZON;
use evotab_text::error::{Error, Result};
use std::sync::Arc;

/// What an [`Env`] accepts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ActionSpace {
    /// One of this many choices. The action is its index alone.
    Discrete(usize),
    /// This many numbers, each between -1 and 1 unless [`Env::action_bounds`] says otherwise.
    Continuous(usize),
}

/// What one step of an [`Env`] came to.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    /// Training maximises the sum of these.
    pub reward: f32,
    /// Whether the episode has come to its own end here, so that no reward could follow. The time
    /// limit, the `horizon` setting, ends it anyway, and so does [`Env::truncated`].
    pub terminated: bool,
}

/// An episode's random numbers. All candidates of an iteration draw the same ones.
pub struct Random(Stream);

impl Random {
    /// Uniform from 0 to 1.
    pub fn uniform(&mut self) -> f32 {
        self.0.uniform() as f32
    }

    /// Normal, with mean 0 and standard deviation 1.
    pub fn normal(&mut self) -> f32 {
        self.0.normal()
    }
}

/// Your own environment, for [`Spec::with_env`](crate::spec::Spec::with_env). Each episode plays on a clone.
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

    /// Whether the last step cut the episode short, though it could have gone on. `ppo` and `trpo`
    /// then estimate what would have followed. By default only the time limit does that.
    fn truncated(&self) -> bool {
        false
    }

    /// The mean return at which the task counts as solved. By default it never does.
    fn target(&self) -> f64 {
        f64::INFINITY
    }

    /// The lowest and the highest value of the continuous action with this index.
    fn action_bounds(&self, _index: usize) -> [f32; 2] {
        [-1.0, 1.0]
    }
}

config! {
    pub struct Config {
        horizon: u32 = Setting { kind: Kind::Whole { min: 1, max: LONGEST_HORIZON }, ..horizon("1000") },
    }
}

/// No link can make it, so no list of tasks has it.
pub const OWN: EnvEntry = EnvEntry {
    id: "custom",
    title: "",
    summary: "",
    family: Family::Control,
    settings: Config::SETTINGS,
    method: "cma-es",
    preset: "",
    make: |_| {
        Err(Error::new(
            "This run was trained on Python's slow path, or on a Rust program's own environment, \
             so it holds no code. In Python, evotab.load(path, task) opens it. If \
             `python -m evotab train` wrote it, the same command goes on with it.",
        ))
    },
};

fn bounds_of(env: &impl Env, index: usize) -> Result<Bounds> {
    match env.action_bounds(index) {
        [low, high] if low.is_finite() && high.is_finite() && low <= high => {
            Ok(Bounds { low, high })
        }
        [low, high] => Err(Error::new(format!(
            "Action {index} has the bounds {low} and {high}; they must be finite, the lower first."
        ))),
    }
}

pub fn check_sizes(name: &str, inputs: usize, outputs: usize) -> Result<()> {
    const MOST: usize = 100_000;
    if [inputs, outputs].iter().all(|count| (1..=MOST).contains(count)) {
        return Ok(());
    }
    Err(Error::new(format!(
        "{name} has {inputs} observations and {outputs} actions; each must be from 1 to {MOST}."
    )))
}

pub fn environment(env: &impl Env, values: &Values) -> Result<Environment> {
    let (ActionSpace::Discrete(outputs) | ActionSpace::Continuous(outputs)) = env.actions();
    let inputs = env.observe().len();
    check_sizes("The environment", inputs, outputs)?;
    let (actions, action_size) = match env.actions() {
        ActionSpace::Discrete(_) => (Actions::Discrete(outputs), 1),
        ActionSpace::Continuous(_) => {
            let bounds = (0..outputs).map(|index| bounds_of(env, index));
            (Actions::Box(bounds.collect::<Result<_>>()?), outputs)
        }
    };
    let observations = (1..=inputs).map(|number| Observed::unit(format!("x{number}"))).collect();
    let behaviour = [0, 1].map(|index| {
        let axis = Axis::within(format!("final x{}", index + 1), 1.0);
        Descriptor::new(axis, move |ending| ending.state.get(index).copied().unwrap_or(0.0))
    });
    let mut spec =
        EnvSpec::new(observations, actions, behaviour.into(), Config::read(values).horizon);
    spec.scoring.reward_threshold = env.target();
    spec.state.can_be_pushed = false;
    spec.lanes = 1;
    let original = Arc::new(env.clone());
    let factory = Arc::new(move || -> Box<dyn VectorEnv> {
        let (obs, action) = (vec![Wide::splat(0.0); inputs], vec![0.0; action_size]);
        let original = original.clone();
        Box::new(OneAtATime { original, episode: None, obs, action, is_truncated: false })
    });
    Ok(Environment { spec, factory, render: None })
}

/// One episode, in the first lane. The observation stands in for the state, which is the user's
/// own business.
struct OneAtATime<E> {
    original: Arc<E>,
    episode: Option<(E, Random)>,
    obs: Vec<Wide>,
    action: Vec<f32>,
    is_truncated: bool,
}

/// An observation of the wrong length counts as a diverged episode.
fn look(env: &impl Env, obs: &mut [Wide]) {
    let observation = Some(env.observe()).filter(|all| all.len() == obs.len());
    for (index, value) in obs.iter_mut().enumerate() {
        *value = Wide::splat(observation.as_ref().map_or(f32::NAN, |all| all[index]));
    }
}

impl<E: Env> VectorEnv for OneAtATime<E> {
    fn reset(&mut self, _: Mask, rng: &EpisodeRng) {
        let random = Random(rng.key.stream(rng.episode.lane(0) as usize));
        let (env, random) = self.episode.insert((E::clone(&self.original), random));
        env.reset(random);
        look(env, &mut self.obs);
    }

    fn observe(&mut self, obs: &mut [Wide]) {
        obs.copy_from_slice(&self.obs);
    }

    fn step(&mut self, action: &[Wide], _: &StepContext) -> StepResult {
        let (env, random) = self.episode.as_mut().expect("a reset comes first");
        self.action.iter_mut().zip(action).for_each(|(own, lanes)| *own = lanes.lane(0));
        let Step { reward, terminated } = env.step(&self.action, random);
        look(env, &mut self.obs);
        self.is_truncated = !terminated && env.truncated();
        StepResult {
            reward: Wide::splat(reward),
            terminated: (terminated || self.is_truncated).then(|| Mask::splat(u32::MAX)),
        }
    }

    fn truncated(&self) -> Mask {
        Mask::from_flags(|_| self.is_truncated)
    }

    fn state(&self) -> &[Wide] {
        &self.obs
    }

    fn state_mut(&mut self) -> &mut [Wide] {
        &mut self.obs
    }
}
