//! A batch of policies, and the episodes that they play.

use super::Conditions;
use crate::policy::{Policy, Scaling};
use evotab_math::matrix::Matrix;
use evotab_math::random::Key;
use std::sync::Arc;

/// A *slot* is one episode of one policy. Slots are counted policy by policy.
#[derive(Clone)]
pub struct PolicyBatch {
    /// A row for each policy.
    pub weights: Matrix,
    /// For each policy, the member whose filter it uses.
    pub members: Vec<usize>,
    pub scalings: Vec<Arc<Scaling>>,
    pub key: Key,
    /// Every policy plays this many episodes, the same ones.
    pub episodes: usize,
    pub conditions: Conditions,
}

impl PolicyBatch {
    pub fn of(policies: &[Policy], key: Key, episodes: usize) -> Self {
        let mut weights = Matrix::with_capacity(policies.len(), policies[0].weights.len());
        policies.iter().for_each(|policy| weights.push(policy.weights.iter().copied()));
        let scalings = policies.iter().map(|policy| policy.scaling.clone()).collect();
        Self {
            weights,
            members: (0..policies.len()).collect(),
            scalings,
            key,
            episodes,
            conditions: Conditions::default(),
        }
    }

    pub fn under(self, conditions: Conditions) -> Self {
        Self { conditions, ..self }
    }

    pub fn len(&self) -> usize {
        self.members.len()
    }

    pub fn scaling(&self, policy: usize) -> &Arc<Scaling> {
        &self.scalings[self.members[policy]]
    }

    pub fn policy(&self, index: usize) -> Policy {
        Policy { weights: self.weights.row(index).to_vec(), scaling: self.scaling(index).clone() }
    }
}
