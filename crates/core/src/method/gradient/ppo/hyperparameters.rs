//! The settings that an update reads, as a saved run holds them.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Hyperparameters {
    pub batch_size: usize,
    pub epochs: usize,
    pub discount: f64,
    pub gae: f64,
    pub clip_range: f32,
    pub normalises: bool,
    pub entropy_weight: f32,
    pub value_weight: f32,
    pub longest_gradient: f64,
}
