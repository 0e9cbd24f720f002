//! A user's own robot on the command line.

mod common;

use common::{fails, succeeds, text, train_into};
use serde_json::Value;
use std::fs;

const HOPPER: &str = include_str!("../src/env/robot/models/hopper.xml");
const SMALL: &str = "algo=es&population=8&iterations=2&horizon=30&validation=1&test=2";

fn trained(spec: &str) -> Value {
    serde_json::from_str(&succeeds(&["train", &format!("{spec}&{SMALL}"), "--json"]).0).unwrap()
}

#[test]
fn a_file_trains_like_the_built_in_and_travels_in_its_link() {
    let folder = tempfile::tempdir().unwrap();
    let (path, part) = (folder.path().join("My Robot.XML"), folder.path().join("motors.xml"));
    let spec = format!("env={}&Base=hopper", text(&path));
    let (body, motors) = HOPPER.split_at(HOPPER.find("<actuator>").unwrap());
    fs::write(&part, format!("<mujocoinclude>{}", motors.replace("mujoco", "mujocoinclude")))
        .unwrap();
    let saved_on_windows = format!("\u{feff}{}", HOPPER.replace('\n', "\r\n"));
    let links =
        [HOPPER, &saved_on_windows, &format!("{body}<include file='motors.xml'/></mujoco>")].map(
            |mjcf| {
                fs::write(&path, mjcf).unwrap();
                let summary = trained(&spec);
                assert_eq!(summary["fingerprint"], trained("env=Hopper")["fingerprint"]);
                summary["link"].as_str().unwrap().to_owned()
            },
        );
    assert_eq!(links[0], links[1]);
    assert!(
        trained(&format!("env={}", text(&path)))["link"]
            .as_str()
            .unwrap()
            .contains("env=HalfCheetah-v5&")
    );
    fails(&["train", &format!("v=1&{spec}&fp=00000000-0000000000000000")], 2, "env must be one of");
    fails(&["train", &spec.replace("hopper", "Hoper")], 2, "Did you mean Hopper-v5?");
    fs::write(&part, "<mujocoinclude><include file='motors.xml'/></mujocoinclude>").unwrap();
    fails(&["train", &spec], 2, "included twice");
    drop(folder);
    fails(&["train", &spec], 2, "My Robot.XML");
    assert!(succeeds(&["verify", &links[2]]).0.starts_with("Verified"));
}

#[test]
fn a_model_too_long_for_an_address_is_saved_verified_and_compared() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("robot.xml");
    let noise: String = (1..3000_u64).map(|n| format!("{:x}", n.pow(5) % 999_983)).collect();
    fs::write(&path, HOPPER.replace("One leg", &noise)).unwrap();
    let spec = format!("env={}&base=Hopper-v5&{SMALL}", text(&path));
    let (run, summary) = train_into(&spec);
    assert!(summary["link"].as_str().unwrap().len() > 9000);
    assert!(succeeds(&["verify", text(&run.path().join("run.evotab"))]).0.starts_with("Verified"));
    let step: Value =
        serde_json::from_str(succeeds(&["rollout", text(run.path())]).0.lines().next().unwrap())
            .unwrap();
    assert_eq!(step["state"].as_array().unwrap().len(), 12);
    let heavier = format!("{spec}&torso-mass=2");
    assert!(succeeds(&["compare", &spec, &heavier, "--seeds", "2"]).0.contains("torso-mass=2"));
}
