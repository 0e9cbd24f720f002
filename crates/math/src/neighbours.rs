//! Distances to the nearest neighbours, a query in each lane.

use super::lanes::{Bits, Lanes};
use super::{Wide, parallel};

/// For each query, the mean Euclidean distance to its nearest `k` points, or to all if there
/// are fewer. With `among_points`, each query is one of the points and does not count itself.
///
/// The order of the points changes only the speed: likely neighbours should come first.
pub fn mean_nearest_distance(
    queries: &[&[f32]],
    points: &[&[f32]],
    k: usize,
    among_points: bool,
) -> Vec<f64> {
    type Register = <Wide as Lanes>::Register;
    const SHARE: usize = 8 * Register::WIDTH;
    let own = usize::from(among_points);
    let kept = (k + own).min(points.len());
    let mut means = vec![0.0; queries.len()];
    if kept <= own {
        return means;
    }
    parallel::fill(&mut means, SHARE, |share, means| {
        let groups = queries[share * SHARE..].chunks(Register::WIDTH);
        for (queries, means) in groups.zip(means.chunks_mut(Register::WIDTH)) {
            let nearest = nearest_squared::<Register>(queries, points, kept);
            for (lane, mean) in means.iter_mut().enumerate() {
                let distances = nearest[own..].iter().map(|d| f64::from(d.lane(lane)).sqrt());
                *mean = distances.sum::<f64>() / (kept - own) as f64;
            }
        }
    });
    means
}

/// The `count` smallest squared distances in rising order, held at `f32::MAX` on overflow.
fn nearest_squared<L: Lanes>(queries: &[&[f32]], points: &[&[f32]], count: usize) -> Vec<L> {
    let query = |lane: usize| queries[lane.min(queries.len() - 1)];
    let axes: Vec<L> = (0..queries[0].len()).map(|i| L::from_fn(|lane| query(lane)[i])).collect();
    let mut nearest = vec![L::splat(f32::MAX); count];
    for point in points {
        let gaps = axes.iter().zip(*point).map(|(&axis, &value)| axis - value);
        let mut distance = gaps.fold(L::splat(0.0), |sum, gap| sum + gap * gap);
        if distance.below(nearest[count - 1]).any() {
            for kept in &mut nearest {
                (*kept, distance) = (kept.at_most(distance), distance.at_least(*kept));
            }
        }
    }
    nearest
}

#[cfg(test)]
mod tests {
    use super::*;

    const POINTS: [&[f32]; 3] = [&[0.0, 0.0], &[3.0, 4.0], &[6.0, 8.0]];

    #[test]
    fn uses_all_points_when_there_are_too_few() {
        assert_eq!(mean_nearest_distance(&[&[0.0, 0.0]], &POINTS, 10, false), [5.0]);
        assert_eq!(mean_nearest_distance(&[&[0.0, 0.0]], &[], 10, false), [0.0]);
    }

    #[test]
    fn a_point_is_not_its_own_neighbour() {
        assert_eq!(mean_nearest_distance(&POINTS, &POINTS, 2, true), [7.5, 5.0, 7.5]);
        assert_eq!(mean_nearest_distance(&POINTS[..1], &POINTS[..1], 2, true), [0.0]);
    }
}
