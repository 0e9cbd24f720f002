//! The members' policies at earlier iterations, thinned to a bound.

use crate::experiment::memory::TIMELINE_BYTES;
use crate::policy::Policy;
use serde::{Deserialize, Serialize};

/// A snapshot of every `2^thinnings`-th iteration, from 0 on.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Timeline {
    snapshots: Vec<Vec<Policy>>,
    thinnings: u32,
}

impl Timeline {
    /// Call it for every iteration in turn.
    pub(super) fn offer(&mut self, iteration: u32, policies: impl FnOnce() -> Vec<Policy>) {
        if iteration.trailing_zeros() < self.thinnings {
            return;
        }
        let members = self.snapshots.push_mut(policies());
        let bytes: usize = members.iter().map(|policy| 4 * policy.weights.len() + 300).sum();
        if self.snapshots.len() > (TIMELINE_BYTES / bytes).max(2) {
            self.snapshots = std::mem::take(&mut self.snapshots).into_iter().step_by(2).collect();
            self.thinnings += 1;
        }
    }

    /// Whether every snapshot passes this test.
    pub(super) fn all(&self, test: impl Fn(&[Policy]) -> bool) -> bool {
        self.thinnings < u32::BITS && self.snapshots.iter().all(|members| test(members))
    }

    /// The last snapshot at or before this iteration, and its own iteration.
    pub(super) fn at_or_before(&self, iteration: u32) -> Option<(u32, &[Policy])> {
        let index = (iteration.checked_shr(self.thinnings)? as usize)
            .min(self.snapshots.len().checked_sub(1)?);
        Some(((index as u32) << self.thinnings, &self.snapshots[index]))
    }
}
