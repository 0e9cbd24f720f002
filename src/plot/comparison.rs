//! A comparison's two figures: the curves over the budget, and the scores at its end.

use super::axes::{Figure, Frame};
use super::legend::legend_height;
use super::line::{Line, Look};
use super::lines::LineChart;
use super::strips::{Strip, strips};
use crate::compare::table::{Point, Row};
use crate::compare::{Arm, Comparison};
use crate::digits::{significant, typeset};
use crate::math::stats::{larger, smaller};

const SCORE: &str = "test return";

/// With room for a legend that takes a row for each arm.
pub(crate) fn curves_height(width: f64, labels: &[String]) -> f64 {
    larger(smaller(0.72 * width, 300.0 + 0.2 * width), 185.0 + legend_height(labels, width))
}

impl Comparison {
    pub(super) fn score_name(&self) -> String {
        let own = |arm: &Arm| {
            arm.spec.scored_measure().map_or(SCORE.to_owned(), |name| format!("minus the {name}"))
        };
        let first = own(&self.arms[0]);
        let name =
            if self.arms.iter().all(|arm| own(arm) == first) { first } else { "score".to_owned() };
        self.presentation.y_label.clone().unwrap_or(name)
    }

    /// Below this, the differences between the good runs would vanish from a chart.
    pub(super) fn chart_floor(&self) -> Option<f64> {
        self.arms
            .iter()
            .map(|arm| arm.spec.task.env.chart_floor)
            .reduce(|a, b| Some(smaller(a?, b?)))?
    }
}

/// A line for each arm, in its band: at each place, the band's bottom, the line and the top.
pub(super) fn banded(
    comparison: &Comparison,
    curves: &[Vec<(f64, [f64; 3])>],
    x_axis: (&str, f64),
    frame: Frame,
) -> Figure {
    let (labels, mut bands, mut lines) = (comparison.labels(), Vec::new(), Vec::new());
    for (arm, label) in labels.into_iter().enumerate().rev() {
        let curve = curves.get(arm).map_or(&[][..], Vec::as_slice);
        let at = |part: usize| curve.iter().map(move |(x, levels)| (*x, levels[part]));
        let (colour, outline) = (frame.theme.series(arm), at(0).chain(at(2).rev()).collect());
        bands.push(Line { label: String::new(), points: outline, colour, look: Look::Band });
        lines.push(Line { label, points: at(1).collect(), colour, look: Look::Marked(arm) });
    }
    let mut y_includes: Vec<f64> =
        bands.iter().flat_map(|band| &band.points).map(|at| at.1).collect();
    let (threshold, floor) = (comparison.common_threshold(), comparison.chart_floor());
    if y_includes.is_empty() {
        y_includes.extend(threshold.map(|level| if level > 0.0 { 0.0 } else { 3.0 * level }));
    }
    let is_cut = floor.is_some_and(|floor| y_includes.iter().any(|level| *level < floor));
    let y_name =
        format!("{}{}", comparison.score_name(), if is_cut { ", cut off below" } else { "" });
    let named = |level| (level, format!("threshold {}", typeset(&significant(level))));
    bands.extend(lines);
    LineChart {
        lines: bands,
        x_name: comparison.presentation.x_label.as_deref().unwrap_or(x_axis.0),
        y_name: &y_name,
        x_end: x_axis.1,
        y_includes,
        floor,
        target: threshold.map(named),
    }
    .figure(frame)
}

pub(crate) fn median_curves(comparison: &Comparison, rows: &[Row], frame: Frame) -> Figure {
    let curve = |row: &Row| row.curve.iter().map(|at: &Point| (at.used, at.quartiles)).collect();
    let (name, budget) = (format!("training {}", comparison.unit()), comparison.training().budget);
    banded(comparison, &rows.iter().map(curve).collect::<Vec<_>>(), (&name, budget.into()), frame)
}

pub(crate) fn last_scores(comparison: &Comparison, rows: &[Row], frame: Frame) -> Figure {
    let strip = |(row, label): (&Row, String)| Strip {
        label,
        series: row.arm,
        values: row.seeds.iter().filter_map(|seed| seed.score).collect(),
        estimate: row.iqm,
        level: Some(comparison.arms[row.arm].threshold()).filter(|level| level.is_finite()),
    };
    let all: Vec<Strip> = rows.iter().zip(comparison.row_labels(rows)).map(strip).collect();
    strips(&all, &comparison.score_name(), comparison.chart_floor(), frame)
}
