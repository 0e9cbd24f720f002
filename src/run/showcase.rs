//! What there is to show of a run: who plays on the stage, and where behaviours have landed.

use super::learner::learner_for;
use super::{Run, Spec, describe};
use crate::math::random::{Key, Purpose};
use crate::math::stats::best_index;
use crate::policy::{Filter, Policy};
use crate::rollout::{Batch, Conditions};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

const GHOSTS: usize = 12;
/// The page thread replays every actor, so a large network gets fewer ghosts.
const GHOST_CONNECTIONS: usize = 100_000;
const MOST_LANDINGS: usize = 300;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Actor {
    pub policy: Policy,
    pub member: usize,
    pub ghost: bool,
    /// If it explores, the episode on which it does so.
    #[serde(default)]
    pub sample: Option<u32>,
}

impl Actor {
    pub(crate) fn new(policy: Policy, member: usize, ghost: bool) -> Self {
        Self { policy, member, ghost, sample: None }
    }
}

/// Policies that play together, on the very episodes that they were scored on.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StagedEpisodes {
    /// The one whose return is told comes first.
    pub actors: Vec<Actor>,
    pub key: Key,
    pub episodes: u32,
    pub iteration: u32,
    #[serde(default)]
    pub conditions: Conditions,
}

/// A remembered policy on the behaviour map.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct MappedElite {
    /// Its place in the archive.
    pub place: usize,
    /// As shares of the two axes.
    pub at: [f32; 2],
    pub score: f64,
    pub member: usize,
    pub iteration: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct BehaviourMap {
    pub marks: Vec<MappedElite>,
    /// The cells along each axis, if the marks are a grid's elites.
    pub side: Option<usize>,
    /// The behaviours of some of the last candidates.
    pub landings: Vec<[f32; 2]>,
    /// The behaviour of each member.
    pub members: Vec<[f32; 2]>,
    pub distances: Vec<f64>,
}

/// What is shown of the last batch, which is itself too large to save.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct LastFrame {
    #[serde(rename = "cast")]
    staged: StagedEpisodes,
    landings: Vec<[f32; 2]>,
    members: Vec<[f32; 2]>,
}

impl LastFrame {
    pub(super) fn fits(&self, spec: &Spec) -> bool {
        let StagedEpisodes { actors, episodes, .. } = &self.staged;
        let fits =
            |actor: &Actor| spec.fits(&actor.policy) && (actor.member as u64) < spec.members();
        !actors.is_empty() && actors.iter().all(fits) && *episodes == spec.episodes()
    }
}

/// The behaviours of some candidates, and those of the members.
fn landings(spec: &Spec, batch: &Batch) -> (Vec<[f32; 2]>, Vec<[f32; 2]>) {
    let mut candidates = describe::behaviours(&*spec.task, batch);
    let members = candidates.split_off(candidates.len() - batch.policies.scalings.len());
    let stride = candidates.len().div_ceil(MOST_LANDINGS);
    (candidates.into_iter().step_by(stride).collect(), members)
}

fn affordable_ghosts(spec: &Spec) -> usize {
    GHOSTS.min(GHOST_CONNECTIONS / spec.task.architecture().connections())
}

impl StagedEpisodes {
    /// The first weights, among random changes to them of the method's own size.
    pub(crate) fn untrained(spec: &Spec) -> Self {
        if spec.method.agent().is_some() {
            return Self::validating(spec, learner_for(spec, || 0.0).policies(), 0);
        }
        let scaling = Arc::new(Filter::new(spec.task.observations()).scaling());
        let first = Policy { weights: spec.first_weights(0), scaling };
        if spec.method.follows_policy_gradient() {
            return Self::exploring(spec, &first, 0);
        }
        let sigma = spec.values.real("sigma") as f32;
        let noise = spec
            .key(Purpose::Perturbation)
            .normal_rows(affordable_ghosts(spec), first.weights.len());
        let ghost = |row: &[f32]| {
            let weights =
                first.weights.iter().zip(row).map(|(weight, noise)| weight + sigma * noise);
            Actor::new(Policy { weights: weights.collect(), ..first.clone() }, 0, true)
        };
        let actors =
            [Actor::new(first.clone(), 0, false)].into_iter().chain(noise.rows().map(ghost));
        Self::in_training(spec, actors.collect(), 0, 0)
    }

    /// On the episodes of the iteration with this index.
    fn in_training(spec: &Spec, actors: Vec<Actor>, index: u32, iteration: u32) -> Self {
        let (key, conditions) = (spec.training_key(index), spec.training_conditions(index));
        Self { actors, key, episodes: spec.values.whole("episodes"), iteration, conditions }
    }

    /// The members alone, on validation episodes.
    fn validating(spec: &Spec, members: Vec<Policy>, iteration: u32) -> Self {
        let actor = |(member, policy)| Actor::new(policy, member, false);
        let (key, episodes) = (spec.key(Purpose::Validation), spec.values.whole("validation"));
        let actors = members.into_iter().enumerate().map(actor).collect();
        Self { actors, key, episodes, iteration, conditions: spec.training_conditions(u32::MAX) }
    }

    /// A gradient method's policy, among the first episodes that it samples next.
    fn exploring(spec: &Spec, policy: &Policy, iteration: u32) -> Self {
        let actor = |sample: Option<u32>| Actor {
            sample,
            ..Actor::new(policy.clone(), 0, sample.is_some())
        };
        let samples = (0..affordable_ghosts(spec) as u32).map(Some);
        Self::in_training(
            spec,
            [None].into_iter().chain(samples).map(actor).collect(),
            iteration,
            iteration,
        )
    }
}

impl Run {
    pub(super) fn last_frame(&self) -> Option<LastFrame> {
        let Some(batch) = self.learner.played() else { return self.saved_frame.clone() };
        let (landings, members) = landings(&self.spec, batch);
        Some(LastFrame { staged: self.current_staged(), landings, members })
    }

    /// The members as they last played, among some of their candidates.
    pub(crate) fn current_staged(&self) -> StagedEpisodes {
        if self.spec.method.agent().is_some() {
            return StagedEpisodes::validating(&self.spec, self.learner.policies(), self.reached());
        }
        if self.spec.method.follows_policy_gradient() {
            return StagedEpisodes::exploring(
                &self.spec,
                &self.learner.policies()[0],
                self.reached(),
            );
        }
        let Some(batch) = self.learner.played() else {
            return self.saved_frame.as_ref().map_or_else(
                || StagedEpisodes::untrained(&self.spec),
                |last_frame| last_frame.staged.clone(),
            );
        };
        let policies = &batch.policies;
        let candidates = policies.len() - policies.scalings.len();
        let mut means: Vec<usize> = (candidates..policies.len()).collect();
        if let Some(scores) = batch.mean_returns() {
            means
                .swap(0, best_index(&scores[candidates..].iter().map(|s| s.0).collect::<Vec<_>>()));
        }
        let ghosts = affordable_ghosts(&self.spec).min(candidates);
        let sample = (0..ghosts).map(|ghost| (2 * ghost + 1) * candidates / (2 * ghosts));
        let actor =
            |index| Actor::new(policies.policy(index), policies.members[index], index < candidates);
        let actors = means.into_iter().chain(sample).map(actor).collect();
        StagedEpisodes::in_training(&self.spec, actors, self.reached() - 1, self.iteration)
    }

    /// The members after this many updates, or as near before as is stored, on validation episodes.
    pub(crate) fn earlier_staged(&self, iteration: u32) -> Option<StagedEpisodes> {
        let (iteration, policies) = self.policies_at_or_before(iteration)?;
        Some(StagedEpisodes::validating(&self.spec, policies, iteration))
    }

    /// Of a finished run, on its test episodes: the best policy among the other members' best,
    /// or one member's best alone. While it trains: that member's current policy alone.
    pub(crate) fn best_staged(&self, member: Option<usize>) -> Option<StagedEpisodes> {
        let Some(evaluation) = self.evaluation() else {
            let mut staged = self.current_staged();
            staged.actors.retain(|actor| !actor.ghost && Some(actor.member) == member);
            return Some(staged).filter(|staged| !staged.actors.is_empty());
        };
        let lead =
            member.map_or(Some(&evaluation.best), |member| evaluation.members.get(member))?;
        let others =
            evaluation.members.iter().filter(|kept| member.is_none() && kept.member != lead.member);
        let actors = [lead].into_iter().chain(others);
        Some(StagedEpisodes {
            actors: actors
                .map(|kept| Actor::new(kept.policy.clone(), kept.member, false))
                .collect(),
            conditions: Conditions::default(),
            key: self.spec.key(Purpose::Test),
            episodes: self.spec.values.whole("test"),
            iteration: lead.iteration,
        })
    }

    /// The policy at this place in the archive.
    pub(crate) fn archived_staged(&self, place: usize) -> Option<StagedEpisodes> {
        let elite = self.learner.method()?.archive().get(place)?.as_ref()?;
        let actors = vec![Actor::new(elite.policy.clone(), elite.member, false)];
        Some(StagedEpisodes::in_training(&self.spec, actors, elite.iteration - 1, elite.iteration))
    }

    /// Whether the method seeks different behaviour, so that its map is worth a look.
    pub(crate) fn seeks_diversity(&self) -> bool {
        self.spec.method.control.is_some()
    }

    pub(crate) fn behaviour_map(&self) -> BehaviourMap {
        let Some(method) = self.learner.method() else { return BehaviourMap::default() };
        let (landings, members) = match (self.learner.played(), &self.saved_frame) {
            (Some(batch), _) => landings(&self.spec, batch),
            (None, Some(last_frame)) => (last_frame.landings.clone(), last_frame.members.clone()),
            (None, None) => return BehaviourMap::default(),
        };
        let marks = method.archive().iter().enumerate().filter_map(|(place, elite)| {
            elite.as_ref().map(|kept| MappedElite {
                place,
                at: kept.behaviour,
                score: kept.score,
                iteration: kept.iteration,
                member: kept.member,
            })
        });
        BehaviourMap {
            marks: marks.collect(),
            side: method.grid_side(),
            landings,
            members,
            distances: method.distances().to_vec(),
        }
    }
}
