//! Which learners suit a task, and how they are laid out.

use super::Experiment;
use crate::method::agents::{AgentKind, AgentsLayout};
use crate::method::{Embedding, Learning, MethodEntry};
use crate::registry::METHODS;
use crate::rollout::Task;
use crate::settings::config::Choice;
use evotab_text::error::{Error, Result, quoted};
use evotab_text::words::listed;

/// Why a learner cannot play a task, if it cannot.
fn why_unsuited(learning: Learning, task: &Task) -> Option<&'static str> {
    let is_bounded = !task.env.actions.bounds().is_empty();
    match (learning, task.game()) {
        (Learning::OnPolicy(_), Some(_)) => Some("it trains a single agent"),
        (Learning::Agents(AgentKind::Pr2Q | AgentKind::Ascent), game) => {
            game.and_then(|game| game.table.as_ref()).is_none().then_some("it needs a payoff table")
        }
        (Learning::Agents(AgentKind::Ddpg), None) => {
            (!is_bounded).then_some("it needs continuous actions with a range")
        }
        (Learning::Agents(_), None) => Some("it needs several agents"),
        _ => None,
    }
}

impl Experiment {
    pub fn suited_methods(&self) -> impl Iterator<Item = &'static MethodEntry> {
        METHODS.iter().copied().filter(|method| why_unsuited(method.learning, &self.task).is_none())
    }

    pub(super) fn check_learners(&self) -> Result<()> {
        let partners =
            self.kinds().into_iter().skip(1).map(|kind| (kind.id(), Learning::Agents(kind)));
        let all = [(self.method.id, self.method.learning)].into_iter().chain(partners);
        for (agent, (id, learning)) in all.enumerate() {
            let Some(why) = why_unsuited(learning, &self.task) else { continue };
            let suited =
                self.suited_methods().filter(|method| agent == 0 || method.agent().is_some());
            let suited: Vec<_> = suited.map(|method| method.id).collect();
            return Err(Error::new(format!(
                "{id} does not suit {}: {why}. These do: {}.",
                self.entry.id,
                suited.join(", ")
            )));
        }
        let of_states =
            matches!(self.size().embedding, Some(Embedding::FinalState | Embedding::MeanState));
        if of_states && self.task.game().is_some_and(|game| game.rules.are_blind()) {
            return Err(Error::new(
                "embedding must be behaviour or actions here, since the players see only a constant.",
            ));
        }
        if self.agents_config().is_some_and(|config| config.min_pool > config.capacity) {
            return Err(Error::new(
                "min-pool must be at most capacity, or no update would ever begin.",
            ));
        }
        Ok(())
    }

    /// Refuses a behaviour that the user has chosen, if the method's grid would ignore part of it.
    pub(crate) fn check_grid(&self) -> Result<()> {
        let env = &self.task.env;
        let names: Vec<&str> =
            env.behaviour.descriptors.iter().map(|it| it.axis.name.as_str()).collect();
        let has_feet = self.settings().find(|it| it.key == "feet").is_some_and(|feet| {
            self.values.get(feet.key).is_some_and(|it| it.to_string() != feet.default)
        });
        // The method has two spellings. Without it, the final observation serves.
        let is_of_file = self.file.as_ref().is_some_and(|it| it.reached.contains("def behavio"));
        if names.len() <= 2 || self.values.get("cells").is_none() || !(has_feet || is_of_file) {
            return Ok(());
        }
        Err(Error::new(format!(
            "The grid of {} has two axes, and this behaviour has {}, so it would ignore {}. {}, or \
             use a method that takes them all, such as ns-ga or nsr-es.",
            self.method.id,
            names.len(),
            listed(names[2..].iter().map(|name| quoted(name))),
            if has_feet { "Name fewer feet" } else { "Let behaviour() return two" },
        )))
    }

    /// Each agent's learner; none unless they learn step by step.
    pub(super) fn kinds(&self) -> Vec<AgentKind> {
        let chosen = self.method.agent().zip(self.agents_config());
        chosen
            .map(|(first, config)| config.kinds(first, self.task.env.agents()))
            .unwrap_or_default()
    }

    pub fn layout(&self) -> Option<AgentsLayout> {
        Some(AgentsLayout::new(self.kinds(), self.task.architecture(), &self.agents_config()?))
    }
}
