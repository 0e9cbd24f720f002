//! A file computes in `f64`, unless its settings ask for `f32`.

use super::{SMALL, episode, file, refusal, rewards, spec};
use crate::run::Run;

#[test]
fn small_differences_of_large_numbers_are_kept() {
    let wealth = file("self.w = 1e6", "old = self.w\nself.w += 0.03 * a\nr = self.w - old");
    assert_eq!(rewards(&spec(&wealth, ""), &[1.0, 1.0]), [0.03; 2]);
    assert_eq!(rewards(&spec(&wealth, "precision=single"), &[1.0, 1.0]), [0.0; 2]);
    let orbit = file("self.far = 1.5e39", "self.far *= a\nr = 9e78 / self.far**2");
    assert_eq!(rewards(&spec(&orbit, "horizon=2"), &[1.0, 2.0]), [4.0, 1.0]);
    let tenths = file("", "self.x += 0.1 if a >= 0 else -0.1\nr = self.x >= 0.8");
    assert_eq!(rewards(&spec(&tenths, ""), &[1.0; 9])[7..], [0.0, 1.0]);
}

#[test]
fn a_whole_power_and_a_quantile_of_an_infinity_are_pythons() {
    let power = file("", "r = 0.99**854 == 0.00018726481518376966");
    assert_eq!(rewards(&spec(&power, ""), &[0.0]), [1.0]);
    let quantile = file("", "r = np.isnan(np.quantile([a, 1.0, np.inf], 0.9))");
    assert_eq!(rewards(&spec(&quantile, ""), &[0.0]), [1.0]);
}

#[test]
fn a_whole_number_is_exact_or_stops_the_run() {
    let counting =
        |first: &str| file(&format!("self.n = {first} - 50"), "self.n += 1\nr = self.n % 2");
    assert_eq!(rewards(&spec(&counting("2**40"), ""), &[0.0; 2]), [1.0, 0.0]);
    assert!(refusal(&counting("2**53"), "").starts_with("Line 14: A whole number here"));
    assert!(
        spec(&counting("2**24"), "precision=single").cautions()[0]
            .message
            .contains("reaches 16,777,216")
    );
}

#[test]
fn a_number_that_a_push_leaves_alone_keeps_its_digits() {
    let source = file("self.w = 1e6", "self.w += 0.01\nself.x += a\nr = self.w - 1e6");
    let spec = spec(&source, SMALL);
    let mut episode = episode(&spec, 0);
    episode.step(Some(&[0.0]));
    let pushed: Vec<f32> =
        episode.state().iter().map(|&it| if it == 0.0 { 3.0 } else { it }).collect();
    episode.put(&pushed);
    let step = episode.step(Some(&[0.0])).unwrap();
    assert_eq!((step.observation[0], step.reward), (3.0, 0.02));

    let attacked = super::spec(&source, &format!("{SMALL}&horizon=9&perturb=process"));
    let [one, three] =
        [1, 3].map(|threads| Run::new(attacked.clone(), threads).finish().fingerprint);
    assert_eq!(one, three);
}
