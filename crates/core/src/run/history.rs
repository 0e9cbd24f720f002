//! A row of numbers for each iteration, thinned to a bound on a long run.

use crate::experiment::memory::MOST_ROWS;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

/// Named values. One that is missing or not finite is left empty.
pub type Entries = Vec<(Cow<'static, str>, Option<f64>)>;

/// Where an agent of a member stands along its side of a two-player game's square.
pub(super) fn play_column(agent: usize, member: usize) -> String {
    let suffix = if member > 0 { format!("_member_{}", member + 1) } else { String::new() };
    format!("play_{}{suffix}", agent + 1)
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(target_arch = "wasm32", derive(tsify::Tsify))]
pub struct History {
    pub columns: Vec<String>,
    /// The first column is the iteration.
    pub rows: Vec<Vec<Option<f64>>>,
    /// How often every other row has been dropped.
    thinnings: u32,
}

impl History {
    /// The first row and the latest always stay.
    fn keeps(&self, row: &[Option<f64>]) -> bool {
        let iteration = row[0].unwrap_or(1.0) as u32;
        iteration == 1 || iteration.trailing_zeros() >= self.thinnings
    }

    pub(super) fn push(&mut self, entries: Entries) {
        if self.columns.is_empty() {
            self.columns = entries.iter().map(|(name, _)| name.to_string()).collect();
        }
        if self.rows.len() == MOST_ROWS {
            self.thinnings += 1;
            let rows = std::mem::take(&mut self.rows);
            self.rows = rows.into_iter().filter(|row| self.keeps(row)).collect();
        }
        if self.rows.last().is_some_and(|row| !self.keeps(row)) {
            self.rows.pop();
        }
        self.rows.push(
            entries.iter().map(|(_, value)| value.filter(|value| value.is_finite())).collect(),
        );
    }

    fn place(&self, name: &str) -> Option<usize> {
        self.columns.iter().position(|column| column == name)
    }

    /// Replaces a value of the latest row.
    pub(super) fn amend(&mut self, name: &str, value: Option<f64>) {
        if let Some((place, row)) = self.place(name).zip(self.rows.last_mut()) {
            row[place] = value.filter(|value| value.is_finite());
        }
    }

    /// Raises each row's value to at least what `floor` gives for its iteration.
    pub(super) fn raise(&mut self, name: &str, floor: impl Fn(u32) -> Option<f64>) {
        let Some(place) = self.place(name) else { return };
        for row in &mut self.rows {
            let floor = floor(row[0].unwrap_or(0.0) as u32).filter(|floor| floor.is_finite());
            if floor > row[place] {
                row[place] = floor;
            }
        }
    }

    pub(super) fn is_regular(&self) -> bool {
        let is_whole = |row: &Vec<_>| !row.is_empty() && row.len() == self.columns.len();
        self.rows.len() <= MOST_ROWS && self.thinnings < u32::BITS && self.rows.iter().all(is_whole)
    }

    /// At most about this many rows, evenly spaced, for drawing.
    pub fn thinned(&self, most: usize) -> Self {
        let stride = self.rows.len().div_ceil(most).next_power_of_two();
        let kept = |index: &usize| index.is_multiple_of(stride) || index + 1 == self.rows.len();
        let rows =
            (0..self.rows.len()).filter(kept).map(|index| self.rows[index].clone()).collect();
        Self { columns: self.columns.clone(), rows, thinnings: self.thinnings }
    }

    /// Empty if there is no such column.
    pub fn column(&self, name: &str) -> Vec<Option<f64>> {
        self.place(name)
            .map_or_else(Vec::new, |index| self.rows.iter().map(|row| row[index]).collect())
    }

    /// Each member's way through a two-player game's square; none in any other run.
    pub fn paths(&self) -> Vec<Vec<[f64; 2]>> {
        let columns =
            (0..).map(|member| [0, 1].map(|agent| self.column(&play_column(agent, member))));
        let path = |[x, y]: [Vec<Option<f64>>; 2]| {
            x.into_iter().zip(y).filter_map(|(x, y)| Some([x?, y?])).collect()
        };
        columns.take_while(|[x, _]| !x.is_empty()).map(path).collect()
    }

    pub fn latest(&self, name: &str) -> Option<f64> {
        self.rows.last()?[self.place(name)?]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_its_ends_and_an_even_middle_within_the_bound() {
        let mut history = History::default();
        for iteration in 1..=35_001 {
            history.push(vec![
                ("iteration".into(), Some(iteration.into())),
                ("x".into(), Some(f64::NAN)),
            ]);
            assert!(history.rows.len() <= MOST_ROWS);
        }
        let kept: Vec<f64> = history.column("iteration").into_iter().flatten().collect();
        let expected = [1].into_iter().chain((4..=35_000).step_by(4)).chain([35_001]);
        assert_eq!(kept, expected.map(f64::from).collect::<Vec<_>>());
        assert_eq!(history.latest("x"), None);
        assert_eq!(history.thinned(300).latest("iteration"), Some(35_001.0));
        assert!(history.thinned(300).rows.len() <= 301);
    }
}
