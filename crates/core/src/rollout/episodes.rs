//! An episode in each lane, each with a clock of its own. Every step of any run is taken here.

use super::perturbed::Perturbed;
use super::{Conditions, Task};
use crate::env::{StepContext, Totals, VectorEnv};
use crate::policy::BatchedPolicy;
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::random::{EpisodeRng, Key};
use evotab_math::{Mask, Wide};

/// An `f32` sum of more terms loses too much: a million times 0.1 comes to 100,958.
const LONGEST_PLAIN_SUM: u32 = 10_000;
/// Under a longer horizon, an episode is summed in stretches of this many steps.
const STRETCH: u32 = 1000;

pub(super) struct Episodes {
    pub env: Box<dyn VectorEnv>,
    pub context: StepContext,
    /// Of the stretch under way.
    pub totals: Totals,
    /// Those of the earlier stretches, in the order of [`sums`]. Empty under a short horizon.
    earlier: Vec<Wide>,
    /// As it was last observed.
    pub obs: Vec<Wide>,
}

/// Of the lanes that took a step.
#[derive(Clone, Copy)]
pub(super) struct Endings {
    pub terminated: Mask,
    /// Terminated, or truncated by the task or the time limit. They are no longer live.
    pub over: Mask,
}

pub(super) fn first_lane(values: &[Wide]) -> Vec<f32> {
    values.iter().map(|value| value.lane(0)).collect()
}

fn sums(totals: &mut Totals) -> impl Iterator<Item = &mut Wide> {
    [&mut totals.reward].into_iter().chain(&mut totals.offsets).chain(&mut totals.squares)
}

impl Episodes {
    /// With no lane live.
    pub(super) fn new(task: &Task, key: Key, conditions: Conditions) -> Self {
        let (zero, nobody) = (Wide::splat(0.0), Mask::splat(0));
        let obs = vec![zero; task.observations()];
        let rng = EpisodeRng::new(key, nobody);
        Self {
            env: Perturbed::around((task.factory)(), &task.env, conditions),
            context: StepContext { rng, steps: zero, horizon: task.horizon(), live: nobody },
            totals: Totals { reward: zero, offsets: obs.clone(), squares: obs.clone() },
            earlier: vec![
                zero;
                if task.horizon() > LONGEST_PLAIN_SUM { 1 + 2 * obs.len() } else { 0 }
            ],
            obs,
        }
    }

    /// This episode, in the first lane.
    pub(super) fn single(task: &Task, key: Key, episode: u32) -> Self {
        let mut episodes = Self::new(task, key, Conditions::default());
        episodes.start(
            Mask::from_fn(|lane| if lane == 0 { u32::MAX } else { 0 }),
            Mask::splat(episode),
        );
        episodes
    }

    /// Starts in each of these lanes the episode with that number.
    pub(super) fn start(&mut self, lanes: Mask, numbers: Mask) {
        let Self { env, context, totals, earlier, .. } = self;
        let fresh = |new: Mask, old: Mask| new & lanes | old & !lanes;
        context.rng.episode = fresh(numbers, context.rng.episode);
        context.rng.step = fresh(Mask::splat(1), context.rng.step);
        context.live = context.live | lanes;
        env.reset(lanes, &EpisodeRng::new(context.rng.key, context.rng.episode));
        let counts = sums(totals).chain(earlier).chain([&mut context.steps]);
        counts.for_each(|sum| *sum = sum.masked(!lanes));
    }

    fn visit_memory(&mut self, visit: &mut dyn FnMut(&mut Wide)) {
        let Self { env, context, totals, earlier, .. } = self;
        env.visit_memory(visit);
        let mut drawn = Wide::from_bits(context.rng.step);
        sums(totals).chain(earlier).chain([&mut context.steps, &mut drawn]).for_each(visit);
        context.rng.step = drawn.to_bits();
    }

    /// Frees a lane, and gives what its episode needs to go on.
    pub(super) fn pause(&mut self, lane: usize) -> Vec<f32> {
        let mut memory = Vec::with_capacity(8 * self.obs.len());
        self.visit_memory(&mut |value| memory.push(value.lane(lane)));
        self.context.live.set_lane(lane, 0);
        memory
    }

    /// In a lane that has just started the same episode afresh.
    pub(super) fn resume(&mut self, lane: usize, memory: &[f32]) {
        let mut memory = memory.iter();
        self.visit_memory(&mut |value| {
            memory.next().into_iter().for_each(|&it| value.set_lane(lane, it))
        });
    }

    pub(super) fn set_state(&mut self, state: &[f32]) {
        self.env.state_mut().iter_mut().zip(state).for_each(|(own, &it)| *own = Wide::splat(it));
    }

    pub(super) fn observe(&mut self) -> &[Wide] {
        self.env.observe(&mut self.obs);
        &self.obs
    }

    #[inline(always)]
    fn count(&mut self, steps: u32, terminated: Mask) -> Endings {
        let context = &mut self.context;
        context.rng.step = context.rng.step.wrapping_add(Mask::splat(steps));
        context.steps = context.steps + steps as f32;
        let over = (terminated | context.steps.not_below(Wide::splat(context.horizon as f32)))
            & context.live;
        context.live = context.live & !over;
        if !self.earlier.is_empty() {
            self.close_stretches(over);
        }
        Endings { terminated: terminated & over, over }
    }

    /// Sets the totals aside where a stretch is complete, and makes them whole where an episode is.
    #[cold]
    fn close_stretches(&mut self, over: Mask) {
        let Self { context, totals, earlier, .. } = self;
        let is_due = |lane| (context.steps.lane(lane) as u32).is_multiple_of(STRETCH);
        let due = Mask::from_fn(|lane| if is_due(lane) { u32::MAX } else { 0 }) & context.live;
        if (due | over).any() {
            for (sum, earlier) in sums(totals).zip(earlier) {
                *earlier = Wide::select(due | over, *earlier + *sum, *earlier);
                *sum = Wide::select(over, *earlier, sum.masked(!due));
            }
        }
    }

    /// Gives the rewards too.
    #[inline(always)]
    pub(super) fn step(&mut self, action: &[Wide]) -> (Wide, Endings) {
        let stepped = self.env.step(action, &self.context);
        self.totals.reward = self.totals.reward + stepped.reward;
        let mut endings = self.count(1, stepped.terminated.unwrap_or(Mask::splat(0)));
        if endings.terminated.any() {
            endings.terminated = endings.terminated & !self.env.truncated();
        }
        (stepped.reward, endings)
    }

    /// As [`VectorEnv::play_fused`], up to the first time limit or end of a stretch. Gives the
    /// steps, and the lanes whose episodes are over.
    pub(super) fn play_fused(
        &mut self,
        policy: &mut BatchedPolicy,
        most: u32,
    ) -> Option<(u32, Mask)> {
        let StepContext { steps, horizon, live, .. } = self.context;
        let stretch = if self.earlier.is_empty() { horizon } else { STRETCH };
        let room = |taken: u32| (horizon - taken).min(stretch - taken % stretch);
        let most = live.set_lanes().map(|lane| room(steps.lane(lane) as u32)).min()?.min(most);
        let (taken, ended) = self.env.play_fused(policy, &self.context, &mut self.totals, most)?;
        Some((taken, self.count(taken, ended).over))
    }

    /// Adds a lane's [`Record`](super::Record) to these.
    pub(super) fn record(&self, lane: usize, records: &mut Vec<f32>) {
        let Totals { reward, offsets, squares } = &self.totals;
        records.extend([reward.lane(lane), self.context.steps.lane(lane)]);
        for part in [self.env.state(), offsets, squares] {
            records.extend(part.iter().map(|value| value.lane(lane)));
        }
    }
}
