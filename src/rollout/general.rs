//! What the general loop's episodes are played for: their records, or every step of them.

use super::episodes::{Episodes, is_set};
use super::worlds::Mask;
use super::{Budget, PolicyBatch, Record, Task};
use crate::math::lanes::{Bits, Lanes};
use crate::math::{Narrow, parallel};

/// Plays a pack from the `first` slot on, and fills its records. After each step, `watch` gets
/// the lanes that took it and their rewards.
fn play_pack(
    task: &dyn Task,
    policies: &PolicyBatch,
    first: usize,
    records: &mut [f32],
    mut watch: impl FnMut(&Episodes, Mask, Narrow),
) {
    let size = task.record_size();
    let mut episodes = Episodes::new(task, policies, first..first + records.len() / size);
    let mut fields = vec![Narrow::splat(0.0); size];
    let (head, sums) = fields.split_at_mut(size - 2 * task.observations());
    let (offsets, squares) = sums.split_at_mut(task.observations());
    while !episodes.is_over() {
        let live = episodes.alive;
        episodes.prepare();
        for (index, (&obs, &mean)) in episodes.obs.iter().zip(&episodes.player.mean).enumerate() {
            let offset = (obs - mean).masked(live);
            offsets[index] = offsets[index] + offset;
            squares[index] = squares[index] + offset * offset;
        }
        let reward = episodes.advance();
        head[0] = head[0] + reward.masked(live);
        head[1] = head[1] + Narrow::splat(1.0).masked(live);
        if episodes.is_over() || (live & !episodes.alive).any() {
            for (last, &value) in head[2..].iter_mut().zip(episodes.worlds.state()) {
                *last = Narrow::select(live, value, *last);
            }
        }
        watch(&episodes, live, reward);
    }
    for (lane, record) in records.chunks_exact_mut(size).enumerate() {
        record.iter_mut().zip(&fields).for_each(|(value, field)| *value = field.lane(lane));
    }
}

/// As [`Task::play`].
pub(super) fn play(task: &dyn Task, policies: &PolicyBatch, first: usize, records: &mut [f32]) {
    parallel::fill(records, task.lanes() * task.record_size(), |pack, records| {
        play_pack(task, policies, first + pack * task.lanes(), records, |_, _, _| {});
    });
}

/// An episode with its steps, row after row.
#[derive(Clone, Default)]
pub(crate) struct Trajectory {
    /// What the network was given.
    pub inputs: Vec<f32>,
    /// What an exploring policy drew, before any limit.
    pub drawn: Vec<f32>,
    pub rewards: Vec<f32>,
    /// What it would have been given next, if the time limit truncated the episode; else empty.
    pub final_inputs: Vec<f32>,
    /// The sum of the squares of all actions.
    pub effort: f64,
    record: Vec<f32>,
}

impl Trajectory {
    pub(crate) fn record(&self) -> Record<'_> {
        Record::new(&self.record, self.inputs.len() / self.rewards.len())
    }
}

/// Plays some of the first policy's episodes from the `first` on: about as many as are `wanted`,
/// but at least one, and fewer if the budget or the memory asks for that.
pub(crate) fn sample(
    task: &dyn Task,
    policies: &PolicyBatch,
    first: usize,
    wanted: usize,
    budget: &mut Budget,
) -> Vec<Trajectory> {
    const MOST_STEPS: usize = 1 << 18;
    let (horizon, cost) =
        (task.horizon() as usize, task.step_cost() * policies.conditions.slowdown());
    let count = budget.affordable(horizon as u64 * cost, wanted.min(MOST_STEPS / horizon));
    let mut trajectories = vec![
        Trajectory::default();
        count.next_multiple_of(task.lanes()).min(policies.episodes - first)
    ];
    parallel::fill(&mut trajectories, task.lanes(), |pack, trajectories| {
        let mut records = vec![0.0; trajectories.len() * task.record_size()];
        play_pack(
            task,
            policies,
            first + pack * task.lanes(),
            &mut records,
            |episodes, live, reward| {
                let (player, last) = (&episodes.player, episodes.inputs_at_time_limit());
                for (lane, trajectory) in
                    trajectories.iter_mut().enumerate().filter(|(lane, _)| is_set(live, *lane))
                {
                    trajectory.inputs.extend(player.inputs.iter().map(|input| input.lane(lane)));
                    trajectory.drawn.extend(player.drawn.iter().map(|drawn| drawn.lane(lane)));
                    trajectory.rewards.push(reward.lane(lane));
                    if !last.is_empty() && is_set(episodes.alive, lane) {
                        trajectory.final_inputs = last.iter().map(|it| it.lane(lane)).collect();
                    }
                    let action = player.action.iter().map(|action| f64::from(action.lane(lane)));
                    trajectory.effort += action.map(|action| action * action).sum::<f64>();
                }
            },
        );
        for (trajectory, record) in trajectories.iter_mut().zip(records.chunks(task.record_size()))
        {
            trajectory.record = record.to_vec();
        }
    });
    budget
        .spend(trajectories.iter().map(|trajectory| trajectory.rewards.len() as u64 * cost).sum());
    trajectories
}
