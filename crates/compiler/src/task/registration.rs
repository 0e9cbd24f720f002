//! The file's calls of `register`, and the time limit that follows from them and from its code.

use super::Episode;
use super::choice::slug;
use super::horizon::{DEFAULT_HORIZON, StepBound};
use crate::diagnostics::{Located, located, with_remedies};
use crate::graph::Graph;
use crate::heap::{Table, Value};
use crate::trace::Tracer;
use evotab_tape::program::{LONGEST_HORIZON, RegisteredId, are_alike};

/// The arguments of one call of `register`.
#[derive(Clone, Copy)]
pub struct Registration {
    pub at: u32,
    pub id: Value,
    pub entry_point: Value,
    pub limit: Value,
    pub threshold: Value,
    /// This is a tuple of pairs of a name and a value.
    pub kwargs: Value,
    pub wrappers: Value,
}

/// A time limit that a script gives to `TimeLimit` or `gym.make`.
#[derive(Clone, Copy)]
pub struct ScriptLimit {
    pub at: u32,
    pub steps: Value,
    /// The id that is made, if one is named.
    pub id: Option<Value>,
}

pub struct TimeLimit {
    pub steps: u32,
    /// Whether the limit is the file's own, and not a default.
    pub is_own: bool,
    /// If the file states a limit that cannot be used, this asks the user to choose one.
    pub unclear: Option<Located>,
}

#[derive(Default)]
pub struct Registry {
    pub registrations: Vec<Registration>,
    pub script_limits: Vec<ScriptLimit>,
    /// The ids that the script gives to `gym.make`, where it writes them out.
    pub made: Vec<Value>,
}

impl Graph {
    /// Gives a time limit as a number, if it is known and a run can have it.
    fn steps_in(&self, limit: Value) -> Option<u32> {
        let steps = self[limit.as_num()?.id].known?;
        (1.0..=LONGEST_HORIZON.into()).contains(&steps).then(|| steps.ceil() as u32)
    }
}

impl Tracer<'_> {
    /// A later registration of an id replaces an earlier one.
    pub fn register(&mut self, mut own: Registration) {
        own.entry_point = self.heap.class_made_by(own.entry_point).unwrap_or(own.entry_point);
        self.registry.registrations.retain(|earlier| earlier.id != own.id);
        self.registry.registrations.push(own);
    }

    pub fn registrations_of(&self, class: Table) -> Vec<Registration> {
        let is_its = |own: &&Registration| match own.entry_point {
            Value::Text(text) => {
                self.heap[text].rsplit(':').next() == Some(&self.heap[self.heap[class].name])
            }
            other => other == Value::Class(class),
        };
        self.registry.registrations.iter().filter(is_its).copied().collect()
    }

    /// Gives what an entry point makes, which a text names if the project has imported it.
    pub fn registered_class(&mut self, own: Registration) -> Value {
        let Value::Text(text) = own.entry_point else { return own.entry_point };
        let name = self.heap[text].rsplit(':').next().unwrap_or_default().to_owned();
        self.coverage.asked_for.insert(name.clone());
        let mut found = self.project.tables().into_iter().map(|it| self.heap.named(it, &name));
        found.find(|it| matches!(it, Value::Class(_))).unwrap_or(Value::Foreign(text))
    }

    pub fn registered_arguments(&mut self, own: Option<Registration>) -> Vec<(Value, Value)> {
        let pairs = own.and_then(|it| self.items(it.kwargs).ok()).unwrap_or_default();
        let pair = |it| <[_; 2]>::try_from(self.items(it).ok()?).ok().map(Into::into);
        pairs.into_iter().filter_map(pair).collect()
    }

    /// The keys of the class's ids, if they do not all make one task.
    pub fn rival_ids(&mut self, class: Table) -> Vec<String> {
        let all = self.registrations_of(class);
        let task = |&it: &Registration| {
            let arguments = self.registered_arguments(Some(it));
            (it.limit, it.threshold, it.wrappers == Value::None, arguments)
        };
        let tasks: Vec<_> = all.iter().map(task).collect();
        let differ = tasks.windows(2).any(|it| it[0] != it[1]);
        all.iter().filter(|_| differ).map(|it| self.key_of(it)).collect()
    }

    fn key_of(&self, own: &Registration) -> String {
        slug(&self.text_form(own.id).unwrap_or_default())
    }

    /// Chooses the class's registration, and objects to any part of it that is not supported.
    pub fn registration(&mut self, class: Table, wanted: &RegisteredId) -> Option<Registration> {
        let (all, rivals) = (self.registrations_of(class), self.rival_ids(class));
        let choices = rivals.iter().map(|it| format!("id={it}")).collect::<Vec<_>>().join(", ");
        let keys: Vec<String> = all.iter().map(|it| self.key_of(it)).collect();
        let named = |key: &String| all.get(keys.iter().position(|it| are_alike(it, key))?);

        let chosen = match wanted {
            RegisteredId::Named(key) if named(key).is_some() => named(key),
            RegisteredId::Named(key) => {
                let advice = if rivals.is_empty() {
                    "Leave id out".to_owned()
                } else {
                    format!("Choose one of {choices}")
                };
                let message = format!("The file does not register this class as {key}. {advice}.");
                let objection = with_remedies(&message, "id", &rivals).about("id");
                self.diagnostics.forbid_training(all.first().map_or(0, |it| it.at), objection);
                all.first()
            }
            RegisteredId::Only if !rivals.is_empty() => {
                let message = format!(
                    "The file registers this class as several tasks. Choose one of {choices}."
                );
                self.diagnostics.forbid_training(all[1].at, with_remedies(&message, "id", &rivals));
                all.first()
            }
            _ => all.first(),
        };
        let is_poison =
            |value| matches!(value, Value::Poison(_) | Value::Foreign(_) | Value::Union(_));
        let mut object =
            |own: &Registration, why: &str| self.diagnostics.forbid_training(own.at, why);
        match chosen {
            Some(own) if own.wrappers != Value::None => object(
                own,
                "additional_wrappers are not supported. Write the wrapper in this file, as a gym.Wrapper, and choose it with class.",
            ),
            Some(own) if [own.limit, own.threshold, own.kwargs].into_iter().any(is_poison) => {
                object(
                    own,
                    "The max_episode_steps, reward_threshold or kwargs here cannot be worked out. Write them as plain values.",
                )
            }
            Some(_) => {}
            None => {
                let is_unclear = |it: &&Registration| {
                    !matches!(
                        it.entry_point,
                        Value::Text(_) | Value::Class(_) | Value::Foreign(_) | Value::None
                    )
                };
                self.registry.registrations.iter().filter(is_unclear).for_each(|own| object(
                    own,
                    "evotab cannot tell what this entry_point makes. Give the class itself, and its arguments as kwargs.",
                ));
            }
        }

        self.coverage.needed_at.extend(chosen.map(|it| it.at));
        chosen.copied()
    }

    /// Prefers the file's own count of steps, then its registration, and then its script.
    pub fn time_limit(&mut self, episode: &Episode) -> TimeLimit {
        let limit = |steps, is_own, unclear| TimeLimit { steps, is_own, unclear };
        let registered = episode.registration.and_then(|it| self.graph.steps_in(it.limit));
        let of_base = self.base.and_then(|base| {
            let is_its = |id| self.text_form(id).is_none_or(|it| are_alike(&it, &base.id));
            let other = self.registry.script_limits.iter().find(|it| it.id.is_none_or(is_its) && self.graph.steps_in(it.steps) != Some(base.horizon))?;
            let message = format!("The script gives the task another time limit than its usual {} steps. Set horizon to the limit that you want.", base.horizon);
            Some(located(other.at, message))
        });
        let ours = match (episode.step_bound(&self.graph, registered), registered) {
            (StepBound::AtMost(steps), _) | (_, Some(steps)) => return limit(steps, true, of_base),
            (StepBound::Soonest(steps), _) => (2 * steps).max(DEFAULT_HORIZON),
            (StepBound::Nothing, _) => DEFAULT_HORIZON,
        };
        let is_its = |id| {
            !matches!(id, Value::Text(_))
                || self.registry.registrations.iter().any(|it| it.id == id)
        };
        let limits = self.registry.script_limits.iter();
        let in_script = limits.filter(|it| it.id.is_none_or(is_its) && self.base.is_none());
        let registered =
            episode.registration.filter(|it| it.limit != Value::None).map(|it| (it.at, it.limit));
        let stated = registered.into_iter().chain(in_script.map(|it| (it.at, it.steps)));
        let stated: Vec<_> = stated.map(|it| (it.0, self.graph.steps_in(it.1))).collect();
        let Some(&(at, first)) = stated.first() else { return limit(ours, false, of_base) };
        let (at, cause) = match (stated.iter().find(|it| it.1.is_none() || it.1 != first), first) {
            (None, Some(steps)) => {
                self.coverage.needed_at.insert(at);
                return limit(steps, true, None);
            }
            (Some(&(at, Some(_))), _) => (at, "The file gives its task several time limits"),
            (other, _) => (
                other.map_or(at, |it| it.0),
                "This time limit cannot be worked out, or is over 1,000,000 steps",
            ),
        };
        let message = format!(
            "{cause}. Set horizon to the number of steps that an episode may last, or give register that number as max_episode_steps."
        );
        limit(ours, false, Some(located(at, message)))
    }
}
