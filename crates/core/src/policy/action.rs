//! From a network's outputs to an action.

use crate::space::{Actions, Bounds};
use evotab_math::elementary::{exp, tanh};
use evotab_math::lanes::Lanes;

/// Logits are floored here, so that products with probabilities never become slow subnormal numbers.
pub const LEAST_LOGIT: f32 = -30.0;

#[inline(never)]
pub fn softmax<L: Lanes>(logits: &mut [L]) {
    let largest = logits.iter().copied().fold(logits[0], L::at_least);
    let mut total = L::splat(0.0);
    for logit in logits.iter_mut() {
        *logit = exp((*logit - largest).at_least(L::splat(LEAST_LOGIT)));
        total = total + *logit;
    }
    logits.iter_mut().for_each(|share| *share = *share / total);
}

/// Decodes a `MultiDiscrete` action. Each choice has its lowest value and its number of outputs.
pub fn chosen<L: Lanes>(choices: &[(i32, usize)], mut outputs: Vec<L>) -> Vec<L> {
    let chosen = |&(low, count): &(i32, usize)| {
        let mut own: Vec<L> = outputs.drain(..count).collect();
        argmax(&mut own);
        own[0] + low as f32
    };
    choices.iter().map(chosen).collect()
}

/// Leaves the lowest index of the largest output in the first item.
#[inline(always)]
pub(super) fn argmax<L: Lanes>(outputs: &mut [L]) {
    let (mut largest, mut choice) = (outputs[0], L::splat(0.0));
    for (index, &output) in outputs.iter().enumerate().skip(1) {
        choice = L::select(output.above(largest), L::splat(index as f32), choice);
        largest = largest.at_least(output);
    }
    outputs[0] = choice;
}

#[inline(always)]
pub(super) fn is_index<L: Lanes>(choice: L, index: usize) -> L::Bits {
    (choice - index as f32).magnitude().below(L::splat(0.5))
}

/// Brings an output to within ±1.
#[inline(always)]
fn squashed<L: Lanes>(output: L, clip: bool) -> L {
    if clip { output.within(L::splat(1.0)) } else { tanh(output) }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Head {
    /// In a game, every agent has this action space.
    pub actions: Actions,
    /// Whether bounded outputs are clipped to ±1, or squashed by tanh.
    pub clip: bool,
}

impl Head {
    /// Turns one or more agents' outputs into their actions, in place.
    #[inline]
    pub fn act<L: Lanes>(&self, outputs: &mut [L]) {
        for own in outputs.chunks_mut(self.actions.outputs()) {
            match self.actions {
                Actions::Simplex(_) => softmax(own),
                _ => self.decoder().act(own),
            }
        }
    }

    #[inline(always)]
    pub(super) fn decoder(&self) -> Decoder<'_> {
        let (is_discrete, bounds) = (self.actions.is_discrete(), self.actions.bounds());
        Decoder { is_discrete, clip: self.clip, bounds }
    }

    /// Like [`Self::act`], but on a scale fit for distances: within ±1, or one-hot.
    pub(crate) fn act_on_unit_scale<L: Lanes>(&self, outputs: &mut [L]) {
        if let Actions::Box(_) = self.actions {
            return outputs.iter_mut().for_each(|it| *it = squashed(*it, self.clip));
        }
        self.act(outputs);
        if self.actions.is_discrete() {
            let choice = outputs[0];
            for (index, output) in outputs.iter_mut().enumerate() {
                *output = L::splat(1.0).masked(is_index(choice, index));
            }
        }
    }
}

/// A head for one agent whose actions are not a simplex, as only games' are. It is a plain value
/// and makes no call, so that a fused loop can keep it and the outputs in registers.
#[derive(Clone, Copy)]
pub struct Decoder<'a> {
    is_discrete: bool,
    clip: bool,
    /// Empty unless the actions are a `Box`.
    bounds: &'a [Bounds],
}

impl Decoder<'_> {
    /// With its bounds in `room`, which has a place for each output. The compiler knows that no
    /// store changes an array on the stack, so it reads them once and not in every step.
    #[inline(always)]
    pub fn copied_to(self, room: &mut [Bounds]) -> Decoder<'_> {
        let bounds = self.bounds.get(..room.len());
        if let Some(own) = bounds {
            room.copy_from_slice(own);
        }
        let Self { is_discrete, clip, .. } = self;
        Decoder { is_discrete, clip, bounds: if bounds.is_some() { room } else { &room[..0] } }
    }

    #[inline(always)]
    pub(super) fn act<L: Lanes>(&self, outputs: &mut [L]) {
        if self.is_discrete {
            argmax(outputs);
        } else if let Some(bounds) = self.bounds.get(..outputs.len()) {
            for (output, bounds) in outputs.iter_mut().zip(bounds) {
                *output = bounds.rescale(squashed(*output, self.clip));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tie_goes_to_the_lowest_index() {
        let head = Head { actions: Actions::Discrete(3), clip: false };
        let mut outputs = [1.0_f32, 3.0, 3.0];
        head.act(&mut outputs);
        assert_eq!(outputs[0], 1.0);
        let mut outputs = [1.0_f32, 3.0, 3.0];
        head.act_on_unit_scale(&mut outputs);
        assert_eq!(outputs, [0.0, 1.0, 0.0]);
    }

    #[test]
    fn each_action_is_scaled_to_its_own_bounds() {
        let bounds = [[-2.0, 2.0], [-2.0, 2.0], [1.0, 5.0], [0.1, 0.7]];
        let bounds = bounds.map(|[low, high]| Bounds { low, high });
        let mut outputs = [0.25_f32, -9.0, 0.5, -9.0];
        Head { actions: Actions::Box(bounds.to_vec()), clip: true }.act(&mut outputs);
        assert_eq!(outputs[..3], [0.5, -2.0, 4.0]);
        assert!((0.1..0.100_001).contains(&outputs[3]));
    }
}
