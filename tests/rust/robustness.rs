//! `evotab robustness`, on saved runs, policies and whole studies.

use crate::common::{evotab, fails, succeeds, text, train_into};
use serde_json::Value;
use std::fs;

/// The browser tests open it too.
const GOLDEN: &str = include_str!("../fixtures/golden_robustness.txt");
const GOLDEN_CELLS: &str = include_str!("../fixtures/golden_robustness.csv");
const QUICK: [&str; 4] = ["--test-episodes", "2", "--levels", "2"];

fn arms(arguments: &[&str]) -> Vec<Value> {
    let (printed, _) = succeeds(&[&["robustness", "--json"], arguments, &QUICK].concat());
    printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn the_golden_study_is_verified_on_any_threads() {
    for threads in ["1", "7"] {
        assert!(succeeds(&["verify", GOLDEN, "--threads", threads]).0.starts_with("Verified"));
    }
    fails(&["verify", &GOLDEN.replace("test-levels=3", "test-levels=2")], 1, "edited");
}

#[test]
fn finished_rows_are_kept_and_the_rest_follow() {
    let folder = tempfile::tempdir().unwrap();
    let study = ["robustness", GOLDEN, "--out", text(folder.path())];
    for run in ["b-1", "b-2"] {
        succeeds(&[&study[..], &["--only", run]].concat());
    }
    let (printed, message) = succeeds(&study);
    assert!(message.contains("2 of 4 runs are already finished") && printed.ends_with(GOLDEN));
    assert!(printed.contains("n/a") && message.contains("does not see the parameters"));
    assert_eq!(fs::read_to_string(folder.path().join("cells.csv")).unwrap(), GOLDEN_CELLS);
    for figure in ["grid", "effort", "scan-random-process", "matrix-adversarial-dynamics"] {
        let svg = fs::read_to_string(folder.path().join(format!("{figure}.svg"))).unwrap();
        assert!(svg.starts_with("<svg width=\"85mm\"") && !svg.contains("NaN"), "{figure}");
    }
}

#[test]
fn a_saved_run_has_a_link_and_its_policy_file_the_same_scores() {
    let (folder, _) =
        train_into("env=Pendulum&algo=trpo&seed=4&iterations=3&batch=200&horizon=20&test=2");
    let policy = folder.path().join("policy.json");
    let [of_run, of_policy] = [folder.path(), &policy].map(|path| arms(&[text(path)]).remove(0));
    succeeds(&["verify", of_run["link"].as_str().unwrap()]);
    assert_eq!((&of_policy["cells"], &of_policy["link"]), (&of_run["cells"], &Value::Null));
    assert_eq!(of_run["cells"].as_array().unwrap().len(), 1 + 6 * 2 + 121);

    let (other, _) = train_into("env=Pendulum&algo=es&seed=5&iterations=2&horizon=20&test=2");
    let out = other.path().join("tests");
    let both = arms(&[text(folder.path()), text(other.path()), "--out", text(&out)]);
    assert_eq!((&both[0]["cells"], &both[1]["link"]), (&of_run["cells"], &Value::Null));
    assert!(!fs::read_to_string(out.join("report.md")).unwrap().contains("evotab verify"));

    assert!(fs::read_to_string(out.join("agents.csv")).unwrap().contains(",5,unperturbed,"));

    arms(&[text(folder.path()), "--out", text(folder.path())]);
    succeeds(&["resume", text(folder.path()), "--iterations", "4"]);
    assert!(arms(&[text(folder.path())])[0]["link"].as_str().unwrap().contains("&budget=4&"));

    fails(&["robustness", text(&policy), "--actions", "drawn"], 2, "needs saved runs");
    fails(&["robustness", text(&policy), "--seeds", "3"], 2, "tested as they are");
}

#[test]
fn tasks_without_physics_get_the_tests_that_apply() {
    let maze =
        arms(&["env=MazeHard&population=4&horizon=9&test=1", "--seeds", "1", "--episodes", "4"]);
    let scores = maze[0]["families"].as_array().unwrap().iter().map(Value::is_object);
    assert_eq!(scores.collect::<Vec<_>>(), [false, false, true, true, false, false]);
}

#[test]
fn bad_input_is_refused_by_name() {
    fails(&["robustness", "no-such.evotab"], 2, "no-such.evotab");
    fails(&["robustness", "env=CartPole", "--perturb", "wind"], 2, "test-perturb must be");
    fails(
        &["robustness", "env=CartPole", "--perturb", "dynamics", "--strength", "1"],
        2,
        "applies only when",
    );
    fails(&["compare", GOLDEN], 2, "evotab robustness");
    assert_eq!(evotab(&["train", GOLDEN]).0, 2);
}

#[test]
fn a_ppo_run_is_tested_with_and_without_its_noise() {
    let (folder, _) =
        crate::common::train_into("env=Pendulum&algo=ppo&iterations=1&n-steps=200&test=2");
    let nominal = |actions| {
        let few = ["--grid", "off", "--levels", "2", "--test-episodes", "2", "--json"];
        let arguments =
            [&["robustness", crate::common::text(folder.path()), "--actions", actions], &few[..]];
        let arm: Value =
            serde_json::from_str(&crate::common::succeeds(&arguments.concat()).0).unwrap();
        arm["nominal"]["value"].as_f64().unwrap()
    };
    assert_ne!(nominal("likeliest"), nominal("drawn"));
}
