//! The shape of a run's agents, and what they will cost.

use super::critic::DRAWS;
use super::replay::{Pool, RowShape, Seat};
use super::settings::AgentsConfig;
use super::svgd::PARTICLES;
use super::{AgentKind, AgentShape, UnitSpace};
use crate::policy::Architecture;
use crate::policy::mlp::Activation;
use crate::space::Actions;
use evotab_math::Block;
use evotab_math::lanes::Lanes;
use evotab_math::random::Key;

/// It is known before anything is allocated.
#[derive(Clone)]
pub struct AgentsLayout {
    pub(super) kinds: Vec<AgentKind>,
    pub(super) seats: Vec<Seat>,
    /// The widths of each agent's policy.
    policies: Vec<Vec<usize>>,
    activation: Activation,
    critic: Vec<usize>,
    pub(super) space: UnitSpace,
    pub(super) shape: RowShape,
    pub(super) capacity: usize,
    batch: usize,
}

impl AgentsLayout {
    pub fn new(kinds: Vec<AgentKind>, architecture: &Architecture, config: &AgentsConfig) -> Self {
        let mut shape = RowShape { obs: 0, actions: 0, agents: 0 };
        let seat = |own: &Architecture| {
            let RowShape { obs, actions, agents } = shape;
            shape = RowShape {
                obs: obs + own.inputs(),
                actions: actions + own.outputs(),
                agents: agents + 1,
            };
            Seat { agent: agents, obs: obs..shape.obs, action: actions..shape.actions }
        };
        let widths = |own: &Architecture| {
            [own.inputs()].into_iter().chain(own.layers.iter().map(|layer| layer.outputs)).collect()
        };
        Self {
            kinds,
            seats: architecture.agents().iter().map(seat).collect(),
            policies: architecture.agents().iter().map(widths).collect(),
            critic: config.critic.clone(),
            space: match architecture.head.actions {
                Actions::Simplex(size) => UnitSpace::Shares(size),
                _ => UnitSpace::Cube,
            },
            activation: architecture.activation,
            shape,
            capacity: config.capacity.max(1),
            batch: config.batch,
        }
    }

    pub(super) fn sizes(&self, agent: usize, key: Key) -> AgentShape<'_> {
        let (seat, pool) = (&self.seats[agent], self.kinds[agent].pool());
        AgentShape {
            space: self.space,
            policy: self.policies[agent].clone(),
            activation: self.activation,
            critic: &self.critic,
            situation: if pool == Pool::Central { self.shape.obs } else { seat.obs.len() },
            others: if pool == Pool::Own { 0 } else { self.shape.actions - seat.action.len() },
            key: key.agent(agent),
        }
    }

    /// For each agent that replays: at most the weights of a policy or model, and of its critic.
    fn weights(&self) -> impl Iterator<Item = (AgentKind, u64, u64)> {
        let count = |inner: &[usize], outputs: usize| {
            let widths = [&[self.shape.obs + self.shape.actions], inner, &[outputs]].concat();
            Architecture::plain_size(&widths) as u64
        };
        let replaying = self.kinds.iter().zip(&self.policies).filter(|(kind, _)| kind.replays());
        replaying.map(move |(&kind, policy)| {
            (kind, count(&policy[1..policy.len() - 1], self.shape.actions), count(&self.critic, 1))
        })
    }

    /// What is kept between updates, or a quarter of what an update needs beyond that.
    pub(crate) fn stored_bytes(&self) -> u64 {
        let passes = (PARTICLES * 4 * 256 * size_of::<Block>()) as u64;
        let agents =
            self.weights().map(|(_, policy, critic)| 32 * (2 * policy + critic) + passes / 2);
        4 * (self.capacity as u64 + self.batch as u64) * self.shape.width() as u64
            + agents.sum::<u64>()
    }

    /// Roughly the multiplications in one update of all agents.
    pub(crate) fn update_cost(&self) -> u64 {
        let rows = self.batch.next_multiple_of(Block::WIDTH) as u64;
        let cost = |(kind, policy, critic)| {
            let passes = match kind {
                AgentKind::Masql => 4 * PARTICLES,
                AgentKind::Pr2Ac => 4 * PARTICLES + 2 * DRAWS,
                _ => 6,
            };
            (policy + critic) * (rows * passes as u64 + 100)
        };
        self.weights().map(cost).sum()
    }
}
