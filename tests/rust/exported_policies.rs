//! What an exported policy says of its task, which it does not hold.

use crate::common::{fails, succeeds, text, train_into};
use serde_json::{Value, json};
use std::fs;

const SOURCE: &str = r#"
import gymnasium as gym
import numpy as np

class Slider(gym.Env):
    def __init__(self):
        self.action_space = gym.spaces.Box(-1, 1, (1,))
        self.observation_space = gym.spaces.Dict(
            {"position": gym.spaces.Box(-9, 9, (1,)), "goal": gym.spaces.Box(-9, 9, (2,))}
        )

    def see(self):
        return {"position": np.float32([self.x]), "goal": np.float32([self.goal, 1])}

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.x, self.goal, self.t = 0.0, self.np_random.uniform(-1, 1), 0
        return self.see(), {}

    def step(self, action):
        self.x, self.t = self.x + 0.2 * action[0], self.t + 1
        return self.see(), -abs(self.x - self.goal), False, self.t >= 5, {}
"#;

fn trained(seed: u32) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("slider.py");
    fs::write(&path, SOURCE).unwrap();
    let small = "policy=linear&population=4&iterations=2&validation=1&test=2";
    train_into(&format!("env={}&{small}&seed={seed}", text(&path))).0
}

#[test]
fn every_format_names_the_inputs_in_gymnasiums_order() {
    let run = trained(1);
    let names = ["goal[0]", "goal[1]", "position"];
    let exported = |format| succeeds(&["export", text(run.path()), "--format", format]).0;
    let policy: Value = serde_json::from_str(&exported("json")).unwrap();
    assert_eq!(policy["observation"], json!(names));
    for format in ["py", "h"] {
        assert!(exported(format).contains(&names.join(", ")), "{format}");
    }
    let onnx = fs::read(run.path().join("policy.onnx")).unwrap();
    for written in [json!(names).to_string(), names.join(", ")] {
        assert!(String::from_utf8_lossy(&onnx).contains(&written), "{written}");
    }
}

#[test]
fn a_policy_plays_beside_its_own_run_and_beside_no_other() {
    let [run, other] = [1, 2].map(trained);
    let policy = run.path().join("policy.json");
    assert_eq!(succeeds(&["rollout", text(&policy)]).0, succeeds(&["rollout", text(run.path())]).0);
    let moved = other.path().join("moved.json");
    fs::copy(&policy, &moved).unwrap();
    fails(&["rollout", text(&moved)], 2, "Give its run.evotab");

    // Resuming renews only those files that it knows to be the run's own.
    let before = fs::read(&policy).unwrap();
    succeeds(&["resume", text(run.path()), "--iterations", "3"]);
    assert_ne!(fs::read(&policy).unwrap(), before);
}
