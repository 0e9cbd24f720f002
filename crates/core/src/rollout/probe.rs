//! What policies would do in given situations, without playing an episode.

use super::PolicyBatch;
use crate::policy::{Architecture, BatchedPolicy};
use evotab_math::lanes::Lanes;
use evotab_math::matrix::Matrix;
use evotab_math::{Wide, parallel};

/// For each policy, its actions on all the probe observations, joined and on a unit scale.
pub fn probe_actions(
    architecture: &Architecture,
    policies: &PolicyBatch,
    probes: &Matrix,
) -> Matrix {
    let outputs = architecture.outputs();
    let size = probes.len() * outputs;
    let mut actions = Matrix::zeros(policies.len(), size);
    let make = || (BatchedPolicy::new(architecture, Wide::WIDTH), Vec::new());
    parallel::fill_with(
        actions.values_mut(),
        Wide::WIDTH * size,
        make,
        |(policy, obs), pack, rows| {
            let index = |lane: usize| (pack * Wide::WIDTH + lane).min(policies.len() - 1);
            policy
                .load_weights(&std::array::from_fn(|lane| Some(policies.weights.row(index(lane)))));
            (0..Wide::WIDTH)
                .for_each(|lane| policy.load_filter(lane, policies.scaling(index(lane))));
            for (place, probe) in probes.rows().enumerate() {
                obs.clear();
                obs.extend(probe.iter().copied().map(Wide::splat));
                policy.filter(obs);
                policy.forward();
                architecture.head.act_on_unit_scale(&mut policy.action);
                for (lane, row) in rows.chunks_exact_mut(size).enumerate() {
                    for (value, output) in row[place * outputs..].iter_mut().zip(&policy.action) {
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
