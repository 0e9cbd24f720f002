//! A grid over the first two behaviour axes that keeps the best policy found in each cell.

use super::members::elite_bytes;
use crate::method::persist::changing;
use crate::method::{Elite, Embedding, Outcome, Size};
use crate::settings::{Role, Setting};
use evotab_math::random::{Draw, Stream};
use evotab_math::stats::larger;
use serde::{Deserialize, Serialize};

pub(super) const CELLS: Setting = Setting::whole("Cells", 1, 100)
    .default("20")
    .help("Cells along each of the map's two behaviour axes.");

pub(super) const FLOOR: Setting = Setting::real("QD-score offset", -1e9, 1e9)
    .role(Role::ReturnOffset)
    .default("0")
    .help("A return below all useful ones. The QD score sums each elite's return above it.");

#[derive(Serialize, Deserialize)]
pub struct Grid {
    #[serde(serialize_with = "changing")]
    pub elites: Vec<Option<Elite>>,
    pub side: usize,
    pub floor: f64,
    /// The cells that have an elite, in the order in which they got one.
    #[serde(serialize_with = "changing")]
    filled: Vec<usize>,
}

impl Grid {
    pub(super) fn new(side: usize, floor: f64) -> Self {
        Self { elites: vec![None; side * side], side, floor, filled: Vec::new() }
    }

    /// Of a method with a grid of this side, which otherwise has this size.
    pub(super) fn added_to(size: Size, side: usize, parameters: u64) -> Size {
        let stored_bytes = size.stored_bytes + (side * side) as u64 * elite_bytes(parameters);
        Size { stored_bytes, embedding: Some(Embedding::Behaviour), ..size }
    }

    pub(super) fn is_sound(&self, parameters: usize) -> bool {
        self.elites.len() == self.side.pow(2)
            && self.elites.iter().flatten().all(|elite| elite.policy.weights.len() == parameters)
            && self.filled.iter().all(|&cell| self.elites.get(cell).is_some_and(Option::is_some))
    }

    /// A behaviour beyond an axis belongs to the cell at that edge.
    pub(super) fn cell(&self, behaviour: [f32; 2]) -> usize {
        let [column, row] =
            behaviour.map(|share| ((share * self.side as f32) as usize).min(self.side - 1));
        row * self.side + column
    }

    /// Keeps each candidate that is the first or the best in its cell.
    pub(super) fn admit(&mut self, outcome: &Outcome) {
        for index in (0..outcome.candidates).filter(|&index| !outcome.failed(index)) {
            let cell = self.cell(outcome.behaviours[index]);
            match &self.elites[cell] {
                Some(elite) if elite.score >= outcome.returns[index] => continue,
                Some(_) => {}
                None => self.filled.push(cell),
            }
            self.elites[cell] = Some(outcome.elite(index));
        }
    }

    /// The weights of an elite chosen uniformly, if there is one yet.
    pub(super) fn draw(&self, stream: &mut Stream) -> Option<&[f32]> {
        let cell = self.filled.get(stream.index(self.filled.len()))?;
        self.elites[*cell].as_ref().map(|elite| elite.policy.weights.as_slice())
    }

    pub(crate) fn readings(&self) -> Vec<(&'static str, f64)> {
        let score = self.elites.iter().flatten().map(|elite| larger(0.0, elite.score - self.floor));
        vec![
            ("coverage", self.filled.len() as f64 / self.elites.len() as f64),
            ("qd_score", score.sum()),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_edges_and_what_lies_beyond_fall_in_the_outer_cells() {
        let grid = Grid::new(10, 0.0);
        let behaviours = [[0.0, 0.0], [0.35, 0.15], [1.0, 1.0], [-3.0, 7.0]];
        assert_eq!(behaviours.map(|behaviour| grid.cell(behaviour)), [0, 13, 99, 90]);
    }
}
