//! What policies would do in given situations, without playing an episode.

use super::PolicyBatch;
use crate::policy::{ActionMode, Actor, Architecture, BatchedPolicy, BatchedScaling};
use evotab_math::lanes::Lanes;
use evotab_math::matrix::Matrix;
use evotab_math::{Mask, Wide, parallel};

/// For each policy, its actions on all the probe observations, joined and on a unit scale.
pub fn probe_actions(
    architecture: &Architecture,
    policies: &PolicyBatch,
    probes: &Matrix,
) -> Matrix {
    let outputs = architecture.outputs();
    let size = probes.len() * outputs;
    let mut actions = Matrix::zeros(policies.len(), size);
    let new_policy = || BatchedPolicy::new(architecture, Wide::WIDTH, ActionMode::Deterministic);
    let play = |policy: &mut BatchedPolicy, share: usize, rows: &mut [f32]| {
        let index = |lane: usize| (share * Wide::WIDTH + lane).min(policies.len() - 1);
        policy.load(&std::array::from_fn(|lane| Some(policies.weights.row(index(lane)))));
        let mut scaling = BatchedScaling::new(probes.columns());
        (0..Wide::WIDTH).for_each(|lane| scaling.load(lane, policies.scaling(index(lane))));
        let [mut obs, mut inputs, mut action] =
            [probes.columns(), probes.columns(), outputs].map(|size| vec![Wide::splat(0.0); size]);
        for (place, probe) in probes.rows().enumerate() {
            obs.iter_mut().zip(probe).for_each(|(own, &value)| *own = Wide::splat(value));
            scaling.apply(&obs, &mut inputs);
            policy.forward(&inputs, &mut action, Mask::first(Wide::WIDTH));
            architecture.head.act_on_unit_scale(&mut action);
            for (lane, row) in rows.chunks_exact_mut(size).enumerate() {
                for (value, output) in row[place * outputs..].iter_mut().zip(&action) {
                    *value = Some(output.lane(lane)).filter(|it| it.is_finite()).unwrap_or(0.0);
                }
            }
        }
    };
    parallel::fill_with(actions.values_mut(), Wide::WIDTH * size, new_policy, play);
    actions
}
