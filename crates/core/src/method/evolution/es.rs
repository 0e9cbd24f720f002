//! The evolution strategy of Salimans et al., "Evolution strategies as a scalable alternative
//! to reinforcement learning" (2017). As in their code, the gradient is not divided by sigma.
//! Unlike it, tied returns share a rank.

use super::adam::Adam;
use crate::method::paper::{Paper, Venue};
use crate::method::{Decaying, Learning, Method, MethodEntry, Outcome, Population, Size};
use crate::method::{LR_DECAY, SIGMA_DECAY, learning_rate, pair_grads, pairs, scaled, sigma};
use crate::settings::{Role, Setting, config};
use evotab_math::random::Key;
use evotab_math::stats::centred_ranks;
use serde::{Deserialize, Serialize};

pub(in crate::method) const WEIGHT_DECAY: Setting = Setting::real("Weight decay", 0.0, 1.0)
    .role(Role::WeightDecay)
    .default("0.005")
    .help("How hard the weights are pulled towards zero.");

config! {
    struct Config {
        population: usize = pairs("64"),
        sigma: f64 = sigma("0.1"),
        lr: f64 = learning_rate("0.05"),
        weight_decay: f32 = WEIGHT_DECAY,
        sigma_decay: f64 = SIGMA_DECAY,
        lr_decay: f64 = LR_DECAY,
    }
}

pub const ES: MethodEntry = MethodEntry {
    id: "es",
    title: "Evolution strategy",
    summary: "Tries random changes in mirrored pairs, and moves towards those of higher fitness (return).",
    rule: &[
        (
            "θ_i = θ ± `sigma` · ε_i",
            "Try `population` random changes of the weights θ, in mirrored pairs.",
        ),
        ("u_i = rank(R_i), from −½ to ½", "Only the order of the returns R counts."),
        ("g = mean(± u_i · ε_i) − `weight-decay` · θ", "Average the changes, weighted by rank."),
        ("θ ← θ + `lr` · Adam(g)", "Adam makes the update about that long in each weight."),
    ],
    papers: &[Paper {
        authors: "Salimans, Tim and Ho, Jonathan and Chen, Xi and Sidor, Szymon and Sutskever, Ilya",
        year: 2017,
        title: "Evolution Strategies as a Scalable Alternative to Reinforcement Learning",
        venue: Venue::Arxiv("1703.03864"),
        doi: "10.48550/arXiv.1703.03864",
    }],
    settings: Config::SETTINGS,
    presets: &[],
    control: None,
    size: |values, _| Size::of_population(Config::read(values).population),
    learning: Learning::Search(|values, first| {
        let config = Config::read(values);
        Box::new(Es {
            mean: Adam::new(first(0)),
            population: config.population,
            sigma: Decaying::new(config.sigma, config.sigma_decay),
            rate: Decaying::new(config.lr, config.lr_decay),
            weight_decay: config.weight_decay,
        })
    }),
};

#[derive(Serialize, Deserialize)]
struct Es {
    #[serde(rename = "centre")]
    mean: Adam,
    population: usize,
    sigma: Decaying,
    rate: Decaying,
    weight_decay: f32,
}

impl Method for Es {
    fn means(&self) -> Vec<&[f32]> {
        vec![&self.mean.weights]
    }

    fn ask(&mut self, key: Key) -> Population {
        let sigma = vec![self.sigma.value as f32; self.mean.weights.len()];
        Population::mirrored(key, &self.mean.weights, &sigma, self.population)
    }

    fn noise_along(&self, direction: &[f32]) -> Option<Vec<f64>> {
        Some(scaled(direction, |_| self.sigma.value))
    }

    fn tell(&mut self, outcome: &Outcome) {
        let ranks = centred_ranks(outcome.candidate_fitnesses());
        let gradient = outcome.noise.weighted_sum(0, pair_grads(&ranks));
        self.mean.climb(&gradient, self.rate.value, self.weight_decay);
        self.sigma.decay();
        self.rate.decay();
    }
}
