//! A trained policy, with its scores in the tests.

use super::Plan;
use crate::compare::{Comparison, Job};
use evotab_core::method::Elite;
use evotab_core::policy::Policy;
use evotab_core::spec::Spec;
use evotab_math::random::{Key, Purpose};
use serde::{Deserialize, Serialize};

/// Episodes that played no part in training, nor in choosing the policy.
pub(super) fn test_key(job: Job) -> Key {
    Key::new(job.seed, Purpose::Robustness)
}

/// What one agent comes to after one injury. A score is none if an episode diverged.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Recovery {
    pub champion: Option<f64>,
    /// The map's best gait on validation episodes, if there is a map.
    pub gait: Option<Elite>,
    pub recovered: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TestedPolicy {
    pub policy: Policy,
    /// The settings that the scores are for; empty before any test.
    pub tests: String,
    /// The mean return in each cell; none where that is not applicable, or an episode diverged.
    pub scores: Vec<Option<f64>>,
    /// Under a wrapper, the same in the reward of the base task.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub base_scores: Vec<Option<f64>>,
    /// The mean over the nominal episodes of the mean squared action. A choice has none.
    pub effort: Option<f64>,
    /// One for each injury.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub recoveries: Vec<Recovery>,
    /// The gaits of its map. They are too large to keep once it has been tested.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub repertoire: Option<Vec<Elite>>,
}

impl TestedPolicy {
    pub(crate) fn untested(policy: Policy, repertoire: Vec<Elite>) -> Self {
        Self {
            policy,
            tests: String::new(),
            scores: Vec::new(),
            base_scores: Vec::new(),
            effort: None,
            recoveries: Vec::new(),
            repertoire: Some(repertoire),
        }
    }

    /// Its own, and then every gait's.
    pub(crate) fn policies(&self) -> impl Iterator<Item = &Policy> {
        let chosen = self.recoveries.iter().filter_map(|it| it.gait.as_ref());
        let gaits = chosen.chain(self.repertoire.iter().flatten());
        [&self.policy].into_iter().chain(gaits.map(|gait| &gait.policy))
    }

    /// In the order in which the fingerprint takes them.
    pub(crate) fn figures(&self) -> impl Iterator<Item = &Option<f64>> {
        let damaged = self.recoveries.iter().flat_map(|it| [&it.champion, &it.recovered]);
        self.scores.iter().chain([&self.effort]).chain(damaged).chain(&self.base_scores)
    }

    /// Whether its sizes are those of this spec and study.
    pub(crate) fn fits(&self, spec: &Spec, study: &Comparison) -> bool {
        let is_whole = |plan: Plan| {
            plan.tests != self.tests
                || plan.cells().len() == self.scores.len()
                    && plan.injuries(spec).len() == self.recoveries.len()
        };
        self.policies().all(|policy| spec.fits(policy)) && study.plan().is_some_and(is_whole)
    }
}
