//! Settings and small steps that several methods share.

use crate::settings::{Kind, Role, Setting};
use serde::{Deserialize, Serialize};

const LARGEST_POPULATION: u32 = 16_384;

pub(super) const fn population(fewest: u32, default: &'static str) -> Setting {
    Setting::whole("Population", fewest, LARGEST_POPULATION)
        .default(default)
        .help("Candidates tried in each iteration.")
}

pub(super) const fn pairs(default: &'static str) -> Setting {
    Setting::new("Population", Kind::Even { min: 2, max: LARGEST_POPULATION })
        .default(default)
        .help("Candidates tried in each iteration, in mirrored pairs.")
}

pub(super) const fn sigma(default: &'static str) -> Setting {
    Setting::real("Noise standard deviation", 1e-6, 1000.0)
        .role(Role::Sigma)
        .default(default)
        .help("The size of the random change to each weight.")
}

pub(super) const fn first_sigma(default: &'static str) -> Setting {
    sigma(default)
        .help("The standard deviation of the first changes to each weight; it then adapts.")
}

pub(super) const fn learning_rate(default: &'static str) -> Setting {
    Setting::real("Learning rate", 0.0, 1000.0)
        .role(Role::StepLength)
        .default(default)
        .help("How far the weights move in an iteration.")
}

pub(super) const LR_DECAY: Setting = Setting::real("Learning rate decay", 0.0, 1.0)
    .default("0")
    .help("The share of the learning rate that is lost after each iteration.");

pub(super) const SIGMA_DECAY: Setting = Setting::real("Noise decay", 0.0, 1.0)
    .default("0")
    .help("The share of the noise that is lost after each iteration.");

/// A rate that loses a fixed share in each iteration, however many are asked for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Decaying {
    pub value: f64,
    kept: f64,
}

impl Decaying {
    pub(super) fn new(value: f64, lost: f64) -> Self {
        Self { value, kept: 1.0 - lost }
    }

    pub(super) fn decay(&mut self) {
        self.value *= self.kept;
    }
}

/// Keeps an adapted sigma where `f32` candidates are finite and distinct from their mean.
pub(super) fn bounded_sigma(sigma: f64) -> f32 {
    sigma.clamp(1e-12, 1e6) as f32
}

/// [`Method::noise_along`] where each weight has noise of its own.
pub(super) fn scaled(direction: &[f32], sigma: impl Fn(usize) -> f64) -> Vec<f64> {
    direction.iter().enumerate().map(|(index, &part)| sigma(index) * f64::from(part)).collect()
}

pub(super) fn mean_sigma(sigma: &[f32]) -> Vec<(&'static str, f64)> {
    vec![("sigma", sigma.iter().map(|&sigma| f64::from(sigma)).sum::<f64>() / sigma.len() as f64)]
}

/// Half the difference within each mirrored pair, over the number of pairs.
pub(super) fn pair_grads(utilities: &[f64]) -> impl Iterator<Item = f64> {
    utilities.as_chunks().0.iter().map(|[plus, minus]| (plus - minus) / utilities.len() as f64)
}

/// The nearest whole share of `total`, but at least one.
pub(super) fn share_of(total: usize, fraction: f64) -> usize {
    ((total as f64 * fraction + 0.5) as usize).max(1)
}
