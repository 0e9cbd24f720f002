//! Policies: from an observation, through a filter and a network, to an action.

mod action;
mod architecture;
mod batched;
pub(crate) mod dense;
mod distribution;
mod filter;
pub(crate) mod init;
pub(crate) mod mlp;
mod network;
mod settings;

pub(crate) use action::{Head, LEAST_LOGIT, argmax, chosen, softmax, squashed};
pub(crate) use architecture::Architecture;
pub(crate) use batched::{BatchedPolicy, Solo};
pub(crate) use distribution::Distribution;
pub(crate) use filter::{Filter, Policy, Scaling, Tally};
pub(crate) use network::Arrivals;
pub(crate) use settings::{
    ACTIVATION, Exploration, HIDDEN, Init, NetworkConfig, PolicyConfig, WIDTHS,
};
pub(crate) use settings::{Team, TeamsConfig};
