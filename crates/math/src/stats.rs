//! Means, quantiles and ranks. Sums run in index order, and no input may be NaN.

use super::lanes::Lanes;
use std::cmp::Ordering;

#[inline]
pub fn larger(a: f64, b: f64) -> f64 {
    if b > a { b } else { a }
}

#[inline]
pub fn smaller(a: f64, b: f64) -> f64 {
    if b < a { b } else { a }
}

/// A whole number in the value's order, with the two zeros equal. Those are quicker to sort.
#[inline]
fn ordinal(value: f64) -> i64 {
    flipped((value + 0.0).to_bits() as i64)
}

/// Negative floats count backwards. Doing this twice undoes it.
#[inline]
fn flipped(bits: i64) -> i64 {
    bits ^ (bits >> 63 & i64::MAX)
}

#[inline]
pub fn ascending(a: &f64, b: &f64) -> Ordering {
    ordinal(*a).cmp(&ordinal(*b))
}

pub fn sort(values: &mut [f64]) {
    let mut ordinals: Vec<i64> = values.iter().copied().map(ordinal).collect();
    ordinals.sort_unstable();
    values.iter_mut().zip(ordinals).for_each(|(to, it)| *to = f64::from_bits(flipped(it) as u64));
}

/// Adds the terms in order, starting from zero.
#[inline]
pub fn sum<L: Lanes>(terms: impl IntoIterator<Item = L>) -> L {
    terms.into_iter().fold(L::splat(0.0), |sum, term| sum + term)
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The population standard deviation.
pub fn std_dev(values: &[f64]) -> f64 {
    let centre = mean(values);
    (values.iter().map(|x| (x - centre) * (x - centre)).sum::<f64>() / values.len() as f64).sqrt()
}

/// The sample standard deviation; zero for one value.
pub fn sample_std_dev(values: &[f64]) -> f64 {
    std_dev(values) * (values.len() as f64 / (values.len() - 1).max(1) as f64).sqrt()
}

pub fn standardised(values: &[f64]) -> Vec<f64> {
    let (centre, scale) = (mean(values), std_dev(values) + 1e-8);
    values.iter().map(|x| (x - centre) / scale).collect()
}

/// The quantile of sorted values, interpolated between neighbours.
pub fn quantile(sorted: &[f64], fraction: f64) -> f64 {
    let place = fraction * (sorted.len() - 1) as f64;
    let low = place as usize;
    let high = (low + 1).min(sorted.len() - 1);
    sorted[low] + (sorted[high] - sorted[low]) * (place - low as f64)
}

/// The index of the first largest value.
pub fn best_index(values: &[f64]) -> usize {
    (1..values.len()).fold(0, |best, index| if values[index] > values[best] { index } else { best })
}

/// Indices from the largest value to the smallest; equal values keep their order.
pub fn best_first(values: &[f64]) -> Vec<usize> {
    let keyed = |(index, &value): (usize, &f64)| i128::from(!ordinal(value)) << 64 | index as i128;
    let mut order: Vec<i128> = values.iter().enumerate().map(keyed).collect();
    order.sort_unstable();
    order.into_iter().map(|key| key as usize).collect()
}

/// How many of `count` make up this share of them, rounded up.
pub fn share_rounded_up(count: usize, share: f64) -> usize {
    // A tenth of 30 comes out a little over 3.
    ((count as f64 * share - 1e-9).ceil() as usize).clamp(1, count.max(1))
}

/// Gives each value the weight of its place, 0 being the largest. Ties share their weights,
/// or equal returns would make a gradient out of their order.
pub fn weights_by_place(values: &[f64], weight: impl Fn(usize) -> f64) -> Vec<f64> {
    let mut weights = vec![0.0; values.len()];
    let mut place = 0;
    for tied in best_first(values).chunk_by(|&a, &b| values[a] == values[b]) {
        let shared = (place..place + tied.len()).map(&weight).sum::<f64>() / tied.len() as f64;
        tied.iter().for_each(|&index| weights[index] = shared);
        place += tied.len();
    }
    weights
}

/// Ranks spread evenly from -0.5 for the smallest value to 0.5 for the largest.
pub fn centred_ranks(values: &[f64]) -> Vec<f64> {
    let last = (values.len() - 1).max(1) as f64;
    let mut ranks = weights_by_place(values, |place| place as f64);
    ranks.iter_mut().for_each(|rank| *rank = 0.5 - *rank / last);
    ranks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_share_a_rank_and_failures_come_last() {
        let ranks = centred_ranks(&[3.0, 0.0, f64::NEG_INFINITY, -0.0, 9.0]);
        assert_eq!(ranks, [0.25, -0.125, -0.5, -0.125, 0.5]);
        assert_eq!(centred_ranks(&[7.0; 6]), [0.0; 6]);
    }

    #[test]
    fn quantiles_interpolate() {
        let sorted = [1.0, 2.0, 4.0, 8.0];
        assert_eq!([0.0, 0.5, 1.0].map(|fraction| quantile(&sorted, fraction)), [1.0, 3.0, 8.0]);
        assert_eq!(quantile(&[5.0], 0.9), 5.0);
    }

    #[test]
    fn the_first_of_equal_values_is_best() {
        assert_eq!(best_index(&[1.0, 4.0, 4.0]), 1);
        assert_eq!(best_first(&[1.0, 4.0, 4.0]), [1, 2, 0]);
        let mut values = [-1.0, 0.0, f64::NEG_INFINITY, -0.0, 1e-300, -2.5, f64::INFINITY];
        assert_eq!(best_first(&values), [6, 4, 1, 3, 0, 5, 2]);
        sort(&mut values);
        assert_eq!(values, [f64::NEG_INFINITY, -2.5, -1.0, 0.0, 0.0, 1e-300, f64::INFINITY]);
    }
}
