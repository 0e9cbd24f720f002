//! Learners that act one step at a time, each as one agent, and learn from what is replayed.

pub mod ascent;
mod critic;
pub mod ddpg;
mod layout;
pub mod masql;
mod minibatch;
mod mixer;
mod multi_agent;
mod net;
mod noisy_actor;
pub mod pr2_ac;
pub mod pr2_q;
mod replay;
pub mod settings;
mod space;
mod svgd;
#[cfg(test)]
mod tests;

pub(crate) use layout::AgentsLayout;
pub(crate) use multi_agent::MultiAgent;
pub(crate) use replay::JointStep;
pub(crate) use settings::Tuning;

use crate::env::game::matrix::Payoffs;
use crate::method::persist::Persist;
use crate::policy::mlp::Activation;
use crate::rollout::Task;
use evotab_math::Block;
use evotab_math::random::{Key, Stream};
use minibatch::Minibatch;
use replay::{Experience, Pool};
use serde::{Deserialize, Serialize};
use space::UnitSpace;

/// What the entry of such a learner says beyond any other method's.
#[derive(Debug)]
pub struct AgentMethod {
    build: fn(&AgentShape) -> Box<dyn Agent>,
    pool: Pool,
    /// How often an update takes each replayed step through its networks, for estimates of time.
    passes: usize,
    reads: &'static [Reads],
    /// Why it cannot play a task, if it cannot.
    pub(crate) why_unsuited: fn(&Task) -> Option<&'static str>,
}

/// What a learner uses. A setting applies to a run if any of its agents reads it.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Reads {
    /// The replay buffer, and the settings of networks that learn from it.
    Replay,
    /// The latest steps, beside the replayed ones.
    LatestSteps,
    /// The settings of a deterministic policy that explores with noise.
    Actor,
    Temperature,
    AscentRate,
}

impl AgentMethod {
    fn reads(&self, what: Reads) -> bool {
        self.reads.contains(&what)
    }
}

/// What an agent is built from.
struct AgentShape<'a> {
    pub space: UnitSpace,
    /// The widths of its policy, from what it sees to its outputs.
    pub policy: Vec<usize>,
    pub activation: Activation,
    /// The hidden widths of a critic, if any agent of the run has one.
    pub critic: Option<&'a [usize]>,
    /// How many numbers the critic is given before the actions, and for the others' actions.
    pub situation: usize,
    pub others: usize,
    pub key: Key,
    /// Its place among the agents.
    pub agent: usize,
    payoffs: Option<&'a Payoffs>,
}

impl AgentShape<'_> {
    fn payoffs(&self) -> &Payoffs {
        self.payoffs.expect("a learner that asks for the payoffs suits only a game that has them")
    }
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
    /// Its target network's action, which the critics assume for the next step.
    fn target_action(&self, obs: &[Block]) -> Vec<Block>;

    /// Learns from the step just taken.
    fn notice(&mut self, _step: &Experience<f32>, _tuning: &Tuning) {}

    /// Learns from replay.
    fn update(&mut self, _minibatch: &Minibatch) -> Option<CriticStats> {
        None
    }
}
