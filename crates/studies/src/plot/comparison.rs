//! A comparison's figures of its arms: the curves over the budget, and the scores at its end.

use super::legend::legend_height;
use super::lines::{Line, LineChart, Look};
use super::sheet::{Canvas, Figure};
use super::strips::{Strip, strips};
use crate::compare::table::{Point, Row};
use crate::compare::{Comparison, MOST_SHOWN};
use evotab_math::stats::{larger, smaller};
use evotab_text::digits::{significant, typeset};

/// The height of a printed chart of curves, with room for its legend.
pub(super) fn curves_height(width: f64, labels: &[String]) -> f64 {
    let labels = &labels[..labels.len().min(MOST_SHOWN)];
    larger(smaller(0.72 * width, 300.0 + 0.2 * width), 185.0 + legend_height(labels, width))
}

impl Comparison {
    pub(super) fn score_name(&self) -> String {
        let measure = self.arms[0].spec.scored_measure();
        let name = match measure {
            _ if self.arms.iter().any(|arm| arm.spec.scored_measure() != measure) => "score".into(),
            Some(name) => format!("minus the {name}"),
            None => "test return".into(),
        };
        self.presentation.y_label.clone().unwrap_or(name)
    }

    /// Below this, the differences between the good runs would vanish from a chart.
    pub(super) fn chart_floor(&self) -> Option<f64> {
        let floors = self.arms.iter().map(|arm| arm.spec.task.env.display.chart_floor);
        floors.reduce(|a, b| Some(smaller(a?, b?)))?
    }
}

/// At each place: the band's bottom, the line and the top.
pub(super) type Curve = Vec<(f64, [f64; 3])>;

/// A line in its band for each of the `shown` arms. It is of the score, or else of a `quantity`.
/// The `wider` bands are the first arm's.
pub(super) fn banded(
    comparison: &Comparison,
    (curves, shown, wider): (&[Curve], &[usize], &[Curve]),
    x_axis: (&str, f64),
    quantity: Option<&str>,
    canvas: Canvas,
) -> Figure {
    let (labels, mut lines) = (comparison.labels(), Vec::new());
    let at = |curve: &[(f64, [f64; 3])], part: usize| {
        Vec::from_iter(curve.iter().map(|(x, levels)| (*x, levels[part])))
    };
    let band = |curve: &[(f64, [f64; 3])], colour| {
        let points = at(curve, 0).into_iter().chain(at(curve, 2).into_iter().rev()).collect();
        Line::new("", points, colour, Look::Band)
    };
    let mut bands = Vec::from_iter(wider.iter().map(|curve| band(curve, canvas.theme.series(0))));
    for (series, &arm) in shown.iter().enumerate().rev() {
        let curve = curves.get(arm).map_or(&[][..], Vec::as_slice);
        if curve.is_empty() && quantity.is_some() {
            continue;
        }
        let colour = canvas.theme.series(series);
        bands.push(band(curve, colour));
        lines.push(Line::new(&labels[arm], at(curve, 1), colour, Look::Marked(series)));
    }
    let mut y_includes: Vec<f64> =
        bands.iter().flat_map(|band| &band.points).map(|at| at.1).collect();
    let [threshold, floor] = [comparison.common_threshold(), comparison.chart_floor()]
        .map(|level| level.filter(|_| quantity.is_none()));
    if y_includes.is_empty() {
        y_includes.extend(threshold.map(|level| if level > 0.0 { 0.0 } else { 3.0 * level }));
    }
    let is_cut = floor.is_some_and(|floor| y_includes.iter().any(|level| *level < floor));
    let y_name = quantity.map_or_else(|| comparison.score_name(), |name| name.replace('_', " "))
        + if is_cut { ", cut off below" } else { "" };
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
    .figure(canvas)
}

/// Draws the score, or else a `quantity` with this name and these curves.
pub fn median_curves(
    comparison: &Comparison,
    rows: &[Row],
    quantity: Option<(&str, &[Vec<Point>])>,
    canvas: Canvas,
) -> Figure {
    let curve = |points: &Vec<Point>| points.iter().map(|at| (at.used, at.quartiles)).collect();
    let curves: Vec<Curve> = match quantity {
        Some((_, curves)) => curves.iter().map(curve).collect(),
        None => rows.iter().map(|row| curve(&row.curve)).collect(),
    };
    let (name, budget) = (format!("training {}", comparison.unit()), comparison.training().budget);
    let tailed = rows.first().filter(|_| quantity.is_none() && comparison.shows_its_tails());
    let wider = tailed.iter().flat_map(|row| {
        let band = |end: usize| {
            let ends = |at: &Point| (at.used, [at.tails[end], at.quartiles[1], at.tails[3 - end]]);
            row.curve.iter().map(ends).collect()
        };
        [0, 1].map(band)
    });
    let lines = (&curves[..], &comparison.shown_arms(rows)[..], &Vec::from_iter(wider)[..]);
    banded(comparison, lines, (&name, budget.into()), quantity.map(|it| it.0), canvas)
}

pub fn last_scores(comparison: &Comparison, rows: &[Row], canvas: Canvas) -> Figure {
    let shown = comparison.shown_arms(rows);
    let strip = |(row, label): (&Row, String)| {
        Some(Strip {
            label,
            series: shown.iter().position(|arm| *arm == row.arm)?,
            values: row.seeds.iter().filter_map(|seed| seed.score).collect(),
            estimate: row.iqm,
            level: Some(comparison.arms[row.arm].threshold()).filter(|level| level.is_finite()),
        })
    };
    let all: Vec<Strip> = rows.iter().zip(comparison.row_labels(rows)).filter_map(strip).collect();
    strips(&all, &comparison.score_name(), comparison.chart_floor(), canvas)
}
