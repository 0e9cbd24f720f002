//! The lander and the walker as environments.

use super::lander::{self, Lander, Throttle};
use super::walker::{self, Walker};
use crate::env::{StepContext, StepResult, VectorEnv};
use evotab_math::random::EpisodeRng;
use evotab_math::{Mask, Wide};

/// The methods that both tasks leave to their figure.
macro_rules! figure_methods {
    () => {
        fn state(&self) -> &[Wide] {
            &self.task.figure.state
        }

        fn state_mut(&mut self) -> &mut [Wide] {
            &mut self.task.figure.state
        }

        fn push(&mut self, lanes: Mask, change: &[Wide]) {
            self.task.figure.push(lanes, change);
        }

        fn visit_memory(&mut self, visit: &mut dyn FnMut(&mut Wide)) -> bool {
            self.task.figure.visit_memory(visit);
            self.task.factors.iter_mut().for_each(visit);
            true
        }

        fn vary(&mut self, factors: [Wide; 2]) {
            self.task.factors = factors;
        }
    };
}

pub struct LanderEnv {
    pub task: Lander,
    pub is_continuous: bool,
}

impl VectorEnv for LanderEnv {
    fn reset(&mut self, lanes: Mask, rng: &EpisodeRng) {
        self.task.reset(lanes, &lander::Launch::draw(rng));
    }

    fn observe(&mut self, obs: &mut [Wide]) {
        obs[..8].copy_from_slice(&self.task.observation());
    }

    fn step(&mut self, action: &[Wide], context: &StepContext) -> StepResult {
        let throttle = Throttle::of(self.is_continuous, |index| action[index]);
        let [axial, lateral, ..] = context.rng.symmetric();
        let (reward, ends) = self.task.step(throttle, [axial, lateral], context.live);
        StepResult { reward, terminated: Some(ends) }
    }

    figure_methods!();
}

pub struct WalkerEnv {
    pub task: Walker,
}

impl VectorEnv for WalkerEnv {
    fn reset(&mut self, lanes: Mask, rng: &EpisodeRng) {
        self.task.reset(lanes, &walker::Launch::draw(rng));
    }

    fn observe(&mut self, obs: &mut [Wide]) {
        self.task.observe(obs);
    }

    fn step(&mut self, action: &[Wide], context: &StepContext) -> StepResult {
        let (reward, ends) = self.task.step(action, context.live);
        StepResult { reward, terminated: Some(ends) }
    }

    figure_methods!();
}
