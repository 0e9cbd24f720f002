//! Methods that also seek different behaviour.

mod archive;
mod bandit;
pub(crate) mod cma_mae;
pub(crate) mod dvd;
mod grid;
mod kernel;
pub(crate) mod map_elites;
pub(crate) mod ns_es;
pub(crate) mod ns_ga;
#[cfg(test)]
mod tests;

use super::{Embedding, Outcome, Size};
use crate::math::matrix::squared_distance;
use crate::math::stats::{mean, smaller};
use crate::settings::{Setting, Values};
use serde::{Deserialize, Serialize};

const MEMBERS: Setting = Setting::whole("members", "Members", 1, 10)
    .default("5")
    .help("Policies that learn side by side, each with its own population.");

const EMBEDDING: Setting = Setting::choice(
    "embedding",
    "Compared by",
    &["behaviour", "actions", "final-state", "mean-state"],
)
.help(
    "What makes policies differ: the task's two behaviour axes, their actions in probe \
         states, or the last or mean observation of an episode.",
);

const PROBES: Setting = Setting::whole("probes", "Probe states", 1, 200)
    .default("20")
    .only_when("embedding", &["actions"])
    .help("Visited states in which the policies' actions are compared.");

fn embedding(values: &Values, redraw: bool) -> Embedding {
    if values.is("embedding", "actions") {
        Embedding::Actions { probes: values.count("probes"), redraw }
    } else if values.is("embedding", "final-state") {
        Embedding::FinalState
    } else if values.is("embedding", "mean-state") {
        Embedding::MeanState
    } else {
        Embedding::Behaviour
    }
}

/// What this many members need if all of them step at once.
fn size_of_members(values: &Values, parameters: u64) -> Size {
    let (size, members) = (Size::of_population(values, parameters), values.whole("members").into());
    Size { members, candidates: size.candidates * members, ..size }
}

/// The bytes of one remembered policy, with a filter of its own and its bookkeeping.
fn elite_bytes(parameters: u64) -> u64 {
    4 * parameters + 300
}

/// How far apart the members' embeddings are.
#[derive(Default, Serialize, Deserialize)]
struct Spacing {
    members: usize,
    distances: Vec<f64>,
}

impl Spacing {
    fn of(outcome: &Outcome) -> Self {
        let means = outcome.embeddings(outcome.means());
        let pairs = means.iter().flat_map(|a| means.iter().map(move |b| squared_distance(a, b)));
        Self { members: means.len(), distances: pairs.map(f64::sqrt).collect() }
    }

    fn is_sound(&self, members: usize) -> bool {
        [0, members].contains(&self.members) && self.distances.len() == self.members.pow(2)
    }

    /// The mean and the least distance between two different members; zero for one alone.
    fn readings(&self) -> Vec<(&'static str, f64)> {
        let between =
            self.distances.iter().enumerate().filter(|(place, _)| place % (self.members + 1) != 0);
        let between: Vec<f64> = between.map(|(_, &distance)| distance).collect();
        let (typical, least) = match between.iter().copied().reduce(smaller) {
            Some(least) => (mean(&between), least),
            None => (0.0, 0.0),
        };
        vec![("mean_distance", typical), ("min_distance", least)]
    }
}
