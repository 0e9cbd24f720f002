//! Behaviours and embeddings of a batch that has been played.

use crate::env::{Descriptor, EpisodeEnd};
use crate::method::Embedding;
use crate::rollout::{Batch, Record, Task, Transition, probe_actions, trace};
use evotab_math::lanes::Lanes;
use evotab_math::matrix::Matrix;
use evotab_math::parallel;
use evotab_math::random::{Draw, Key, Purpose};

/// Keeps a runaway episode's numbers where their squares are finite.
const LARGEST: f32 = 1e12;

/// For each policy, the mean over its finite episodes of what a describer writes.
fn averaged<D: FnMut(&EpisodeEnd, &mut [f32])>(
    batch: &Batch,
    size: usize,
    describer: impl Fn() -> D + Sync,
) -> Matrix {
    const SHARE: usize = 128;
    let mut means = Matrix::zeros(batch.policies.len(), size);
    parallel::fill(means.values_mut(), SHARE * size, |share, rows| {
        let (mut observation, mut values, mut describe) =
            (Vec::new(), vec![0.0; size], describer());
        for (policy, row) in (share * SHARE..).zip(rows.chunks_mut(size)) {
            let sound = batch.episodes_of(policy).filter(|record| record.total_reward().is_some());
            let count = sound.clone().count() as f32;
            for record in sound {
                let offsets = record.offsets().iter().zip(&batch.policies.scaling(policy).mean);
                observation.clear();
                observation.extend(offsets.map(|(sum, mean)| mean + sum / record.steps() as f32));
                let end =
                    EpisodeEnd { state: record.final_state(), mean_observation: &observation };
                describe(&end, &mut values);
                for (sum, value) in row.iter_mut().zip(&values) {
                    let finite = if value.is_nan() { 0.0 } else { value.within(LARGEST) };
                    *sum += finite / count;
                }
            }
        }
    });
    means
}

/// Each policy's behaviour descriptor, as shares of its axes.
pub(super) fn descriptors(task: &Task, batch: &Batch) -> Matrix {
    let descriptors = &task.env.behaviour.descriptors;
    averaged(batch, descriptors.len(), || {
        |ending: &EpisodeEnd, shares: &mut [f32]| {
            for (share, Descriptor { axis, measure }) in shares.iter_mut().zip(descriptors) {
                *share = (measure(ending) - axis.low) / (axis.high - axis.low);
            }
        }
    })
}

pub(super) fn on_the_map(task: &Task, descriptors: &Matrix) -> Vec<[f32; 2]> {
    descriptors.rows().map(|row| task.env.behaviour.mapped().map(|index| row[index])).collect()
}

/// Observations drawn uniformly from all the steps of the first `candidates` policies. They
/// are found by replaying, which costs less than keeping every step would.
pub(super) fn draw_probes(
    task: &Task,
    batch: &Batch,
    candidates: usize,
    key: Key,
    count: usize,
) -> Matrix {
    let running_total = |total: &mut u64, record: Record| {
        *total += u64::from(record.steps());
        Some(*total)
    };
    let ends: Vec<u64> = batch.records(0..candidates).scan(0, running_total).collect();
    let policies = &batch.policies;
    let mut probes = Matrix::zeros(count, task.observations());
    parallel::fill(probes.values_mut(), task.observations(), |index, probe| {
        let step = key.purpose(Purpose::Probes).stream(index).below(ends[ends.len() - 1]);
        let slot = ends.partition_point(|&end| end <= step);
        let start = slot.checked_sub(1).map_or(0, |before| ends[before]);
        let (policy, episode) =
            (policies.policy(slot / policies.episodes), (slot % policies.episodes) as u32);
        let visited = trace(task, &policy, policies.key, episode, policies.conditions)
            .nth((step - start) as usize);
        if let Some(visited) = visited.filter(Transition::is_finite) {
            probe.copy_from_slice(&visited.observation);
        }
    });
    probes
}

/// A row for each policy, with coordinates of about unit size.
pub(super) fn embeddings(
    kind: Embedding,
    task: &Task,
    batch: &Batch,
    mut descriptors: Matrix,
    probes: &Matrix,
) -> Matrix {
    let typical = |observation: &[f32], row: &mut [f32]| {
        for ((value, obs), known) in row.iter_mut().zip(observation).zip(&task.env.observations) {
            *value = obs / known.scale;
        }
    };
    match kind {
        Embedding::Behaviour if task.env.behaviour.spatial => {
            // The axes of a place have one unit, so distances must keep their proportions.
            let axes = task.env.behaviour.descriptors.iter().map(|it| &it.axis);
            let spans: Vec<f32> = axes.map(|axis| axis.high - axis.low).collect();
            for (share, span) in descriptors.values_mut().iter_mut().zip(spans.iter().cycle()) {
                *share *= span / spans[0];
            }
            descriptors
        }
        Embedding::Behaviour => descriptors,
        Embedding::FinalState => averaged(batch, task.observations(), || {
            let mut observe = task.observer();
            move |ending: &EpisodeEnd, row: &mut [f32]| typical(&observe(ending.state), row)
        }),
        Embedding::MeanState => averaged(batch, task.observations(), || {
            |ending: &EpisodeEnd, row: &mut [f32]| typical(ending.mean_observation, row)
        }),
        Embedding::Actions { .. } => probe_actions(task.architecture(), &batch.policies, probes)
            .map(|value| value.within(LARGEST)),
    }
}
