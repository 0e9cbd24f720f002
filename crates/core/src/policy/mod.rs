//! Policies: from an observation, through a filter and a network, to an action.

mod action;
mod architecture;
mod batched;
pub mod dense;
mod distribution;
mod filter;
pub mod init;
pub mod mlp;
mod network;
mod settings;

pub use action::{Head, LEAST_LOGIT, argmax, chosen, softmax, squashed};
pub use architecture::Architecture;
pub use batched::{BatchedPolicy, Solo};
pub use distribution::Distribution;
pub use filter::{Filter, ObservationSums, Policy, Scaling};
pub use network::Arrivals;
pub use settings::{ACTIVATION, Exploration, HIDDEN, Init, NetworkConfig, PolicyConfig, WIDTHS};
pub use settings::{Team, TeamsConfig};
