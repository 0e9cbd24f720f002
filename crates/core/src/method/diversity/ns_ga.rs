//! Novelty search: Lehman and Stanley, "Abandoning objectives" (2011). Here it is `ga` with
//! novelty in place of return, on a fixed network, and with random additions to the archive.

use super::archive::{Archive, CAPACITY, neighbours};
use super::members::{Compared, EMBEDDING, PROBES};
use crate::method::champion::Champion;
use crate::method::evolution::ga::{self, Breeder, ELITES, PARENTS};
use crate::method::paper::{Paper, Venue};
use crate::method::{Elite, Embedding, Learning, Method, MethodEntry, Outcome, Population, Size};
use crate::method::{population, sigma};
use crate::settings::{Setting, config};
use evotab_math::random::{Draw, Key, Purpose};
use evotab_math::stats::{larger, mean};
use serde::{Deserialize, Serialize};

config! {
    struct Config {
        population: usize = population(2, "128"),
        sigma: f64 = sigma("0.3"),
        top: f64 = PARENTS
            .help("The share of each generation, most novel first, that has children."),
        elites: usize = ELITES,
        embedding: Compared = EMBEDDING,
        probes: Option<usize> = PROBES,
        neighbours: usize = neighbours("15"),
        additions: usize = Setting::whole("Archived each time", 0, 1000)
            .default("5")
            .help("Candidates of each generation, chosen at random, that join the archive."),
        archive: usize = CAPACITY,
    }
}

pub(crate) const NS_GA: MethodEntry = MethodEntry {
    id: "ns-ga",
    title: "Novelty search",
    summary: "Ignores fitness: the policies of most novel behaviour have children.",
    rule: &[
        (
            "θ_i = a parent + `sigma` · ε_i",
            "Make `population` children. The first `elites` are unchanged.",
        ),
        (
            "N_i = mean distance to the nearest `neighbours`",
            "Novelty: how far its behaviour is from the archive and the other children.",
        ),
        (
            "parents ← the best `top` by N",
            "The return plays no part. `additions` children join the archive.",
        ),
    ],
    papers: &[Paper {
        authors: "Lehman, Joel and Stanley, Kenneth O.",
        year: 2011,
        title: "Abandoning Objectives: Evolution Through the Search for Novelty Alone",
        venue: Venue::Journal("Evolutionary Computation"),
        doi: "10.1162/EVCO_a_00025",
    }],
    settings: Config::SETTINGS,
    presets: &[],
    control: Some("ga"),
    size: |values, work| {
        let Config { population, archive, embedding, probes, .. } = Config::read(values);
        Size {
            stored_bytes: Archive::bytes(archive, probes, work),
            // Each child is measured against the others and the archive, in lanes.
            update_cost: (population * (population + archive)) as u64
                * probes.map_or(1, |it| 2 * it as u64),
            embedding: Some(embedding.embedding(probes, false)),
            ..Size::of_population(population)
        }
    },
    learning: Learning::Search(|values, first| {
        let config = Config::read(values);
        let Config { population, sigma, top, elites, .. } = config;
        let breeding = ga::Config { population, sigma, top, elites, sigma_decay: 0.0 };
        Box::new(NoveltyGa {
            breeder: Breeder::new(&breeding, first),
            champion: Champion::new(first(0)),
            archive: Archive::new(config.archive, config.neighbours),
            embedding: config.embedding.embedding(config.probes, false),
            additions: config.additions,
            mean_novelty: 0.0,
        })
    }),
};

#[derive(Serialize, Deserialize)]
struct NoveltyGa {
    breeder: Breeder,
    champion: Champion,
    archive: Archive,
    /// It is here only because saved runs have it. A run reads the entry's [`Size`].
    embedding: Embedding,
    additions: usize,
    mean_novelty: f64,
}

impl Method for NoveltyGa {
    fn is_sound(&self) -> bool {
        self.archive.is_sound()
            && self.breeder.is_sound()
            && self.breeder.means()[0].len() == self.champion.weights.len()
    }

    fn means(&self) -> Vec<&[f32]> {
        vec![&self.champion.weights]
    }

    fn ask(&mut self, key: Key) -> Population {
        self.breeder.ask(key)
    }

    fn tell(&mut self, outcome: &Outcome) {
        let novelty = self.archive.novelty(outcome, 0..outcome.candidates, true);
        self.mean_novelty =
            mean(&novelty.iter().map(|&value| larger(0.0, value)).collect::<Vec<_>>());
        self.breeder.select(outcome, &novelty);
        self.champion.challenge(outcome);
        let mut stream = outcome.key.purpose(Purpose::Archive).stream(0);
        for index in stream.distinct(self.additions, outcome.candidates) {
            self.archive.add(outcome, index);
        }
    }

    fn readings(&self) -> Vec<(&'static str, f64)> {
        vec![("novelty", self.mean_novelty), self.archive.reading()]
    }

    fn archive(&self) -> &[Option<Elite>] {
        &self.archive.entries
    }
}
