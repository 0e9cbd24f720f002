//! A study's figures at their size on paper.

use super::comparison::{curves_height, last_scores, median_curves};
use super::grids::{grids, grids_height};
use super::robustness::{damage_strips, efforts, matrix, matrix_height, scan};
use super::sheet::{Canvas, Figure};
use super::strips::{scores_height, strips};
use super::sweep::sweep_chart;
use super::text::TEXT_SIZE;
use super::theme::Theme;
use crate::bundle::Files;
use crate::compare::Comparison;
use crate::compare::findings::Findings;
use crate::compare::robustness::{Plan, Profile};
use crate::compare::study::Study;
use crate::compare::table::Row;

/// A pixel in millimetres, at the size that gives the text 8 points.
const PIXEL: f64 = 8.0 / TEXT_SIZE * 25.4 / 72.0;

struct Printer {
    millimetres: f64,
    /// The same width in pixels.
    width: f64,
    files: Files,
}

/// The name and the SVG of each figure. The main figure comes first.
pub(crate) fn figures(study: &Study, findings: &Findings) -> Files {
    let millimetres = f64::from(study.comparison.presentation.figure_width);
    let width = (millimetres / PIXEL).round();
    let mut printer = Printer { millimetres, width, files: Files::new() };
    match study.comparison.plan() {
        Some(plan) => printer.robustness(&study.comparison, &plan, &findings.profiles),
        None => printer.comparison(study, &findings.rows),
    }
    printer.files
}

/// The other quantities are in the table, and the page plots any of them.
fn deserves_figure(quantity: &str) -> bool {
    let common = ["training_", "population_", "diverged", "member_", "best_member", "play_"];
    !common.iter().any(|start| quantity.starts_with(start))
}

impl Printer {
    fn add(&mut self, name: &str, height: f64, draw: impl FnOnce(Canvas) -> Figure) {
        let (millimetres, width, height) = (self.millimetres, self.width, height.round());
        let svg = draw(Canvas { width, height, theme: Theme::Print }).svg;
        let in_pixels = format!(r#"width="{width}" height="{height}""#);
        let on_paper =
            format!(r#"width="{millimetres}mm" height="{:.2}mm""#, millimetres * height / width);
        self.files.push((format!("{name}.svg"), svg.replacen(&in_pixels, &on_paper, 1)));
    }

    fn comparison(&mut self, study: &Study, rows: &[Row]) {
        let (comparison, width) = (&study.comparison, self.width);
        let (shown, labels) = (comparison.shown_arms(rows), comparison.row_labels(rows));
        let labels = rows.iter().zip(labels).filter(|(row, _)| shown.contains(&row.arm));
        let labels: Vec<String> = labels.map(|(_, label)| label).collect();
        let height = curves_height(width, &labels);
        self.add("figure", height, |canvas| median_curves(comparison, rows, None, canvas));
        let draw = |canvas| last_scores(comparison, rows, canvas);
        self.add("scores", scores_height(width, &labels), draw);
        if !comparison.sweep().is_empty() {
            let draw = |canvas| sweep_chart(comparison, rows, canvas);
            self.add("sweep", curves_height(width, &[]), draw);
        }
        for name in study.quantities().iter().filter(|name| deserves_figure(name)) {
            let curves = study.curves_of(name);
            let draw = |canvas| median_curves(comparison, rows, Some((name, &curves)), canvas);
            self.add(&format!("quantity-{}", name.replace('_', "-")), height, draw);
        }
    }

    fn robustness(&mut self, study: &Comparison, plan: &Plan, profiles: &[Profile]) {
        let (width, labels) = (self.width, study.labels());
        let arms = Vec::from_iter((0..profiles.len()).filter(|&arm| profiles[arm].grid.is_some()));
        if !arms.is_empty() {
            let draw = |canvas| grids(study, profiles, &arms, canvas);
            self.add("grid", grids_height(width, study, &arms), draw);
        }
        for family in plan.tested_families(profiles) {
            let name = plan.families[family].name().replace(' ', "-");
            let draw = |canvas| scan(study, profiles, family, canvas);
            self.add(&format!("scan-{name}"), curves_height(width, &labels), draw);
            let draw = |canvas| matrix(study, profiles, family, canvas);
            self.add(&format!("matrix-{name}"), matrix_height(width, &labels), draw);
        }
        let damaged = damage_strips(study, profiles);
        if !damaged.is_empty() {
            let labels = Vec::from_iter(damaged.iter().map(|strip| strip.label.clone()));
            let draw = |canvas| strips(&damaged, "test return with a damaged motor", None, canvas);
            self.add("damage", scores_height(width, &labels), draw);
        }
        if profiles.iter().any(|profile| profile.effort.is_some()) {
            let draw = |canvas| efforts(study, profiles, canvas);
            self.add("effort", scores_height(width, &labels), draw);
        }
    }
}
