//! An arm's tests, summed up over its agents. Each agent counts once, with its mean return, so
//! that the spread is that between seeds and not that between episodes.

use super::{Harm, Plan, TestedPolicy};
use crate::compare::mean_of_all;
use crate::compare::study::Study;
use evotab_core::space::Bounds;
use evotab_math::inference::{Estimate, mean_estimate};
use evotab_math::stats::{larger, mean, sample_std_dev, smaller};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A figure is none if its test is not applicable, or if no agent has finished yet.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Profile {
    pub seeds: Vec<u32>,
    /// The mean and the sample standard deviation in each cell.
    pub cells: Vec<Option<[f64; 2]>>,
    pub nominal: Option<Estimate>,
    /// Of each agent's mean over a family's probabilities.
    pub families: Vec<Option<Estimate>>,
    pub grid: Option<Estimate>,
    /// The grid's cells whose mean is below the threshold.
    pub failed_cells: usize,
    pub effort: Option<Estimate>,
    pub efforts: Vec<f64>,
    /// Tests in which an episode diverged, which count as the lowest score of the study.
    pub diverged: usize,
    /// Of each injury, and then their mean. Empty without damage.
    pub harms: Vec<Harm>,
    /// Only in a study with a wrapper.
    pub base: Option<BaseProfile>,
}

/// The same tests in the reward of the task beneath the wrapper, over the agents that did not
/// diverge in them. An arm without a wrapper has its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct BaseProfile {
    pub nominal: Option<Estimate>,
    pub families: Vec<Option<Estimate>>,
    pub grid: Option<Estimate>,
}

/// Where there is no threshold, nothing fails.
pub(crate) fn falls_short(score: f64, threshold: f64) -> bool {
    threshold.is_finite() && score < threshold
}

/// Student's interval knows nothing of the values that are possible.
fn within(estimate: Option<Estimate>, [least, most]: [f64; 2]) -> Option<Estimate> {
    let cut = |ends: [f64; 2]| ends.map(|end| end.clamp(least, most));
    estimate.map(|it| Estimate { interval: it.interval.map(cut), ..it })
}

impl Study {
    pub(crate) fn agents(&self, arm: usize) -> Vec<(u32, &TestedPolicy)> {
        let runs = self.runs_of(arm, self.comparison.seeds()).into_iter();
        runs.filter_map(|(seed, run)| Some((seed, run.agent.as_ref()?))).collect()
    }

    pub(crate) fn profiles(&self, plan: &Plan) -> Vec<Profile> {
        let arms = 0..self.comparison.arms.len();
        let agents = arms.clone().flat_map(|arm| self.agents(arm));
        let returns = agents.flat_map(|(_, agent)| {
            agent.scores.iter().copied().chain(agent.recoveries.iter().map(|it| it.champion))
        });
        let floor = returns.flatten().reduce(smaller);
        arms.map(|arm| self.profile(plan, arm, floor)).collect()
    }

    fn base_profile(&self, plan: &Plan, arm: usize) -> BaseProfile {
        let (agents, spec) = (self.agents(arm), &self.comparison.arms[arm].spec);
        let over = |cells: Range<usize>| {
            let own_mean = |(_, agent): &(u32, &TestedPolicy)| {
                let all = if spec.is_wrapped() { &agent.base_scores } else { &agent.scores };
                mean_of_all(all.get(cells.clone())?.iter().copied())
            };
            mean_estimate(&Vec::from_iter(agents.iter().filter_map(own_mean)))
        };
        BaseProfile {
            nominal: over(0..1),
            families: (0..plan.families.len()).map(|family| over(plan.scan(family))).collect(),
            grid: over(plan.grid()),
        }
    }

    fn profile(&self, plan: &Plan, arm: usize, floor: Option<f64>) -> Profile {
        let base = self.comparison.has_wrapper().then(|| self.base_profile(plan, arm));
        let harms = self.harms(plan, arm, floor);
        let (agents, arm) = (self.agents(arm), &self.comparison.arms[arm]);
        let applies = |cell| plan.conditions(cell, &arm.spec).is_some();
        let applies: Vec<bool> = plan.cells().into_iter().map(applies).collect();
        let over = |cells: Range<usize>| -> Vec<f64> {
            let own_mean = |(_, agent): &(u32, &TestedPolicy)| {
                let score = |cell: usize| agent.scores[cell].or(floor).filter(|_| applies[cell]);
                mean_of_all(cells.clone().map(score))
            };
            agents.iter().filter_map(own_mean).collect()
        };
        let summary = |scores: Vec<f64>| {
            (!scores.is_empty()).then(|| [mean(&scores), sample_std_dev(&scores)])
        };
        let cells: Vec<_> = (0..applies.len()).map(|cell| summary(over(cell..cell + 1))).collect();
        let efforts: Vec<f64> = agents.iter().filter_map(|(_, agent)| agent.effort).collect();
        let scores = agents.iter().flat_map(|(_, agent)| agent.scores.iter().zip(&applies));
        let task = &arm.spec.task;
        let returns = |cells| within(mean_estimate(&over(cells)), task.env.scoring.return_range);
        let furthest = |it: &Bounds| larger((-it.low).into(), it.high.into());
        let efforts_at_most = task.env.actions.bounds().iter().map(furthest).map(|it| it * it);
        let grid = cells[plan.grid()].iter().flatten();
        let most_effort = efforts_at_most.reduce(|sum, more| sum + more).unwrap_or(f64::INFINITY);
        Profile {
            seeds: agents.iter().map(|(seed, _)| *seed).collect(),
            nominal: returns(0..1),
            families: (0..plan.families.len()).map(|family| returns(plan.scan(family))).collect(),
            grid: returns(plan.grid()),
            failed_cells: grid.filter(|cell| falls_short(cell[0], arm.threshold())).count(),
            effort: within(mean_estimate(&efforts), [0.0, most_effort]),
            diverged: scores.filter(|(score, applies)| score.is_none() && **applies).count(),
            efforts,
            cells,
            harms,
            base,
        }
    }
}

impl Plan {
    /// The places of the families under which some arm has a score.
    pub(crate) fn tested_families(&self, profiles: &[Profile]) -> Vec<usize> {
        let is_tested = |&family: &usize| profiles.iter().any(|it| it.families[family].is_some());
        (0..self.families.len()).filter(is_tested).collect()
    }
}
