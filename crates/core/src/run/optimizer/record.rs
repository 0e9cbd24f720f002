//! The best that an optimizer has been told of, and whether more can be expected.

use evotab_math::matrix::Matrix;
use evotab_math::stats::{best_index, larger};

/// Rounds without a better score, beyond one for each variable, after which a search has stalled.
const PATIENCE: usize = 100;
/// Candidates within this share of their size, or of the unit, are one point to an `f32`.
const RESOLUTION: f64 = 1e-6;

pub(super) struct BestSoFar {
    pub best: Vec<f32>,
    pub score: Option<f64>,
    stalled: usize,
    /// It outlasts a restart, until that finds something better.
    collapsed: bool,
}

fn are_one_point(candidates: &Matrix) -> bool {
    let is_near = |(&a, &b): (&f32, &f32)| {
        f64::from((a - b).abs()) <= RESOLUTION * larger(1.0, b.abs().into())
    };
    candidates.rows().all(|row| row.iter().zip(candidates.row(0)).all(is_near))
}

impl BestSoFar {
    pub(super) fn new(start: &[f32]) -> Self {
        Self { best: start.to_vec(), score: None, stalled: 0, collapsed: false }
    }

    /// `candidates` are in `unit`, and a fitness is finite or minus infinity.
    pub(super) fn take(&mut self, candidates: &Matrix, unit: f32, fitnesses: &[f64]) {
        let leader = best_index(fitnesses);
        let fitness = fitnesses[leader];
        let is_level = self.score.is_some() && fitnesses.iter().all(|other| *other == fitness);
        self.stalled += 1;
        if fitness > self.score.unwrap_or(f64::NEG_INFINITY) {
            self.best = candidates.row(leader).iter().map(|value| value * unit).collect();
            (self.score, self.stalled, self.collapsed) = (Some(fitness), 0, false);
        }
        self.collapsed |= fitness.is_finite() && (is_level || are_one_point(candidates));
    }

    pub(super) fn has_converged(&self) -> bool {
        self.score.is_some() && (self.collapsed || self.stalled >= PATIENCE + self.best.len())
    }
}
