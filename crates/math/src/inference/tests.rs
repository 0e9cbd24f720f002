use super::*;
use crate::random::Stream;

#[derive(Deserialize)]
struct Bootstrapped {
    value: f64,
    wider: [f64; 2],
    narrower: [f64; 2],
}

#[derive(Deserialize)]
struct Case {
    values: Vec<f64>,
    rival: Vec<f64>,
    quartiles: [f64; 2],
    median: Bootstrapped,
    iqm: Bootstrapped,
    share_from_zero: [f64; 3],
    superiority: [f64; 3],
    mean: [f64; 3],
}

type Shape = fn(f64) -> f64;

const TINY: f64 = 1e-9;

fn assert_close(ours: Estimate, scipy: [f64; 3]) {
    let [low, high] = ours.interval.unwrap();
    let close = [ours.value, low, high].iter().zip(scipy).all(|(a, b)| (a - b).abs() < TINY);
    assert!(close, "{ours:?}, against {scipy:?}");
}

#[test]
fn the_statistics_match_scipys() {
    let cases: Vec<Case> =
        serde_json::from_str(include_str!("../../../../tests/fixtures/inference.json")).unwrap();
    assert_eq!(cases.len(), 7);
    for case in cases {
        let values = sorted(case.values);
        for (fraction, scipy) in [0.25, 0.75].into_iter().zip(case.quartiles) {
            assert!((quantile(&values, fraction) - scipy).abs() < TINY);
        }
        let estimates = bootstrapped(&values, [median, interquartile_mean]);
        for (ours, scipy) in estimates.iter().zip([case.median, case.iqm]) {
            let [low, high] = ours.interval.unwrap();
            assert!((ours.value - scipy.value).abs() < TINY);
            assert!((scipy.wider[0] - TINY..scipy.narrower[0] + TINY).contains(&low), "{ours:?}");
            assert!((scipy.narrower[1] - TINY..scipy.wider[1] + TINY).contains(&high), "{ours:?}");
        }
        let [low, high] = mean_estimate(&values).unwrap().interval.unwrap();
        assert!(
            (low - case.mean[1]).abs() + (high - case.mean[2]).abs() < 1e-3 * (high - low) + TINY
        );
        let successes = values.iter().filter(|value| **value >= 0.0).count();
        assert_close(proportion(successes, values.len()), case.share_from_zero);
        assert_close(superiority(&values, &sorted(case.rival)), case.superiority);
    }
}

/// `cargo test intervals_cover -- --nocapture` prints the shares that the manual gives.
#[test]
fn intervals_cover_the_truth_about_95_times_in_100() {
    const SAMPLES: usize = 1000;
    // Each is an increasing function of a normal number, so that the truths follow from that.
    let shapes: [(&str, Shape); 3] = [
        ("normal", |x| x),
        ("skewed", libm::exp),
        ("two peaks", |x| if x < -0.5 { x - 6.0 } else { x }),
    ];
    let quartile = 0.674_489_750_196_081_7;
    let middle_half = || (-500..500).map(|step| (f64::from(step) + 0.5) / 500.0 * quartile);
    let density = |x: f64| libm::exp(-x * x / 2.0);
    let normal_below = |x: f64| libm::erfc(-x / std::f64::consts::SQRT_2) / 2.0;
    for (name, shape) in shapes {
        let iqm = middle_half().map(|x| shape(x) * density(x)).sum::<f64>()
            / middle_half().map(density).sum::<f64>();
        let truths = [shape(0.0), iqm, normal_below(0.5), normal_below(0.5_f64.sqrt())];
        let draw = |stream: &mut Stream, seeds: usize, shift: f64| {
            sorted((0..seeds).map(|_| shape(f64::from(stream.normal()) + shift)))
        };
        for seeds in [10, 30] {
            let mut covered = [0; 4];
            for sample in 0..SAMPLES {
                let stream = &mut Key::new(1, Purpose::Test).member(seeds).stream(sample);
                let (values, worse) = (draw(stream, seeds, 0.0), draw(stream, seeds, -1.0));
                let [median, iqm] = bootstrapped(&values, [median, interquartile_mean]);
                let below = values.iter().filter(|value| **value < shape(0.5)).count();
                let found = [median, iqm, proportion(below, seeds), superiority(&values, &worse)];
                for ((count, estimate), truth) in covered.iter_mut().zip(found).zip(truths) {
                    let [low, high] = estimate.interval.unwrap();
                    *count += usize::from((low..=high).contains(&truth));
                }
            }
            println!("{name}, {seeds} seeds: median, IQM, success, beats {covered:?} of {SAMPLES}");
            assert!(covered.iter().all(|count| (920..=980).contains(count)), "{covered:?}");
        }
    }
}

#[test]
fn one_seed_has_no_bootstrap_interval() {
    assert_eq!(bootstrapped(&[3.0], [median]), [Estimate { value: 3.0, interval: None }]);
}
