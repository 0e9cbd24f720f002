//! Episodes, with the policy that plays each lane.

use super::episodes::{Endings, Episodes};
use super::perturbed::EXPLORATION;
use super::{Conditions, PolicyBatch, Task};
use crate::policy::{Arrivals, BatchedPolicy};
use crate::space::Actions;
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::{Mask, Wide};

pub(super) struct EnvRunner {
    pub episodes: Episodes,
    pub policy: BatchedPolicy,
    conditions: Conditions,
    /// For random actions.
    drawn_from: Option<Actions>,
    /// The slot that each lane plays, or last played.
    pub slots: [Option<usize>; Wide::WIDTH],
}

impl EnvRunner {
    /// For the first so many lanes.
    pub(super) fn new(task: &Task, batch: &PolicyBatch, lanes: usize) -> Self {
        Self {
            episodes: Episodes::new(task, batch.key, batch.conditions),
            policy: BatchedPolicy::new(task.architecture(), lanes),
            conditions: batch.conditions,
            drawn_from: batch.conditions.is_random.then(|| task.env.actions.clone()),
            slots: [None; Wide::WIDTH],
        }
    }

    /// Starts each slot in its lane.
    pub(super) fn start(
        &mut self,
        batch: &PolicyBatch,
        slots: &mut dyn Iterator<Item = (usize, usize)>,
    ) {
        let (mut lanes, mut numbers) = (Mask::splat(0), Mask::splat(0));
        let mut arrivals: Arrivals = [None; Wide::WIDTH];
        for (lane, slot) in slots {
            let policy = slot / batch.episodes;
            let before = self.slots[lane].replace(slot).map(|slot| slot / batch.episodes);
            arrivals[lane] = (before != Some(policy)).then(|| batch.weights.row(policy));
            if before.is_none_or(|before| batch.members[before] != batch.members[policy]) {
                self.policy.load_filter(lane, batch.scaling(policy));
            }
            lanes.set_lane(lane, u32::MAX);
            numbers.set_lane(lane, (slot % batch.episodes) as u32);
        }
        if lanes.any() {
            self.policy.load_weights(&arrivals);
            self.episodes.start(lanes, numbers);
        }
        self.policy.attend_to(self.episodes.context.live);
    }

    /// The first half of a step: perturbs, and observes. Gives the lanes that were perturbed.
    pub(super) fn observe(&mut self) -> Mask {
        let Self { episodes: Episodes { env, context, totals, obs, .. }, policy, .. } = self;
        env.observe(obs);
        let perturbed = match self.conditions.perturbation {
            Some(_) => env.perturb(context, obs, &mut |obs, found| policy.weakness(obs, found)),
            None => Mask::splat(0),
        };
        let sums = totals.offsets.iter_mut().zip(&mut totals.squares);
        let filters = policy.mean.iter().zip(&policy.scale);
        for (((input, &value), (sum, squares)), (&mean, &scale)) in
            policy.inputs.iter_mut().zip(&*obs).zip(sums).zip(filters)
        {
            let offset = value - mean;
            (*sum, *squares, *input) = (*sum + offset, *squares + offset * offset, offset * scale);
        }
        perturbed
    }

    /// The second half: acts, and steps. Gives the rewards too.
    #[inline(always)]
    pub(super) fn act(&mut self) -> (Wide, Endings) {
        match self.conditions.exploring {
            Some(name) => self.policy.explore(self.episodes.context.rng.apart(EXPLORATION + name)),
            None => match &self.drawn_from {
                Some(space) => space
                    .draw(self.episodes.context.rng.apart(EXPLORATION), &mut self.policy.action),
                None => self.policy.act(),
            },
        }
        self.episodes.step(&self.policy.action)
    }
}
