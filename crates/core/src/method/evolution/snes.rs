//! Separable natural evolution strategies: Schaul, Glasmachers and Schmidhuber, "High
//! dimensions and heavy tails for natural evolution strategies" (2011).

use crate::method::paper::{GECCO, Paper};
use crate::method::{Learning, Method, MethodEntry, Outcome, Population, Size};
use crate::method::{bounded_sigma, first_sigma, mean_sigma, population, scaled};
use crate::settings::{Setting, config};
use evotab_math::matrix::Matrix;
use evotab_math::random::Key;
use evotab_math::stats::{larger, weights_by_place};
use serde::{Deserialize, Serialize};

config! {
    struct Config {
        population: usize = population(2, "32"),
        sigma: f32 = first_sigma("0.5"),
        lr: f32 = Setting::real("Learning rate", 0.0, 1000.0)
            .default("1")
            .help("The share of the natural gradient that the weights follow."),
        sigma_lr: f64 = Setting::real("Noise learning rate", 0.0, 10.0)
            .default("1")
            .help("How fast the noise adapts, as a multiple of the paper's rate."),
    }
}

pub(crate) const SNES: MethodEntry = MethodEntry {
    id: "snes",
    title: "Separable NES",
    summary: "Follows the natural gradient of both the weights and each weight's noise.",
    rule: &[
        (
            "θ_i = θ + σ · ε_i",
            "Try `population` changes. Each weight has its own σ, at first `sigma`.",
        ),
        ("θ ← θ + `lr` · σ · Σ u_i · ε_i", "The utilities u fall with the rank, and sum to 0."),
        (
            "σ ← σ · exp(`sigma-lr` · k · Σ u_i · (ε_i² − 1))",
            "More noise where large changes paid.",
        ),
    ],
    papers: &[Paper {
        authors: "Schaul, Tom and Glasmachers, Tobias and Schmidhuber, J{\\\"u}rgen",
        year: 2011,
        title: "High Dimensions and Heavy Tails for Natural Evolution Strategies",
        venue: GECCO,
        doi: "10.1145/2001576.2001692",
    }],
    settings: Config::SETTINGS,
    presets: &[],
    control: None,
    size: |values, _| Size::of_population(Config::read(values).population),
    learning: Learning::Search(|values, first| {
        let config = Config::read(values);
        let mean = first(0);
        let (size, count) = (mean.len() as f64, config.population);
        let cut = libm::log(count as f64 / 2.0 + 1.0);
        let raw: Vec<f64> =
            (1..=count).map(|place| larger(0.0, cut - libm::log(place as f64))).collect();
        let total: f64 = raw.iter().sum();
        Box::new(Snes {
            sigma: vec![config.sigma; mean.len()],
            mean,
            utilities: raw.iter().map(|utility| utility / total - 1.0 / count as f64).collect(),
            rate: config.lr,
            sigma_rate: config.sigma_lr * (3.0 + libm::log(size)) / (5.0 * size.sqrt()),
        })
    }),
};

#[derive(Serialize, Deserialize)]
struct Snes {
    #[serde(rename = "centre")]
    mean: Vec<f32>,
    sigma: Vec<f32>,
    /// What each place in the ranking is worth; they sum to zero.
    utilities: Vec<f64>,
    rate: f32,
    sigma_rate: f64,
}

impl Method for Snes {
    fn means(&self) -> Vec<&[f32]> {
        vec![&self.mean]
    }

    fn ask(&mut self, key: Key) -> Population {
        let noise = key.normal_rows(self.utilities.len(), self.mean.len());
        let mut candidates = Matrix::with_capacity(noise.len() + 1, self.mean.len());
        for row in noise.rows() {
            let terms = self.mean.iter().zip(&self.sigma).zip(row);
            candidates.push(terms.map(|((mean, sigma), noise)| mean + sigma * noise));
        }
        Population::of_one(candidates, noise)
    }

    fn noise_along(&self, direction: &[f32]) -> Option<Vec<f64>> {
        Some(scaled(direction, |index| self.sigma[index].into()))
    }

    fn tell(&mut self, outcome: &Outcome) {
        let utilities =
            weights_by_place(outcome.candidate_fitnesses(), |place| self.utilities[place]);
        let grads = outcome.noise.weighted_sum(0, utilities.iter().copied());
        let widening = outcome.noise.map(|noise| noise * noise - 1.0).weighted_sum(0, utilities);
        for (index, (weight, sigma)) in self.mean.iter_mut().zip(&mut self.sigma).enumerate() {
            *weight += self.rate * *sigma * grads[index];
            let factor = libm::exp(0.5 * self.sigma_rate * f64::from(widening[index]));
            *sigma = bounded_sigma(f64::from(*sigma) * factor);
        }
    }

    fn readings(&self) -> Vec<(&'static str, f64)> {
        mean_sigma(&self.sigma)
    }
}
