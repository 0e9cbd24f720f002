//! Many policies on the same episodes, played a bounded slice at a time.

use super::{Conditions, Record, Task};
use crate::math::lanes::Lanes;
use crate::math::matrix::Matrix;
use crate::math::random::Key;
use crate::math::stats::{ascending, mean, share_rounded_up, smaller};
use crate::math::{Wide, parallel};
use crate::policy::{Policy, Scaling};
use std::ops::Range;
use std::sync::Arc;

/// Who plays, and on which episodes.
#[derive(Clone)]
pub(crate) struct PolicyBatch {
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
    pub(crate) fn of(policies: &[Policy], key: Key, episodes: usize) -> Self {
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

    pub(crate) fn under(self, conditions: Conditions) -> Self {
        Self { conditions, ..self }
    }

    pub(crate) fn len(&self) -> usize {
        self.members.len()
    }

    pub(crate) fn scaling(&self, policy: usize) -> &Arc<Scaling> {
        &self.scalings[self.members[policy]]
    }

    pub(crate) fn policy(&self, index: usize) -> Policy {
        Policy { weights: self.weights.row(index).to_vec(), scaling: self.scaling(index).clone() }
    }
}

/// Work that may be done before control returns, in rough multiplications. It decides only
/// where a run is interrupted, never what comes out.
pub(crate) struct Budget(u64);

impl Budget {
    /// A few hundredths of a second on the threads at hand.
    pub(crate) fn slice() -> Self {
        Self::of(100_000_000 * parallel::thread_count() as u64)
    }

    pub(crate) fn of(multiplications: u64) -> Self {
        Self(multiplications)
    }

    pub(crate) fn is_spent(&self) -> bool {
        self.0 == 0
    }

    /// How many of these things at this cost it pays for: at least one.
    pub(crate) fn affordable(&self, cost: u64, things: usize) -> usize {
        (self.0 / cost.max(1)).clamp(1, things.max(1) as u64) as usize
    }

    pub(crate) fn spend(&mut self, multiplications: u64) {
        self.0 = self.0.saturating_sub(multiplications);
    }
}

pub(crate) struct Batch {
    pub policies: PolicyBatch,
    records: Vec<f32>,
    record_size: usize,
    observations: usize,
    played: usize,
}

impl Batch {
    pub(crate) fn new(task: &dyn Task, policies: PolicyBatch) -> Self {
        let (record_size, observations) = (task.record_size(), task.observations());
        let records = vec![0.0; policies.len() * policies.episodes * record_size];
        Self { policies, records, record_size, observations, played: 0 }
    }

    /// Plays on, at least a pack for each thread, and says whether the batch is complete.
    pub(crate) fn play(&mut self, task: &dyn Task, budget: &mut Budget) -> bool {
        let episode_cost =
            u64::from(task.horizon()) * task.step_cost() * self.policies.conditions.slowdown();
        let left = self.policies.len() * self.policies.episodes - self.played;
        let affordable = budget.affordable(episode_cost, left);
        let count = affordable.next_multiple_of(Wide::WIDTH * parallel::thread_count()).min(left);
        let records =
            &mut self.records[self.played * self.record_size..][..count * self.record_size];
        task.play(&self.policies, self.played, records);
        self.played += count;
        budget.spend(count as u64 * episode_cost);
        count == left
    }

    /// The episodes of these policies, policy by policy.
    pub(crate) fn records(
        &self,
        policies: Range<usize>,
    ) -> impl Iterator<Item = Record<'_>> + Clone {
        let size = self.policies.episodes * self.record_size;
        let values = &self.records[policies.start * size..policies.end * size];
        values.chunks_exact(self.record_size).map(|values| Record::new(values, self.observations))
    }

    pub(crate) fn episodes_of(&self, policy: usize) -> impl Iterator<Item = Record<'_>> + Clone {
        self.records(policy..policy + 1)
    }

    pub(crate) fn steps(&self, policies: Range<usize>) -> u64 {
        self.records(policies).map(|record| u64::from(record.steps())).sum()
    }

    /// Each policy's mean return, and whether any of its episodes was not finite. Such an
    /// episode takes the batch's lowest finite return. None if there is no finite return.
    pub(crate) fn mean_returns(&self) -> Option<Vec<(f64, bool)>> {
        self.worst_returns(1.0)
    }

    /// Like [`Self::mean_returns`], over this share of each policy's episodes: its worst.
    pub(crate) fn worst_returns(&self, share: f64) -> Option<Vec<(f64, bool)>> {
        let totals: Vec<_> =
            self.records(0..self.policies.len()).map(Record::total_reward).collect();
        let lowest = totals.iter().flatten().copied().reduce(smaller)?;
        let mut filled: Vec<f64> = totals.iter().map(|total| total.unwrap_or(lowest)).collect();
        let (episodes, kept) =
            (self.policies.episodes, share_rounded_up(self.policies.episodes, share));
        if kept < episodes {
            filled.chunks_mut(episodes).for_each(|own| own.sort_unstable_by(ascending));
        }
        let policies = filled.chunks(episodes).zip(totals.chunks(episodes));
        Some(
            policies
                .map(|(filled, totals)| (mean(&filled[..kept]), totals.contains(&None)))
                .collect(),
        )
    }
}
