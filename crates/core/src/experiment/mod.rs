//! An experiment: all that decides a run's result, and nothing of how it is shown or shared.

mod cautions;
pub(crate) mod episodes;
mod learners;
pub mod memory;
mod naming;
mod resolve;
pub mod shared;
pub mod table;

use crate::env::EnvEntry;
use crate::env::compiled::File;
use crate::method::MethodEntry;
use crate::method::agents::settings::AgentsConfig;
use crate::policy::{Init, NetworkConfig, Policy, Scaling, init};
use crate::rollout::Task;
use crate::settings::{Role, Setting, Value, Values, setting};
use evotab_math::random::{Key, Purpose};
use std::sync::Arc;
use table::{HeldOut, Resolved, RunConfig};

/// An environment and a method, with a checked value for each setting that applies to them.
#[derive(Clone)]
pub struct Experiment {
    pub entry: &'static EnvEntry,
    pub method: &'static MethodEntry,
    pub values: Values,
    pub file: Option<File>,
    pub task: Arc<Task>,
    resolved: Resolved,
}

impl Experiment {
    /// Every setting of this environment and method, also those that do not apply now.
    pub fn settings(&self) -> impl Iterator<Item = &'static Setting> + use<> {
        self.groups().into_iter().flat_map(|(_, settings)| settings)
    }

    pub fn groups(&self) -> [(&'static str, &'static [Setting]); 7] {
        table::groups(self.entry, self.method, self.file.as_ref().map_or(&[], |file| file.settings))
    }

    pub fn with_role(&self, role: Role) -> impl Iterator<Item = &'static Setting> + use<> {
        self.settings().filter(move |setting| setting.role == Some(role))
    }

    /// Everything that affects the result, as `key=value`, with the whole text of a user's files.
    pub fn parts(&self) -> Vec<String> {
        self.parts_with(&self.values)
    }

    fn parts_with(&self, values: &Values) -> Vec<String> {
        let names = [format!("env={}", self.entry.id), format!("algo={}", self.method.id)];
        let values = values.iter().map(|(key, value)| format!("{key}={value}"));
        names.into_iter().chain(values).collect()
    }

    pub fn seed(&self) -> u32 {
        self.resolved.run.seed
    }

    pub fn iterations(&self) -> u32 {
        self.resolved.run.iterations
    }

    pub(crate) fn set_run(&mut self, seed: u32, iterations: u32) {
        self.resolved.run = RunConfig { seed, iterations };
        self.values.set(setting!(RunConfig::seed).key, Value::Whole(seed));
        self.values.set(setting!(RunConfig::iterations).key, Value::Whole(iterations));
    }

    pub fn held_out(&self) -> HeldOut {
        self.resolved.held_out.clone()
    }

    /// None unless its agents learn step by step.
    pub(crate) fn agents_config(&self) -> Option<&AgentsConfig> {
        self.resolved.agents.as_ref()
    }

    pub fn has_filter(&self) -> bool {
        self.resolved.filter == Some(true)
    }

    /// The standard deviation of a search's first changes to the weights. Only a search has one.
    pub(crate) fn sigma(&self) -> f32 {
        self.values.typed(self.with_role(Role::Sigma).next().expect("every search has a sigma").key)
    }

    pub fn key(&self, purpose: Purpose) -> Key {
        Key::new(self.seed(), purpose)
    }

    pub fn first_weights(&self, member: usize) -> Vec<f32> {
        let (architecture, key) =
            (self.task.architecture(), self.key(Purpose::InitialWeights).member(member));
        if member > 0 && NetworkConfig::of_run(&self.values).init == Init::Zero {
            // Among identical members, mirrored candidates are equally diverse and nothing moves.
            let (noise, sigma) = (key.normal_rows(1, architecture.parameters()), self.sigma());
            return noise.values().iter().map(|noise| sigma * noise).collect();
        }
        init::initial_weights(architecture, &self.values, key)
    }

    /// Whether the policy has the sizes that this task plays.
    pub fn fits(&self, policy: &Policy) -> bool {
        let (inputs, Scaling { mean, scale }) = (self.task.observations(), &*policy.scaling);
        [policy.weights.len(), mean.len(), scale.len()]
            == [self.task.architecture().parameters(), inputs, inputs]
    }
}
