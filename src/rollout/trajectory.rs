//! An episode with every step kept, for a method that learns from steps.

use super::Record;
use super::episodes::Endings;
use super::runner::EnvRunner;
use crate::math::lanes::{Bits, Lanes};
use crate::math::{Mask, Wide};

/// Its steps follow each other, row after row.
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
    pub(super) record: Vec<f32>,
}

impl Trajectory {
    pub(crate) fn record(&self) -> Record<'_> {
        Record::new(&self.record, self.inputs.len() / self.rewards.len())
    }
}

fn of_lane(values: &[Wide], lane: usize) -> impl Iterator<Item = f32> {
    values.iter().map(move |value| value.lane(lane))
}

/// Adds the step that was just taken to each lane's trajectory.
pub(super) fn keep_step(
    all: &mut [Trajectory],
    runner: &mut EnvRunner,
    reward: Wide,
    endings: Endings,
) {
    let EnvRunner { episodes, policy, .. } = runner;
    for lane in (episodes.tick.live | endings.over).set_lanes() {
        let own = &mut all[lane];
        own.inputs.extend(of_lane(&policy.inputs, lane));
        own.drawn.extend(of_lane(&policy.drawn, lane));
        own.rewards.push(reward.lane(lane));
        own.effort +=
            of_lane(&policy.action, lane).map(|it| f64::from(it) * f64::from(it)).sum::<f64>();
    }
    let truncated: Mask = endings.over & !endings.terminated;
    if truncated.any() {
        policy.filter(episodes.observe());
        for lane in truncated.set_lanes() {
            all[lane].final_inputs = of_lane(&policy.inputs, lane).collect();
        }
    }
}
