//! For tests: a task whose sizes, names and bounds all come at run time. Each tank leaks, and has a
//! pump with a range of its own that must hold it at level 1.

use super::{Descriptor, EnvEntry, EnvSpec, Environment, Family, Observed, horizon};
use super::{StepContext, StepResult, VectorEnv};
use crate::settings::{Setting, Values, config};
use crate::space::{Actions, Axis, Bounds};
use evotab_math::lanes::Lanes;
use evotab_math::random::EpisodeRng;
use evotab_math::stats::sum;
use evotab_math::{Mask, Wide};
use evotab_text::error::Result;
use std::sync::Arc;

config! {
    struct Config {
        tanks: usize = Setting::whole("Tanks", 1, 99).default("2"),
        horizon: u32 = horizon("30"),
    }
}

pub(crate) const RESERVOIRS: EnvEntry = EnvEntry {
    id: "reservoirs",
    title: "Reservoirs",
    summary: "",
    family: Family::Control,
    settings: Config::SETTINGS,
    method: "es",
    preset: "policy=linear&validation=8&test=16&floor=-500",
    make,
};

pub(crate) fn pump(tank: usize) -> Bounds {
    Bounds { low: 0.1 * tank as f32, high: 1.0 + 0.3 * tank as f32 }
}

fn make(values: &Values) -> Result<Environment> {
    let Config { tanks, horizon } = Config::read(values);
    let name = |tank: usize| format!("level {}", tank + 1);
    let observations = (0..tanks).map(name).chain(["total".to_owned()]).map(Observed::unit);
    let behaviour =
        (0..tanks).map(|tank| Descriptor::final_state(tank, Axis::new(name(tank), 0.0, 5.0)));
    let actions = Actions::Box((0..tanks).map(pump).collect());
    let mut spec = EnvSpec::new(observations.collect(), actions, behaviour.collect(), horizon);
    spec.state.size = tanks;
    let factory =
        Arc::new(move || -> Box<dyn VectorEnv> { Box::new(Levels(vec![Wide::splat(0.0); tanks])) });
    Ok(Environment { spec, factory, render: None })
}

struct Levels(Vec<Wide>);

impl VectorEnv for Levels {
    fn reset(&mut self, lanes: Mask, rng: &EpisodeRng) {
        for (level, start) in self.0.iter_mut().zip(rng.uniforms()) {
            *level = Wide::select(lanes, start + 0.5, *level);
        }
    }

    fn observe(&mut self, obs: &mut [Wide]) {
        obs[..self.0.len()].copy_from_slice(&self.0);
        obs[self.0.len()] = sum(self.0.iter().copied());
    }

    fn step(&mut self, action: &[Wide], _: &StepContext) -> StepResult {
        self.0.iter_mut().zip(action).for_each(|(level, &flow)| *level = (*level + flow) * 0.5);
        let misses = self.0.iter().map(|&level| (level - 1.0).magnitude());
        StepResult { reward: -sum(misses), terminated: None }
    }

    fn state(&self) -> &[Wide] {
        &self.0
    }

    fn state_mut(&mut self) -> &mut [Wide] {
        &mut self.0
    }
}
