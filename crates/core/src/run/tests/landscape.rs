use crate::run::Run;
use crate::run::landscape::Landscape;

fn surveyed(spec: &str, close: bool) -> (Run, Landscape) {
    let mut run = Run::new(spec.parse().unwrap(), 1);
    run.finish();
    let mut survey = run.survey(0, close).unwrap();
    loop {
        if let Some(landscape) = survey.advance() {
            return (run, landscape.clone());
        }
    }
}

#[test]
fn two_weights_give_the_true_returns() {
    let (_, landscape) = surveyed("env=TwoQuadratics&algo=es&iterations=3&population=8", false);
    let reward = |at: [f64; 2]| {
        let from = |peak: f64| {
            at.iter().map(|&it| 10.0 * libm::tanh(it) - peak).map(|gap| gap * gap).sum::<f64>()
        };
        evotab_math::stats::larger(-0.8 * from(-5.0) / 9.0, 10.0 - from(5.0))
    };
    let side = landscape.returns.len().isqrt();
    for (place, found) in landscape.returns.iter().enumerate() {
        let at = [place % side, place / side]
            .map(|it| (2.0 * it as f64 / (side - 1) as f64 - 1.0) * landscape.reach);
        assert!((found.unwrap() - reward(at)).abs() < 1e-3, "{at:?}");
    }
    let mut samples = landscape.samples;
    samples.sort_by(|a, b| reward(b.at).total_cmp(&reward(a.at)));
    assert_eq!(samples.iter().map(|it| it.rank).collect::<Vec<_>>(), [1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!((landscape.path.len(), landscape.path[2]), (3, landscape.from));
}

#[test]
fn a_slice_passes_through_the_policy_and_along_its_step() {
    let (run, landscape) = surveyed("env=Pendulum&algo=es&iterations=2&test=1&horizon=20", true);
    assert_eq!(landscape.returns[landscape.returns.len() / 2], run.current_return());
    let [before, after] =
        [1, 2].map(|at| run.policies_at_or_before(at).unwrap().1.remove(0).weights);
    let step = evotab_math::matrix::squared_distance(&before, &after).sqrt();
    assert!((landscape.to[0] - step).abs() < 1e-4 && landscape.to[1].abs() < 1e-4);
}

#[test]
fn the_ellipse_is_the_covariance_of_the_next_candidates() {
    let spec = |iterations| {
        format!(
            "env=MountainCarContinuous&algo=cma-es&policy=linear&bias=none&filter=off&population=256\
             &episodes=1&sigma=5&test=1&iterations={iterations}"
        )
    };
    let (before, landscape) = (surveyed(&spec(2), true).1, surveyed(&spec(3), true).1);
    assert_eq!(before.noise[1], landscape.noise[0]);
    let [xx, xy, yy] = landscape.noise[0].unwrap();
    let product = |a: usize, b: usize| {
        let offsets = landscape
            .samples
            .iter()
            .map(|it| [0, 1].map(|axis| it.at[axis] - landscape.from[axis]));
        offsets.map(|offset| offset[a] * offset[b]).sum::<f64>() / 256.0
    };
    let errors = [
        (product(0, 0) - xx) / xx,
        (product(1, 1) - yy) / yy,
        (product(0, 1) - xy) / (xx * yy).sqrt(),
    ];
    assert!(errors.iter().all(|error| error.abs() < 0.25) && yy > 4.0 * xx, "{errors:?} {xx} {yy}");
}
