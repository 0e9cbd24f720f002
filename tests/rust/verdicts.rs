//! The text, the JSON and the exit status of the command line say the same of a result.

use crate::common::{evotab, fails};
use serde_json::Value;

/// An episode of this length overflows only if its start is far enough from rest.
const HALF_DIVERGING: &str = "env=LQR&algo=es&lr=0&sigma=0.000001&growth=2&coupling=0&horizon=64&iterations=1&population=2&validation=1&test=40";

#[test]
fn a_run_that_diverges_in_only_some_episodes_has_no_return_and_fails() {
    let (status, printed, _) = evotab(&["train", HALF_DIVERGING, "--json"]);
    let summary: Value = serde_json::from_str(&printed).unwrap();
    let diverged = summary["diverged"].as_u64().unwrap();
    assert!((1..40).contains(&diverged), "{diverged}");
    assert_eq!((status, &summary["return"]), (1, &Value::Null));
    let (status, text, _) = evotab(&["train", HALF_DIVERGING]);
    assert!(status == 1 && text.starts_with(&format!("Diverged. {diverged} of 40")));
    assert!(text.starts_with(summary["verdict"].as_str().unwrap()));
}

#[test]
fn a_study_in_which_every_run_diverges_fails() {
    let spec = "kind=comparison&env=LQR&growth=2&population=2&test=1&validation=1&seeds=1&budget=1";
    fails(&["compare", spec, "--json"], 1, "Every run diverged");
}

#[test]
fn a_new_link_is_never_taken_for_an_older_one() {
    let spec = "env=Pendulum-v1&algo=es&iterations=30&test=20";
    let link = evotab::Run::new(spec.parse().unwrap(), 2).finish().link;
    let again = evotab::Run::new(link.parse().unwrap(), 2).finish();
    assert!(link.starts_with("v=2&"), "this run's best policy should be an early one");
    assert_eq!((again.link, again.correction), (link, None));
}
