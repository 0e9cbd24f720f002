//! A tested policy's episodes, for the stage.

use super::tested::{TestedPolicy, test_key};
use crate::compare::Job;
use crate::compare::study::Study;
use evotab_core::policy::Policy;
use evotab_core::rollout::{Conditions, trace};
use evotab_core::run::staged::{StagedEpisodes, StagedPolicy};
use evotab_text::digits::{significant, typeset};

/// A champion and its map's best gait, on the damaged robot.
#[derive(serde::Serialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Contest {
    /// A typed spec.
    pub world: String,
    /// Each with its caption. Without a map there is only the champion.
    pub sides: Vec<(StagedEpisodes, String)>,
}

impl Study {
    /// On the very episodes that both were tested on.
    pub fn contest(&self, job: Job, injury: usize) -> Option<Contest> {
        let (plan, arm) = (self.comparison.plan()?, &self.comparison.arms[job.arm]);
        let agent = self.result(job)?.agent.as_ref()?;
        let (recovery, nominal) = (agent.recoveries.get(injury)?, self.staged(job, 0)?);
        let staged = |policy: &Policy, member| StagedEpisodes {
            actors: vec![StagedPolicy::new(policy.clone(), member, false)],
            conditions: Conditions::default(),
            ..nominal.clone()
        };
        let told =
            |score: Option<f64>| score.map_or("nothing".to_owned(), |it| typeset(&significant(it)));
        let (whole, damaged) = (told(agent.scores[0]), told(recovery.champion));
        let champion =
            (staged(&agent.policy, 0), format!("It averaged {whole}, and now {damaged}."));
        let gait = recovery.gait.as_ref().map(|gait| {
            let places = arm.spec.task.env.behaviour.descriptors.iter().zip(gait.behaviour);
            let places =
                places.map(|(it, share)| format!("{}: {:.2}", it.axis.name, it.axis.at(share)));
            let (score, cell) = (told(recovery.recovered), Vec::from_iter(places).join("; "));
            (staged(&gait.policy, 1), format!("It averages {score}. Its cell is at {cell}."))
        });
        let world = plan.injuries(&arm.spec).get(injury)?.done_to(arm)?.typed();
        Some(Contest { world, sides: [champion].into_iter().chain(gait).collect() })
    }

    /// An agent on the very episodes of one of its cells.
    pub fn staged(&self, job: Job, cell: usize) -> Option<StagedEpisodes> {
        let (plan, result) = (self.comparison.plan()?, self.result(job)?);
        Some(StagedEpisodes {
            actors: vec![StagedPolicy::new(result.agent.as_ref()?.policy.clone(), job.arm, false)],
            key: test_key(job),
            episodes: plan.episodes() as u32,
            iteration: result.last().iteration,
            conditions: plan
                .conditions(*plan.cells().get(cell)?, &self.comparison.arms[job.arm].spec)?,
        })
    }

    /// The first of the episodes of that cast that falls short of the arm's threshold.
    pub fn failing_episode(&self, job: Job, staged: &StagedEpisodes) -> Option<u32> {
        const MOST_TRIED: u32 = 100;
        let arm = &self.comparison.arms[job.arm];
        (0..staged.episodes.min(MOST_TRIED)).find(|&episode| {
            let policy = &staged.actors[0].policy;
            let steps = trace(&arm.spec.task, policy, staged.key, episode, staged.conditions);
            steps.map(|step| f64::from(step.reward)).sum::<f64>() < arm.threshold()
        })
    }

    /// Each seed of an arm, with its mean return in a cell.
    pub fn seeds_in(&self, arm: usize, cell: usize) -> Vec<(u32, Option<f64>)> {
        let score = |agent: &TestedPolicy| agent.scores.get(cell).copied().flatten();
        self.agents(arm).into_iter().map(|(seed, agent)| (seed, score(agent))).collect()
    }
}
