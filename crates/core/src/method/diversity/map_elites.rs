//! MAP-Elites: Mouret and Clune, "Illuminating search spaces by mapping elites" (2015), with
//! the optional line mutation of Vassiliades and Mouret (2018).

use super::grid::{CELLS, FLOOR, Grid};
use crate::method::champion::Champion;
use crate::method::paper::{Paper, Venue};
use crate::method::{Learning, Method, MethodEntry, Outcome, Population, Size, population, sigma};
use crate::settings::{Setting, config};
use evotab_math::matrix::Matrix;
use evotab_math::random::{Draw, Key, Purpose};
use serde::{Deserialize, Serialize};

config! {
    struct Config {
        population: usize = population(1, "128"),
        sigma: f32 = sigma("0.3"),
        line_sigma: f32 = Setting::real("Line noise", 0.0, 2.0)
            .default("0")
            .help("The standard deviation of a further move along the line to another elite."),
        cells: usize = CELLS,
        floor: f64 = FLOOR,
    }
}

pub(crate) const MAP_ELITES: MethodEntry = MethodEntry {
    id: "map-elites",
    title: "MAP-Elites",
    summary: "Keeps an archive of the fittest policy for each behaviour descriptor, and mutates them all.",
    rule: &[
        (
            "θ_i = an elite + `sigma` · ε_i",
            "Mutate `population` elites, drawn from all filled cells.",
        ),
        ("cell = where θ_i's behaviour falls", "The map has `cells` along each side."),
        (
            "elite ← θ_i, if R_i is the cell's best",
            "A policy competes only with those that behave like it.",
        ),
    ],
    papers: &[Paper {
        authors: "Mouret, Jean-Baptiste and Clune, Jeff",
        year: 2015,
        title: "Illuminating Search Spaces by Mapping Elites",
        venue: Venue::Arxiv("1504.04909"),
        doi: "10.48550/arXiv.1504.04909",
    }],
    settings: Config::SETTINGS,
    presets: &[],
    control: Some("ga"),
    size: |values, work| {
        let Config { population, cells, .. } = Config::read(values);
        Grid::added_to(Size::of_population(population), cells, work.parameters)
    },
    learning: Learning::Search(|values, first| {
        let config = Config::read(values);
        Box::new(MapElites {
            grid: Grid::new(config.cells, config.floor),
            champion: Champion::new(first(0)),
            population: config.population,
            sigma: config.sigma,
            line_sigma: config.line_sigma,
        })
    }),
};

#[derive(Serialize, Deserialize)]
struct MapElites {
    grid: Grid,
    champion: Champion,
    population: usize,
    sigma: f32,
    line_sigma: f32,
}

impl Method for MapElites {
    fn is_sound(&self) -> bool {
        self.grid.is_sound(self.champion.weights.len())
    }

    fn means(&self) -> Vec<&[f32]> {
        vec![&self.champion.weights]
    }

    fn ask(&mut self, key: Key) -> Population {
        // Moves along lines can multiply a weight in every generation.
        const LARGEST_WEIGHT: f32 = 1e9;
        let mut children = key.normal_rows(self.population, self.champion.weights.len());
        for index in 0..self.population {
            let mut stream = key.purpose(Purpose::Selection).stream(index);
            let parent = self.grid.draw(&mut stream).unwrap_or(&self.champion.weights);
            let other = self.grid.draw(&mut stream).unwrap_or(parent);
            let along = self.line_sigma * stream.normal();
            let noise = children.row_mut(index);
            for ((weight, parent), other) in noise.iter_mut().zip(parent).zip(other) {
                let child = parent + self.sigma * *weight + along * (other - parent);
                *weight = child.clamp(-LARGEST_WEIGHT, LARGEST_WEIGHT);
            }
        }
        Population::of_one(children, Matrix::default())
    }

    fn tell(&mut self, outcome: &Outcome) {
        self.grid.admit(outcome);
        self.champion.challenge(outcome);
    }

    fn grid(&self) -> Option<&Grid> {
        Some(&self.grid)
    }
}
