//! A triangular moving average for curves that mostly show the luck of each iteration's episodes.

use evotab_math::stats::{larger, smaller, sort};

/// The window reaches one part in this many of the curve, to either side.
const REACH: usize = 20;
/// A curve is left alone if its usual jump is a smaller share of its range.
const CALM: f64 = 0.01;

/// How many points to each side to average. It is 0 for a calm curve, whose sudden rise is real.
pub(super) fn reach_for(points: &[(f64, f64)]) -> usize {
    let levels = || points.iter().map(|point| point.1);
    let range = levels().fold(f64::MIN, larger) - levels().fold(f64::MAX, smaller);
    let bend = |three: &[(f64, f64)]| (three[1].1 - (three[0].1 + three[2].1) / 2.0).abs();
    let mut jumps: Vec<f64> = points.windows(3).map(bend).collect();
    sort(&mut jumps);
    let is_noisy = jumps.get(jumps.len() / 2).is_some_and(|&usual| usual > CALM * range);
    if is_noisy && points.len() >= REACH { points.len().div_ceil(REACH).max(2) } else { 0 }
}

pub(super) fn smoothed(points: &[(f64, f64)], reach: usize) -> Vec<(f64, f64)> {
    let mean_round = |index: usize| {
        // It starts narrow, where learning is fast.
        let reach = reach.min(index);
        let near = index - reach..points.len().min(index + reach + 1);
        let weight = |other: usize| (reach + 1 - other.abs_diff(index)) as f64;
        let sum: f64 = near.clone().map(|other| weight(other) * points[other].1).sum();
        (points[index].0, sum / near.map(weight).sum::<f64>())
    };
    (0..points.len()).map(mean_round).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn curve(level: impl Fn(u32) -> f64) -> Vec<(f64, f64)> {
        (0..300).map(|at| (at.into(), level(at))).collect()
    }

    #[test]
    fn luck_is_averaged_away_and_a_breakthrough_stays_sharp() {
        let lucky = curve(|at| f64::from(at) + [-100.0, 100.0][at as usize % 2]);
        let calmed = smoothed(&lucky, reach_for(&lucky));
        assert!(calmed[15..285].iter().all(|(x, y)| (x - y).abs() < 5.0));
        for calm in [curve(|at| f64::from(at / 150)), curve(|_| 1.0), Vec::new()] {
            assert_eq!(smoothed(&calm, reach_for(&calm)), calm);
        }
    }
}
