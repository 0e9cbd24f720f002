//! What a method is told about the candidates that it asked for.

use crate::policy::Policy;
use crate::rollout::PolicyBatch;
use evotab_math::matrix::Matrix;
use evotab_math::random::Key;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// Everything is indexed like the batch: the candidates, and then each member's mean.
pub struct Outcome<'a> {
    /// The key that `ask` was given.
    pub key: Key,
    /// Counted from 1.
    pub iteration: u32,
    pub policies: &'a PolicyBatch,
    pub noise: Matrix,
    pub candidates: usize,
    /// Mean returns, always finite. Use these in means and standard deviations.
    pub returns: Vec<f64>,
    /// The same, but minus infinity where an episode was not finite. Use these to rank.
    pub fitnesses: Vec<f64>,
    /// The behaviours as shares of their axes, if the method asked for an embedding.
    pub behaviours: Vec<[f32; 2]>,
    pub embeddings: Matrix,
    /// In a game, each agent's mean return; empty for a policy with an episode that was not finite.
    pub agents_returns: Vec<Vec<f64>>,
}

/// A policy that is remembered for what it did.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Elite {
    pub policy: Policy,
    pub iteration: u32,
    pub member: usize,
    pub behaviour: [f32; 2],
    pub score: f64,
}

impl Outcome<'_> {
    pub(crate) fn candidate_fitnesses(&self) -> &[f64] {
        &self.fitnesses[..self.candidates]
    }

    pub(crate) fn mean_returns(&self) -> &[f64] {
        &self.returns[self.candidates..]
    }

    pub fn means(&self) -> Range<usize> {
        self.candidates..self.returns.len()
    }

    pub fn failed(&self, index: usize) -> bool {
        !self.fitnesses[index].is_finite()
    }

    pub(crate) fn embeddings(&self, of: Range<usize>) -> Vec<&[f32]> {
        of.map(|index| self.embeddings.row(index)).collect()
    }

    pub fn elite(&self, index: usize) -> Elite {
        Elite {
            policy: self.policies.policy(index),
            iteration: self.iteration,
            member: self.policies.members[index],
            behaviour: self.behaviours[index],
            score: self.returns[index],
        }
    }
}
