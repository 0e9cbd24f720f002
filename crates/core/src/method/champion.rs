//! The current policy of a method that has no mean: the best one seen.

use super::Outcome;
use evotab_math::stats::best_index;
use serde::{Deserialize, Serialize};

/// It plays again in every iteration and is judged on its mean, so a lucky one does not last.
#[derive(Serialize, Deserialize)]
pub(super) struct Champion {
    pub weights: Vec<f32>,
    score: f64,
    trials: f64,
}

impl Champion {
    pub(super) fn new(weights: Vec<f32>) -> Self {
        Self { weights, score: 0.0, trials: 0.0 }
    }

    pub(super) fn challenge(&mut self, outcome: &Outcome) {
        self.trials += 1.0;
        self.score += (outcome.mean_returns()[0] - self.score) / self.trials;
        let rival = best_index(outcome.candidate_fitnesses());
        if outcome.fitnesses[rival] > self.score {
            let weights = outcome.policies.weights.row(rival).to_vec();
            *self = Self { weights, score: outcome.fitnesses[rival], trials: 1.0 };
        }
    }
}
