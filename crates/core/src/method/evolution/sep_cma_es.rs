//! CMA-ES with a diagonal covariance: Ros and Hansen, "A simple modification in CMA-ES
//! achieving linear time and space complexity" (2008), at the learning rates of pycma.

use super::cma::{Cma, Covariance, Rates, extremes};
use super::cma_es::{ADAPT_SIGMA, Config, DRAW, MOVE};
use crate::method::paper::{PPSN, Paper};
use crate::method::{Learning, MethodEntry, Size};
use evotab_math::stats::smaller;
use serde::{Deserialize, Serialize};

pub(crate) const SEP_CMA_ES: MethodEntry = MethodEntry {
    id: "sep-cma-es",
    title: "Separable CMA-ES",
    summary: "CMA-ES that learns only each weight's own scale, and so suits larger networks.",
    rule: &[
        DRAW,
        MOVE,
        (
            "C ← (1 − c) · C + c · Σ w_i · y_i² + …",
            "C is diagonal: the ellipse stretches, but never tilts.",
        ),
        ADAPT_SIGMA,
    ],
    papers: &[Paper {
        authors: "Ros, Raymond and Hansen, Nikolaus",
        year: 2008,
        title: "A Simple Modification in CMA-ES Achieving Linear Time and Space Complexity",
        venue: PPSN,
        doi: "10.1007/978-3-540-87700-4_30",
    }],
    settings: Config::SETTINGS,
    presets: &[],
    control: None,
    size: |values, work| {
        let size = Size::of_population(Config::read(values).population);
        Size { stored_bytes: 16 * size.candidates * work.parameters, ..size }
    },
    learning: Learning::Search(|values, first| {
        let config = Config::read(values);
        Box::new(Cma::<Diagonal>::new(first(0), config.sigma, config.population))
    }),
};

#[derive(Serialize, Deserialize)]
struct Diagonal {
    variances: Vec<f64>,
}

impl Covariance for Diagonal {
    fn identity(size: usize) -> Self {
        Self { variances: vec![1.0; size] }
    }

    fn rates(n: f64, parents: f64) -> Rates {
        let rank_one = 1.0 / (n + 2.0 * n.sqrt() + parents / n);
        let rank_mu = (parents + 1.0 / parents - 1.75) / (n + 4.0 * n.sqrt() + parents / 2.0);
        let path = (1.0 + (1.0 + parents) / n) / (n.sqrt() + (1.0 + 2.0 * parents) / n);
        Rates { rank_one, rank_mu: smaller(1.0 - rank_one, rank_mu), path }
    }

    fn shape(&self, noise: &[f32]) -> Vec<f64> {
        let terms = self.variances.iter().zip(noise);
        terms.map(|(variance, &noise)| variance.sqrt() * f64::from(noise)).collect()
    }

    fn along(&self, direction: &[f32]) -> Vec<f64> {
        self.shape(direction)
    }

    fn blend<'a>(&mut self, kept: f64, vectors: impl Iterator<Item = (f64, &'a [f64])>) {
        self.variances.iter_mut().for_each(|variance| *variance *= kept);
        for (weight, vector) in vectors {
            for (variance, x) in self.variances.iter_mut().zip(vector) {
                *variance += weight * x * x;
            }
        }
    }

    fn refresh(&mut self, _: f64) -> bool {
        self.variances.iter().all(|variance| *variance > 0.0)
    }

    fn scales(&self) -> (f64, f64) {
        let (smallest, largest) = extremes(self.variances.iter().copied());
        (smallest.sqrt(), largest.sqrt())
    }
}
