//! Random search, the control that any method must beat.

use crate::method::champion::Champion;
use crate::method::{Learning, Method, MethodEntry, Outcome, Population, Size, population, sigma};
use crate::settings::config;
use evotab_math::matrix::Matrix;
use evotab_math::random::Key;
use serde::{Deserialize, Serialize};

config! {
    struct Config {
        population: usize = population(1, "128"),
        sigma: f32 = sigma("1").help("The standard deviation of each guessed weight."),
    }
}

pub(crate) const RANDOM: MethodEntry = MethodEntry {
    id: "random",
    title: "Random search",
    summary: "Guesses new weights every time and remembers the best. It learns nothing: a control.",
    rule: &[
        ("θ_i = θ₀ + `sigma` · ε_i", "Make `population` guesses, always round the first weights."),
        ("θ ← the best so far", "Nothing else is remembered."),
    ],
    papers: &[],
    settings: Config::SETTINGS,
    presets: &[],
    control: None,
    size: |values, _| Size::of_population(Config::read(values).population),
    learning: Learning::Search(|values, first| {
        let config = Config::read(values);
        Box::new(RandomSearch {
            origin: first(0),
            champion: Champion::new(first(0)),
            population: config.population,
            sigma: config.sigma,
        })
    }),
};

#[derive(Serialize, Deserialize)]
struct RandomSearch {
    origin: Vec<f32>,
    champion: Champion,
    population: usize,
    sigma: f32,
}

impl Method for RandomSearch {
    fn means(&self) -> Vec<&[f32]> {
        vec![&self.champion.weights]
    }

    fn ask(&mut self, key: Key) -> Population {
        let mut guesses = key.normal_rows(self.population, self.origin.len());
        for (weight, origin) in guesses.values_mut().iter_mut().zip(self.origin.iter().cycle()) {
            *weight = origin + self.sigma * *weight;
        }
        Population::of_one(guesses, Matrix::default())
    }

    fn tell(&mut self, outcome: &Outcome) {
        self.champion.challenge(outcome);
    }
}
