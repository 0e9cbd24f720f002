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
pub(crate) struct Cast {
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
pub(crate) struct Mark {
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
    pub marks: Vec<Mark>,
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
pub(super) struct Glimpse {
    cast: Cast,
    landings: Vec<[f32; 2]>,
    members: Vec<[f32; 2]>,
}

impl Glimpse {
    pub(super) fn fits(&self, spec: &Spec) -> bool {
        let Cast { actors, episodes, .. } = &self.cast;
        let fits =
            |actor: &Actor| spec.fits(&actor.policy) && (actor.member as u64) < spec.members();
        !actors.is_empty() && actors.iter().all(fits) && *episodes == spec.episodes()
    }
}

/// The behaviours of some candidates, and those of the members.
fn landings(spec: &Spec, batch: &Batch) -> (Vec<[f32; 2]>, Vec<[f32; 2]>) {
    let mut candidates = describe::behaviours(&*spec.task, batch);
    let members = candidates.split_off(candidates.len() - batch.lineup.scalings.len());
    let stride = candidates.len().div_ceil(MOST_LANDINGS);
    (candidates.into_iter().step_by(stride).collect(), members)
}

fn affordable_ghosts(spec: &Spec) -> usize {
    GHOSTS.min(GHOST_CONNECTIONS / spec.task.architecture().connections())
}

impl Cast {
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
    pub(super) fn glimpse(&self) -> Option<Glimpse> {
        let Some(batch) = self.learner.played() else { return self.saved_glimpse.clone() };
        let (landings, members) = landings(&self.spec, batch);
        Some(Glimpse { cast: self.current_cast(), landings, members })
    }

    /// The members as they last played, among some of their candidates.
    pub(crate) fn current_cast(&self) -> Cast {
        if self.spec.method.agent().is_some() {
            return Cast::validating(&self.spec, self.learner.policies(), self.reached());
        }
        if self.spec.method.follows_policy_gradient() {
            return Cast::exploring(&self.spec, &self.learner.policies()[0], self.reached());
        }
        let Some(batch) = self.learner.played() else {
            return self
                .saved_glimpse
                .as_ref()
                .map_or_else(|| Cast::untrained(&self.spec), |glimpse| glimpse.cast.clone());
        };
        let lineup = &batch.lineup;
        let candidates = lineup.len() - lineup.scalings.len();
        let mut centres: Vec<usize> = (candidates..lineup.len()).collect();
        if let Some(scores) = batch.mean_returns() {
            centres
                .swap(0, best_index(&scores[candidates..].iter().map(|s| s.0).collect::<Vec<_>>()));
        }
        let ghosts = affordable_ghosts(&self.spec).min(candidates);
        let sample = (0..ghosts).map(|ghost| (2 * ghost + 1) * candidates / (2 * ghosts));
        let actor =
            |index| Actor::new(lineup.policy(index), lineup.members[index], index < candidates);
        let actors = centres.into_iter().chain(sample).map(actor).collect();
        Cast::in_training(&self.spec, actors, self.reached() - 1, self.iteration)
    }

    /// The members after this many updates, or as near before as is stored, on validation episodes.
    pub(crate) fn earlier_cast(&self, iteration: u32) -> Option<Cast> {
        let (iteration, policies) = self.policies_at_or_before(iteration)?;
        Some(Cast::validating(&self.spec, policies, iteration))
    }

    /// Of a finished run, on its test episodes: the best policy among the other members' best,
    /// or one member's best alone. While it trains: that member's current policy alone.
    pub(crate) fn best_cast(&self, member: Option<usize>) -> Option<Cast> {
        let Some(finding) = self.finding() else {
            let mut cast = self.current_cast();
            cast.actors.retain(|actor| !actor.ghost && Some(actor.member) == member);
            return Some(cast).filter(|cast| !cast.actors.is_empty());
        };
        let lead = member.map_or(Some(&finding.best), |member| finding.members.get(member))?;
        let others =
            finding.members.iter().filter(|kept| member.is_none() && kept.member != lead.member);
        let actors = [lead].into_iter().chain(others);
        Some(Cast {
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
    pub(crate) fn archived_cast(&self, place: usize) -> Option<Cast> {
        let specimen = self.learner.method()?.archive().get(place)?.as_ref()?;
        let actors = vec![Actor::new(specimen.policy.clone(), specimen.member, false)];
        Some(Cast::in_training(&self.spec, actors, specimen.iteration - 1, specimen.iteration))
    }

    /// Whether the method seeks different behaviour, so that its map is worth a look.
    pub(crate) fn seeks_diversity(&self) -> bool {
        self.spec.method.control.is_some()
    }

    pub(crate) fn behaviour_map(&self) -> BehaviourMap {
        let Some(method) = self.learner.method() else { return BehaviourMap::default() };
        let (landings, members) = match (self.learner.played(), &self.saved_glimpse) {
            (Some(batch), _) => landings(&self.spec, batch),
            (None, Some(glimpse)) => (glimpse.landings.clone(), glimpse.members.clone()),
            (None, None) => return BehaviourMap::default(),
        };
        let marks = method.archive().iter().enumerate().filter_map(|(place, specimen)| {
            specimen.as_ref().map(|kept| Mark {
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
