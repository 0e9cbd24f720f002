//! One trained policy going through a study's tests.

use super::{Cell, Plan};
use crate::compare::result::RunResult;
use crate::compare::study::Study;
use crate::compare::{Comparison, Job};
use crate::math::random::{Key, Purpose};
use crate::math::stats::mean;
use crate::policy::Policy;
use crate::rollout::{Batch, Budget, PolicyBatch, sample, trace};
use crate::run::staged::{Actor, StagedEpisodes};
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

/// Episodes that played no part in training, nor in choosing the policy.
fn test_key(job: Job) -> Key {
    Key::new(job.seed, Purpose::Robustness)
}

pub(crate) struct Probe {
    trained: RunResult,
    scores: Vec<Option<f64>>,
    efforts: Vec<f64>,
    batch: Option<Batch>,
}

impl Probe {
    pub(crate) fn new(trained: RunResult) -> Self {
        Self { trained, scores: Vec::new(), efforts: Vec::new(), batch: None }
    }

    pub(crate) fn share_done(&self, plan: &Plan) -> f64 {
        self.scores.len() as f64 / plan.grid().end as f64
    }

    pub(crate) fn work(
        &mut self,
        study: &Comparison,
        job: Job,
        budget: &mut Budget,
    ) -> Option<RunResult> {
        let (plan, spec) = (study.plan()?, &study.arms[job.arm].spec);
        let (task, policy) = (&spec.task, &self.trained.agent.as_ref()?.policy);
        let policies = |cell| {
            let policies =
                PolicyBatch::of(std::slice::from_ref(policy), test_key(job), plan.episodes());
            Some(policies.under(plan.conditions(cell, spec)?))
        };
        for cell in plan.cells().into_iter().skip(self.scores.len()) {
            self.batch = self.batch.take().or_else(|| Some(Batch::new(task, policies(cell)?)));
            if self
                .batch
                .as_mut()
                .is_some_and(|batch| budget.is_spent() || !batch.play(task, budget))
            {
                return None;
            }
            let score = self.batch.take().and_then(|batch| batch.mean_returns()?.pop());
            self.scores.push(score.and_then(|(score, failed)| (!failed).then_some(score)));
        }
        let is_continuous = !task.env.actions.is_discrete();
        let left = plan.episodes() - self.efforts.len();
        if is_continuous && left > 0 {
            let trajectories =
                sample(task, &policies(Cell::Nominal)?, self.efforts.len(), left, budget);
            self.efforts.extend(
                trajectories
                    .iter()
                    .map(|trajectory| trajectory.effort / trajectory.rewards.len() as f64),
            );
            return None;
        }
        let effort = Some(mean(&self.efforts)).filter(|effort| effort.is_finite());
        let agent = TestedPolicy {
            policy: policy.clone(),
            tests: plan.tests,
            scores: self.scores.clone(),
            effort,
        };
        let mut result = self.trained.clone();
        result.agent = Some(agent);
        Some(result)
    }
}

impl Study {
    /// An agent on the very episodes of one of its cells.
    pub(crate) fn staged(&self, job: Job, cell: usize) -> Option<StagedEpisodes> {
        let (plan, result) = (self.comparison.plan()?, self.result(job)?);
        Some(StagedEpisodes {
            actors: vec![Actor::new(result.agent.as_ref()?.policy.clone(), job.arm, false)],
            key: test_key(job),
            episodes: plan.episodes() as u32,
            iteration: result.last().iteration,
            conditions: plan
                .conditions(*plan.cells().get(cell)?, &self.comparison.arms[job.arm].spec)?,
        })
    }

    /// The first of the episodes of that cast that falls short of the arm's threshold.
    pub(crate) fn failing_episode(&self, job: Job, staged: &StagedEpisodes) -> Option<u32> {
        const MOST_TRIED: u32 = 100;
        let arm = &self.comparison.arms[job.arm];
        (0..staged.episodes.min(MOST_TRIED)).find(|&episode| {
            let policy = &staged.actors[0].policy;
            let steps = trace(&arm.spec.task, policy, staged.key, episode, staged.conditions);
            steps.map(|step| f64::from(step.reward)).sum::<f64>() < arm.threshold()
        })
    }

    /// Each seed of an arm, with its mean return in a cell.
    pub(crate) fn seeds_in(&self, arm: usize, cell: usize) -> Vec<(u32, Option<f64>)> {
        let score = |agent: &TestedPolicy| agent.scores.get(cell).copied().flatten();
        self.agents(arm).into_iter().map(|(seed, agent)| (seed, score(agent))).collect()
    }
}
