//! What policies are compared by, and how far apart a method's members are.

use crate::method::{Embedding, LR_DECAY, Outcome, SIGMA_DECAY, Size};
use crate::settings::{Setting, choice, config};
use evotab_math::matrix::squared_distance;
use evotab_math::stats::{mean, smaller};
use serde::{Deserialize, Serialize};

/// The first and the last line of the update rule of a method with members.
pub(super) const TRY_CHANGES: (&str, &str) =
    ("θ_i = θ ± `sigma` · ε_i", "For each of `members` policies, try `population` changes.");
pub(super) const UPDATE: (&str, &str) =
    ("θ ← θ + `lr` · Adam(mean(± u_i · ε_i))", "An ordinary ES update.");

pub(super) const MEMBERS: Setting = Setting::whole("Members", 1, 10)
    .default("5")
    .help("Policies that learn side by side, each with its own population.");

config! {
    #[derive(Default, Serialize, Deserialize)]
    pub(super) struct Decay {
        sigma_decay: f64 = SIGMA_DECAY,
        lr_decay: f64 = LR_DECAY,
    }
}

impl Decay {
    pub(super) fn apply(&self, sigma: &mut f32, rate: &mut f64) {
        *sigma *= (1.0 - self.sigma_decay) as f32;
        *rate *= 1.0 - self.lr_decay;
    }
}

choice! {
    pub(super) enum Compared {
        Behaviour = "behaviour",
        Actions = "actions",
        FinalState = "final-state",
        MeanState = "mean-state",
    }
}

pub(super) const EMBEDDING: Setting = Setting::choice("Behaviour embedding").help(
    "What policies are compared by: the task's behaviour descriptor, their \
     actions in probe states, or the last or mean observation of an episode.",
);

pub(super) const PROBES: Setting = Setting::whole("Probe states", 1, 200)
    .default("20")
    .only_when("embedding", &["actions"])
    .help("Visited states in which the policies' actions are compared.");

impl Compared {
    pub(super) fn embedding(self, probes: Option<usize>, redraw: bool) -> Embedding {
        match self {
            Self::Behaviour => Embedding::Behaviour,
            Self::Actions => {
                Embedding::Actions { probes: probes.expect("actions have probes"), redraw }
            }
            Self::FinalState => Embedding::FinalState,
            Self::MeanState => Embedding::MeanState,
        }
    }
}

/// What these members need if this many of them step at once.
pub(super) fn size_of_members(members: usize, stepping: usize, population: usize) -> Size {
    Size { members: members as u64, ..Size::of_population(stepping * population) }
}

/// The bytes of one remembered policy, with a filter of its own and its bookkeeping.
pub(super) fn elite_bytes(parameters: u64) -> u64 {
    4 * parameters + 300
}

/// How far apart the members' embeddings are.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct Spacing {
    members: usize,
    pub distances: Vec<f64>,
}

impl Spacing {
    pub(super) fn of(outcome: &Outcome) -> Self {
        let means = outcome.embeddings(outcome.means());
        let pairs = means.iter().flat_map(|a| means.iter().map(move |b| squared_distance(a, b)));
        Self { members: means.len(), distances: pairs.map(f64::sqrt).collect() }
    }

    pub(super) fn is_sound(&self, members: usize) -> bool {
        [0, members].contains(&self.members) && self.distances.len() == self.members.pow(2)
    }

    /// The mean and the least distance between two different members; zero for one alone.
    pub(super) fn readings(&self) -> Vec<(&'static str, f64)> {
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
