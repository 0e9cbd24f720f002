//! What there is to know of an environment without playing it, after Gymnasium's `EnvSpec`.

use super::game::GameSpec;
use crate::space::{Actions, Axis, Bounds};
use evotab_math::Wide;
use evotab_math::lanes::Lanes;
use evotab_tape::program::{ActionForm, ObservationPart};
use serde::{Deserialize, Serialize};
use std::sync::{Arc, OnceLock};

/// One number of an observation.
#[derive(Clone, Debug)]
pub struct Observed {
    pub name: String,
    /// The size that is typical of it.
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
pub struct Ending<'a> {
    pub state: &'a [f32],
    pub mean_observation: &'a [f32],
}

/// One number of a behaviour descriptor.
#[derive(Clone)]
pub struct Descriptor {
    pub axis: Axis,
    pub measure: Arc<dyn Fn(&Ending) -> f32 + Send + Sync>,
}

impl Descriptor {
    pub fn new(axis: Axis, measure: impl Fn(&Ending) -> f32 + Send + Sync + 'static) -> Self {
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
    /// For several choices at once: the lowest value and the count of each.
    #[serde(skip)]
    pub choices: Vec<(i32, usize)>,
}

/// The first exception that a file has raised in any episode, and its first warning.
#[derive(Default)]
pub struct Mishaps {
    pub failure: OnceLock<String>,
    pub warning: OnceLock<String>,
}

impl Mishaps {
    pub fn note(&self, failure: Option<String>, warning: Option<String>) {
        failure.into_iter().for_each(|it| _ = self.failure.set(it));
        warning.into_iter().for_each(|it| _ = self.warning.set(it));
    }
}

#[derive(Clone)]
pub struct EnvSpec {
    pub id: String,
    /// In a game, all agents' in order.
    pub observations: Vec<Observed>,
    /// In a game, each agent's.
    pub actions: Actions,
    pub state_size: usize,
    /// How many of the state's last numbers are the task's own notes, and no part of the world.
    pub notes: usize,
    pub horizon: u32,
    /// Whether the horizon is evotab's own limit, for a file that sets none.
    pub horizon_is_imposed: bool,
    /// The part of each step's reward that a search leaves out when it ranks candidates.
    pub untrained_bonus: f64,
    /// The mean return that solves it; infinity if none does.
    pub reward_threshold: f64,
    /// Below most policies' returns, for a task whose preset cannot know them; otherwise 0.
    pub poor_return: f64,
    /// Whether that is meant for the usual settings, and does not follow others.
    pub threshold_is_fixed: bool,
    /// No return lies outside these.
    pub return_range: [f64; 2],
    /// Where a chart should stop, if bad policies' returns would dwarf all the others.
    pub chart_floor: Option<f64>,
    /// What the user should know of these settings before training.
    pub cautions: Vec<String>,
    /// Why this task may not be trained, though an earlier release trained it. It is built all the
    /// same, so that a policy which was stored with it still plays and exports.
    pub objections: Vec<String>,
    /// Sentences on how it was simulated, which belong beside every result.
    pub remarks: Vec<String>,
    /// The name of a user's own model; empty for one of ours that was edited, or one without a name.
    pub model_name: Option<String>,
    /// Where a running robot's second joint starts, which Gymnasium calls `init_qpos[1]`.
    pub rest_height: Option<f32>,
    /// One or more. Novelty uses them all, and a map the first two.
    pub behaviour: Vec<Descriptor>,
    /// Whether a behaviour is a place, whose axes have one unit.
    pub spatial: bool,
    pub parameters: Vec<Parameter>,
    /// Whether the observation ends with the share by which the two varied parameters are off.
    pub shows_parameters: bool,
    /// Whether any change may be made to the state. Among walls, a push might cross one.
    pub can_be_pushed: bool,
    /// The range beyond which no push takes the state's first part, a position.
    pub track: Option<Bounds>,
    /// Roughly the multiplications in a step, which keeps a slice of work short.
    pub step_cost: u64,
    /// How long a step lasts on the stage.
    pub step_seconds: f32,
    /// How many episodes one [`VectorEnv`](super::VectorEnv) can play at once.
    pub lanes: usize,
    pub game: Option<GameSpec>,
    /// Under a wrapper, the place in the state of the wrapped task's own return.
    pub base_return: Option<usize>,
    pub interface: Option<Interface>,
    pub mishaps: Arc<Mishaps>,
}

impl EnvSpec {
    pub fn new(
        observations: Vec<Observed>,
        actions: Actions,
        behaviour: Vec<Descriptor>,
        horizon: u32,
    ) -> Self {
        /// Simple physics costs about as much as this many weights for each observation.
        const PHYSICS: u64 = 30;
        Self {
            id: String::new(),
            state_size: observations.len(),
            step_cost: PHYSICS * observations.len() as u64,
            observations,
            actions,
            notes: 0,
            horizon,
            horizon_is_imposed: false,
            untrained_bonus: 0.0,
            reward_threshold: f64::INFINITY,
            poor_return: 0.0,
            threshold_is_fixed: false,
            return_range: [f64::NEG_INFINITY, f64::INFINITY],
            chart_floor: None,
            cautions: Vec::new(),
            objections: Vec::new(),
            remarks: Vec::new(),
            model_name: None,
            rest_height: None,
            behaviour,
            spatial: false,
            parameters: Vec::new(),
            shows_parameters: false,
            can_be_pushed: true,
            track: None,
            step_seconds: 0.05,
            lanes: Wide::WIDTH,
            game: None,
            base_return: None,
            interface: None,
            mishaps: Arc::default(),
        }
    }

    pub fn agents(&self) -> usize {
        self.game.as_ref().map_or(1, GameSpec::agents)
    }

    /// The labels of the two varied parameters.
    pub fn varied_names(&self) -> Option<[&str; 2]> {
        let mut varied = self.parameters.iter().filter(|it| it.varied).map(|it| it.label.as_str());
        Some([varied.next()?, varied.next()?])
    }

    /// The parts of the descriptor that a map shows. One alone lies along the diagonal.
    pub(crate) fn mapped(&self) -> [usize; 2] {
        [0, 1.min(self.behaviour.len() - 1)]
    }

    pub fn map_axes(&self) -> [&Axis; 2] {
        self.mapped().map(|index| &self.behaviour[index].axis)
    }
}
