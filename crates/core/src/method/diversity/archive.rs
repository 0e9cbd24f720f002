//! The behaviours seen so far, and how novel another is beside them: the mean Euclidean
//! distance to its nearest neighbours.

use super::members::elite_bytes;
use crate::method::persist::changing;
use crate::method::{Elite, Outcome, Workload};
use crate::settings::Setting;
use evotab_math::neighbours::mean_nearest_distance;
use serde::{Deserialize, Serialize};
use std::ops::Range;

pub(super) const CAPACITY: Setting =
    Setting::whole("Archive size", 1, 20_000).default("1000").help(
        "The most behaviour descriptors that it keeps; the oldest then makes room for the newest.",
    );

pub(super) const fn neighbours(default: &'static str) -> Setting {
    Setting::whole("Neighbours", 1, 100)
        .default(default)
        .help("Novelty is the mean distance to this many of the nearest behaviours.")
}

/// A ring, so that neither memory nor the cost of a look-up grows with the run.
#[derive(Serialize, Deserialize)]
pub(super) struct Archive {
    #[serde(rename = "specimens", serialize_with = "changing")]
    pub entries: Vec<Option<Elite>>,
    #[serde(serialize_with = "changing")]
    embeddings: Vec<Vec<f32>>,
    #[serde(serialize_with = "changing")]
    next: usize,
    capacity: usize,
    neighbours: usize,
}

impl Archive {
    pub(super) fn new(capacity: usize, neighbours: usize) -> Self {
        Self { entries: Vec::new(), embeddings: Vec::new(), next: 0, capacity, neighbours }
    }

    pub(super) fn bytes(capacity: usize, probes: Option<usize>, work: &Workload) -> u64 {
        let embedding = probes.map_or(work.inputs, |probes| probes as u64 * work.outputs);
        capacity as u64 * (elite_bytes(work.parameters) + 4 * embedding)
    }

    pub(super) fn is_sound(&self) -> bool {
        let held = self.entries.len();
        self.embeddings.len() == held
            && held <= self.capacity
            && self.next <= held
            && self.next < self.capacity
    }

    pub(super) fn reading(&self) -> (&'static str, f64) {
        ("archive", self.entries.len() as f64)
    }

    pub(super) fn add(&mut self, outcome: &Outcome, index: usize) {
        if outcome.failed(index) {
            return;
        }
        if self.next == self.entries.len() {
            self.entries.push(None);
            self.embeddings.push(Vec::new());
        }
        self.entries[self.next] = Some(outcome.elite(index));
        self.embeddings[self.next] = outcome.embeddings.row(index).to_vec();
        self.next = (self.next + 1) % self.capacity;
    }

    /// The novelty of these policies, or minus infinity for one that failed. With
    /// `among_themselves` they are each other's neighbours too.
    pub(super) fn novelty(
        &self,
        outcome: &Outcome,
        of: Range<usize>,
        among_themselves: bool,
    ) -> Vec<f64> {
        let sound = of.clone().filter(|&index| !outcome.failed(index));
        let queries: Vec<&[f32]> = sound.map(|index| outcome.embeddings.row(index)).collect();
        let mut points = if among_themselves { queries.clone() } else { Vec::new() };
        // The newest are likeliest to be near, and meeting them first makes the search faster.
        let (newer, older) = self.embeddings.split_at(self.next);
        points.extend(newer.iter().rev().chain(older.iter().rev()).map(Vec::as_slice));
        let mut found =
            mean_nearest_distance(&queries, &points, self.neighbours, among_themselves).into_iter();
        let novelty = |index| if outcome.failed(index) { None } else { found.next() };
        of.map(novelty).map(|novelty| novelty.unwrap_or(f64::NEG_INFINITY)).collect()
    }
}
