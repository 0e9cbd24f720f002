//! Height fields, and the form as text that their files have in a project.

use evotab_math::stats::{larger, smaller};
use std::fmt::Write;

const HEADING: &str = "evotab height field 1";
pub(crate) const MOST_POINTS: usize = 1 << 21;

/// Heights on a grid, row by row from the least y.
#[derive(Clone, Debug)]
pub struct Elevations {
    pub columns: usize,
    pub heights: Vec<f32>,
}

#[derive(Clone, Debug)]
pub struct HeightField {
    /// Half its length along x and along y, the height of its top, and the depth of its base.
    pub size: [f64; 4],
    /// They are scaled to run from 0 to 1.
    pub elevations: Elevations,
}

impl Elevations {
    /// Takes the rows from the greatest y, as a picture has them. The error completes a sentence.
    pub fn from_top(columns: usize, heights: &[f32]) -> Result<Self, String> {
        let is_grid =
            columns > 1 && heights.len() > columns && heights.len().is_multiple_of(columns);
        if !is_grid || heights.len() > MOST_POINTS || heights.iter().any(|it| !it.is_finite()) {
            return Err(format!(
                "must be a grid of at least 2 by 2 and at most {MOST_POINTS} numbers"
            ));
        }
        Ok(Self { columns, heights: heights.chunks(columns).rev().flatten().copied().collect() })
    }

    pub fn rows(&self) -> usize {
        self.heights.len() / self.columns
    }

    pub fn written(&self) -> String {
        let mut text = HEADING.to_owned();
        for row in self.heights.chunks(self.columns).rev() {
            text.push('\n');
            row.iter().for_each(|it| _ = write!(text, " {it}"));
        }
        text
    }

    pub(crate) fn read(text: &str) -> Option<Self> {
        let rows = text.strip_prefix(HEADING)?.trim_start();
        let heights: Option<Vec<f32>> = rows.split_whitespace().map(|it| it.parse().ok()).collect();
        Self::from_top(rows.lines().next()?.split_whitespace().count(), &heights?).ok()
    }
}

impl HeightField {
    pub(crate) fn new(size: [f64; 4], mut elevations: Elevations) -> Self {
        let all = || elevations.heights.iter().map(|&it| f64::from(it));
        let (low, high) =
            (all().fold(f64::INFINITY, smaller), all().fold(f64::NEG_INFINITY, larger));
        let range = if high > low { high - low } else { 1.0 };
        elevations.heights.iter_mut().for_each(|it| *it = ((f64::from(*it) - low) / range) as f32);
        Self { size, elevations }
    }

    /// A point of its surface, in its geom's frame.
    pub fn point(&self, column: usize, row: usize) -> [f64; 3] {
        let Elevations { columns, heights } = &self.elevations;
        let along = |at: usize, count: usize| 2.0 * at as f64 / (count - 1) as f64 - 1.0;
        [
            self.size[0] * along(column, *columns),
            self.size[1] * along(row, self.elevations.rows()),
            self.size[2] * f64::from(heights[row * columns + column]),
        ]
    }
}
