//! All the agents of a run, with their one replay.

use super::ascent::Ascent;
use super::ddpg::Ddpg;
use super::masql::Masql;
use super::minibatch::{Draws, Minibatch, Rows, Samples, open_uniform};
use super::pr2_ac::Pr2Ac;
use super::pr2_q::Pr2Q;
use super::replay::{JointStep, Pool, Replay};
use super::{Agent, AgentKind, AgentsLayout, CriticStats, Tuning};
use crate::env::game::matrix::Payoffs;
use crate::method::persist::{Restored, require_fit};
use evotab_math::random::{Draw, Key, Purpose};
use evotab_math::{Block, parallel};
use serde_bytes::ByteBuf;

pub struct MultiAgent {
    pub(super) layout: AgentsLayout,
    agents: Vec<Box<dyn Agent>>,
    pub(super) replay: Replay,
}

impl MultiAgent {
    /// `payoffs` are the game's, if it has a table. The learners must suit the game.
    pub fn new(layout: AgentsLayout, payoffs: Option<&Payoffs>, key: Key) -> Self {
        let build = |(agent, kind): (usize, &AgentKind)| -> Box<dyn Agent> {
            let (sizes, table) = (layout.sizes(agent, key), || payoffs.expect("a matrix game"));
            match kind {
                AgentKind::Ddpg | AgentKind::Maddpg => Box::new(Ddpg::new(&sizes, false)),
                AgentKind::DdpgOm => Box::new(Ddpg::new(&sizes, true)),
                AgentKind::Masql => Box::new(Masql::new(&sizes)),
                AgentKind::Pr2Ac => Box::new(Pr2Ac::new(&sizes)),
                AgentKind::Pr2Q => Box::new(Pr2Q::agent(&sizes, table().size)),
                AgentKind::Ascent => Box::new(Ascent::agent(&sizes, table(), agent)),
            }
        };
        let agents = layout.kinds.iter().enumerate().map(build).collect();
        Self { agents, replay: Replay::new(layout.shape, layout.capacity), layout }
    }

    /// The weights of the joint policy without noise.
    pub fn policy(&self) -> Vec<f32> {
        self.agents.iter().flat_map(|agent| agent.policy()).collect()
    }

    /// The joint action on the unit scale, in step `t` of the episode that `key` names. During
    /// the warm-up, those that replay act at random.
    pub fn act(
        &mut self,
        obs: &[f32],
        key: Key,
        t: usize,
        warming: bool,
        tuning: &Tuning,
    ) -> Vec<f32> {
        let AgentsLayout { seats, kinds, space, .. } = &self.layout;
        let each = self.agents.iter_mut().zip(seats).flat_map(|(agent, seat)| {
            let mut draws = key.agent(seat.agent).stream(t);
            if warming && kinds[seat.agent].replays() {
                return space
                    .uniform(seat.action.clone().map(|_| open_uniform(&mut draws)).collect());
            }
            agent.act(&obs[seat.obs.clone()], t == 0, tuning, &mut draws)
        });
        each.collect()
    }

    pub(crate) fn remember(&mut self, row: &JointStep<f32>, tuning: &Tuning) {
        self.replay.push(row);
        for ((agent, seat), kind) in
            self.agents.iter_mut().zip(&self.layout.seats).zip(&self.layout.kinds)
        {
            agent.notice(&row.view(seat, kind.pool()), tuning);
        }
    }

    pub(crate) fn remembered(&self) -> usize {
        self.replay.len()
    }

    /// One batch for all agents. None of them reads another's networks once the next actions are
    /// known, so they can learn side by side to the same bits as in turn.
    pub fn update(&mut self, key: Key, tuning: &Tuning) -> Vec<Option<CriticStats>> {
        let replayed = self.replayed(key, tuning);
        let mut results: Vec<_> = self.agents.iter_mut().map(|agent| (agent, None)).collect();
        parallel::fill(&mut results, 1, |index, result| {
            let (agent, readings) = &mut result[0];
            *readings = agent.update(&replayed.minibatch(&self.layout, index, key, tuning));
        });
        results.into_iter().map(|(_, readings)| readings).collect()
    }

    pub(super) fn replayed(&self, key: Key, tuning: &Tuning) -> Replayed {
        let (mut draws, count) = (key.stream(0), self.replay.len());
        let ages: Vec<usize> = (0..tuning.batch).map(|_| draws.index(count)).collect();
        let models = self.layout.kinds.contains(&AgentKind::DdpgOm);
        let latest: Vec<usize> =
            (count.saturating_sub(tuning.batch)..count).filter(|_| models).collect();
        let batch = Rows::gather(&self.replay, &ages);
        let mut next_actions =
            vec![Vec::new(); if tuning.discount > 0.0 { batch.len() } else { 0 }];
        parallel::fill(&mut next_actions, 1, |index, joint| {
            let obs = self.layout.shape.split(&batch[index].columns).next_obs;
            for (agent, seat) in self.agents.iter().zip(&self.layout.seats) {
                joint[0].extend(agent.target_action(&obs[seat.obs.clone()]));
            }
        });
        Replayed { latest: Rows::gather(&self.replay, &latest), batch, next_actions }
    }

    /// The agents' states, and the replay.
    pub fn save(&self) -> (Vec<ByteBuf>, Vec<u8>) {
        (
            self.agents.iter().map(|agent| ByteBuf::from(agent.save())).collect(),
            self.replay.to_bytes(),
        )
    }

    pub(crate) fn restore(&mut self, agents: &[ByteBuf], replay: &[u8]) -> Restored {
        require_fit(agents.len() == self.agents.len() && self.replay.restore(replay))?;
        self.agents.iter_mut().zip(agents).try_for_each(|(agent, bytes)| agent.restore(bytes))
    }
}

/// What all agents' lessons of one update are views of.
pub(super) struct Replayed {
    batch: Vec<Rows>,
    latest: Vec<Rows>,
    /// The joint action after each of the batch's steps. Empty if no future counts.
    next_actions: Vec<Vec<Block>>,
}

impl Replayed {
    pub(super) fn minibatch<'a>(
        &'a self,
        layout: &AgentsLayout,
        agent: usize,
        key: Key,
        tuning: &'a Tuning,
    ) -> Minibatch<'a> {
        let (seat, pool) = (&layout.seats[agent], layout.kinds[agent].pool());
        let chunk = |rows: &'a Rows, next: Option<&'a Vec<Block>>| Samples {
            step: layout.shape.split(&rows.columns).view(seat, pool),
            weight: rows.weight,
            next: next.map(|joint| {
                (
                    &joint[seat.action.clone()],
                    if pool == Pool::Own { Vec::new() } else { seat.others(joint) },
                )
            }),
        };
        let batch = self
            .batch
            .iter()
            .enumerate()
            .map(|(index, rows)| chunk(rows, self.next_actions.get(index)));
        Minibatch {
            batch: batch.collect(),
            latest: self.latest.iter().map(|rows| chunk(rows, None)).collect(),
            tuning,
            draws: Draws::new(key.purpose(Purpose::Particles).agent(agent)),
        }
    }
}
