//! A typed key that would have no effect is refused, with what was probably meant.

use crate::common::{fails, succeeds};
use evotab::Spec;

const SMALL: &str =
    "env=CartPole&algo=es&population=2&episodes=1&iterations=1&validation=1&test=1&horizon=5";

#[test]
fn the_rules_of_homework_are_refused_unless_they_come_in_its_link() {
    for (pair, advice) in [("budget=20000", "Use iterations"), ("target=3", "reward_threshold")] {
        let typed = format!("{SMALL}&{pair}");
        fails(&["train", &typed], 2, advice);
        fails(&["compare", &typed, SMALL], 2, advice);
        let (json, _) = succeeds(&["train", &format!("https://example.org/#{typed}"), "--json"]);
        let summary: serde_json::Value = serde_json::from_str(&json).unwrap();
        let link = summary["link"].as_str().unwrap();
        assert!(link.contains(pair));
        succeeds(&["train", link]);
        succeeds(&["verify", link]);
    }
    let refusal = format!("{SMALL}&budget=20000").parse::<Spec>().unwrap_err();
    assert!(refusal.to_string().contains("Use iterations"));
}

const THREE_AXES: &str = "
import gymnasium as gym
import numpy as np

class Walk(gym.Env):
    action_space = gym.spaces.Box(-1, 1, (3,))
    observation_space = gym.spaces.Box(-9, 9, (3,))

    def reset(self, seed=None, options=None):
        self.at = np.zeros(3)
        return self.at, {}

    def step(self, action):
        self.at = self.at + action
        return self.at, action[0], False, False, {}

    def behaviour(self):
        return {'east': self.at[0], 'north': self.at[1], 'up': self.at[2]}
";

#[test]
fn a_grid_refuses_a_third_axis_that_the_user_chose() {
    let spec = |source: &str, algo| Spec::with_source(source, &format!("algo={algo}&horizon=3"));
    for algo in ["map-elites", "cma-mae"] {
        let refusal = spec(THREE_AXES, algo).unwrap_err().to_string();
        assert!(refusal.contains("two axes") && refusal.contains("up"), "{refusal}");
        spec(&THREE_AXES.replace(", 'up': self.at[2]", ""), algo).unwrap();
        spec(&THREE_AXES.replace("def behaviour", "def other"), algo).unwrap();
    }
    spec(THREE_AXES, "ns-ga").unwrap();

    let feet = "env=HalfCheetah&algo=map-elites&feet=back-foot.front-foot.torso";
    fails(&["train", feet], 2, "Name fewer feet");
    let study = format!("kind=comparison&{}", feet.replace("algo", "a.algo"));
    fails(&["compare", &study], 2, "Name fewer feet");
    let two: Spec = feet.replace(".torso", "").parse().unwrap();
    let shared = format!(
        "v=1&{}&fp={:08}-{:016}",
        two.to_string().replace("front-foot", "front-foot.torso"),
        0,
        0
    );
    shared.parse::<Spec>().unwrap();
}
