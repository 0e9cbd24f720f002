//! One line of a chart, and its key in the legend.

use super::axes::stroke;
use plotters::prelude::*;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Look {
    Bold,
    Thin,
    Hair,
    Dashed,
    /// With the markers of this series.
    Marked(usize),
    /// A filled outline, which does not stretch the vertical axis.
    Band,
    /// In a legend only: the colour of a region.
    Patch,
}

pub(super) struct Line {
    /// Empty keeps it out of the legend.
    pub label: String,
    pub points: Vec<(f64, f64)>,
    pub colour: RGBColor,
    pub look: Look,
}

impl Line {
    pub(super) fn style(&self) -> ShapeStyle {
        match self.look {
            Look::Bold => stroke(self.colour, 2.0),
            Look::Marked(_) => stroke(self.colour, 1.5),
            Look::Thin | Look::Dashed => stroke(self.colour, 1.25),
            Look::Hair => stroke(self.colour, 0.75),
            Look::Band => self.colour.mix(0.16).filled(),
            Look::Patch => self.colour.filled(),
        }
    }
}

pub(super) const MARKER: f64 = 3.0;

/// The points at which both columns have a value.
pub(super) fn points(x: &[Option<f64>], y: &[Option<f64>]) -> Vec<(f64, f64)> {
    x.iter().zip(y).filter_map(|(x, y)| x.zip(*y)).collect()
}
