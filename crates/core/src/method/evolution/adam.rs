//! Weights that climb by Adam (Kingma and Ba, 2015).

use serde::{Deserialize, Serialize};

const FIRST: f32 = 0.9;
const SECOND: f32 = 0.999;
/// Added to a gradient, it is far too small to move a weight. Without it, the means for a dead unit
/// would sink to subnormal numbers, which are a hundred times slower.
pub(in crate::method) const TRICKLE: f32 = 1e-16;

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::method) struct Adam {
    pub weights: Vec<f32>,
    /// Running means of each gradient and of its square.
    moments: Vec<(f32, f32)>,
    /// The two rates, each to the power of the steps taken.
    faded: (f64, f64),
}

impl Adam {
    pub(in crate::method) fn new(weights: Vec<f32>) -> Self {
        Self { moments: vec![(0.0, 0.0); weights.len()], weights, faded: (1.0, 1.0) }
    }

    /// Steps up `gradient - decay * weights`.
    pub(in crate::method) fn climb(&mut self, gradient: &[f32], rate: f64, decay: f32) {
        self.climb_with(gradient, rate, decay, 1e-8);
    }

    /// `epsilon` is added to the root of each gradient's mean square.
    pub(in crate::method) fn climb_with(
        &mut self,
        gradient: &[f32],
        rate: f64,
        decay: f32,
        epsilon: f32,
    ) {
        self.faded = (self.faded.0 * f64::from(FIRST), self.faded.1 * f64::from(SECOND));
        let rate = (rate / (1.0 - self.faded.0)) as f32;
        let correction = (1.0 / (1.0 - self.faded.1)) as f32;
        let each = self.weights.iter_mut().zip(&mut self.moments).zip(gradient);
        for ((weight, (mean, square)), grad) in each {
            let grad = grad - decay * *weight;
            *mean = FIRST * *mean + (1.0 - FIRST) * grad;
            *square = SECOND * *square + (1.0 - SECOND) * grad * grad;
            *weight += rate * *mean / ((*square * correction).sqrt() + epsilon);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_step_is_the_rate_and_the_moments_are_kept() {
        let mut adam = Adam::new(vec![0.0, 0.0]);
        adam.climb(&[4.0, -0.01], 0.5, 0.0);
        assert!((adam.weights[0] - 0.5).abs() < 1e-5 && (adam.weights[1] + 0.5).abs() < 1e-5);
        adam.climb(&[-4.0, 0.0], 0.5, 0.0);
        assert!((adam.weights[0] - (0.5 - 0.5 * 0.01 / 0.19)).abs() < 1e-5);
    }
}
