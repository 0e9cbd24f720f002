//! From pairs and presets to an experiment that can be run.

use super::shared::is_own_file;
use super::table::{self, Resolved};
use super::{Experiment, memory};
use crate::env::compiled::{File, SOURCE};
use crate::env::{EnvEntry, EnvSpec, Environment, Family};
use crate::export::StartingPolicy;
use crate::method::MethodEntry;
use crate::method::auto::{self, AUTO};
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

pub(super) fn circumstances<'a>(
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

/// A typed spec of a user's task is raced, unless it sets what only a single method has.
fn method_of(entry: &EnvEntry, pairs: &Pairs, typed: bool) -> Result<&'static MethodEntry> {
    let single = registry::method("algo", pairs.get("algo").unwrap_or(entry.method))?;
    let keys =
        |method| table::groups(entry, method, &[]).into_iter().flat_map(|it| it.1).map(|it| it.key);
    let mut own_keys = keys(single).filter(|key| keys(&AUTO).all(|other| other != *key));
    let is_chosen = pairs.get("algo").or(pairs.get("preset")).is_some()
        || own_keys.any(|key| pairs.get(key).is_some());
    // A robot's preset trains far longer than a race, and a maze's seeks novelty.
    let has_source = pairs.get(SOURCE.key).is_some_and(|word| is_own_file(SOURCE.key, word));
    let is_users =
        entry.is_users() || has_source && matches!(entry.family, Family::Control | Family::Own);
    // On the slow path, the race has so few steps that it ends behind CMA-ES alone.
    if typed && is_users && !is_chosen && !entry.is_stepped_outside() {
        registry::method("algo", AUTO.id)
    } else {
        Ok(single)
    }
}

/// What a typed spec takes for the settings that it leaves out. Later ones win.
fn presets_of<'a>(
    entry: &EnvEntry,
    method: &MethodEntry,
    start: Option<&'a StartingPolicy>,
) -> Vec<&'a str> {
    let mut all = presets::for_pair(entry, method.id);
    if let Some(start) = start {
        all.extend(presets::from_a_start(entry, method.id).into_iter().chain([&*start.shape]));
    }
    all
}

impl Experiment {
    /// The presets of its task and its method, with those that follow from the task's cost.
    pub(crate) fn presets(&self) -> Vec<String> {
        let fixed = presets_of(self.entry, self.method, self.start.as_deref());
        fixed.into_iter().map(str::to_owned).chain(self.race_preset()).collect()
    }

    /// The budget of a race follows its task.
    pub(super) fn race_preset(&self) -> Option<String> {
        self.method.is_race().then(|| match (self.entry.is_stepped_outside(), self.has_start()) {
            (true, false) => {
                format!("entrants=lean-ppo.lean-linear.lean-memory&{}", presets::FRUGAL)
            }
            (true, true) => format!("entrants=tune-ppo.tune-cma&{}", presets::FRUGAL),
            (_, has_start) if self.task.env.physics.is_users_robot => {
                auto::preset_for_a_robot(self.task.env.step_cost, has_start)
            }
            _ => auto::preset_for(self.task.env.step_cost, self.task.horizon()),
        })
    }

    /// Gives a race its entrants, and its task their networks.
    fn with_entrants(mut self) -> Result<Self> {
        if self.method.is_race() && self.task.game().is_none() {
            self.entrants = self.fitted_entrants()?.into();
            let networks = self.entrants.iter().map(|it| it.experiment.task.architecture().clone());
            self.task = Arc::new(self.task.with_networks(networks.collect()));
        }
        Ok(self)
    }

    /// It also gives the environment that it has made. Pairs that do not apply are passed over. Only a
    /// `typed` spec takes what it leaves out from the presets.
    pub fn resolve(
        entry: &'static EnvEntry,
        make: &dyn Fn(&Values) -> Result<Environment>,
        pairs: &Pairs,
        typed: bool,
    ) -> Result<(Self, Environment)> {
        let method = method_of(entry, pairs, typed)?;
        let start =
            StartingPolicy::in_pairs(pairs)?.filter(|_| method.agent().is_none()).map(Arc::new);
        let start = start.filter(|_| !entry.family.is_game());
        let mut presets =
            if typed { presets_of(entry, method, start.as_deref()) } else { Vec::new() };
        presets.extend(pairs.get("preset").map(|name| named_preset(method, name)).transpose()?);
        // A named preset has layers of its own, and the starting policy's must stay.
        presets.extend(start.as_ref().filter(|_| typed).map(|start| &*start.shape));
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
        let (entrants, start) = (Arc::default(), start.clone());
        let mut experiment = Self { entry, method, values, file, task, entrants, start, resolved };
        if typed {
            experiment.follow_the_world(pairs, &presets);
            experiment.resolved = Resolved::read(method, &experiment.values);
        }
        Ok((experiment.with_entrants()?, made))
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
        let task = Task::new(made.spec.clone(), made.factory.clone(), &values);
        let task = Arc::new(task.with_networks(self.task.networks.clone()));
        Ok((Self { values, task, ..self.clone() }, made))
    }

    /// Refuses what cannot be run.
    pub fn check(&self) -> Result<()> {
        self.check_learners()?;
        if let Some(start) = &self.start {
            let network = self.task.architecture();
            start.in_network(network, vec![0.0; network.parameters()])?;
        }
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
