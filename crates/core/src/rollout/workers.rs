//! Shares a batch's episodes among threads. Results are kept by slot, so the order changes no bit.

use super::queue::Queue;
use super::trajectory::Trajectory;
use super::worker::Worker;
use super::{Budget, PolicyBatch, Task};
use evotab_math::lanes::Lanes;
use evotab_math::{Vector, parallel};
use std::ops::Range;

/// Takes the slot, the record and any trajectory of an episode that has ended.
type Keep<'a> = &'a mut dyn FnMut(usize, &[f32], Option<Trajectory>);

/// Episodes go on from one slice to the next, so a slice is short at any horizon.
pub(super) struct Workers {
    queue: Queue,
    keeps_steps: bool,
    /// Each is made on the thread that first needs it.
    all: Vec<Option<Box<Worker>>>,
    /// That each uses.
    lanes: usize,
}

impl Workers {
    pub(super) fn new(slots: Range<usize>, keeps_steps: bool) -> Self {
        Self { queue: Queue::new(slots), keeps_steps, all: Vec::new(), lanes: 0 }
    }

    /// A few episodes are spread over the threads, in whole vectors.
    fn hire(&mut self, task: &Task) {
        let (left, fewest) = (self.queue.left(), task.env.lanes.min(Vector::WIDTH));
        let wanted = parallel::thread_count().min(left.div_ceil(fewest));
        if self.all.is_empty() {
            self.lanes = left.div_ceil(wanted.max(1)).next_multiple_of(fewest).min(task.env.lanes);
        }
        self.all.resize_with(wanted.max(self.all.len()), || None);
    }

    /// Plays on, and says whether all episodes have ended.
    pub(super) fn play(
        &mut self,
        task: &Task,
        batch: &PolicyBatch,
        budget: &mut Budget,
        keep: Keep,
    ) -> bool {
        self.hire(task);
        let Self { queue, keeps_steps, all, lanes } = self;
        let cost = task.step_cost() * batch.conditions.slowdown() * *lanes as u64;
        let steps = budget.affordable(cost * all.len() as u64, i32::MAX as usize) as u32;
        let all_lanes = all.len() * *lanes;
        queue.open_slice();
        parallel::fill(all, 1, |_, worker| {
            let new = || Box::new(Worker::new(task, batch, *lanes, *keeps_steps));
            let worker = worker[0].get_or_insert_with(new);
            queue.attend(|| worker.play(batch, queue, steps, all_lanes));
        });
        for worker in all.iter_mut().flatten() {
            budget.spend(u64::from(worker.steps) * cost);
            let mut trajectories = worker.trajectories.drain(..);
            for (slot, record) in
                worker.finished.drain(..).zip(worker.records.chunks(task.record_size()))
            {
                keep(slot, record, trajectories.next());
            }
            worker.records.clear();
        }
        let is_complete = queue.left() == 0 && !all.iter().flatten().any(|worker| worker.is_busy());
        if is_complete {
            all.clear();
        }
        is_complete
    }
}
