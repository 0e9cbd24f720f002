//! How episodes end, how long they may be, and what the gradient methods make of both.

use evotab::{ActionSpace, Env, Random, Run, Spec, Step};

const SMALL: &str = "policy=linear&filter=off&validation=1&test=1&seed=1";
const PPO: &str = "algo=ppo&critic=4&n-steps=64&batch-size=32&n-epochs=4&lr=0.05\
                   &normalize-advantage=off&ent-coef=0.1";
const TRPO: &str = "algo=trpo&batch=128&kl=0.05";

/// The training return of the last iteration.
fn trained(env: impl Env, settings: &str) -> Option<f64> {
    let mut run = Run::new(Spec::with_env(env, &format!("{SMALL}&{settings}")).unwrap(), 1);
    run.finish();
    run.current_return()
}

/// Staying pays 1 and leaving pays 1.5. Leaving is better only if the rewards would have gone on.
#[derive(Clone)]
struct Door {
    only_truncates: bool,
    has_left: bool,
}

impl Env for Door {
    fn actions(&self) -> ActionSpace {
        ActionSpace::Discrete(2)
    }

    fn reset(&mut self, _: &mut Random) {}

    fn observe(&self) -> Vec<f32> {
        vec![1.0]
    }

    fn step(&mut self, action: &[f32], _: &mut Random) -> Step {
        self.has_left = action[0] > 0.5;
        let reward = if self.has_left { 1.5 } else { 1.0 };
        Step { reward, terminated: self.has_left && !self.only_truncates }
    }

    fn truncated(&self) -> bool {
        self.has_left
    }
}

#[test]
fn the_gradient_methods_bootstrap_where_a_task_truncates_and_not_where_it_terminates() {
    for method in [PPO, TRPO] {
        let [terminating, truncating] = [false, true].map(|only_truncates| {
            let settings = format!("{method}&horizon=30&gae=0&iterations=25");
            trained(Door { only_truncates, has_left: false }, &settings).unwrap()
        });
        assert!(terminating > 15.0 && truncating < 2.0, "{method}: {terminating}, {truncating}");
    }
}

#[derive(Clone)]
struct Paying(fn(f32) -> f32);

impl Env for Paying {
    fn actions(&self) -> ActionSpace {
        ActionSpace::Continuous(1)
    }

    fn reset(&mut self, _: &mut Random) {}

    fn observe(&self) -> Vec<f32> {
        vec![1.0]
    }

    fn step(&mut self, action: &[f32], _: &mut Random) -> Step {
        Step { reward: self.0(action[0]), terminated: false }
    }
}

#[test]
fn the_gradient_methods_learn_though_every_early_episode_has_a_reward_that_is_not_finite() {
    let root = Paying(|action| action.sqrt());
    for method in [PPO, TRPO] {
        let settings = format!("{method}&horizon=40&gae=0");
        assert_eq!(trained(root.clone(), &format!("{settings}&iterations=1")), None);
        let last = trained(root.clone(), &format!("{settings}&iterations=25"));
        assert!(last > Some(30.0), "{method}: {last:?}");
    }
}

#[test]
fn the_verdict_says_that_there_was_nothing_to_learn_from() {
    let spec =
        Spec::with_env(Paying(|_| f32::NAN), &format!("{SMALL}&{PPO}&horizon=4&iterations=1"));
    let verdict = Run::new(spec.unwrap(), 1).finish().verdict;
    assert!(verdict.contains("could not be updated"), "{verdict}");
}

#[test]
fn a_million_steps_are_played_and_summed_without_drift() {
    let settings = "algo=random&population=1&episodes=1&iterations=1&horizon=1000000";
    let total = trained(Paying(|_| 0.1), settings).unwrap();
    assert!((total - 100_000.0).abs() < 5.0, "{total}");
}

const LONG_SHIFT: &str = "
import gymnasium as gym
import numpy as np

class Shift(gym.Env):
    action_space = gym.spaces.Box(-1, 1, (1,))
    observation_space = gym.spaces.Box(-1, 1, (1,))

    def reset(self, seed=None, options=None):
        self.count = 0
        return np.zeros(1), {}

    def step(self, action):
        self.count += 1
        return np.zeros(1), 0.1, False, self.count >= 20_500, {}
";

#[test]
fn a_compiled_files_long_episode_has_one_sum_whether_or_not_its_steps_are_kept() {
    let [fused, kept] = ["algo=random&population=1", "algo=trpo&batch=1"].map(|method| {
        let settings = format!("{SMALL}&{method}&episodes=1&iterations=1");
        let mut run = Run::new(Spec::with_source(LONG_SHIFT, &settings).unwrap(), 1);
        while run.iteration() == 0 {
            run.advance();
        }
        run.current_return().unwrap()
    });
    assert!(fused == kept && (fused - 2050.0).abs() < 0.05, "{fused}, {kept}");
}
