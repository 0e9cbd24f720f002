//! A genetic algorithm of truncation selection, mutation and elites, as in Such et al., "Deep
//! neuroevolution" (2017).

use crate::method::paper::{Paper, Venue};
use crate::method::persist::changing;
use crate::method::{Decaying, FirstWeights, Learning, Method, MethodEntry, Outcome, Population};
use crate::method::{SIGMA_DECAY, Size, population, share_of, sigma};
use crate::settings::{Setting, config};
use evotab_math::matrix::Matrix;
use evotab_math::random::{Draw, Key, Purpose};
use evotab_math::stats::best_first;
use serde::{Deserialize, Serialize};

pub(in crate::method) const PARENTS: Setting = Setting::real("Parents", 0.0, 1.0)
    .default("0.2")
    .help("The share of each generation, best first, that has children.");

pub(in crate::method) const ELITES: Setting = Setting::whole("Elites", 0, 1000)
    .default("1")
    .help("How many of the best parents also live on unchanged.");

config! {
    pub(in crate::method) struct Config {
        population: usize = population(2, "128"),
        sigma: f64 = sigma("0.3"),
        top: f64 = PARENTS,
        elites: usize = ELITES,
        sigma_decay: f64 = SIGMA_DECAY,
    }
}

pub(crate) const GA: MethodEntry = MethodEntry {
    id: "ga",
    title: "Genetic algorithm",
    summary: "The policies of highest fitness (return) have children, each a little mutated.",
    rule: &[
        (
            "θ_i = a parent + `sigma` · ε_i",
            "Make `population` children. The first `elites` are unchanged.",
        ),
        ("parents ← the best `top` by return", "The rest die out."),
    ],
    papers: &[Paper {
        authors: "Such, Felipe Petroski and Madhavan, Vashisht and Conti, Edoardo and Lehman, Joel and Stanley, Kenneth O. and Clune, Jeff",
        year: 2017,
        title: "Deep Neuroevolution: Genetic Algorithms Are a Competitive Alternative for Training Deep Neural Networks for Reinforcement Learning",
        venue: Venue::Arxiv("1712.06567"),
        doi: "10.48550/arXiv.1712.06567",
    }],
    settings: Config::SETTINGS,
    presets: &[],
    control: None,
    size: |values, _| Size::of_population(Config::read(values).population),
    learning: Learning::Search(|values, first| {
        Box::new(Breeder::new(&Config::read(values), first))
    }),
};

#[derive(Serialize, Deserialize)]
pub(in crate::method) struct Breeder {
    /// Best first. Before the first generation, only the first weights.
    #[serde(serialize_with = "changing")]
    parents: Matrix,
    bred: bool,
    population: usize,
    kept: usize,
    elites: usize,
    sigma: Decaying,
}

impl Breeder {
    pub(in crate::method) fn new(config: &Config, first: FirstWeights) -> Self {
        let (weights, population) = (first(0), config.population);
        let mut parents = Matrix::with_capacity(1, weights.len());
        parents.push(weights);
        let kept = share_of(population, config.top);
        let elites = config.elites.min(kept).min(population - 1);
        let sigma = Decaying::new(config.sigma, config.sigma_decay);
        Self { parents, bred: false, population, kept, elites, sigma }
    }

    /// Makes parents of the candidates that have the largest `worth`.
    pub(in crate::method) fn select(&mut self, outcome: &Outcome, worth: &[f64]) {
        self.parents = Matrix::with_capacity(self.kept, self.parents.columns());
        for &index in &best_first(worth)[..self.kept] {
            self.parents.push(outcome.policies.weights.row(index).iter().copied());
        }
        self.bred = true;
        self.sigma.decay();
    }
}

impl Method for Breeder {
    fn is_sound(&self) -> bool {
        let rows = if self.bred { self.kept } else { 1 };
        self.parents.len() >= rows && self.elites <= self.kept
    }

    fn means(&self) -> Vec<&[f32]> {
        self.parents.rows().take(1).collect()
    }

    fn ask(&mut self, key: Key) -> Population {
        let mut children = key.normal_rows(self.population, self.parents.columns());
        for index in 0..self.population {
            let (parent, sigma) = if self.bred && index < self.elites {
                (index, 0.0)
            } else {
                let mut stream = key.purpose(Purpose::Selection).stream(index);
                (stream.index(self.parents.len()), self.sigma.value as f32)
            };
            let (child, parent) = (children.row_mut(index), self.parents.row(parent));
            for (weight, inherited) in child.iter_mut().zip(parent) {
                *weight = inherited + sigma * *weight;
            }
        }
        Population::of_one(children, Matrix::default())
    }

    fn tell(&mut self, outcome: &Outcome) {
        self.select(outcome, outcome.candidate_fitnesses());
    }
}
