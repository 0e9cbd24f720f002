//! Who plays a spec's task: which learners suit it, and how they are laid out.

use super::Spec;
use crate::error::{Error, Result};
use crate::method::agents::{AgentKind, AgentsLayout, settings};
use crate::method::{Learning, MethodEntry};
use crate::policy::Actions;
use crate::rollout::Task;
use crate::run::registry::METHODS;
use std::ops::Range;

/// Why a learner cannot play a task, if it cannot.
fn why_unsuited(learning: Learning, task: &dyn Task) -> Option<&'static str> {
    let is_bounded = matches!(task.architecture().head.actions, Actions::Bounded(_));
    match (learning, task.game()) {
        (Learning::OnPolicy(_), Some(_)) => Some("it trains a single agent"),
        (Learning::Agents(AgentKind::Pr2Q | AgentKind::Ascent), game) => {
            game.and_then(|game| game.game.table()).is_none().then_some("it needs a payoff table")
        }
        (Learning::Agents(AgentKind::Ddpg), None) => {
            (!is_bounded).then_some("it needs continuous actions with a range")
        }
        (Learning::Agents(_), None) => Some("it needs several agents"),
        _ => None,
    }
}

impl Spec {
    pub(crate) fn suited_methods(&self) -> impl Iterator<Item = &'static MethodEntry> {
        METHODS
            .iter()
            .copied()
            .filter(|method| why_unsuited(method.learning, &*self.task).is_none())
    }

    pub(super) fn check_learners(&self) -> Result<()> {
        let partners =
            self.kinds().into_iter().skip(1).map(|kind| (kind.id(), Learning::Agents(kind)));
        let all = [(self.method.id, self.method.learning)].into_iter().chain(partners);
        for (agent, (id, learning)) in all.enumerate() {
            let Some(why) = why_unsuited(learning, &*self.task) else { continue };
            let suited =
                self.suited_methods().filter(|method| agent == 0 || method.agent().is_some());
            let suited: Vec<_> = suited.map(|method| method.id).collect();
            return Err(Error::new(format!(
                "{id} does not suit {}: {why}. These do: {}.",
                self.info.id,
                suited.join(", ")
            )));
        }
        let of_states =
            ["final-state", "mean-state"].iter().any(|it| self.values.is("embedding", it));
        if of_states && self.task.game().is_some_and(|game| game.rules.are_blind()) {
            return Err(Error::new(
                "embedding must be behaviour or actions here, since the players see only a constant.",
            ));
        }
        if self.values.number("min-pool") > self.values.number("capacity") {
            return Err(Error::new(
                "min-pool must be at most capacity, or no update would ever begin.",
            ));
        }
        Ok(())
    }

    /// Each agent's learner; none unless they learn step by step.
    pub(super) fn kinds(&self) -> Vec<AgentKind> {
        let all = |first| settings::kinds(first, &self.values, self.task.agents());
        self.method.agent().map(all).unwrap_or_default()
    }

    pub(crate) fn layout(&self) -> Option<AgentsLayout> {
        self.method
            .agent()
            .map(|_| AgentsLayout::new(self.kinds(), self.task.architecture(), &self.values))
    }

    /// For a search: the agents and the weights of each population.
    pub(crate) fn populations(&self) -> Vec<(Range<usize>, Range<usize>)> {
        let networks = self.task.architecture().agents();
        let Some(game) = self.task.game() else {
            return vec![(0..1, self.task.architecture().span())];
        };
        let with_weights = |agents: &Range<usize>| {
            (
                agents.clone(),
                networks[agents.start].span().start..networks[agents.end - 1].span().end,
            )
        };
        game.populations.iter().map(with_weights).collect()
    }
}
