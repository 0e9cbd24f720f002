//! CMA-ES (Hansen and Ostermeier, 2001). It samples through a Cholesky factor in place of an
//! eigendecomposition, as Krause, Arbonès and Igel (2016) do.

use super::cma::{Cma, Covariance, Rates, extremes};
use crate::method::paper::{Paper, Venue};
use crate::method::{Learning, MethodEntry, Size, first_sigma, population};
use crate::settings::config;
use evotab_math::cholesky::Triangle;
use evotab_math::stats::smaller;
use serde::{Deserialize, Serialize};

config! {
    pub(super) struct Config {
        population: usize = population(4, "32"),
        sigma: f64 = first_sigma("0.5"),
    }
}

/// These lines of the update rule hold for any shape of covariance.
pub(super) const DRAW: (&str, &str) = (
    "y_i ∼ N(0, C),  θ_i = θ + σ · y_i",
    "Draw `population` candidates from an ellipse. Its size σ starts at `sigma`.",
);
pub(super) const MOVE: (&str, &str) =
    ("y = Σ w_i · y_i,  θ ← θ + σ · y", "Move to a weighted mean of the better half.");
pub(super) const ADAPT_SIGMA: (&str, &str) = (
    "σ ← σ · exp(k · (‖p‖ / expected − 1))",
    "Lengthen the updates if their running sum p shows that they line up.",
);

pub(crate) const CMA_ES: MethodEntry = MethodEntry {
    id: "cma-es",
    title: "CMA-ES",
    summary: "Learns the shape of its own noise, so that it searches along valleys. Little to tune.",
    rule: &[
        DRAW,
        MOVE,
        (
            "C ← (1 − c) · C + c · Σ w_i · y_i y_iᵀ + …",
            "Stretch the ellipse towards what paid, and along the recent updates.",
        ),
        ADAPT_SIGMA,
    ],
    papers: &[Paper {
        authors: "Hansen, Nikolaus",
        year: 2016,
        title: "The CMA Evolution Strategy: A Tutorial",
        venue: Venue::Arxiv("1604.00772"),
        doi: "10.48550/arXiv.1604.00772",
    }],
    settings: Config::SETTINGS,
    presets: &[],
    control: None,
    size: |values, work| Full::size(Config::read(values).population, work.parameters, 1),
    learning: Learning::Search(|values, first| {
        let config = Config::read(values);
        Box::new(Cma::<Full>::new(first(0), config.sigma, config.population))
    }),
};

#[derive(Serialize, Deserialize)]
pub(in crate::method) struct Full {
    matrix: Triangle,
    factor: Triangle,
    /// The share of the matrix that the factor has not seen, times the size.
    staleness: f64,
    size: usize,
}

impl Full {
    /// What this many searches side by side need.
    pub(in crate::method) fn size(population: usize, parameters: u64, searches: u64) -> Size {
        let candidates = population as u64 * searches;
        let stored_bytes = (12 * parameters * searches + 8 * candidates) * parameters;
        let update_cost = (3 * candidates + 30 * searches) * parameters * parameters;
        Size { candidates, stored_bytes, update_cost, most_parameters: 1000, ..Size::ONE_POLICY }
    }
}

impl Covariance for Full {
    fn identity(size: usize) -> Self {
        let matrix = Triangle::identity(size);
        Self { factor: matrix.clone(), matrix, staleness: 0.0, size }
    }

    fn rates(n: f64, parents: f64) -> Rates {
        let rank_one = 2.0 / ((n + 1.3) * (n + 1.3) + parents);
        let rank_mu = 2.0 * (parents - 1.75 + 1.0 / parents) / ((n + 2.0) * (n + 2.0) + parents);
        let path = (4.0 + parents / n) / (n + 4.0 + 2.0 * parents / n);
        Rates { rank_one, rank_mu: smaller(1.0 - rank_one, rank_mu), path }
    }

    fn shape(&self, noise: &[f32]) -> Vec<f64> {
        self.factor.times(noise)
    }

    fn along(&self, direction: &[f32]) -> Vec<f64> {
        self.factor.transposed_times(direction)
    }

    fn blend<'a>(&mut self, kept: f64, vectors: impl Iterator<Item = (f64, &'a [f64])>) {
        self.matrix.scale(kept);
        vectors.for_each(|(weight, vector)| self.matrix.add_outer(weight, vector));
    }

    /// Factoring costs the cube of the size, so it waits until the matrix has changed enough.
    fn refresh(&mut self, novelty: f64) -> bool {
        self.staleness += novelty * self.size as f64;
        if self.staleness < 0.25 {
            return true;
        }
        self.staleness = 0.0;
        self.matrix.cholesky().map(|factor| self.factor = factor).is_some()
    }

    fn scales(&self) -> (f64, f64) {
        (extremes(self.factor.diagonal()).0, extremes(self.matrix.diagonal()).1.sqrt())
    }
}
