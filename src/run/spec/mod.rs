//! A spec: every setting of a run, read from a link or typed, and written back as either.

pub(crate) mod brief;
mod changes;
mod dependents;
mod episodes;
mod kind;
mod link;
pub(crate) mod memory;
mod players;
pub(crate) mod table;
#[cfg(test)]
mod tests;
pub(crate) mod text;

use super::fingerprint::Fingerprint;
use super::{presets, registry};
use crate::env::Info;
use crate::error::{Error, Result, quoted, suggestion};
use crate::math::random::{Key, Purpose};
use crate::method::MethodEntry;
use crate::method::gradient::MOST_OBSERVATIONS;
use crate::policy::{Policy, Scaling};
use crate::rollout::Task;
use crate::rollout::own::{Env, OWN, own_task};
use crate::settings::{Setting, Value, Values};
use brief::Brief;
pub(crate) use kind::LinkKind;
pub(crate) use link::{Claim, Seal, sealed};
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;
use text::Pairs;

pub(crate) const LONGEST_TITLE: usize = 120;

/// Every setting of a run, checked.
///
/// Parse one from `key=value` pairs joined by `&`, or from a whole link. It displays as pairs
/// with nothing left out.
#[derive(Clone)]
pub struct Spec {
    pub(crate) info: &'static Info,
    pub(crate) method: &'static MethodEntry,
    pub(crate) values: Values,
    pub(crate) task: Arc<dyn Task>,
    pub(crate) title: Option<String>,
    pub(crate) brief: Brief,
    /// The method that the page trains beside this one.
    beside: Option<&'static MethodEntry>,
    pub(crate) claim: Claim,
}

impl FromStr for Spec {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut pairs = Pairs::read(text)?;
        let seal = Seal::take(&mut pairs)?;
        let spec = Self::resolve(&pairs, seal.is_none())?.using_all(&pairs)?;
        let Some(seal) = seal else { return Ok(spec) };
        let mut parts = spec.parts();
        parts.retain(|part| part.split_once('=').is_some_and(|(key, _)| pairs.get(key).is_some()));
        Ok(spec.claiming(if pairs.get("preset").is_some() {
            Claim::Edited
        } else {
            seal.claim(parts)
        }))
    }
}

impl fmt::Display for Spec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.parts().join("&"))
    }
}

impl fmt::Debug for Spec {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "Spec({self})")
    }
}

/// The last value that these specs of our own give to a key.
fn last_of<'a>(specs: &[&'a str], key: &str) -> Option<&'a str> {
    let mut parts = specs.iter().flat_map(|spec| spec.split('&')).rev();
    parts.find_map(|part| part.strip_prefix(key)?.strip_prefix('='))
}

fn named_preset(method: &MethodEntry, name: &str) -> Result<&'static str> {
    match method.presets.iter().find(|preset| preset.0 == name) {
        Some(preset) => Ok(preset.2),
        None if method.presets.is_empty() => {
            Err(Error::new(format!("{} has no named presets.", method.id)))
        }
        None => {
            Err(registry::unknown("preset", name, method.presets.iter().map(|p| p.0).collect()))
        }
    }
}

/// Gives each setting that applies its value: from the pairs, else the presets, else its default.
pub(crate) fn read_values<'a>(
    settings: impl Iterator<Item = &'a Setting>,
    pairs: &Pairs,
    presets: &[&str],
) -> Result<Values> {
    let mut values = Values::default();
    for setting in settings {
        if setting
            .only_when
            .is_none_or(|(key, any)| any.iter().any(|choice| values.is(key, choice)))
        {
            let text = pairs.get(setting.key).or_else(|| last_of(presets, setting.key));
            values.set(setting.key, setting.parse(text.unwrap_or(setting.default))?);
        }
    }
    Ok(values)
}

pub(super) fn not_a_setting(key: &str, of: &str, keys: &[&str]) -> Error {
    let hint = suggestion(
        key,
        keys.iter().copied().chain(["env", "algo", "title", "preset"]).chain(brief::KEYS),
    );
    Error::new(format!(
        "{} is not a setting of {of}.{hint} The settings are: {}.",
        quoted(key),
        keys.join(", ")
    ))
}

impl Spec {
    /// A spec for your own environment. `settings` are pairs as usual but without `env`;
    /// `horizon` is the time limit. Its link records the settings, but only you can train it.
    pub fn with_env(env: impl Env, settings: &str) -> Result<Self> {
        let pairs = Pairs::read(settings)?;
        if pairs.get("env").is_some() {
            return Err(Error::new("env cannot be set for an environment of your own."));
        }
        pairs.check_form()?;
        Self::resolve_for(&OWN, &|values| own_task(&env, values), &pairs, true)?.using_all(&pairs)
    }

    pub(crate) fn claiming(self, claim: Claim) -> Self {
        Self { claim, ..self }
    }

    /// Pairs that do not apply are passed over.
    pub(crate) fn resolve(pairs: &Pairs, typed: bool) -> Result<Self> {
        pairs.check_form()?;
        let kind = LinkKind::named_in(pairs)?;
        if kind != LinkKind::Run {
            return Err(kind.misplaced());
        }
        let env = registry::environment(pairs.get("env").ok_or_else(|| missing_env(pairs))?)?;
        Self::resolve_for(env.info(), &|values| env.task(values), pairs, typed)
    }

    fn resolve_for(
        info: &'static Info,
        build: &dyn Fn(&Values) -> Result<Arc<dyn Task>>,
        pairs: &Pairs,
        typed: bool,
    ) -> Result<Self> {
        let method = registry::method("algo", pairs.get("algo").unwrap_or(info.method))?;
        let mut presets = if typed { presets::for_pair(info, method.id) } else { Vec::new() };
        presets.extend(pairs.get("preset").map(|name| named_preset(method, name)).transpose()?);
        let values = read_values(table::settings(info, method), pairs, &presets)?;
        let task = build(&values)?;
        let title = pairs.free_text("title", LONGEST_TITLE)?;
        let beside = pairs
            .get("beside")
            .filter(|name| !name.is_empty())
            .map(|name| registry::method("beside", name))
            .transpose()?;
        let brief = Brief::read(pairs)?;
        let mut spec =
            Self { info, method, values, task, title, brief, beside, claim: Claim::None };
        let idle = spec.settings().filter(|setting| table::why_idle(setting.key, &spec).is_some());
        idle.collect::<Vec<_>>().into_iter().for_each(|setting| spec.values.remove(setting.key));
        if info.family.is_game() {
            // A link leaves idle settings out, so they must not shape even the policy.
            spec.task = build(&spec.values)?;
        }
        if typed {
            spec.follow_the_world(pairs, &presets);
        }
        spec.check_learners()?;
        spec.check_limits()?;
        spec.checking_its_brief()
    }

    fn check_limits(&self) -> Result<()> {
        if let Some(how) = self.training_conditions(0).perturbation
            && let Some(why) = self.not_applicable(how.target, how.adversarial)
        {
            let (attack, target) =
                (if how.adversarial { "Adversarial" } else { "Random" }, how.target.id());
            return Err(Error::new(format!("{attack} perturb={target} is not applicable: {why}.")));
        }
        if self.method.follows_policy_gradient() && self.task.observations() > MOST_OBSERVATIONS {
            let id = self.method.id;
            return Err(Error::new(format!(
                "{id} takes at most {MOST_OBSERVATIONS} observations."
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
        self.check_memory(memory::COMPUTER, "any run")
    }

    /// Refuses a pair that had no effect.
    pub(crate) fn using_all(self, pairs: &Pairs) -> Result<Self> {
        let special = [["env", "algo", "preset", "kind", "title", "beside"], brief::KEYS].concat();
        let Some(key) =
            pairs.keys().find(|key| !special.contains(key) && self.values.get(key).is_none())
        else {
            return Ok(self);
        };
        let (env, method) = (self.info.id, self.method.id);
        let idle = table::why_idle(key, &self);
        Err(match self.settings().find(|setting| setting.key == key) {
            Some(Setting { only_when: Some((other, any)), .. }) if idle.is_none() => {
                Error::new(format!("{key} applies only when {other} is {}.", any.join(" or ")))
            }
            Some(_) => Error::new(format!("{key} does not apply {}.", idle.unwrap_or("here"))),
            None => {
                let keys: Vec<_> = self.settings().map(|setting| setting.key).collect();
                not_a_setting(key, &format!("{method} on {env}"), &keys)
            }
        })
    }

    /// Every setting of this environment and method, also those that do not apply now.
    fn settings(&self) -> impl Iterator<Item = &'static Setting> + use<> {
        table::settings(self.info, self.method)
    }

    /// Everything that affects the result, as `key=value`.
    fn parts(&self) -> Vec<String> {
        let names = [format!("env={}", self.info.id), format!("algo={}", self.method.id)];
        names
            .into_iter()
            .chain(self.values.iter().map(|(key, value)| format!("{key}={value}")))
            .collect()
    }

    /// What affects only how the run is shown, as `key=value`.
    fn presentation(&self) -> Vec<String> {
        let title =
            self.title.as_deref().map(|title| format!("title={}", text::encode_free_text(title)));
        self.beside
            .map(|method| format!("beside={}", method.id))
            .into_iter()
            .chain(title)
            .chain(self.brief.parts())
            .collect()
    }

    /// Without what concerns only its showing and its link.
    pub(crate) fn alone(self) -> Self {
        Self { title: None, brief: Brief::default(), beside: None, claim: Claim::None, ..self }
    }

    pub(crate) fn with_run(&self, seed: u32, iterations: u32) -> Self {
        let mut spec = self.clone();
        spec.values.set("seed", Value::Whole(seed));
        spec.values.set("iterations", Value::Whole(iterations));
        spec
    }

    pub(crate) fn iterations(&self) -> u32 {
        self.values.whole("iterations")
    }

    pub(crate) fn key(&self, purpose: Purpose) -> Key {
        Key::new(self.values.whole("seed"), purpose)
    }

    pub(super) fn first_weights(&self, member: usize) -> Vec<f32> {
        let (architecture, key) =
            (self.task.architecture(), self.key(Purpose::InitialWeights).member(member));
        if member > 0 && self.values.is("init", "zero") {
            // Among identical members, mirrored candidates are equally diverse and nothing moves.
            let sigma = self.values.real("sigma") as f32;
            return key
                .normal_rows(1, architecture.parameters())
                .map(|noise| sigma * noise)
                .values()
                .to_vec();
        }
        architecture.initial_weights(&self.values, key)
    }

    /// Whether the policy has the sizes that this task plays.
    pub(super) fn fits(&self, policy: &Policy) -> bool {
        let (inputs, Scaling { mean, scale }) = (self.task.observations(), &*policy.scaling);
        [policy.weights.len(), mean.len(), scale.len()]
            == [self.task.architecture().parameters(), inputs, inputs]
    }

    /// Whether the two are one run, however far each goes.
    pub(crate) fn is_same_run(&self, other: &Self) -> bool {
        let settings =
            |spec: &Self| spec.parts().into_iter().filter(|part| !part.starts_with("iterations="));
        settings(self).eq(settings(other))
    }

    /// The shared link of a run that had this fingerprint after so many iterations.
    pub(crate) fn link(&self, iterations: u32, fingerprint: Fingerprint) -> String {
        let mut reached = self.clone();
        reached.values.set("iterations", Value::Whole(iterations));
        sealed(
            &[reached.parts(), self.presentation()].concat().join("&"),
            reached.parts(),
            fingerprint,
        )
    }

    /// The shortest typed spec with these settings: what the preset gives is left out.
    pub(crate) fn typed(&self) -> String {
        let preset = presets::for_pair(self.info, self.method.id);
        let mut parts = self.parts();
        for setting in self.settings().filter(|setting| setting.key != "seed") {
            if let Some(value) = self.preset_value(setting, &preset) {
                parts.retain(|part| *part != format!("{}={value}", setting.key));
            }
        }
        parts.into_iter().chain(self.presentation()).collect::<Vec<_>>().join("&")
    }
}

fn missing_env(pairs: &Pairs) -> Error {
    let misspelt = pairs.keys().find(|key| !suggestion(key, ["env"]).is_empty());
    let hint = misspelt.map(|key| format!(" Did you mean env, not {}?", quoted(key)));
    let known = registry::environment_ids().join(", ");
    Error::new(format!("env is missing: it must be one of {known}.{}", hint.unwrap_or_default()))
}
