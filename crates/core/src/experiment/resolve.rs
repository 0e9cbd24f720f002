//! From pairs and presets to an experiment that can be run.

use super::table::{self, Resolved};
use super::{Experiment, memory};
use crate::env::compiled::File;
use crate::env::{EnvEntry, EnvSpec, Environment};
use crate::method::MethodEntry;
use crate::registry::{self, presets};
use crate::rollout::Task;
use crate::settings::config::Choice;
use crate::settings::pairs::Pairs;
use crate::settings::{Circumstances, Kind, Setting, Value, Values, read_values};
use evotab_text::error::{Error, Result, unknown};
use std::sync::Arc;

fn named_preset(method: &MethodEntry, name: &str) -> Result<&'static str> {
    match method.presets.iter().find(|preset| preset.0 == name) {
        Some(preset) => Ok(preset.2),
        None if method.presets.is_empty() => {
            Err(Error::new(format!("{} has no named presets.", method.id)))
        }
        None => Err(unknown("preset", name, method.presets.iter().map(|it| it.0).collect())),
    }
}

fn circumstances<'a>(
    env: &'a EnvSpec,
    method: &'static MethodEntry,
    values: &'a Values,
) -> Circumstances<'a> {
    let rules = env.game.as_ref().map(|game| &game.rules);
    Circumstances {
        values,
        method,
        actions: &env.actions,
        agents: env.agents(),
        has_teammates: rules.is_some_and(|rules| rules.teams.len() < env.agents()),
        has_file: env.interface.is_some(),
        one_shot: rules.is_some_and(|rules| rules.one_shot),
    }
}

fn environment(
    entry: &EnvEntry,
    make: &dyn Fn(&Values) -> Result<Environment>,
    file: Option<&File>,
    values: &Values,
) -> Result<Environment> {
    let made = file.map_or_else(|| make(values), |file| file.environment(entry, values))?;
    Ok(entry.complete(file.map_or(&[], |file| file.settings), made))
}

impl Experiment {
    /// It also gives the environment that it has made. Pairs that do not apply are passed over. Only a
    /// `typed` spec takes what it leaves out from the presets.
    pub fn resolve(
        entry: &'static EnvEntry,
        make: &dyn Fn(&Values) -> Result<Environment>,
        pairs: &Pairs,
        typed: bool,
    ) -> Result<(Self, Environment)> {
        let method = registry::method("algo", pairs.get("algo").unwrap_or(entry.method))?;
        let mut presets = if typed { presets::for_pair(entry, method.id) } else { Vec::new() };
        presets.extend(pairs.get("preset").map(|name| named_preset(method, name)).transpose()?);
        let table =
            table::groups(entry, method, &[]).into_iter().flat_map(|(_, settings)| settings);
        let mut values = read_values(table.clone(), pairs, &presets)?;
        let file = File::read(entry, pairs, &presets, &mut values)?;
        let mut made = environment(entry, make, file.as_ref(), &values)?;
        let run = circumstances(&made.spec, method, &values);
        let idle: Vec<_> = table.filter(|it| it.why_idle(&run).is_some()).collect();
        // A method that does not suit the task may share a key with it, and is refused later.
        let is_task_changed = entry.settings.iter().any(|own| own.why_idle(&run).is_some());
        idle.iter().for_each(|setting| values.remove(setting.key));
        if is_task_changed {
            // A link leaves idle settings out, so they must not shape even the observation.
            made = environment(entry, make, file.as_ref(), &values)?;
        }
        let task = Arc::new(Task::new(made.spec.clone(), made.factory.clone(), &values));
        let resolved = Resolved::read(method, &values);
        let mut experiment = Self { entry, method, values, file, task, resolved };
        if typed {
            experiment.follow_the_world(pairs, &presets);
        }
        Ok((experiment, made))
    }

    /// Why a setting has no effect here, beyond what its `only_when` says.
    pub(crate) fn why_idle(&self, setting: &Setting) -> Option<&'static str> {
        setting.why_idle(&circumstances(&self.task.env, self.method, &self.values))
    }

    /// With each physical parameter multiplied, as far as its range allows.
    pub fn with_physics(&self, factors: &[f32]) -> Result<(Self, Environment)> {
        let mut values = self.values.clone();
        for (parameter, &factor) in self.task.env.physics.parameters.iter().zip(factors) {
            if let Some(setting) = self.settings().find(|it| it.key == parameter.key)
                && let (Kind::Real { min, max }, Some(Value::Real(value))) =
                    (setting.kind, values.get(setting.key))
            {
                values.set(setting.key, Value::Real((value * f64::from(factor)).clamp(min, max)));
            }
        }
        let made = environment(self.entry, &self.entry.make, self.file.as_ref(), &values)?;
        if made.spec.observations.len() != self.task.observations()
            || made.spec.actions.outputs() != self.task.env.actions.outputs()
        {
            return Err(Error::new(
                "That changes the task's spaces, which the policy was made for.",
            ));
        }
        let task = Arc::new(Task::new(made.spec.clone(), made.factory.clone(), &values));
        Ok((Self { values, task, ..self.clone() }, made))
    }

    /// Refuses what cannot be run.
    pub fn check(&self) -> Result<()> {
        self.check_learners()?;
        if let Some(how) = self.training_conditions(0).perturbation
            && let Some(why) = self.not_applicable(how.target, how.adversarial)
        {
            let (attack, target) =
                (if how.adversarial { "Adversarial" } else { "Random" }, how.target.id());
            return Err(Error::new(format!("{attack} perturb={target} is not applicable: {why}.")));
        }
        let (observations, most) = (self.task.observations(), self.size().most_observations);
        if observations > most {
            return Err(Error::new(format!(
                "{} takes at most {most} observations, and this task has {observations}. Use ppo.",
                self.method.id
            )));
        }
        let parameters = self.searched_parameters();
        let most = self.size().most_parameters;
        if parameters > most {
            return Err(Error::new(format!(
                "hidden gives the policy {parameters} weights, and {} takes at most {most}. \
                 Use smaller layers{}.",
                self.method.id,
                if most < 100_000 { ", or a method such as sep-cma-es" } else { "" }
            )));
        }
        memory::check(self.memory(), memory::COMPUTER, "any run")
    }
}
