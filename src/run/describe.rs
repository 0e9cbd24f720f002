//! Behaviours and embeddings of a batch that has been played.

use crate::env::{Ending, Info};
use crate::math::lanes::Lanes;
use crate::math::matrix::Matrix;
use crate::math::parallel;
use crate::math::random::{Draw, Key, Purpose};
use crate::method::Embedding;
use crate::rollout::{Batch, Record, Task, Transition, probe_actions, trace};

/// Keeps a runaway episode's numbers where their squares are finite.
const LARGEST: f32 = 1e12;

/// For each policy, the mean over its finite episodes of what `describe` writes.
fn averaged(batch: &Batch, size: usize, describe: impl Fn(&Ending, &mut [f32]) + Sync) -> Matrix {
    const SHARE: usize = 128;
    let mut means = Matrix::zeros(batch.policies.len(), size);
    parallel::fill(means.values_mut(), SHARE * size, |share, rows| {
        let (mut observation, mut values) = (Vec::new(), vec![0.0; size]);
        for (policy, row) in (share * SHARE..).zip(rows.chunks_mut(size)) {
            let sound = batch.episodes_of(policy).filter(|record| record.total_reward().is_some());
            let count = sound.clone().count() as f32;
            for record in sound {
                let offsets = record.offsets().iter().zip(&batch.policies.scaling(policy).mean);
                observation.clear();
                observation.extend(offsets.map(|(sum, mean)| mean + sum / record.steps() as f32));
                describe(
                    &Ending { state: record.final_state(), mean_observation: &observation },
                    &mut values,
                );
                let finite = values
                    .iter()
                    .map(|value| if value.is_nan() { 0.0 } else { value.within(LARGEST) });
                row.iter_mut().zip(finite).for_each(|(sum, value)| *sum += value / count);
            }
        }
    });
    means
}

/// Each policy's behaviour, as shares of the two axes.
pub(super) fn behaviours(task: &dyn Task, batch: &Batch) -> Vec<[f32; 2]> {
    let axes = task.axes();
    let shares = averaged(batch, 2, |ending, shares| {
        for ((share, value), axis) in shares.iter_mut().zip(task.behaviour(ending)).zip(axes) {
            *share = (value - axis.low) / (axis.high - axis.low);
        }
    });
    shares.values().as_chunks().0.to_vec()
}

/// Observations drawn uniformly from all the steps of the first `candidates` policies. They
/// are found by replaying, which costs less than keeping every step would.
pub(super) fn draw_probes(
    task: &dyn Task,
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

/// What an embedding may be made from.
pub(super) struct Sources<'a> {
    pub task: &'a dyn Task,
    pub info: &'a Info,
    pub batch: &'a Batch,
    pub behaviours: &'a [[f32; 2]],
    pub probes: &'a Matrix,
}

/// A row for each policy, with coordinates of about unit size.
pub(super) fn embeddings(kind: Embedding, sources: &Sources) -> Matrix {
    let Sources { task, info, batch, behaviours, probes } = *sources;
    let typical = |observation: &[f32], row: &mut [f32]| {
        for (index, (value, obs)) in row.iter_mut().zip(observation).enumerate() {
            *value = obs / info.observation.get(index).map_or(1.0, |(_, size)| *size);
        }
    };
    match kind {
        Embedding::Behaviour => {
            // On a map both axes have one unit, and distances must keep their proportions.
            let [width, height] = task.axes().map(|axis| axis.high - axis.low);
            let aspect = if task.is_spatial() { height / width } else { 1.0 };
            let mut rows = Matrix::with_capacity(behaviours.len(), 2);
            behaviours.iter().for_each(|&[x, y]| rows.push([x, y * aspect]));
            rows
        }
        Embedding::FinalState => averaged(batch, task.observations(), |ending, row| {
            typical(&task.observe(ending.state), row)
        }),
        Embedding::MeanState => averaged(batch, task.observations(), |ending, row| {
            typical(ending.mean_observation, row)
        }),
        Embedding::Actions { .. } => probe_actions(task.architecture(), &batch.policies, probes)
            .map(|value| value.within(LARGEST)),
    }
}
