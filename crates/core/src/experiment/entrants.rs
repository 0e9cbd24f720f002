//! The entrants of a race: experiments of their own on the race's task, with policies that fit it.

use super::Experiment;
use super::table::{self, HeldOut, Resolved, RunConfig};
use crate::method::MethodEntry;
use crate::method::auto::{AutoConfig, ENTRANTS};
use crate::registry;
use crate::settings::pairs::Pairs;
use crate::settings::{Value, preset_of, read_values, setting};
use evotab_text::error::{Error, Result, unknown};
use std::sync::Arc;

/// A full covariance learns too slowly for more weights than this.
const MOST_FOR_A_COVARIANCE: usize = 150;
/// Hidden layers are narrowed until a search has at most this many weights, or `ppo` has.
const MOST_SEARCHED: usize = 4000;
const MOST_FOR_A_GRADIENT: usize = 100_000;
/// The rollouts of `ppo` are shortened until they hold at most this many numbers.
const MOST_KEPT: u64 = 1_000_000;
/// A longer episode would not fit in a tab beside the other entrants.
const LONGEST_FOR_A_GRADIENT: u32 = 150_000;

#[derive(Clone)]
pub struct Entrant {
    pub name: &'static str,
    /// Its settings as they were fitted to the task. Of a key that stands twice, the last counts.
    text: String,
    pub experiment: Experiment,
}

impl Entrant {
    /// With these settings in place of its own.
    pub(crate) fn changed(&self, race: &Experiment, changes: &str) -> Experiment {
        let text = format!("{}&{changes}", self.text);
        race.with_learner(&text).expect("a race changes only what keeps an entrant sound")
    }
}

fn method_in(settings: &str) -> Result<&'static MethodEntry> {
    registry::method("algo", preset_of(&[settings], "algo").unwrap_or_default())
}

impl Experiment {
    /// The same task and held-out episodes, for the method and the policy that this text gives.
    fn with_learner(&self, text: &str) -> Result<Self> {
        let method = method_in(text)?;
        let groups = table::groups(self.entry, method, &[]);
        let own = groups[..4].iter().flat_map(|(_, settings)| *settings);
        let mut values = read_values(own.clone(), &Pairs::default(), &[text])?;
        for (key, value) in self.values.iter() {
            let is_given =
                *key == setting!(RunConfig::seed).key && preset_of(&[text], key).is_some();
            if !is_given && self.method.settings.iter().all(|it| it.key != *key) {
                values.set(key, value.clone());
            }
        }
        let run = super::resolve::circumstances(&self.task.env, method, &values);
        let idle: Vec<_> = own.filter(|it| it.why_idle(&run).is_some()).collect();
        idle.iter().for_each(|setting| values.remove(setting.key));
        let (task, resolved) = (self.task.reshaped(&values), Resolved::read(method, &values));
        let entrants = Arc::default();
        Ok(Self { method, values, task: Arc::new(task), resolved, entrants, ..self.clone() })
    }

    /// The next smaller form of this entrant, if its policy has too many weights for its method.
    fn smaller(&self) -> Option<String> {
        let weights = self.task.architecture().parameters();
        if self.method.id == "cma-es" && weights > MOST_FOR_A_COVARIANCE {
            return Some("algo=sep-cma-es".to_owned());
        }
        let halved = |key: &str, least: u32| {
            let (halves, most) = match self.values.get(key)? {
                Value::List(widths) => (widths.iter().map(|it| it / 2).collect(), widths[0]),
                &Value::Whole(count) => (vec![count / 2], count),
                _ => return None,
            };
            (most / 2 >= least).then(|| format!("{key}={}", Value::List(halves)))
        };
        let is_gradient = self.method.follows_policy_gradient();
        let is_too_long = |steps: u64| steps * (self.task.observations() as u64 + 16) > MOST_KEPT;
        let steps_of_episodes = u64::from(self.episodes()) * u64::from(self.task.horizon());
        let rollout = self.values.typed::<Option<u64>>("n-steps").unwrap_or(0);
        let fewer = halved("episodes", 1).filter(|_| is_gradient && is_too_long(steps_of_episodes));
        if let Some(fewer) = fewer.or(halved("n-steps", 256).filter(|_| is_too_long(rollout))) {
            return Some(fewer);
        }
        if weights <= if is_gradient { MOST_FOR_A_GRADIENT } else { MOST_SEARCHED } {
            return None;
        }
        let narrower = halved("hidden", 4).filter(|_| self.start.is_none());
        narrower.or_else(|| halved("critic", 4)).or_else(|| halved("population", 16))
    }

    fn entrant(&self, name: &'static str, settings: &str) -> Result<Entrant> {
        let shape = self.start.as_ref().map_or("", |start| &start.shape);
        // Returns near 1 are what a value network learns soonest. A power of 2 is exact everywhere.
        let size = self.task.env.scoring.typical_reward;
        let halvings = (0..13).take_while(|&it| 30.0 * size > 1.4 * (1 << it) as f32).count();
        let scale = 1.0 / f64::from(1 << halvings);
        let mut text = format!("{}&{shape}", settings.replace("{fitted}", &scale.to_string()));
        if method_in(settings)?.follows_policy_gradient()
            && self.task.horizon() > LONGEST_FOR_A_GRADIENT
        {
            return Err(Error::new(format!(
                "The entrant {name} keeps whole episodes, so horizon must be at most {LONGEST_FOR_A_GRADIENT}."
            )));
        }
        loop {
            let experiment = self.with_learner(&text)?;
            match experiment.smaller() {
                Some(change) => text = format!("{text}&{change}"),
                None => return experiment.check().map(|()| Entrant { name, text, experiment }),
            }
        }
    }

    /// Those that cannot play the task are left out. It fails if none can.
    pub(super) fn fitted_entrants(&self) -> Result<Vec<Entrant>> {
        let (mut entrants, mut refusal) = (Vec::<Entrant>::new(), None);
        for name in AutoConfig::read(&self.values).entrants.split('.') {
            let known = || unknown("entrants", name, ENTRANTS.iter().map(|it| it.0).collect());
            let &(name, settings) = ENTRANTS.iter().find(|it| it.0 == name).ok_or_else(known)?;
            if entrants.iter().any(|it| it.name == name) {
                return Err(Error::new(format!("entrants names {name} twice.")));
            }
            match self.entrant(name, settings) {
                Ok(entrant) => entrants.push(entrant),
                Err(error) => _ = refusal.get_or_insert(error),
            }
        }
        refusal.filter(|_| entrants.is_empty()).map_or(Ok(entrants), Err)
    }

    /// What to add to the task, and to any starting policy, to train this entrant alone.
    pub(crate) fn alone(&self, iterations: u32) -> String {
        let (presets, mut parts) = (self.presets(), vec![format!("algo={}", self.method.id)]);
        let presets: Vec<&str> = presets.iter().map(String::as_str).collect();
        for setting in self.groups()[1..4].iter().flat_map(|(_, settings)| *settings) {
            let is_own = setting.role != Some(crate::settings::Role::Source)
                && HeldOut::SETTINGS.iter().all(|it| it.key != setting.key);
            if let Some(value) = self.values.get(setting.key).filter(|_| is_own)
                && self.preset_value(setting, &presets).as_ref() != Some(value)
            {
                parts.push(format!("{}={value}", setting.key));
            }
        }
        format!("{}&seed={}&iterations={iterations}", parts.join("&"), self.seed())
    }
}
