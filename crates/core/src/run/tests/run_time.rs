//! A task that is built at run time goes wherever a built-in one does.

use super::{small, trained};
use crate::env::reservoirs::pump;
use crate::export::TrainedPolicy;
use crate::rollout::{Conditions, trace};
use crate::run::Run;
use evotab_math::random::Purpose;

const WORLD: &str = "env=reservoirs&tanks=7";
const METHODS: [&str; 4] = ["es", "dvd", "map-elites", "ppo"];

fn spec(algo: &str, iterations: u32) -> String {
    format!("{WORLD}&{}&seed=1&iterations={iterations}", small(algo, 32))
}

#[test]
fn each_method_learns_it_and_resumes_to_the_same_bits() {
    for algo in METHODS {
        let (mut early, mut whole) = (trained(&spec(algo, 2)), trained(&spec(algo, 120)));
        let (before, after) = (early.finish().mean_return.unwrap(), whole.finish());
        assert!(after.mean_return.unwrap() > 0.6 * before, "{algo}: {before}, then {after:?}");
        let mut resumed = Run::load(&early.save(), 2).unwrap();
        resumed.set_iterations(20).unwrap();
        let link = resumed.finish().link;
        let mut unbroken = trained(&link);
        assert_eq!((unbroken.reproduced(), unbroken.finish().link), (Some(true), link), "{algo}");
    }
}

#[test]
fn its_export_has_a_bound_for_each_action_and_acts_as_in_training() {
    for algo in METHODS {
        let run = trained(&spec(algo, 10));
        let json = run.best_policy().unwrap().to_json();
        let file: serde_json::Value = serde_json::from_str(&json).unwrap();
        assert_eq!((&file["version"], &file["observation"][7]), (&4.into(), &"total".into()));
        let policy = TrainedPolicy::from_json(&json).unwrap();
        let (task, key) = (&run.spec.task, run.spec.key(Purpose::Test));
        let best = &run.evaluation().unwrap().best.policy;
        for step in trace(task, best, key, 0, Conditions::default()) {
            assert_eq!(policy.act(&step.observation).unwrap(), step.action, "{algo}");
            let fits = |(tank, flow)| (pump(tank).low..=pump(tank).high).contains(flow);
            assert!(step.action.len() == 7 && step.action.iter().enumerate().all(fits));
        }
        assert!(policy.to_python().contains("[0.0, 0.1, 0.2, "));
        assert!(policy.to_onnx().windows(6).any(|name| name == b"middle"));
        let reversed = json.replace("\"low\":[0.0", "\"low\":[9.0");
        assert!(TrainedPolicy::from_json(&reversed).is_err());
    }
}

#[test]
fn novelty_uses_every_axis_of_its_descriptor() {
    let run = trained(&format!("{}&embedding=behaviour&members=2&init=lecun", spec("dvd", 1)));
    let map = run.behaviour_map();
    let [a, b] = [map.members[0], map.members[1]];
    let on_the_map = f64::from(libm::hypotf(a[0] - b[0], a[1] - b[1]));
    assert!(map.distances[1] > 1.2 * on_the_map, "{:?}, {on_the_map}", map.distances);
}
