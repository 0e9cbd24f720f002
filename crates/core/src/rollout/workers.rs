//! Shares a batch's episodes among threads. Results are kept by slot, so the order changes no bit.
//!
//! Each thread has a worker with up to 16 lanes, and a lane whose episode ends takes the next one
//! from a shared queue. If the environment lets episodes change lanes, three more things keep the
//! lanes busy. A batch's last episodes are time-sliced, so that they end together. The episodes
//! that remain are packed into the first lanes, so that whole vectors fall idle and are skipped.
//! And a worker gives half of its episodes to one that has none.

use super::queue::{Paused, Queue};
use super::runner::{EnvRunner, NewActor, policy_actor};
use super::trajectory::{Trajectory, keep_step};
use super::{Budget, PolicyBatch, Task};
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::{Mask, Vector, parallel};
use std::mem::take;
use std::ops::Range;

/// Results have room for this many episodes at first, because threads share one allocator in wasm.
const USUAL_SHARE: usize = 160;

/// Takes the slot, the record and any trajectory of an episode that has ended.
type Keep<'a> = &'a mut dyn FnMut(usize, &[f32], Option<Trajectory>);

/// Episodes go on from one call of [`Self::play`] to the next, so a call is short at any horizon.
pub(super) struct Workers {
    pub new_actor: NewActor,
    queue: Queue,
    keeps_steps: bool,
    /// Each worker is made on the thread that first needs it.
    all: Vec<Option<Box<Worker>>>,
    lanes_each: usize,
}

impl Workers {
    pub(super) fn new(slots: Range<usize>, keeps_steps: bool) -> Self {
        let queue = Queue::new(slots);
        Self { new_actor: policy_actor, queue, keeps_steps, all: Vec::new(), lanes_each: 0 }
    }

    /// If there are only a few episodes, they are spread over the threads in whole vectors.
    fn add_workers(&mut self, task: &Task) {
        let (left, fewest) = (self.queue.left(), task.env.lanes.min(Vector::WIDTH));
        let wanted = parallel::thread_count().min(left.div_ceil(fewest));
        if self.all.is_empty() {
            let share = left.div_ceil(wanted.max(1));
            self.lanes_each = share.next_multiple_of(fewest).min(task.env.lanes);
        }
        self.all.resize_with(wanted.max(self.all.len()), || None);
    }

    /// Plays as far as the budget reaches, and says whether all episodes have ended.
    pub(super) fn play(
        &mut self,
        task: &Task,
        batch: &PolicyBatch,
        budget: &mut Budget,
        keep: Keep,
    ) -> bool {
        self.add_workers(task);
        let Self { new_actor, queue, keeps_steps, all, lanes_each: lanes } = self;
        let cost = task.step_cost() * batch.conditions.slowdown() * *lanes as u64;
        let steps = budget.affordable(cost * all.len() as u64, i32::MAX as usize) as u32;
        let all_lanes = all.len() * *lanes;
        queue.open();
        parallel::fill(all, 1, |_, worker| {
            let worker = worker[0].get_or_insert_with(|| {
                let runner = EnvRunner::new(task, batch, new_actor(task, batch, *lanes));
                Box::new(Worker::new(task, runner, *lanes, *keeps_steps))
            });
            queue.attend(|| worker.play(batch, queue, steps, all_lanes));
        });
        for worker in all.iter_mut().flatten() {
            budget.spend(u64::from(worker.steps) * cost);
            let mut trajectories = worker.trajectories.drain(..);
            let records = worker.records.chunks(task.record_size());
            for (slot, record) in worker.finished.drain(..).zip(records) {
                keep(slot, record, trajectories.next());
            }
            worker.records.clear();
        }
        let is_complete = queue.left() == 0 && !all.iter().flatten().any(|it| it.live().any());
        if is_complete {
            all.clear();
        }
        is_complete
    }
}

/// How many steps episodes keep their lanes while others wait, as in round-robin scheduling.
struct TimeSlice {
    length: u64,
    taken: u64,
}

impl TimeSlice {
    /// It is long enough that changing lanes costs little beside the steps.
    fn of(task: &Task) -> Self {
        const MULTIPLICATIONS: u64 = 1_000_000;
        Self { length: (MULTIPLICATIONS / task.step_cost()).max(100), taken: 0 }
    }
}

struct Worker {
    runner: EnvRunner,
    lanes: usize,
    /// Each lane's trajectory so far. It is empty unless steps are kept.
    open: Vec<Trajectory>,
    may_fuse: bool,
    /// None if episodes cannot change lanes.
    time_slice: Option<TimeSlice>,
    /// The steps that were taken in this call, and the episodes that ended in it.
    steps: u32,
    finished: Vec<usize>,
    records: Vec<f32>,
    trajectories: Vec<Trajectory>,
}

impl Worker {
    fn new(task: &Task, mut runner: EnvRunner, lanes: usize, keeps_steps: bool) -> Self {
        let can_move = runner.episodes.env.visit_memory(&mut |_| {});
        Self {
            runner,
            lanes,
            open: vec![Trajectory::default(); if keeps_steps { lanes } else { 0 }],
            may_fuse: !keeps_steps,
            time_slice: can_move.then(|| TimeSlice::of(task)),
            steps: 0,
            finished: Vec::with_capacity(USUAL_SHARE),
            records: Vec::with_capacity(USUAL_SHARE * task.record_size()),
            trajectories: Vec::new(),
        }
    }

    #[inline(always)]
    fn live(&self) -> Mask {
        self.runner.episodes.live()
    }

    fn idle(&self) -> impl Iterator<Item = usize> + Clone + use<> {
        let lanes = self.lanes;
        (!self.live()).set_lanes().take_while(move |&lane| lane < lanes)
    }

    /// How many vectors its episodes need once they are packed.
    fn vectors(&self) -> usize {
        self.live().set_lanes().count().div_ceil(Vector::WIDTH)
    }

    /// Lifts out the episodes in this lane and in those after it.
    fn pause_from(&mut self, first: usize) -> Vec<Paused> {
        let lanes = self.live().set_lanes().filter(|&lane| lane >= first);
        let pause = |lane: usize| Paused {
            slot: self.runner.slots[lane].unwrap_or_default(),
            memory: self.runner.pause(lane),
            trajectory: self.open.get_mut(lane).map(take).unwrap_or_default(),
        };
        lanes.map(pause).collect()
    }

    /// There must be an idle lane for each of these episodes.
    fn resume(&mut self, batch: &PolicyBatch, paused: Vec<Paused>) {
        let lanes = self.idle();
        self.runner.start(batch, &mut lanes.clone().zip(paused.iter().map(|it| it.slot)));
        for (lane, Paused { memory, trajectory, .. }) in lanes.zip(paused) {
            self.runner.resume(lane, memory);
            if let Some(open) = self.open.get_mut(lane) {
                *open = trajectory;
            }
        }
    }

    /// Fills the idle lanes, after sending `given` to the back of the queue.
    fn refill(&mut self, batch: &PolicyBatch, queue: &Queue, given: Vec<Paused>) {
        let idle = self.idle();
        self.runner.start(batch, &mut idle.clone().zip(queue.take_fresh(idle.count())));
        if self.time_slice.is_some() {
            self.resume(batch, queue.exchange(given, self.idle().count()));
            let stragglers = self.pause_from(self.vectors() * Vector::WIDTH);
            self.resume(batch, stragglers);
        }
    }

    /// Gives episodes up at the end of a time slice, or to an idle worker. Time slices only count
    /// near the end of a batch, once no more episodes wait than all workers have lanes.
    fn balance(&mut self, batch: &PolicyBatch, queue: &Queue, all_lanes: usize) {
        let Some(TimeSlice { length, taken }) = &mut self.time_slice else { return };
        *taken = (*taken + 1) % *length;
        if *taken == 0 && (1..=all_lanes).contains(&queue.left()) {
            let all = self.pause_from(0);
            self.refill(batch, queue, all);
        } else if queue.has_idle_worker() && self.vectors() > 1 {
            queue.exchange(self.pause_from(self.vectors().div_ceil(2) * Vector::WIDTH), 0);
        }
    }

    /// Takes between one and `most` steps, and returns the lanes whose episodes are done.
    fn advance(&mut self, most: u32) -> Mask {
        let EnvRunner { episodes, actor, .. } = &mut self.runner;
        if self.may_fuse {
            if let Some((taken, done)) = episodes.play_fused(&mut **actor, most) {
                self.steps += taken;
                return done;
            }
            self.may_fuse = false;
        }
        episodes.observe_and_perturb(&mut **actor);
        let (reward, dones) = episodes.step(&mut **actor);
        if !self.open.is_empty() {
            keep_step(&mut self.open, episodes, actor.samples(), reward, dones);
        }
        self.steps += 1;
        dones.done
    }

    /// Plays until it has taken this many steps, or another worker has.
    fn play(&mut self, batch: &PolicyBatch, queue: &Queue, steps: u32, all_lanes: usize) {
        self.steps = 0;
        let mut has_room = true;
        loop {
            if has_room {
                self.refill(batch, queue, Vec::new());
            }
            if self.steps >= steps {
                return queue.close();
            }
            if self.steps > 0 && queue.is_closed() {
                return;
            }
            if !self.live().any() {
                has_room = self.time_slice.is_some() && queue.wait();
                if has_room { continue } else { return }
            }
            let done = self.advance(steps - self.steps);
            has_room = done.any();
            if has_room {
                self.runner.episodes.env.conclude(done);
                for lane in done.set_lanes() {
                    self.finished.extend(self.runner.slots[lane]);
                    self.runner.episodes.record(lane, &mut self.records);
                    self.trajectories.extend(self.open.get_mut(lane).map(take));
                }
            } else {
                self.balance(batch, queue, all_lanes);
            }
        }
    }
}
