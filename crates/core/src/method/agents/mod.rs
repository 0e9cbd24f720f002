//! Learners that act one step at a time, each as one agent, and learn from what is replayed.

mod agent;
mod ascent;
mod critic;
mod ddpg;
pub mod entries;
mod kind;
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
pub mod settings;
mod space;
mod svgd;
#[cfg(test)]
mod tests;

pub use agent::CriticStats;
use agent::{Agent, AgentShape};
pub use kind::AgentKind;
pub use layout::AgentsLayout;
pub use multi_agent::MultiAgent;
pub use replay::JointStep;
pub use settings::Tuning;
use space::UnitSpace;
