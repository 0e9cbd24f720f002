//! Augmented random search: Mania, Guy and Recht, "Simple random search provides a competitive
//! approach to reinforcement learning" (2018). V1 is `filter=off`, V2 `filter=on`, and the -t
//! variants have `top` below 1.

use crate::method::paper::{Paper, Venue};
use crate::method::{Decaying, Learning, Method, MethodEntry, Outcome, Population, Size};
use crate::method::{LR_DECAY, SIGMA_DECAY, learning_rate, pairs, scaled, share_of, sigma};
use crate::settings::{Setting, config};
use evotab_math::random::Key;
use evotab_math::stats::{best_first, larger, std_dev};
use serde::{Deserialize, Serialize};

config! {
    struct Config {
        population: usize = pairs("32"),
        sigma: f64 = sigma("0.03"),
        lr: f64 = learning_rate("0.02"),
        top: f64 = Setting::real("Directions kept", 0.0, 1.0)
            .default("1")
            .help("The share of the pairs, best first, that the update is made from."),
        sigma_decay: f64 = SIGMA_DECAY,
        lr_decay: f64 = LR_DECAY,
    }
}

pub const ARS: MethodEntry = MethodEntry {
    id: "ars",
    title: "Augmented random search",
    summary: "Moves along the best random directions, scaled by the standard deviation of their fitness (return).",
    rule: &[
        (
            "θ_i = θ ± `sigma` · ε_i",
            "Try `population` random changes of the weights θ, in mirrored pairs.",
        ),
        ("keep the best `top` of the pairs", "A pair is as good as its better return R."),
        (
            "θ ← θ + `lr` · mean((R₊ − R₋) · ε) / std(R)",
            "Dividing by the standard deviation makes the reward's units irrelevant.",
        ),
    ],
    papers: &[Paper {
        authors: "Mania, Horia and Guy, Aurelia and Recht, Benjamin",
        year: 2018,
        title: "Simple Random Search Provides a Competitive Approach to Reinforcement Learning",
        venue: Venue::Arxiv("1803.07055"),
        doi: "10.48550/arXiv.1803.07055",
    }],
    settings: Config::SETTINGS,
    presets: &[
        ("v1", "V1: no filter, all directions", "filter=off&top=1"),
        ("v1-t", "V1-t: no filter, the best half", "filter=off&top=0.5"),
        ("v2", "V2: filter, all directions", "filter=on&top=1"),
        ("v2-t", "V2-t: filter, the best half", "filter=on&top=0.5"),
    ],
    control: None,
    size: |values, _| Size::of_population(Config::read(values).population),
    learning: Learning::Search(|values, first| {
        let config = Config::read(values);
        let population = config.population;
        Box::new(Ars {
            mean: first(0),
            population,
            kept: share_of(population / 2, config.top),
            sigma: Decaying::new(config.sigma, config.sigma_decay),
            rate: Decaying::new(config.lr, config.lr_decay),
        })
    }),
};

#[derive(Serialize, Deserialize)]
struct Ars {
    #[serde(rename = "centre")]
    mean: Vec<f32>,
    population: usize,
    kept: usize,
    sigma: Decaying,
    rate: Decaying,
}

impl Method for Ars {
    fn means(&self) -> Vec<&[f32]> {
        vec![&self.mean]
    }

    fn ask(&mut self, key: Key) -> Population {
        let sigma = vec![self.sigma.value as f32; self.mean.len()];
        Population::mirrored(key, &self.mean, &sigma, self.population)
    }

    fn noise_along(&self, direction: &[f32]) -> Option<Vec<f64>> {
        Some(scaled(direction, |_| self.sigma.value))
    }

    fn tell(&mut self, outcome: &Outcome) {
        let fitnesses = outcome.candidate_fitnesses().as_chunks().0;
        let returns = outcome.returns.as_chunks::<2>().0;
        let better: Vec<f64> = fitnesses.iter().map(|&[plus, minus]| larger(plus, minus)).collect();
        let kept = &best_first(&better)[..self.kept];
        let variation = std_dev(&kept.iter().flat_map(|&pair| returns[pair]).collect::<Vec<_>>());
        // Equal returns are routine on a task that is solved, or not yet begun.
        if variation >= 1e-8 {
            let scale = self.rate.value / (self.kept as f64 * variation);
            let mut weights = vec![0.0; fitnesses.len()];
            kept.iter()
                .for_each(|&pair| weights[pair] = scale * (returns[pair][0] - returns[pair][1]));
            let step = outcome.noise.weighted_sum(0, weights);
            self.mean.iter_mut().zip(step).for_each(|(weight, step)| *weight += step);
        }
        self.sigma.decay();
        self.rate.decay();
    }
}
