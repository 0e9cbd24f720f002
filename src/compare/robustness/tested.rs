//! A trained policy, with its scores in the tests.

use super::Plan;
use crate::compare::Comparison;
use crate::policy::Policy;
use crate::spec::Spec;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct TestedPolicy {
    pub policy: Policy,
    /// The settings that the scores are for; empty before any test.
    pub tests: String,
    /// The mean return in each cell; none where that is not applicable, or an episode diverged.
    pub scores: Vec<Option<f64>>,
    /// The mean over the nominal episodes of the mean squared action. A choice has none.
    pub effort: Option<f64>,
}

impl TestedPolicy {
    pub(crate) fn untested(policy: Policy) -> Self {
        Self { policy, tests: String::new(), scores: Vec::new(), effort: None }
    }

    /// Whether its sizes are those of this spec and study.
    pub(crate) fn fits(&self, spec: &Spec, study: &Comparison) -> bool {
        let Policy { weights, scaling } = &self.policy;
        let is_whole =
            |plan: Plan| plan.tests != self.tests || plan.cells().len() == self.scores.len();
        weights.len() == spec.task.architecture().parameters()
            && [&scaling.mean, &scaling.scale].iter().all(|it| it.len() == spec.task.observations())
            && study.plan().is_some_and(is_whole)
    }
}
