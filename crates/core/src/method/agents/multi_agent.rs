//! All the agents of a run, with their one replay.

use super::minibatch::{Draws, Minibatch, Rows, Samples, open_uniform};
use super::replay::{JointStep, Pool, Replay};
use super::{Agent, AgentsLayout, CriticStats, Reads, Tuning};
use crate::method::persist::{Restored, require_fit};
use evotab_math::random::{Draw, Key, Purpose};
use evotab_math::{Block, parallel};
use serde_bytes::ByteBuf;

pub(crate) struct MultiAgent {
    pub(super) layout: AgentsLayout,
    agents: Vec<Box<dyn Agent>>,
    pub(super) replay: Replay,
}

impl MultiAgent {
    /// The learners must suit the task.
    pub fn new(layout: AgentsLayout, key: Key) -> Self {
        let methods = layout.methods.iter().enumerate();
        let agents =
            methods.map(|(agent, method)| (method.build)(&layout.sizes(agent, key))).collect();
        Self { agents, replay: Replay::new(layout.shape, layout.capacity()), layout }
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
        let AgentsLayout { seats, methods, space, .. } = &self.layout;
        let each = self.agents.iter_mut().zip(seats).flat_map(|(agent, seat)| {
            let mut draws = key.agent(seat.agent).stream(t);
            if warming && methods[seat.agent].reads(Reads::Replay) {
                return space
                    .uniform(seat.action.clone().map(|_| open_uniform(&mut draws)).collect());
            }
            agent.act(&obs[seat.obs.clone()], t == 0, tuning, &mut draws)
        });
        each.collect()
    }

    pub(crate) fn remember(&mut self, row: &JointStep<f32>, tuning: &Tuning) {
        self.replay.push(row);
        for (agent, seat) in self.agents.iter_mut().zip(&self.layout.seats) {
            agent.notice(&row.view(seat, self.layout.methods[seat.agent].pool), tuning);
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
        let size = tuning.replay().batch;
        let ages: Vec<usize> = (0..size).map(|_| draws.index(count)).collect();
        let models = self.layout.methods.iter().any(|method| method.reads(Reads::LatestSteps));
        let latest: Vec<usize> = (count.saturating_sub(size)..count).filter(|_| models).collect();
        let batch = Rows::gather(&self.replay, &ages);
        let mut next_actions =
            vec![Vec::new(); if tuning.discount().is_some() { batch.len() } else { 0 }];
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
        let agents = self.agents.iter().map(|agent| ByteBuf::from(agent.save()));
        (agents.collect(), self.replay.to_bytes())
    }

    pub(crate) fn restore(&mut self, agents: &[ByteBuf], replay: &[u8]) -> Restored {
        require_fit(agents.len() == self.agents.len() && self.replay.restore(replay))?;
        self.agents.iter_mut().zip(agents).try_for_each(|(agent, bytes)| agent.restore(bytes))
    }
}

/// What all agents' minibatches of one update are views of.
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
        let (seat, pool) = (&layout.seats[agent], layout.methods[agent].pool);
        let others = |joint| if pool == Pool::Own { Vec::new() } else { seat.others(joint) };
        let chunk = |rows: &'a Rows, next: Option<&'a Vec<Block>>| Samples {
            step: layout.shape.split(&rows.columns).view(seat, pool),
            weight: rows.weight,
            next: next.map(|joint| (&joint[seat.action.clone()], others(joint))),
        };
        let batch = self.batch.iter().enumerate();
        Minibatch {
            batch: batch.map(|(index, rows)| chunk(rows, self.next_actions.get(index))).collect(),
            latest: self.latest.iter().map(|rows| chunk(rows, None)).collect(),
            tuning,
            draws: Draws::new(key.purpose(Purpose::Particles).agent(agent)),
        }
    }
}
