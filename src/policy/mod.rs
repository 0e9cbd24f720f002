//! Policies: from an observation, through a filter and a network, to an action.

mod action;
mod architecture;
pub(crate) mod dense;
mod distribution;
mod filter;
mod joint;
mod layer;
mod network;
pub(crate) mod orthogonal;

pub(crate) use action::{Actions, Head, LEAST_LOGIT, softmax};
pub(crate) use architecture::{Architecture, GAME_SETTINGS, HIDDEN, SETTINGS, WIDTHS};
pub(crate) use distribution::Distribution;
pub(crate) use filter::{Filter, Scaling, Tally};
pub(crate) use joint::Joint;
pub(crate) use network::{Brain, Linear, Network};

use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// All that is learned: weights mean nothing without the filter that they were trained behind.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Policy {
    pub weights: Vec<f32>,
    pub scaling: Arc<Scaling>,
}
