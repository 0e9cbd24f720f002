//! An agent's actions on the unit scale, and the way there from a network's outputs. Each
//! function also takes several agents' actions, one after another.

use crate::policy::softmax;
use evotab_math::elementary::{ln, tanh};
use evotab_math::lanes::Lanes;
use evotab_math::stats::sum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(super) enum UnitSpace {
    /// Each number within ±1.
    Cube,
    /// Shares that sum to 1 within each run of this many.
    Shares(usize),
}

impl UnitSpace {
    #[inline(never)]
    pub(super) fn squashed<L: Lanes>(self, outputs: &[L]) -> Vec<L> {
        let mut actions = outputs.to_vec();
        match self {
            Self::Cube => actions.iter_mut().for_each(|action| *action = tanh(*action)),
            Self::Shares(size) => actions.chunks_mut(size).for_each(softmax),
        }
        actions
    }

    /// Turns gradients for the actions into gradients for the outputs that were squashed into them.
    pub(super) fn pull_back<L: Lanes>(self, actions: &[L], grads: &mut [L]) {
        let Self::Shares(size) = self else {
            let each = grads.iter_mut().zip(actions);
            return each.for_each(|(grad, &action)| *grad = *grad * (-action * action + 1.0));
        };
        for (grads, shares) in grads.chunks_mut(size).zip(actions.chunks(size)) {
            let mean = sum(grads.iter().zip(shares).map(|(&grad, &share)| grad * share));
            grads.iter_mut().zip(shares).for_each(|(grad, &share)| *grad = (*grad - mean) * share);
        }
    }

    /// Adds the gradients of the log-density of outputs whose actions are uniform. Shares ignore
    /// what their outputs have in common, so that part is given a standard normal.
    pub(super) fn add_uniform_grads<L: Lanes>(self, outputs: &[L], actions: &[L], grads: &mut [L]) {
        for (index, (grad, &action)) in grads.iter_mut().zip(actions).enumerate() {
            *grad = match self {
                Self::Cube => *grad - action * 2.0,
                Self::Shares(size) => {
                    let common = sum(outputs[index / size * size..][..size].iter().copied());
                    *grad + 1.0 - action * size as f32 - common / size as f32
                }
            };
        }
    }

    /// From numbers that are uniform between 0 and 1, to actions that are uniform.
    pub(super) fn uniform<L: Lanes>(self, mut draws: Vec<L>) -> Vec<L> {
        let Self::Shares(size) = self else {
            return draws.into_iter().map(|draw| draw * 2.0 - 1.0).collect();
        };
        for shares in draws.chunks_mut(size) {
            shares.iter_mut().for_each(|share| *share = ln(*share));
            let total = sum(shares.iter().copied());
            shares.iter_mut().for_each(|share| *share = *share / total);
        }
        draws
    }

    /// The logarithm of the volume that this many numbers range over.
    pub(super) fn log_volume(self, numbers: usize) -> f32 {
        match self {
            Self::Cube => numbers as f32 * std::f32::consts::LN_2,
            Self::Shares(size) => -((numbers / size) as f32) * libm::lgammaf(size as f32),
        }
    }
}
