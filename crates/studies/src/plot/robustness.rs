//! A robustness study's figures.

use super::axes::safe_range;
use super::comparison::{Curve, banded};
use super::heat::shades;
use super::readout::Readout;
use super::sheet::{Canvas, Figure, fine};
use super::strips::{Strip, strips};
use super::text::{draw_lines, overhang, text, wrapped};
use crate::compare::robustness::Profile;
use crate::compare::table::shown_among;
use crate::compare::{Arm, Comparison};
use evotab_math::stats::larger;
use evotab_text::digits::{significant, typeset};
use plotters::prelude::*;
use plotters::style::text_anchor::HPos;
use std::ops::Range;

const MATRIX_ROW: f64 = 52.0;

/// One scale of colours for these cells of all arms. It takes in the thresholds, so that small
/// differences between good returns do not look like failures.
pub(super) fn scale_over(
    study: &Comparison,
    profiles: &[Profile],
    cells: Range<usize>,
) -> Range<f64> {
    let found = profiles.iter().flat_map(|profile| profile.cells[cells.clone()].iter().flatten());
    let thresholds = study.arms.iter().map(Arm::threshold);
    let levels = thresholds.flat_map(|level| [level, level - level.abs() / 2.0]);
    let floor = study.chart_floor().unwrap_or(f64::NEG_INFINITY);
    safe_range(found.map(|cell| cell[0]).chain(levels).map(|score| larger(floor, score)), 0.0)
}

/// The scale of the matrices. The grids have their own, since a strong attack would flatten it.
pub fn heat_scale(study: &Comparison, profiles: &[Profile]) -> Range<f64> {
    scale_over(study, profiles, 0..study.plan().map_or(0, |plan| plan.grid().start))
}

/// Return against the probability of one family's perturbation.
pub fn scan(study: &Comparison, profiles: &[Profile], family: usize, canvas: Canvas) -> Figure {
    let Some(plan) = study.plan().filter(|plan| family < plan.families.len()) else {
        return banded(study, (&[], &[], &[]), ("probability", 1.0), None, canvas);
    };
    let curve = |profile: &Profile| {
        let cells = plan.probabilities.iter().zip(&profile.cells[plan.scan(family)]);
        let point = |(&x, cell): (&f64, &Option<[f64; 2]>)| {
            cell.map(|[y, spread]| (x, [y - spread, y, y + spread]))
        };
        cells.filter_map(point).collect()
    };
    let name = format!("{}: probability", plan.families[family].name());
    let end = plan.probabilities[plan.probabilities.len() - 1];
    let curves: Vec<Curve> = profiles.iter().map(curve).collect();
    let shown = shown_among((0..study.arms.len()).map(|arm| Some(curves.get(arm)?.last()?.1[1])));
    banded(study, (&curves, &shown, &[]), (&name, end), None, canvas)
}

pub fn efforts(study: &Comparison, profiles: &[Profile], canvas: Canvas) -> Figure {
    let strip = |(series, (label, profile)): (usize, (String, &Profile))| Strip {
        label,
        series,
        values: profile.efforts.clone(),
        estimate: profile.effort,
        level: None,
    };
    let all: Vec<_> = study.labels().into_iter().zip(profiles).enumerate().map(strip).collect();
    strips(&all, "control effort: mean squared action", None, canvas)
}

/// For each arm, its champions' mean over the injuries, and that of its maps' best gaits.
pub(super) fn damage_strips(study: &Comparison, profiles: &[Profile]) -> Vec<Strip> {
    let mut all = Vec::new();
    for (label, profile) in study.labels().iter().zip(profiles) {
        let Some(harm) = profile.harms.last() else { continue };
        let sides =
            [("champion", &harm.champions, harm.champion), ("best gait", &harm.gaits, harm.gait)];
        for (series, (who, values, estimate)) in sides.into_iter().enumerate() {
            let (label, values) = (format!("{label}: {who}"), values.clone());
            all.extend(estimate.map(|_| Strip { label, series, values, estimate, level: None }));
        }
    }
    all
}

pub(super) fn matrix_height(width: f64, labels: &[String]) -> f64 {
    larger(140.0, 44.0 + (MATRIX_ROW + overhang(labels, width - 8.0)) * labels.len() as f64)
}

/// A row for each arm and a column for each of a family's probabilities, with figures where they fit.
pub(super) fn matrix(
    study: &Comparison,
    profiles: &[Profile],
    family: usize,
    canvas: Canvas,
) -> Figure {
    let (scale, plan) = (heat_scale(study, profiles), study.plan());
    canvas.figure(Readout::default(), |sheet, Canvas { width, theme, .. }| {
        let Some(plan) = plan else { return Ok((0..0, 0..0)) };
        let (columns, muted) = (plan.columns(), text(theme.muted(), HPos::Center));
        let cell = (width - 8.0) / columns.len() as f64;
        let at = |column: f64, y: f64| (fine(4.0 + column * cell), fine(y));
        let title = format!("{}: probability", plan.families[family].name());
        sheet.draw_text(&title, &muted, (fine(width / 2.0), fine(10.0)))?;
        for (column, name) in columns.iter().enumerate().step_by((40.0 / cell).ceil() as usize) {
            sheet.draw_text(name, &muted, at(column as f64 + 0.5, 28.0))?;
        }
        let labels = study.labels();
        let above = overhang(&labels, width - 8.0);
        for (row, (label, profile)) in labels.iter().zip(profiles).enumerate() {
            let top = 38.0 + above + (MATRIX_ROW + above) * row as f64;
            let (label, ink) = (wrapped(label, width - 8.0), text(theme.ink(), HPos::Left));
            draw_lines(sheet, &label, &ink, at(0.0, top - above + 10.0))?;
            let cells = profile.cells[..1].iter().chain(&profile.cells[plan.scan(family)]);
            for (column, found) in (0..).map(f64::from).zip(cells) {
                let (paper, ink) =
                    found.map_or((theme.grid(), theme.muted()), |it| shades(it[0], &scale));
                let corners = [at(column + 0.01, top + 19.0), at(column + 0.99, top + MATRIX_ROW)];
                sheet.draw(&Rectangle::new(corners, paper.filled()))?;
                let short = |value: f64| {
                    typeset(&significant(if value.abs() < 100.0 { value } else { value.round() }))
                };
                let lines = match *found {
                    None => ["n/a".to_owned(), String::new()],
                    Some([mean, _]) if profile.seeds.len() < 2 => [short(mean), String::new()],
                    Some([mean, spread]) => [short(mean), format!("±{}", short(spread))],
                };
                let style = text(ink, HPos::Center);
                for (line, down) in lines.iter().zip([29.0, 43.0]).filter(|_| cell >= 36.0) {
                    sheet.draw_text(line, &style, at(column + 0.5, top + down))?;
                }
            }
        }
        Ok((0..fine(width), 0..0))
    })
}
