//! On-policy methods: they learn from the steps of the episodes that their own policy just played.

mod advantage;
mod on_policy;
pub mod ppo;
mod surrogate;
#[cfg(test)]
mod tests;
pub mod trpo;

pub use on_policy::{BuildOnPolicy, MOST_OBSERVATIONS, OnPolicy, Readings, Rollout};
use on_policy::{DISCOUNT, GAE, size_of_rollout};
