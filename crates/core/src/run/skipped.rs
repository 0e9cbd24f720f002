//! Policies that training did not stop to validate, kept so that the end of the run can.
//!
//! Validating every iteration's policy would about double the time that most runs take.

use crate::experiment::memory::{EARLY_POLICIES, PEAK_POLICIES};
use crate::policy::Policy;
use serde::{Deserialize, Serialize};
use std::sync::{Arc, OnceLock};

/// The members' policies after this many updates.
#[derive(Serialize, Deserialize)]
pub(super) struct Snapshot {
    pub iteration: u32,
    pub policies: Vec<Policy>,
    /// The best member's, in the iteration that started from them.
    training_return: Option<f64>,
    /// Every copy of a run's tracker shares it, so a study does not play it at each checkpoint.
    #[serde(skip)]
    pub validated: OnceLock<Validated>,
}

pub(super) struct Validated {
    /// One for each member.
    pub scores: Vec<f64>,
    pub steps: u64,
}

/// Both lists are in the order of their iterations.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Skipped {
    early: Vec<Arc<Snapshot>>,
    /// The later ones with the highest returns in training.
    peaks: Vec<Arc<Snapshot>>,
}

impl Skipped {
    pub(super) fn offer(&mut self, iteration: u32, policies: Vec<Policy>, earned: Option<f64>) {
        let training_return = earned.filter(|it| it.is_finite());
        let snapshot =
            Arc::new(Snapshot { iteration, policies, training_return, validated: OnceLock::new() });
        if iteration < EARLY_POLICIES {
            return self.early.push(snapshot);
        }
        self.peaks.push(snapshot);
        if self.peaks.len() > PEAK_POLICIES as usize {
            let height = |at: usize| self.peaks[at].training_return;
            let lower = |lowest, at| if height(at) < height(lowest) { at } else { lowest };
            let lowest = (1..self.peaks.len()).fold(0, lower);
            self.peaks.remove(lowest);
        }
    }

    /// Every early one, and each peak that did better in training than this. The latest come first.
    pub(super) fn rivals_of(&self, score: f64) -> impl Iterator<Item = &Arc<Snapshot>> {
        let peaks = self.peaks.iter().filter(move |it| it.training_return > Some(score));
        self.early.iter().chain(peaks).rev()
    }

    /// The scores of the early ones up to this iteration, as far as they have been validated.
    pub(super) fn early_scores(&self, iteration: u32) -> impl Iterator<Item = f64> {
        let so_far = self.early.iter().take_while(move |it| it.iteration <= iteration);
        so_far.filter_map(|it| it.validated.get()).flat_map(|it| it.scores.iter().copied())
    }

    /// Whether every snapshot passes this test.
    pub(super) fn all(&self, test: impl Fn(&[Policy]) -> bool) -> bool {
        self.early.iter().chain(&self.peaks).all(|it| test(&it.policies))
    }
}
