//! Learners that act one step at a time, each as one agent, and learn from what is replayed.

mod ascent;
mod critic;
mod ddpg;
pub(crate) mod entries;
mod layout;
mod masql;
mod minibatch;
mod mixer;
mod multi_agent;
mod net;
mod noisy_actor;
mod pr2_ac;
mod pr2_q;
mod replay;
pub(crate) mod settings;
mod space;
mod svgd;
#[cfg(test)]
mod tests;

use super::persist::Persist;
use crate::math::Block;
use crate::math::random::{Key, Stream};
pub(crate) use layout::AgentsLayout;
use minibatch::Minibatch;
pub(crate) use multi_agent::MultiAgent;
pub(crate) use replay::JointStep;
use replay::{Experience, Pool};
use serde::{Deserialize, Serialize};
pub(crate) use settings::Tuning;
use space::UnitSpace;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum AgentKind {
    Ddpg,
    Maddpg,
    DdpgOm,
    Masql,
    Pr2Ac,
    Pr2Q,
    Ascent,
}

impl AgentKind {
    /// Whether it has networks, which learn from replay. The others keep a small table.
    pub(crate) fn replays(self) -> bool {
        !matches!(self, Self::Pr2Q | Self::Ascent)
    }

    fn pool(self) -> Pool {
        match self {
            Self::Ddpg => Pool::Own,
            Self::Maddpg => Pool::Central,
            _ => Pool::Joint,
        }
    }
}

/// What an agent is built from.
struct AgentShape<'a> {
    space: UnitSpace,
    /// The widths of its policy, from what it sees to its outputs.
    policy: Vec<usize>,
    /// The hidden widths of its critic.
    critic: &'a [usize],
    /// How many numbers the critic is given before the actions, and for the others' actions.
    situation: usize,
    others: usize,
    key: Key,
}

/// What a critic made of the last batch.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct CriticStats {
    pub mean: f64,
    #[serde(rename = "spread")]
    pub std_dev: f64,
    pub loss: f64,
}

/// Actions here are on the unit scale: within ±1, or shares.
trait Agent: Send + Sync + Persist {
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
