//! An episode with every step kept, for a method that learns from steps.

use super::Record;
use super::episodes::Endings;
use super::runner::EnvRunner;
use evotab_math::lanes::{Bits, Lanes};
use evotab_math::stats::smaller;
use evotab_math::{Mask, Wide};

/// Its steps follow each other, row after row.
#[derive(Clone, Default)]
pub struct Trajectory {
    /// What the network was given.
    pub inputs: Vec<f32>,
    /// What an exploring policy drew, before any limit.
    pub drawn: Vec<f32>,
    pub rewards: Vec<f32>,
    /// What it would have been given next, if the episode was truncated; else empty.
    pub final_inputs: Vec<f32>,
    /// Whether it was the task that truncated it, before the time limit.
    pub is_cut_short: bool,
    /// The sum of the squares of all actions.
    pub effort: f64,
    pub(super) record: Vec<f32>,
    pub(super) is_mended: bool,
}

impl Trajectory {
    pub fn record(&self) -> Record<'_> {
        Record::new(&self.record, self.inputs.len() / self.rewards.len())
    }

    /// Whether a method can learn from its steps.
    pub(crate) fn is_usable(&self) -> bool {
        self.is_mended || self.record().total_reward().is_some()
    }

    /// Gives a value to the rewards that are not finite, in episodes where all else is. Each
    /// counts as the lowest reward of all, and its episode as no better than any finite one.
    pub(crate) fn mend_rewards(all: &mut [Self]) {
        let sound = || all.iter().filter(|it| it.record().has_finite_course());
        let rewards = sound().flat_map(|it| &it.rewards).filter(|it| it.is_finite());
        let Some(lowest) = rewards.map(|&it| f64::from(it)).reduce(smaller) else { return };
        let lowest_return = sound().filter_map(|it| it.record().total_reward()).reduce(smaller);
        for own in all.iter_mut().filter(|it| it.record().has_finite_course()) {
            let Some(first) = own.rewards.iter().position(|it| !it.is_finite()) else { continue };
            own.rewards.iter_mut().filter(|it| !it.is_finite()).for_each(|it| *it = lowest as f32);
            let total: f64 = own.rewards.iter().map(|&it| f64::from(it)).sum();
            own.rewards[first] += lowest_return.map_or(0.0, |it| smaller(0.0, it - total)) as f32;
            own.is_mended = true;
        }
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
    for lane in (episodes.context.live | endings.over).set_lanes() {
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
            let own = &mut all[lane];
            own.final_inputs = of_lane(&policy.inputs, lane).collect();
            own.is_cut_short = own.rewards.len() < episodes.context.horizon as usize;
        }
    }
}
