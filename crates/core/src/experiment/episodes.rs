//! The episodes that a spec trains on, and how episodes are scored.

use super::Experiment;
use super::table::Starts;
use crate::rollout::conditions::{Perturbation, Target};
use crate::rollout::{Batch, Conditions};
use evotab_math::random::{Key, Purpose};

/// Each policy's mean, unless one of its episodes was not finite.
pub(crate) fn finite_means(batch: &Batch, means: Option<Vec<(f64, bool)>>) -> Vec<Option<f64>> {
    let own = |policy: usize| Some(means.as_ref()?[policy]).filter(|it| !it.1).map(|it| it.0);
    (0..batch.policies.len()).map(own).collect()
}

impl Experiment {
    /// `index` counts the iterations from 0, here and below.
    pub(crate) fn training_key(&self, index: u32) -> Key {
        let is_fixed = self.resolved.scoring.as_ref().is_some_and(|it| it.starts == Starts::Fixed);
        self.key(Purpose::Training).iteration(if is_fixed { 0 } else { index })
    }

    /// Whether the horizon only guards against endless episodes, and few are expected to reach it.
    pub fn horizon_is_a_ceiling(&self) -> bool {
        const LONGEST_USUAL: u32 = 10_000;
        self.task.env.scoring.horizon_is_imposed && self.task.horizon() > LONGEST_USUAL
    }

    /// The episodes that each candidate plays. Agents that learn step by step play one at a time.
    pub fn episodes(&self) -> u32 {
        self.resolved.scoring.as_ref().map_or(1, |it| it.episodes)
    }

    /// For each policy of a batch: its mean return, or minus the measure of a game that is solved
    /// by that. None if an episode was not finite.
    pub fn scores(&self, batch: &Batch) -> Vec<Option<f64>> {
        if self.scored_measure().is_some() {
            let score = |policy| Some(-batch.standing(&self.task, policy)?.measure + 0.0);
            return (0..batch.policies.len()).map(score).collect();
        }
        finite_means(batch, batch.mean_returns())
    }

    /// The name of the game's measure, if that is scored in place of the return.
    pub fn scored_measure(&self) -> Option<&'static str> {
        self.task.game().filter(|game| game.limit().is_some()).map(|game| game.rules.measure.name)
    }

    /// Whether a user's wrapper goes round the task. Its reward is then the score.
    pub fn is_wrapped(&self) -> bool {
        self.task.env.scoring.base_return.is_some()
    }

    /// Like [`Self::scores`], in the reward of the task beneath a wrapper; empty if there is none.
    pub fn base_scores(&self, batch: &Batch) -> Vec<Option<f64>> {
        if !self.is_wrapped() {
            return Vec::new();
        }
        finite_means(batch, batch.judged_returns(&self.task))
    }

    /// The return in training that solves the task. A base's target says nothing of a wrapper's.
    pub fn return_target(&self) -> f64 {
        if self.is_wrapped() { f64::INFINITY } else { self.task.env.scoring.reward_threshold }
    }

    /// The value of [`Self::scores`] that solves the task.
    pub fn score_target(&self) -> f64 {
        if self.is_wrapped() { f64::INFINITY } else { self.success() }
    }

    /// The score that solves the task, which under a wrapper is the base's; infinity if none does.
    pub fn success(&self) -> f64 {
        let limit = self.task.game().and_then(|game| game.limit());
        limit.map_or(self.task.env.scoring.reward_threshold, |most| -most + 0.0)
    }

    pub(crate) fn training_conditions(&self, index: u32) -> Conditions {
        let perturbation =
            self.resolved.robustness.as_ref().and_then(|it| Perturbation::in_training(it, index));
        Conditions { perturbation, ..Conditions::default() }
    }

    /// The share of the episodes that is learned from.
    pub(crate) fn worst_share(&self, index: u32) -> f64 {
        let epopt = self.resolved.robustness.as_ref().and_then(|it| it.worst.zip(it.worst_after));
        epopt.filter(|&(_, after)| index >= after).map_or(1.0, |(share, _)| share)
    }

    /// Why this perturbation is not applicable to this task and policy, if it is not.
    pub fn not_applicable(&self, target: Target, adversarial: bool) -> Option<&'static str> {
        match target {
            Target::Process if !self.task.env.state.can_be_pushed => {
                Some("this task's state cannot be pushed")
            }
            Target::Dynamics if self.task.env.physics.varied_names().is_none() => {
                Some("this task has no physical parameters to vary")
            }
            Target::Dynamics if self.task.env.physics.varies_only_at_reset => {
                Some("this task's parameters cannot change during an episode")
            }
            Target::Dynamics if adversarial && !self.task.env.physics.shows_parameters => Some(
                "the policy does not see the parameters, so they have no gradient (parameters=shown gives them one)",
            ),
            _ => None,
        }
    }

    /// Whether a behaviour is a spot of the scene. A mix of three or more actions is none.
    pub fn has_map(&self) -> bool {
        let table = self.task.game().and_then(|game| game.table.as_ref());
        self.task.env.behaviour.spatial && table.is_none_or(|(_, actions)| actions.len() == 2)
    }
}
