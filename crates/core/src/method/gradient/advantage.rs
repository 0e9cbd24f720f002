//! How much better than expected each step turned out: generalised advantage estimation
//! (Schulman et al., 2016), over the linear feature baseline of Duan et al. (2016).

use crate::rollout::Trajectory;
use evotab_math::cholesky::{Triangle, add_scaled, dot};
use evotab_math::parallel;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct Baseline {
    /// Empty before the first fit.
    weights: Vec<f64>,
    discount: f64,
    lambda: f64,
}

fn describe(inputs: &[f32], t: usize, features: &mut Vec<f64>) {
    let (clipped, time) =
        (inputs.iter().map(|&x| f64::from(x).clamp(-10.0, 10.0)), t as f64 / 100.0);
    features.clear();
    features.extend(clipped.clone().chain(clipped.map(|x| x * x)));
    features.extend([time, time * time, time * time * time, 1.0]);
}

/// Calls `visit` with each step's reward and features, from the last step to the first.
fn backwards(trajectory: &Trajectory, mut visit: impl FnMut(f64, &[f64])) {
    let Trajectory { inputs, rewards, .. } = trajectory;
    let steps = inputs.chunks(inputs.len() / rewards.len()).zip(rewards);
    let mut features = Vec::new();
    for (t, (inputs, &reward)) in steps.enumerate().rev() {
        describe(inputs, t, &mut features);
        visit(reward.into(), &features);
    }
}

impl Baseline {
    pub(super) fn new(discount: f64, lambda: f64) -> Self {
        Self { weights: Vec::new(), discount, lambda }
    }

    /// What would have followed an episode that its task cut short. Nothing follows the time
    /// limit, which the baseline sees coming, since the time is one of its features.
    fn value_after(&self, trajectory: &Trajectory) -> f64 {
        if !trajectory.is_cut_short {
            return 0.0;
        }
        let mut features = Vec::new();
        describe(&trajectory.final_inputs, trajectory.rewards.len(), &mut features);
        dot(&self.weights, &features)
    }

    pub(super) fn advantages(&self, trajectory: &Trajectory) -> Vec<f64> {
        let (mut later_value, mut advantage) = (self.value_after(trajectory), 0.0);
        let mut all = Vec::new();
        backwards(trajectory, |reward, features| {
            let value = dot(&self.weights, features);
            let td_error = reward + self.discount * later_value - value;
            (later_value, advantage) = (value, td_error + self.discount * self.lambda * advantage);
            all.push(advantage);
        });
        all.reverse();
        all
    }

    /// Least squares on the discounted returns. If that fails, the earlier fit stays.
    pub(super) fn refit(&mut self, trajectories: &[&Trajectory]) {
        /// The trajectories are dealt into this many sums, whatever the threads.
        const SHARES: usize = 8;
        let Some(first) = trajectories.first() else { return };
        let size = 2 * first.inputs.len() / first.rewards.len() + 4;
        let mut sums = vec![(Triangle::from_fn(size, |_, _| 0.0), vec![0.0; size]); SHARES];
        parallel::fill(&mut sums, 1, |share, sums| {
            let (squares, products) = &mut sums[0];
            for trajectory in trajectories.iter().skip(share).step_by(SHARES) {
                let mut to_come = self.value_after(trajectory);
                backwards(trajectory, |reward, features| {
                    to_come = reward + self.discount * to_come;
                    squares.add_outer(1.0, features);
                    add_scaled(products, to_come, features);
                });
            }
        });
        let (mut squares, mut products) = sums.remove(0);
        for (more_squares, more_products) in &sums {
            squares.add(more_squares);
            add_scaled(&mut products, 1.0, more_products);
        }
        let fitted = [1e-5, 1e-4, 1e-3, 1e-2, 1e-1].into_iter().find_map(|ridge| {
            let mut ridged = squares.clone();
            ridged.add_to_diagonal(ridge);
            let weights = ridged.cholesky()?.solve(products.clone());
            weights.iter().all(|weight| weight.is_finite()).then_some(weights)
        });
        self.weights = fitted.unwrap_or(std::mem::take(&mut self.weights));
    }
}
