//! CMA-MAE: Fontaine and Nikolaidis, "Covariance matrix adaptation MAP-annealing" (2023).
//! Several CMA-ES searches rank their candidates by how far each beats its cell's threshold,
//! and every visit raises that threshold, so the searches move on.

use super::grid::{CELLS, FLOOR, Grid};
use crate::method::champion::Champion;
use crate::method::evolution::{cma::Cma, cma_es::Full};
use crate::method::paper::{GECCO, Paper};
use crate::method::{Learning, Method, MethodEntry, Outcome, Population, first_sigma, population};
use crate::settings::{Setting, config};
use evotab_math::matrix::Matrix;
use evotab_math::random::{Key, Purpose};
use evotab_math::stats::mean;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

config! {
    struct Config {
        emitters: usize = Setting::whole("Emitters", 1, 50)
            .default("5")
            .help("CMA-ES searches that share the map."),
        population: usize = population(4, "36")
            .help("Candidates tried by each emitter in each iteration."),
        sigma: f64 = first_sigma("0.5"),
        archive_lr: f64 = Setting::real("Threshold rate", 0.0, 1.0)
            .default("0.01")
            .help("How far a visit raises a cell's threshold: 0 is plain CMA-ES, 1 only explores."),
        cells: usize = CELLS,
        floor: f64 = FLOOR
            .help("A return below all useful ones, at which every cell's threshold starts."),
    }
}

pub(crate) const CMA_MAE: MethodEntry = MethodEntry {
    id: "cma-mae",
    title: "CMA-MAE",
    summary: "CMA-ES searches that fill a map of behaviours, tiring of the cells they have visited.",
    rule: &[
        ("θ_i ∼ N(θ, σ² C)", "Each of `emitters` CMA-ES searches draws `population` candidates."),
        (
            "rank by R_i − t",
            "t is the threshold of the cell that the behaviour falls in, at first `floor`.",
        ),
        (
            "t ← t + `archive-lr` · (R_i − t), if R_i > t",
            "A cell that is visited often stops paying.",
        ),
    ],
    papers: &[Paper {
        authors: "Fontaine, Matthew C. and Nikolaidis, Stefanos",
        year: 2023,
        title: "Covariance Matrix Adaptation MAP-Annealing",
        venue: GECCO,
        doi: "10.48550/arXiv.2205.10752",
    }],
    settings: Config::SETTINGS,
    presets: &[],
    control: Some("cma-es"),
    size: |values, work| {
        let Config { population, emitters, cells, .. } = Config::read(values);
        let searches = Full::size(population, work.parameters, emitters as u64);
        Grid::added_to(searches, cells, work.parameters)
    },
    learning: Learning::Search(|values, first| {
        let config = Config::read(values);
        let (grid, population) = (Grid::new(config.cells, config.floor), config.population);
        let emitter = |_| Cma::new(first(0), config.sigma, population);
        Box::new(CmaMae {
            emitters: (0..config.emitters).map(emitter).collect(),
            thresholds: vec![grid.floor; grid.elites.len()],
            grid,
            champion: Champion::new(first(0)),
            population,
            rate: config.archive_lr,
        })
    }),
};

#[derive(Serialize, Deserialize)]
struct CmaMae {
    emitters: Vec<Cma<Full>>,
    /// The best ever found, which the thresholds alone would forget.
    grid: Grid,
    thresholds: Vec<f64>,
    champion: Champion,
    population: usize,
    rate: f64,
}

impl CmaMae {
    /// How far each candidate beats its cell's threshold. The thresholds then rise once for
    /// the whole batch, so that the candidates' order does not matter.
    fn anneal(&mut self, outcome: &Outcome) -> Vec<f64> {
        let mut accepted: BTreeMap<usize, Vec<f64>> = BTreeMap::new();
        let mut gains = Vec::with_capacity(outcome.candidates);
        for (&fitness, &behaviour) in outcome.candidate_fitnesses().iter().zip(&outcome.behaviours)
        {
            let cell = self.grid.cell(behaviour);
            gains.push(fitness - self.thresholds[cell]);
            if fitness > self.thresholds[cell] {
                accepted.entry(cell).or_default().push(fitness);
            }
        }
        for (cell, fitnesses) in accepted {
            let kept = fitnesses.iter().fold(1.0, |kept, _| kept * (1.0 - self.rate));
            self.thresholds[cell] = kept * self.thresholds[cell] + (1.0 - kept) * mean(&fitnesses);
        }
        gains
    }
}

impl Method for CmaMae {
    fn is_sound(&self) -> bool {
        self.grid.is_sound(self.champion.weights.len())
    }

    fn means(&self) -> Vec<&[f32]> {
        vec![&self.champion.weights]
    }

    fn ask(&mut self, key: Key) -> Population {
        let (mut candidates, mut noise) = (Matrix::default(), Matrix::default());
        for (index, emitter) in self.emitters.iter_mut().enumerate() {
            let asked = emitter.ask(key.member(index));
            candidates.append(asked.candidates);
            noise.append(asked.noise);
        }
        Population::of_one(candidates, noise)
    }

    fn tell(&mut self, outcome: &Outcome) {
        let gains = self.anneal(outcome);
        self.grid.admit(outcome);
        self.champion.challenge(outcome);
        let noise: Vec<&[f32]> = outcome.noise.rows().collect();
        let shares = noise.chunks(self.population).zip(gains.chunks(self.population));
        for (index, (emitter, (noise, gains))) in self.emitters.iter_mut().zip(shares).enumerate() {
            if !emitter.update(noise, gains) {
                let elite =
                    self.grid.draw(&mut outcome.key.purpose(Purpose::Selection).stream(index));
                emitter.restart(elite.unwrap_or(&self.champion.weights).to_vec());
            }
        }
    }

    fn grid(&self) -> Option<&Grid> {
        Some(&self.grid)
    }
}
