//! What one of these learners is given, and what it must do.

use super::minibatch::Minibatch;
use super::replay::Experience;
use super::settings::Tuning;
use super::space::UnitSpace;
use crate::method::persist::Persist;
use crate::policy::mlp::Activation;
use evotab_math::Block;
use evotab_math::random::{Key, Stream};
use serde::{Deserialize, Serialize};

/// What an agent is built from.
pub(super) struct AgentShape<'a> {
    pub space: UnitSpace,
    /// The widths of its policy, from what it sees to its outputs.
    pub policy: Vec<usize>,
    pub activation: Activation,
    /// The hidden widths of its critic.
    pub critic: &'a [usize],
    /// How many numbers the critic is given before the actions, and for the others' actions.
    pub situation: usize,
    pub others: usize,
    pub key: Key,
}

/// What a critic made of the last batch.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct CriticStats {
    pub mean: f64,
    #[serde(rename = "spread")]
    pub std_dev: f64,
    pub loss: f64,
}

/// Actions here are on the unit scale: within ±1, or shares.
pub(super) trait Agent: Send + Sync + Persist {
    /// Its noise-free policy, in the shape that [`AgentShape::policy`] gives.
    fn policy(&self) -> Vec<f32>;
    /// `fresh` marks an episode's first step.
    fn act(&mut self, obs: &[f32], fresh: bool, tuning: &Tuning, draws: &mut Stream) -> Vec<f32>;
    /// What the critics take it to do next.
    fn target_action(&self, obs: &[Block]) -> Vec<Block>;

    /// Learns from the step just taken.
    fn notice(&mut self, _step: &Experience<f32>, _tuning: &Tuning) {}

    /// Learns from replay.
    fn update(&mut self, _lesson: &Minibatch) -> Option<CriticStats> {
        None
    }
}
