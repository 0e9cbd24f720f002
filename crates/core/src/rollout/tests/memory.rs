//! An actor's memory must follow its episode from lane to lane and from thread to thread.

use super::{key, random_policies, task};
use crate::policy::{Actor, NewWeights};
use crate::rollout::runner::{NewActor, policy_actor};
use crate::rollout::workers::Workers;
use crate::rollout::{Budget, PolicyBatch, Task};
use evotab_math::lanes::Lanes;
use evotab_math::parallel::Threads;
use evotab_math::random::EpisodeRng;
use evotab_math::{Mask, Wide};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

static ACTORS: AtomicU32 = AtomicU32::new(0);
static CHANGED_LANE: AtomicBool = AtomicBool::new(false);
static CHANGED_THREAD: AtomicBool = AtomicBool::new(false);

/// Shows a policy the sum of all its earlier inputs too. The two flags can break it on purpose.
struct Recurrent<const RESETS: bool, const MOVES: bool> {
    policy: Box<dyn Actor>,
    id: f32,
    sums: Vec<Wide>,
    /// The lane, the actor and the thread in which each episode started.
    origin: [Wide; 3],
}

impl<const RESETS: bool, const MOVES: bool> Recurrent<RESETS, MOVES> {
    fn boxed(task: &Task, batch: &PolicyBatch, lanes: usize) -> Box<dyn Actor> {
        Box::new(Self {
            policy: policy_actor(task, batch, lanes),
            id: ACTORS.fetch_add(1, Relaxed) as f32,
            sums: vec![Wide::splat(0.0); task.observations()],
            origin: [Wide::splat(0.0); 3],
        })
    }

    fn here(&self) -> [Wide; 3] {
        let thread = rayon::current_thread_index().unwrap_or(0) as f32;
        [Wide::from_fn(|lane| lane as f32), Wide::splat(self.id), Wide::splat(thread)]
    }
}

impl<const RESETS: bool, const MOVES: bool> Actor for Recurrent<RESETS, MOVES> {
    fn act(&mut self, inputs: &[Wide], action: &mut [Wide], rng: &EpisodeRng, live: Mask) {
        let here = self.here();
        for lane in live.set_lanes() {
            let [new_lane, new_actor, new_thread] =
                [0, 1, 2].map(|part| self.origin[part].lane(lane) != here[part].lane(lane));
            CHANGED_LANE.fetch_or(new_lane, Relaxed);
            CHANGED_THREAD.fetch_or(new_actor && new_thread, Relaxed);
        }
        let seen: Vec<Wide> =
            inputs.iter().zip(&self.sums).map(|(&now, &past)| now + past * 0.01).collect();
        self.sums.iter_mut().zip(inputs).for_each(|(sum, &input)| *sum = *sum + input);
        self.policy.act(&seen, action, rng, live);
    }

    fn reset(&mut self, lanes: Mask) {
        let here = self.here();
        self.origin.iter_mut().zip(here).for_each(|(own, it)| *own = Wide::select(lanes, it, *own));
        self.sums.iter_mut().filter(|_| RESETS).for_each(|sum| *sum = sum.masked(!lanes));
    }

    fn visit_memory(&mut self, visit: &mut dyn FnMut(&mut Wide)) {
        self.sums.iter_mut().filter(|_| MOVES).chain(&mut self.origin).for_each(visit);
    }

    fn load(&mut self, weights: &NewWeights) {
        self.policy.load(weights);
    }
}

#[test]
fn an_actor_with_memory_plays_a_batch_to_the_bits_of_each_episode_alone() {
    // The cheetah's episodes all last to the horizon, and the hopper's end at different times.
    for env in ["HalfCheetah", "Hopper&healthy-angle-max=9&healthy-z-min=0.4"] {
        let task = task(&format!("env={env}&algo=es&policy=linear&horizon=260"));
        let mut policies = random_policies(&task, 14);
        policies.iter_mut().flat_map(|it| &mut it.weights).for_each(|weight| *weight *= 0.05);
        let batch = PolicyBatch::of(&policies, key(), 3);
        let records = |new_actor: NewActor, slots: Range<usize>, threads, budget| {
            let mut records = vec![Vec::new(); slots.len()];
            let mut workers = Workers::new(slots.clone(), false);
            workers.new_actor = new_actor;
            Threads::new(threads).run(|| {
                while !workers.play(&task, &batch, &mut Budget::of(budget), &mut |slot, it, _| {
                    records[slot - slots.start] = it.iter().map(|value| value.to_bits()).collect();
                }) {}
            });
            records
        };
        let sound = Recurrent::<true, true>::boxed;
        let alone: Vec<Vec<u32>> =
            (0..42).flat_map(|slot| records(sound, slot..slot + 1, 1, u64::MAX)).collect();
        CHANGED_LANE.store(false, Relaxed);
        for threads in [1, 2, 5] {
            for budget in [1, 9_000_000, u64::MAX] {
                let found = records(sound, 0..42, threads, budget);
                assert!(found == alone, "{env} on {threads} threads with a budget of {budget}");
            }
        }
        assert!(CHANGED_LANE.load(Relaxed), "{env}: no episode changed lanes");
        let has_changed_thread = CHANGED_THREAD.load(Relaxed);
        for broken in [Recurrent::<false, true>::boxed, Recurrent::<true, false>::boxed] {
            assert!(records(broken, 0..42, 1, u64::MAX) != alone, "{env}: memory plays no part");
        }
        assert!(has_changed_thread || env != "HalfCheetah", "no episode changed threads");
    }
}
