//! One trained policy going through a study's tests.

use super::recovery::Recovering;
use super::tested::{TestedPolicy, test_key};
use super::{Cell, Plan};
use crate::compare::result::RunResult;
use crate::compare::{Comparison, Job};
use evotab_core::rollout::{Batch, Budget, PolicyBatch, Sampling};
use evotab_core::spec::Spec;
use evotab_math::stats::mean;

pub struct Probe {
    /// Its agent gains a score with each test.
    result: RunResult,
    efforts: Vec<f64>,
    batch: Option<Batch>,
    sampling: Option<Sampling>,
    recovering: Option<Recovering>,
}

impl Probe {
    /// It drops the scores of any tests that the agent has had before.
    pub fn new(mut result: RunResult) -> Self {
        let untested =
            |it: TestedPolicy| TestedPolicy::untested(it.policy, it.repertoire.unwrap_or_default());
        result.agent = result.agent.map(untested);
        Self { result, efforts: Vec::new(), batch: None, sampling: None, recovering: None }
    }

    pub fn share_done(&self, plan: &Plan, spec: &Spec) -> f64 {
        let tests = plan.grid().end + plan.injuries(spec).len();
        let done = self.result.agent.as_ref().map_or(0, |it| it.scores.len() + it.recoveries.len());
        done as f64 / tests as f64
    }

    pub fn work(&mut self, study: &Comparison, job: Job, budget: &mut Budget) -> Option<RunResult> {
        let (plan, spec) = (study.plan()?, &study.arms[job.arm].spec);
        let (task, agent) = (&spec.task, self.result.agent.as_mut()?);
        let policy = &agent.policy;
        let policies = |cell| {
            let policies =
                PolicyBatch::of(std::slice::from_ref(policy), test_key(job), plan.episodes());
            Some(policies.under(plan.conditions(cell, spec)?))
        };
        for cell in plan.cells().into_iter().skip(agent.scores.len()) {
            self.batch = self.batch.take().or_else(|| Some(Batch::new(task, policies(cell)?)));
            if let Some(batch) = &mut self.batch
                && (budget.is_spent() || !batch.play(task, budget))
            {
                return None;
            }
            let played = self.batch.take();
            agent.scores.push(played.as_ref().and_then(|batch| spec.scores(batch)[0]));
            if spec.is_wrapped() {
                agent.base_scores.push(played.and_then(|batch| spec.base_scores(&batch)[0]));
            }
        }
        let is_continuous = !task.env.actions.is_discrete();
        let left = plan.episodes() - self.efforts.len();
        if is_continuous && left > 0 {
            let (nominal, first) = (policies(Cell::Nominal)?, self.efforts.len());
            let begin = || Sampling::new(task, nominal, first, left);
            let trajectories = self.sampling.get_or_insert_with(begin).play(task, budget)?;
            self.sampling = None;
            self.efforts.extend(trajectories.iter().map(|it| it.effort / it.rewards.len() as f64));
            return None;
        }
        for injury in &plan.injuries(spec)[agent.recoveries.len()..] {
            let gaits = agent.repertoire.as_deref().unwrap_or_default();
            let begin = || Recovering::new(injury, &study.arms[job.arm], gaits);
            let recovering = self.recovering.get_or_insert_with(begin);
            agent.recoveries.push(recovering.work((&plan, job), policy, budget)?);
            self.recovering = None;
        }
        agent.effort = Some(mean(&self.efforts)).filter(|effort| effort.is_finite());
        (agent.tests, agent.repertoire) = (plan.tests, None);
        Some(self.result.clone())
    }
}
