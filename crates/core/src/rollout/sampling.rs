//! Some of one policy's episodes with every step kept, played a bounded slice at a time.

use super::workers::Workers;
use super::{Budget, PolicyBatch, Task, Trajectory};
use evotab_math::Vector;
use evotab_math::lanes::Lanes;

/// What the episodes may keep if all of them last to the horizon.
const MOST_NUMBERS: usize = 1 << 22;

pub struct Sampling {
    policies: PolicyBatch,
    first: usize,
    trajectories: Vec<Trajectory>,
    workers: Workers,
}

impl Sampling {
    /// Of the first policy's episodes from the `first` on: about as many as are `wanted`, but at
    /// least one, and fewer if the memory asks for that.
    pub fn new(task: &Task, policies: PolicyBatch, first: usize, wanted: usize) -> Self {
        let of_a_step = task.observations() + task.architecture().outputs() + 1;
        let affordable = (MOST_NUMBERS / of_a_step / task.horizon() as usize).max(1);
        let count = wanted
            .clamp(1, affordable)
            .next_multiple_of(task.env.lanes.min(Vector::WIDTH).min(affordable))
            .min(policies.episodes - first);
        let workers = Workers::new(first..first + count, true);
        Self { policies, first, trajectories: vec![Trajectory::default(); count], workers }
    }

    /// Plays on, and gives the episodes once all have ended.
    pub fn play(&mut self, task: &Task, budget: &mut Budget) -> Option<Vec<Trajectory>> {
        let Self { policies, first, trajectories, workers } = self;
        let keep = &mut |slot: usize, record: &[f32], steps: Option<Trajectory>| {
            trajectories[slot - *first] =
                Trajectory { record: record.to_vec(), ..steps.unwrap_or_default() };
        };
        workers.play(task, policies, budget, keep).then(|| std::mem::take(trajectories))
    }
}
