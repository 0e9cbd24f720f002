//! What a file's calls of `register` say of its task.

use super::notes::Registration;
use super::outline::slug;
use super::tracer::{Body, Complaint, Tracer};
use super::value::{Table, Value};
use evotab_tape::program::{Id as Chosen, LONGEST_HORIZON, are_alike};
use ruff_python_ast::{Expr, Stmt};

impl Tracer<'_> {
    /// The class of a function that does nothing but `return Task()`.
    fn class_made_by(&mut self, function: Value) -> Option<Value> {
        let Value::Function(own) = function else { return None };
        let own = self.functions[own.0 as usize].clone();
        let made = match own.body {
            Body::Lambda(made) => made,
            Body::Statements([Stmt::Return(only)]) => only.value.as_deref()?,
            Body::Statements(_) => return None,
        };
        let Expr::Call(call) = made else { return None };
        let name =
            self.heap.word(&call.func.as_name_expr().filter(|_| call.arguments.is_empty())?.id);
        Some(self.heap.get(own.closure, name)).filter(|it| matches!(it, Value::Class(_)))
    }

    /// A later registration of an id replaces an earlier one.
    pub(super) fn register(&mut self, mut own: Registration) {
        own.entry_point = self.class_made_by(own.entry_point).unwrap_or(own.entry_point);
        self.registrations.retain(|earlier| earlier.id != own.id);
        self.registrations.push(own);
    }

    /// A time limit that is known, and that a run can have.
    pub(super) fn steps_in(&self, limit: Value) -> Option<u32> {
        let Value::Num(num) = limit else { return None };
        self.graph[num.id]
            .known
            .filter(|it| (1.0..=LONGEST_HORIZON.into()).contains(it))
            .map(|it| it.ceil() as u32)
    }

    pub(super) fn registrations_of(&self, class: Table) -> Vec<Registration> {
        let is_its = |own: &&Registration| match own.entry_point {
            Value::Text(text) => {
                self.heap[text].rsplit(':').next() == Some(&self.heap[self.heap[class].name])
            }
            other => other == Value::Class(class),
        };
        self.registrations.iter().filter(is_its).copied().collect()
    }

    pub(super) fn registered_arguments(
        &mut self,
        own: Option<Registration>,
    ) -> Vec<(Value, Value)> {
        let pairs = own.and_then(|it| self.items(it.kwargs).ok()).unwrap_or_default();
        pairs
            .into_iter()
            .filter_map(|it| <[_; 2]>::try_from(self.items(it).ok()?).ok().map(Into::into))
            .collect()
    }

    /// The keys of the class's ids, if they do not all make one task.
    pub(super) fn rival_ids(&mut self, class: Table) -> Vec<String> {
        let all = self.registrations_of(class);
        let tasks: Vec<_> = all
            .iter()
            .map(|&it| {
                (
                    it.limit,
                    it.threshold,
                    it.wrappers == Value::None,
                    self.registered_arguments(Some(it)),
                )
            })
            .collect();
        let differ = tasks.windows(2).any(|it| it[0] != it[1]);
        all.iter().filter(|_| differ).map(|it| self.key_of(it)).collect()
    }

    fn key_of(&self, own: &Registration) -> String {
        slug(&self.spelled(own.id).unwrap_or_default())
    }

    /// The registration that the class is made by. It objects to all of it that is not followed.
    pub(super) fn registration(&mut self, class: Table, wanted: &Chosen) -> Option<Registration> {
        let (all, rivals) = (self.registrations_of(class), self.rival_ids(class));
        let choices = rivals.iter().map(|it| format!("id={it}")).collect::<Vec<_>>().join(", ");
        let named = |key: &String| all.iter().find(|it| are_alike(&self.key_of(it), key));
        let mut objections = Vec::new();
        let chosen = match wanted {
            Chosen::Named(key) if named(key).is_some() => named(key),
            Chosen::Named(key) => {
                let advice = if rivals.is_empty() {
                    "Leave id out".to_owned()
                } else {
                    format!("Choose one of {choices}")
                };
                objections.push((
                    all.first().map_or(0, |it| it.at),
                    format!("The file does not register this class as {key}. {advice}."),
                ));
                all.first()
            }
            Chosen::Only if !rivals.is_empty() => {
                objections.push((
                    all[1].at,
                    format!(
                        "The file registers this class as several tasks. Choose one of {choices}."
                    ),
                ));
                all.first()
            }
            _ => all.first(),
        };
        let is_unknown =
            |value| matches!(value, Value::Unknown(_) | Value::Foreign(_) | Value::Either(_));
        let mut object =
            |own: &Registration, message: &str| objections.push((own.at, message.to_owned()));
        match chosen {
            Some(own) if own.wrappers != Value::None => object(
                own,
                "additional_wrappers are not supported. Write the wrapper in this file, as a gym.Wrapper, and choose it with class.",
            ),
            Some(own) if [own.limit, own.threshold, own.kwargs].into_iter().any(is_unknown) => {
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
                self.registrations.iter().filter(is_unclear).for_each(|own| object(
                    own,
                    "evotab cannot tell what this entry_point makes. Give the class itself, and its arguments as kwargs.",
                ));
            }
        }
        self.objections
            .extend(objections.into_iter().map(|(at, message)| Complaint { at, message }));
        self.reach.needed_at.extend(chosen.map(|it| it.at));
        chosen.copied()
    }
}
