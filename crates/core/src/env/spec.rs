//! What there is to know of an environment without playing it, after Gymnasium's `EnvSpec`.

use super::game::GameSpec;
use crate::space::{Actions, Axis, Bounds};
use evotab_math::Wide;
use evotab_math::lanes::Lanes;
use evotab_tape::program::{ActionForm, ObservationPart};
use evotab_text::error::Diagnostic;
use serde::{Deserialize, Serialize};
use std::sync::{Arc, OnceLock};

/// One number of an observation.
#[derive(Clone, Debug)]
pub struct Observed {
    pub name: String,
    /// Its typical magnitude.
    pub scale: f32,
}

impl Observed {
    pub fn unit(name: String) -> Self {
        Self { name, scale: 1.0 }
    }
}

pub fn observed(all: &[(&str, f32)]) -> Vec<Observed> {
    all.iter().map(|&(name, scale)| Observed { name: name.to_owned(), scale }).collect()
}

/// A physical parameter, which is also a setting.
#[derive(Clone, Debug)]
pub struct Parameter {
    pub key: String,
    pub label: String,
    /// Whether it is one of the two that robustness is tried on.
    pub varied: bool,
}

/// What a finished episode leaves to describe its behaviour by.
pub struct EpisodeEnd<'a> {
    pub state: &'a [f32],
    pub mean_observation: &'a [f32],
}

/// One number of a behaviour descriptor.
#[derive(Clone)]
pub struct Descriptor {
    pub axis: Axis,
    pub measure: Arc<dyn Fn(&EpisodeEnd) -> f32 + Send + Sync>,
}

impl Descriptor {
    pub fn new(axis: Axis, measure: impl Fn(&EpisodeEnd) -> f32 + Send + Sync + 'static) -> Self {
        Self { axis, measure: Arc::new(measure) }
    }

    pub fn final_state(index: usize, axis: Axis) -> Self {
        Self::new(axis, move |ending| ending.state[index])
    }

    pub(crate) fn mean_observation(index: usize, axis: Axis) -> Self {
        Self::new(axis, move |ending| ending.mean_observation[index])
    }
}

/// How a Gymnasium file's own observations and actions differ from flat lists.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Interface {
    pub observation: Vec<ObservationPart>,
    pub action: ActionForm,
    /// A `MultiDiscrete` action has the lowest value and the count of each choice.
    #[serde(skip)]
    pub choices: Vec<(i32, usize)>,
}

/// The first exception that a file has raised in any episode, and its first warning.
#[derive(Default)]
pub struct RuntimeProblems {
    pub failure: OnceLock<Diagnostic>,
    pub warning: OnceLock<Diagnostic>,
}

impl RuntimeProblems {
    pub fn note(&self, failure: Option<Diagnostic>, warning: Option<Diagnostic>) {
        failure.into_iter().for_each(|it| _ = self.failure.set(it));
        warning.into_iter().for_each(|it| _ = self.warning.set(it));
    }
}

/// The first fields are what a policy and a rollout need. The others are grouped by their readers.
#[derive(Clone)]
pub struct EnvSpec {
    /// In a game, these are all agents' observations in order.
    pub observations: Vec<Observed>,
    /// Whether some observations never change and are not zero, such as a body's mass. The filter
    /// then starts from a first observation, since rounding would otherwise give them a spread.
    pub has_constant_observations: bool,
    /// In a game, every agent has this action space.
    pub actions: Actions,
    pub horizon: u32,
    /// How many episodes one [`VectorEnv`](super::VectorEnv) can play at once.
    pub lanes: usize,
    /// Roughly how many multiplications a step takes, which keeps a slice of work short.
    pub step_cost: u64,
    pub game: Option<GameSpec>,
    pub interface: Option<Interface>,
    pub state: StateSpace,
    pub physics: Physics,
    pub scoring: Scoring,
    pub behaviour: Behaviour,
    pub notices: Notices,
    pub display: DisplayHints,
}

/// The layout of the state, for code that records it or pushes it.
#[derive(Clone)]
pub struct StateSpace {
    pub size: usize,
    /// How many of the last numbers are the task's own bookkeeping, and no part of the world.
    pub notes: usize,
    /// Whether any change may be made to the state. Among walls, a push might cross one.
    pub can_be_pushed: bool,
    /// No push takes the state's first number, a position, beyond this range.
    pub track: Option<Bounds>,
}

/// The physical parameters, for sliders, robustness studies and wrappers.
#[derive(Clone, Default)]
pub struct Physics {
    pub parameters: Vec<Parameter>,
    /// Whether the observation ends with the share by which the two varied parameters are off.
    pub shows_parameters: bool,
    /// Whether the varied parameters can change only between episodes.
    pub varies_only_at_reset: bool,
    /// Whether a file's Python steps a robot's model.
    pub is_users_robot: bool,
    /// The height at which a robot's torso starts, as in Gymnasium's `init_qpos`.
    pub rest_height: Option<f32>,
}

/// What rankings and verdicts need to know about the returns.
#[derive(Clone)]
pub struct Scoring {
    /// The mean return that solves the task, or infinity if none does.
    pub reward_threshold: f64,
    /// Whether the threshold is meant for the usual settings, and does not follow others.
    pub threshold_is_fixed: bool,
    /// No return lies outside this range.
    pub return_range: [f64; 2],
    /// A return below that of most policies, for a task whose preset cannot know one; otherwise 0.
    pub poor_return: f64,
    /// The mean size of a file's reward under random actions.
    pub typical_reward: f32,
    /// The part of each step's reward that a search leaves out when it ranks candidates.
    pub untrained_bonus: f64,
    /// Under a wrapper, the place in the state that holds the wrapped task's own return.
    pub base_return: Option<usize>,
    /// Whether the horizon is evotab's own limit, for a file that sets none.
    pub horizon_is_imposed: bool,
}

/// How methods that seek diversity tell episodes apart.
#[derive(Clone)]
pub struct Behaviour {
    /// There is at least one. Novelty uses them all, and a map uses the first two.
    pub descriptors: Vec<Descriptor>,
    /// Whether a behaviour is a place, so that its axes have the same unit.
    pub spatial: bool,
}

/// What the user is told about the task.
#[derive(Clone, Default)]
pub struct Notices {
    /// What the user should know of these settings before training.
    pub cautions: Vec<Diagnostic>,
    /// Why this task may not be trained, though an earlier release trained it. It is built all the
    /// same, so that a policy which was stored with it still plays and exports.
    pub objections: Vec<Diagnostic>,
    /// Sentences on how the task was simulated, which belong beside every result.
    pub remarks: Vec<String>,
    pub runtime: Arc<RuntimeProblems>,
}

/// What only titles, charts and the stage need. None of it changes a result.
#[derive(Clone)]
pub struct DisplayHints {
    /// The name of a user's own model. It is empty if the model has none, or is ours but edited.
    pub model_name: Option<String>,
    /// How long a step lasts on the stage.
    pub step_seconds: f32,
    /// Where a chart should stop, if bad policies' returns would dwarf all the others.
    pub chart_floor: Option<f64>,
}

impl EnvSpec {
    pub fn new(
        observations: Vec<Observed>,
        actions: Actions,
        descriptors: Vec<Descriptor>,
        horizon: u32,
    ) -> Self {
        /// Simple physics costs about as much as this many weights for each observation.
        const PHYSICS: u64 = 30;
        let size = observations.len();
        Self {
            observations,
            has_constant_observations: false,
            actions,
            horizon,
            lanes: Wide::WIDTH,
            step_cost: PHYSICS * size as u64,
            game: None,
            interface: None,
            state: StateSpace { size, notes: 0, can_be_pushed: true, track: None },
            physics: Physics::default(),
            scoring: Scoring {
                reward_threshold: f64::INFINITY,
                threshold_is_fixed: false,
                return_range: [f64::NEG_INFINITY, f64::INFINITY],
                poor_return: 0.0,
                typical_reward: 1.0,
                untrained_bonus: 0.0,
                base_return: None,
                horizon_is_imposed: false,
            },
            behaviour: Behaviour { descriptors, spatial: false },
            notices: Notices::default(),
            display: DisplayHints { model_name: None, step_seconds: 0.05, chart_floor: None },
        }
    }

    pub fn agents(&self) -> usize {
        self.game.as_ref().map_or(1, GameSpec::agents)
    }
}

impl Physics {
    /// The labels of the two varied parameters.
    pub fn varied_names(&self) -> Option<[&str; 2]> {
        let mut varied = self.parameters.iter().filter(|it| it.varied).map(|it| it.label.as_str());
        Some([varied.next()?, varied.next()?])
    }
}

impl Behaviour {
    /// The two descriptors that a map shows. If there is only one, it lies along the diagonal.
    pub(crate) fn mapped(&self) -> [usize; 2] {
        [0, 1.min(self.descriptors.len() - 1)]
    }

    pub fn map_axes(&self) -> [&Axis; 2] {
        self.mapped().map(|index| &self.descriptors[index].axis)
    }
}
