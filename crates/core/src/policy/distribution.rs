//! The distribution that an exploring policy draws its action from. Its parameters are the
//! networks' outputs: a logit for each choice, or the means and then the log standard deviations.

use super::action::{LEAST_LOGIT, argmax, is_index};
use evotab_math::Wide;
use evotab_math::elementary::{exp, ln};
use evotab_math::lanes::Lanes;
use evotab_math::random::EpisodeRng;
use evotab_math::stats::sum;

/// This is ln 1e-6.
const LEAST_LOG_STD: f32 = -13.815_511;
/// Half of ln 2π.
const HALF_LOG_TAU: f32 = 0.918_938_5;

#[derive(Clone, Copy, Debug)]
pub enum Distribution {
    Categorical,
    /// It has this many independent actions.
    Gaussian(usize),
}

/// Each choice's log-probability.
fn log_softmax<L: Lanes>(logits: &[L]) -> impl Iterator<Item = L> + Clone {
    let largest = logits.iter().copied().reduce(L::at_least).unwrap_or(L::splat(0.0));
    let gaps = logits.iter().map(move |&logit| (logit - largest).at_least(L::splat(LEAST_LOGIT)));
    let total = ln(sum(gaps.clone().map(exp)));
    gaps.map(move |gap| gap - total)
}

/// Each action's mean and its log standard deviation.
fn normals<L: Lanes>(parameters: &[L], actions: usize) -> impl Iterator<Item = (L, L)> {
    let floored = parameters[actions..].iter().map(|log| log.at_least(L::splat(LEAST_LOG_STD)));
    parameters.iter().copied().zip(floored)
}

/// A standard deviation that is on its floor no longer follows its parameter.
fn above_floor<L: Lanes>(grad: L, log_std: L) -> L {
    grad.masked(log_std.above(L::splat(LEAST_LOG_STD)))
}

impl Distribution {
    /// How many numbers a draw has. A choice is its index alone.
    pub(crate) fn draw_size(self) -> usize {
        match self {
            Self::Categorical => 1,
            Self::Gaussian(actions) => actions,
        }
    }

    pub fn draw(self, parameters: &[Wide], rng: EpisodeRng, drawn: &mut [Wide]) {
        let Self::Gaussian(actions) = self else {
            let mut left = rng.uniforms().next().unwrap_or(Wide::splat(0.0));
            drawn[0] = sum(log_softmax(parameters).take(parameters.len() - 1).map(|log| {
                left = left - exp(log);
                Wide::splat(1.0).masked(left.not_below(Wide::splat(0.0)))
            }));
            return;
        };
        for ((drawn, (mean, log)), noise) in
            drawn.iter_mut().zip(normals(parameters, actions)).zip(rng.normals())
        {
            *drawn = mean + exp(log) * noise;
        }
    }

    pub(crate) fn log_probability<L: Lanes>(self, parameters: &[L], drawn: &[L]) -> L {
        let Self::Gaussian(actions) = self else {
            let own = |(index, log): (usize, L)| log.masked(is_index(drawn[0], index));
            return sum(log_softmax(parameters).enumerate().map(own));
        };
        -sum(normals(parameters, actions).zip(drawn).map(|((mean, log), &drawn)| {
            let z = (drawn - mean) * exp(-log);
            z * z * 0.5 + log + HALF_LOG_TAU
        }))
    }

    /// The gradient of the log-probability with respect to the parameters.
    pub fn score<L: Lanes>(self, parameters: &[L], drawn: &[L], grads: &mut [L]) {
        let Self::Gaussian(actions) = self else {
            for (index, log) in log_softmax(parameters).enumerate() {
                grads[index] = L::splat(1.0).masked(is_index(drawn[0], index)) - exp(log);
            }
            return;
        };
        for (index, (mean, log)) in normals(parameters, actions).enumerate() {
            let z = (drawn[index] - mean) * exp(-log);
            grads[index] = z * exp(-log);
            grads[actions + index] = above_floor(z * z - 1.0, log);
        }
    }

    /// Multiplies a change of the parameters by their Fisher matrix.
    pub(crate) fn fisher<L: Lanes>(self, parameters: &[L], change: &mut [L]) {
        let Self::Gaussian(actions) = self else {
            let shares = log_softmax(parameters).map(exp);
            let mean = sum(shares.clone().zip(&*change).map(|(share, &change)| share * change));
            return change
                .iter_mut()
                .zip(shares)
                .for_each(|(it, share)| *it = share * (*it - mean));
        };
        for (index, (_, log)) in normals(parameters, actions).enumerate() {
            change[index] = change[index] * exp(log * -2.0);
            change[actions + index] = above_floor(change[actions + index] * 2.0, log);
        }
    }

    /// The Kullback-Leibler divergence KL(old ‖ new).
    pub fn divergence<L: Lanes>(self, old: &[L], new: &[L]) -> L {
        let Self::Gaussian(actions) = self else {
            return sum(log_softmax(old)
                .zip(log_softmax(new))
                .map(|(old, new)| exp(old) * (old - new)));
        };
        sum(normals(old, actions).zip(normals(new, actions)).map(|(old, new)| {
            let (shift, growth) = ((old.0 - new.0) * exp(-new.1), new.1 - old.1);
            (shift * shift + exp(growth * -2.0) - 1.0) * 0.5 + growth
        }))
    }

    pub fn entropy<L: Lanes>(self, parameters: &[L]) -> L {
        match self {
            Self::Categorical => -sum(log_softmax(parameters).map(|log| exp(log) * log)),
            Self::Gaussian(actions) => {
                sum(normals(parameters, actions).map(|(_, log)| log + (HALF_LOG_TAU + 0.5)))
            }
        }
    }

    /// Adds the entropy's gradient with respect to the parameters, times `weight`.
    pub(crate) fn add_entropy_gradient<L: Lanes>(
        self,
        parameters: &[L],
        weight: L,
        sums: &mut [L],
    ) {
        let Self::Gaussian(actions) = self else {
            let entropy = self.entropy(parameters);
            for (sum, log) in sums.iter_mut().zip(log_softmax(parameters)) {
                *sum = *sum - weight * exp(log) * (log + entropy);
            }
            return;
        };
        for (sum, (_, log)) in sums[actions..].iter_mut().zip(normals(parameters, actions)) {
            *sum = *sum + above_floor(weight, log);
        }
    }

    /// The gradient of what an adversary raises: ‖mean‖ + ‖std‖ (Mandlekar et al., 2017), or
    /// minus the log-probability of the likeliest choice (Huang et al., 2017).
    /// The standard deviations may be absent.
    pub(crate) fn attack_grads<L: Lanes>(self, parameters: &[L], grads: &mut [L]) {
        let zero = L::splat(0.0);
        let Self::Gaussian(actions) = self else {
            grads.copy_from_slice(parameters);
            argmax(grads);
            let choice = grads[0];
            for (index, log) in log_softmax(parameters).enumerate() {
                grads[index] = exp(log).masked(!is_index(choice, index));
            }
            // Its own probability minus one would round to zero long before the others do.
            let others = sum(grads.iter().copied());
            for (index, grad) in grads.iter_mut().enumerate() {
                *grad = L::select(is_index(choice, index), -others, *grad);
            }
            return;
        };
        let length = sum(parameters[..actions].iter().map(|&mean| mean * mean)).sqrt();
        for (grad, &mean) in grads.iter_mut().zip(&parameters[..actions]) {
            *grad = (mean / length).masked(length.above(zero));
        }
        let length = sum(normals(parameters, actions).map(|(_, log)| exp(log * 2.0))).sqrt();
        for (grad, (_, log)) in grads[actions..].iter_mut().zip(normals(parameters, actions)) {
            *grad = above_floor(exp(log * 2.0) / length, log);
        }
    }
}
