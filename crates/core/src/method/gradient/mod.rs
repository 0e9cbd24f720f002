//! On-policy methods: they learn from the steps of the episodes that their own policy just played.

mod advantage;
pub mod ppo;
mod surrogate;
#[cfg(test)]
mod tests;
pub mod trpo;

use crate::method::persist::Persist;
use crate::method::{Size, Workload};
use crate::policy::Architecture;
use crate::rollout::{Budget, Trajectory};
use crate::settings::{Role, Setting, Values};
use evotab_math::random::Key;
use evotab_math::stats::{best_first, share_rounded_up};

const DISCOUNT: Setting = Setting::real("Discount", 0.0, 1.0)
    .role(Role::TunedToHorizon)
    .default("0.99")
    .help("What a reward is worth for coming one step later.");

const GAE: Setting = Setting::real("GAE lambda", 0.0, 1.0)
    .default("0.97")
    .help("At 1 a step is judged by all later rewards; lower leans more on the baseline.");

/// Takes the policy's shape, its first weights, and a key for any others.
pub type BuildOnPolicy = fn(&Values, &Architecture, Vec<f32>, Key) -> Box<dyn OnPolicy>;

/// A method's own columns of the history: the same names after every iteration.
pub type Readings = Vec<(&'static str, Option<f64>)>;

/// The episodes of one iteration.
pub struct Rollout<'a> {
    pub architecture: &'a Architecture,
    /// Those that can be learned from, which may be none.
    pub trajectories: Vec<&'a Trajectory>,
    /// The share of them, the worst, that the policy learns from.
    pub worst_share: f64,
    /// For the update's own random draws.
    pub key: Key,
}

impl<'a> Rollout<'a> {
    /// In the order in which they were played.
    fn worst(&self) -> Vec<&'a Trajectory> {
        let loss = |it: &&Trajectory| -f64::from(it.record().canonical_return());
        let mut kept = best_first(&self.trajectories.iter().map(loss).collect::<Vec<_>>());
        kept.truncate(share_rounded_up(kept.len(), self.worst_share));
        kept.sort_unstable();
        kept.into_iter().map(|index| self.trajectories[index]).collect()
    }
}

pub trait OnPolicy: Send + Persist {
    fn weights(&self) -> &[f32];
    /// An iteration plays whole episodes until it has this many steps.
    fn rollout_steps(&self, values: &Values) -> usize;
    /// Works on the update, and is called with the same rollout until it gives its readings. What is
    /// saved may change only then, since a run that is saved meanwhile does the iteration again.
    fn update(&mut self, rollout: &Rollout, budget: &mut Budget) -> Option<Readings>;
}

/// Of an iteration of at least `wanted` steps, for each of which the method keeps this many
/// numbers and does this many multiplications.
fn size_of_rollout(work: &Workload, wanted: usize, numbers: u64, cost: u64) -> Size {
    let least = work.episodes * work.horizon;
    let steps = least.max(wanted as u64 + work.horizon);
    Size {
        candidates: steps.div_ceil(least),
        // The memory estimate counts this four times. The last term is for episodes played in vain.
        stored_bytes: steps * (numbers + (work.inputs + work.outputs).max(100)) + (8 << 20),
        update_cost: steps * cost,
        ..Size::ONE_POLICY
    }
}
