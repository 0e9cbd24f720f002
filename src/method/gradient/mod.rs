//! On-policy methods: they learn from the steps of the episodes that their own policy just played.

mod advantage;
mod backprop;
mod on_policy;
mod surrogate;
#[cfg(test)]
mod tests;

pub(crate) use on_policy::{BuildOnPolicy, MOST_OBSERVATIONS, OnPolicy, Readings, Rollout};
use on_policy::{DISCOUNT, GAE, size_of_rollout};

crate::register::register!(super::MethodEntry { trpo: [TRPO], ppo: [PPO] });
