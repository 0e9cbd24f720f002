//! A user's own Gymnasium file on the command line.

use crate::common::{fails, succeeds, text, train_into};
use std::fs;

const BALL_BEAM: &str = include_str!("../../crates/compiler/src/templates/ball_beam.py");
const WRAPPER: &str = "import gymnasium as gym\nclass Twice(gym.RewardWrapper):\n  def reward(self, r):\n    return 2 * r\n";
const SMALL: &str = "algo=es&population=8&iterations=2&horizon=30&validation=1&test=2";

#[test]
fn a_file_trains_like_its_template_and_travels_in_its_link() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("My Task.PY");
    fs::write(&path, BALL_BEAM.replace('\n', "\r\n")).unwrap();
    let settings = format!("{SMALL}&policy=linear&episodes=1&sigma=0.1&init=zero&arg-Gravity=5");
    let (run, summary) = train_into(&format!("env={}&{settings}", text(&path)));
    assert_eq!(
        summary["fingerprint"],
        train_into(&format!("env=BallBeam&{settings}")).1["fingerprint"]
    );
    fails(
        &["train", &format!("v=1&env={}&fp=00000000-0000000000000000", text(&path))],
        2,
        "env must be one of",
    );
    let arms = format!(
        "env={}&a.arg-motor=1&b.arg-motor=2&seeds=2&budget=2&unit=iterations&test=2",
        text(&path)
    );
    assert!(succeeds(&["compare", &format!("kind=comparison&{arms}")]).0.contains("arg-motor=2"));
    assert!(
        succeeds(&["robustness", &format!("kind=robustness&{arms}")]).0.contains("arg-motor=2")
    );

    fs::write(&path, BALL_BEAM.replace("math.sin(self.tilt))", "math.sine(self.tilt))")).unwrap();
    fails(&["train", &format!("env={}", text(&path))], 2, "Line 28: math.sine is not supported.");
    drop(folder);
    succeeds(&["resume", text(run.path()), "--iterations", "3"]);
    for saved in [summary["link"].as_str().unwrap(), text(run.path())] {
        assert!(succeeds(&["verify", saved]).0.starts_with("Verified"));
    }
}

#[test]
fn an_arm_names_its_own_file_or_its_own_base_and_a_path_is_taken_as_typed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("Twice #2 %41=b.py");
    fs::write(&path, WRAPPER).unwrap();
    let tasks = |arms: &str| {
        let study = "kind=comparison&seeds=1&budget=1&unit=iterations&test=1&algo=es";
        let spec = format!("{study}&{}", arms.replace("FILE", text(&path)));
        let printed = succeeds(&["compare", &spec, "--json"]).0;
        let task = |line| {
            let arm: serde_json::Value = serde_json::from_str(line).unwrap();
            let spec = arm["spec"].as_str().unwrap();
            (spec.split('&').next().unwrap().to_owned(), spec.contains("&source="))
        };
        printed.lines().map(task).collect::<Vec<_>>()
    };
    let [pole, swing] = ["env=CartPole-v1", "env=Pendulum-v1"].map(str::to_owned);
    let own_file = tasks("a.env=CartPole&B.env=FILE&b.base=Pendulum");
    assert_eq!(own_file, [(pole.clone(), false), (swing.clone(), true)]);
    assert_eq!(tasks("env=FILE&a.base=CartPole&b.base=Pendulum"), [(pole, true), (swing, true)]);
}

#[test]
fn homework_fixes_the_source_unless_it_is_freed() {
    let folder = tempfile::tempdir().unwrap();
    let (path, list) = (folder.path().join("twice.py"), folder.path().join("class.csv"));
    fs::write(&path, WRAPPER).unwrap();
    let (_, wrapped) = train_into(&format!("env={}&base=CartPole&{SMALL}", text(&path)));
    assert_eq!(wrapped["return"].as_f64(), wrapped["base_return"].as_f64().map(|it| 2.0 * it));
    fs::write(&list, format!("Ann,#{}\n", wrapped["link"].as_str().unwrap())).unwrap();
    let marks = |more: &str| {
        let assignment = format!("env=CartPole&{SMALL}&target=1{more}");
        crate::common::evotab(&["verify", &assignment, text(&list)]).1
    };
    assert!(marks("").contains("source changed"));
    assert!(marks("&controls=source").contains("1 of 1 passed"));
}
