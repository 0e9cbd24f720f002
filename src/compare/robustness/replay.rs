//! A tested policy's episodes, for the stage.

use super::probe::test_key;
use super::tested::TestedPolicy;
use crate::compare::Job;
use crate::compare::study::Study;
use crate::rollout::trace;
use crate::run::staged::{Actor, StagedEpisodes};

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
