//! A two-player payoff table, and what follows from it alone.

use crate::space::Actions;
use evotab_math::lanes::Lanes;
use evotab_math::stats::sum;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Payoffs {
    /// Each player's number of actions.
    pub size: usize,
    /// Row by row. The first player picks the row, and has the first number.
    cells: Vec<[f32; 2]>,
}

impl Payoffs {
    pub(super) fn new(numbers: &[f64]) -> Self {
        let cells: Vec<_> =
            numbers.as_chunks().0.iter().map(|cell| cell.map(|it| it as f32)).collect();
        Self { size: cells.len().isqrt(), cells }
    }

    /// The table in which each player gets the sum of both payoffs.
    pub(super) fn pooled(&self) -> Self {
        Self { size: self.size, cells: self.cells.iter().map(|[a, b]| [a + b; 2]).collect() }
    }

    pub(super) fn cell(&self, row: usize, column: usize) -> [f32; 2] {
        self.cells[row * self.size + column]
    }

    fn of(&self, agent: usize, own: usize, other: usize) -> f32 {
        if agent == 0 { self.cell(own, other)[0] } else { self.cell(other, own)[1] }
    }

    pub(super) fn is_common(&self) -> bool {
        self.cells.iter().all(|[first, second]| first == second)
    }

    /// The lowest payoff and the highest.
    pub fn range(&self) -> [f32; 2] {
        let all = || self.cells.as_flattened().iter().copied();
        [all().fold(f32::MAX, f32::at_most), all().fold(f32::MIN, f32::at_least)]
    }

    /// What each of an agent's actions earns against the other's mix.
    pub fn values<L: Lanes>(&self, agent: usize, other: &[L]) -> Vec<L> {
        let value =
            |own| sum((0..self.size).map(|theirs| other[theirs] * self.of(agent, own, theirs)));
        (0..self.size).map(value).collect()
    }

    /// Between two actions, one number from -1 to 1 gives the chance of the first.
    pub(super) fn actions(&self) -> Actions {
        if self.size == 2 { Actions::within(1.0, 1) } else { Actions::Simplex(self.size) }
    }

    /// The chance of each action.
    pub(crate) fn mix_of<L: Lanes>(action: &[L]) -> Vec<L> {
        match *action {
            [lean] => vec![(lean + 1.0) * 0.5, (-lean + 1.0) * 0.5],
            _ => action.to_vec(),
        }
    }

    /// The inverse of [`Self::mix_of`].
    pub(crate) fn action_of(mix: &[f32]) -> Vec<f32> {
        match *mix {
            [first, second] => vec![first - second],
            _ => mix.to_vec(),
        }
    }

    /// The cells that neither player would leave.
    pub(in crate::env::game) fn pure_equilibria(&self) -> Vec<[usize; 2]> {
        let stays = |agent, own, other| {
            (0..self.size)
                .all(|instead| self.of(agent, instead, other) <= self.of(agent, own, other))
        };
        let cells = (0..self.cells.len()).map(|place| [place / self.size, place % self.size]);
        cells.filter(|&[row, column]| stays(0, row, column) && stays(1, column, row)).collect()
    }

    /// In a game of two actions, finds the mixes at which each player leaves the other indifferent.
    pub(in crate::env::game) fn mixed_equilibrium(&self) -> Option<[f32; 2]> {
        let chances = [1, 0].map(|other| {
            let [against_first, against_second] =
                [0, 1].map(|action| self.of(other, 0, action) - self.of(other, 1, action));
            against_second / (against_second - against_first)
        });
        (self.size == 2 && chances.iter().all(|&it| it > 0.0 && it < 1.0)).then_some(chances)
    }
}
