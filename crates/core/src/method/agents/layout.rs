//! The shape of a run's agents, and what they will cost.

use super::replay::{Pool, RowShape, Seat};
use super::settings::ReplayConfig;
use super::svgd::PARTICLES;
use super::{AgentMethod, AgentShape, Reads, UnitSpace};
use crate::env::game::matrix::Payoffs;
use crate::policy::Architecture;
use crate::policy::mlp::Activation;
use crate::rollout::Task;
use crate::space::Actions;
use evotab_math::Block;
use evotab_math::lanes::Lanes;
use evotab_math::random::Key;

/// It is known before anything is allocated.
#[derive(Clone)]
pub(crate) struct AgentsLayout {
    pub(super) methods: Vec<&'static AgentMethod>,
    pub(super) seats: Vec<Seat>,
    /// The widths of each agent's policy.
    policies: Vec<Vec<usize>>,
    activation: Activation,
    payoffs: Option<Payoffs>,
    pub(super) space: UnitSpace,
    pub(super) shape: RowShape,
    replay: Option<ReplayConfig>,
}

impl AgentsLayout {
    pub(crate) fn new(
        methods: Vec<&'static AgentMethod>,
        task: &Task,
        replay: Option<ReplayConfig>,
    ) -> Self {
        let architecture = task.architecture();
        let mut shape = RowShape { obs: 0, actions: 0, agents: 0 };
        let seat = |own: &Architecture| {
            let RowShape { obs, actions, agents } = shape;
            shape.obs += own.inputs();
            shape.actions += own.outputs();
            shape.agents += 1;
            Seat { agent: agents, obs: obs..shape.obs, action: actions..shape.actions }
        };
        let widths = |own: &Architecture| {
            [own.inputs()].into_iter().chain(own.layers.iter().map(|layer| layer.outputs)).collect()
        };
        Self {
            methods,
            seats: architecture.agents().iter().map(seat).collect(),
            policies: architecture.agents().iter().map(widths).collect(),
            payoffs: task.game().and_then(|game| Some(game.table.as_ref()?.0.clone())),
            space: match architecture.head.actions {
                Actions::Simplex(size) => UnitSpace::Shares(size),
                _ => UnitSpace::Cube,
            },
            activation: architecture.activation,
            shape,
            replay,
        }
    }

    /// Where no agent replays, the buffer holds only the last step.
    pub(super) fn capacity(&self) -> usize {
        self.replay.as_ref().map_or(1, |it| it.capacity)
    }

    pub(super) fn sizes(&self, agent: usize, key: Key) -> AgentShape<'_> {
        let (seat, pool) = (&self.seats[agent], self.methods[agent].pool);
        AgentShape {
            space: self.space,
            policy: self.policies[agent].clone(),
            activation: self.activation,
            critic: self.replay.as_ref().map(|it| &it.critic[..]),
            situation: if pool == Pool::Central { self.shape.obs } else { seat.obs.len() },
            others: if pool == Pool::Own { 0 } else { self.shape.actions - seat.action.len() },
            key: key.agent(agent),
            agent,
            payoffs: self.payoffs.as_ref(),
        }
    }

    /// For each agent that replays: at most the weights of a policy or model, and of its critic.
    fn weights(&self, critic: &[usize]) -> impl Iterator<Item = (&'static AgentMethod, u64, u64)> {
        let count = |inner: &[usize], outputs: usize| {
            let widths = [&[self.shape.obs + self.shape.actions], inner, &[outputs]].concat();
            Architecture::plain_size(&widths) as u64
        };
        let replaying =
            self.methods.iter().zip(&self.policies).filter(|it| it.0.reads(Reads::Replay));
        replaying.map(move |(&method, policy)| {
            (method, count(&policy[1..policy.len() - 1], self.shape.actions), count(critic, 1))
        })
    }

    /// What is kept between updates, or a quarter of what an update needs beyond that.
    pub(crate) fn stored_bytes(&self) -> u64 {
        let row = 4 * self.shape.width() as u64;
        let Some(replay) = &self.replay else { return row };
        let passes = (PARTICLES * 4 * 256 * size_of::<Block>()) as u64;
        let agents = self
            .weights(&replay.critic)
            .map(|(_, policy, critic)| 32 * (2 * policy + critic) + passes / 2);
        (replay.capacity + replay.batch) as u64 * row + agents.sum::<u64>()
    }

    /// Roughly the multiplications in one update of all agents.
    pub(crate) fn update_cost(&self) -> u64 {
        let Some(replay) = &self.replay else { return 0 };
        let rows = replay.batch.next_multiple_of(Block::WIDTH) as u64;
        let each = self.weights(&replay.critic);
        each.map(|(method, policy, critic)| (policy + critic) * (rows * method.passes as u64 + 100))
            .sum()
    }
}
