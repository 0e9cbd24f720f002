//! Replay: one ring of joint steps, and each agent's view of a step.

use std::ops::Range;

/// An agent's part of the joint observation and action.
#[derive(Clone, Debug)]
pub(super) struct Seat {
    pub agent: usize,
    pub obs: Range<usize>,
    pub action: Range<usize>,
}

impl Seat {
    /// The other agents' actions, in the agents' order.
    pub(super) fn others<T: Copy>(&self, actions: &[T]) -> Vec<T> {
        [&actions[..self.action.start], &actions[self.action.end..]].concat()
    }
}

/// What an agent's pool holds beside its own steps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pool {
    Own,
    /// The others' actions.
    Joint,
    /// Their actions, and what they saw.
    Central,
}

/// One step of all agents, or such a step in each lane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct JointStep<'a, T> {
    pub obs: &'a [T],
    pub actions: &'a [T],
    pub rewards: &'a [T],
    pub next_obs: &'a [T],
    /// 1 if nothing follows. A time limit leaves it 0.
    pub done: T,
}

/// A step as one agent's pool holds it.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Experience<'a, T> {
    pub obs: &'a [T],
    pub next_obs: &'a [T],
    /// What its critic sees.
    pub situation: &'a [T],
    pub next_situation: &'a [T],
    pub action: &'a [T],
    pub others: Vec<T>,
    pub reward: T,
    pub done: T,
}

impl<'a, T: Copy> JointStep<'a, T> {
    pub(super) fn view(&self, seat: &Seat, pool: Pool) -> Experience<'a, T> {
        let situation = if pool == Pool::Central { 0..self.obs.len() } else { seat.obs.clone() };
        Experience {
            obs: &self.obs[seat.obs.clone()],
            next_obs: &self.next_obs[seat.obs.clone()],
            situation: &self.obs[situation.clone()],
            next_situation: &self.next_obs[situation],
            action: &self.actions[seat.action.clone()],
            others: if pool == Pool::Own { Vec::new() } else { seat.others(self.actions) },
            reward: self.rewards[seat.agent],
            done: self.done,
        }
    }
}

/// The sizes of a row's parts, over all agents.
#[derive(Clone, Copy, Debug)]
pub(super) struct RowShape {
    pub obs: usize,
    pub actions: usize,
    pub agents: usize,
}

impl RowShape {
    pub(super) fn width(self) -> usize {
        2 * self.obs + self.actions + self.agents + 1
    }

    pub(super) fn split<T: Copy>(self, values: &[T]) -> JointStep<'_, T> {
        let (obs, rest) = values.split_at(self.obs);
        let (actions, rest) = rest.split_at(self.actions);
        let (rewards, rest) = rest.split_at(self.agents);
        JointStep { obs, actions, rewards, next_obs: &rest[..self.obs], done: rest[self.obs] }
    }
}

pub(super) struct Replay {
    pub shape: RowShape,
    capacity: usize,
    values: Vec<f32>,
    /// The place of the oldest row.
    oldest: usize,
}

impl Replay {
    pub(super) fn new(shape: RowShape, capacity: usize) -> Self {
        Self { shape, capacity, values: Vec::new(), oldest: 0 }
    }

    pub(super) fn len(&self) -> usize {
        self.values.len() / self.shape.width()
    }

    /// All at once, because growing would need the room twice over.
    fn reserve(&mut self) {
        self.values.reserve_exact(self.capacity * self.shape.width() - self.values.len());
    }

    pub(super) fn push(&mut self, row: &JointStep<f32>) {
        let width = self.shape.width();
        let start = if self.len() < self.capacity {
            self.reserve();
            self.values.resize(self.values.len() + width, 0.0);
            self.values.len() - width
        } else {
            let oldest = self.oldest;
            self.oldest = (oldest + 1) % self.capacity;
            oldest * width
        };
        let parts = [row.obs, row.actions, row.rewards, row.next_obs, &[row.done]];
        for (to, from) in self.values[start..].iter_mut().zip(parts.into_iter().flatten()) {
            *to = *from;
        }
    }

    /// Counted from the oldest.
    pub(super) fn row(&self, age: usize) -> &[f32] {
        let width = self.shape.width();
        &self.values[(self.oldest + age) % self.capacity * width..][..width]
    }

    /// The rows from the oldest on, as little-endian numbers.
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(4 * self.values.len());
        let (newer, older) = self.values.split_at(self.oldest * self.shape.width());
        for part in [older, newer] {
            bytes.extend(part.iter().flat_map(|value| value.to_le_bytes()));
        }
        bytes
    }

    /// False if the bytes are not whole rows that fit.
    pub(super) fn restore(&mut self, bytes: &[u8]) -> bool {
        let row = 4 * self.shape.width();
        let fits = bytes.len().is_multiple_of(row) && bytes.len() / row <= self.capacity;
        if fits {
            *self = Self::new(self.shape, self.capacity);
            self.reserve();
            self.values.extend(bytes.as_chunks().0.iter().copied().map(f32::from_le_bytes));
        }
        fits
    }
}
