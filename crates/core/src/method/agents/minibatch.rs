//! What one agent is given for one update.

use super::replay::{Experience, Replay};
use super::settings::Tuning;
use crate::method::backprop::{column, total};
use evotab_math::Block;
use evotab_math::lanes::Lanes;
use evotab_math::random::{Draw, Key};
use std::cell::Cell;

/// Some rows of replay, one in each lane.
pub(super) struct Rows {
    pub columns: Vec<Block>,
    /// One over the batch's size, and 0 in the lanes after the last row.
    pub weight: Block,
}

impl Rows {
    /// The rows of these ages.
    pub(super) fn gather(replay: &Replay, ages: &[usize]) -> Vec<Self> {
        let some = |part: &[usize]| {
            let rows: [&[f32]; Block::WIDTH] =
                std::array::from_fn(|lane| replay.row(part[lane.min(part.len() - 1)]));
            let place = |place| Block::from_fn(|lane| rows[lane][place]);
            let columns = (0..replay.shape.width()).map(place).collect();
            Self { columns, weight: column(part, |_| 1.0 / ages.len() as f32) }
        };
        ages.chunks(Block::WIDTH).map(some).collect()
    }
}

/// Such rows as one agent has them.
pub(super) struct Samples<'a> {
    pub step: Experience<'a, Block>,
    pub weight: Block,
    /// What it and the others do next, by their target policies. None if no future counts.
    pub next: Option<(&'a [Block], Vec<Block>)>,
}

impl Samples<'_> {
    /// Its part of a mean over the batch.
    pub(super) fn mean(&self, values: Block) -> f64 {
        total(values * self.weight)
    }
}

pub(super) struct Minibatch<'a> {
    pub batch: Vec<Samples<'a>>,
    /// The latest steps, for a learner that models the others.
    pub latest: Vec<Samples<'a>>,
    pub tuning: &'a Tuning,
    pub draws: Draws,
}

/// Random numbers for one agent's update, taken in a fixed order.
pub(super) struct Draws {
    key: Key,
    taken: Cell<usize>,
}

impl Draws {
    pub(super) fn new(key: Key) -> Self {
        Self { key, taken: Cell::new(0) }
    }

    fn next_key(&self) -> Key {
        self.key.member(self.taken.replace(self.taken.get() + 1))
    }

    pub(super) fn normal(&self, count: usize) -> Vec<Block> {
        let rows = self.next_key().normal_rows(count, Block::WIDTH);
        rows.rows().map(|row| Block::from_fn(|lane| row[lane])).collect()
    }

    /// Strictly between 0 and 1.
    pub(super) fn uniform(&self, count: usize) -> Vec<Block> {
        let mut stream = self.next_key().stream(0);
        let values: Vec<f32> =
            (0..count * Block::WIDTH).map(|_| open_uniform(&mut stream)).collect();
        values.chunks(Block::WIDTH).map(|row| Block::from_fn(|lane| row[lane])).collect()
    }
}

/// Strictly between 0 and 1, so that its logarithm is finite and not zero.
pub(super) fn open_uniform(draws: &mut impl Draw) -> f32 {
    const STEPS: f32 = 8_388_608.0;
    ((draws.next_u32() >> 9) as f32 + 0.5) / STEPS
}
