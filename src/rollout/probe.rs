//! What policies would do in given situations, without playing an episode.

use super::PolicyBatch;
use crate::math::lanes::Lanes;
use crate::math::matrix::Matrix;
use crate::math::{Wide, parallel};
use crate::policy::{Architecture, Brain, Joint};

/// For each policy, its actions on all the probe observations, joined and on a unit scale.
pub(crate) fn probe_actions(
    architecture: &Architecture,
    policies: &PolicyBatch,
    probes: &Matrix,
) -> Matrix {
    let outputs = architecture.outputs();
    let size = probes.len() * outputs;
    let mut actions = Matrix::zeros(policies.len(), size);
    let network = || Joint::<Wide>::new(architecture);
    parallel::fill_with(
        actions.values_mut(),
        Wide::WIDTH * size,
        network,
        |network, pack, rows| {
            let policy = |lane: usize| (pack * Wide::WIDTH + lane).min(policies.len() - 1);
            let weights: Vec<_> =
                (0..rows.len() / size).map(|lane| policies.weights.row(policy(lane))).collect();
            network.load(architecture, &weights);
            let filters: Vec<[Wide; 2]> = (0..probes.columns())
                .map(|i| {
                    let mean = Wide::from_fn(|lane| policies.scaling(policy(lane)).mean[i]);
                    [mean, Wide::from_fn(|lane| policies.scaling(policy(lane)).scale[i])]
                })
                .collect();
            let mut inputs = Vec::with_capacity(probes.columns());
            let mut action = vec![Wide::splat(0.0); outputs];
            for (index, probe) in probes.rows().enumerate() {
                let filtered =
                    |(&value, &[mean, scale]): (_, &[Wide; 2])| (Wide::splat(value) - mean) * scale;
                inputs.clear();
                inputs.extend(probe.iter().zip(&filters).map(filtered));
                network.forward(&inputs, &mut action);
                architecture.head.act_on_unit_scale(&mut action);
                for (lane, row) in rows.chunks_exact_mut(size).enumerate() {
                    for (value, output) in row[index * outputs..].iter_mut().zip(&action) {
                        *value = Some(output.lane(lane))
                            .filter(|value| value.is_finite())
                            .unwrap_or(0.0);
                    }
                }
            }
        },
    );
    actions
}
