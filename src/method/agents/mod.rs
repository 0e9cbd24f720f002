//! Learners that act one step at a time, each as one agent, and learn from what is replayed.

mod agent;
mod ascent;
mod critic;
mod ddpg;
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
pub(crate) mod settings;
mod space;
mod svgd;
#[cfg(test)]
mod tests;

pub(crate) use agent::CriticStats;
use agent::{Agent, AgentShape};
pub(crate) use kind::AgentKind;
pub(crate) use layout::AgentsLayout;
pub(crate) use multi_agent::MultiAgent;
pub(crate) use replay::JointStep;
pub(crate) use settings::Tuning;
use space::UnitSpace;

crate::register::register!(super::MethodEntry {
    entries: [DDPG, MADDPG, DDPG_OM, MASQL, PR2_AC, PR2_Q, GRADIENT_ASCENT],
});
