mod lasting;
mod limits;
mod meaning;
mod precision;
mod refusals;
mod tasks;
mod trimming;
mod wrappers;

use crate::rollout::{Conditions, Trace, Transition, trace};
use crate::run::staged::StagedEpisodes;
use crate::spec::Spec;
use evotab_math::random::{Key, Purpose};

const SMALL: &str =
    "algo=es&policy=linear&population=20&episodes=2&iterations=3&validation=2&test=4&seed=1";

/// The lines of a task from `file` before the first of its `reset`.
const HEAD: usize = 9;

fn indented(lines: &str) -> String {
    lines.lines().map(|line| format!("        {line}\n")).collect()
}

/// A task whose `step` sets `r`, and whose observation is `self.x`. `a` is the action.
fn file(reset: &str, step: &str) -> String {
    format!(
        "import math, random\nfrom collections import deque\nimport gymnasium as gym\nimport numpy as np\n\
         class Task(gym.Env):\n    action_space = gym.spaces.Box(-9, 9, (1,))\n    def reset(self, seed=None, options=None):\n        \
         super().reset(seed=seed)\n        self.x = 0.0\n{}        return self.x, {{}}\n    def step(self, action):\n        \
         a, r = float(action[0]), 0.0\n{}        return self.x, r, False, False, {{}}\n",
        indented(reset),
        indented(step)
    )
}

/// Like `file`, with these lines at the top level and in `__init__`.
fn whole_file(top: &str, init: &str, reset: &str, step: &str) -> String {
    let init = format!("    def __init__(self):\n{}        pass\n    def reset", indented(init));
    file(reset, step)
        .replace("class Task", &format!("{top}\nclass Task"))
        .replace("    def reset", &init)
}

fn wrapper(kind: &str, method: &str) -> String {
    format!(
        "import gymnasium as gym\nimport numpy as np\nclass Shaped(gym.{kind}):\n  {}",
        method.replace('\n', "\n  ")
    )
}

fn spec(source: &str, settings: &str) -> Spec {
    Spec::with_source(source, settings).unwrap_or_else(|error| panic!("{error}\n{source}"))
}

fn refusal(source: &str, settings: &str) -> String {
    Spec::with_source(source, settings).expect_err(source).to_string()
}

fn episode(spec: &Spec, number: u32) -> Trace {
    let policy = &StagedEpisodes::untrained(spec).actors[0].policy;
    trace(&spec.task, policy, Key::new(1, Purpose::Test), number, Conditions::default())
}

fn steps(spec: &Spec, actions: &[f32]) -> Vec<Transition> {
    let mut episode = episode(spec, 0);
    actions.iter().map_while(|&action| episode.step(Some(&[action]))).collect()
}

fn rewards(spec: &Spec, actions: &[f32]) -> Vec<f32> {
    steps(spec, actions).iter().map(|step| step.reward).collect()
}
