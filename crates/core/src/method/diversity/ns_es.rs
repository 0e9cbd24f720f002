//! NS-ES, NSR-ES and NSRA-ES: Conti et al., "Improving exploration in evolution strategies for
//! deep reinforcement learning via a population of novelty-seeking agents" (2018). They differ
//! only in the weight of reward beside novelty: none, fixed, or adapted.

use super::archive::{Archive, CAPACITY, neighbours};
use super::members::{Compared, Decay, EMBEDDING, MEMBERS, PROBES, Spacing, size_of_members};
use super::members::{TRY_CHANGES, UPDATE};
use crate::method::evolution::adam::Adam;
use crate::method::evolution::es::WEIGHT_DECAY;
use crate::method::paper::{NEURIPS, Paper};
use crate::method::persist::changing;
use crate::method::{Elite, Embedding, FirstWeights, Learning, Method, MethodEntry, Outcome};
use crate::method::{Population, Size, learning_rate, pair_grads, pairs, sigma};
use crate::settings::{Setting, choice, config};
use evotab_math::random::{Draw, Key, Purpose};
use evotab_math::stats::{centred_ranks, larger, weights_by_place};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

choice! {
    #[derive(Serialize, Deserialize)]
    enum Stepping {
        All = "all",
        ByNovelty = "novelty",
        ByMixedRank = "mixed",
    }
}

config! {
    struct SearchConfig {
        members: usize = MEMBERS,
        population: usize = pairs("200")
            .help("Candidates tried for each member that is updated, in mirrored pairs."),
        sigma: f32 = sigma("0.1"),
        lr: f64 = learning_rate("0.05"),
        weight_decay: f32 = WEIGHT_DECAY,
        decay: Decay,
    }
}

config! {
    struct NoveltyConfig {
        stepping: Stepping = Setting::choice("Who is updated").help(
            "Every member, or one drawn by its novelty, or one drawn by the ranks of its \
             recent return and its distance from the others.",
        ),
        embedding: Compared = EMBEDDING,
        probes: Option<usize> = PROBES,
        neighbours: usize = neighbours("10"),
        archive: usize = CAPACITY.default("250"),
    }
}

config! {
    struct NsConfig {
        search: SearchConfig,
        novelty: NoveltyConfig,
    }
}

config! {
    struct NsrConfig {
        search: SearchConfig,
        reward_weight: f64 = Setting::real("Weight of reward", 0.0, 1.0)
            .default("0.5")
            .help("1 follows reward alone, and 0 novelty alone."),
        novelty: NoveltyConfig,
    }
}

config! {
    struct NsraConfig {
        search: SearchConfig,
        patience: u32 = Setting::whole("Patience", 1, 10_000)
            .default("50")
            .help("Iterations without a new best return before reward loses weight."),
        weight_step: f64 = Setting::real("Change of weight", 0.0, 1.0)
            .default("0.05")
            .help("What reward's weight gains on a new best return, and loses on a stall."),
        novelty: NoveltyConfig,
    }
}

const MEASURE_NOVELTY: (&str, &str) = (
    "N_i = mean distance to the nearest `neighbours`",
    "Novelty: how far its behaviour is from those in the archive.",
);

pub(crate) const NS_ES: MethodEntry = MethodEntry {
    id: "ns-es",
    title: "NS-ES",
    summary: "Ignores reward: each member moves towards novelty, which is behaviour far from all in the archive.",
    rule: &[TRY_CHANGES, MEASURE_NOVELTY, ("u_i = rank(N_i)", "The return plays no part."), UPDATE],
    papers: &[Paper {
        authors: "Conti, Edoardo and Madhavan, Vashisht and Such, Felipe Petroski and Lehman, Joel and Stanley, Kenneth O. and Clune, Jeff",
        year: 2018,
        title: "Improving Exploration in Evolution Strategies for Deep Reinforcement Learning via a Population of Novelty-Seeking Agents",
        venue: NEURIPS,
        doi: "10.48550/arXiv.1712.06560",
    }],
    settings: NsConfig::SETTINGS,
    presets: &[
        ("tuned", "tuned", ""),
        (
            "paper",
            "as in the DvD paper",
            "members=5&population=200&episodes=1&sigma=0.1&lr=0.05&weight-decay=0&sigma-decay=0\
             &lr-decay=0&stepping=all&embedding=actions&probes=20&starts=fixed\
             &policy=mlp&hidden=16x16&bias=hidden&init=small&filter=on",
        ),
    ],
    control: Some("es"),
    size: |values, work| {
        let NsConfig { search, novelty } = NsConfig::read(values);
        let stepping = if novelty.stepping == Stepping::All { search.members } else { 1 };
        Size {
            stored_bytes: Archive::bytes(novelty.archive, novelty.probes, work),
            // Archived actions stay comparable only while the probes stay the same.
            embedding: Some(novelty.embedding.embedding(novelty.probes, false)),
            ..size_of_members(search.members, stepping, search.population)
        }
    },
    learning: Learning::Search(|values, first| {
        let NsConfig { search, novelty } = NsConfig::read(values);
        build(search, novelty, first, Balance::fixed(0.0))
    }),
};

pub(crate) const NSR_ES: MethodEntry = MethodEntry {
    id: "nsr-es",
    title: "NSR-ES",
    summary: "Each member moves towards both fitness (return) and novelty (behaviour not seen before).",
    rule: &[
        TRY_CHANGES,
        MEASURE_NOVELTY,
        (
            "u_i = w · rank(R_i) + (1 − w) · rank(N_i)",
            "The return R has the weight w = `reward-weight`.",
        ),
        UPDATE,
    ],
    settings: NsrConfig::SETTINGS,
    learning: Learning::Search(|values, first| {
        let NsrConfig { search, reward_weight, novelty } = NsrConfig::read(values);
        build(search, novelty, first, Balance::fixed(reward_weight))
    }),
    ..NS_ES
};

pub(crate) const NSRA_ES: MethodEntry = MethodEntry {
    id: "nsra-es",
    title: "NSRA-ES",
    summary: "Follows reward while that pays, and turns to novelty when it stalls.",
    rule: &[
        TRY_CHANGES,
        MEASURE_NOVELTY,
        (
            "u_i = w · rank(R_i) + (1 − w) · rank(N_i)",
            "w moves by `weight-step`: up on a new best return R, and down after `patience` without one.",
        ),
        UPDATE,
    ],
    settings: NsraConfig::SETTINGS,
    learning: Learning::Search(|values, first| {
        let NsraConfig { search, patience, weight_step: step, novelty } = NsraConfig::read(values);
        build(search, novelty, first, Balance { step, patience, ..Balance::fixed(1.0) })
    }),
    ..NS_ES
};

/// The weight of reward beside novelty.
#[derive(Serialize, Deserialize)]
struct Balance {
    weight: f64,
    step: f64,
    patience: u32,
    best: f64,
    #[serde(serialize_with = "changing")]
    stalls: u32,
}

impl Balance {
    fn fixed(weight: f64) -> Self {
        Self { weight, step: 0.0, patience: 1, best: f64::NEG_INFINITY, stalls: 0 }
    }

    fn observe(&mut self, best_return: f64) {
        self.stalls += 1;
        let improved = best_return > self.best;
        if improved || self.stalls >= self.patience {
            self.weight =
                (self.weight + if improved { self.step } else { -self.step }).clamp(0.0, 1.0);
            self.best = larger(self.best, best_return);
            self.stalls = 0;
        }
    }
}

#[derive(Serialize, Deserialize)]
struct Member {
    #[serde(rename = "centre")]
    mean: Adam,
    /// Whether it has moved since it was last archived.
    moved: bool,
    #[serde(serialize_with = "changing")]
    recent_returns: VecDeque<f64>,
}

#[derive(Serialize, Deserialize)]
struct NoveltyEs {
    members: Vec<Member>,
    /// Each member's chance of being the one to step, not normalised.
    chances: Vec<f64>,
    archive: Archive,
    balance: Balance,
    #[serde(serialize_with = "changing")]
    spacing: Spacing,
    stepping: Stepping,
    /// It is here only because saved runs have it. A run reads the entry's [`Size`].
    embedding: Embedding,
    population: usize,
    sigma: f32,
    rate: f64,
    weight_decay: f32,
    #[serde(default)]
    decay: Decay,
}

fn build(
    config: SearchConfig,
    novelty: NoveltyConfig,
    first: FirstWeights,
    balance: Balance,
) -> Box<dyn Method> {
    let member = |mean| Member { mean, moved: true, recent_returns: VecDeque::new() };
    let stepping = novelty.stepping;
    Box::new(NoveltyEs {
        members: (0..config.members).map(first).map(Adam::new).map(member).collect(),
        chances: vec![0.0; if stepping == Stepping::All { 0 } else { config.members }],
        archive: Archive::new(novelty.archive, novelty.neighbours),
        balance,
        spacing: Spacing::default(),
        stepping,
        embedding: novelty.embedding.embedding(novelty.probes, false),
        population: config.population,
        sigma: config.sigma,
        rate: config.lr,
        weight_decay: config.weight_decay,
        decay: config.decay,
    })
}

impl NoveltyEs {
    fn note_means(&mut self, outcome: &Outcome) {
        const RECENT: usize = 5;
        for (member, index) in self.members.iter_mut().zip(outcome.means()) {
            if std::mem::take(&mut member.moved) {
                self.archive.add(outcome, index);
                member.recent_returns.push_front(outcome.returns[index]);
                member.recent_returns.truncate(RECENT);
            }
        }
        self.spacing = Spacing::of(outcome);
        self.balance
            .observe(outcome.mean_returns().iter().copied().fold(f64::NEG_INFINITY, larger));
        self.chances = match self.stepping {
            Stepping::All => Vec::new(),
            Stepping::ByNovelty => {
                let novelty = self.archive.novelty(outcome, outcome.means(), false);
                novelty.into_iter().map(|novelty| larger(0.0, novelty)).collect()
            }
            Stepping::ByMixedRank => self.mixed_ranks(),
        };
    }

    /// The rule of DvD's code: the sum of two ranks, each counted from 1.
    fn mixed_ranks(&self) -> Vec<f64> {
        let count = self.members.len();
        let rank = |values: Vec<f64>| weights_by_place(&values, |place| (count - place) as f64);
        let best =
            |member: &Member| member.recent_returns.iter().copied().fold(f64::NEG_INFINITY, larger);
        let by_return = rank(self.members.iter().map(best).collect());
        let by_distance =
            rank(self.spacing.distances.chunks(count).map(|row| row.iter().sum()).collect());
        by_return.iter().zip(by_distance).map(|(a, b)| a + b).collect()
    }
}

impl Method for NoveltyEs {
    fn is_sound(&self) -> bool {
        self.spacing.is_sound(self.members.len())
            && self.archive.is_sound()
            && self.balance.stalls < self.balance.patience
    }

    fn means(&self) -> Vec<&[f32]> {
        self.members.iter().map(|member| member.mean.weights.as_slice()).collect()
    }

    fn ask(&mut self, key: Key) -> Population {
        let chosen = (self.stepping != Stepping::All)
            .then(|| key.purpose(Purpose::Selection).stream(0).weighted_index(&self.chances));
        let mut population = Population::default();
        for index in chosen.map_or(0..self.members.len(), |index| index..index + 1) {
            let mean = &self.members[index].mean.weights;
            let sigma = vec![self.sigma; mean.len()];
            population.add_mirrored(key, index, mean, &sigma, self.population);
        }
        population
    }

    fn tell(&mut self, outcome: &Outcome) {
        self.note_means(outcome);
        let novelty = self.archive.novelty(outcome, 0..outcome.candidates, false);
        let weight = self.balance.weight;
        for first in (0..outcome.candidates).step_by(self.population) {
            let ranks = |values: &[f64]| centred_ranks(&values[first..first + self.population]);
            let mix = |(reward, novelty): (f64, f64)| weight * reward + (1.0 - weight) * novelty;
            let scores: Vec<f64> =
                ranks(&outcome.fitnesses).into_iter().zip(ranks(&novelty)).map(mix).collect();
            let gradient = outcome.noise.weighted_sum(first / 2, pair_grads(&scores));
            let member = &mut self.members[outcome.policies.members[first]];
            member.mean.climb(&gradient, self.rate, self.weight_decay);
            member.moved = true;
        }
        self.decay.apply(&mut self.sigma, &mut self.rate);
    }

    fn readings(&self) -> Vec<(&'static str, f64)> {
        let mut readings = self.spacing.readings();
        readings.extend([("reward_weight", self.balance.weight), self.archive.reading()]);
        readings
    }

    fn archive(&self) -> &[Option<Elite>] {
        &self.archive.entries
    }

    fn distances(&self) -> &[f64] {
        &self.spacing.distances
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reward_loses_weight_on_a_stall_and_regains_it_on_a_new_best() {
        let mut balance = Balance { step: 0.25, patience: 2, ..Balance::fixed(1.0) };
        let weights = [5.0, 5.0, 4.0, 5.0, 5.0, 6.0, 7.0, 8.0].map(|best_return| {
            balance.observe(best_return);
            balance.weight
        });
        assert_eq!(weights, [1.0, 1.0, 0.75, 0.75, 0.5, 0.75, 1.0, 1.0]);
    }
}
