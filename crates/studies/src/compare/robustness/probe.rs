//! One trained policy going through a study's tests.

use super::recovery::Recovering;
use super::tested::{Recovery, TestedPolicy, test_key};
use super::{Cell, Plan};
use crate::compare::result::RunResult;
use crate::compare::{Comparison, Job};
use evotab_core::rollout::{Batch, Budget, PolicyBatch, Sampling};
use evotab_core::spec::Spec;
use evotab_math::stats::mean;

pub struct Probe {
    trained: RunResult,
    scores: Vec<Option<f64>>,
    base_scores: Vec<Option<f64>>,
    efforts: Vec<f64>,
    batch: Option<Batch>,
    sampling: Option<Sampling>,
    recoveries: Vec<Recovery>,
    recovering: Option<Recovering>,
}

impl Probe {
    pub fn new(trained: RunResult) -> Self {
        Self {
            trained,
            scores: Vec::new(),
            base_scores: Vec::new(),
            efforts: Vec::new(),
            batch: None,
            sampling: None,
            recoveries: Vec::new(),
            recovering: None,
        }
    }

    pub fn share_done(&self, plan: &Plan, spec: &Spec) -> f64 {
        let tests = plan.grid().end + plan.injuries(spec).len();
        (self.scores.len() + self.recoveries.len()) as f64 / tests as f64
    }

    pub fn work(&mut self, study: &Comparison, job: Job, budget: &mut Budget) -> Option<RunResult> {
        let (plan, spec) = (study.plan()?, &study.arms[job.arm].spec);
        let (task, TestedPolicy { policy, repertoire, .. }) =
            (&spec.task, self.trained.agent.as_ref()?);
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
            let played = self.batch.take();
            self.scores.push(played.as_ref().and_then(|batch| spec.scores(batch)[0]));
            if spec.is_wrapped() {
                self.base_scores.push(played.and_then(|batch| spec.base_scores(&batch)[0]));
            }
        }
        let is_continuous = !task.env.actions.is_discrete();
        let left = plan.episodes() - self.efforts.len();
        if is_continuous && left > 0 {
            let (nominal, first) = (policies(Cell::Nominal)?, self.efforts.len());
            let begin = || Sampling::new(task, nominal, first, left);
            let trajectories = self.sampling.get_or_insert_with(begin).play(task, budget)?;
            self.sampling = None;
            self.efforts.extend(
                trajectories
                    .iter()
                    .map(|trajectory| trajectory.effort / trajectory.rewards.len() as f64),
            );
            return None;
        }
        for injury in &plan.injuries(spec)[self.recoveries.len()..] {
            let gaits = repertoire.as_deref().unwrap_or_default();
            let begin = || Recovering::new(injury, &study.arms[job.arm], gaits);
            let recovering = self.recovering.get_or_insert_with(begin);
            self.recoveries.push(recovering.work((&plan, job), policy, budget)?);
            self.recovering = None;
        }
        let effort = Some(mean(&self.efforts)).filter(|effort| effort.is_finite());
        let agent = TestedPolicy {
            policy: policy.clone(),
            tests: plan.tests,
            scores: self.scores.clone(),
            base_scores: self.base_scores.clone(),
            effort,
            recoveries: std::mem::take(&mut self.recoveries),
            repertoire: None,
        };
        let mut result = self.trained.clone();
        result.agent = Some(agent);
        Some(result)
    }
}
