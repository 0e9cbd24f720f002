//! What a sample of seeds says about all seeds: estimates with 95% intervals.

use super::random::{Draw, Key, Purpose};
use super::stats::{self, mean, quantile, std_dev};
use serde::{Deserialize, Serialize};

pub const RESAMPLES: usize = 4000;
/// The normal distribution's 97.5% point.
const Z: f64 = 1.959_963_984_540_054;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct Estimate {
    pub value: f64,
    /// None if the sample is too small to have one.
    pub interval: Option<[f64; 2]>,
}

pub fn sorted(values: impl IntoIterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<f64> = values.into_iter().collect();
    stats::sort(&mut values);
    values
}

pub fn median(sorted: &[f64]) -> f64 {
    quantile(sorted, 0.5)
}

/// The mean without the lowest quarter and the highest, each rounded down.
pub fn interquartile_mean(sorted: &[f64]) -> f64 {
    let cut = sorted.len() / 4;
    mean(&sorted[cut..sorted.len() - cut])
}

/// Efron's percentile bootstrap. Its draws are fixed, so a sample always has the same intervals.
pub fn bootstrapped<const N: usize>(
    sorted: &[f64],
    statistics: [fn(&[f64]) -> f64; N],
) -> [Estimate; N] {
    let mut stream = Key::new(0, Purpose::Bootstrap).stream(0);
    let (mut counts, mut resample) = (vec![0; sorted.len()], Vec::new());
    let mut draw = |_| {
        counts.fill(0);
        sorted.iter().for_each(|_| counts[stream.index(sorted.len())] += 1);
        // Counting gives the resample in order, with no sorting.
        resample.clear();
        for (&value, &count) in sorted.iter().zip(&counts) {
            resample.extend(std::iter::repeat_n(value, count));
        }
        statistics.map(|statistic| statistic(&resample))
    };
    let drawn: Vec<[f64; N]> = (0..RESAMPLES).map(&mut draw).collect();
    std::array::from_fn(|index| {
        let all = self::sorted(drawn.iter().map(|values| values[index]));
        let ends = [0.025, 0.975].map(|fraction| quantile(&all, fraction));
        Estimate { value: statistics[index](sorted), interval: (sorted.len() > 1).then_some(ends) }
    })
}

/// The 97.5% point of Student's t: tabulated at first, and then by its series in 1 / freedom.
/// A library would use the platform's `exp` and `ln`, so the page and the command line would differ.
fn student(freedom: usize) -> f64 {
    let (z, n) = (Z * Z, freedom as f64);
    let terms = [
        (z + 1.0) / 4.0,
        ((5.0 * z + 16.0) * z + 3.0) / 96.0,
        (((3.0 * z + 19.0) * z + 17.0) * z - 15.0) / 384.0,
        ((((79.0 * z + 776.0) * z + 1482.0) * z - 1920.0) * z - 945.0) / 92160.0,
    ];
    let series = Z * (1.0 + terms.iter().rev().fold(0.0, |sum, term| (sum + term) / n));
    [12.7062, 4.3027, 3.1824, 2.7764].get(freedom - 1).copied().unwrap_or(series)
}

/// Returns the mean with Student's interval, or none if there are no values.
pub fn mean_estimate(values: &[f64]) -> Option<Estimate> {
    let (freedom, value) = (values.len().checked_sub(1)?, mean(values));
    let reach = (freedom > 0).then(|| student(freedom) * std_dev(values) / (freedom as f64).sqrt());
    Some(Estimate { value, interval: reach.map(|reach| [value - reach, value + reach]) })
}

/// The probabilities from which `seen` is within `Z` standard errors. Unlike a bootstrap, this
/// does not shrink to a point when every seed agrees.
fn score_interval(seen: f64, variance: impl Fn(f64) -> f64) -> Estimate {
    let end = |mut outside: f64| {
        let mut inside = seen;
        for _ in 0..50 {
            let middle = (inside + outside) / 2.0;
            if (middle - seen) * (middle - seen) <= Z * Z * variance(middle) {
                inside = middle;
            } else {
                outside = middle;
            }
        }
        inside
    };
    Estimate { value: seen, interval: Some([end(0.0), end(1.0)]) }
}

/// Returns the proportion with Wilson's interval.
pub fn proportion(successes: usize, trials: usize) -> Estimate {
    score_interval(successes as f64 / trials as f64, |p| p * (1.0 - p) / trials as f64)
}

/// The probability that a draw of the first beats one of the second, a tie counting half, with
/// the interval of Newcombe's (2006) fifth method.
pub fn superiority(first: &[f64], sorted_second: &[f64]) -> Estimate {
    let half_wins = |value: &f64| {
        sorted_second.partition_point(|other| other < value)
            + sorted_second.partition_point(|other| other <= value)
    };
    let pairs = (first.len() * sorted_second.len()) as f64;
    let size = (first.len() + sorted_second.len()) as f64 / 2.0;
    score_interval(first.iter().map(half_wins).sum::<usize>() as f64 / (2.0 * pairs), |p| {
        p * (1.0 - p) * (1.0 + (size - 1.0) * ((1.0 - p) / (2.0 - p) + p / (1.0 + p))) / pairs
    })
}

#[cfg(test)]
mod tests;
